"""One order's account: which units and how much money have gone back, by kefu's ledger and by the shop's records.

The shop's figures may or may not include a refund that kefu sent it. So what is left is known between two bounds,
which meet unless that is in doubt. A refund that the shop has marked with kefu's id is never in doubt.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Self

from kefu_tools.shop.records import Exchange, Item, Order, Refund, Sale, ShopFigures
from kefu_tools.shop.shares import ZERO, first_units, item_shares, line_prices, smallest_coin

Units = Mapping[str, int]


def has_shipped(order: Order, item: Item | None = None) -> bool:
    """Whether this line has left or, with no line, whether any part of the order has."""
    if item and item.shipped is not None:
        return item.shipped
    return order.shipment == "shipped"


def _overlap(figure: Decimal, sent: Sequence[tuple[Decimal, Decimal]]) -> Decimal:
    """How much of the shop's figure can be kefu's own refunds. Each has its size, and the figure when it was sent."""
    shown = [(size, before) for size, before in sent if size and figure - before >= size]
    return min(sum((size for size, _ in shown), ZERO), figure - min((before for _, before in shown), default=figure))


@dataclass(frozen=True)
class Account:
    """`order` has the status that the shop's own records give it. `cancelled` says that kefu has cancelled it.

    `was_paid` says that a refund which is left out of `refunds` has shown the order to be paid for.
    """

    order: Order
    refunds: Sequence[Refund] = ()
    exchanges: Sequence[Exchange] = ()
    cancelled: bool = False
    was_paid: bool = False

    def without(self, entry: Refund | Exchange) -> Self:
        refunds = [refund for refund in self.refunds if refund.id != entry.id]
        exchanges = [exchange for exchange in self.exchanges if exchange.id != entry.id]
        return replace(self, refunds=refunds, exchanges=exchanges, was_paid=self.was_paid or bool(self.refunds))

    @property
    def entries(self) -> list[Refund | Exchange]:
        return [*self.refunds, *self.exchanges]

    @property
    def current(self) -> Order:
        """The order as its customer should see it."""
        return self.order.model_copy(update={"status": "cancelled"}) if self.cancelled else self.order

    @cached_property
    def lines(self) -> dict[str, Item]:
        return {item.id: item for item in self.order.items}

    @cached_property
    def shares(self) -> dict[str, Decimal]:
        return item_shares(self.order)

    @cached_property
    def standing(self) -> list[Refund]:
        return [refund for refund in self.refunds if refund.stands]

    def units_of(self, refund: Refund) -> Units:
        whole = {name: self.lines[name].quantity if name in self.lines else 1 for name in refund.item_ids}
        return whole | refund.quantities

    # What the shop's own records say

    def _cost(self, item: Item, units: int) -> Decimal:
        return first_units(self.shares[item.id], units, item.quantity, self.order.currency)

    def _shop_units(self, item: Item) -> int:
        share = self.shares[item.id]
        # A unit's price is rounded, and may be up to a coin short of an even part of its line.
        slack = smallest_coin(self.order.currency) * (item.quantity - 1)
        covered = int((item.refunded * item.quantity + slack) / share) if share and item.refunded else 0
        return min(item.refunded_units or covered, item.quantity)

    def _shop_amount(self, item: Item) -> Decimal:
        return item.refunded or self._cost(item, item.refunded_units)

    @property
    def _fees_in_unit_counts(self) -> Decimal:
        """Units that the record only counts are taken at their price, but kefu may have paid less for them."""
        if not self.order.refunded:
            return ZERO
        counted = {item.id for item in self.order.items if item.refunded_units and not item.refunded}
        return sum((one.fee for one in self.standing if one.item_ids and counted.issuperset(one.item_ids)), ZERO)

    @cached_property
    def shop_figures(self) -> ShopFigures:
        order = self.order
        by_line = sum(map(self._shop_amount, order.items), ZERO)
        amount = max(order.refunded, by_line - self._fees_in_unit_counts)
        units = {item.id: count for item in order.items if (count := self._shop_units(item))}
        if order.status == "refunded":
            amount = max(order.total - sum(marked.amount for marked in order.marked_refunds), order.refunded)
        return ShopFigures(amount=amount, units=units)

    @property
    def snapshot(self) -> ShopFigures:
        """The shop's record as it stands, for a refund to keep."""
        order = self.order
        unshipped = tuple(item.id for item in order.items if not has_shipped(order, item))
        sale = Sale(
            items=order.items,
            total=order.total,
            shipping=order.shipping,
            owed=order.owed,
            tax=order.tax,
            unshipped=unshipped,
        )
        return self.shop_figures.model_copy(update={"sale": sale})

    # Which of kefu's refunds those records include

    def _room_for(self, refund: Refund) -> bool:
        """Whether the shop's figure could hold this refund, after what it puts down to other lines."""
        others = (self._shop_amount(item) for item in self.order.items if item.id not in refund.item_ids)
        room = self.shop_figures.amount + self._fees_in_unit_counts - sum(others)
        return not refund.item_ids or room >= refund.amount

    def is_marked(self, refund: Refund) -> bool:
        """Whether the shop has it under kefu's id. `without_marked` has then taken it out of the shop's figures."""
        return any(marked.id == refund.id for marked in self.order.marked_refunds)

    def _may_be_shown(self, refund: Refund) -> bool:
        if self.is_marked(refund):
            return False
        return refund.status in ("held", "submitted", "approved", "paid") and self._room_for(refund)

    def _is_shown(self, refund: Refund) -> bool:
        """Only whole lines that both have refunded prove it. A figure that merely matches may be another refund."""
        lines = [(self.lines.get(name), units) for name, units in self.units_of(refund).items()]
        same_lines = lines and all(item and units == item.quantity and self._shop_amount(item) for item, units in lines)
        return self._may_be_shown(refund) and bool(same_lines)

    def _shown_amount(self, test: Callable[[Refund], bool]) -> Decimal:
        sent = [(one.amount, (one.shop_figures or ShopFigures()).amount) for one in self.refunds if test(one)]
        return _overlap(self.shop_figures.amount, sent)

    def _gone(self, item: Item, test: Callable[[Refund], bool]) -> int:
        theirs = self.shop_figures.units.get(item.id, 0)
        sent = [
            (
                Decimal(self.units_of(one).get(item.id, 0)),
                Decimal((one.shop_figures or ShopFigures()).units.get(item.id, 0)),
            )
            for one in self.refunds
            if theirs and test(one)
        ]
        return min(self.refunded_units[item.id] + theirs - int(_overlap(Decimal(theirs), sent)), item.quantity)

    # Money

    @property
    def paid(self) -> Decimal:
        """An order that the shop cancelled may never have been paid for, unless a refund of it shows that it was."""
        if self.order.status == "cancelled" and not (self.refunds or self.was_paid):
            return ZERO
        return ZERO if self.order.payment == "unpaid" else self.order.total

    def least_paid_back(self, sent: Sequence[Refund]) -> Decimal:
        """The least that can have gone back in all, if the shop has paid these of kefu's refunds."""
        unproven = [refund for refund in sent if not self._is_shown(refund)]
        may_be_the_same = self._shown_amount(lambda refund: refund in unproven and self._may_be_shown(refund))
        return self.shop_figures.amount + sum(refund.amount for refund in unproven) - may_be_the_same

    def _balance(self, test: Callable[[Refund], bool]) -> Decimal:
        outside = self.shop_figures.amount - self._shown_amount(test)
        return max(self.paid - outside - sum(refund.amount for refund in self.standing), ZERO)

    @cached_property
    def balance(self) -> Decimal:
        """The most that can be left of what was paid."""
        return self._balance(self._may_be_shown)

    @cached_property
    def sure_balance(self) -> Decimal:
        """The least."""
        return self._balance(self._is_shown)

    @property
    def _granted_loosely(self) -> Decimal:
        return sum((one.amount for one in self.standing if one.kind == "granted" and not one.item_ids), ZERO)

    @property
    def kept(self) -> Decimal:
        """What the shop has kept of the price of units that came back, such as its return fee."""
        theirs = (item for item in self.order.items if not self.refunded_units[item.id])
        short = sum(max(self._cost(item, self._shop_units(item)) - self._shop_amount(item), ZERO) for item in theirs)
        return max(short + sum(refund.fee for refund in self.standing) - self._granted_loosely, ZERO)

    def worth(self, units: Units) -> Decimal:
        """What was paid for the next units of these lines, less any part of it that the shop has given back."""
        total = ZERO
        for name, count in units.items():
            item, gone = self.lines[name], self.lines[name].quantity - self.left[name]
            given = ZERO if self.refunded_units[name] else self._given_in_part(item)
            total += max(self._cost(item, gone + count) - self._cost(item, gone) - given, ZERO)
        return total

    def worth_after_exchanges(self, units: Units) -> Decimal:
        """Their `worth`, less what exchanges for cheaper goods have paid back. Exchanged units go back last."""
        swaps = [swap for one in self.exchanges if one.status == "completed" for swap in one.swaps]
        paid_back = ZERO
        for name, count in units.items():
            differences = [swap.paid - swap.new_price for swap in swaps if swap.item_id == name]
            cheaper = sorted(difference for difference in differences if difference > 0)
            staying = self.left[name] - count
            paid_back += sum(cheaper[::-1][staying : self.left[name]], ZERO)
        return max(self.worth(units) - paid_back, ZERO)

    def price_of_unit(self, item: Item, after: int) -> Decimal:
        """A unit's price as the catalogue would state it: before tax, and whether or not it is paid yet.

        It is the one that comes `after` so many more of the line than have gone back.
        """
        line, gone = line_prices(self.order)[item.id].price, item.quantity - self.left[item.id] + after
        before, with_it = (first_units(line, n, item.quantity, self.order.currency) for n in (gone, gone + 1))
        given = ZERO if after or self.refunded_units[item.id] else self._given_in_part(item)
        return max(with_it - before - given, ZERO)

    def _given_in_part(self, item: Item) -> Decimal:
        return max(item.refunded - self._cost(item, self._shop_units(item)), ZERO)

    # Units

    @cached_property
    def refunded_units(self) -> Counter[str]:
        """By kefu."""
        return sum((Counter(self.units_of(refund)) for refund in self.standing), Counter())

    @cached_property
    def left(self) -> dict[str, int]:
        """The most units of each line that can be left."""
        return {item.id: item.quantity - self._gone(item, self._may_be_shown) for item in self.order.items}

    @cached_property
    def held(self) -> Counter[str]:
        """Units in an exchange that is still open."""
        return Counter(swap.item_id for exchange in self.exchanges if exchange.is_open for swap in exchange.swaps)

    @cached_property
    def replaced(self) -> Counter[str]:
        """Units whose price or delivery date is no longer the order's, since they were exchanged."""
        done = [exchange for exchange in self.exchanges if exchange.status == "completed"]
        return Counter(
            swap.item_id for one in done for swap in one.swaps if one.after_delivery or swap.new_price != swap.paid
        )

    def are_the_last(self, units: Units) -> bool:
        """Whether nothing but free gifts would be left."""
        return all(count <= units.get(name, 0) or not self.shares[name] for name, count in self.left.items())

    # Doubts

    @property
    def was_edited(self) -> bool:
        """Whether the ledger names units that the order no longer has. They may be there under another id."""
        for refund in self.standing:
            then = [item for item in refund.sale.items if item.id in refund.item_ids] if refund.sale else []
            if any(item.id in self.lines and self.lines[item.id].quantity < item.quantity for item in then):
                return True
        swapped = {
            swap.item_id for one in self.exchanges if one.is_open or one.status == "completed" for swap in one.swaps
        }
        return not {*self.refunded_units, *swapped} <= self.lines.keys()

    def is_unclear(self, units: Units, amount: Decimal) -> bool:
        """Whether some of these units, or of this amount, may have gone back already."""
        for name, count in units.items():
            item = self.lines[name]
            if count > item.quantity - self._gone(item, self._is_shown):
                return True
            if self.refunded_units[name] and self._given_in_part(item):
                return True
        of_no_line = self.shop_figures.amount - sum(map(self._shop_amount, self.order.items))
        could_be_theirs = of_no_line > self._shown_amount(self._is_shown) or self._granted_loosely > 0
        return amount > self.sure_balance or (could_be_theirs and not self.are_the_last(units))

    def covers(self, refund: Refund) -> bool:
        """Whether a refund that has yet to reach the shop can still be paid, by all that has been learned since."""
        rest, before = self.without(refund), refund.shop_figures
        if any(count > rest.left.get(name, count) for name, count in self.units_of(refund).items()):
            return False
        if before is None:
            return refund.amount <= rest.sure_balance
        # Any doubt that there was when it was made or approved has been before a person. A new one has not.
        if (since := rest.shop_figures.amount - before.amount) <= 0:
            return refund.amount <= rest.balance
        may_be_this = since - rest._shown_amount(rest._may_be_shown) >= refund.amount and self._room_for(refund)
        return refund.amount <= rest.sure_balance and not may_be_this

    def allows(self, exchange: Exchange) -> bool:
        """Whether the goods of an exchange are still the customer's to swap."""
        gone = any(count > self.left.get(name, count) for name, count in exchange.quantities.items())
        closed = self.current.status in ("cancelled", "refunded")
        return not (gone or closed or -exchange.difference > self.balance)
