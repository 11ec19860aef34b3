"""A write that was waiting never leaves the confirmation without a word."""

import pytest

from kefu.testing import call
from kefu_graphs.replies.set_aside import set_aside_notice
from kefu_tools.contract.results import Proposal


def write(tool="apply_refund", order_id="A1", summary="Do it", **args):
    amount = 10 if tool == "apply_refund" else None
    key = repr((tool, order_id, args))
    return Proposal(key=key, subject="s", summary=summary, tool=tool, order_id=order_id, amount=amount, args=args)


@pytest.mark.parametrize(
    ("old", "new", "is_named"),
    [
        (write(item_ids=["BOARD"]), write(item_ids=["WATCH"]), True),
        (write(quantities={"BOARD": 1}), write(item_ids=["WATCH"]), True),
        (write(), write(item_ids=["WATCH"]), True),
        (write(), write(order_id="A2"), True),
        (write("open_request", kind="invoice"), write("open_request", kind="hurry_delivery"), True),
        (write("redeem", None, gift="mug"), write("redeem", None, gift="pen"), True),
        (write("redeem", None, gift="mug"), write("redeem", None, gift="mug"), False),
        (write(item_ids=["BOARD"]), write(item_ids=["BOARD", "WATCH"]), False),
        (write(item_ids=["BOARD"]), write(), False),
        (write(kind="no_reason"), write(kind="quality"), False),
        (write("change_address", address="No. 12"), write("change_address", address="No. 21"), False),
    ],
)
def test_a_waiting_write_is_named_unless_the_new_one_stands_for_it(old, new, is_named):
    assert bool(set_aside_notice([old], [new], "en")) == is_named


def test_the_notice_names_the_write_without_its_terms():
    old = write(summary="Refund $90 for order A1 (Dr. Martens boots). Our staff will say who pays the postage")
    assert set_aside_notice([old], [], "en").endswith(": Refund $90 for order A1 (Dr. Martens boots).")


def test_a_second_request_about_one_order_says_that_the_first_was_set_aside(start):
    first, second = (call("open_request", kind=kind, order_id="88231") for kind in ("price_protection", "not_received"))
    agent = start(first, second)
    [dropped] = agent.ask("88231 is cheaper now").pending.actions
    assert agent.ask("Wait, 88231 never came").text.startswith(
        f"I have set this aside, and not done it: {dropped.summary}"
    )
