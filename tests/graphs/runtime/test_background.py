import threading
import time
from contextvars import ContextVar

from kefu_graphs.waiting.background import finish_by, start


def test_calls_that_hang_keep_no_later_one_waiting():
    released = threading.Event()
    hanging = [start(released.wait) for _ in range(40)]
    assert finish_by(time.monotonic() + 30, start(lambda: "done")) == "done"
    released.set()
    assert all(future.result(30) for future in hanging)


def test_a_reused_thread_carries_nothing_over_from_its_last_call():
    customer = ContextVar("customer", default=None)
    for _ in range(20):
        start(lambda: customer.set("c1001")).result(30)
        assert start(customer.get).result(30) is None
