"""The router's policy: given a message and the dialogue state, what to do next.

A message does one of a few things: it picks a choice, gives up, answers or corrects the task in hand, or makes a
request of its own, which goes to the `Responder`.
"""

import re
from dataclasses import replace

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.answers import read_answer
from kefu_graphs.dialogue.choices import picked_choice, rejects_choices
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.responder import NeedsModel, Responder
from kefu_graphs.dialogue.tasks import Move, TaskRunner
from kefu_graphs.dialogue.understanding import Understanding, split_requests, understand
from kefu_graphs.dialogue_state import Task
from kefu_graphs.phrases import say as graph_says
from kefu_graphs.state import ROUTER, note, results_of
from kefu_tools.contract.intents import COMPARISON, CONDITION, DETAILS, GIVING_UP, PRODUCT, SMALL_TALK, Intent
from kefu_tools.contract.results import Result
from kefu_tools.language import say
from kefu_tools.mentions.answers import is_a_question

_GIVING_UP = re.compile(r"^.{0,12}?(?:never ?mind|forget (?:it|that)|scrap that|算了|不用了|不换了)\W*", re.IGNORECASE)
_GO_AHEAD = re.compile(r"confirm|do (?:it|that)|go (?:ahead|for)|proceed|确[认定]|办|提交", re.IGNORECASE)
_NEGATION = re.compile(r"n[o'’]t\b|\bdont\b|\bkeep\b|[不别留]", re.IGNORECASE)
_SURE_OF_GIVING_UP = 0.45
_MAY_NEED_A_RESULT_READ = 0.3


