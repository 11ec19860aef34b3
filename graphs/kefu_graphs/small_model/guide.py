"""Shaping each request for a small model: what it is shown, offered and able to write. It chooses every step."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu_graphs.replies.composed import DONE, numbered_lines
from kefu_graphs.run import Run, say
from kefu_graphs.small_model import showing
from kefu_graphs.small_model.aids import Aids
from kefu_graphs.small_model.arguments import Argument, InView, arguments_of, record_argument
from kefu_graphs.small_model.grammar import OfferedCall, Picks, step_grammar
from kefu_graphs.small_model.reading import Reader, Reading
from kefu_graphs.state import Messages, calls_of, note, result_of
from kefu_graphs.strategies import Request, Strategy
from kefu_graphs.strategies.parsing import FormatError, Parsed, bind_arguments
from kefu_graphs.toolset import Toolset, is_write
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.contract.intents import WHICH, Worked
from kefu_tools.contract.results import Result
from kefu_tools.mentions import numbers
from kefu_tools.mentions.ids import ID

_MOST_FIGURES = 24


def _called(run: Run, *, only_writes: bool = False) -> list[tuple[str, str | None]]:
    """The turn's calls, each with the record that it was about."""
    calls = [call for call in calls_of(run.turn) if is_write(run.tools.get(call["name"])) or not only_writes]
    return [(call["name"], call["args"].get(record_argument(run.tools, call["name"]) or "")) for call in calls]


def _records_in_view(reading: Reading) -> list[str]:
    """A message that gives a number is about that record, or others that it names. Otherwise it may be about any."""
    mentions = reading.mentions
    if mentions.numbered:
        lengths = {len(number) for number in mentions.numbered}
        return [*reading.named, *(number for number in mentions.unknown if len(number) in lengths)]
    return [*mentions.unknown, *(entry.id for entry in reading.listed)]


def _figures_in_view(run: Run, reading: Reading) -> list[str]:
    meant = [entry for entry in reading.listed if entry.id in reading.named] or reading.listed
    gists = [line.gist or line.text for _, line in numbered_lines(run.turn)]
    found = [*(figure for entry in meant for figure in entry.figures), *numbers(ID.sub(" ", " ".join(gists)))]
    return list(dict.fromkeys(found))[:_MOST_FIGURES]


def _offered_calls(run: Run, reading: Reading, names: Sequence[str]) -> Iterator[OfferedCall]:
    """No call is offered twice, and nothing more for a record once a write has dealt with it."""
    called, written = _called(run), {record for _, record in _called(run, only_writes=True) if record}
    view = InView(showing.shortened(reading.text), run.store.now().date(), figures=_figures_in_view(run, reading))
    values = {entry.id: entry.values for entry in reading.listed}
    for name in names:
        about: list[str | None] = [*_records_in_view(reading)] if record_argument(run.tools, name) else []
        intents = [intent for intent in reading.likely if intent.call == name and intent.args]
        for record in about or [None]:
            if (name, record) in called or record in written:
                continue
            own = replace(view, record=record, values=values.get(record or "", {}))
            for intent in intents:
                if (arguments := arguments_of(run.tools, name, replace(own, keys=intent.keys))) is not None:
                    yield name, arguments | {argument: Argument([value]) for argument, value in intent.args.items()}
            if not intents and (arguments := arguments_of(run.tools, name, own)) is not None:
                yield name, arguments


def _offered_picks(run: Run, reading: Reading, names: Sequence[str]) -> Picks:
    phrases = [phrase for intent in reading.likely for phrase in intent.say]
    if not reading.mentions.numbered and any(record_argument(run.tools, name) for name in names):
        phrases.append(WHICH)
    if not calls_of(run.turn):
        return Picks(alone=list(dict.fromkeys(phrases)))
    closing = DONE if _called(run, only_writes=True) else "dont_know"
    return Picks(len(numbered_lines(run.turn)), ["offer_person"], list(dict.fromkeys([*phrases, closing])))


def _with_listing(run: Run, reading: Reading) -> Run:
    shown = [{"id": entry.id, "amounts": entry.figures, **entry.values} for entry in reading.listed]
    fact = Result(data={"listed": shown}, text="\n".join(entry.gist for entry in reading.listed))
    return replace(run, facts={"listed": fact.model_dump(mode="json", exclude_defaults=True), **run.facts})


def _asked(turn: Messages, opening: str, hint: str) -> Messages:
    if not isinstance(turn[0], HumanMessage):
        return turn
    text = "\n".join(filter(None, [opening, showing.shortened(str(turn[0].text)), hint]))
    return [HumanMessage(text), *turn[1:]]


