"""One shop as the tools see it: its order system, with kefu's ledger laid over it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from typing import Protocol, TypeVar

from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Caller, Clock, Result
from kefu_tools.language import Wording
from kefu_tools.products.catalog import Catalog
from kefu_tools.products.live import LiveCatalog
from kefu_tools.shop.account import Account, has_shipped
from kefu_tools.shop.net import as_sold, without_marked
from kefu_tools.shop.protocol import FindsParcels, ListsProducts, Shop, Tracker
from kefu_tools.shop.records import GUEST, Exchange, Order, Parcel, Refund, customer_key, lookup_key
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.visitors import is_visitor
from kefu_tools.store.audit import Audit
from kefu_tools.store.confirmations import Confirmations
from kefu_tools.store.connected_ledger import ConnectedLedger
from kefu_tools.store.database import Database
from kefu_tools.store.events import Events, Listeners
from kefu_tools.store.live_reads import LiveReads
from kefu_tools.store.orders import StoredOrders
from kefu_tools.store.reconciler import Reconciler
from kefu_tools.store.shop_writes import ShopWrites
from kefu_tools.store.threads import Threads
from kefu_tools.store.tickets import Ticket, Tickets, order_lock

T = TypeVar("T")


class Messenger(Protocol):
    """Writes to a conversation from outside its turns."""

    def caller(self, customer: str, thread: str) -> Caller:
        """The customer, in the language of their conversation."""

    def tell(self, caller: Caller, results: Sequence[Result]) -> None:
        """Post the results, in the transaction that is open."""


class Store:
    """This is `agent.shop`. Its reads do not check ownership: the tools do.

    `source` is the order system, and `cache_seconds` how long its answers may be used again, though never for a write.
    `messenger` is set by the agent that opens the store.
    """

    messenger: Messenger

    def __init__(
        self,
        database: Database,
        settings: ShopSettings,
        clock: Clock,
        source: Shop | None = None,
        tracker: Tracker | None = None,
        wording: Wording | None = None,
        listeners: Listeners = lambda *_: (),
        cache_seconds: float = 0,
    ) -> None:
        self.database = database
        self.settings = settings
        self.tracker = tracker
        self.wording = wording or Wording()
        self._clock = clock
        self.source = source or StoredOrders(database)
        self.is_live = source is not None
        self.reads = LiveReads(cache_seconds)
        self.catalog = Catalog(database)
        if isinstance(source, ListsProducts):
            self.catalog = LiveCatalog(database, source, self.reads)
        self.audit = Audit(database, clock)
        self.events = Events(database, clock, listeners)
        self.tickets = Tickets(database, self.audit, clock, self.events)
        self.threads = Threads(database, self.audit, clock)
        writes = ShopWrites(database, source)
        self.ledger = ConnectedLedger(
            database,
            self.audit,
            clock,
            self.tickets,
            self.threads,
            self.unreconciled,
            self.find_account,
            writes,
            settings,
        )
        self.reconciler = Reconciler(database, self.ledger, self.tickets, self.threads, clock, settings.language)
        self.confirmations = Confirmations(database, self.audit, clock)

    def now(self) -> datetime:
        """The clock, in the shop's time zone."""
        return self._clock().astimezone(self.settings.time_zone)

    def order(self, order_id: str) -> Order | None:
        order = self._read_order(order_id)
        return self._as_they_stand([order])[0] if order else None

    def orders(self, customer_id: str, limit: int = 20) -> Sequence[Order]:
        if is_visitor(customer_id):
            return []
        if customer_id.startswith(GUEST):
            order = self.order(customer_id.removeprefix(GUEST))
            return [order] if order else []
        orders = self._read(("orders", customer_id, limit), partial(self.source.orders, customer_id, limit))
        return self._as_they_stand(orders)

    def parcel(self, number: str, customer_id: str | None = None) -> Parcel | None:
        """Where the order system cannot find a parcel by its number, this customer's latest orders are searched."""
        if isinstance(self.source, FindsParcels):
            return self.source.parcel(number)
        parcels = [parcel for order in self.orders(customer_id) for parcel in order.parcels] if customer_id else []
        return next((parcel for parcel in parcels if lookup_key(parcel.number) == lookup_key(number)), None)

    def refunds(self, order_id: str) -> list[Refund]:
        return self.ledger.refunds(order_id)

    def exchanges(self, order_id: str) -> list[Exchange]:
        return self.ledger.exchanges(order_id)

    def find_account(self, order_id: str) -> Account | None:
        """The order as its system has it now, reconciled with the ledger."""
        order = self._read_order(order_id)
        return self.reconcile(order) if order else None

    def account(self, order_id: str) -> Account:
        return self.reconcile(self.record(order_id))

    def reconcile(self, order: Order) -> Account:
        """Compare a record that was just read with the ledger. Every read, import and payment comes through here.

        A conflict holds the refunds and exchanges that it affects, and opens one ticket. The account shows that.
        """
        account = self._with_ledger(order)
        if not self.reconciler.has_news(account):
            return account
        with self.database.write(order_lock(order.id)), self.wording.in_use():
            self.reconciler.act(self._with_ledger(order))
            return self._with_ledger(order)

    def reconcile_all(self, order_ids: Iterable[str]) -> list[Ticket]:
        """Read these orders anew. Returns their tickets for conflicts that staff have yet to settle."""
        accounts = (self.find_account(order_id) for order_id in sorted(order_ids))
        tickets = (self.reconciler.ticket_of(account.order.id) for account in accounts if account)
        return [ticket for ticket in tickets if ticket]

    @contextmanager
    def reading_afresh(self, *order_ids: str | None) -> Iterator[None]:
        """Open this around a transaction that rests on these orders.

        They are read from a live shop now, past the cache, so a slow shop holds no lock. An error is raised only where
        the order is used.
        """
        with self.reads.pinned():
            for order_id in filter(None, order_ids if self.is_live else ()):
                with suppress(Exception):
                    self._read_order(order_id)
            yield

    def record(self, order_id: str) -> Order:
        """The order as its system has it, with nothing of the ledger's."""
        if (order := self._read_order(order_id)) is None:
            raise NotFoundError(f"There is no order {order_id}.")
        return order

    def unreconciled(self, order_id: str) -> Account:
        """For the ledger, halfway through a change of its own."""
        return self._with_ledger(self.record(order_id))

    def _read_order(self, order_id: str) -> Order | None:
        return self._read(("order", lookup_key(order_id)), partial(self.source.order, order_id))

    def _read(self, key: Hashable, read: Callable[[], T]) -> T:
        """Imported orders are in the same database, where a transaction must see them as they are."""
        return self.reads.get(key, read) if self.is_live else read()

    def _as_they_stand(self, orders: Sequence[Order]) -> list[Order]:
        in_ledger = self.ledger.orders_with_entries([lookup_key(order.id) for order in orders])
        return [
            self.reconcile(order).current if lookup_key(order.id) in in_ledger else _with_true_status(order)
            for order in orders
        ]

    def _with_ledger(self, order: Order) -> Account:
        # The order system may not have caught up with a confirmed change, and an import must not undo one.
        latest = {change.field: change for change in self.ledger.changes(order.id)}
        moved, owners = latest.get("address"), ("", customer_key(order.customer_id), customer_key(order.email))
        shop_has_it = "address" in self.ledger.writes.kinds
        if moved and moved.customer_key in owners and not (has_shipped(order) or shop_has_it):
            order = order.model_copy(update={"address": moved.value})
        cancelled = "status" in latest and latest["status"].value == "cancelled"
        refunds = self.refunds(order.id)
        order = as_sold(without_marked(_with_true_status(order), refunds), refunds, self.ledger.shop_knows_of)
        return Account(order, refunds, self.exchanges(order.id), cancelled)


def _with_true_status(order: Order) -> Order:
    """An order is not delivered while a line of it has yet to ship."""
    if order.status == "delivered" and any(item.shipped is False and not item.refunded for item in order.items):
        return order.model_copy(update={"status": "shipped"})
    return order
