"""The steps that make sense next, to which a small model's grammar holds it: some calls, or the picks of a reply."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kefu_graphs.middleware.small_model.arguments import Argument, InView, arguments_of
from kefu_graphs.middleware.small_model.grammar import OfferedCall, Picks
from kefu_graphs.middleware.small_model.showing import shortened
from kefu_graphs.middleware.small_model.view import MessageView
from kefu_graphs.replies.composed import DONE, numbered_lines
from kefu_graphs.state import calls_of, note, results_of
from kefu_tools.contract.declare import order_argument
from kefu_tools.contract.intents import COMPARISON, CONDITION, WHICH, Intent
from kefu_tools.mentions import numbers
from kefu_tools.mentions.ids import ID

_LIST_ORDERS = "list_orders"
_MOST_FIGURES, _MOST_READS = 24, 3


def tools_of(intent: Intent) -> set[str]:
    return {intent.tool, *intent.also} if intent.tool else set(intent.also)


@dataclass(frozen=True)
class NextSteps:
    view: MessageView

    def tool_names(self) -> set[str]:
        """The tools of the likely intents, and the list of orders if the one that is meant may not be shown."""
        view, tools = self.view, self.view.context.tools
        names = {name for intent in view.likely for name in tools_of(intent)}
        heading, shown = view.shown_orders
        if heading == "named" and len(shown) > 1:
            return names - {_LIST_ORDERS}
        may_be_another = heading != "named" and len(shown) < len(view.heard.orders) and not view.is_plain
        if may_be_another and any(order_argument(tools.get(name)) for name in names):
            names.add(_LIST_ORDERS)
        return names

    def calls(self, names: Sequence[str], only_orders: Sequence[str] = ()) -> Iterator[OfferedCall]:
        """No call is offered twice, and nothing more for an order once a write has dealt with it."""
        view, context = self.view, self.view.context
        made = view.calls_made()
        written = {order for _, order in view.calls_made(only_writes=True) if order}
        in_view = InView(shortened(view.heard.text), context.store.now().date(), figures=self._figures())
        for name in filter(self._may_call, names):
            orders: Sequence[str | None] = [None]
            if order_argument(context.tools.get(name)):
                orders = only_orders or self._orders() or [None]
            for order in orders:
                if (name, order) not in made and order not in written:
                    listed = view.heard.order(order or "")
                    yield from self._variants(
                        name, replace(in_view, order=order, values=listed.values if listed else {})
                    )

    def picks(self) -> Picks:
        view, turn = self.view, self.view.context.turn
        phrases = [intent.phrase for intent in view.leading if intent.phrase != "dont_know"]
        if self._may_ask_which():
            phrases.append(WHICH)
        if not calls_of(turn):
            return Picks(alone=list(dict.fromkeys(phrases)))

        made = view.calls_made()
        # A search of the articles offers a person by itself.
        has_failed = any(result.outcome != "ok" for result in results_of(turn))
        after = ["offer_person"] if has_failed and any(name != "search_knowledge" for name, _ in made) else []
        sizes = list(Counter(message.tool_call_id for message, _ in numbered_lines(turn)).values())
        runs = sizes if len(view.requests) > 1 or not sizes else [sum(sizes)]  # Each question must get a line.
        if not (runs and self._found_nothing()):
            phrases.append(DONE if view.calls_made(only_writes=True) else "dont_know")
        elif any(order for _, order in made):  # That an order was not found must be said.
            phrases = []
        return Picks(runs, after, list(dict.fromkeys(phrases)))

    def tools_still_needed(self) -> set[str]:
        """Where the message holds several requests, the tools for those that no call has dealt with."""
        requests, made = self.view.requests, {name for name, _ in self.view.calls_made()}
        left = [request.intent for request in requests if made.isdisjoint(tools_of(request.intent))]
        return {intent.tool for intent in left if intent.tool and len(requests) > 1}

    def orders_still_to_write(self) -> list[str]:
        """The orders that the model's first thought listed for its write, and that have had none."""
        view, made = self.view, self.view.calls_made()
        if not (made and view.is_for_several and view.context.tools.is_write(made[0][0])):
            return []
        first_step = next(message for message in view.context.turn if calls_of([message]))
        listed = note(first_step).thought.rpartition(":")[2].strip(" .").split(", ")
        written = {order for _, order in view.calls_made(only_writes=True)}
        return [order for order in view.restated_orders if order in listed and order not in written]

    def _variants(self, name: str, in_view: InView) -> Iterator[OfferedCall]:
        """A tool that does several things, such as `open_request`, is offered for the likely ones."""
        context = self.view.context
        kinds = {kind.name: tuple(kind.fields) for kind in context.store.settings.requests}
        fixed = [intent.arguments for intent in self.view.likely if intent.tool == name and intent.arguments]
        for values in [each for index, each in enumerate(fixed) if each not in fixed[:index]] or [{}]:
            keys = kinds.get(values.get("kind", ""), ()) if name == "open_request" else ()
            arguments = arguments_of(context.tools, name, replace(in_view, keys=keys))
            if arguments is not None:
                yield name, arguments | {argument: Argument([value]) for argument, value in values.items()}

    def _may_call(self, name: str) -> bool:
        """A model that is lost would go on to try every tool and every order."""
        view, tools = self.view, self.view.context.tools
        made, is_write = len(view.calls_made()), tools.is_write(name)
        is_about_an_order = order_argument(tools.get(name)) is not None
        if view.must_ask_which and (is_about_an_order or name == _LIST_ORDERS):
            return False
        if view.is_any_of_several and not made and is_about_an_order and is_write:
            return False  # It would pick one at random, such as for goods that the customer never bought here.
        if view.is_conditional and not made:  # A condition is looked up first.
            return not is_write and name != "hand_off"
        if made and self._found_nothing() and not any(name in tools_of(intent) for intent in view.leading):
            return False
        return is_write or not is_about_an_order or made < max(_MOST_READS, len(view.heard.mentions.orders) + 1)

    def _may_ask_which(self) -> bool:
        """Not once the customer has said, or the model has looked at one."""
        view, (heading, shown) = self.view, self.view.shown_orders
        mentions = view.heard.mentions
        are_all_meant = heading == "named" and any(intent.role in (CONDITION, COMPARISON) for intent in view.leading)
        is_each_clear = heading == "named" and all(len(group) == 1 for group in mentions.described)
        is_the_only_one = len(shown) == 1 and not view.is_any_of_several
        is_known = is_the_only_one or is_each_clear or any(order for _, order in view.calls_made())
        return any(map(view.needs_an_order, view.likely)) and not (is_known or are_all_meant)

    def _found_nothing(self) -> bool:
        return all(result.outcome == "not_found" for result in results_of(self.view.context.turn))

    def _gists_seen(self) -> str:
        return " ".join(line.gist or line.text for _, line in numbered_lines(self.view.context.turn))

    def _orders(self) -> list[str]:
        """Those in the hint or in a result. Beside a number of the customer's own, only one as long may be another."""
        heard, gists = self.view.heard, self._gists_seen()
        lengths = {len(number) for number in heard.mentions.numbered}
        unknown = [number for number in heard.mentions.unknown if len(number) in lengths or not lengths]
        seen = [order.id for order in heard.orders if re.search(rf"(?<!\w){re.escape(order.id)}(?!\w)", gists)]
        return list(dict.fromkeys([*(order.id for order in self.view.shown_orders[1]), *unknown, *seen]))

    def _figures(self) -> list[str]:
        totals = [order.total for order in self.view.shown_orders[1]]
        return list(dict.fromkeys([*totals, *numbers(ID.sub(" ", self._gists_seen()))]))[:_MOST_FIGURES]
