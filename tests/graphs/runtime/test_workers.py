import threading
from contextvars import ContextVar

from kefu_graphs.runtime.workers import start_thread


def test_calls_that_hang_keep_no_later_one_waiting():
    released = threading.Event()
    hanging = [start_thread(released.wait) for _ in range(40)]
    assert start_thread(lambda: "done").result(30) == "done"
    released.set()
    assert all(future.result(30) for future in hanging)


def test_a_reused_thread_carries_nothing_over_from_its_last_call():
    customer = ContextVar("customer", default=None)
    for _ in range(20):
        start_thread(lambda: customer.set("c1001")).result(30)
        assert start_thread(customer.get).result(30) is None
