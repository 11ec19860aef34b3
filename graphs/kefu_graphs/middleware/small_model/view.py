"""What a small model is told about the customer's message: its likely intents, and the orders that it may be about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.articles import find_article
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.orders import likely_orders
from kefu_graphs.dialogue.understanding import Understanding, find_mentions, split_requests, understand, weigh
from kefu_graphs.state import Messages, calls_of, note
from kefu_tools.contract.declare import order_argument
from kefu_tools.contract.intents import COMPARISON, CONDITION, DETAILS, SMALL_TALK, WHICH, Intent
from kefu_tools.contract.references import ListedOrder
from kefu_tools.mentions import dates, day_offsets

# The model is offered each intent that has this probability, and the hint names those that have this share of the best.
_POSSIBLE, _NEAR_THE_BEST = 0.04, 0.3
_MOST_INTENTS, _MOST_IN_A_HINT = 5, 3
_PLAINLY = 0.8
_LONGEST_PLAIN_MESSAGE, _LONGEST_BARE_REQUEST = 80, 36  # In bytes.


def hint_label(intent: Intent) -> str:
    """An intent in words that a small model can copy into its step."""
    if intent.role in (CONDITION, COMPARISON):
        return intent.role
    says_a_phrase = intent.tool is None or (intent.article and intent.phrase != "dont_know")
    if says_a_phrase or (intent.phrase == "whats_wrong"):
        return intent.phrase
    return " ".join([intent.tool or "", *intent.arguments.values()])


@dataclass(frozen=True)
class MessageView:
    """The current message, as the classifier and the model's own restatement of it make it out."""

    context: TurnContext
    domain: Domain

    @cached_property
    def in_short(self) -> str:
        """The model's restatement, unless the customer's own words plainly ask for something else."""
        in_short, own = _restatement(self.context.turn), self._own_words
        if not in_short or self.is_an_answer or not own.is_a_request or own.guesses[0].probability < _PLAINLY:
            return in_short
        restated = understand(self.context, self.domain, in_short)
        is_for_another_tool = restated.is_a_request and restated.intent.tool not in (own.intent.tool, *own.intent.also)
        return "" if is_for_another_tool and restated.intent.role not in (CONDITION, COMPARISON) else in_short

    @cached_property
    def _own_words(self) -> Understanding:
        return understand(self.context, self.domain, self.context.request_text)

    @cached_property
    def is_an_answer(self) -> bool:
        """Whether it answers the last reply's question, or only adds a detail to the message before."""
        if len(self.context.turns) < 2 or self.context.turns[-2][0].type != "human":
            return False
        was_asked = note(self.context.turns[-2][-1]).status == "needs_input"
        is_a_lookup = self._own_words.is_a_request and not self.context.tools.is_write(self._own_words.intent.tool)
        return self._own_words.intent.role == DETAILS or (was_asked and not is_a_lookup)

    @cached_property
    def heard(self) -> Understanding:
        """The mean over both wordings. A restatement tends to lose a condition or a sum, so there the higher counts."""
        context, domain, own = self.context, self.domain, self._own_words
        text, in_short = own.text, self.in_short
        if self.is_an_answer:
            before = context.turns[-2]
            text = f"{before[0].text}\n{text}"
            in_short = in_short and f"{_restatement(before) or before[0].text}\n{in_short}"
        mentions, orders = find_mentions(context, domain, text)
        wordings = [mentions.masked]
        if self.is_an_answer and own.mentions.orders:  # An order that is named now replaces the earlier one.
            mentions = own.mentions
        if in_short:
            restated = find_mentions(context, domain, in_short)[0]
            wordings.append(restated.masked)
            if not mentions.numbered and not mentions.unknown:  # Only the customer can give a number.
                described = dict.fromkeys(mentions.described + restated.described)
                mentions = mentions.model_copy(update={"described": tuple(described)})
        each = domain.classifier.probabilities(wordings)
        merged = {}
        for name, intent in domain.intents.items():
            values = [probabilities.get(name, 0.0) for probabilities in each]
            merged[name] = max(values) if intent.role in (CONDITION, COMPARISON) else sum(values) / len(values)
            if self.is_an_answer and intent.role == DETAILS:
                merged[name] = 0.0
        return weigh(context, domain, text, merged, mentions, orders)

    @cached_property
    def requests(self) -> list[Understanding]:
        """The message's main request, and any other question that is in it or in its restatement."""
        if self.is_conditional:
            return [self.heard]
        for text in filter(None, (self.heard.text, self.in_short)):
            requests = split_requests(self.context, self.domain, replace(self.heard, text=text))
            if len(requests) > 1:
                return requests
        return [self.heard]

    @cached_property
    def likely(self) -> list[Intent]:
        """The intents whose tools the model is offered, the likeliest first."""
        named = self.heard.mentions.orders
        usual = ["order"] * bool(named or self.heard.mentions.unknown) + ["across"] * (len(named) > 1)
        return self._intents_from(_POSSIBLE, _MOST_INTENTS) + [self.domain.intents[name] for name in usual]

    @cached_property
    def leading(self) -> list[Intent]:
        """Those of them that come near the best."""
        best = max(self.heard.probabilities.values())
        return self._intents_from(_NEAR_THE_BEST * best, _MOST_IN_A_HINT)

    @property
    def is_conditional(self) -> bool:
        return self.heard.intent.role == CONDITION

    @property
    def is_plain(self) -> bool:
        """Whether it is one plain request, on which a thought would only cost time."""
        intent = self.heard.intent
        is_one_step = intent.role not in (CONDITION, COMPARISON) and len(self.requests) == 1
        needs_a_choice = self.needs_an_order(intent) and len(self.heard.mentions.orders) != 1
        is_certain = self.heard.guesses[0].probability >= _PLAINLY and not self.is_an_answer
        is_short = len(self.heard.text.encode()) <= _LONGEST_PLAIN_MESSAGE
        return is_certain and is_short and is_one_step and not needs_a_choice

    @cached_property
    def shown_orders(self) -> tuple[str, Sequence[ListedOrder]]:
        """The heading and the orders of the hint. Each costs the model seconds, so it has few."""
        heard, intent = self.heard, self.leading[0]
        if named := [order for order in heard.orders if order.id in heard.mentions.orders]:
            return "named", named
        if heard.mentions.unknown or not any(map(self.needs_an_order, self.leading)):
            return "", []
        earlier = [order for order in heard.orders if order.id in self.context.dialogue.focus.orders]
        if earlier and intent.role != COMPARISON:
            return "earlier", earlier
        return "all", likely_orders(heard, next((each for each in self.leading if each.order_states), intent))

    @property
    def is_any_of_several(self) -> bool:
        """Whether it may be about any of several orders, and neither goods, a day nor a comparison points to one."""
        heading, shown = self.shown_orders
        needs_a_result_read = any(intent.role in (CONDITION, COMPARISON) for intent in self.leading)
        # That only one order can be cancelled does not show that the customer means it.
        possible = self.heard.orders if self.context.tools.is_write(self.leading[0].tool) else shown
        if heading != "all" or len(possible) < 2 or self.is_an_answer or needs_a_result_read:
            return False
        return not (day_offsets(self.heard.text) or dates(self.heard.text, self.context.store.now().date()))

    @property
    def must_ask_which(self) -> bool:
        """Whether the model could only guess the order: the message has no word but those of any such request."""
        if not self.is_any_of_several or not self.needs_an_order(self.leading[0]) or len(self.requests) > 1:
            return False
        is_short = len(self.heard.text.encode()) <= _LONGEST_BARE_REQUEST
        names_no_goods = is_short and not self.domain.classifier.unusual_share(self.heard.mentions.masked)
        return self.is_certain_of_intent and names_no_goods

    @property
    def is_certain_of_intent(self) -> bool:
        return self.heard.guesses[0].probability >= _PLAINLY

    @property
    def restated_orders(self) -> list[str]:
        """The named orders that the restatement names too. One that is only mentioned in passing seldom is."""
        if not self.in_short:
            return []
        restated = find_mentions(self.context, self.domain, self.in_short)[0].orders
        return [order for order in restated if order in self.heard.mentions.orders]

    @cached_property
    def is_for_several(self) -> bool:
        """Whether a write may be meant for several orders."""
        asks_for_a_write = any(self.context.tools.is_write(intent.tool) for intent in self.likely)
        is_a_question = self.is_conditional or self.in_short.endswith("?")
        return asks_for_a_write and not is_a_question and len(self.restated_orders) > 1

    @property
    def hint_labels(self) -> list[str]:
        if self.must_ask_which:
            return [WHICH]
        leading = self.leading
        if self.is_for_several:  # Naming several orders makes any message look like a sum.
            leading = sorted(self.likely, key=lambda intent: intent.role in (CONDITION, COMPARISON))
        is_one_step = self.is_plain or leading[0].role == COMPARISON
        return [self._label(intent) for intent in leading[: 1 if is_one_step else _MOST_IN_A_HINT]]

    def _label(self, intent: Intent) -> str:
        if intent.tool and intent.article and find_article(self.context, self.domain, self.heard.text, intent):
            return intent.tool
        return hint_label(intent)

    def needs_an_order(self, intent: Intent) -> bool:
        return order_argument(self.context.tools.get(intent.tool)) is not None

    def calls_made(self, *, only_writes: bool = False) -> list[tuple[str, str | None]]:
        """The turn's calls so far, each as its tool and its order."""
        tools = self.context.tools
        calls = [call for call in calls_of(self.context.turn) if tools.is_write(call["name"]) or not only_writes]
        return [(call["name"], call["args"].get(order_argument(tools.get(call["name"])) or "")) for call in calls]

    def _intents_from(self, least: float, most: int) -> list[Intent]:
        """The best intent of each request, and then others with this probability. A question is not asked twice."""
        probabilities, intents = self.heard.probabilities, self.domain.intents
        ranked = [intents[name] for name in sorted(probabilities, key=probabilities.__getitem__, reverse=True)]
        others = [
            each for each in ranked if probabilities[each.name] >= least and each.role not in (SMALL_TALK, DETAILS)
        ]
        chosen = [request.intent for request in self.requests] + others
        asked = note(self.context.turns[-2][-1]).picks if self.is_an_answer else ""
        if any(hint_label(intent) == asked for intent in chosen):
            same_tool = [each for each in ranked if each.tool == chosen[0].tool and not each.offers]
            chosen = [intent for intent in [*chosen, *same_tool] if hint_label(intent) != asked] or chosen
        return list({intent.name: intent for intent in chosen}.values())[:most]


def _restatement(turn: Messages) -> str:
    return next((note(message).in_short for message in turn if note(message).in_short), "")
