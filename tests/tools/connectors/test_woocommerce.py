"""One suite for a real WooCommerce and for its stand-in, which it uses by default.

To run it on a real one, USE A TEST SHOP: the suite adds products, orders, customers and a tax rate, and switches taxes
on. The shop must be in US dollars, with prices that exclude tax and no other rate for Wyoming or Oregon. Copy
kefu-test-gateway.php, a gateway that moves no money, into its wp-content/mu-plugins. Then:

    export KEFU_TEST_WOOCOMMERCE=https://test.example
    export KEFU_TEST_WOOCOMMERCE_KEY=ck_... KEFU_TEST_WOOCOMMERCE_SECRET=cs_...
    pytest -m "not postgres" tests/tools/connectors/test_woocommerce.py
    python -m tests.tools.connectors.kill_run

It has passed on WooCommerce 10.9.1 with WordPress 7.0.4, PHP 8.2 and MariaDB 10.11, with orders in posts and in HPOS.
"""

import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from kefu import Agent, check_shop
from kefu.cli import app
from kefu.testing import ScriptedModel, call
from kefu_tools.connectors.woocommerce.settings import WooCommerceSettings
from kefu_tools.connectors.woocommerce.shop import WooCommerce
from kefu_tools.contract.errors import ConflictError, UnavailableError
from kefu_tools.services.outbox import Outbox
from kefu_tools.shop.protocol import ShopRefusedError
from kefu_tools.store.outgoing import take_out
from kefu_tools.writeback.destination import Platform
from tests.tools.connectors.woo import CASPER, Relay, answer_with, lose_answer, lose_request, open_admin, unique

slow = pytest.mark.slow
PAY = r"POST orders/\d+/refunds"
PUT = r"PUT orders/\d+"
LARAMIE = "9 Elm Road, Laramie, WY 82070"


@pytest.fixture(scope="module")
def admin():
    with open_admin() as opened:
        yield opened


@pytest.fixture
def relay(admin):
    with Relay(admin.url) as opened:
        yield opened


@pytest.fixture
def woo(admin, relay):
    with closing(WooCommerce(WooCommerceSettings(url=relay.url, key=admin.key, secret=admin.secret))) as shop:
        yield shop


@pytest.fixture
def ann():
    return f"{unique('ann')}@example.com"


class Visit:
    """One customer of a home that is set up through the environment, so that commands open the same one."""

    def __init__(self, customer, stack):
        self.customer, self.script = customer, []
        self.agent = stack.enter_context(Agent("tools", model=ScriptedModel(respond=lambda _: self.script.pop(0))))
        self.store, self.desk = self.agent.shop, self.agent.desk
        self.agent.home.outbox.destinations.clear()  # Tests deliver when they choose to.

    def ask(self, tool, order, **args):
        self.script[:] = [call(tool, order_id=order["number"], **args), "That is all."]
        return self.agent.ask(f"About order {order['number']}: {args}", customer=self.customer, thread="t")

    def confirm(self, asked):
        assert asked.pending, asked.text
        return self.agent.confirm(asked.pending.id, customer=self.customer, thread="t")

    def do(self, tool, order, **args):
        return self.confirm(self.ask(tool, order, **args))

    def send_back(self, order, units=1, **args):
        quantities = {str(order["line_items"][0]["id"]): units}
        self.do("apply_refund", order, kind="no_reason", reason="too big", quantities=quantities, **args)
        return self.store.refunds(order["number"])[-1]

    def deliver(self, minutes_later=0):
        def clock():
            return datetime.now(UTC) + timedelta(minutes=minutes_later)

        Outbox(self.store.database, [Platform(self.store, clock)], clock).deliver_due(retry_now=True)

    def status(self, refund):
        return self.store.ledger.refund(refund.id).status

    def told(self):
        return self.desk.turns("t")[-1].text

    def ticket(self):
        [ticket] = self.desk.waiting()
        return ticket


