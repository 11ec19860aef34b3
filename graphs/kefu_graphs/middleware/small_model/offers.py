"""What one step of a small model may be: calls with the values that are in view, and the picks of a reply."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.small_model.arguments import Argument, InView, arguments_of, record_argument
from kefu_graphs.middleware.small_model.grammar import OfferedCall, Picks
from kefu_graphs.middleware.small_model.reading import Reading
from kefu_graphs.middleware.small_model.showing import shortened
from kefu_graphs.middleware.small_model.weighing import needs_a_record
from kefu_graphs.replies.composed import DONE, numbered_lines
from kefu_graphs.state import calls_of, note, results_of
from kefu_graphs.toolset import is_write
from kefu_tools.contract.intents import CONDITION, WHICH, Intent, Listed
from kefu_tools.knowledge.terms import terms
from kefu_tools.mentions import dates, day_offsets, numbers
from kefu_tools.mentions.ids import ID

_MOST_FIGURES, _MOST_READS = 24, 3
_USUAL = 3  # A word in so many of an intent's examples, such as "arrive", describes no record.


def called(run: TurnContext, *, only_writes: bool = False) -> list[tuple[str, str | None]]:
    """The turn's calls, each with the record that it was about."""
    calls = [call for call in calls_of(run.turn) if is_write(run.tools.get(call["name"])) or not only_writes]
    return [(call["name"], call["args"].get(record_argument(run.tools, call["name"]) or "")) for call in calls]