class Policy:
    """Decides the router's move for one message.

    Args:
        has_model: A model is ready to take conditions, sums and comparisons. `decide` then raises `NeedsModel`.
        model_is_strong: That model also takes whatever the classifier is unsure of.
    """

    def __init__(self, context: TurnContext, domain: Domain, *, has_model: bool, model_is_strong: bool) -> None:
        self._context, self._domain = context, domain
        self._dialogue = context.dialogue
        self._tasks = TaskRunner(context, domain)
        self._responder = Responder(context, domain, model_is_strong=has_model and model_is_strong)
        self._has_model = has_model

    def decide(self) -> Move:
        context, dialogue, text = self._context, self._dialogue, self._context.request_text
        if choice := picked_choice(text, dialogue.choices, context.language):
            if choice.task:
                return self._go_on_with(choice.task)
            text = choice.label

        whole = understand(context, self._domain, text, self._expected_intents())
        heard, *side_questions = split_requests(context, self._domain, whole)
        if side_questions and text.startswith(side_questions[0].text) and len(whole.mentions.orders) == 1:
            self._tasks.set_focus(orders=tuple(whole.mentions.orders))  # "Has the lamp shipped? Cancel it."
        move = self._respond_to(heard)
        for question in side_questions:
            move = replace(move, ready=[*move.ready, *self._responder.serve(question.intent, question).ready])
        if len(heard.mentions.orders) == 1 and not move.waiting:
            self._tasks.set_focus(orders=tuple(heard.mentions.orders))
        return move

    def _expected_intents(self) -> list[str]:
        """Those that were just offered, and the usual follow-ups of the request in hand."""
        intents, in_hand = self._domain.intents, self._dialogue.task or self._dialogue.focus.request
        expected = [name for name, intent in intents.items() if self._offered_task(intent)]
        if in_hand and in_hand.intent in intents:
            expected += intents[in_hand.intent].follow_ups
        return expected

    def _offered_task(self, intent: Intent) -> Task | None:
        """The task of the choice, among intents that were just offered, that does what this intent asks."""
        for choice in self._dialogue.choices:
            task = choice.task
            offered = self._domain.intents.get(task.intent) if task and not task.missing and not task.slots else None
            if offered and offered.action == intent.action:
                return task
        return None

    def _respond_to(self, heard: Understanding) -> Move:
        """Try the readings of the message in turn: first those that go on with the dialogue, and last a new request."""
        if move := self._as_turning_away(heard):
            return move
        if self._is_for_the_model(heard):
            raise NeedsModel
        for reading in (self._as_answer_or_correction, self._as_giving_up, self._as_pick, self._as_adding_nothing):
            if move := reading(heard):
                return move
        if heard.is_sure:
            return self._responder.serve(heard.intent, heard)
        return self._responder.clarify(heard)

    def _as_turning_away(self, heard: Understanding) -> Move | None:
        """The message rejects what was asked or offered, so it must not be taken for the answer."""
        dialogue = self._dialogue
        if _is_giving_up(heard) and (instead := self._request_after_giving_up(heard)):
            return self._responder.serve(instead.intent, instead)
        if not dialogue.choices:
            return self._as_giving_up(heard) if dialogue.task else None
        if not heard.mentions.orders and rejects_choices(heard.text, self._context.language):
            return self._none_of_these(heard)
        return None

    def _as_giving_up(self, heard: Understanding) -> Move | None:
        has_something_open = self._dialogue.task or self._dialogue.confirmation
        return self._give_up() if has_something_open and _is_giving_up(heard) else None

    def _as_pick(self, heard: Understanding) -> Move | None:
        """The message is one of the shop's own questions, or picks a choice in other words than its label."""
        if self._domain.references.own_question(heard.text) and self._prefers_article(heard):
            return self._responder.quote(heard.text, heard.text)
        if heard.is_sure and (task := self._offered_task(heard.intent)):
            return self._go_on_with(task.model_copy(update={"words": f"{task.words}\n{heard.text}"}))
        return None

    def _as_adding_nothing(self, heard: Understanding) -> Move | None:
        """The message neither answers nor asks, so whatever is open is asked again."""
        dialogue, language = self._dialogue, self._context.language
        if dialogue.task and (heard.is_vague or self._repeats(dialogue.task, heard)):
            return self._tasks.ask_again(dialogue.task)
        if is_a_question(heard.text):
            return None
        if self._only_explains_the_answer(heard):
            return Move()  # The receipt is the whole reply.
        if dialogue.confirmation and heard.is_vague:
            return Move(says=Result(text=say(language, "dialogue.noted")))
        if read_answer(heard.text, "", language).kind != "yes":
            return None
        if any(choice.task for choice in dialogue.choices):
            return self._responder.offer("dialogue.which_choice", dialogue.choices)
        # To "go ahead", a mere "all right" would let them think that something was done.
        return Move(says=Result(text=say(language, "dialogue.nothing_open"))) if _GO_AHEAD.search(heard.text) else None

    def _only_explains_the_answer(self, heard: Understanding) -> bool:
        """Whether these words, which follow a yes or no to a confirmation, ask for nothing more."""
        answer, request = note(self._context.turn[0]).answers, self._dialogue.focus.request
        if answer is None:
            return False
        is_about_the_same = request is not None and heard.intent.tool == request.tool and not heard.mentions.orders
        is_chat = heard.is_vague or heard.intent.role in (SMALL_TALK, GIVING_UP)
        return is_chat or (is_about_the_same and not answer.confirm)

    def _request_after_giving_up(self, heard: Understanding) -> Understanding | None:
        """The write that takes the place of the one in hand, as in "never mind, just refund it"."""
        rest = _GIVING_UP.sub("", heard.text)
        if rest == heard.text or _NEGATION.search(rest):
            return None
        instead = understand(self._context, self._domain, rest)
        is_a_write = instead.is_sure and self._context.tools.is_write(instead.intent.tool)
        return instead if is_a_write and instead.intent.role != GIVING_UP else None

    def _repeats(self, task: Task, heard: Understanding) -> bool:
        """Whether the message asks for the task in hand once more, and adds nothing."""
        is_same_kind = heard.intent.arguments.items() <= task.slots.items()
        return heard.intent.tool == task.tool and is_same_kind and self._context.tools.is_write(task.tool)

    def _is_for_the_model(self, heard: Understanding) -> bool:
        """It takes what needs a result read, and the answers to its own questions."""
        if not self._has_model:
            return False
        if heard.share_of(CONDITION) + heard.share_of(COMPARISON) >= _MAY_NEED_A_RESULT_READ:
            return True
        last_reply = note(self._context.turns[-2][-1]) if len(self._context.turns) > 1 else None
        model_asked = last_reply is not None and last_reply.status == "needs_input" and last_reply.actor != ROUTER
        return model_asked and not heard.is_a_request

    def _as_answer_or_correction(self, heard: Understanding) -> Move | None:
        """Apply the message to the task that waits, or to the last request, unless it is a request of its own."""
        dialogue, tools = self._dialogue, self._context.tools
        task = dialogue.task or dialogue.focus.request
        if task is None:
            return None
        is_same_task = heard.intent.tool == task.tool and not heard.intent.article
        # An answer such as a company's name can sound like anything, but seldom like a question or a write.
        is_an_action = tools.is_write(heard.intent.tool) or heard.intent.tool == "hand_off"
        is_in_usual_words = self._domain.classifier.unusual_share(heard.mentions.masked) < 0.5
        is_distinct = is_a_question(heard.text) or (is_an_action and is_in_usual_words)
        if dialogue.task:
            may_continue = is_same_task or not (heard.is_a_request and is_distinct)
            if heard.is_sure and heard.intent.role == SMALL_TALK and not heard.mentions.orders:
                may_continue = False
        elif tools.is_write(task.tool):  # It can be corrected only until it is carried out.
            is_open = dialogue.confirmation or self._was_just_turned_down()
            is_about_more = is_an_action or bool(heard.mentions.orders)
            is_another_matter = (heard.is_a_request and is_about_more) or is_a_question(heard.text)
            may_continue = bool(is_open) and (is_same_task or heard.intent.role == DETAILS or not is_another_matter)
        else:
            may_continue = heard.intent.role == DETAILS or not heard.is_a_request
        if not may_continue:
            return None
        intent = self._domain.intents.get(task.intent)
        if intent and intent.role == PRODUCT:
            return self._responder.about_products(intent, heard, task.words) if heard.mentions.products else None
        if intent and intent.article:
            return None
        return self._tasks.update(task, heard)

    def _was_just_turned_down(self) -> bool:
        """Whether the customer has just declined the write, or the shop's policy has refused it."""
        turns = self._context.turns[-2:]
        answers = [note(turn[0]).answers for turn in turns]
        was_declined = any(answer and not answer.confirm for answer in answers)
        return was_declined or any(result.outcome == "refused" for result in results_of(turns[0]))

    def _prefers_article(self, heard: Understanding) -> bool:
        """An article's own question gets that article, unless it is surely about the customer's own order."""
        return not (heard.is_sure and heard.intent.tool and not heard.intent.article and not is_a_question(heard.text))

    def _go_on_with(self, task: Task) -> Move:
        """The customer has picked a choice: a value for a slot, or an intent."""
        intent = self._domain.intents.get(task.intent)
        if intent is None or task.missing or task.slots:
            return self._tasks.resume(task)
        return self._responder.serve(intent, understand(self._context, self._domain, task.words))

    def _none_of_these(self, heard: Understanding) -> Move:
        task = self._dialogue.task
        if task and self._tasks.is_asking_for_order(task) and not _is_giving_up(heard):
            return self._tasks.other_orders(task, heard)
        if task or not any(choice.task for choice in self._dialogue.choices):
            return self._give_up()
        return self._responder.say_phrase(Intent(name="", phrase="dont_know"))

    def _give_up(self) -> Move:
        """Drop the task, and decline the confirmation. Unlike a yes, a no can safely be left to a classifier."""
        context, dialogue = self._context, self._dialogue
        context.dialogue = dialogue.model_copy(update={"task": None, "suspended": None})
        if dialogue.confirmation:
            context.store.confirmations.answer(dialogue.confirmation.id, context.call.customer, "declined")
            return Move(says=Result(text=graph_says(context.language, "turn.declined")))
        return Move(says=Result(text=say(context.language, "dialogue.dropped" if dialogue.task else "dialogue.noted")))


def _is_giving_up(heard: Understanding) -> bool:
    return heard.share_of(GIVING_UP) >= _SURE_OF_GIVING_UP