@pytest.fixture
def visit(admin, relay, ann, monkeypatch):
    monkeypatch.delenv("KEFU_NOW")
    variables = {"WOOCOMMERCE__URL": relay.url, "WOOCOMMERCE__KEY": admin.key, "WOOCOMMERCE__SECRET": admin.secret}
    variables |= {"SHOP__CURRENCY": "USD", "SHOP__LANGUAGE": "en", "SHOP__POLICY__DELIVERY_DAYS": "3"}

    def start(pay_up_to=100, customer=ann, **more):
        limit = {"SHOP__POLICY__PAY_UP_TO": pay_up_to} if pay_up_to else {}
        for name, value in (variables | limit | more).items():
            monkeypatch.setenv(f"KEFU_{name}", str(value))
        return Visit(customer, stack)

    with ExitStack() as stack:
        yield start


# Reading


def test_it_keeps_to_the_protocol(admin, woo, ann):
    orders = [admin.add_order(ann), admin.add_order(f"jo{ann}", shipped=True)]
    nowhere = WooCommerceSettings(url=admin.url + "/nowhere", key="no", secret="no")
    with closing(WooCommerce(nowhere)) as unreachable:
        check_shop(woo, [order["number"] for order in orders], unreachable=unreachable)


def test_an_order_has_its_discount_tax_variant_and_tracking(admin, woo, ann):
    entry = {"tracking_number": "1Z999", "tracking_provider": "UPS", "date_shipped": "1767225600"}
    made = admin.add_order(ann, shipped=True, meta_data=[{"key": "_wc_shipment_tracking_items", "value": [entry]}])

    order = woo.order(f"#{made['number']}")

    [tee] = order.items
    assert (order.status, order.total, order.shipping) == ("shipped", Decimal("63.83"), Decimal("5.41"))
    assert (tee.unit_price, tee.quantity, tee.discount, tee.tax) == (Decimal("19.99"), 3, 6, Decimal("4.45"))
    assert tee.name.startswith("Salt & Pepper Tee") and tee.variant == "M"
    assert (order.parcels[0].number, order.parcels[0].carrier) == ("1Z999", "UPS")
    assert (order.shipped_at, order.payment_method) == (datetime(2026, 1, 1, tzinfo=UTC), "Test card")


def test_a_customer_gets_only_their_own_orders(admin, woo, ann):
    account = admin.call("POST", "customers", {"email": ann, "password": unique("pw")})
    as_guest, signed_in = admin.add_order(ann), admin.add_order(ann, customer_id=account["id"])
    admin.add_order(f"jo{ann}")
    trashed = admin.add_order(ann)
    admin.call("DELETE", f"orders/{trashed['id']}")

    assert {order.id for order in woo.orders(ann.upper())} == {as_guest["number"], signed_in["number"]}
    assert [order.id for order in woo.orders(str(account["id"]))] == [signed_in["number"]]
    assert woo.orders("0") == woo.orders("@example.com", 1) == []
    assert woo.order(trashed["number"]) is None and woo.order(str(admin.tee["id"])) is None


def test_a_list_goes_on_past_a_page_of_other_peoples_orders(admin, woo, ann, monkeypatch):
    monkeypatch.setattr("kefu_tools.connectors.woocommerce.api.PAGE_SIZE", 2)
    own = admin.add_order(ann)
    for _ in range(4):
        admin.add_order(f"jo{ann}")
    assert [order.id for order in woo.orders(ann)] == [own["number"]]


@pytest.mark.parametrize(
    "fault", [answer_with(404), answer_with(200), answer_with(200, b"{}x"), answer_with(503), lose_request]
)
def test_an_outage_is_never_a_missing_order(admin, woo, relay, fault):
    relay.once(r"GET .*", fault)
    with pytest.raises(UnavailableError) as raised:
        woo.order("12")
    assert admin.secret not in str(raised.value) and relay.url not in str(raised.value)


