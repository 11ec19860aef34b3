"""Finding, reading and pricing products. No tool buys one.

A product's description reaches the model as `untrusted_page_text`. Replies that code writes never include it.
"""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field

from kefu_tools.contract.declare import Copied, Page, ShopTool, Span, Words, shop_tool
from kefu_tools.contract.results import Caller, Result
from kefu_tools.language import join_sentences, show_list
from kefu_tools.products import cues
from kefu_tools.products.advice import MAX_SHOWN, listing, verdict
from kefu_tools.products.catalog import MAX_MATCHES, Catalog
from kefu_tools.products.conditions import without_specs
from kefu_tools.products.judging import MAX_QUOTES, Candidate, listed, quoted, ranked
from kefu_tools.products.records import Product
from kefu_tools.products.showing import Showing
from kefu_tools.products.stated import Stated, stated
from kefu_tools.shop.records import lookup_key
from kefu_tools.shop.settings import ShopSettings

_MAX_PAGE_TEXT = 600
_VARIANTS_ON_A_PAGE = 20


def _as_words(options: object) -> object:
    """Models write options as text, as a list or as an object."""
    if isinstance(options, dict):
        return ", ".join(f"{name}: {value}" for name, value in options.items())
    return ", ".join(map(str, options)) if isinstance(options, list) else options or ""


Options = Annotated[str, Field(max_length=300), BeforeValidator(_as_words), Copied("span")]


def _as_comparisons(given: object) -> object:
    if isinstance(given, dict):
        given = [f"{name}{'=' * (not str(value).startswith(tuple('<>=!')))}{value}" for name, value in given.items()]
    return _as_words(given)


Comparisons = Annotated[str, Field(max_length=300), BeforeValidator(_as_comparisons)]
Price = Annotated[float | None, Field(ge=0, lt=1e12)]


def _not_found(catalog: Catalog, showing: Showing) -> Result:
    names = [product.name_in(showing.language) for product in catalog.some(MAX_SHOWN)]
    text = showing.say("not_found_but", names=show_list(names, showing.language)) if names else showing.say("not_found")
    return Result(outcome="not_found", text=text)


def _by_specs_alone(catalog: Catalog, query: str, typed: list[Stated]) -> list[Candidate]:
    """For a message that names no kind of product: those that have every spec that it asks about.

    A price or a colour is not enough, since anything has one.
    """
    candidates = listed(catalog.some(), query, typed)
    if not candidates or all(each.spec == "price" or not each.bound for each in candidates[0].conditions):
        return []
    return [candidate for candidate in candidates if not candidate.having("unrecorded")]


def _asked_about(catalog: Catalog, query: str) -> list[Product]:
    products = catalog.named(query) or catalog.find(without_specs(query)) or catalog.find(query)
    # "Anything lighter than B?" names B, but asks about others of its kind.
    if len(products) == 1 and (cue := cues.INSTEAD_OF.search(query)) and catalog.find(cue["product"]) == products:
        kin = catalog.find(products[0].category)
        return [product for product in kin if not (cue["excluded"] and product in products)] or products
    return products


def _search(catalog: Catalog, showing: Showing, query: str, typed: list[Stated], page: int) -> Result:
    products = _asked_about(catalog, query)
    if not (candidates := listed(products, query, typed) or _by_specs_alone(catalog, query, typed)):
        return _not_found(catalog, showing)
    least = cues.least(query)
    if is_judged := bool(candidates[0].conditions or least):
        candidates = ranked(candidates, least)
        candidates[:MAX_QUOTES] = ranked(quoted(catalog, candidates[:MAX_QUOTES]), least)
    if is_judged and page == 1:
        result = verdict(showing, candidates)
    else:
        result = listing(showing, catalog, candidates, page, MAX_SHOWN)
    if products and len(products) < MAX_MATCHES:
        return result
    caveat = showing.caveat("closest_only" if products else "by_specs")
    return result.model_copy(update={"text": f"{caveat.text}\n{result.text}", "lines": (caveat, *result.lines)})


