"""Update the dialogue state after a reply, whichever strategy wrote it."""

from langchain_core.messages import AIMessage, BaseMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue_state import Choice, Dialogue, Focus, Task
from kefu_graphs.state import ROUTER, calls_of, note, results_of, with_note
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.language import say

_MOST_IN_FOCUS = 3
_MOST_TIMES_ASKED = 2


def track_reply(context: TurnContext, reply: BaseMessage) -> None:
    """The router keeps its own task and choices. For a model's reply they are read from its calls and results."""
    dialogue, ending = context.dialogue, note(reply)
    question = _question_in(context, reply)
    update: dict[str, object] = {
        "focus": _focus_after(context),
        "confirmation": ending.pending,
        "question": question,
        "times_asked": dialogue.times_asked + 1 if _is_repeated(context, reply) else int(bool(question)),
    }
    if ending.actor != ROUTER:
        update["task"] = _task_after(context, reply)
        update["suspended"] = None
        update["choices"] = tuple(Choice(label=label) for label in ending.choices)
    context.dialogue = dialogue.model_copy(update=update)


def without_lost_tools(context: TurnContext) -> Dialogue:
    """The dialogue state without the tasks of any tool that the agent has lost since they were stored."""

    def kept(task: Task | None) -> Task | None:
        return task if task and (not task.tool or context.tools.get(task.tool)) else None

    dialogue = context.dialogue
    update = {
        "task": kept(dialogue.task),
        "suspended": kept(dialogue.suspended),
        "choices": tuple(choice for choice in dialogue.choices if kept(choice.task) == choice.task),
        "focus": dialogue.focus.model_copy(update={"request": kept(dialogue.focus.request)}),
    }
    return dialogue.model_copy(update=update)


def is_gathering_a_write(context: TurnContext, reply: BaseMessage) -> bool:
    """Whether the reply asks for what a write still needs."""
    if note(reply).status != "needs_input":
        return False
    if note(reply).actor == ROUTER:
        return context.dialogue.task is not None and context.tools.is_write(context.dialogue.task.tool)
    return any(context.tools.is_write(call["name"]) for call in calls_of(context.turn))


def unless_asked_too_often(context: TurnContext, reply: AIMessage) -> AIMessage:
    """A question that has been asked twice in a row is not asked again. The task is dropped, and a person offered."""
    dialogue = context.dialogue
    is_the_same = note(reply).status == "needs_input" and _is_repeated(context, reply)
    if not is_the_same or dialogue.times_asked < _MOST_TIMES_ASKED:
        return reply
    choices = tuple(say.entry(context.language, "people.choices.offer_person"))
    offered = tuple(Choice(label=label) for label in choices)
    context.dialogue = dialogue.model_copy(update={"task": None, "suspended": None, "choices": offered})
    ending = note(reply).model_copy(update={"status": "answered", "choices": choices, "sources": (), "picks": ""})
    return with_note(AIMessage(say(context.language, "dialogue.stuck"), id=reply.id), ending)


def _question_in(context: TurnContext, reply: BaseMessage) -> str:
    """Identifies what the reply waits for: a confirmation, a slot of the router's task, or its own first line."""
    ending, task = note(reply), context.dialogue.task
    if ending.pending:
        return ending.pending.id
    if ending.status != "needs_input":
        return ""
    if ending.actor == ROUTER and task and task.missing:
        return f"{task.tool} {task.missing[0]}"
    return str(reply.text).partition("\n")[0]


def _is_repeated(context: TurnContext, reply: BaseMessage) -> bool:
    """Whether the reply asks the last one's question again. To come back to it after a side question is no repeat."""
    question = _question_in(context, reply)
    has_answered = any(result.outcome == "ok" and not result.ends for result in results_of(context.turn))
    return bool(question) and question == context.dialogue.question and not has_answered


def _focus_after(context: TurnContext) -> Focus:
    """A subject stays in focus until a result is about another of its kind."""
    orders, listed, products, articles = [], [], [], []
    for result in results_of(context.turn):
        kind, _, subject = (result.subject or "").partition(" ")
        if kind == "order":
            orders.append(subject)
        else:
            listed += [source.ref for source in result.sources if source.kind == "order"]
        products += [source.ref for source in result.sources if source.kind == "product"]
        articles += [source.title for source in result.sources if source.kind == "knowledge"]
    listed = list(dict.fromkeys(listed or orders))
    found = {
        "orders": tuple(dict.fromkeys(orders))[:_MOST_IN_FOCUS],
        "alternatives": tuple(listed) if len(listed) > 1 else (),
        "products": tuple(dict.fromkeys(products))[: 2 * _MOST_IN_FOCUS],
        "article": articles[0] if articles else "",
    }
    return context.dialogue.focus.model_copy(update={name: value for name, value in found.items() if value})


def _task_after(context: TurnContext, reply: BaseMessage) -> Task | None:
    """A model has a task in progress if its write was answered with a question. A side question leaves it as it was."""
    writes = [call for call in calls_of(context.turn) if context.tools.is_write(call["name"])]
    if writes and note(reply).status == "needs_input":
        call = writes[-1]
        kinds = copied_kinds(context.tools.get(call["name"]))
        known = {name: value for name, value in call["args"].items() if kinds.get(name) == "id" or name == "kind"}
        required = context.tools.parameters(call["name"]).get("required", ())
        missing = results_of(context.turn)[-1].data.get("missing") or [
            name for name in required if name not in known and kinds.get(name) != "words"
        ]
        return Task(tool=call["name"], words=context.request_text, slots=known, missing=tuple(missing))
    return None if writes or note(reply).receipts else after_a_side_question(context.dialogue.task)


def after_a_side_question(task: Task | None) -> Task | None:
    """The task, unless the customer has now let it wait three times."""
    if task is None or task.side_questions >= _MOST_TIMES_ASKED:
        return None
    return task.model_copy(update={"side_questions": task.side_questions + 1})
