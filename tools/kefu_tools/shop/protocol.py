"""What kefu needs from an order system, and what more it can use.

`Shop` is required. Each of the other protocols is optional: kefu uses the methods that it finds.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Protocol, runtime_checkable

from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.results import Record
from kefu_tools.products.records import Product
from kefu_tools.shop.records import Order, Parcel, Refund


class ShopRefusedError(KefuError):
    """The shop will not make this change, and has changed nothing. The message tells staff why."""


class CannotRefundError(ShopRefusedError):
    """The payment gateway cannot pay this refund, or has turned it down. A person must pay it."""


class OutcomeUnknownError(KefuError):
    """A write was sent, and nobody can say whether it was carried out."""


class Payout(Record):
    """A refund as the shop has it. `pending` says that the gateway has accepted it, and has yet to pay."""

    id: str
    pending: bool = False


class Check(Record):
    """One line of `kefu doctor`, such as "read orders". `problem` is empty if it works, and else says what to do."""

    name: str
    problem: str = ""


@runtime_checkable
class Shop(Protocol):
    """Two reads. kefu checks ownership itself, applies the policy, and keeps its own ledger.

    Return None only for a record that does not exist. If the system cannot say, raise. Methods are called from
    several threads at once.
    """

    def order(self, order_id: str) -> Order | None:
        """The order with its items and parcels."""

    def orders(self, customer_id: str, limit: int = 20) -> Sequence[Order]:
        """A customer's latest orders, newest first."""


@runtime_checkable
class FindsParcels(Protocol):
    """Without this, a tracking number is looked for among the customer's latest orders."""

    def parcel(self, number: str) -> Parcel | None:
        """The parcel with this tracking number."""


@runtime_checkable
class ListsProducts(Protocol):
    """kefu searches its own copy of the list, and reads a product again before it quotes a price or stock."""

    def products(self, changed_since: datetime | None = None) -> Iterable[Product]:
        """All that customers may see, or those of them that have changed. Yield them page by page."""

    def product(self, product_id: str) -> Product | None:
        """The product as it is now. None if it is gone, or no longer public."""


@runtime_checkable
class CancelsOrders(Protocol):
    def cancel(self, order_id: str) -> None:
        """Cancel the whole order, and refund nothing. Return once it is cancelled, also if it already was.

        Raises:
            ShopRefusedError: any of it has shipped, or the shop has another reason. After any other error kefu
                calls again.
        """


@runtime_checkable
class ChangesAddresses(Protocol):
    def change_address(self, order_id: str, address: str) -> None:
        """Send the order to this address, which is in the customer's words. Repeating it must do no harm.

        Raises:
            ShopRefusedError: it has shipped, or the address cannot be used. After any other error kefu calls again.
        """


@runtime_checkable
class PaysRefunds(Protocol):
    """kefu calls `find_refund` before every `pay_refund`, so the shop needs no idempotency key of its own."""

    def pay_refund(self, refund: Refund) -> Payout:
        """Pay exactly `refund.amount` by the original route, and store `refund.id` with it. Send it only once.

        Raises:
            ShopRefusedError: nothing was paid, and a person must see to it. `CannotRefundError` is one.
            UnavailableError: the request surely had no effect, so kefu may send it again at once.
            OutcomeUnknownError: it may have been paid. Any other error is taken to mean the same.
        """

    def find_refund(self, refund: Refund) -> Payout | None:
        """The payout that has `refund.id`, read from the shop now. None if there surely is none.

        Raises:
            CannotRefundError: there is one, and the gateway has failed it.
            OutcomeUnknownError: there is one, and the shop cannot say whether the gateway has it.
        """


@runtime_checkable
class TakesNotes(Protocol):
    def add_note(self, order_id: str, note_id: str, text: str) -> None:
        """Leave plain text on the order, for staff alone. Add nothing if a note with this id is there already."""


@runtime_checkable
class ChecksAccess(Protocol):
    def check_access(self) -> Sequence[Check]:
        """Try each permission that kefu needs, and change nothing. Report a failure; do not raise it."""


class Connector(Shop, Protocol):
    """A shop that kefu builds from its settings, and so also closes."""

    def close(self) -> None:
        """Let go of its connections."""


class Tracker(Protocol):
    """A live source of tracking."""

    def track(self, parcel: Parcel, order: Order) -> Parcel:
        """The parcel as the carrier has it now. Raises `UnavailableError` when the carrier cannot say."""