def test_a_rate_limit_is_waited_out_only_if_it_is_short(admin, woo, relay, ann):
    number = admin.add_order(ann)["number"]
    relay.once(r"GET .*", answer_with(429, retry_after="0"))
    assert woo.order(number).id == number
    relay.once(r"GET .*", answer_with(429, retry_after="3600"))
    with pytest.raises(UnavailableError, match="limiting"):
        woo.order(number)


@slow
def test_products_are_searched_and_quoted_live(admin, visit):
    tee, sizes = admin.add_tee()
    admin.call("POST", "products", {"name": f"Draft {tee['sku']}X", "regular_price": "1", "status": "draft"})
    catalog = visit().store.catalog
    catalog.copy()
    [product] = catalog.named(sizes["L"]["sku"])
    admin.call(
        "PUT", f"products/{tee['id']}/variations/{sizes['L']['id']}", {"regular_price": "17", "stock_quantity": 2}
    )

    offers = catalog.offers(product.variants)

    assert product.description == "Soft cotton" and [variant.label for variant in product.variants] == ["M", "L", "XL"]
    assert [(offer.price, offer.stock) for offer in offers[1:]] == [(17, 2), (Decimal("19.99"), False)]
    assert catalog.named(f"Draft {tee['sku']}X") == []


# Cancelling, and a new address


def test_a_cancellation_is_made_in_the_shop_before_it_is_told(admin, visit, ann):
    order, here = admin.add_order(ann), visit()

    reply = here.do("cancel_order", order)

    assert "has been cancelled" in reply.text and admin.now(order)["status"] == "cancelled"
    here.deliver()
    [refund] = admin.refunds(order)
    assert admin.paid_out(order) == [Decimal("63.83")] and refund["shipping_lines"][0]["total_tax"] == "-0.41"
    assert "has been paid back" in here.told() and here.desk.waiting() == []
    assert here.store.account(order["number"]).balance == 0


@slow
def test_a_write_never_rests_on_a_cached_order(admin, visit, ann, relay):
    order, here = admin.add_order(ann), visit()
    asked = here.ask("cancel_order", order)
    reads = len(relay.requests)
    assert here.store.order(order["number"]) and len(relay.requests) == reads
    admin.set_status(order, "completed")

    assert "already shipped" in here.confirm(asked).text
    assert admin.now(order)["status"] == "completed" and here.store.refunds(order["number"]) == []


@slow
def test_an_order_that_ships_during_an_outage_is_neither_cancelled_nor_refunded(admin, visit, ann, relay):
    order, here = admin.add_order(ann), visit()
    relay.once(PUT, lose_request)

    reply = here.do("cancel_order", order)

    assert "has not confirmed" in reply.text and here.store.order(order["number"]).status == "paid"
    assert here.ask("cancel_order", order).pending is None
    admin.set_status(order, "completed")
    here.deliver()
    assert "just shipped" in here.told() and admin.paid_out(order) == [] and here.desk.waiting() == []
    assert here.store.account(order["number"]).balance == Decimal("63.83")


def test_an_order_that_ships_while_it_is_being_cancelled_is_put_back(admin, woo, ann, relay):
    order = admin.add_order(ann)
    relay.once(PUT, lambda forward: admin.set_status(order, "completed") and forward())
    with pytest.raises(ShopRefusedError, match="just shipped"):
        woo.cancel(order["number"])
    assert admin.now(order)["status"] == "completed"


@slow
def test_an_order_that_is_paid_for_during_an_outage_is_not_cancelled_without_a_refund(admin, visit, ann, relay):
    order, here = admin.add_order(ann, set_paid=False), visit()
    relay.once(PUT, lose_request)
    here.do("cancel_order", order)
    admin.set_status(order, "processing")
    here.deliver()
    assert admin.now(order)["status"] == "processing" and "paid for since" in here.ticket().reason


@slow
def test_thanks_for_news_of_a_payment_confirm_nothing_else(admin, visit, ann):
    returned, order, here = admin.add_order(ann, shipped=True), admin.add_order(ann), visit()
    here.send_back(returned)
    here.ask("cancel_order", order)
    here.deliver()
    here.agent.ask("ok thanks", customer=ann, thread="t")
    assert admin.now(order)["status"] == "processing"
    assert "has been cancelled" in here.agent.ask("confirm", customer=ann, thread="t").text


