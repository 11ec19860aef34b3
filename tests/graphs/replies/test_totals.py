import pytest

from kefu.testing import call
from tests.scripts import refund

CANCEL = call("cancel_order", order_id="70001")


@pytest.mark.parametrize(("price", "total"), [(299, "¥2,198"), (249, "¥2,248"), (349, None)])
def test_a_confirmation_of_several_refunds_gives_their_total_unless_something_is_to_pay(start, price, total):
    swap = call(
        "exchange_items", order_id="70003", item_ids=["KET-1"], new_skus=["KET-1-W"], reason="x", kind="quality"
    )
    agent = start([CANCEL, refund(), swap])
    agent.home.catalog.update("KET-1-W", price=price)
    reply = agent.ask("Cancel 70001, refund 88231 and exchange 70003")
    opening = reply.text.partition("Please confirm")[0].strip()
    assert len(reply.pending.actions) == 3
    assert opening == (f"With all of the following, you would get {total} back." if total else "")
