"""Which orders and products each clause of a reply speaks of."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

from kefu_graphs.replies.grounding.evidence import Lookup, Scope
from kefu_graphs.replies.grounding.facts import Owner
from kefu_graphs.replies.grounding.figures import Figure
from kefu_graphs.replies.grounding.sentences import Clause, Sentence, read

_COMPARES = re.compile(
    r"\b(?:than|unlike|compared?|vs|versus|others?|instead|rest|both|all)\b|比(?!特)|其[他余它]|另|都", re.IGNORECASE
)
_LABEL = re.compile(r"(?:(?:number|no\.|id)(?: is|:)|单号[:为是]) ?$", re.IGNORECASE)
_SUMS_UP = re.compile(
    r"\b(?:all|both|others?|together|combined|total of)\b|合计|[总一]共|其[他余它]|另|都", re.IGNORECASE
)
_SEVERAL = re.compile(
    r"\b(?:others?|rest|each|respectively|all (?:\d|of|your|orders)|\d\d? (?:orders|of them))\b|其[他余它]|分别"
    r"|(?<!\d)[2-9] ?[单笔]",
    re.IGNORECASE,
)
_EVERY = re.compile(r"\b(?:both|all)\b|[都均]", re.IGNORECASE)
_STOPS = (".", "。", "!", "?")
# The article that opens a sentence is not Laptop A.
_ARTICLE = (
    r"(?!(?:^|(?<=: ))A "
    r"(?!(?:is|has|was|costs|weighs|starts|comes|and|or|also|only|with|at|does|meets|fits|would|in)\b)[a-z\d])"
)


@lru_cache(maxsize=64)
def _product_names(products: Scope) -> list[tuple[Owner, re.Pattern[str]]]:
    """A product goes by its whole name, or by a model code in it that no other product has."""
    codes = {product: set(re.findall(r"\b[A-Z][A-Z\d]*\b", product.name, re.ASCII)) for product in products}
    patterns = []
    for product, own in codes.items():
        shared = {code for other in products if other != product for code in codes[other]}
        names = "|".join(map(re.escape, [product.name, *(own - shared - {"GB", "TB"})]))
        patterns.append((product, re.compile(rf"{_ARTICLE}(?<![A-Za-z\d°-])(?:{names})(?![A-Za-z\d])")))
    return patterns


def _words(text: str) -> set[str]:
    """In Chinese, each pair of characters."""
    return {*re.findall("[a-z]{2,}", text.lower()), *re.findall("(?=([一-鿿]{2}))", text)}


class Scopes:
    """A clause that names none takes those of its sentence, then those of the heading above its list."""

    def __init__(self, sentences: Sequence[Sentence], lookup: Lookup) -> None:
        self._lookup = lookup
        self._products = _product_names(frozenset(name for sheet in lookup.with_variants for name in sheet.products))
        self._named = {clause: self._names(clause) for sentence in sentences for clause in sentence.clauses}
        self._orders = frozenset(owner for scope in self._named.values() for owner in scope if owner.is_order)
        self._near = dict(self._spread(sentences))

    def named(self, clause: Clause) -> Scope:
        return self._named[clause]

    def of_figures(self, clause: Clause) -> Scope:
        near = self._near[clause]
        if self._products and _COMPARES.search(clause.sentence):
            near = frozenset(owner for owner in near if owner.is_order)
        if not self._orders or any(owner.is_order for owner in self._named[clause]):
            return near
        if not any(owner.is_order for owner in near):
            if _SUMS_UP.search(clause.text):
                return near
            near |= self._orders | self._asked
        return near | self._described(clause)

    def _described(self, clause: Clause) -> Scope:
        """Orders that the sentence has spoken of with no number: "the kettle", "the rest", "2 of them"."""
        so_far = clause.sentence[: clause.end]
        if _SEVERAL.search(so_far):
            return frozenset(owner for entry in self._lookup.entries for owner in entry.sheet.names.values())
        return frozenset(self._by_goods[word] for word in _words(so_far) & self._by_goods.keys())

    @cached_property
    def _by_goods(self) -> dict[str, Owner]:
        """The words that are in the goods of one order only."""
        owners: dict[str, set[Owner]] = {}
        for owner, name in (goods for entry in self._lookup.entries for goods in entry.sheet.goods):
            for word in _words(name):
                owners.setdefault(word, set()).add(owner)
        return {word: found.pop() for word, found in owners.items() if len(found) == 1}

    def each_of(self, clause: Clause) -> list[Scope]:
        """What is said of "both" or "all three" must be true of each."""
        orders = self.named(clause) or self._asked
        if len(orders) > 1 and _EVERY.search(clause.text) and (self.named(clause) or _SEVERAL.search(clause.text)):
            return [frozenset([order]) for order in orders]
        return []

    def of_figure(self, figure: Figure, clause: Clause) -> Scope:
        """A bracket after an order's number is about that order. A refund's amount is held as strictly as its claim."""
        opened = clause.sentence.rfind("(", 0, figure.start)
        if figure.kind != "id" and opened > clause.sentence.rfind(")", 0, figure.start):
            ids = (one for one in clause.figures if one.kind == "id" and 0 <= opened - one.end < 2)
            if orders := frozenset(filter(None, map(self._lookup.order_of, ids))):
                return orders
        is_a_refund = figure.role == "price" and re.search("[Rr]efund|退款", clause.text)
        return self.of_claims(clause) if is_a_refund else self.of_figures(clause)

    def of_claims(self, clause: Clause) -> Scope:
        """A reply that names no order is about the one that the customer just named, or that was last looked up."""
        looked_up = (frozenset(entry.sheet.names.values()) for entry in self._lookup.entries)
        return self.of_figures(clause) or self._asked or next(filter(None, looked_up), frozenset())

    @cached_property
    def _asked(self) -> Scope:
        said = (figure for words in self._lookup.customer_words[-1:] for part in read(words) for figure in part.figures)
        return frozenset(filter(None, (self._lookup.order_of(figure) for figure in said if figure.kind == "id")))

    def _names(self, clause: Clause) -> Scope:
        ids = (figure for figure in clause.figures if figure.kind == "id")
        # "Its tracking number is X" is a fact about an order, and must not turn the talk to X's own.
        orders = (
            order
            for figure in ids
            if (order := self._lookup.order_of(figure))
            and (order.name == figure.unit or not _LABEL.search(clause.sentence, 0, figure.start))
        )
        products = (
            name for name, pattern in self._products if pattern.search(clause.sentence, clause.start, clause.end)
        )
        return frozenset((*orders, *products))

    def _spread(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Clause, Scope]]:
        headings: dict[int, Scope] = {}
        current: Scope = frozenset()
        on_this_line: set[Owner] = set()
        for last, sentence in zip([None, *sentences], sentences, strict=False):
            if last and sentence.line != last.line:
                on_this_line = set()
                is_under_a_title = not last.depth and not last.text.endswith(_STOPS)
                headings = {depth: scope for depth, scope in headings.items() if depth < sentence.depth}
                if not is_under_a_title:
                    current = headings[max(headings)] if headings else frozenset()
            elif not sentence.depth:
                # "It" in a new sentence can be any product, but only an order that the line has named.
                current = frozenset(owner for owner in current | on_this_line if owner.is_order)
            if not _SUMS_UP.search(sentence.clauses[0].text):
                opening = takewhile(lambda clause: not clause.text.startswith(";"), sentence.clauses)
                current = next(filter(None, map(self.named, opening)), current)
            for clause in sentence.clauses:
                current = self.named(clause) or current
                on_this_line |= current
                yield clause, current
            headings[sentence.depth] = current