@dataclass(frozen=True)
class Guide:
    """`aids` has none left unset. `local` says that the model is the embedded one, which takes llama.cpp's options."""

    aids: Aids
    reader: Reader
    worked: Sequence[Worked]
    worked_listing: Sequence[str]
    local: bool
    composed: bool

    def fixed_part(self, request: Request, strategy: Strategy, tools: Toolset) -> Request:
        """The request with what is the same for every customer."""
        options = {"prefix_messages": 0, "brief_tools": True} if self.local else {}
        usable = [w for w in self.worked if self.aids.examples and all(tools.get(step.tool) for step in w.steps)]
        usable = [worked for worked in usable if strategy.reads_each_result or not worked.branches]
        primer = [
            showing.as_turn(
                worked,
                number,
                composed=self.composed,
                observed=not self.local,
                thinks=strategy.always_thinks or (self.composed and len(worked.like) > 1),
            )
            for number, worked in enumerate(usable)
        ]
        if primer:
            opening = showing.listing(say("en", "prompt.example_day"), self.worked_listing)
            primer[0] = [HumanMessage(f"{opening}\n{primer[0][0].text}"), *primer[0][1:]]
        return replace(request, primer=primer, options=options, guided=True)

    def shape(self, run: Run, request: Request, strategy: Strategy) -> tuple[Run, Request]:
        """The run has the listed records among its facts, since the model is shown them."""
        reading = self.reader.read(run)
        request = self._request(run, reading, self.fixed_part(request, strategy, run.tools), strategy)
        return _with_listing(run, reading) if self.aids.examples else run, request

    def _request(self, run: Run, reading: Reading, request: Request, strategy: Strategy) -> Request:
        likely = {name for intent in reading.likely for name in intent.tools}
        names = [name for name in run.tools.names if (name in likely or not self.aids.shortlist)]
        is_plain = self._is_plain(run, reading)
        if self.aids.examples:
            like = [intent.name for intent in reading.likely[: 1 if is_plain else 3]]
            request = self._with_hint(run, request, reading, showing.hint(like, reading.named, reading.earlier))
        if not (self.local and self.aids.grammar):
            # Listing other tools each time would cost the embedded model its cached prefix.
            return request if self.local else replace(request, tools=tuple(names) or request.tools)
        calls = list(_offered_calls(run, reading, [name for name in names if not run.tools.speaks(name)]))
        picks = _offered_picks(run, reading, names) if self.composed else None
        if picks and not (calls or picks.lines or picks.alone):
            picks = Picks(alone=["dont_know"])
        grammar = step_grammar(strategy.forms(run.turn), calls, picks, thinks=self.composed and not is_plain)
        return replace(request, options={**request.options, "grammar": grammar})

    def is_decided(self, run: Run) -> bool:
        """A write ends the turn, unless the message asks for more. With `render`, so does any result."""
        observed = [(is_write(run.tools.get(m.name)), result_of(m)) for m in run.turn if isinstance(m, ToolMessage)]
        if any(
            (result.ends and not (writes and result.ends == "handed_off")) or result.choices
            for writes, result in observed
        ):
            return True
        may_end = any((writes or self.aids.render) and result.outcome != "invalid" for writes, result in observed)
        return may_end and not self._expects_more(run)

    def _expects_more(self, run: Run) -> bool:
        """Whether the message seems to ask for something that no call has dealt with."""
        reading, called = self.reader.read(run), _called(run)
        tools, records = {name for name, _ in called}, {record for _, record in called}
        unasked = any(part.intent.call not in tools for part in reading.parts[1:])
        return unasked or (len(reading.named) > 1 and not records.issuperset(reading.named))

    def complete(self, run: Run, parsed: Parsed) -> Parsed:
        """An argument that is the customer's own words is copied by code."""
        calls = list(parsed.calls)
        for index, call in enumerate(calls):
            if own := [name for name, kind in copied_kinds(run.tools.get(call.name)).items() if kind == "words"]:
                reading = self.reader.read(run)
                words = next((part.text for part in reading.parts if part.intent.call == call.name), reading.text)
                with suppress(FormatError):
                    given = bind_arguments(call.args, run.tools.parameters(call.name))
                    calls[index] = replace(call, args=dict.fromkeys(own, words[:2000]) | given)
        return replace(parsed, calls=tuple(calls))

    def _is_plain(self, run: Run, reading: Reading) -> bool:
        """Whether it is one plain request, on which a thought would only cost time."""
        intent = reading.parts[0].intent
        is_one_step = intent.routine or is_write(run.tools.get(intent.call))
        needs_choice = record_argument(run.tools, intent.call) and len(reading.named) != 1
        return reading.is_sure and is_one_step and len(reading.parts) == 1 and not needs_choice

    def _with_hint(self, run: Run, request: Request, reading: Reading, hint: str) -> Request:
        """Each turn is shown as it was at the time, so that the model's cache holds all but the newest words."""
        opening = showing.listing(f"{run.store.now():%A %d %B}", [entry.gist for entry in reading.listed])
        turns = [*request.earlier, request.turn]
        hints = [next(filter(None, (note(m).hint for m in turn if isinstance(m, AIMessage))), "") for turn in turns]
        first = next((index for index, turn in enumerate(turns) if isinstance(turn[0], HumanMessage)), 0)
        *earlier, turn = (
            _asked(each, opening if index == first else "", hints[index] or (hint if each is turns[-1] else ""))
            for index, each in enumerate(turns)
        )
        return replace(request, earlier=earlier, turn=turn, context="" if self.composed else request.context, hint=hint)
