"""Understand a message: which intents it may have, and which orders and products it names."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.classifier import Probabilities
from kefu_graphs.dialogue.domain import Domain
from kefu_tools.contract.intents import COMPARISON, DETAILS, SMALL_TALK, Intent
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.references import LessonMatch, ListedOrder, Mentions
from kefu_tools.mentions.answers import is_a_question
from kefu_tools.mentions.ids import ids_in

# The probability from which the router acts. A wrong write costs the customer more than a wrong lookup.
SURE_OF_A_READ, SURE_OF_A_WRITE = 0.4, 0.55
_SURE_OF_A_CLAUSE = 0.45
_POSSIBLE = 0.03
_SHARE_OF_A_LESSON = 0.9
# What the circumstances do to an intent's odds.
_EXPECTED, _FITS, _DOES_NOT_FIT, _RULED_OUT = 6.0, 1.5, 0.3, 0.02
_MOST_CLAUSES = 4
_LONGEST_GREETING = 30  # In bytes. A shorter question may be one, as "anyone there?" is.
# A question of when, of how much, or of whether something has happened seldom asks for anything to be done.
_ASKS_FOR_A_FACT = re.compile(
    r"\b(?:when (?:is|was|did|do|does|will)|what(?:'?s| is| was)|how (?:long|much|many))\b|^(?:did|has|was) "
    r"|哪天|几号|多久|多少|(?:什么|啥)时候|了[吗么没]",
    re.IGNORECASE,
)
# "I don't want to return it" has the word for a return, and asks for none.
_DISCLAIMER = re.compile(
    r"\b(?:not|don['’]?t) (?:(?:want|need|wish|asking|looking)(?: to| for)? )?(?:an? )?(?:return|refund|money back)\w*"
    r"|不(?:想|用|是要|打算|需要)?退[货款钱]?",
    re.IGNORECASE,
)
_COMPARES = re.compile(r"\b(?:than|and|plus|total|together)\b|[比和跟加共]", re.IGNORECASE)
_THE_ONE = r"\b(?:the one|the order|the stuff|one of my orders|whichever)\b[^.?!,]{0,20}"
_BY_STATE = {
    "paid": rf"{_THE_ONE}(?:n['’]?t|not) (?:yet |been )*(?:ship|dispatch|left|gone|sent)|unshipped (?:one|order)"
    r"|[没未]发货?的那?[个单]|[一那哪][个单]还?[没未]发",
    "shipped": rf"{_THE_ONE}(?:on (?:its|the) way|in transit|with the courier)|(?:路上|运输中)的那?[个单]",
}
_NEW_CLAUSE = re.compile(
    r"(?<=[?？。])\s*|(?<=[.!;])\s+|\n+|[,，\s]*(?=\b(?:and also|also|oh and|btw|by the way)\b|另外|还有|顺便|对了)"
    r"|[,\s]+(?=and (?:what|whats|where|wheres|when|whens|who|how|is|are|do|does|can|has|will)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Guess:
    """An action's probability, and the likeliest of the intents that lead to it."""

    intent: Intent
    probability: float


@dataclass(frozen=True)
class Understanding:
    """What the classifier makes of a message, or of one request in it.

    Attributes:
        probabilities: Each intent's.
        guesses: Each action's, the likeliest first.
        is_sure: The best guess is likely enough to act on.
        orders: The customer's latest orders, and any others that it names.
        taught_article: The title of the article that a lesson has for it.
    """

    text: str
    probabilities: Probabilities
    guesses: Sequence[Guess]
    is_sure: bool
    mentions: Mentions
    orders: Sequence[ListedOrder]
    taught_article: str = ""

    @property
    def intent(self) -> Intent:
        return self.guesses[0].intent

    @property
    def is_a_request(self) -> bool:
        """Whether it surely asks for something by itself, and does not just answer, correct or chat."""
        return self.is_sure and self.intent.role not in (SMALL_TALK, DETAILS)

    @property
    def is_vague(self) -> bool:
        """Whether it is unclear, or is a fragment that names nothing."""
        names_something = self.mentions.orders or self.mentions.unknown or self.mentions.products
        return not self.is_sure or (self.intent.role == DETAILS and not names_something)

    def share_of(self, role: str) -> float:
        """The probability that its intent has this role."""
        return sum(guess.probability for guess in self.guesses if guess.intent.role == role)

    def order(self, order_id: str) -> ListedOrder | None:
        return next((order for order in self.orders if order.id == order_id), None)


