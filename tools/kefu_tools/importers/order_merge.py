"""One order, from all of its rows and from what is already stored."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.contacts import GUESTS, phone_as_id
from kefu_tools.importers.order_amounts import NOTHING
from kefu_tools.importers.order_items import as_items, item_lines, listed_goods, matched, worth
from kefu_tools.importers.order_lines import CLOSED, PROGRESSION, SENT, Goods, Line, Warn
from kefu_tools.importers.order_pricing import tax_on_goods, with_closed_lines_priced, with_stated_refund
from kefu_tools.importers.parcels import check_signing, joined, parcels_by_key, with_parcels
from kefu_tools.shop.records import Item, Order, Parcel, lookup_key
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.shares import item_shares


def _stage_of(goods: Sequence[Goods]) -> str | None:
    """The order's, from its lines' own."""
    stages = {g.stage for g in goods if g.stage}
    if not (live := stages.difference(CLOSED)):
        paid_back = any(g.after_sales == "refunded" or g.refunded for g in goods)
        return "refunded" if stages and paid_back else max(stages, key=PROGRESSION.index, default=None)
    return "partly_shipped" if "paid" in live and live.intersection(SENT) else min(live, key=PROGRESSION.index)


class OrderMerge:
    """A field that the files leave out keeps its stored value."""

    def __init__(
        self, lines: Sequence[Line], said: dict[str, Any], stored: Order | None, settings: ShopSettings, warn: Warn
    ) -> None:
        self._lines = lines
        self._stored = stored
        self._settings = settings
        self._warn = warn
        self._place = next((line for line in lines if not line.detail), lines[0]).place
        self._said = said
        self._listing = item_lines(lines)
        self._adds_up = any(line.whole for line in self._listing or lines) and "total" not in self._said

    def order(self) -> Order | None:
        """None if it is a guest's who left no way to be known."""
        if not (customer := self._customer()):
            self._warn(f"{self._place} (order {self._said['id']})", "passed over, as it has no customer or contact")
            return None
        stored = self._stored.items if self._stored else ()
        goods = self._goods()
        # An export that was filtered may hold only some of an order's sub-orders.
        in_part = bool(goods) and all(line.whole for line in self._listing) and len(goods) < len(stored)
        known = matched(goods, stored, complete=not in_part)
        shipping = self._shipping(goods, in_part)
        stage = self._stage(goods, in_part)
        total, owed = self._total(goods, shipping, stage, in_part)
        if stage in CLOSED:
            owed = NOTHING
        elif stage in SENT and self._said["on_delivery"]:
            owed = total
        elif stage == "unpaid" or (owed >= total > 0 and stage not in (*SENT, "unknown")):
            stage, owed = "unpaid", NOTHING
        owed = min(owed, total)
        if stage == "cancelled":  # Its lines are closed with it, and may never have been paid for.
            goods = [g._replace(stage=None) for g in goods]
        items = as_items(goods, max(total - shipping, NOTHING), stored, known) if goods else list(stored)
        items = self._with_shipping_states(items, goods, stage)
        if in_part:
            items = list(({item.id: item for item in stored} | {item.id: item for item in items}).values())
        tax = tax_on_goods(self._said, items, total - shipping, self._currency())
        order = Order(
            id=self._stored.id if self._stored else self._said["id"],
            customer_id=customer,
            status="shipped" if stage == "partly_shipped" else stage,
            total=total - owed,
            owed=owed,
            currency=self._currency(),
            items=tuple(items),
            shipping=min(shipping, total - owed) if 0 < owed < total else shipping,
            tax=self._stored.tax if tax is None and self._stored else tax or NOTHING,
            placed_at=self._field("placed_at", None),
            signed_at=max(
                (line.signed_at for line in self._lines if line.signed_at and not self._on_parcel(line)),
                default=self._stored.signed_at if self._stored else None,
            ),
            address=self._field("address", ""),
            email=self._field("email", "") or (customer if "@" in customer else ""),
            phone=self._said.get("phone") or self._said.get("buyer_phone") or self._field("phone", ""),
            payment_method=next(
                (line.payment_method for line in self._lines if line.payment_method), self._field("payment_method", "")
            ),
        )
        self._check(order)
        order = with_parcels(self._with_refunds(order), self._parcels(order.id))
        return order.model_copy(update={"shipped_at": self._dispatch(order)})

    def _dispatch(self, order: Order) -> datetime | None:
        """When the last parcel left. A time on an order that has yet to ship is a plan, or a dispatch called off."""
        times = [line.shipped_at for line in self._lines if line.shipped_at]
        if times and (order.shipment == "shipped" or order.status == "refunded"):
            return max(times)
        return self._stored.shipped_at if self._stored else None

    def _field(self, name: str, default: Any) -> Any:
        value = self._said.get(name)
        return getattr(self._stored, name, default) if value is None else value

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self._place}: order {self._said['id']} {cause}.")

    def _customer(self) -> str:
        """A guest is known by an e-mail address, or else by a phone number."""
        phones = (phone_as_id(self._said.get(name, "")) for name in ("buyer_phone", "phone"))
        contact = self._said.get("email") or next(filter(None, phones), "")
        known = self._stored.customer_id if self._stored else ""
        customer: str = (
            self._said.get("customer_id") or (contact if known.lower() in GUESTS else "") or known or contact
        )
        if not (customer or self._said.get("may_be_guest")):
            raise self._error(
                "has no customer. Fill it in, or name its column with --map customer_id=HEADER. "
                "A file of items is imported with, or after, its file of orders"
            )
        return customer

    def _currency(self) -> str:
        named: str | None = self._said.get("currency") or self._said.get("usual_currency")
        return named or (self._stored or self._settings).currency

    def _goods(self) -> list[Goods]:
        stored = self._stored.items if self._stored else ()
        stated, shipping = self._said.get("total"), self._field("shipping", NOTHING)
        paid = None if stated is None else max(stated - shipping, NOTHING)
        discount = self._said.get("discount") or NOTHING
        goods = listed_goods(self._listing, paid, discount, self._settings.policy.excludes, self._warn)
        after_sales = self._said.get("after_sales")
        if len(stored) > 1 and worth(goods) is None:
            self._said["after_sales"] = after_sales or (goods[0].after_sales if goods else None)
            return []  # The stored ones came from a file that says more than this one.
        # An open claim is kept on a line, so it needs one.
        if not (goods or stored) and ("item_summary" in self._said or after_sales in ("open", "partly_refunded")):
            return [Goods(self._said.get("item_summary", ""))]
        if self._said.get("refunded"):
            goods = with_stated_refund(goods, self._said["refunded"])
        refunded = self._said.get("refunded") or NOTHING
        if self._stored and all(line.detail for line in self._lines):
            # A sheet of items that comes after its sheet of orders.
            refunded, paid = refunded or self._stored.refunded, paid or self._stored.total - shipping
        return with_closed_lines_priced(goods, refunded, paid, self._currency())

    def _shipping(self, goods: Sequence[Goods], in_part: bool) -> Decimal:
        own = [g.shipping for g in goods if g.shipping is not None]
        shipping: Decimal = self._field("shipping", NOTHING)
        if (subtotal := self._said.get("net_subtotal")) is not None:
            off_the_goods = sum((g.unit_price or 0) * g.quantity for g in goods) - subtotal
            if (self._said.get("discount") or 0) - off_the_goods == shipping:
                return NOTHING  # Shopify lists the shipping that a code made free.
        return sum(own, NOTHING) if own and not in_part and self._said.get("shipping") is None else shipping

    def _total(self, goods: Sequence[Goods], shipping: Decimal, stage: str, in_part: bool) -> tuple[Decimal, Decimal]:
        """What the order costs, and how much of that is still owed."""
        stored, listed, owed = self._stored, worth(goods), self._said.get("owed") or NOTHING
        if self._said.get("total") is not None:
            return self._said["total"], owed
        if "total" in self._said:
            raise self._error("has an empty total")
        detail = all(line.detail for line in self._lines)
        if self._adds_up:
            # Lines with no shipping of their own may be only part of a total that a sheet of orders gave.
            more_in_it = (detail or shipping > 0) and all(g.shipping is None for g in goods)
            stays = in_part or (stored is not None and more_in_it and (listed or 0) <= stored.total + stored.owed)
        else:
            stays = detail
        if stored and (stays or listed is None):
            return stored.total + stored.owed, stored.owed if self._said.get("owed") is None else owed
        if listed is None and not (self._adds_up and stage in CLOSED):
            raise self._error("has no total. Name the column of what was paid with --map total=HEADER")
        if not self._adds_up:
            self._warn(self._place, "no column has the total paid, so it is the items plus shipping, less any discount")
        return max((listed or NOTHING) + shipping - (self._said.get("discount") or NOTHING), NOTHING), owed

    def _stage(self, goods: Sequence[Goods], in_part: bool) -> str:
        stored = self._stored.status if self._stored else None
        stage: str | None = self._said.get("status")
        if stage is None and "status" in self._said:
            raise self._error("has an empty status")
        if stage is None and not in_part:
            stage = _stage_of(goods or [g for line in self._listing for g in line.goods])
        if stage == "unknown" and stored not in (None, "unpaid"):
            stage = stored
        if stage in ("paid", "shipped") and _stage_of(goods) == "partly_shipped":
            return "partly_shipped"
        signed = any(line.signed_at and not line.parcels for line in self._lines)
        stage = stage or stored or "unknown"
        if signed and stage in ("unknown", "paid", "shipped"):
            return "delivered"
        if stage == "unknown" and not any(line.parcels for line in self._lines):
            self._warn(
                self._place, "no column has the status of its shipping, so a change or a refund goes to a person"
            )
        return stage

    def _with_shipping_states(self, items: list[Item], goods: Sequence[Goods], stage: str) -> list[Item]:
        """Lines have a state of their own only while their order is partly shipped."""
        if stage != "partly_shipped":
            if self._said.get("status") is None and not any(g.stage for g in goods):
                return items
            # A doubt about what had shipped is over too.
            return [
                i if i.shipped is None else i.model_copy(update={"shipped": None, "disputed": False}) for i in items
            ]
        if not goods and any(item.shipped is not None for item in items):
            return items
        stages = [g.stage for g in goods]
        if not {"shipped", "delivered"}.intersection(stages):
            stages = [own if own == "paid" and len(set(stages)) > 1 else "partly_shipped" for own in stages]
        changed = []
        for item, own in zip(items, stages or ["partly_shipped"] * len(items), strict=True):
            if unclear := own == "partly_shipped":
                self._warn(self._place, "the file does not say which units have shipped, so a return goes to a person")
            changed.append(item.model_copy(update={"shipped": own in SENT, "disputed": item.disputed or unclear}))
        return changed

    def _with_refunds(self, order: Order) -> Order:
        stated, after_sales = self._said.get("refunded") or NOTHING, self._said.get("after_sales")
        items = order.items
        if after_sales:
            disputed = after_sales == "open" or (after_sales == "partly_refunded" and not stated)
            items = tuple(
                i.model_copy(update={"disputed": disputed or (i.disputed and i.shipped is True)}) for i in items
            )
        if any(item.disputed and item.shipped is None for item in items):
            self._warn(self._place, "a claim is open on the platform, so kefu leaves its refund to a person")
        by_line = NOTHING
        if order.status != "cancelled" and any(item.refunded or item.refunded_units for item in items):
            shares = item_shares(order)
            by_line = sum((i.refunded or shares[i.id] * i.refunded_units / i.quantity for i in items), NOTHING)
        before = self._stored.refunded if self._stored else NOTHING
        if stated or (before and "refunded" in self._said):
            # The order's own figure is believed over an estimate from its lines' prices.
            by_line = sum((item.refunded for item in items), NOTHING)
        all_gone = bool(items) and all(item.refunded_units == item.quantity and not item.refunded for item in items)
        in_full = (after_sales == "refunded" or (all_gone and order.status != "cancelled")) and not stated
        refunded = max(order.total if in_full else stated, by_line.quantize(NOTHING), before)
        status = "refunded" if 0 < order.total <= refunded and order.status != "cancelled" else order.status
        return order.model_copy(update={"items": items, "refunded": refunded, "status": status})

    def _on_parcel(self, line: Line) -> bool:
        return any(other.parcels and other.signed_at == line.signed_at for other in self._lines)

    def _parcels(self, order_id: str) -> dict[str, Parcel]:
        parcels = stored = parcels_by_key(self._stored)
        if any(line.parcels for line in self._lines):
            # A number that no tracking was ever found for, and that the export has dropped, was a mistake.
            parcels = {key: parcel for key, parcel in stored.items() if parcel.status != "unknown"}
        for line in self._lines:
            for number, carrier, url in line.parcels:
                parcel = Parcel(
                    number=number,
                    order_id=order_id,
                    carrier=carrier,
                    status="signed" if line.signed_at else "unknown",
                    signed_at=line.signed_at,
                    url=url,
                )
                key = lookup_key(number)
                parcels[key] = joined(parcels.get(key) or stored.get(key), parcel)
        return parcels

    def _check(self, order: Order) -> None:
        if 0 < order.total < order.shipping:
            raise self._error(f"has shipping of {order.shipping}, more than its total of {order.total}")
        for line in self._lines:
            check_signing(line.place, line.signed_at, order)
