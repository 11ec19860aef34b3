"""Shaping each request for a small model: what it is asked about, shown, offered and allowed to write."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from langchain_core.messages import HumanMessage

from kefu_graphs.run import Run, say
from kefu_graphs.small_model.aids import Aids
from kefu_graphs.small_model.arguments import Choices, Mentioned, choices, copied_kinds, takes_number
from kefu_graphs.small_model.grammar import step_grammar
from kefu_graphs.small_model.library import Library, Match
from kefu_graphs.small_model.parts import Part, Reader, References
from kefu_graphs.small_model.worked import as_applicable, as_turn, order_hint
from kefu_graphs.state import Messages, calls_of, pending_id
from kefu_graphs.strategies import Request, Strategy
from kefu_graphs.strategies.parsing import Call, FormatError, Parsed, bind_arguments
from kefu_graphs.strategies.request import plain_request
from kefu_tools.contract.declare import Example

# The best step and the next best are always offered. A rival that scores close to the best is also shown.
_MOST_OFFERED, _CLOSE = 3, 0.7
_SHOWN_CHARS = 300


def _next_task(run: Run, parts: Sequence[Part]) -> tuple[Part, str | None] | None:
    """The part and the order that no call has dealt with yet."""
    calls = iter(calls_of(run.turn))
    for part in parts:
        for number in [*part.numbers] or (None,):
            if (call := next(calls, None)) is None:
                return part, number
            if not takes_number(run.tools, call["name"]):
                break
    return None


def _shown(part: Part) -> str:
    half = _SHOWN_CHARS // 2
    return part.text if len(part.text) <= _SHOWN_CHARS else f"{part.text[:half]}…{part.text[-half:]}"


def _nearest(run: Run, part: Part, *, numbered: bool) -> list[Match]:
    """The groups of examples, best first, each with a different step."""
    groups: dict[object, Match] = {}
    for match in part.matches:
        if examples := [e for each in match.examples if (e := as_applicable(each, run.tools, numbered=numbered))]:
            groups.setdefault(examples[0].step, Match(match.score, examples))
    return list(groups.values())


def _replies(examples: Sequence[Example], *, spoken_by_tool: bool) -> tuple[str, ...]:
    return tuple(example.reply for example in examples if example.reply and bool(example.tool) == spoken_by_tool)


def _exemplified(tool: str, offered: Sequence[Example]) -> dict[str, Choices]:
    """An argument that the examples fix, such as a refund's kind, may take only the offered examples' values."""
    fixed = [example.args for example in offered if example.tool == tool]
    return {name: [args[name] for args in fixed if name in args] for each in fixed for name in each}


def _narrowed(run: Run, request: Request, part: Part, number: str | None) -> Request:
    """When code writes the reply, the model needs to see nothing but the words that it is deciding on."""
    hint = order_hint(number, _shown(part)) if takes_number(run.tools, part.matches[0].nearest.tool) else ""
    turn: Messages = [HumanMessage(_shown(part), additional_kwargs={"words": part.text})]
    return replace(request, role=say("en", "prompt.brief_role"), earlier=[], context=hint, turn=turn)


@dataclass(frozen=True)
class Coach:
    """`aids` has none left unset. `local` says that the model is the embedded one, which takes llama.cpp's options."""

    aids: Aids
    local: bool
    library: Callable[[], Library]
    references: References

    @property
    def renders(self) -> bool:
        return bool(self.aids.render)

    def request(self, run: Run, strategy: Strategy) -> Request | None:
        request = plain_request(run)
        if self.local:
            request = replace(request, options={"prefix_messages": 0})
        if self.local and self.aids.grammar and not run.tools.names:
            return replace(request, options={**request.options, "grammar": step_grammar(strategy, {}, None)})
        if not (run.tools.names and any(dict(self.aids).values())):
            return request
        parts = Reader(run, self.library(), self.references).parts()
        task = _next_task(run, parts)
        if self.renders and task is None:
            return None
        part, number = task or (parts[-1], next(iter(parts[-1].numbers), None))
        if self.renders:
            request = _narrowed(run, request, part, number)
        best, *others = _nearest(run, part, numbered=number is not None)
        rivals = [group for group in others[: _MOST_OFFERED - 1] if group.score >= _CLOSE * best.score]
        if self.aids.examples:
            shown = [*(rival.nearest for rival in rivals[:1]), *reversed(best.examples[:2])]
            request = self._with_examples(run, request, shown)
        offered = [group.nearest for group in (best, *((rivals or others[:1]) if self.aids.shortlist else others))]
        wanted = {example.tool for example in offered}
        names = tuple(name for name in run.tools.names if name in wanted or not self.aids.shortlist)
        if self.aids.grammar and self.local:
            said = Mentioned(_shown(part), run.store.now().date(), number, _replies(offered, spoken_by_tool=True))
            possible = {name: found for name in names if (found := choices(run.tools, name, said)) is not None}
            calls = {name: found | _exemplified(name, offered) for name, found in possible.items()}
            # An answer ends the turn, so it is on offer only where nothing else is waiting to be told.
            answers = _replies(offered, spoken_by_tool=False) if len(parts) == 1 and not calls_of(run.turn) else ()
            grammar = step_grammar(strategy, calls, answers if self.renders and (calls or answers) else None)
            return replace(request, options={**request.options, "grammar": grammar})
        if self.local and self.aids.shortlist and names:
            # Listing other tools each time would cost the cached prefix.
            hint = say("en", "prompt.shortlist", names=", ".join(names))
            return replace(request, context=f"{request.context}\n{hint}".strip())
        return replace(request, tools=names or request.tools)

    def complete(self, run: Run, request: Request, parsed: Parsed) -> Parsed:
        """An argument that is the customer's own words is copied by code."""
        if self.renders and not parsed.calls and len(run.turns) > 1 and pending_id(run.turns[-2]):
            # A bare "all right" would leave them thinking that the action they were asked about went ahead.
            return replace(parsed, answer=say(run.language, "turn.declined"))
        words = request.turn[0].additional_kwargs.get("words") or str(request.turn[0].text)
        calls = list(parsed.calls)
        for index, call in enumerate(calls):
            own = {name: words for name, kind in copied_kinds(run.tools, call.name).items() if kind == "words"}
            with suppress(FormatError):
                if own:
                    calls[index] = Call(call.name, own | bind_arguments(call.args, run.tools.parameters(call.name)))
        return replace(parsed, calls=tuple(calls))

    def _with_examples(self, run: Run, request: Request, nearest: Sequence[Example]) -> Request:
        """The primer has the first English example of each step. The nearest go last, where they weigh most."""
        primer: dict[object, Example] = {}
        for example in self.library().examples:
            if example.language == "en" and (shown := as_applicable(example, run.tools, numbered=True)):
                primer.setdefault(shown.step, shown)
        written = partial(as_turn, tools=run.tools, observed=not self.local)
        earlier = [*request.earlier, *(written(example, call_id=f"near{n}") for n, example in enumerate(nearest))]
        fixed = [written(example, call_id=f"first{n}") for n, example in enumerate(primer.values())]
        return replace(request, primer=fixed, earlier=earlier)
