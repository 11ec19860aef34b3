"""A task's slots: which a tool has, filling them from a message, and turning them into its arguments."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.understanding import Understanding
from kefu_graphs.dialogue_state import Task
from kefu_tools.contract.declare import advanced_arguments, copied_kinds, order_argument
from kefu_tools.contract.intents import Slot
from kefu_tools.language import say
from kefu_tools.mentions import dates, day_offsets, expressions, numbers
from kefu_tools.mentions.answers import any_answer, find_option
from kefu_tools.mentions.ids import ID, ids_in

_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)
# The name of a place, as in "the weather in Oslo" and 杭州明天天气.
_PLACE = re.compile(
    r"\b(?:in|for|at) ([A-Z][\w-]*(?: [A-Z][\w-]*)?)|([\u3400-\u9fff]{2}市?)(?=[今明后现的]|天气|下雨|会下)"
)
# How probable an implied value must be. Less will do where the message is known to be about that slot.
_LIKELY, _SURE = 0.4, 0.7
_LONGEST_WORDS = 2000


def slots_of(context: TurnContext, domain: Domain, task: Task) -> Sequence[Slot]:
    """The task's slots, other than its order and the customer's own words. They may depend on those that are filled."""
    if rule := domain.slot_rules.get(task.tool):
        return rule(context.caller, task.slots)
    tool, parameters = context.tools.get(task.tool), context.tools.parameters(task.tool)
    kinds = copied_kinds(tool)
    slots = []
    for name, schema in parameters.get("properties", {}).items():
        is_required = name in parameters.get("required", ())
        if name != order_argument(tool) and kinds.get(name) != "words" and name not in advanced_arguments(tool):
            slots.append(_slot_from_schema(context, task, name, schema, kinds.get(name), is_required))
    return slots


def fill(context: TurnContext, domain: Domain, task: Task, heard: Understanding, *, asked: str = "") -> Task:
    """The task with every value that the message gives, also in place of an earlier one. `asked` is a slot's name."""
    tried: set[str] = set()
    while slot := next((slot for slot in slots_of(context, domain, task) if slot.name not in tried), None):
        tried.add(slot.name)
        value = _value_in(domain, slot, heard, was_asked=slot.name == asked)
        if value is None and slot.name not in task.slots:
            value = slot.default
        if value is not None:
            task = with_slot(task, slot.name, value)
    return task


def missing_slots(context: TurnContext, domain: Domain, task: Task) -> list[Slot]:
    return [slot for slot in slots_of(context, domain, task) if slot.question and slot.name not in task.slots]


def with_slot(task: Task, name: str, value: Any) -> Task:
    return task.model_copy(update={"slots": task.slots | {name: value}})


def arguments_of(context: TurnContext, task: Task) -> dict[str, Any]:
    """The arguments of the task's call."""
    kinds = copied_kinds(context.tools.get(task.tool))
    arguments: dict[str, Any] = {name: task.words[:_LONGEST_WORDS] for name, kind in kinds.items() if kind == "words"}
    for name, value in task.slots.items():
        argument, _, key = name.partition(".")
        if key:
            arguments.setdefault(argument, {})[key] = value
        elif value is not None and not name.startswith("_"):
            arguments[argument] = value
    return arguments


def _value_in(domain: Domain, slot: Slot, heard: Understanding, *, was_asked: bool) -> Any:
    value = slot.find(heard.text, was_asked) if slot.find else None
    if value is None and was_asked and slot.options:
        value = find_option(heard.text, slot.options)
    if value is None and slot.implied_by:
        value = _implied_value(domain, slot, heard, was_asked=was_asked)
    return value


def _implied_value(domain: Domain, slot: Slot, heard: Understanding, *, was_asked: bool) -> Any:
    """The value that the message implies, as "it came stained" implies the reason for a return."""
    probabilities = domain.classifier.among(heard.mentions.masked, slot.implied_by)
    best = max(slot.implied_by.keys() - {None}, key=probabilities.__getitem__)
    is_reported = heard.is_sure and heard.intent.offers and heard.intent.name in slot.implied_by[best]
    return best if probabilities[best] >= (_LIKELY if was_asked or is_reported else _SURE) else None


def _slot_from_schema(
    context: TurnContext, task: Task, name: str, schema: dict[str, Any], kind: str | None, is_required: bool
) -> Slot:
    """A slot for any tool's argument. It is asked for, by its description or its name, only if it is required."""
    language, shape = context.language, schema.get("anyOf", [schema])[0]
    wanted = schema.get("description", "").rstrip(".。") or name.replace("_", " ")
    question = say(language, "dialogue.ask_slot", name=wanted) if is_required else ""
    if "enum" in shape:
        options = {str(value).replace("_", " "): value for value in shape["enum"]}
        return Slot(name, question, lambda text, _: find_option(text, options), options)
    if shape.get("type") == "boolean":
        return Slot(name, question, options={say(language, "dialogue.yes"): True, say(language, "dialogue.no"): False})
    is_a_search = is_required and name in ("query", "question") and not context.tools.is_write(task.tool)
    if is_a_search:
        return Slot(name, default=task.words)
    return Slot(name, question, _finder(name, shape.get("type", "string"), kind, task, context.caller.now.date()))


def _finder(name: str, json_type: str, kind: str | None, task: Task, today: date) -> Callable[[str, bool], Any]:
    """Finds a value by its shape. Text with no shape of its own is taken only as the answer to the slot's question."""

    def find(text: str, was_asked: bool) -> Any:
        found: Sequence[Any] = ()
        if kind == "id":
            found = [number for number in ids_in(text) if number not in task.slots.values()]
        elif kind == "date":
            found = [day.isoformat() for day in dates(text, today)]
        elif kind == "expression":
            found = expressions(text)
        elif name == "offset_days":
            found = day_offsets(text)
        elif json_type in ("integer", "number"):
            figures = [float(each) if "." in each else int(each) for each in numbers(ID.sub(" ", text))]
            found = figures if was_asked or (len(figures) == 1 and kind is None and name != "max_price") else ()
        elif "mail" in name:
            found = _EMAIL.findall(text)
        elif name == "city" and (place := _PLACE.search(text)):
            found = [place[1] or place[2]]
        elif answer := any_answer(text, was_asked):
            found = [[answer] if json_type == "array" else answer]
        return found[0] if found else None

    return find
