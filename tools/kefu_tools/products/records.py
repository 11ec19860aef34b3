"""Products. Prices, specs and stock belong to a variant, never to the product as a whole."""

import re
from typing import Annotated

from pydantic import AwareDatetime, Field

from kefu_tools.contract.results import Record
from kefu_tools.language import Language, built_in
from kefu_tools.shop.records import Money, lookup_key

Link = Annotated[str, Field(pattern=r"^https?://\S+$")]
_BETWEEN_TAGS = re.compile(r"[,;|>，；、]|(?<=[\u3400-\u9fff])\s|\s(?=[\u3400-\u9fff])")


def _tag_key(tag: str) -> str:
    return re.sub(r"[\W_]", "", lookup_key(tag))


class Offer(Record):
    """`stock` is a count, True or False where only availability is known, or None where nothing is."""

    price: Money
    currency: str
    stock: int | bool | None = None
    at: AwareDatetime

    @property
    def sold_out(self) -> bool:
        return self.stock is not None and self.stock <= 0


class Datasheet(Record):
    """What one source said of a variant, and when. Specs are as written, such as `{"weight": "1.42 kg"}`."""

    specs: dict[str, str] = {}
    url: Link | None = None
    at: AwareDatetime


class Variant(Offer, Datasheet):
    """One thing that can be bought, as its own page lists it. `other_sources` may disagree with that page."""

    sku: str
    label: str = ""
    other_sources: tuple[Datasheet, ...] = ()

    @property
    def sources(self) -> tuple[Datasheet, ...]:
        return (self, *self.other_sources)

    def is_called(self, name: str) -> bool:
        """Whether this is its SKU, its label, both of them, or its link."""
        names = (self.sku, self.label, f"{self.sku} {self.label}", self.url)
        return lookup_key(name) in [lookup_key(own) for own in names if own]


class Product(Record):
    """`keywords` are other names that search finds it by. `description` is page text, and is not trusted."""

    id: str
    name: str
    name_en: str = ""
    category: str = ""
    keywords: str = ""
    description: str = ""
    variants: tuple[Variant, ...] = Field(min_length=1)

    def name_in(self, language: Language) -> str:
        return self.name_en if built_in(language) == "en" and self.name_en else self.name

    def code_of(self, variant: Variant) -> str:
        """What names this variant alone: its SKU, with its label if another variant shares the SKU."""
        shared = sum(other.sku == variant.sku for other in self.variants) > 1
        return f"{variant.sku} {variant.label}" if shared else variant.sku

    def is_tagged(self, tag: str) -> bool:
        """Whether a category or a keyword is this, whatever the case and hyphens: `Final Sale` is `final-sale`."""
        own = _BETWEEN_TAGS.split(f"{self.category},{self.keywords}")
        return _tag_key(tag) in filter(None, map(_tag_key, own))
