"""A llama.cpp grammar (GBNF) for one step, written from a strategy's own forms."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from string import Formatter

from kefu_graphs.middleware.small_model.arguments import Argument, Arithmetic, Quotation
from kefu_graphs.strategies import Forms

_COMMON = r"""
thought ::= [A-Za-z$¥] [^\n{<]{3,140}
clause ::= ([^\n{<.,] | [0-9] [.,] [0-9]){3,100}
text ::= [^"\\\n<{] [^"\\\n]*
string ::= "\"" [^"\\\n]{1,200} "\""
number ::= "-"? ("0" | [1-9] [0-9]{0,14}) ("." [0-9]{1,6})?
value ::= string | number | "true" | "false" | "[" (value ("," value)*)? "]" | "{" (pair ("," pair)*)? "}"
pair ::= string ":" value
"""
ONE_LINE = r'root ::= " " [A-Za-z] [^\n{<]{2,200} "\n"'
_PIECE = re.compile(r"[A-Za-z0-9]+|[^\x00-\x1f]")
OfferedCall = tuple[str, Mapping[str, Argument]]


@dataclass(frozen=True)
class Picks:
    """A composed reply: some of the numbered lines in their order, then perhaps a phrase; or a phrase alone.

    `lines` has the sizes of the runs of lines, from each of which at least one is taken.
    """

    lines: Sequence[int] = ()
    after_lines: Sequence[str] = ()
    alone: Sequence[str] = ()


@dataclass(frozen=True)
class Frames:
    """The shapes that a thought may have. The model writes the `{words}`, and a `{clause}` with no stop in it."""

    before_a_call: Sequence[str] = ("{words}",)
    before_a_reply: Sequence[str] = ("{words}",)


_FREE = Frames()


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _json(value: object) -> str:
    return _literal(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _either(options: Sequence[str]) -> str:
    return f"({' | '.join(options)})"


def _filled(form: str, **fields: str) -> str:
    parts = [
        (_literal(text) if text else "", fields[name] if name else "") for text, name, _, _ in Formatter().parse(form)
    ]
    return " ".join(part for pair in parts for part in pair if part)


class _Rules:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def add(self, body: str) -> str:
        return self.names.setdefault(body, f"r{len(self.names)}")

    def some_of(self, items: Sequence[str], separator: str) -> str:
        """One or more of the items, in their order."""
        rest = ""
        for item in reversed(items):
            rest = self.add(f"{item} ({_literal(separator)} {rest})? | {rest}" if rest else item)
        return rest

    def stretch(self, text: str) -> str:
        """It starts and ends on a word, and stays inside a sentence."""
        starts = []
        for sentence in re.split(r"[。!?\n\"\\]|\.(?=\s+[A-Z][a-z]*\s|\s*$)", text):
            rest = ""
            for piece in reversed(_PIECE.findall(sentence)):
                if piece.isalnum():
                    starts.append(rest := self.add(f"{_literal(piece)} {rest}?" if rest else _literal(piece)))
                elif rest:
                    rest = self.add(f"{_literal(piece)} {rest}")
        return self.add(f'"\\"" {_either(starts)} "\\""') if starts else "string"

    def quotation(self, quoted: Quotation) -> str:
        stretch = self.stretch(quoted.text)
        if quoted.keys:
            pairs = [f'{_json(key)} ":" {stretch}' for key in quoted.keys]
            return f'"{{" {self.some_of(pairs, ",")} "}}"'
        return f'"[" {stretch} "]"' if quoted.in_list else stretch

    def arithmetic(self, numbers: Sequence[str]) -> str:
        figure = self.add(_either([*map(_literal, numbers), '"π"']) + ' ("^2" | "^3" | "%")?')
        term = self.add(f'{figure} | "(" {figure} [-+*/] {figure} ")"')
        return f'"\\"" {term} ([-+*/] {term}){{0,9}} "\\""'

    def value(self, argument: Argument) -> str:
        if isinstance(values := argument.values, Quotation):
            return self.quotation(values)
        if isinstance(values, Arithmetic):
            return self.arithmetic(values.numbers)
        return values if isinstance(values, str) else _either([_json(value) for value in values])

    def arguments(self, arguments: Mapping[str, Argument]) -> str:
        pairs = {name: f'{_json(name)} ":" {self.value(argument)}' for name, argument in arguments.items()}
        required = ' "," '.join(pair for name, pair in pairs.items() if not arguments[name].optional)
        optional = self.some_of([pair for name, pair in pairs.items() if arguments[name].optional], ",")
        rest = "" if not optional else f'("," {optional})?' if required else f"{optional}?"
        return f'"{{" {required} {rest} "}}"'

    def picks(self, picks: Picks) -> str:
        options = [*map(_literal, picks.alone)]
        if picks.lines:
            numbers = (_literal(str(number)) for number in count(1))
            lines = ' " " '.join(self.some_of(list(islice(numbers, size)), " ") for size in picks.lines)
            after = _either([_literal(f" {name}") for name in picks.after_lines]) + "?" if picks.after_lines else ""
            options.append(f"{lines} {after}")
        return _either(options) if options else ""


def step_grammar(
    forms: Forms, calls: Sequence[OfferedCall], picks: Picks | None, *, thinks: bool = True, frames: Frames = _FREE
) -> str:
    """Some of these calls, or a reply. With no `picks` the reply is free text.

    `thinks` matters only where the forms leave a thought optional.
    """
    rules = _Rules()

    def fields(frames: Sequence[str]) -> dict[str, str]:
        thought = rules.add(_either([_filled(frame, words="thought", clause="clause") for frame in frames]))
        own = {name: rules.add(body.format(thought=thought)) for name, body in forms.rules.items()}
        return {"thought": thought, "aside": f'{thought} "\\n"' if thinks else "", **own}

    acting, replying = fields(frames.before_a_call), fields(frames.before_a_reply)
    by_tool: dict[str, list[str]] = {}
    for name, arguments in calls:
        by_tool.setdefault(name, []).append(rules.arguments(arguments))
    step = ""
    for form in reversed(forms.calls if by_tool else ()):
        each = [_filled(form, **acting, tool=_literal(name), args=_either(args)) for name, args in by_tool.items()]
        step = rules.add(f"{_either(each)} {step}?" if step else _either(each))
    text = rules.picks(picks) if picks else "text"
    steps = filter(None, [step, text and _filled(forms.answer, **replying, text=text)])
    lines = [f"{name} ::= {body}" for body, name in rules.names.items()]
    return "\n".join([f"root ::= {' | '.join(steps)}", *lines]) + _COMMON
