"""One shop as the tools see it: its order system, with kefu's ledger laid over it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Clock
from kefu_tools.language import Wording
from kefu_tools.products.catalog import Catalog
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import has_shipped
from kefu_tools.shop.protocol import Shop, Tracker
from kefu_tools.shop.records import GUEST, Exchange, Order, Parcel, Refund
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store.audit import Audit
from kefu_tools.store.confirmations import Confirmations
from kefu_tools.store.database import Database
from kefu_tools.store.ledger import Ledger
from kefu_tools.store.orders import StoredOrders
from kefu_tools.store.threads import Threads
from kefu_tools.store.tickets import Tickets


class Store:
    """This is `agent.shop`. Its reads do not check ownership: the tools do."""

    def __init__(
        self,
        database: Database,
        settings: ShopSettings,
        clock: Clock,
        source: Shop | None = None,
        tracker: Tracker | None = None,
        wording: Wording | None = None,
    ) -> None:
        self.database = database
        self.settings = settings
        self.tracker = tracker
        self.wording = wording or Wording()
        self._clock = clock
        self._source = source or StoredOrders(database)
        self.catalog = Catalog(database)
        self.audit = Audit(database, clock)
        self.tickets = Tickets(database, self.audit, clock)
        self.threads = Threads(database, self.audit, clock)
        self.ledger = Ledger(database, self.audit, clock, self.tickets, self.threads, self.account)
        self.confirmations = Confirmations(database, self.audit, clock)

    def now(self) -> datetime:
        """The clock, in the shop's time zone."""
        return self._clock().astimezone(self.settings.time_zone)

    def order(self, order_id: str) -> Order | None:
        order = self._source.order(order_id)
        return self._amended(order).current if order else None

    def orders(self, customer_id: str, limit: int = 20) -> Sequence[Order]:
        if customer_id.startswith(GUEST):
            order = self.order(customer_id.removeprefix(GUEST))
            return [order] if order else []
        return [self._amended(order).current for order in self._source.orders(customer_id, limit)]

    def parcel(self, number: str) -> Parcel | None:
        return self._source.parcel(number)

    def refunds(self, order_id: str) -> list[Refund]:
        return self.ledger.refunds(order_id)

    def exchanges(self, order_id: str) -> list[Exchange]:
        return self.ledger.exchanges(order_id)

    def find_account(self, order_id: str) -> Account | None:
        if (order := self._source.order(order_id)) is None:
            return None
        return replace(self._amended(order), refunds=self.refunds(order.id), exchanges=self.exchanges(order.id))

    def account(self, order_id: str) -> Account:
        if (account := self.find_account(order_id)) is None:
            raise NotFoundError(f"There is no order {order_id}.")
        return account

    def _amended(self, order: Order) -> Account:
        # The order system may not have caught up with a confirmed change, and an import must not undo one.
        changed = dict(self.ledger.changes(order.id))
        if "address" in changed and not has_shipped(order):
            order = order.model_copy(update={"address": changed["address"]})
        if order.status == "delivered" and any(item.shipped is False and not item.refunded for item in order.items):
            order = order.model_copy(update={"status": "shipped"})
        return Account(order, cancelled=changed.get("status") == "cancelled")