@slow
def test_a_customer_with_an_account_may_sign_in_by_email(admin, visit, ann):
    account = admin.call("POST", "customers", {"email": ann, "password": unique("pw")})
    order, here = admin.add_order(ann, shipped=True, customer_id=account["id"]), visit()
    here.send_back(order)
    here.deliver()
    assert "has been paid back" in here.told() and here.store.reconcile_all([order["number"]]) == []


@slow
def test_a_cancellation_whose_answer_is_lost_is_finished_and_refunded(admin, visit, ann, relay):
    order, here = admin.add_order(ann), visit()
    relay.once(PUT, lose_answer)
    assert "has not confirmed" in here.do("cancel_order", order).text

    here.deliver()

    assert "has been cancelled" in here.desk.turns("t")[-2].text and admin.paid_out(order) == [Decimal("63.83")]


@slow
def test_a_refused_cancellation_goes_to_staff_and_can_be_asked_again(admin, visit, ann, relay):
    order, here = admin.add_order(ann, set_paid=False), visit()
    relay.once(PUT, answer_with(403))

    reply = here.do("cancel_order", order)

    assert reply.status == "handed_off" and "still stands" in reply.text and "403" in here.ticket().reason
    assert "has been cancelled" in here.do("cancel_order", order).text and admin.paid_out(order) == []


@slow
def test_cancelling_one_line_leaves_a_note_and_refunds_it(admin, visit, ann):
    order, here = admin.add_order(ann, line_items=[admin.line("M", 1), admin.line("L", 2)]), visit()

    reply = here.do("cancel_order", order, item_ids=[admin.sizes["L"]["sku"]])
    here.deliver()
    admin.set_status(order, "completed")

    assert "asked the shop not to send" in reply.text and admin.paid_out(order) == [Decimal("43.28")]
    assert any(note.startswith("Do not ship") for note in admin.notes(order))
    assert here.store.reconcile_all([order["number"]]) == []


def test_an_address_is_changed_in_the_shop(admin, visit, ann):
    order, here = admin.add_order(ann), visit()

    assert "has been changed" in here.do("change_address", order, address=LARAMIE).text

    changed = admin.now(order)
    moved = {"address_1": "9 Elm Road", "address_2": "", "city": "Laramie", "postcode": "82070"}
    assert changed["shipping"] == order["shipping"] | moved and changed["total"] == order["total"]
    assert here.store.order(order["number"]).address.startswith("9 Elm Road, Laramie")


def test_a_chinese_address_gets_woocommerces_province(admin, woo, ann):
    order = admin.add_order(ann, shipping=CASPER | {"country": "CN", "state": "CN2"})
    woo.change_address(order["number"], "浙江省杭州市西湖区文三路90号，王芳，13800138000")
    shipping = admin.now(order)["shipping"]
    assert [shipping[field] for field in ("state", "city", "address_1")] == ["CN12", "杭州市", "西湖区文三路90号"]
    assert (shipping["first_name"], shipping["phone"]) == ("王芳", "13800138000")


@pytest.mark.parametrize("address", ["5 Oak St, Salem, Oregon 97301", "5 Rue Cler, 75007 Paris, France", "5 Oak St"])
def test_an_address_that_changes_the_tax_or_is_unclear_changes_nothing(admin, woo, ann, address):
    order = admin.add_order(ann)
    with pytest.raises(ShopRefusedError):
        woo.change_address(order["number"], address)
    assert [admin.now(order)[field] for field in ("shipping", "total")] == [order["shipping"], order["total"]]