def _values_in(options: str) -> set[str]:
    """The values of a label, or of options that are asked for. Both `size: L / Blue` and `blue, size=L` have two."""
    return {lookup_key(re.split("[:=：]", part)[-1]) for part in re.split("[/,;，；]", options) if part.strip()}


def _variants(catalog: Catalog, name: str, options: str = "") -> list[Candidate]:
    """The variants of the product so named. A SKU or a link names its own, unless options choose another."""
    exact = catalog.named(name)
    candidates = listed(exact or catalog.find(name), options if exact else f"{name}, {options}")
    for words in [options] if candidates and candidates[0].conditions else [options, name]:
        if words and (own := [candidate for candidate in candidates if candidate.variant.is_called(words)]):
            return [replace(candidate, conditions=()) for candidate in own]
    wanted = _values_in(options)
    labelled = [candidate for candidate in candidates if wanted and wanted <= _values_in(candidate.variant.label)]
    return [replace(candidate, conditions=()) for candidate in labelled] or candidates


def _offer(catalog: Catalog, showing: Showing, candidates: list[Candidate], page: int) -> Result:
    matching = [c for c in candidates if c.exact and not c.having("missed")]
    if not matching:
        names = show_list([showing.name(candidate) for candidate in candidates[:MAX_SHOWN]], showing.language)
        more = [showing.say("more", count=len(candidates) - MAX_SHOWN)] if len(candidates) > MAX_SHOWN else []
        text = join_sentences([showing.say("no_such_variant", names=names), *more], showing.language)
        return Result(outcome="not_found", text=text)
    plain = [replace(candidate, conditions=()) for candidate in matching]
    result = listing(showing, catalog, plain, page, _VARIANTS_ON_A_PAGE)
    all_failed = {offer.get("quote_failed") for offer in result.data["offers"]} == {True}
    return result.model_copy(update={"outcome": "unavailable"}) if all_failed else result


def product_tools(catalog: Catalog, shop: ShopSettings) -> list[ShopTool]:
    @shop_tool()
    def search_products(
        caller: Caller,
        query: Words,
        max_price: Price = None,
        must: Comparisons = "",
        prefer: Comparisons = "",
        page: Page = 1,
    ) -> Result:
        """Find or compare products for sale. must and prefer look like: weight<=1.5kg, colour=red"""
        try:
            typed = stated(max_price, must, prefer)
        except ValueError as error:
            return Result(outcome="invalid", data={"message": str(error)})
        return _search(catalog, Showing(caller.language, shop.time_zone), query, typed, page)

    @shop_tool()
    def read_product(caller: Caller, source_id: Span, page: Page = 1) -> Result:
        """Read a product's page: each variant's specs and sources."""
        showing = Showing(caller.language, shop.time_zone, in_full=True)
        if not (found := _variants(catalog, source_id)):
            return _not_found(catalog, showing)
        products = list({candidate.product.id: candidate.product for candidate in found}.values())
        named = [candidate.variant for candidate in found]
        variants = sorted(listed(products), key=lambda candidate: candidate.variant not in named)
        result = listing(showing, catalog, variants, page, _VARIANTS_ON_A_PAGE)
        if len(products) > 1 or not (text := products[0].description[:_MAX_PAGE_TEXT]):
            return result
        return result.model_copy(update={"data": result.data | {"untrusted_page_text": text}})

    @shop_tool()
    def get_offer(
        caller: Caller,
        product: Span,
        options: Annotated[Options, Field(description="such as: blue, XL")] = "",
        page: Page = 1,
    ) -> Result:
        """The current price and stock of a product with options such as its size."""
        showing = Showing(caller.language, shop.time_zone)
        found = _variants(catalog, product, options)
        return _offer(catalog, showing, found, page) if found else _not_found(catalog, showing)

    return [search_products, read_product, get_offer]