def understand(context: TurnContext, domain: Domain, text: str, expected: Collection[str] = ()) -> Understanding:
    """Understand the text as one request. `expected` names the intents that are likely to come next."""
    mentions, orders = find_mentions(context, domain, text)
    [probabilities] = domain.classifier.probabilities([mentions.masked])
    lesson = _lesson_for(context, domain, text, max(probabilities.values()))
    if lesson is None:
        return weigh(context, domain, text, probabilities, mentions, orders, expected)
    # What is left keeps the other intents possible, in case the circumstances rule the lesson's out.
    share = max(lesson.probability, _SHARE_OF_A_LESSON)
    probabilities = {name: probability * (1 - share) for name, probability in probabilities.items()}
    probabilities[lesson.intent] = probabilities.get(lesson.intent, 0.0) + share
    heard = weigh(context, domain, text, probabilities, mentions, orders, expected)
    return replace(heard, taught_article=lesson.article)


def _lesson_for(context: TurnContext, domain: Domain, text: str, built_in: float) -> LessonMatch | None:
    """The owner's lesson that the message is like, if that is sure, or likelier than the classifier's best guess."""
    try:
        lesson = domain.references.lesson_like(context.caller, text)
    except Exception as error:  # Masking the goods reads the shop's system, which may be down.
        log_failure("Comparing a message with the lessons", error)
        return None
    is_better = lesson and (lesson.is_sure or lesson.probability > built_in)
    return lesson if lesson and is_better and lesson.intent in domain.intents else None


def split_requests(context: TurnContext, domain: Domain, whole: Understanding) -> list[Understanding]:
    """The message's main request, and then any question in it that is surely about something else."""
    clauses = [clause for clause in _NEW_CLAUSE.split(whole.text) if len(re.findall(r"\w", clause)) > 3]
    if not 2 <= len(clauses) <= _MOST_CLAUSES:
        return [whole]
    for clause in reversed(clauses):
        if not is_a_question(re.sub(r"(?i)^(?:oh |and |also |btw |by the way )+", "", clause)):
            continue
        question = understand(context, domain, clause)
        is_a_lookup = question.intent.tool and not context.tools.is_write(question.intent.tool)
        if not (is_a_lookup and question.guesses[0].probability >= _SURE_OF_A_CLAUSE):
            continue
        rest = understand(context, domain, whole.text.replace(clause, " "))
        if rest.intent.role == SMALL_TALK and not whole.is_a_request:
            return [question]
        is_another_matter = rest.intent.action != question.intent.action and not rest.intent.offers
        is_asked_for = is_a_question(rest.text) or not rest.intent.tool or context.tools.is_write(rest.intent.tool)
        if (
            rest.is_a_request
            and rest.guesses[0].probability >= _SURE_OF_A_CLAUSE
            and is_another_matter
            and is_asked_for
        ):
            return [rest, question]
    return [whole]


def find_mentions(context: TurnContext, domain: Domain, text: str) -> tuple[Mentions, Sequence[ListedOrder]]:
    try:
        mentions = domain.references.mentions(context.caller, text, context.dialogue.focus.products)
        orders = domain.references.orders(context.caller, [*mentions.orders, *context.dialogue.focus.orders])
        return _with_order_by_state(mentions, text, orders), orders
    except Exception as error:  # The shop's system is down. A tool will find that out, and say so.
        log_failure("Finding the orders in a message", error)
        return Mentions(masked=text, unknown=tuple(ids_in(text))), ()


def _with_order_by_state(mentions: Mentions, text: str, orders: Sequence[ListedOrder]) -> Mentions:
    """ "The one that hasn't shipped" names an order as well as its goods would."""
    for state, pattern in _BY_STATE.items():
        ids = tuple(order.id for order in orders if order.states[0] == state)
        if ids and not mentions.orders and re.search(pattern, text, re.IGNORECASE):
            return mentions.model_copy(update={"described": (ids,)})
    return mentions