def test_an_address_that_changed_the_tax_is_put_back_by_the_next_attempt(admin, woo, ann, relay):
    order, address = admin.add_order(ann), "5 Oak St, Salem, OR 97301"
    relay.once(PUT, lose_answer)
    with pytest.raises(Exception, match="did not answer"):
        woo.change_address(order["number"], address)
    with pytest.raises(ShopRefusedError, match="tax differs"):
        woo.change_address(order["number"], address)
    assert [admin.now(order)[field] for field in ("shipping", "total")] == [order["shipping"], order["total"]]


# Paying


@slow
def test_three_units_go_back_one_by_one_to_the_cent_with_no_person(each_database, admin, visit, ann):
    order, here = admin.add_order(ann, shipped=True), visit()

    for _ in range(3):
        refund = here.send_back(order)
        here.deliver()
        assert here.status(refund) == "paid" and here.desk.waiting() == []

    amounts = [Decimal("19.47"), Decimal("19.47"), Decimal("24.89")]
    assert admin.paid_out(order) == amounts == [one.amount for one in here.store.refunds(order["number"])]
    parts = [refund["line_items"][0] for refund in admin.refunds(order)]
    assert [sum(Decimal(part[field]) for part in parts) for field in ("quantity", "total", "total_tax")] == [
        -3,
        Decimal("-53.97"),
        Decimal("-4.45"),
    ]
    assert admin.now(order)["status"] == "refunded" and here.store.reconcile_all([order["number"]]) == []


@slow
def test_the_shops_own_refund_of_a_unit_is_told_apart_from_kefus(admin, visit, ann):
    order, here = admin.add_order(ann, shipped=True), visit()
    here.send_back(order)
    here.deliver()
    part = {"id": order["line_items"][0]["id"], "quantity": 1, "refund_total": 19.47}
    admin.call("POST", f"orders/{order['id']}/refunds", {"amount": "19.47", "line_items": [part]})
    here.store.reads.forget()

    here.send_back(order)
    here.deliver()

    assert sum(admin.paid_out(order)) == Decimal("63.83") and here.desk.waiting() == []


@slow
@pytest.mark.parametrize("by", ["ticket", "status", "command"])
def test_with_no_limit_staff_release_each_refund(admin, visit, ann, by):
    order, here = admin.add_order(ann, shipped=True), visit(pay_up_to=None)
    refund = here.send_back(order)
    here.deliver()
    ticket = here.ticket()
    assert admin.paid_out(order) == [] and here.desk.decisions(ticket) == ["approve", "reject", "complete"]

    if by == "ticket":
        assert here.desk.preview(ticket.id, "approve", staff="sam").payments[0].amount == refund.amount
        with pytest.raises(ConflictError, match="may pay up to"):
            here.desk.approve(ticket.id, staff="sam", limit=Decimal(5))
        here.desk.approve(ticket.id, staff="sam")
    elif by == "status":
        with pytest.raises(ConflictError, match="may pay up to"):
            here.desk.record([refund.id], "approved", staff="sam", limit=Decimal(5))
        here.deliver()
        assert admin.paid_out(order) == []
        here.desk.record([refund.id], "approved", staff="sam")
    else:
        assert CliRunner().invoke(app, ["refund", refund.id, "--status", "approved"]).output.endswith("paid\n")
    here.deliver()

    assert admin.paid_out(order) == [refund.amount] and here.status(refund) == "paid" and here.desk.waiting() == []


@slow
def test_the_limit_is_for_the_whole_order_and_never_for_another_route(admin, visit, ann):
    order, other, here = admin.add_order(ann, shipped=True), admin.add_order(ann, shipped=True), visit(pay_up_to=30)
    refunds = [here.send_back(order), here.send_back(order), here.send_back(other, refund_to="a gift card")]
    here.deliver()
    assert [here.status(refund) for refund in refunds] == ["paid", "submitted", "submitted"]
    assert {ticket.refund_id for ticket in here.desk.waiting()} == {refunds[1].id, refunds[2].id}


