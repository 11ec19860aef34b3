"""A shop with no model or graph: its tools are called, and confirmed, directly."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from kefu_tools.contract.results import acting_for
from kefu_tools.desk.deciding import decide
from kefu_tools.desk.decision import Grant
from kefu_tools.products.records import Product, Variant
from kefu_tools.shop.records import Item, Order, Parcel
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store.orders import StoredOrders
from kefu_tools.subject import Services
from kefu_tools.subjects import SUBJECTS
from tests.conftest import NOW, caller

CUP = Item(id="CUP", name="Cup", unit_price=100)
POT = Item(id="POT", name="Pot", unit_price=300)
TEES = Item(id="TEE-M", name="Tee", unit_price=50, quantity=3)


def tee_shirt():
    sizes = {"S": (40, 5), "M": (50, 5), "L": (50, 1), "XL": (65, True), "XXL": (65, 0)}
    variants = [
        Variant(sku=f"TEE-{size}", label=size, price=price, stock=stock, currency="CNY", at=NOW)
        for size, (price, stock) in sizes.items()
    ]
    return Product(id="tee", name="Tee", variants=variants)


def sale(*items, number="A1", customer="c1001", status="delivered", shipping=0, days_ago=2, **more):
    signed = NOW - timedelta(days=days_ago)
    parcels = [Parcel(number=f"SF{number}", order_id=number, status="signed", signed_at=signed)]
    total = sum(item.unit_price * item.quantity - item.discount for item in items) + Decimal(shipping)
    fields = {"total": total, "currency": "CNY", "parcels": parcels if status == "delivered" else ()} | more
    return Order(id=number, customer_id=customer, status=status, items=items, shipping=shipping, **fields)


def store_tools(store):
    """The tools that need nothing but the store."""
    services = Services(store, knowledge=None, weather=None, web=None, references=None)
    names = ("orders", "returns", "addresses", "exchanges", "requests")
    return [tool for subject in SUBJECTS if subject.name in names for tool in subject.tools(services)]


class Counter:
    def __init__(self, home):
        self.home, self.store, self.ledger = home, home.store, home.store.ledger
        self.caller = caller()
        self.set_up(self.store.settings)
        home.catalog.save([tee_shirt()])

    def sell(self, *items, **more):
        StoredOrders(self.store.database).save([sale(*items, **more)])

    def policy(self, **policy):
        self.set_up(ShopSettings(policy=policy))

    def set_up(self, settings):
        self.store.settings = settings
        self.tools = {tool.name: tool for tool in store_tools(self.store)}

    def ask(self, name, order_id="A1", **args):
        args |= {"order_id": order_id} if order_id else {}
        if name in ("apply_refund", "exchange_items"):
            args = {"kind": "no_reason", "reason": "too small"} | args
        self.tool, self.args = self.tools[name], args
        with acting_for(self.caller):
            return self.tool.invoke({"type": "tool_call", "id": "1", "name": name, "args": args}).artifact

    def do(self, name, order_id="A1", **args):
        asked = self.ask(name, order_id, **args)
        assert asked.proposal, asked.text
        return self.commit(asked)

    def commit(self, asked):
        proposal = asked.proposal.model_copy(update={"tool": self.tool.name, "args": self.args})
        with self.store.database.write(proposal.subject):
            return self.tool.commit(self.caller, proposal)

    def offer(self, name="apply_refund", order_id="A1", **args):
        """The amount in the confirmation, or else the cause of the refusal."""
        asked = self.ask(name, order_id, **args)
        return asked.proposal.amount if asked.proposal else asked.data.get("cause", asked.outcome)

    def refunds(self, order_id="A1"):
        return [(refund.amount, refund.status) for refund in self.store.refunds(order_id)]

    def last(self, order_id="A1"):
        return self.store.refunds(order_id)[-1]

    def mark(self, status):
        return self.ledger.set_status(self.last().id, status, actor="shop")

    def decide(self, decision, ticket=None, **options):
        """As staff, by default on the only ticket that waits. Returns what the customer is told."""
        [ticket] = [ticket] if ticket else self.store.tickets.waiting()
        with self.store.database.write():
            outcome = decide(self.store, self.caller, ticket.id, decision, staff="lin", **options)
        return " ".join(result.text for result in outcome.told)

    def grant(self, ticket=None, reason="goodwill", limit=None, **fields):
        """On this ticket, or else on a new call for a person."""
        with self.store.database.write():
            ticket = ticket or self.store.tickets.open(replace(self.caller, thread="desk"), "A person, please")[0]
            return self.decide("grant", ticket, grant=Grant(reason, order_id="A1", **fields), limit=limit)

    def ticket(self, kind):
        [ticket] = [ticket for ticket in self.store.tickets.waiting() if ticket.kind == kind]
        return ticket

    def tickets(self):
        return sorted((ticket.kind, ticket.cause) for ticket in self.store.tickets.waiting())

    def events(self):
        return [event.event for event in self.home.outbox.waiting()]
