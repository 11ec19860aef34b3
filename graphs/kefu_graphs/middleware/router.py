"""`router`, and the first half of `auto`: the classifier and the dialogue policy take the step, with no model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.messages.tool import tool_call

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.policy import Policy
from kefu_graphs.dialogue.responder import NeedsModel
from kefu_graphs.dialogue.slots import arguments_of
from kefu_graphs.dialogue.tasks import Move, TaskRunner, question_result
from kefu_graphs.dialogue.tracking import after_a_side_question, without_lost_tools
from kefu_graphs.dialogue_state import Choice, RouterPlan, Task
from kefu_graphs.nodes.hooks import Hook, StepRequest
from kefu_graphs.nodes.tools import unavailable
from kefu_graphs.replies import endings
from kefu_graphs.replies.composed import cut_to
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import ROUTER, Note, calls_of, new_message_id, note, result_of, tool_messages, with_note
from kefu_tools.contract.declare import ShopTool, order_argument
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result
from kefu_tools.contract.user_tools import as_reply
from kefu_tools.language import say
from kefu_tools.people.phrases import phrase_result


@dataclass
class Router(Hook):
    """Takes each turn in at most two steps: its calls, and then its reply.

    Attributes:
        model_is_ready: Under `auto`, whether the model could take a turn at once. No turn waits for it.
        model_is_strong: The model also gets whatever the classifier is unsure of.
    """

    domain: Domain
    model_is_ready: Callable[[], bool] = lambda: False
    model_is_strong: bool = False

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        context = request.context
        steps = [message for message in context.turn if calls_of([message])]
        if steps and note(steps[-1]).actor == ROUTER:
            return await in_thread(self._reply_to_results, context)
        if steps or request.prompt.corrections:  # The model has this turn.
            return request
        try:
            return await in_thread(self._first_step, context)
        except NeedsModel:
            return request
        except Exception as error:  # Filling a slot may read the shop's system, which may be down.
            log_failure("The router", error)
            return await in_thread(self._reply, context, [unavailable(context)])

    def _first_step(self, context: TurnContext) -> AIMessage:
        context.dialogue = without_lost_tools(context)
        policy = Policy(context, self.domain, has_model=self.model_is_ready(), model_is_strong=self.model_is_strong)
        move = policy.decide()
        move = replace(move, ready=self._with_lookups(context, move.ready))
        move = self._keep_track(context, move)
        if not move.ready:
            return self._reply(context, [move.says] if move.says else [])
        calls = [tool_call(name=task.tool, args=arguments_of(context, task), id=_call_id()) for task in move.ready]
        plan = RouterPlan(tasks=tuple(move.ready), closing=move.says)
        return with_note(AIMessage("", id=new_message_id(), tool_calls=calls), context.stamp(ROUTER), Note(routed=plan))

    def _with_lookups(self, context: TurnContext, tasks: Sequence[Task]) -> list[Task]:
        """A request to hurry an order, for one, is put to the customer together with where that order is."""
        lookups = []
        for task in tasks:
            intent = self.domain.intents.get(task.intent)
            first = self.domain.intents[intent.look_first] if intent and intent.look_first else None
            order = task.slots.get(order_argument(context.tools.get(task.tool)) or "")
            if first and first.tool and order and (slot := order_argument(context.tools.get(first.tool))):
                lookups.append(Task(tool=first.tool, intent=first.name, slots={slot: order}))
        return [*lookups, *tasks]

    def _keep_track(self, context: TurnContext, move: Move) -> Move:
        """Store the move in the dialogue state. After a side question, the move also comes back to the task."""
        dialogue, is_write = context.dialogue, context.tools.is_write
        unfinished = next((task for task in (dialogue.task, dialogue.suspended) if task and is_write(task.tool)), None)
        own_tasks = [*move.ready, *filter(None, [move.waiting])]
        acts = any(is_write(task.tool) or task.tool == "hand_off" for task in own_tasks)
        if acts:
            unfinished = None
        is_asking = move.says is not None and move.says.ends == "needs_input"
        if not (acts or is_asking) and (question := self._open_question(context, unfinished, move)).says:
            text = "\n".join(each.text for each in (move.says, question.says) if each)
            move = replace(question, ready=move.ready, says=question.says.model_copy(update={"text": text}))

        focus = context.dialogue.focus
        request = next((task for task in reversed(move.ready) if is_write(task.tool)), None)
        if request is None and move.ready and not dialogue.confirmation:  # A side question leaves a write correctable.
            request = move.ready[0]
        update = {
            "task": move.waiting,
            "suspended": unfinished if is_asking else None,
            "choices": tuple(move.choices),
            "focus": focus.model_copy(update={"request": request or focus.request}),
        }
        context.dialogue = context.dialogue.model_copy(update=update)
        return move

    def _open_question(self, context: TurnContext, unfinished: Task | None, move: Move) -> Move:
        """What to come back to: the unfinished task or, once only, the choices that wait."""
        if task := after_a_side_question(unfinished):
            return TaskRunner(context, self.domain).ask_again(task)
        waiting = [choice for choice in context.dialogue.choices if choice.waits]
        was_picked = any(choice.task and choice.task.words == task.words for choice in waiting for task in move.ready)
        if not (waiting and move.ready) or was_picked:
            return Move()
        choices = [choice.model_copy(update={"waits": False}) for choice in waiting]
        return Move(says=question_result(say(context.language, "dialogue.back_to_it"), choices), choices=choices)

    def _reply_to_results(self, context: TurnContext) -> AIMessage:
        [plan] = [routed for message in context.turn if (routed := note(message).routed)][-1:] or [RouterPlan()]
        messages = tool_messages(context.turn)
        results = [self._answer_in(context, task, message) for task, message in zip(plan.tasks, messages, strict=False)]
        if len(plan.tasks) != len(messages):  # The step was edited, or was stored in an earlier format.
            results = endings.whole_results(context)
        for task, result in zip(plan.tasks, results, strict=False):
            if result.ends == "needs_input" and context.tools.is_write(task.tool):
                self._wait_for_mending(context, task)
        told = [result for result in [*results, plan.closing] if result and (result.text or result.proposal)]
        return self._reply(context, told or [phrase_result("dont_know", context.language)])

    def _answer_in(self, context: TurnContext, task: Task, message: ToolMessage) -> Result:
        """The part of a result that answers the question. The card has the rest."""
        result, intent = as_reply(result_of(message)), self.domain.intents.get(task.intent)
        if result.outcome == "invalid" and result.choices:
            return result.model_copy(update={"ends": "needs_input"})
        if intent is None or result.outcome == "unavailable":
            return result
        if intent.article and "query" not in task.slots and isinstance(context.tools.get(task.tool), ShopTool):
            return phrase_result("dont_know", context.language)
        if not intent.aspects or result.outcome != "ok":
            return result
        topics = {topic for topic, cue in intent.aspects.items() if re.search(cue, task.words, re.IGNORECASE)}
        return cut_to(result, [line for line in result.lines if line.topic in topics], context.language)

    def _wait_for_mending(self, context: TurnContext, task: Task) -> None:
        """The tool has turned down the last value that it was given, and has asked for another."""
        rejected = list(task.slots)[-1]
        slots = {name: value for name, value in task.slots.items() if name != rejected}
        waiting = task.model_copy(update={"slots": slots, "missing": (rejected,)})
        context.dialogue = context.dialogue.model_copy(update={"task": waiting})

    def _reply(self, context: TurnContext, results: Sequence[Result]) -> AIMessage:
        reply = endings.render(context, results)
        known = {choice.label: choice for choice in context.dialogue.choices}
        choices = tuple(known.get(label) or Choice(label=label) for label in note(reply).choices)
        context.dialogue = context.dialogue.model_copy(update={"choices": choices})
        return with_note(reply, Note(actor=ROUTER))


def _call_id() -> str:
    return f"call_{new_message_id()}"
