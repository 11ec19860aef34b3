"""A check of the policy against what was imported."""

from sqlalchemy import select

from kefu_tools.shop.settings import same_category
from kefu_tools.store.schema import orders
from kefu_tools.store.store import Store


def after_import(store: Store) -> list[str]:
    """A warning for each of `no_return_categories` that matches nothing, and so is probably misspelt."""
    policy = store.settings.policy
    unmatched = [tag for tag in policy.own_categories if not store.catalog.has_tag(tag)]
    if unmatched:
        with store.database.read() as connection:
            listed = connection.scalars(select(orders.c["items"]).execution_options(yield_per=1000))
            used = {item.get("category", "") for items in listed for item in items}
        unmatched = [tag for tag in unmatched if not any(same_category(tag, category) for category in used)]
    return [f'no_return_categories has "{tag}", which no order\'s item and no product has yet.' for tag in unmatched]
