"""What a reply may draw on: results, the customer's words, what staff wrote, and the shop's own instructions."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property

from kefu_graphs.outcomes import Receipt
from kefu_graphs.replies.calculations import inputs_of, possible_inputs, requested_inputs
from kefu_graphs.replies.facts import Fact, facts_of, fields_of, is_id_field
from kefu_graphs.replies.figures import figures, id_key, spellings
from kefu_tools.contract.results import Result

# A smaller number that equals an id is more likely a coincidence.
_SMALLEST_ID = 1000


@dataclass(frozen=True)
class Evidence:
    """The evidence for one reply.

    given: the conversation's results, oldest first. Staff's messages and the shop's instructions count as results.
    customer_words: the customer's messages, oldest first.
    now: the shop's time.
    is_order: says whether a number is one of the customer's orders. It may ask the shop's order system.
    receipts: what came of the confirmed writes. Their results are among the given ones.
    dropped: the summaries of the proposals that were declined, replaced or left to expire.
    """

    given: Sequence[Result]
    customer_words: Sequence[str]
    now: datetime
    is_order: Callable[[str], bool] = lambda _: False
    receipts: Sequence[Receipt] = ()
    dropped: Collection[str] = ()

    @cached_property
    def results(self) -> list[Result]:
        """The given results that prove something."""
        return [result for result in self.given if result.outcome != "invalid" and result not in self.unfounded]

    @cached_property
    def facts(self) -> list[Fact]:
        """Every figure on record: those of the results, newest first, and then the customer's."""
        facts = []
        for result in reversed(self.results):
            facts += facts_of(result, self.now)
        for message in reversed(self.customer_words):
            facts += [Fact(figure) for figure in figures(message)]
        return facts

    @cached_property
    def spellings(self) -> dict[str, Result | None]:
        """The key of whatever may be an id, with the newest result that has it. None if only the customer gave it."""
        found: dict[str, Result | None] = {}
        for message in self.customer_words:
            found.update(dict.fromkeys(spellings(message)))
        for result in self.results:
            texts = [result.text]
            texts += [value for _, value in fields_of(result)]
            texts += [source.ref for source in result.sources]
            for text in texts:
                found.update(dict.fromkeys(spellings(text), result))
        return found

    @cached_property
    def unfounded(self) -> list[Result]:
        """The calculations with an input that neither an earlier result nor the customer gave, or that is an id."""
        if not any(inputs_of(result) for result in self.given):
            return []
        requested: set[Decimal] = set()
        known: set[Decimal] = set()
        for message in self.customer_words:
            requested.update(requested_inputs(message))
            known |= possible_inputs(figures(message))

        unfounded = []
        for result in self.given:
            chosen_by_model = [value for value in inputs_of(result) if value not in requested]
            if any(value not in known or self.is_id(value) for value in chosen_by_model):
                unfounded.append(result)
            elif result.outcome != "invalid":
                known |= possible_inputs(fact.figure for fact in facts_of(result, self.now))
        return unfounded

    @cached_property
    def made_of_ids(self) -> set[Decimal]:
        """The answers of the calculations that had an id for an input, such as the sum of two order numbers."""
        answers = set()
        for result in self.unfounded:
            if not any(self.is_id(value) for value in inputs_of(result)):
                continue
            for name in ("result", "rounded"):
                if name in result.data:
                    answers.add(abs(Decimal(result.data[name])))
        return answers

    def is_id(self, value: Decimal) -> bool:
        """Whether a number names an order or the like, and so is no amount."""
        if value < _SMALLEST_ID or value != int(value):
            return False
        digits = str(int(value))
        if digits in self._ids_in_results:
            return True
        customer_wrote_it = any(digits in spellings(message) for message in self.customer_words)
        return customer_wrote_it and self.is_order(digits)

    @cached_property
    def _ids_in_results(self) -> set[str]:
        """The keys of the ids that results hold, and of those that were looked up and not found."""
        keys: set[str] = set()
        for result in self.given:
            keys.update(id_key(value) for name, value in fields_of(result) if is_id_field(name))
            if result.outcome == "not_found":
                keys.update(figure.key for figure in figures(result.text))
        return keys
