"""Finding an order on a customer's behalf. Another customer's order is found no more than one that does not exist."""

import re
from dataclasses import replace

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import say
from kefu_tools.products.records import Product
from kefu_tools.shop.account import Account
from kefu_tools.shop.records import Item, Order
from kefu_tools.shop.visitors import is_visitor
from kefu_tools.store.store import Store


def _may_look_up(caller: Caller, number: str) -> bool:
    """A visitor has no orders, so the shop is not even asked."""
    return number.isprintable() and not is_visitor(caller.customer)


def own_order(store: Store, caller: Caller, order_id: str) -> Order | None:
    order = store.order(order_id) if _may_look_up(caller, order_id) else None
    return order if order and order.belongs_to(caller.customer) else None


def own_order_or_parcel(store: Store, caller: Caller, number: str) -> Order | None:
    """The order with this id, or the one that went out under this tracking number."""
    if order := own_order(store, caller, number):
        return order
    parcel = store.parcel(number, caller.customer) if _may_look_up(caller, number) else None
    return own_order(store, caller, parcel.order_id) if parcel else None


def own_account(store: Store, caller: Caller, order_id: str, *, or_parcel: bool = False) -> Account | None:
    account = store.find_account(order_id) if _may_look_up(caller, order_id) else None
    if account and account.order.belongs_to(caller.customer):
        return account
    parcel = store.parcel(order_id, caller.customer) if or_parcel and _may_look_up(caller, order_id) else None
    return own_account(store, caller, parcel.order_id) if parcel else None


def with_live_tracking(store: Store, order: Order) -> tuple[Order, bool]:
    """The order with the carrier's news of its unsigned parcels, and whether the carrier could be reached."""
    if store.tracker is None:
        return order, True
    try:
        parcels = tuple(parcel if parcel.signed_at else store.tracker.track(parcel, order) for parcel in order.parcels)
    except UnavailableError:
        return order, False
    return order.model_copy(update={"parcels": parcels}), True


def products_of(store: Store, item: Item) -> list[Product]:
    """By SKU, or by name for a line that has none."""
    return store.catalog.named(item.sku or item.id) or store.catalog.named(item.name)


def _tagged(store: Store, item: Item) -> Item:
    if not (categories := store.settings.policy.own_categories):
        return item
    products = products_of(store, item)
    tag = next((tag for tag in categories for product in products if product.is_tagged(tag)), None)
    return item.model_copy(update={"category": tag}) if tag else item


def as_of_today(store: Store, account: Account) -> tuple[Account, bool]:
    """The account with live tracking and the catalogue's tags, and whether the carrier could be reached."""
    order, fresh = with_live_tracking(store, account.order)
    items = tuple(_tagged(store, item) for item in order.items)
    return replace(account, order=order.model_copy(update={"items": items})), fresh


def not_found(caller: Caller, number: str) -> Result:
    # The number is the model's, so it is repeated to the customer only if it looks like one.
    key = "orders.not_found" if re.fullmatch(r"#?[A-Za-z-]{0,8}\d[A-Za-z0-9-]*", number) else "orders.not_found_unnamed"
    message = "This customer has no order or parcel with that number. Call list_orders to see theirs."
    return Result(outcome="not_found", data={"message": message}, text=say(caller.language, key, number=number))
