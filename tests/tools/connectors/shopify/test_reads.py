"""Orders, products and access, on the mock."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from graphql import NoDeprecatedCustomRule, parse, specified_rules, validate

from kefu_tools.connectors.shopify import queries
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.account import Account
from kefu_tools.shop.conformance import check_shop
from kefu_tools.shop.shares import item_shares
from tests.loopback import Response
from tests.tools.connectors.shopify.mock import CLIENT, failed
from tests.tools.connectors.shopify.store import DELIVERED, SENT, bag, line, transaction

pytestmark = pytest.mark.slow


def mugs_and_kettle(store, name="#1001", **more):
    mugs = line("MUG", "20.00", 3, discount="6.00", tax="4.32", variantTitle="Blue / M")
    return store.sell(name, mugs, line("KETTLE", "60.00", discount="6.00", tax="4.32"), shipping="5.00", **more)


def test_every_operation_is_valid_in_shopifys_schema_and_reads_nothing_deprecated(schema):
    operations = {name: text for name, text in vars(queries).items() if name.isupper() and name[0] != "_"}
    rules = [*specified_rules, NoDeprecatedCustomRule]
    assert len(operations) > 15
    assert {name: errors for name, text in operations.items() if (errors := validate(schema, parse(text), rules))} == {}


def test_it_keeps_to_the_protocol(store, shop, connect):
    store.ship(mugs_and_kettle(store))
    store.sell("EN1002", line("CAP", 9), customer=None, email="bob@example.com")
    store.sell("#1003", line("CAP", 9), customer=None, email=None)
    assert check_shop(shop, ["#1001", "EN1002", "1003"], unreachable=connect(token="revoked")) is None


def test_an_order_has_its_lines_discounts_tax_and_tracking(store, shop):
    store.ship(mugs_and_kettle(store, shipping_tax="0.40"))
    order = shop.order("1001")
    assert (order.id, order.customer_id, order.customer_alias) == ("#1001", "7", "ann@example.com")
    assert (order.status, order.payment_method) == ("delivered", "Shopify Payments")
    assert (order.total, order.shipping, order.tax) == (Decimal("122.04"), Decimal("5.40"), Decimal("8.64"))
    assert item_shares(order) == {"MUG": Decimal("58.32"), "KETTLE": Decimal("58.32")}
    assert (order.items[0].variant, order.items[0].discount) == ("Blue / M", 6)
    assert order.address == "1 Sample Road, Flat 2, Boston, MA 02134, United States"
    assert (order.shipped_at, order.signed_at) == (datetime.fromisoformat(SENT), datetime.fromisoformat(DELIVERED))
    (parcel,) = order.parcels
    assert (parcel.status, parcel.url, parcel.location) == ("signed", "https://t.example/1Z001", "Boston")
    assert [scan.text for scan in parcel.scans] == ["Left the depot", "Delivered"]


def test_tax_that_is_in_the_prices_is_not_added_again(store, shop):
    order = mugs_and_kettle(store, taxesIncluded=True, presentmentCurrencyCode="EUR")
    store.refund(order, {"MUG": 1}, 18)
    order = shop.order("1001")
    assert (order.total, order.tax, order.currency, order.items[0].refunded) == (113, 0, "EUR", 18)


def test_a_parcel_is_due_on_the_stores_day_and_keeps_no_link_but_a_web_address(store, shop):
    tracking = [{"number": "1Z9", "url": "javascript:alert(1)"}, {"number": None}]
    store.ship(
        mugs_and_kettle(store), delivered=False, estimatedDeliveryAt="2026-07-02T03:00:00Z", trackingInfo=tracking
    )
    (parcel,) = shop.order("1001").parcels
    assert (parcel.status, parcel.due_on, parcel.url) == ("in_transit", date(2026, 7, 1), "")


def test_each_line_says_whether_it_has_left_and_a_cancelled_fulfilment_has_not(store, shop):
    sold = store.ship(mugs_and_kettle(store), {"MUG": 2})
    order = shop.order("1001")
    assert (order.status, [(i.shipped, i.disputed) for i in order.items]) == ("shipped", [(True, True), (False, False)])
    sold["fulfillments"][0]["status"] = "CANCELLED"
    assert (shop.order("1001").shipment, shop.order("1001").parcels) == ("unshipped", ())


@pytest.mark.parametrize(
    ("payments", "shipped", "right"),
    [
        ([("AUTHORIZATION", 50)], False, ("unpaid", 50, 0)),
        ([], True, ("shipped", 0, 50)),
        ([("SALE", 20)], False, ("paid", 20, 30)),
    ],
)
def test_only_money_that_was_received_counts_as_paid(store, shop, payments, shipped, right):
    sold = store.sell("#1", line("CAP", 50), payments=[transaction(*one) for one in payments])
    if shipped:
        store.ship(sold, delivered=False)
    order = shop.order("1")
    assert (order.status, order.total, order.owed) == right


def test_a_refund_made_at_shopify_counts_at_what_it_paid_and_a_failed_one_not_at_all(store, shop):
    sold = store.ship(mugs_and_kettle(store))
    store.refund(sold, {"MUG": 1}, "15.00")
    store.refund(sold, {"KETTLE": 1}, transactions=[transaction("REFUND", "58.32", status="FAILURE")])
    order = shop.order("1001")
    assert (order.refunded, order.marked_refunds) == (15, ())
    assert [(item.refunded, item.refunded_units) for item in order.items] == [(15, 1), (0, 0)]


def test_goods_that_an_edit_took_off_change_no_other_lines_worth(store, shop):
    sold = mugs_and_kettle(store)
    store.refund(sold, {"KETTLE": 1, "MUG": 1})
    for money_back in (0, "77.76"):
        store.refund(sold, amount=money_back)
        account = Account(shop.order("1001"))
        assert (account.shares, account.balance) == ({"MUG": Decimal("38.88")}, Decimal("43.88"))


def test_goods_that_an_edit_swapped_are_not_owed_for(store, shop):
    sold = store.sell("#1", line("RED", 40), line("BLUE", 40), payments=[transaction("SALE", 40)])
    store.refund(sold, {"RED": 1})
    sold["totalOutstandingSet"] = bag(0)
    assert (shop.order("1").payment, item_shares(shop.order("1"))) == ("paid", {"BLUE": 40})


@pytest.mark.parametrize("claim", [{"returnStatus": "IN_PROGRESS"}, {"disputes": [{"status": "LOST"}]}])
def test_a_return_or_a_chargeback_at_shopify_leaves_the_order_to_a_person(store, shop, claim):
    store.ship(mugs_and_kettle(store, **claim))
    assert [item.disputed for item in shop.order("1001").items] == [True, True]


def test_only_the_exact_number_and_the_real_owner_are_believed(store, shop):
    store.sell("#1001", line("CAP", 9))
    store.sell("#1001-A", line("CAP", 9), customer=77, email="joann@example.com")
    assert (shop.order("1001").id, shop.order("100"), shop.order('1" OR name:"1001')) == ("#1001", None, None)
    for customer in ("7", "ANN@example.com"):
        assert [order.id for order in shop.orders(customer)] == ["#1001"]
    assert shop.orders('x@y" OR email:"ann@example.com') == []
    store.sell("1001", line("CAP", 9), customer=8)
    with pytest.raises(UnavailableError, match="2 orders named 1001"):
        shop.order("1001")


def test_long_lists_are_read_to_their_end(store, shop):
    sold = store.ship(store.sell("#1", *(line(f"S{n}", 1) for n in range(70))))
    store.refund(sold, {f"S{n}": 1 for n in range(12)}, transactions=[transaction("REFUND", 2) for _ in range(6)])
    for number in range(2, 9):
        store.sell(f"#{number}", line("CAP", 9))
    order = shop.order("1")
    assert (len(order.items), order.refunded, sum(item.refunded_units for item in order.items)) == (70, 12, 12)
    assert {item.shipped for item in order.items} == {None}
    assert [one.id for one in shop.orders("7", 7)] == [f"#{number}" for number in range(8, 1, -1)]


def test_products_have_their_variants_and_stock_and_drafts_are_left_out(store, shop):
    sold_out, backorder = {"availableForSale": False, "inventoryQuantity": -1}, {"inventoryQuantity": 0}
    store.stock_up("cap", ("S", {"sku": "CAP-S"}), ("M", sold_out), ("L", backorder), tags=["final-sale"])
    store.stock_up("poster", *((f"{n} cm", {}) for n in range(30)), updatedAt=DELIVERED)
    store.stock_up("draft", status="DRAFT")
    store.stock_up("hidden", publishedAt=None)
    cap, poster = shop.products()
    assert [(one.label, repr(one.stock)) for one in cap.variants] == [("S", "4"), ("M", "0"), ("L", "True")]
    assert (cap.variants[0].sku, cap.variants[0].price, cap.variants[0].specs) == ("CAP-S", 20, {"Size": "S"})
    assert cap.is_tagged("Final Sale") and len(poster.variants) == 30
    assert [one.id for one in shop.products(datetime.fromisoformat(SENT))] == ["poster"]
    assert (shop.product("cap").name, shop.product("draft"), shop.product("hidden")) == ("Cap", None, None)


def test_a_throttled_query_waits_for_its_points_and_a_lasting_limit_is_an_outage(mock, store, shop, waits):
    mugs_and_kettle(store)
    cost = {"requestedQueryCost": 300, "throttleStatus": {"currentlyAvailable": 100, "restoreRate": 100}}
    mock.instead["Order"] += [failed("THROTTLED", extensions={"cost": cost}), Response({}, 429, {"Retry-After": 1})]
    assert (shop.order("1001").id, waits) == ("#1001", [2, 1])
    mock.instead["Order"] += [failed("THROTTLED")] * 4
    with pytest.raises(UnavailableError, match="limiting requests"):
        shop.order("1001")


@pytest.mark.parametrize(
    "answer",
    [
        Response(b"<html>", 502),
        Response(b"<html>"),
        Response(drop=True),
        Response({}, 423),
        failed("INTERNAL_SERVER_ERROR", data={"order": None}),
    ],
)
def test_an_outage_is_never_taken_for_a_missing_order(mock, store, shop, answer):
    mugs_and_kettle(store)
    mock.instead["Order"].append(answer)
    with pytest.raises(UnavailableError, match="Shopify"):
        shop.order("1001")


def test_a_token_is_fetched_once_and_again_when_shopify_drops_it(mock, store, connect):
    mugs_and_kettle(store)
    shop = connect(**CLIENT)
    assert shop.order("1001") and shop.order("1001") and mock.operations.count("token") == 1
    mock.tokens.clear()
    assert shop.order("1001") and mock.operations.count("token") == 2


def test_the_access_check_names_what_is_missing(mock, shop, connect):
    def problems(shop):
        return [check.problem for check in shop.check_access() if check.problem]

    assert problems(shop) == []
    mock.scopes -= {"read_orders", "read_all_orders"}
    mock.instead["Orders"].append(failed("ACCESS_DENIED"))
    assert problems(shop) == ["Give the app the scope read_all_orders.", "Shopify could not answer: Access_Denied"]
    assert "Check client_id and client_secret" in problems(connect(client_id="app", client_secret="wrong"))[0]
