"""Tickets for staff to work on."""

from datetime import timedelta
from decimal import Decimal

from kefu.testing import call
from kefu_tools.contract.results import Caller
from kefu_tools.shop.records import Item
from kefu_tools.store.orders import StoredOrders
from tests.agent.server.serving import LARGE_REFUND
from tests.conftest import NOW

GOODS_FIRST = {"shop": {"policy": {"goods_first": True, "return_address": "1 Depot Road, Beijing"}}}
INVOICE = call("open_request", kind="invoice", order_id="88231", details={"title": "Acme Ltd", "tax_id": "91110108X"})
LATE_CLAIM = call("apply_refund", order_id="ORD20240530", kind="quality", reason="The fan has stopped")


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def late_claim(serve):
    site = serve([LATE_CLAIM])
    site.say("Please refund ORD20240530, the fan has stopped").raise_for_status()
    return site, only_ticket(site)


def only_ticket(site):
    [ticket] = site.staff.get("/v1/staff/tickets").json()["tickets"]
    return f"/v1/staff/tickets/{ticket['id']}"


def awaiting_approval(serve, *then):
    site = serve([LARGE_REFUND, *then])
    site.answer(site.say("Refund 70004, the screen is broken").json(), "confirm")
    return site, only_ticket(site)


def confirmed(serve, step, text, **options):
    site = serve([step], **options)
    site.answer(site.say(text).json(), "confirm").raise_for_status()
    return site, only_ticket(site)


def exchanging(serve):
    """A laptop that was delivered, to be swapped for the one with more memory."""
    swap = call("exchange_items", order_id="80001", item_ids=["A-8-512"], new_skus=["A-16-512"], reason="Too slow")
    site = serve([swap], settings=GOODS_FIRST)
    laptop = Item(id="A-8-512", name="Laptop A", unit_price=Decimal(5499))
    order = site.agent.shop.order("70004")
    StoredOrders(site.agent.home.database).save(
        [
            order.model_copy(
                update={"id": "80001", "items": (laptop,), "total": laptop.unit_price, "parcels": (), "signed_at": NOW}
            )
        ]
    )
    site.answer(site.say("Swap the laptop of 80001 for A-16-512, it is too slow").json(), "confirm").raise_for_status()
    return site, only_ticket(site)


def handed_off(serve, script=()):
    site = serve(script)
    site.customer.post("/v1/threads/t1/hand-off", json={"language": "en"}).raise_for_status()
    return site, only_ticket(site)


def colleague(site, name="wei"):
    return site.client(site.token(name, role="staff"))


def from_staff(site):
    return [message["text"] for message in site.conversation()["messages"] if message["role"] == "staff"]


def many_tickets(site, count):
    """Hand-offs of customers c0, c1 and so on, a minute apart, about orders #1000, #1001 and so on."""
    store = site.agent.shop
    with store.database.write():
        callers = (Caller(f"c{n}", f"thread-{n}", "en", NOW - timedelta(minutes=count - n)) for n in range(count))
        return [
            store.tickets.open(caller, f"Parcel of {caller.customer}", order_id=f"#{1000 + n}")[0].id
            for n, caller in enumerate(callers)
        ]


def listed(client, query):
    return client.get(f"/v1/staff/tickets?{query}").raise_for_status().json()
