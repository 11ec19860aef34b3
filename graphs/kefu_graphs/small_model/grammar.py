"""A llama.cpp grammar (GBNF) for one step, written from a strategy's own forms."""

import json
import re
from collections.abc import Mapping, Sequence
from string import Formatter

from kefu_graphs.small_model.arguments import Arithmetic, Choices, Stretch
from kefu_graphs.strategies import Strategy

_COMMON = r"""
thought ::= [^\n{<]{1,80}
text ::= [^"\\\n<{] [^"\\\n]*
string ::= "\"" [^"\\\n]{1,200} "\""
number ::= "-"? ("0" | [1-9] [0-9]{0,14}) ("." [0-9]{1,6})?
value ::= string | number | "true" | "false" | "[" (value ("," value)*)? "]" | "{" (pair ("," pair)*)? "}"
pair ::= string ":" value
"""
_PIECE = re.compile(r"[A-Za-z0-9]+|[^\x00-\x1f]")


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _json(value: object) -> str:
    return _literal(json.dumps(value, ensure_ascii=False))


def _either(options: Sequence[str]) -> str:
    return f"({' | '.join(options)})"


def _filled(form: str, **fields: str) -> str:
    parts = [
        (_literal(text) if text else "", fields[name] if name else "") for text, name, _, _ in Formatter().parse(form)
    ]
    return " ".join(part for pair in parts for part in pair if part)


class _Rules:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, body: str) -> str:
        self.lines.append(f"r{len(self.lines)} ::= {body}")
        return f"r{len(self.lines) - 1}"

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
        return f'"\\"" {_either(starts)} "\\""' if starts else "string"

    def arithmetic(self, numbers: Sequence[str]) -> str:
        figure = self.add(_either([*map(_literal, numbers), '"π"']) + ' ("^2" | "^3" | "%")?')
        term = self.add(f'{figure} | "(" {figure} [-+*/] {figure} ")"')
        return f'"\\"" {term} ([-+*/] {term}){{0,6}} "\\""'

    def value(self, choices: Choices) -> str:
        if isinstance(choices, Stretch):
            return self.stretch(choices.text)
        if isinstance(choices, Arithmetic):
            return self.arithmetic(choices.numbers)
        return choices if isinstance(choices, str) else _either([_json(value) for value in choices])

    def arguments(self, arguments: Mapping[str, Choices]) -> str:
        pairs = [f"{_literal(json.dumps(name) + ':')} {self.value(choices)}" for name, choices in arguments.items()]
        return " ".join(['"{"', ' "," '.join(pairs), '"}"'])


def step_grammar(strategy: Strategy, calls: Mapping[str, Mapping[str, Choices]], answers: Sequence[str] | None) -> str:
    """One of these calls or one of these answers. With `answers` None, the model may write any answer."""
    rules = _Rules()
    steps = [
        _filled(strategy.action, thought="thought", tool=_literal(name), args=rules.arguments(arguments))
        for name, arguments in calls.items()
    ]
    if answers is None or answers:
        text = "text" if answers is None else _either([_literal(answer) for answer in answers])
        steps.append(_filled(strategy.answer, thought="thought", text=text))
    return "\n".join([f"root ::= {' | '.join(steps)}", *rules.lines]) + _COMMON
