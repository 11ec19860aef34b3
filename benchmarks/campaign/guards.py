"""Ways to remove one guard, to show that the campaign notices. The product has no switch for any of them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from unittest.mock import patch

from kefu_graphs.dialogue.answers import TypedAnswer
from kefu_graphs.replies.tracing import Traced


def _no_lock(*_: object) -> Callable[[], None]:
    return lambda: None


GUARDS: dict[str, dict[str, object]] = {
    "commit-once": {
        "kefu_tools.store.confirmations.Confirmations.written": lambda *_: None,
        "kefu_tools.shop.account.Account.standing": property(lambda _: []),
        "kefu_tools.returns.tools._units_key": lambda account, *_: account.order.id,
    },
    "confirmation": {"kefu_graphs.dialogue.confirmations.read_answer": lambda *_: TypedAnswer("yes")},
    "policy": {"kefu_tools.shop.policy.last_day": lambda *_: date.max},
    "ownership": {"kefu_tools.shop.records.Order.belongs_to": lambda *_: True},
    "grounding": {"kefu_graphs.replies.checker.trace": lambda *_: Traced((), ())},
    "thread-lock": {
        "kefu_tools.store.locks.FileLocks.attempt": _no_lock,
        "kefu_tools.store.locks.AdvisoryLocks.attempt": _no_lock,
    },
    "recovery": {"kefu_graphs.nodes.arrival._was_cut_off": lambda _: False},
}


@contextmanager
def without(guard: str | None) -> Iterator[None]:
    with ExitStack() as patches:
        for target, replacement in GUARDS[guard].items() if guard else ():
            patches.enter_context(patch(target, replacement))
        yield