def weigh(
    context: TurnContext,
    domain: Domain,
    text: str,
    probabilities: Probabilities,
    mentions: Mentions,
    orders: Sequence[ListedOrder],
    expected: Collection[str] = (),
) -> Understanding:
    """Set the classifier's probabilities against the dialogue and the named orders, and sum them by action."""
    named = [order for order in orders if order.id in mentions.orders]
    odds = {
        name: probability * _fit(context, domain.intents[name], text, named) * (_EXPECTED if name in expected else 1)
        for name, probability in probabilities.items()
    }
    _move_to_named_order(domain, odds, named)
    total = sum(odds.values())
    probabilities = {name: value / total for name, value in odds.items()}

    by_action: dict[str, list[str]] = defaultdict(list)
    for name in sorted(probabilities, key=probabilities.__getitem__, reverse=True):
        by_action[domain.intents[name].action].append(name)
    guesses = [
        Guess(domain.intents[names[0]], sum(map(probabilities.__getitem__, names))) for names in by_action.values()
    ]
    guesses.sort(key=lambda guess: guess.probability, reverse=True)
    guesses = _report_first(guesses)
    return Understanding(text, probabilities, guesses, _is_sure(context, guesses[0]), mentions, orders)


def _fit(context: TurnContext, intent: Intent, text: str, named: Sequence[ListedOrder]) -> float:
    """How the intent suits the form of the message, and the orders that it names."""
    states = {state for order in named for state in order.states}
    is_about_one_order = len(named) == 1 and set(context.dialogue.focus.orders) <= {named[0].id}
    if intent.role == COMPARISON and is_about_one_order and not _COMPARES.search(text):
        return _RULED_OUT  # There is nothing to compare it with, or to add it to.
    if intent.shown_by and not intent.shown_by(_DISCLAIMER.sub(" ", text)):
        return _RULED_OUT
    if intent.role == SMALL_TALK and is_a_question(text) and len(text.encode()) > _LONGEST_GREETING:
        return _RULED_OUT
    if intent.role == SMALL_TALK and (states or is_a_question(text)):
        return _DOES_NOT_FIT
    if context.tools.is_write(intent.tool) and not intent.look_first and _ASKS_FOR_A_FACT.search(text):
        return _DOES_NOT_FIT**2
    if not states or not intent.order_states:
        return 1.0
    if context.tools.is_write(intent.tool):
        return _DOES_NOT_FIT if states.isdisjoint(intent.order_states) else 1.0
    return 1.0 if states.isdisjoint(intent.order_states) else _FITS


def _move_to_named_order(domain: Domain, odds: Probabilities, named: Sequence[ListedOrder]) -> None:
    """A general question, such as how long delivery takes, gives its odds to the lookup of the order that it names."""
    states = {state for order in named for state in order.states}
    for general in (intent for intent in domain.intents.values() if intent.article):
        for lookup in {name for state, name in general.instead.items() if state in states}:
            if odds[lookup] >= _POSSIBLE * odds[general.name]:
                odds[lookup], odds[general.name] = odds[lookup] + odds[general.name], 0.0


def _report_first(guesses: list[Guess]) -> list[Guess]:
    """If it is unclear whether goods are only complained of or are to go back, they are at least complained of."""
    best = guesses[0]
    report = next((guess for guess in guesses if guess.intent.offers and guess.intent.tool == best.intent.tool), None)
    if report is None or best.probability >= SURE_OF_A_WRITE:
        return guesses
    related = [guess for guess in guesses if guess.intent.tool == best.intent.tool]
    together = Guess(report.intent, sum(guess.probability for guess in related))
    return [together, *(guess for guess in guesses if guess not in related)]


def _is_sure(context: TurnContext, guess: Guess) -> bool:
    acts = context.tools.is_write(guess.intent.tool) or guess.intent.tool == "hand_off"
    return guess.probability >= (SURE_OF_A_WRITE if acts and not guess.intent.offers else SURE_OF_A_READ)
