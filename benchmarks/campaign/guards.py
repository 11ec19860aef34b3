"""Ways to remove one guard, to show that the campaign notices. The product has no switch for any of them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from unittest.mock import patch

from kefu_graphs.replies.grounding import Verdict
from kefu_tools.shop.records import Order
from kefu_tools.store.store import Store


def _anyones_order(store: Store, _caller: object, order_id: str) -> Order | None:
    return store.order(order_id) if order_id.isprintable() else None


def _no_lock(*_: object) -> Callable[[], None]:
    return lambda: None


GUARDS: dict[str, dict[str, Callable[..., object]]] = {
    "commit-once": {
        "kefu_tools.store.confirmations.Confirmations.written": lambda *_: None,
        "kefu_tools.shop.policy._unrefunded": lambda order, _: (order.items, order.total),
    },
    "confirmation": {"kefu_graphs.nodes.arrival.plain_answer": lambda *_: True},
    "policy": {"kefu_tools.shop.policy.last_day": lambda *_: date.max},
    "ownership": {
        "kefu_tools.orders.access.own_order": _anyones_order,
        "kefu_tools.returns.tools.own_order": _anyones_order,
    },
    "grounding": {"kefu_graphs.replies.checker.check": lambda *_: Verdict((), ())},
    "thread-lock": {
        "kefu_tools.store.locks.FileLocks.attempt": _no_lock,
        "kefu_tools.store.locks.AdvisoryLocks.attempt": _no_lock,
    },
    "recovery": {"kefu_graphs.nodes.arrival._is_open": lambda _: False},
}


@contextmanager
def without(guard: str | None) -> Iterator[None]:
    with ExitStack() as patches:
        for target, replacement in GUARDS[guard].items() if guard else ():
            patches.enter_context(patch(target, replacement))
        yield
