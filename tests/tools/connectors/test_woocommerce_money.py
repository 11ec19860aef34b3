"""However an order goes back, WooCommerce's books and kefu's end up equal, line by line and tax by tax."""

from datetime import UTC, datetime
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.connectors.woocommerce.orders import to_order
from kefu_tools.connectors.woocommerce.refunds import by_line, refund_request
from kefu_tools.shop.account import Account
from kefu_tools.shop.net import without_marked
from kefu_tools.shop.policy import judge_refund
from kefu_tools.shop.records import Refund
from kefu_tools.shop.settings import Policy, ShopSettings
from tests.tools.connectors.woo import CASPER
from tests.tools.connectors.woo_stand_in import Shop, total

SETTINGS = ShopSettings(currency="USD", policy=Policy(delivery_days=0, staff_limit=10**6))
amounts = st.decimals("1.00", "99.99", places=2)


def sell(shop, lines, fee, *, prices_include_tax):
    for rate in ("4.225", "1.5"):
        shop.post_taxes({"state": "WY", "rate": rate})
    product = shop.post_products({"name": "Tee", "regular_price": "1"})
    asked = [
        {"product_id": product["id"], "quantity": count, "subtotal": str(price + 3), "total": str(price)}
        for price, count in lines
    ]
    order = {"line_items": asked, "shipping_lines": [{"total": "4.99"}], "fee_lines": [{"total": str(fee)}]}
    order |= {"billing": CASPER, "shipping": CASPER, "payment_method": "kefu_test", "payment_method_title": ""}
    made = shop.post_orders(order | {"status": "completed", "prices_include_tax": prices_include_tax})
    for line in made["line_items"]:
        line["subtotal_tax"] = line["total_tax"]
    return made


@given(st.lists(st.tuples(amounts, st.integers(1, 7)), min_size=1, max_size=3), amounts, st.booleans(), st.data())
def test_every_cent_of_every_line_goes_back_with_no_person(lines, fee, prices_include_tax, data):
    shop, ledger, now = Shop(), [], datetime.now(UTC)
    sold = sell(shop, lines, fee, prices_include_tax=prices_include_tax)
    theirs = shop.refunds[sold["id"]]

    while (account := Account(without_marked(to_order(sold, theirs), ledger), list(ledger))).balance:
        line = data.draw(st.sampled_from([line for line, count in account.left.items() if count]))
        units = {line: data.draw(st.integers(1, account.left[line]))}
        allowed = judge_refund(account, "no_reason", SETTINGS, now, quantities=units)
        assert not allowed.needs_staff
        facts = {"order_id": sold["number"], "customer_id": "", "kind": "no_reason", "reason": "", "currency": "USD"}
        facts |= {"status": "paid", "created_at": now, "updated_at": now, "item_ids": [line], "quantities": units}
        ledger.append(Refund(id=f"RF2{len(ledger):09}", amount=allowed.amount, **facts))
        shop.post_orders_refunds(refund_request(ledger[-1], sold, theirs), sold["id"])

    assert sum(refund.amount for refund in ledger) == Decimal(sold["total"]) == total(theirs, "amount")
    for line in (*sold["line_items"], *sold["shipping_lines"], *sold["fee_lines"]):
        both = [line, *by_line(theirs, line["id"])]
        assert total(both, "total") == total(both, "total_tax") == 0
