"""Respond to a new request: begin its task, quote an article, say a phrase, or offer choices."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.articles import article_named_by, find_article
from kefu_graphs.dialogue.choices import position_in
from kefu_graphs.dialogue.domain import Domain, label_of
from kefu_graphs.dialogue.orders import has_fitting_order, named_orders, orders_in_focus
from kefu_graphs.dialogue.slots import with_slot
from kefu_graphs.dialogue.tasks import Move, TaskRunner, question_result
from kefu_graphs.dialogue.understanding import Understanding
from kefu_graphs.dialogue_state import Choice, Task
from kefu_tools.contract.intents import COMPARISON, CONDITION, DETAILS, PRODUCT, SMALL_TALK, Intent
from kefu_tools.contract.references import Article
from kefu_tools.contract.results import Result
from kefu_tools.language import say
from kefu_tools.people.phrases import phrase_result
from kefu_tools.shop.visitors import is_visitor

_IN_ALL = re.compile(r"total|together|in all|between them|combined|add|spen[dt]|[一总]共|[合加][起计上]", re.IGNORECASE)
_THEIR_OWN = re.compile(r"\bmy\b|\bordered\b|\bbought\b|我的|买的|订单", re.IGNORECASE)
_WORTH_OFFERING, _MOST_OFFERED = 0.06, 3
# An intent that cannot be offered, such as a greeting, gives way to choices only if one of them is this likely.
_RIVAL = 0.15


class NeedsModel(Exception):
    """The message is of a kind that the model handles better."""


class Responder:
    """With `model_is_strong`, it raises `NeedsModel` where it has no answer or could only offer choices."""

    def __init__(self, context: TurnContext, domain: Domain, *, model_is_strong: bool) -> None:
        self._context, self._domain = context, domain
        self._dialogue = context.dialogue
        self._tasks = TaskRunner(context, domain)
        self._model_is_strong = model_is_strong

    def serve(self, intent: Intent, heard: Understanding) -> Move:
        """Begin what the intent asks for."""
        intents = self._domain.intents
        if (intent.role == DETAILS and (heard.mentions.orders or heard.mentions.unknown)) or (
            intent.name == "orders" and heard.mentions.numbered
        ):
            intent = intents["order"]
        elif intent.role == DETAILS and heard.mentions.products:
            intent = intents["product_fact"]
        if intent.otherwise and self._is_about_no_order(intent, heard):
            intent = intents[intent.otherwise]

        if intent.offers:
            return self._offer_remedies(intent, heard)
        if intent.article:
            return self._from_articles(intent, heard)
        if intent.tool is None:
            return self.say_phrase(intent)
        if intent.role == PRODUCT:
            return self.about_products(intent, heard, heard.text)
        move = self._tasks.begin(intent, heard)
        if intent.role == COMPARISON and len(move.ready) > 1 and _IN_ALL.search(heard.text):
            orders = [order for task in move.ready for order in task.slots.values()]
            return replace(move, says=self._domain.references.total_of(self._context.caller, orders))
        if intent.role == CONDITION and move.ready:  # The router reads no result, so the customer decides.
            return replace(move, says=Result(text=say(self._context.language, "dialogue.your_decision")))
        return move

    def _offer_remedies(self, report: Intent, heard: Understanding) -> Move:
        """What can be done about a fault or a dislike, given the state of the order. An article on it comes last."""
        named = [order for order in heard.orders if order.id in heard.mentions.orders]
        state = named[0].states[0] if len(named) == 1 else ""
        remedies = [self._domain.intents[self._domain.intents[name].instead.get(state, name)] for name in report.offers]
        choices = [self._choice_of(intent, heard) for intent in remedies]
        if article := article_named_by(self._context, self._domain, heard.text):
            choices.append(self._article_choice(article, heard))
        return self.offer("dialogue.what_to_do", [choice.model_copy(update={"waits": True}) for choice in choices])

    def _is_about_no_order(self, intent: Intent, heard: Understanding) -> bool:
        if named_orders(self._context, heard, intent):
            return False
        if intent.role == COMPARISON:
            return True
        if is_visitor(self._context.call.customer):  # Their orders are unknown, and they may not have bought yet.
            return bool(heard.mentions.products or self._dialogue.focus.products) and not _THEIR_OWN.search(heard.text)
        # At a confirmation, "when will I get the money?" is about that order, which has no refund yet.
        is_about_the_proposal = bool(self._dialogue.confirmation) and "refund" in intent.order_states
        is_about_their_order = "refund" not in intent.order_states and heard.orders and _THEIR_OWN.search(heard.text)
        return is_about_the_proposal or not (is_about_their_order or has_fitting_order(heard, intent))

    def _from_articles(self, intent: Intent, heard: Understanding) -> Move:
        if heard.taught_article:
            return self.quote(heard.taught_article, heard.text)
        article = find_article(self._context, self._domain, heard.text, intent)
        names_an_order = bool(heard.mentions.numbered) and intent.phrase == "cannot"
        if article and not names_an_order:
            return self.quote(article.query, heard.text)
        if intent.phrase != "dont_know":
            return self.say_phrase(intent)
        if self._model_is_strong:
            raise NeedsModel
        # The search is still made, so that the owner sees the question. With no query, its result is not quoted.
        return Move(ready=[self._tasks.new_task(intent, heard.text)])

    def quote(self, query: str, words: str) -> Move:
        """Answer with the article that this query finds."""
        task = self._tasks.new_task(self._domain.intents["shop_question"], words)
        return Move(ready=[with_slot(task, "query", query)])

    def about_products(self, intent: Intent, heard: Understanding, words: str) -> Move:
        """A question that names no product is about the one in focus, or else the goods of the order in focus."""
        context, references = self._context, self._domain.references
        names = list(heard.mentions.products)
        in_focus = references.product_names(context.caller, self._dialogue.focus.products)
        if not names and (position := position_in(heard.text, len(in_focus))) is not None:
            names = [in_focus[position]]
        elif intent.name == "product_comparison" and len(names) < 2:
            names = list(dict.fromkeys([*in_focus, *names]))
        if not names and intent.name != "products":
            orders = map(heard.order, orders_in_focus(context, self._domain, heard, intent))
            names = in_focus or [order.label for order in orders if order]
        if not names and not self._domain.classifier.unusual_share(heard.mentions.masked):
            if intent.name == "products" and (everything := references.range_of_products(context.caller)):
                return Move(says=everything)
            task = self._tasks.new_task(intent, words).model_copy(update={"missing": ("product",)})
            return Move(says=phrase_result(intent.phrase, context.language), waiting=task)
        added = [] if heard.mentions.products and "{goods}" in heard.mentions.masked and len(names) < 2 else names
        query = " ".join([*added, heard.text]) if intent.name != "products" else heard.text
        return Move(ready=[with_slot(self._tasks.new_task(intent, words), "query", query)])

    def say_phrase(self, intent: Intent) -> Move:
        """Answer with the intent's approved phrase."""
        language = self._context.language
        if intent.role == SMALL_TALK and (self._dialogue.task or self._dialogue.confirmation):
            return Move(says=Result(text=say(language, "dialogue.noted")))
        says = phrase_result(intent.phrase, language)
        return Move(says=says, choices=[Choice(label=label) for label in says.choices])

    def clarify(self, heard: Understanding) -> Move:
        """Offer the likeliest requests as choices, for a message that the classifier is unsure of."""
        if article := article_named_by(self._context, self._domain, heard.text):
            return self.quote(article.query, heard.text)
        if self._model_is_strong:
            raise NeedsModel
        likely = [guess.intent for guess in heard.guesses if guess.probability >= _WORTH_OFFERING]
        labelled = [intent for intent in likely if label_of(intent, self._context.language)]
        has_rival = any(guess.intent in labelled and guess.probability >= _RIVAL for guess in heard.guesses)
        if heard.intent not in labelled and not has_rival:
            return self.serve(heard.intent, heard)
        choices = [self._choice_of(intent, heard) for intent in labelled]
        # A shop has topics that the classifier has never seen, so the nearest article is a choice too.
        for article in self._domain.references.articles(self._context.caller, heard.text, only_close=True)[:1]:
            choices.insert(min(len(choices), _MOST_OFFERED - 1), self._article_choice(article, heard))
        if len(choices) == 1:
            choices.append(self._choice_of(self._domain.intents["person"], heard))
        return self.offer("dialogue.which_intent", choices[:_MOST_OFFERED])

    def _article_choice(self, article: Article, heard: Understanding) -> Choice:
        [task] = self.quote(article.query, heard.text).ready
        return Choice(label=article.title, task=task)

    def _choice_of(self, intent: Intent, heard: Understanding) -> Choice:
        task = Task(tool=intent.tool or "", intent=intent.name, words=heard.text)
        return Choice(label=label_of(intent, self._context.language), task=task)

    def offer(self, question: str, choices: Sequence[Choice]) -> Move:
        """Ask the question that has this key in the wording, with the choices under it."""
        offered = list({choice.label: choice for choice in choices}.values())
        return Move(says=question_result(say(self._context.language, question), offered), choices=offered)
