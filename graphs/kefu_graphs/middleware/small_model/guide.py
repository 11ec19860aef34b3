"""Shaping each request for a small model: what it is shown, offered and able to write. It chooses every step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.small_model import showing
from kefu_graphs.middleware.small_model.aids import Aids
from kefu_graphs.middleware.small_model.comparing import compared
from kefu_graphs.middleware.small_model.grammar import ONE_LINE, Frames, Picks, step_grammar
from kefu_graphs.middleware.small_model.offers import Offers, called
from kefu_graphs.middleware.small_model.reading import Reader, Reading
from kefu_graphs.nodes.hooks import Hook, StepHandler, StepLog, StepRequest
from kefu_graphs.nodes.model import call_model
from kefu_graphs.phrases import say
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, Note, calls_of, note, result_of, with_note
from kefu_graphs.strategies import Prompt, Strategy
from kefu_graphs.toolset import Toolset, is_write
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.contract.intents import CONDITION, WHICH, Listed, Worked
from kefu_tools.contract.results import Result

_SHORT_BYTES, _MOST_LISTED = 80, 5


def _show_records(run: TurnContext, records: Sequence[Listed]) -> None:
    shown = [{"id": entry.id, "amounts": entry.figures, **entry.values} for entry in records]
    run.shown = [Result(data={"listed": shown}, text="\n".join(entry.gist for entry in records))]


def _stored_hint(turn: Messages) -> str:
    return next(filter(None, (note(message).hint for message in turn if isinstance(message, AIMessage))), "")


def _hint(offers: Offers, earlier: Sequence[Messages]) -> str:
    heading, records = offers.shown
    gists, leading = [entry.gist for entry in records], offers.reading.leading
    if len(gists) > 2 and any("\n".join(gists) in _stored_hint(turn) for turn in earlier):
        gists = [say("en", "prompt.hint.as_above")]
    if offers.is_for_several:  # Naming several records makes any message look like a sum.
        leading = sorted(offers.reading.likely, key=lambda intent: bool(intent.takes_steps))
    is_about_several = leading[0].takes_steps and leading[0].call == offers.lister
    labels = [intent.label for intent in leading[: 1 if offers.is_plain or is_about_several else 3]]
    return showing.hint(offers.reading.in_short, heading, gists, [WHICH] if offers.must_ask_which else labels)


def _as_shown(turn: Messages, opening: str, hint: str, today: date) -> Messages:
    if not isinstance(turn[0], HumanMessage):
        return turn
    words, rest = showing.shortened(str(turn[0].text)), turn[1:]
    if hint.rpartition("\n")[2].startswith(say("en", "prompt.hint.likely", labels=CONDITION)):
        rest = [
            m.model_copy(update={"content": compared(m.text, words, today)}) if isinstance(m, ToolMessage) else m
            for m in rest
        ]
    return [HumanMessage("\n\n".join(filter(None, [opening, words, hint]))), *rest]


def _words_for(tool: str, reading: Reading) -> str:
    """The customer's words to this tool. A search of the articles gets the restatement as well."""
    words = next((part.text for part in reading.parts if part.intent.call == tool), reading.text)
    searches = any(intent.searches and intent.call == tool for intent in reading.likely)
    if words not in reading.text and words in reading.in_short:
        return f"{reading.text}\n{words}" if searches else reading.text
    return f"{words}\n{reading.in_short}".strip() if searches and len(reading.parts) == 1 else words


def _frames(offers: Offers) -> Frames:
    made, records = len(called(offers.run)), offers.reading.restated[:_MOST_LISTED]
    if offers.is_conditional:
        return Frames(**next(iter(say.entry("en", "prompt.condition")[made:]), {}))
    if offers.is_for_several and not made:
        lists = [", ".join(some) for size in range(len(records)) for some in combinations(records, size + 1)]
        thoughts = [say.entry("en", "prompt.several").replace("{records}", listed) for listed in lists]
        return Frames(thoughts, thoughts)
    return Frames()


def _with_hints(run: TurnContext, request: Prompt, hint: str, *, composed: bool) -> Prompt:
    """Each turn is shown as it was at the time, so that the model's cache holds all but the newest words."""
    turns, today = request.turns if composed else request.conversation, run.store.now().date()
    hints = [*map(_stored_hint, request.turns[:-1]), hint]
    first = next((index for index, turn in enumerate(turns) if isinstance(turn[0], HumanMessage)), 0)
    *earlier, turn = (
        _as_shown(each, say("en", "prompt.new_conversation") if index == first else "", hints[index], today)
        for index, each in enumerate(turns)
    )
    return replace(request, turns=[*earlier, turn])


