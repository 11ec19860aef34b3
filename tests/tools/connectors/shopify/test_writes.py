"""Refunds, cancellations, addresses and notes, on the mock."""

from decimal import Decimal

import pytest

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.protocol import CannotRefundError, OutcomeUnknownError, ShopRefusedError
from kefu_tools.shop.records import MarkedRefund, Refund
from tests.conftest import NOW
from tests.loopback import Response
from tests.tools.connectors.shopify.mock import failed
from tests.tools.connectors.shopify.store import line, transaction

pytestmark = pytest.mark.slow
CARD = "shopify_payments"


@pytest.fixture
def sold(store):
    return store.sell("#1", line("MUG", 20, 3), line("CAP", 10), shipping=5)


def refund(amount, kind="quality", id="RF1", **units):
    facts = {"order_id": "#1", "customer_id": "7", "reason": "", "currency": "USD", "status": "submitted"}
    return Refund(
        id=id,
        kind=kind,
        amount=amount,
        item_ids=tuple(units),
        quantities=units,
        created_at=NOW,
        updated_at=NOW,
        **facts,
    )


def test_a_return_is_paid_marked_found_again_and_not_restocked(store, shop, sold):
    store.ship(sold)
    one_mug = refund(18, MUG=1)
    assert shop.find_refund(one_mug) is None
    assert shop.pay_refund(one_mug) == shop.find_refund(one_mug)
    assert shop.find_refund(refund(18, id="RF11", MUG=1)) is None
    assert (store.paid_back(sold), store.stock, sold["refunds"][0]["shipping"]) == ([(CARD, 18)], [], None)
    assert shop.order("1").marked_refunds == (MarkedRefund(id="RF1", amount=18, units={"MUG": 1}, amounts={"MUG": 18}),)


def test_the_same_request_twice_is_paid_once_by_its_key(store, shop, sold):
    assert shop.pay_refund(refund(7, "granted")) == shop.pay_refund(refund(7, "granted"))
    assert store.paid_back(sold) == [(CARD, 7)]


@pytest.mark.parametrize(
    "answer", [Response(drop=True), Response(b"", 504), failed("INTERNAL_SERVER_ERROR"), Response(b"<html>")]
)
def test_a_refund_whose_answer_is_lost_is_in_doubt_and_is_then_found(mock, store, shop, sold, answer):
    mock.after["CreateRefund"].append(answer)
    with pytest.raises(OutcomeUnknownError):
        shop.pay_refund(refund(20, MUG=1))
    assert shop.find_refund(refund(20, MUG=1)) and store.paid_back(sold) == [(CARD, 20)]


def test_an_order_that_cannot_be_seen_is_not_taken_to_have_no_refund(shop):
    with pytest.raises(OutcomeUnknownError, match="does not show order"):
        shop.find_refund(refund(20))


def test_a_refund_that_is_turned_away_pays_nothing_and_says_whether_to_try_again(mock, store, shop, sold):
    mock.instead["CreateRefund"] += [failed("THROTTLED")] * 4
    with pytest.raises(UnavailableError):
        shop.pay_refund(refund(20, MUG=1))
    for cause, error in (("The card has expired", CannotRefundError), ("It is in progress", OutcomeUnknownError)):
        store.user_error = cause
        with pytest.raises(error, match=cause):
            shop.pay_refund(refund(20, MUG=1))
    mock.scopes.remove("write_orders")
    with pytest.raises(ShopRefusedError, match="Access denied"):
        shop.pay_refund(refund(20, MUG=1))
    assert store.paid_back(sold) == []


def test_a_refund_is_paid_only_when_its_gateway_says_so(store, shop, sold):
    store.gateway_says = "PENDING"
    asked = refund(20, MUG=1)
    assert shop.pay_refund(asked).pending and shop.order("1").refunded == 20
    payment = sold["transactions"][-1]
    for payment["status"], error in (("UNKNOWN", OutcomeUnknownError), ("FAILURE", CannotRefundError)):
        with pytest.raises(error):
            shop.find_refund(asked)
        assert shop.order("1").marked_refunds == ()
    payment["status"] = "SUCCESS"
    assert not shop.find_refund(asked).pending


