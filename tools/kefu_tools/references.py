"""Find what a message refers to among one shop's orders, products and articles."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from kefu_tools.addresses.slots import find_address
from kefu_tools.contract.references import GOODS_MASK, NUMBER_MASK, Article, LessonMatch, ListedOrder, Mentions
from kefu_tools.contract.results import Caller, Result
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.language import say, show_list
from kefu_tools.mentions.goods import NamedGoods, find_goods
from kefu_tools.orders.references import ask_which, latest_orders, listed_orders, named_items, numbered_orders, total_of
from kefu_tools.products.naming import codes
from kefu_tools.products.records import Product
from kefu_tools.store.store import Store
from kefu_tools.teaching.masking import without_details
from kefu_tools.teaching.taught import Taught

_MOST_PRODUCTS, _MOST_ARTICLES = 6, 8


@dataclass(frozen=True)
class ShopReferences:
    """The `References` of a shop. It has no `knowledge` if the search of articles is turned off."""

    store: Store
    knowledge: Knowledge | None
    taught: Taught

    def orders(self, caller: Caller, also: Sequence[str] = ()) -> Sequence[ListedOrder]:
        return listed_orders(self.store, caller, also)

    def ask_which(self, caller: Caller, orders: Sequence[ListedOrder]) -> Result:
        return ask_which(self.store, caller, orders)

    def total_of(self, caller: Caller, order_ids: Sequence[str]) -> Result | None:
        return total_of(self.store, caller, order_ids)

    def mentions(self, caller: Caller, text: str, products_in_focus: Sequence[str] = ()) -> Mentions:
        text = unicodedata.normalize("NFKC", text)
        latest = latest_orders(self.store, caller)
        by_number = numbered_orders(self.store, caller, text, latest)
        address = find_address(text) or ""  # A postcode looks like an order's number.
        by_number = {number: order for number, order in by_number.items() if order or number not in address}
        for number in sorted(by_number, key=len, reverse=True):
            text = re.sub(rf"(?<!\d){re.escape(number)}(?!\d)", NUMBER_MASK, text)
        numbered = tuple(dict.fromkeys(order.id for order in by_number.values() if order))

        named = named_items([item for order in latest for item in order.items], text)
        orders_by_place: dict[NamedGoods, list[str]] = {}
        for item, place in sorted(named, key=lambda pair: pair[1].start):
            orders_by_place.setdefault(place, []).extend(order.id for order in latest if item in order.items)
        # Goods that a numbered order has are those of that order.
        described = [tuple(dict.fromkeys(ids)) for ids in orders_by_place.values() if not set(ids) & set(numbered)]

        products, product_places = self._named_products(text, products_in_focus)
        return Mentions(
            masked=_masked(text, [*orders_by_place, *product_places]),
            numbered=numbered,
            described=tuple(dict.fromkeys(described)),
            unknown=tuple(number for number, order in by_number.items() if order is None),
            products=tuple(product.name_in(caller.language) for product in products),
        )

    def product_names(self, caller: Caller, skus: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(product.name_in(caller.language) for product in self._products_with(skus)))

    def range_of_products(self, caller: Caller) -> Result | None:
        names = [product.name_in(caller.language) for product in self.store.catalog.some(_MOST_PRODUCTS)]
        if not names:
            return None
        return Result(text=say(caller.language, "products.our_range", names=show_list(names, caller.language)))

    def own_question(self, text: str) -> bool:
        return self.knowledge is not None and self.knowledge.own_question(text) is not None

    def articles(self, caller: Caller, query: str, *, only_close: bool) -> list[Article]:
        if self.knowledge is None:
            return []
        hits = self.knowledge.search(query, k=_MOST_ARTICLES, abstain=only_close, language=caller.language)
        articles = []
        for hit in hits:
            # A title finds its own passage first, unless other passages share it.
            is_title_unique = sum(other.title == hit.title for other in hits) == 1
            articles.append(Article(hit.title, hit.text, hit.title if is_title_unique else hit.text))
        return articles

    def pattern_of(self, caller: Caller, text: str) -> str:
        """The text as a lesson has it: with its ids, contact details and goods masked."""
        text = without_details(text)
        orders = latest_orders(self.store, caller) if caller.customer else []
        bought = named_items([item for order in orders for item in order.items], text)
        return _masked(text, [*(place for _, place in bought), *self._named_products(text, ())[1]])

    def lesson_like(self, caller: Caller, text: str) -> LessonMatch | None:
        if not self.taught.has_lessons() or not (found := self.taught.likeliest(self.pattern_of(caller, text))):
            return None
        answer, probability = found
        return LessonMatch(probability=probability, **{answer.kind: answer.name})

    def _products_with(self, skus: Sequence[str]) -> list[Product]:
        return [product for sku in skus for product, _ in self.store.catalog.variants(sku)]

    def _named_products(self, text: str, in_focus: Sequence[str]) -> tuple[list[Product], list[NamedGoods]]:
        """Those that the text names, or whose kind it does, and where."""
        catalog = self.store.catalog
        products, places = [], []
        for product in catalog.find(text)[:_MOST_PRODUCTS]:
            names = [product.name, product.name_en, product.category, *product.keywords.split()]
            if own := [place for name in names if (place := find_goods(text, name))]:
                products.append(product)
                places += [place for place in own if place.clear]
        if not products and codes(text):
            for category in {product.category for product in self._products_with(in_focus)}:
                relatives = catalog.find(f"{category} {text}")
                if len(relatives) < len(catalog.find(category)):
                    products += relatives
        return products, places


def _masked(text: str, places: Sequence[NamedGoods]) -> str:
    """The text with one mask for each stretch, or for each group of stretches that overlap."""
    masked, position = "", 0
    for place in sorted(places, key=lambda place: place.start):
        if place.start >= position:
            masked += text[position : place.start] + GOODS_MASK
        position = max(position, place.end)
    return masked + text[position:]
