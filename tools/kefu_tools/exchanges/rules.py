"""Whether goods may be exchanged, and what each unit cost. Pure, like the rest of the policy."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import has_shipped, items_of, judge_order, judge_units, judge_window, named_units
from kefu_tools.shop.records import Item, ReturnKind
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.verdicts import Refused


def judge_exchange(
    account: Account, item_ids: Sequence[str], kind: ReturnKind, settings: ShopSettings, now: datetime
) -> list[tuple[Item, Decimal]] | Refused:
    """Each id stands for one unit. Returns the line of each, with that unit's price before tax."""
    if closed := judge_order(account):
        return closed
    taken: Counter[str] = Counter()
    units = []
    for count in range(1, len(item_ids) + 1):
        if isinstance(so_far := named_units(account, [(name, 1) for name in item_ids[:count]]), Refused):
            return so_far
        [name] = Counter(so_far) - taken
        line = account.lines[name]
        units.append((line, account.price_of_unit(line, after=account.held[name] + taken[name])))
        taken[name] += 1
    if refused := judge_units(account, taken):
        return refused
    if account.is_unclear(taken, account.worth(taken)):
        return Refused("partly_refunded")
    items = items_of(account, taken)
    if any(has_shipped(account.order, item) for item in items):
        return judge_window(account.order, items, kind, settings, now) or units
    return units