def test_a_refund_is_spread_over_what_is_left_of_each_payment_and_gift_cards_first(store, shop):
    sold = store.sell(
        "#1", line("MUG", 50), payments=[transaction("CAPTURE", 30), transaction("SALE", 20, "gift_card")]
    )
    shop.pay_refund(refund("15.50", "granted"))
    shop.pay_refund(refund(10, "granted", "RF2"))
    assert store.paid_back(sold) == [
        ("gift_card", Decimal("15.5")),
        ("gift_card", Decimal("4.5")),
        (CARD, Decimal("5.5")),
    ]
    with pytest.raises(CannotRefundError, match=r"Only 24\.50 is left"):
        shop.pay_refund(refund(25, "granted", "RF3"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"payments": [transaction("SALE", 20, "Bank Deposit", manualPaymentGateway=True)]}, "paid by Bank Deposit"),
        ({"disputes": [{"status": "NEEDS_RESPONSE"}]}, "disputed"),
        ({"presentmentCurrencyCode": "EUR"}, "is in EUR"),
    ],
)
def test_a_refund_that_shopify_would_only_record_or_pay_wrongly_is_refused(store, shop, fields, cause):
    sold = store.sell("#1", line("MUG", 20), **fields)
    with pytest.raises(ShopRefusedError, match=cause):
        shop.pay_refund(refund(20, MUG=1))
    assert sold["refunds"] == []


def test_cancelled_lines_are_restocked_unless_they_have_left(store, shop, sold):
    shop.pay_refund(refund(10, "cancellation", CAP=1))
    store.ship(sold, {"MUG": 3})
    with pytest.raises(ShopRefusedError, match="MUG has shipped"):
        shop.pay_refund(refund(60, "cancellation", "RF2", MUG=3))
    order = shop.order("1")
    assert (store.stock, order.status, [item.shipped for item in order.items]) == (["CAP"], "delivered", [True, False])


def test_a_cancellation_waits_for_its_job_refunds_nothing_and_can_be_repeated(mock, store, shop, sold):
    store.job_polls = 2
    shop.cancel("#1")
    shop.cancel("#1")
    order = shop.order("1")
    assert (order.status, order.refunded, len(order.items), mock.operations.count("Cancel")) == ("cancelled", 0, 2, 1)
    shop.pay_refund(refund(75, "cancellation", MUG=3, CAP=1))
    assert (store.paid_back(sold), store.stock) == ([(CARD, 75)], ["MUG", "MUG", "MUG", "CAP"])
    assert sold["refunds"][-1]["shipping"] == {"fullRefund": True}


def test_a_cancellation_that_is_unfinished_or_refused_is_not_called_done(mock, store, shop, sold):
    store.job_polls = 99
    with pytest.raises(OutcomeUnknownError):
        shop.cancel("#1")
    job = {"status": "FAILED", "errors": [{"code": "INVALID", "message": "Location is closed"}]}
    mock.instead["Cancellation"].append(Response({"data": {"order": {"cancelledAt": None}, "job": job}}))
    with pytest.raises(ShopRefusedError, match="Location is closed"):
        shop.cancel("#1")
    store.user_error = "It has an open return"
    with pytest.raises(ShopRefusedError, match="open return"):
        shop.cancel("#1")


@pytest.mark.parametrize("state", ["shipped", "being packed"])
def test_an_order_that_is_on_its_way_is_neither_cancelled_nor_sent_elsewhere(mock, store, shop, sold, state):
    sold["displayFulfillmentStatus"] = "IN_PROGRESS"
    if state == "shipped":
        store.ship(sold, {"CAP": 1})
    with pytest.raises(ShopRefusedError, match=state):
        shop.cancel("#1")
    with pytest.raises(ShopRefusedError, match=state):
        shop.change_address("#1", "9 Elm Street, Austin, TX 78701")
    assert not {"Cancel", "UpdateOrder"} & set(mock.operations)


def test_a_new_address_keeps_the_recipient_and_nothing_of_the_old_place(store, shop, sold):
    shop.change_address("#1", "9 Elm Street, Austin, TX 78701")
    assert shop.order("1").address == "9 Elm Street, Austin, TX 78701, United States"
    assert (sold["shippingAddress"]["lastName"], shop.order("1").phone) == ("Lee", "+12025550101")
    with pytest.raises(ShopRefusedError):
        shop.change_address("#1", "my office")
    store.user_error = "Zip is not valid for Texas"
    with pytest.raises(ShopRefusedError, match="Zip is not valid"):
        shop.change_address("#1", "9 Elm Street, Austin, TX 02134")


def test_a_chinese_address_gets_shopifys_code_for_its_province(shop, sold):
    address = sold["shippingAddress"]
    address["countryCodeV2"] = "CN"
    shop.change_address("#1", "张三 13800000001 浙江省杭州市西湖区文三路1号")
    fields = ("provinceCode", "city", "address1", "lastName", "phone")
    assert [address[name] for name in fields] == ["ZJ", "杭州市", "西湖区文三路1号", "张三", "13800000001"]


def test_a_note_is_left_once_and_stays_text(shop, sold):
    words = 'Gift wrap "it" } <b>please</b>\n谢谢'
    shop.add_note("#1", "TK1:request", words)
    shop.add_note("#1", "TK1:request", "again")
    assert (sold["notes"], sold["tags"]) == ({"note-TK1_request": words}, ["kefu-note"])
