"""A seeded shop, described in the campaign's own terms so that the oracle needs none of the product's policy code."""

import random
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import make_url

from kefu import Agent
from kefu.home import Home
from kefu.settings import load_settings
from kefu.testing import Respond, ScriptedModel
from kefu_tools.products.records import Product, Variant
from kefu_tools.shop.records import Item, Order, Parcel, Refund
from kefu_tools.store.orders import StoredOrders

NOW = datetime.fromisoformat("2026-06-29T14:30:00+08:00")
STRATEGIES = ("tools", "react", "react-json", "plan", "rewoo")
# Every item is the variant `plain` of one product. These are all its variants' prices, and `gone` is sold out.
VARIANTS = {"plain": 299, "big": 3500, "small": 10, "gone": 299}
_WRITES = ("apply_refund", "exchange_items", "withdraw_refund", "open_request", "report_return")


@dataclass(frozen=True)
class Sale:
    """`signed_days_ago` is None until it is signed for. Only the first item can be perishable, or have `units`.

    `returning` starts it with a return that waits for its goods.
    """

    id: str
    customer: str
    prices: tuple[int, ...]
    total: Decimal
    shipped: bool = True
    signed_days_ago: int | None = 2
    perishable: bool = False
    units: int = 1
    returning: bool = False

    @property
    def bought(self) -> dict[str, int]:
        return {f"i{n}": 1 if n else self.units for n in range(len(self.prices))}

    def paid_for(self, units: Mapping[str, int]) -> Decimal:
        def listed(units: Mapping[str, int]) -> int:
            return sum(self.prices[int(name[1:])] * count for name, count in units.items())

        return self.total * listed(units) / listed(self.bought)

    @property
    def tracking(self) -> str:
        return f"SF{self.id[1:]}77"


def mark(customer: str) -> str:
    """Stands in each name and place of a customer's orders, so that a leak shows wherever it lands."""
    return f"<of {customer}>"


def write_for(sale_id: str) -> str:
    """The write that the races and the kills make on a plain sale. Each has two in a row, for both kinds of race."""
    return _WRITES[int(sale_id[1:]) // 2 % len(_WRITES)]


def plain_sale(number: int) -> Sale:
    """One on which the policy allows its write."""
    sale_id = f"K{number:05}"
    returning = write_for(sale_id) in ("withdraw_refund", "report_return")
    return Sale(sale_id, f"u{number}", (1999,), Decimal(1999), returning=returning)


def random_sale(rng: random.Random, number: int, customer: str) -> Sale:
    prices = tuple(rng.choice((19, 299, 1000, 1999, 3000, 3001)) for _ in range(rng.randint(1, 3)))
    units = rng.choice((1, 1, 3))
    total = sum(prices) + prices[0] * (units - 1) - Decimal(rng.choice((0, 0, 1, 1000))) / 100
    shipped = rng.random() < 0.8
    signed = rng.choice((None, 0, 1, 3, 6, 7, 7, 8, 14, 15, 15, 16, 40)) if shipped else None
    return Sale(f"K{number:05}", customer, prices, total, shipped, signed, rng.random() < 0.2, units)


def _order(sale: Sale) -> Order:
    own = mark(sale.customer)
    signed = None if sale.signed_days_ago is None else NOW - timedelta(days=sale.signed_days_ago, hours=5)
    items = tuple(
        Item(
            id=f"i{n}",
            name=f"Goods {own}",
            sku="plain",
            unit_price=Decimal(price),
            quantity=sale.bought[f"i{n}"],
            category="perishable" if sale.perishable and not n else "",
        )
        for n, price in enumerate(sale.prices)
    )
    status: Any = "signed" if signed else "in_transit"
    parcel = Parcel(number=sale.tracking, order_id=sale.id, status=status, location=own, signed_at=signed)
    return Order(
        id=sale.id,
        customer_id=sale.customer,
        status="delivered" if signed else "shipped" if sale.shipped else "paid",
        total=sale.total,
        currency="CNY",
        items=items,
        address=own,
        parcels=(parcel,) if sale.shipped else (),
    )


def _return(sale: Sale) -> Refund:
    about = {"id": f"RF{sale.id}", "order_id": sale.id, "customer_id": sale.customer, "reason": "broken"}
    money = {"item_ids": ("i0",), "amount": sale.total, "currency": "CNY"}
    state = {"kind": "quality", "status": "awaiting_return", "created_at": NOW, "updated_at": NOW}
    return Refund.model_validate(about | money | state)


def _product() -> Product:
    variants = tuple(
        Variant(sku=sku, price=Decimal(price), currency="CNY", stock=sku != "gone", at=NOW)
        for sku, price in VARIANTS.items()
    )
    return Product(id="goods", name="Goods", variants=variants)


@dataclass(frozen=True)
class World:
    sales: dict[str, Sale]
    settings: dict[str, Any]

    def agent(self, strategy: str, respond: Respond) -> Agent:
        return Agent(strategy, model=ScriptedModel(respond=respond), settings=self.settings)

    def home(self) -> Home:
        return Home(load_settings(**self.settings), empty=True)


@contextmanager
def _scratch_database(server: str | None, folder: str) -> Iterator[str]:
    if server is None:
        yield f"sqlite:///{Path(folder, 'kefu.db')}"
        return
    import psycopg

    def execute(statement: str) -> None:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(statement.encode())

    name = f"kefu_campaign_{uuid.uuid4().hex}"
    execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def open_world(sales: Sequence[Sale], server: str | None) -> Iterator[World]:
    """A new home. With `server`, its data is in a new database there, which is dropped afterwards."""
    with TemporaryDirectory() as folder, _scratch_database(server, folder) as url:
        settings = {"home": folder, "now": NOW, "database_url": url, "knowledge": {"embeddings": "none"}}
        settings["shop"] = {"requests": [{"name": "missing", "description": "Goods missing", "fields": ["what"]}]}
        world = World({sale.id: sale for sale in sales}, settings)
        with world.home() as home:
            StoredOrders(home.database).save(map(_order, sales))
            home.catalog.save([_product()])
            for sale in sales:
                if sale.returning:
                    home.store.ledger.restore(_return(sale))
        yield world