@slow
@pytest.mark.parametrize("fields", [{"payment_method": "bacs"}, {"gateway": "decline"}])
def test_a_gateway_that_cannot_refund_gives_a_ticket(admin, visit, ann, fields):
    order, here = admin.add_order(ann, shipped=True, **fields), visit()
    refund = here.send_back(order)

    here.deliver()

    assert here.status(refund) == "held" and admin.refunds(order) == [] and here.ticket().cause == "cannot_pay"
    assert "could not be paid automatically" in here.told()
    by_hand = {"amount": str(refund.amount), "reason": f"Bank transfer {refund.id}", "api_refund": False}
    admin.call("POST", f"orders/{order['id']}/refunds", by_hand)
    here.desk.complete(here.ticket().id, staff="sam")
    assert here.status(refund) == "paid" and here.store.account(order["number"]).sure_balance == Decimal("44.36")


@slow
def test_a_refund_that_the_shop_has_made_meanwhile_is_held(admin, visit, ann):
    order, here = admin.add_order(ann, shipped=True), visit()
    refund = here.send_back(order)
    admin.call("POST", f"orders/{order['id']}/refunds", {"amount": str(refund.amount)})
    here.deliver()
    assert here.status(refund) == "held" and admin.paid_out(order) == [refund.amount]


@slow
@pytest.mark.parametrize("fault", [lose_answer, lambda forward: forward() and (504, b"Gateway Timeout", {})])
def test_a_payment_whose_answer_is_lost_is_found_and_not_repeated(admin, visit, ann, relay, fault):
    order, here = admin.add_order(ann, shipped=True), visit()
    refund = here.send_back(order)
    relay.once(PAY, fault)
    here.deliver()
    with pytest.raises(ConflictError, match="sent to the shop"):
        here.desk.record([refund.id], "failed")

    here.deliver()

    assert here.status(refund) == "paid" and admin.paid_out(order) == [refund.amount]


@slow
def test_a_payment_that_arrives_late_is_not_sent_again_meanwhile(admin, visit, ann, relay):
    order, here, delayed = admin.add_order(ann, shipped=True), visit(), []
    refund = here.send_back(order)
    relay.once(PAY, delayed.append)
    here.deliver()
    here.deliver(minutes_later=4)
    delayed[0]()

    here.deliver(minutes_later=6)

    assert here.status(refund) == "paid" and admin.paid_out(order) == [refund.amount]


@slow
def test_only_a_person_sends_a_payment_again_that_never_showed(admin, visit, ann, relay):
    order, here = admin.add_order(ann, shipped=True), visit()
    refund = here.send_back(order)
    relay.once(PAY, lose_request)
    here.deliver()
    here.deliver(minutes_later=6)
    assert here.ticket().cause == "payment_unconfirmed" and admin.paid_out(order) == []

    here.desk.approve(here.ticket().id, staff="sam")
    here.deliver()

    assert here.status(refund) == "paid" and admin.paid_out(order) == [refund.amount]


@slow
def test_a_rate_limited_payment_is_tried_again_with_no_person(admin, visit, ann, relay):
    order, here = admin.add_order(ann, shipped=True), visit()
    refund = here.send_back(order)
    relay.once(PAY, answer_with(429, retry_after="60"))
    here.deliver()
    here.deliver()
    assert here.status(refund) == "paid" and admin.paid_out(order) == [refund.amount]


@slow
def test_workers_that_take_over_a_slow_payment_do_not_repeat_it(each_database, admin, visit, ann):
    order, here = admin.add_order(ann, shipped=True, gateway="slow"), visit()
    refund = here.send_back(order)
    [event] = here.agent.home.outbox.waiting()

    with ThreadPoolExecutor(4) as pool:
        for _ in range(4):
            pool.submit(Platform(here.store).send, event)

    assert here.status(refund) == "paid" and admin.paid_out(order) == [refund.amount]
    assert sum("has been paid back" in turn.text for turn in here.desk.turns("t")) == 1


