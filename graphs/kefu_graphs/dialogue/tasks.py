"""Run a task: find its order, fill its slots, and either ask for what is missing or make its calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.orders import OrdersMeant, likely_orders, named_orders, orders_meant
from kefu_graphs.dialogue.slots import fill, missing_slots, with_slot
from kefu_graphs.dialogue.understanding import Understanding, understand
from kefu_graphs.dialogue_state import Choice, Task
from kefu_tools.contract.declare import order_argument
from kefu_tools.contract.intents import Intent
from kefu_tools.contract.references import ListedOrder
from kefu_tools.contract.results import Result

_MOST_ORDERS_OFFERED = 4
# These hold ids from one order, so they do not carry over to another.
_SLOTS_OF_ONE_ORDER = ("item_ids", "quantities", "new_skus")


@dataclass(frozen=True)
class Move:
    """What the router does next: make calls, or say something. It may do both, one after the other.

    Attributes:
        ready: Tasks with all their slots filled. Each is one tool call.
        says: What to say, after any results. It may be a question with `choices`, for the task that is `waiting`.
    """

    ready: Sequence[Task] = ()
    says: Result | None = None
    waiting: Task | None = None
    choices: Sequence[Choice] = ()


@dataclass(frozen=True)
class TaskRunner:
    context: TurnContext
    domain: Domain

    def begin(self, intent: Intent, heard: Understanding) -> Move:
        """Start the intent's task from the message that asked for it."""
        task = self.new_task(intent, heard.text)
        if self._order_slot(task) is None:
            return self.advance(fill(self.context, self.domain, task, heard))
        meant = orders_meant(self.context, self.domain, heard, intent)
        return self._for_orders(self._with_earlier_words(task, meant), meant, heard)

    def _with_earlier_words(self, task: Task, meant: OrdersMeant) -> Task:
        """Whoever turns from an exchange to a refund, say, need not tell of the fault again."""
        dialogue = self.context.dialogue
        earlier = dialogue.task or (dialogue.focus.request if dialogue.confirmation else None)
        if earlier is None or not self.context.tools.is_write(task.tool):
            return task
        if list(meant.certain) != [earlier.slots.get(self._order_slot(earlier) or "")]:
            return task
        return task.model_copy(update={"words": f"{earlier.words}\n{task.words}"})

    def new_task(self, intent: Intent, words: str) -> Task:
        """What an intent only suggests, such as the reason for a return, is left for `fill` to weigh."""
        assert intent.tool
        is_weighed = any(other.offers and other.tool == intent.tool for other in self.domain.intents.values())
        return Task(tool=intent.tool, intent=intent.name, words=words, slots={} if is_weighed else intent.arguments)

    def resume(self, task: Task) -> Move:
        """Go on with a task that a choice has started or added to. What its first message said still counts."""
        heard = understand(self.context, self.domain, task.words)
        slot = self._order_slot(task)
        if slot and slot not in task.slots:
            return self._for_orders(task, orders_meant(self.context, self.domain, heard, self._intent(task)), heard)
        if slot and task.slots[slot]:
            listed = self.domain.references.orders(self.context.caller, [task.slots[slot]])
            order = next((order for order in listed if order.id == task.slots[slot]), None)
            task = with_slot(self._suited_to(task, order), slot, task.slots[slot])
        refilled = fill(self.context, self.domain, task, heard)
        return self.advance(refilled.model_copy(update={"slots": refilled.slots | task.slots}))

    def update(self, task: Task, heard: Understanding) -> Move | None:
        """Take the message as an answer to the task's question, or as a correction. None if it changes no slot."""
        slot, asked = self._order_slot(task), "".join(task.missing[:1])
        updated = task
        if slot is None or slot in task.slots:
            updated = fill(self.context, self.domain, task, heard, asked=asked)
        named = named_orders(self.context, heard, self._intent(task)) if slot else None
        # A number in an address or a tax number is no order's.
        is_a_real_order = named and not set(named.certain) & set(heard.mentions.unknown)
        names_another = slot and named and list(named.certain) != [task.slots.get(slot)]
        if named and names_another and (is_a_real_order or updated.slots == task.slots):
            kept = {name: value for name, value in task.slots.items() if name not in _SLOTS_OF_ONE_ORDER}
            return self._for_orders(task.model_copy(update={"slots": kept}), named, heard)
        return self.advance(updated) if updated.slots != task.slots else None

    def advance(self, task: Task) -> Move:
        """Ask for the first slot that is missing, or else make the call."""
        missing = missing_slots(self.context, self.domain, task)
        task = task.model_copy(update={"missing": tuple(slot.name for slot in missing)})
        if not missing:
            return Move(ready=[task])
        slot = missing[0]
        choices = [Choice(label=label, task=with_slot(task, slot.name, value)) for label, value in slot.options.items()]
        return Move(says=question_result(slot.question, choices), waiting=task, choices=choices)

    def ask_again(self, task: Task) -> Move:
        """The task's question once more."""
        if self.is_asking_for_order(task):
            return self.resume(task)
        return self.advance(task)

    def other_orders(self, task: Task, heard: Understanding) -> Move:
        """None of the orders that were offered is meant. A task that can do without an order goes on without."""
        slot = self._order_slot(task)
        assert slot
        if slot not in self.context.tools.parameters(task.tool).get("required", ()):
            return self.resume(with_slot(task, slot, None))
        offered = self.context.dialogue.focus.alternatives
        others = [order for order in likely_orders(heard, self._intent(task)) if order.id not in offered]
        return self._ask_which(task, others or [order for order in heard.orders if order.id not in offered])

    def _for_orders(self, task: Task, meant: OrdersMeant, heard: Understanding) -> Move:
        slot = self._order_slot(task)
        assert slot
        if not meant.certain:
            is_optional = slot not in self.context.tools.parameters(task.tool).get("required", ())
            if is_optional and not meant.candidates:
                return self.resume(with_slot(task, slot, None))
            return self._ask_which(task, meant.candidates)

        self.set_focus(orders=tuple(meant.certain))
        moves = []
        for order in meant.certain:
            own = with_slot(self._suited_to(task, heard.order(order)), slot, order)
            if task.words != heard.text:
                earlier = fill(self.context, self.domain, own, understand(self.context, self.domain, task.words))
                own = earlier.model_copy(update={"slots": earlier.slots | own.slots})
            moves.append(self.advance(fill(self.context, self.domain, own, heard)))
        # Several orders share one confirmation. If one of them needs a question, it is dealt with by itself.
        asking = next((move for move in moves if move.waiting), None)
        return asking or Move(ready=[task for move in moves for task in move.ready])

    def _suited_to(self, task: Task, order: ListedOrder | None) -> Task:
        """Whoever wants their money back for an order that has not shipped, for one, wants it cancelled."""
        name = self._intent(task).instead.get(order.states[0]) if order else None
        if name is None or self.domain.intents[name].article or not self.domain.intents[name].tool:
            return task
        return self.new_task(self.domain.intents[name], task.words)

    def _ask_which(self, task: Task, candidates: Sequence[ListedOrder]) -> Move:
        slot, offered = self._order_slot(task), candidates[:_MOST_ORDERS_OFFERED]
        assert slot
        slots = {name: value for name, value in task.slots.items() if name != slot}
        task = task.model_copy(update={"slots": slots, "missing": (slot,)})
        choices = [Choice(label=order.label, task=with_slot(task, slot, order.id)) for order in offered]
        if len(offered) > 1 or not self.context.dialogue.focus.alternatives:
            self.set_focus(alternatives=tuple(order.id for order in offered))
        return Move(says=self.domain.references.ask_which(self.context.caller, offered), waiting=task, choices=choices)

    def is_asking_for_order(self, task: Task) -> bool:
        return task.missing[:1] == (self._order_slot(task),)

    def _order_slot(self, task: Task) -> str | None:
        return order_argument(self.context.tools.get(task.tool))

    def _intent(self, task: Task) -> Intent:
        """A task that a model began has no intent of its own."""
        return self.domain.intents.get(task.intent) or Intent(name=task.tool, tool=task.tool)

    def set_focus(self, **fields: Any) -> None:
        dialogue = self.context.dialogue
        self.context.dialogue = dialogue.model_copy(update={"focus": dialogue.focus.model_copy(update=fields)})


def question_result(text: str, choices: Sequence[Choice]) -> Result:
    """A question, with its choices listed under it for those who have no buttons."""
    labels = tuple(choice.label for choice in choices)
    listed = [f"- {label}" for label in labels] if any(len(label) > 1 for label in labels) else []
    return Result(text="\n".join([text, *listed]), choices=labels, ends="needs_input")