@dataclass(frozen=True)
class Guide(Hook):
    """`aids` has none left unset. `local` says that the model is the embedded one, which takes llama.cpp's options."""

    aids: Aids
    reader: Reader
    worked: Sequence[Worked]
    worked_listing: Mapping[str, str]
    local: bool
    composed: bool

    def fixed_part(self, request: Prompt, strategy: Strategy, tools: Toolset) -> Prompt:
        """The request with what is the same for every customer."""
        options = {"prefix_messages": 0, "brief_tools": True} if self.local else {}
        usable = [w for w in self.worked if self.aids.examples and all(tools.get(step.tool) for step in w.steps)]
        usable = [worked for worked in usable if strategy.reads_each_result or not worked.branches]
        primer = [
            showing.as_turn(
                worked,
                number,
                self.worked_listing,
                composed=self.composed,
                observed=not self.local,
                thinks=strategy.always_thinks or (self.composed and not worked.plain),
            )
            for number, worked in enumerate(usable)
        ]
        return replace(request, examples=primer, options=options, shows_thoughts=True)

    def to_restate(self, run: TurnContext, request: Prompt, strategy: Strategy) -> Prompt | None:
        """What has the model put a message in a few plain words, unless it is short and plain already.

        It goes on with the customer's own message, so that the step after it finds the whole prompt in the cache.
        """
        if not (self.local and self.aids.examples) or calls_of(run.turn):
            return None
        if (offers := self._offers(run)).is_plain and len(offers.reading.text.encode()) <= _SHORT_BYTES:
            return None
        request, opening = self.fixed_part(request, strategy, run.tools), say("en", "prompt.hint.in_short")
        options = {**request.options, "continue_after": opening, "grammar": ONE_LINE}
        return _with_hints(run, replace(request, options=options), opening, composed=self.composed)

    def shape(self, log: StepLog, run: TurnContext, request: Prompt, strategy: Strategy) -> Prompt:
        """The run has the hint's records among its facts, since the model is shown them."""
        offers, request = self._offers(run), self.fixed_part(request, strategy, run.tools)
        likely = offers.tools()
        names = [name for name in run.tools.names if name in likely or not self.aids.shortlist]
        if self.local and self.aids.grammar and strategy.forms(run.turn):
            request = replace(request, options={**request.options, "grammar": self._grammar(offers, names, strategy)})
        elif not self.local:  # Listing other tools each time would cost the embedded model its cached prefix.
            request = replace(request, tools=[run.tools.schema(name) for name in names] or request.tools)
        if not self.aids.examples:
            return request
        hint = _stored_hint(run.turn) or _hint(offers, request.turns[:-1])
        log.hint = "" if _stored_hint(run.turn) else hint
        _show_records(run, offers.shown[1])
        return _with_hints(run, request, hint, composed=self.composed)

    def _offers(self, run: TurnContext) -> Offers:
        return Offers(run, self.reader.read(run), self.reader.records.lister)

    def _grammar(self, offers: Offers, names: Sequence[str], strategy: Strategy) -> str:
        run, picks = offers.run, offers.picks() if self.composed else None
        calls = list(offers.calls([name for name in names if not run.tools.spoken_argument(name)]))
        to_do = offers.left_to_do
        left = [call for call in calls if call[0] in to_do]
        if offers.is_for_several and not strategy.reads_each_result:
            calls = [call for call in calls if is_write(run.tools.get(call[0]))]
        if records := offers.left_to_write:
            write = called(run)[0][0]
            left = list(offers.calls([write], records[:1]))
        if picks and left and called(run) and strategy.reads_each_result:
            calls, picks = left, Picks()
        if picks and not (calls or picks.lines or picks.alone):
            picks = Picks(alone=["dont_know"])
        frames = _frames(offers) if self.aids.examples and calls else Frames()
        thinks = self.composed and not offers.is_plain
        forms = strategy.forms(run.turn)
        assert forms
        return step_grammar(forms, calls, picks, thinks=thinks, frames=frames)

    def is_decided(self, run: TurnContext) -> bool:
        """A write ends the turn, unless the message asks for more. With `render`, so does any result."""
        observed = [(is_write(run.tools.get(m.name)), result_of(m)) for m in run.turn if isinstance(m, ToolMessage)]
        if self._is_only_looked_up(run, observed):
            return False
        if any(
            (result.ends and not (writes and result.ends == "handed_off")) or result.choices
            for writes, result in observed
        ):
            return True
        may_end = any((writes or self.aids.render) and result.outcome != "invalid" for writes, result in observed)
        return may_end and not self._expects_more(run)

    def _is_only_looked_up(self, run: TurnContext, observed: Sequence[tuple[bool, Result]]) -> bool:
        """A lookup that asks something back, such as "Shall we wait?", must not cut a condition short."""
        asks_back = [(writes, result.ends) for writes, result in observed] == [(False, "needs_input")]
        is_question = any(run.tools.spoken_argument(name) for name, _ in called(run))
        return asks_back and not is_question and self._offers(run).is_conditional

    def _expects_more(self, run: TurnContext) -> bool:
        """Whether the message seems to ask for something that no call has dealt with."""
        offers, records = self._offers(run), {record for _, record in called(run)}
        named = offers.reading.named
        return bool(offers.left_to_do) or (len(named) > 1 and not records.issuperset(named))

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        run, log = request.context, request.log
        if not log.in_short and (restating := await in_thread(self.to_restate, run, request.prompt, request.strategy)):
            log.in_short = str((await call_model(replace(request, prompt=restating))).text).strip()
            run.turn[0] = with_note(run.turn[0], Note(in_short=log.in_short))
        prompt = await in_thread(self.shape, log, run, request.prompt, request.strategy)
        return await in_thread(self.complete, run, await handler(replace(request, prompt=prompt)))

    def complete(self, run: TurnContext, step: AIMessage) -> AIMessage:
        for call in step.tool_calls:
            if own := [name for name, kind in copied_kinds(run.tools.get(call["name"])).items() if kind == "words"]:
                call["args"] = dict.fromkeys(own, _words_for(call["name"], self.reader.read(run))[:2000]) | call["args"]
        return step
