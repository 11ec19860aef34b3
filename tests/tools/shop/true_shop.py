"""A shop that keeps the truth about one order, and tells kefu only what its exports show."""

from collections import Counter
from decimal import Decimal

CENT = Decimal("0.01")
HEADER = (
    "order_id,customer_id,payment_status,fulfillment_status,total,shipping,refunded,signed_at,"
    "item_id,item_name,unit_price,quantity,item_discount,item_tax,item_refunded_units,item_status"
)


class TrueShop:
    """It does whatever kefu tells it to. Its webhook and its payer of files each know only their own ids."""

    def __init__(self, number, rng, **start):
        self.number = number
        self.prices = {"TEE-M": Decimal(50), "CUP": Decimal(rng.choice([0, 25, 100])), "POT": Decimal(300)}
        self.bought = Counter({sku: rng.choice([1, 2, 3]) for sku in self.prices})
        self.tax_rate, self.shipping = Decimal(rng.choice(["0", "0.08"])), Decimal(rng.choice([0, 8]))
        self.discount_rate = Decimal(rng.choice(["0", "0.1"]))
        self.is_paid, self.has_shipped = rng.choice([(False, False), (False, True), *[(True, False), (True, True)] * 3])
        self.by_line, self.shows_kefus, self.shows_net = (rng.random() < chance for chance in (0.5, 0.5, 0.3))
        self.shows_signing = True
        vars(self).update(start)
        self.payments = []  # Each refund of kefu's that was paid, as often as it was.
        self.seen, self.own_units, self.stopped, self.edited_out = set(), Counter(), set(), set()
        self.sent_out = set(self.prices) if self.has_shipped else set()

    def discount(self, sku):
        """Of one unit. The tees have none, so that another size is the same price."""
        return self.prices[sku] * self.discount_rate * (sku != "TEE-M")

    def tax(self, sku):
        return ((self.prices[sku] - self.discount(sku)) * self.tax_rate).quantize(CENT)

    def cost(self, units):
        return sum((self.prices[sku] - self.discount(sku) + self.tax(sku)) * count for sku, count in units.items())

    @property
    def collected(self):
        return self.cost(self.bought) + self.shipping if self.is_paid else 0

    @property
    def money_out(self):
        return self.cost(self.own_units) + sum(refund.amount for refund in self.payments)

    @property
    def units_out(self):
        return sum((Counter(refund.quantities) for refund in self.payments), self.own_units)

    def fits(self, amount, units):
        return self.money_out + amount <= self.collected and self.units_out + Counter(units) <= self.bought

    def has_paid(self, refund):
        return any(paid.id == refund.id for paid in self.payments)

    def pay(self, refund, route):
        if (refund.id, route) not in self.seen:
            self.seen.add((refund.id, route))
            self.payments.append(refund)
            if refund.kind == "cancellation":
                self.stopped |= set(refund.item_ids)

    def hear(self, event, data):
        lines = set(data.get("quantities", self.prices))
        if event in ("order.cancelled", "order.items_cancelled"):
            self.stopped |= lines
        elif event in ("order.reinstated", "order.items_reinstated"):
            self.stopped -= lines

    def ship(self):
        self.has_shipped = True
        self.sent_out = set(self.prices) - self.stopped - self.edited_out

    def export(self, signed_at):
        shown = self.payments if self.shows_kefus or self.shows_net else []
        gone = sum((Counter(refund.quantities) for refund in shown), self.own_units)
        refunded = self.cost(self.own_units) + sum(refund.amount for refund in shown)
        units = Counter({sku: count for sku, count in self.bought.items() if sku not in self.edited_out})
        # A net export cannot show an order that has nothing left, nor money that was for no unit.
        if self.shows_net and units - gone and refunded == self.cost(gone):
            units, gone, refunded = units - gone, Counter(), 0
        elif self.edited_out:
            refunded = max(refunded - self.cost({sku: self.bought[sku] for sku in self.edited_out}), 0)
        order = [self.number, "c1001", "paid" if self.is_paid else "pending"]
        order.append(
            "unfulfilled" if not self.has_shipped else "fulfilled" if set(units) <= self.sent_out else "partial"
        )
        order += [
            self.cost(units) + self.shipping,
            self.shipping,
            refunded,
            signed_at if self.has_shipped and self.shows_signing else "",
        ]
        rows = [
            [
                *(*order, sku, sku, self.prices[sku], count, self.discount(sku) * count, self.tax(sku) * count),
                *(gone[sku] * self.by_line, "fulfilled" if sku in self.sent_out else "pending"),
            ]
            for sku, count in units.items()
        ]
        return "\n".join([HEADER, *(",".join(map(str, row)) for row in rows)]) + "\n"