@dataclass(frozen=True)
class Offers:
    """`lister` is the tool that lists the customer's records."""

    run: TurnContext
    reading: Reading
    lister: str

    @property
    def is_plain(self) -> bool:
        """Whether it is one plain request, on which a thought would only cost time."""
        reading, intent = self.reading, self.reading.parts[0].intent
        is_one_step = intent.routine or is_write(self.run.tools.get(intent.call))
        needs_choice = self._needs_a_record(intent) and len(reading.named) != 1
        return reading.is_sure and is_one_step and len(reading.parts) == 1 and not needs_choice

    @property
    def shown(self) -> tuple[str, list[Listed]]:
        """The records that the hint gives, and under which heading. Each costs seconds, so it gives few."""
        reading = self.reading
        by_id = {entry.id: entry for entry in reading.listed}
        if named := [by_id[record] for record in reading.named if record in by_id]:
            return "named", named
        if not any(map(self._needs_a_record, reading.leading)):
            return "", []
        earlier = [by_id[record] for record in reading.earlier if record in by_id]
        if earlier and reading.leading[0].call != self.lister:
            return "earlier", earlier
        return ("", []) if reading.mentions.unknown else ("all", reading.candidates)

    @property
    def must_ask_which(self) -> bool:
        """Whether the model could only guess: the message has no day, and no word but those of any such request."""
        reading = self.reading
        if not (self._is_any_of_several and self._needs_a_record(reading.leading[0])) or len(reading.parts) > 1:
            return False
        usual = Counter(term for message in reading.leading[0].messages for term in set(terms(message)))
        return all(usual[term] >= _USUAL for term in terms(reading.in_short or reading.text))

    @property
    def _is_any_of_several(self) -> bool:
        """Whether several records are shown, and neither goods, a day nor a comparison points to one."""
        reading, (heading, shown) = self.reading, self.shown
        if heading != "all" or len(shown) < 2 or reading.is_an_answer or any(i.takes_steps for i in reading.leading):
            return False
        return not (day_offsets(reading.text) or dates(reading.text, self.run.store.now().date()))

    def tools(self) -> set[str]:
        """Those of the likely intents, and the way to any record that they need and that is not shown."""
        names = {name for intent in self.reading.likely for name in intent.tools}
        heading, shown = self.shown
        may_be_another = heading != "named" and len(shown) < len(self.reading.listed) and not self.is_plain
        needs_one = any(record_argument(self.run.tools, name) for name in names)
        if heading == "named" and len(shown) > 1:
            return names - {self.lister}
        return names | {self.lister} if may_be_another and needs_one else names

    def calls(self, names: Sequence[str], only: Sequence[str] = ()) -> Iterator[OfferedCall]:
        """No call is offered twice, and nothing more for a record once a write has dealt with it."""
        run, reading = self.run, self.reading
        made, written = called(run), {record for _, record in called(run, only_writes=True) if record}
        view = InView(shortened(reading.text), run.store.now().date(), figures=self._figures())
        values, records = {entry.id: entry.values for entry in reading.listed}, only or self._records()
        for name in filter(self._may_call, names):
            about: list[str | None] = [*records] if record_argument(run.tools, name) else []
            # A tool that does several things is offered for the likely ones.
            intents = [intent for intent in reading.likely if intent.call == name and (intent.keys or intent.args)]
            for record in about or [None]:
                if (name, record) in made or record in written:
                    continue
                own = replace(view, record=record, values=values.get(record or "", {}))
                for intent in intents:
                    if (arguments := arguments_of(run.tools, name, replace(own, keys=intent.keys))) is not None:
                        yield name, arguments | {argument: Argument([value]) for argument, value in intent.args.items()}
                if not intents and (arguments := arguments_of(run.tools, name, own)) is not None:
                    yield name, arguments

    def picks(self) -> Picks:
        run = self.run
        phrases = [phrase for intent in self.reading.leading for phrase in intent.say]
        phrases += [WHICH] if self._may_ask_which() else []
        if not calls_of(run.turn):
            return Picks(alone=list(dict.fromkeys(phrases)))
        closing = DONE if called(run, only_writes=True) else "dont_know"
        searches = {intent.call for intent in self.reading.likely if intent.searches}  # They offer a person themselves.
        offers_none = any(name not in searches for name, _ in called(run))
        after = ["offer_person"] if offers_none and any(r.outcome != "ok" for r in results_of(run.turn)) else []
        sizes = [*Counter(message.tool_call_id for message, _ in numbered_lines(run.turn)).values()]
        lines = sizes if len(self.reading.parts) > 1 or not sizes else [sum(sizes)]
        if not (lines and self._found_nothing()):
            return Picks(lines, after, list(dict.fromkeys([*phrases, closing])))
        # What a lookup says of finding nothing is more use than "I don't know", and for a record it must be said.
        return Picks(lines, after, [] if any(record for _, record in called(run)) else list(dict.fromkeys(phrases)))

    @property
    def is_conditional(self) -> bool:
        return self.reading.leading[0].label == CONDITION

    @property
    def left_to_do(self) -> set[str]:
        """Where the message holds several requests, the tools for those that no call has dealt with."""
        made, parts = {name for name, _ in called(self.run)}, self.reading.parts
        left = [part.intent for part in parts if made.isdisjoint(part.intent.tools)]
        return {intent.call for intent in left if intent.call and len(parts) > 1}

    @property
    def is_for_several(self) -> bool:
        """Whether a write may be meant for several records. One that is only mentioned is seldom in the restatement."""
        reading = self.reading
        is_asked_for = any(is_write(self.run.tools.get(intent.call)) for intent in reading.likely)
        return (
            len(reading.restated) > 1 and is_asked_for and not (self.is_conditional or reading.in_short.endswith("?"))
        )

    @property
    def left_to_write(self) -> list[str]:
        """The records that the model's first thought listed for its write, and that have had none."""
        run, written = self.run, {record for _, record in called(self.run, only_writes=True)}
        first = next((message for message in run.turn if calls_of([message])), None)
        if not (first and self.is_for_several and is_write(run.tools.get(called(run)[0][0]))):
            return []
        listed = note(first).thought.rpartition(":")[2].strip(" .").split(", ")
        return [record for record in self.reading.restated if record in listed and record not in written]

    def _may_call(self, name: str) -> bool:
        """A condition is looked up first. A model that is lost would go on to try every tool and record."""
        run, made = self.run, len(called(self.run))
        reads_a_record = bool(record_argument(run.tools, name)) and not is_write(run.tools.get(name))
        if self.must_ask_which and (record_argument(run.tools, name) or name == self.lister):
            return False
        if self._is_any_of_several and not made and record_argument(run.tools, name) and not reads_a_record:
            return False  # It would pick one at random, such as for goods that the customer never bought here.
        if self.is_conditional and not made:
            return reads_a_record or not (is_write(run.tools.get(name)) or name in self.reading.leading[0].also)
        if made and not any(name in intent.tools for intent in self.reading.leading) and self._found_nothing():
            return False
        return not reads_a_record or made < max(_MOST_READS, len(self.reading.named) + 1)

    def _found_nothing(self) -> bool:
        return all(result.outcome == "not_found" for result in results_of(self.run.turn))

    def _needs_a_record(self, intent: Intent) -> bool:
        return needs_a_record(self.run, intent)

    def _may_ask_which(self) -> bool:
        """Not once the customer has said, or the model has looked at one."""
        reading, (heading, shown) = self.reading, self.shown
        all_are_meant = heading == "named" and any(intent.takes_steps for intent in reading.leading)
        is_one = len(shown) == 1 or (heading == "named" and len(reading.candidates) == 1)
        is_known = reading.mentions.numbered or is_one or any(record for _, record in called(self.run))
        return any(map(self._needs_a_record, reading.likely)) and not (is_known or all_are_meant)

    def _gists(self) -> str:
        return " ".join(line.gist or line.text for _, line in numbered_lines(self.run.turn))

    def _records(self) -> list[str]:
        """Beside a number of the customer's own, only one of the same length is taken for a record's."""
        mentions, gists = self.reading.mentions, self._gists()
        lengths = {len(number) for number in mentions.numbered}
        unknown = [number for number in mentions.unknown if len(number) in lengths or not lengths]
        seen = [entry.id for entry in self.reading.listed if re.search(rf"(?<!\w){re.escape(entry.id)}(?!\w)", gists)]
        return list(dict.fromkeys([*(entry.id for entry in self.shown[1]), *unknown, *seen]))

    def _figures(self) -> list[str]:
        found = [*(figure for entry in self.shown[1] for figure in entry.figures), *numbers(ID.sub(" ", self._gists()))]
        return list(dict.fromkeys(found))[:_MOST_FIGURES]
