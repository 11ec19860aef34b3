"""Results are complete, or say what they leave out."""

from datetime import timedelta
from decimal import Decimal

from kefu_tools.contract.declare import observation, within
from kefu_tools.orders.slots import find_item_ids
from kefu_tools.shop.records import Item, Parcel
from tests.conftest import NOW
from tests.tools.counter import CUP, POT, sale

BLUE = Item(id="1", sku="TEE-M", name="Tee", variant="Blue / M", unit_price=50)
RED = Item(id="2", sku="TEE-RM", name="Tee", variant="Red / M", unit_price=50)


def listed(shop, **arguments):
    data = shop.ask("list_orders", None, **arguments).data
    return [order["order_id"] for order in data["orders"]], data.get("next_page")


def test_a_delivered_order_has_its_variants_amounts_address_and_payment_method(shop):
    taxed = BLUE.model_copy(update={"discount": Decimal(6), "tax": Decimal(4)})
    shop.sell(taxed, total=48, tax=4, address="8 Dock Road", payment_method="PayPal")
    result = shop.ask("query_order")
    assert result.data["items"][0]["name"] == "Tee Blue / M"
    facts = [result.data[name] for name in ("address", "payment_method")]
    assert facts == ["8 Dock Road", "PayPal"]
    assert (float(result.data["discount"]), float(result.data["tax"])) == (6, 4)
    assert "It was sent to: 8 Dock Road" in result.text


def test_a_parcel_on_its_way_has_its_tracking_link(shop):
    parcel = Parcel(number="1Z1", order_id="A1", status="in_transit", url="https://track.example/1Z1")
    shop.sell(CUP, status="shipped", parcels=[parcel])
    result = shop.ask("query_logistics", None, number="A1")
    assert result.data["parcels"][0]["url"] == parcel.url
    assert parcel.url in result.text


def test_a_confirmation_says_which_of_two_variants_it_is_for(shop):
    shop.sell(BLUE, RED)
    asked = shop.ask("exchange_items", item_ids=["1"], new_skus=["TEE-L"])
    assert "exchange Tee Blue / M for Tee L" in asked.proposal.summary


def test_an_option_picks_one_of_two_lines_of_a_product():
    order = sale(BLUE, RED, CUP)
    assert find_item_ids(order, "I'm returning the red tee") == ["2"]
    assert find_item_ids(order, "I'm returning the tees in M") == ["1", "2"]


def test_the_list_shows_refunds_and_what_can_still_be_returned(shop):
    shop.sell(CUP, customer="c1001", placed_at=NOW)
    shop.do("apply_refund")
    order = shop.ask("list_orders", None).data["orders"][0]
    assert order["refunds"][0]["status"] == "submitted"
    assert order["no_reason_refund"] == {"state": "already_refunded"}


def test_the_list_can_be_paged_and_filtered(shop):
    for n in range(25):
        status = "paid" if n == 24 else "delivered"
        shop.sell(POT if n == 20 else CUP, number=f"B{n}", status=status, placed_at=NOW + timedelta(days=30 - n))
    assert listed(shop) == ([f"B{n}" for n in range(10)], 2)
    assert listed(shop, page=2) == ([f"B{n}" for n in range(10, 20)], 3)
    assert listed(shop, matching="POT") == (["B20"], None)
    assert listed(shop, matching="cup paid") == (["B24"], None)
    assert "None of your latest" in shop.ask("list_orders", None, matching="violin").text


def test_refunds_are_found_with_no_order_named_and_only_ones_own(shop):
    shop.sell(CUP)
    shop.do("apply_refund")
    found = {order["order_id"]: order for order in shop.ask("query_refund", None).data["orders"]}
    assert found["A1"]["refunds"][0]["refund_id"] == shop.last().id
    assert all(shop.store.order(number).customer_id == "c1001" for number in found)


def test_a_long_order_keeps_its_dates_and_verdicts_and_every_item_is_on_some_page(shop):
    shop.sell(*(Item(id=f"SKU{n}", name=f"Widget number {n}", unit_price=2) for n in range(100)))
    shop.do("apply_refund", item_ids=["SKU1"])
    pages = [shop.ask("query_order", page=page) for page in (1, 2, 3)]
    assert [page.data.get("next_page") for page in pages] == [2, 3, None]
    assert len({item["id"] for page in pages for item in page.data["items"]}) == 100
    seen = observation(within(pages[0], 1500))
    assert len(seen) <= 1500
    assert all(key in seen for key in ("signed_at", "refunds", "no_reason_refund", "more left out"))