@slow
def test_a_killed_payment_is_found_by_the_next_worker(admin, visit, ann, relay):
    order, here = admin.add_order(ann, shipped=True), visit()
    refund = here.send_back(order)

    def pay_and_kill(forward):
        forward()
        worker.kill()

    relay.once(PAY, pay_and_kill)
    worker = subprocess.Popen([sys.executable, "-c", "from kefu.cli import app; app(['outbox', 'deliver'])"])
    assert worker.wait(60) < 0 and here.status(refund) == "submitted"

    here.deliver(minutes_later=1)

    assert here.status(refund) == "paid" and admin.paid_out(order) == [refund.amount]


@slow
def test_a_refund_leaves_by_no_other_route(admin, visit, ann):
    order = admin.add_order(ann, shipped=True)
    with Relay(admin.url) as receiver:
        here = visit(pay_up_to=None, WEBHOOK__URL=receiver.url, WEBHOOK__SECRET="whsec_" + "A" * 32)
        refund = here.send_back(order)
        assert take_out(here.store, refund, "file") == take_out(here.store, refund, "webhook") is not None
        here.store.ledger.set_route(refund, "file")  # As an export from before the shop was connected leaves it.
        here.desk.approve(here.ticket().id, staff="sam")
        here.deliver()
    assert here.ticket().cause == "other_route" and admin.paid_out(order) == []


@slow
def test_no_request_is_made_while_the_database_is_locked(admin, visit, ann, relay):
    order, other, here = admin.add_order(ann, shipped=True), admin.add_order(ann), visit(pay_up_to=None)
    here.store.catalog.copy()
    while_locked, answer, guard = [], relay.answer, threading.Lock()

    def checking(method, target, *rest):
        with guard, closing(sqlite3.connect(here.store.database.path, timeout=0.5)) as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                while_locked.append(target)
        return answer(method, target, *rest)

    relay.answer = checking
    here.send_back(order)
    here.desk.preview(here.ticket().id, "approve", staff="sam")
    here.desk.approve(here.ticket().id, staff="sam")
    here.do("change_address", other, address=LARAMIE)
    here.do("cancel_order", other)
    here.do("exchange_items", order, item_ids=[admin.sizes["M"]["sku"]], new_skus=["L"], reason="too small")
    here.deliver()
    assert while_locked == [] and len(admin.paid_out(order)) == 1


# Notes, and kefu doctor


@slow
def test_an_exchange_leaves_one_note_and_cannot_be_for_what_is_sold_out(admin, visit, ann, relay):
    order, here = admin.add_order(ann, shipped=True), visit()
    here.store.catalog.copy()
    swap = {"item_ids": [admin.sizes["M"]["sku"]], "reason": "too small"}
    assert here.ask("exchange_items", order, new_skus=["XL"], **swap).pending is None
    here.do("exchange_items", order, new_skus=["L"], **swap)
    relay.once(r"POST orders/\d+/notes", lose_answer)

    here.deliver()
    here.deliver()

    [note] = [note for note in admin.notes(order) if "Exchange" in note]
    assert admin.sizes["L"]["sku"] in note


def test_a_note_stays_text(admin, woo, ann):
    order = admin.add_order(ann)
    woo.add_note(order["number"], "EV1", "<a href='https://x.example'>a</a>")
    assert admin.notes(order)[-1].startswith("&lt;a href")


@slow
def test_the_doctor_names_what_is_wrong(visit, relay, monkeypatch):
    visit()
    monkeypatch.setattr("kefu.cli.setup._configured_model", lambda _: "none")
    healthy = CliRunner().invoke(app, ["doctor"])
    assert healthy.exit_code == 0 and "ok    shop: change orders" in healthy.output

    read_only = b'{"code":"woocommerce_rest_authentication_error","message":"No write permissions."}'
    relay.once("POST orders/batch", answer_with(401, read_only))
    monkeypatch.setenv("KEFU_SHOP__CURRENCY", "CNY")
    ailing = CliRunner().invoke(app, ["doctor"])
    assert ailing.exit_code == 1 and "No write permissions" in ailing.output and 'currency = "USD"' in ailing.output
