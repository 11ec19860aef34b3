"""The demo shop's products, and ways to change what it says of laptop C. Links are on a reserved example domain."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from kefu_tools.contract.errors import SettingsError
from kefu_tools.products.catalog import Catalog
from kefu_tools.products.records import Datasheet, Offer, Product, Variant
from kefu_tools.shop.demo import demo_orders

Variation = Literal["sold_out", "price_rise", "two_weights", "quote_timeout"]

_SITE = "https://shop.example.com/products"
_LAPTOP_C = "C-16-512"
# Each laptop's weight, and the price of each size of memory.
_LAPTOPS = {"A": ("1.35 kg", {8: 5499, 16: 6299}), "B": ("1.80 kg", {16: 5799}), "C": ("1.42 kg", {16: 5999})}
# Keywords and specs of the goods in the demo's orders, which give their names and prices.
_GOODS = {
    "S10-PRO": ("扫地机器人 吸尘器 cleaner", {"suction": "6000 Pa", "battery life": "180 min", "weight": "3.6 kg"}),
    "KB-87": ("", {"weight": "850 g"}),
    "AIR-3": ("", {"noise": "32 dB", "power": "38 W"}),
    "SPK-M": ("音响", {"battery life": "12 h", "weight": "560 g"}),
    "LAMP-2": ("", {"power": "12 W"}),
    "PWR-20": ("移动电源", {"capacity": "20000 mAh", "weight": "420 g"}),
    "KET-1": ("烧水壶 热水壶", {"capacity": "1.5 L", "power": "1800 W"}),
    "TV-75": ("电视机 television", {"screen": "75 inch"}),
    "FRUIT-C": ("水果 樱桃 fruit cherries", {"weight": "1 kg"}),
    "NEB-ANC": ("earphones headset", {"battery life": "30 h", "weight": "250 g"}),
}
# For goods that can be exchanged: what each variant adds to the SKU, its label, and what it adds to the price.
_COLOURS = {"KET-1": [("", "黑色/black", 0), ("-W", "白色/white", 0), ("-S", "不锈钢/steel", 30)]}


def _variant(sku: str, price: Decimal, specs: dict[str, str], now: datetime, label: str = "") -> Variant:
    url = f"{_SITE}/{sku.lower()}"
    return Variant(sku=sku, label=label, price=price, currency="CNY", stock=True, specs=specs, url=url, at=now)


def _laptop(letter: str, now: datetime) -> Product:
    weight, prices = _LAPTOPS[letter]
    variants = []
    for size, price in prices.items():
        specs = {"memory": f"{size} GB", "storage": "512 GB", "weight": weight}
        variants.append(_variant(f"{letter}-{size}-512", Decimal(price), specs, now, f"{size} GB/512 GB"))
    return Product(
        id=f"laptop-{letter.lower()}",
        name=f"笔记本 {letter}",
        name_en=f"Laptop {letter}",
        category="笔记本电脑",
        keywords="轻薄本 notebook computer ultrabook",
        description=f"From ¥{min(prices.values()):,}." if len(prices) > 1 else "",
        variants=tuple(variants),
    )


def add_demo_products(catalog: Catalog, now: datetime) -> None:
    catalog.save(_laptop(letter, now) for letter in _LAPTOPS)
    catalog.save(
        Product(
            id=item.id,
            name=item.name,
            name_en=item.name_en,
            keywords=_GOODS[item.id][0],
            variants=tuple(
                _variant(item.id + suffix, item.unit_price + extra, _GOODS[item.id][1], now, label)
                for suffix, label, extra in _COLOURS.get(item.id, [("", "", 0)])
            ),
        )
        for order in demo_orders(now)
        for item in order.items
        if item.id in _GOODS
    )


def _time_out_for_c(variant: Variant) -> Offer:
    if variant.sku == _LAPTOP_C:
        raise TimeoutError
    return variant


def vary_laptop_c(catalog: Catalog, variation: Variation) -> None:
    """Change one observation. A timeout lasts as long as this `Catalog`; the others are saved."""
    match variation:
        case "sold_out":
            catalog.update(_LAPTOP_C, stock=0)
        case "price_rise":
            catalog.update(_LAPTOP_C, price=6299)
        case "two_weights":
            listed = catalog.named(_LAPTOP_C)[0].variants[0]
            sheet = Datasheet(specs={"weight": "1.62 kg"}, url="https://maker.example.com/laptop-c", at=listed.at)
            catalog.update(_LAPTOP_C, other_sources=[sheet])
        case "quote_timeout":
            catalog.quotes = _time_out_for_c
        case _:
            raise SettingsError(f"No variation {variation}: use sold_out, price_rise, two_weights or quote_timeout.")
