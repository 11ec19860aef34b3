"""The things that a message can refer to: the customer's orders, the shop's products, and its help articles."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from kefu_tools.contract.results import Caller, Record, Result

# What stands for a number and for the name of goods in a masked message, as in the classifier's examples.
NUMBER_MASK, GOODS_MASK = "#", "{goods}"


class ListedOrder(Record):
    """One of the customer's orders.

    Attributes:
        label: Its text as a choice.
        gist: Its line in a small model's prompt.
        states: Its status, or "refund" if it has one under way or paid.
        marks: What sets it apart from the customer's other orders, such as "dearest".
        total: Its amount, for a sum.
        values: What the arguments of a small model's call about it may be, by name.
    """

    id: str
    label: str
    gist: str
    states: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    total: str = ""
    values: dict[str, list[Any]] = {}


class Mentions(Record):
    """What a message names.

    Attributes:
        masked: The message with a mask in place of each number and each name of goods.
        numbered: The customer's orders whose own or tracking number it gives.
        described: For each name of goods, the orders that have such goods.
        unknown: What looks like an order's number, and is none of the customer's.
        products: The names of the catalogue's products that it names.
    """

    masked: str
    numbered: tuple[str, ...] = ()
    described: tuple[tuple[str, ...], ...] = ()
    unknown: tuple[str, ...] = ()
    products: tuple[str, ...] = ()

    @property
    def orders(self) -> tuple[str, ...]:
        """Every order that it may be about."""
        return tuple(dict.fromkeys([*self.numbered, *(order for group in self.described for order in group)]))


class Article(NamedTuple):
    """A passage of a help article, and a query for which the search tool gives it first."""

    title: str
    text: str
    query: str


class LessonMatch(Record):
    """How like a lesson a message is, and the lesson's answer: an intent or, with `article`, an article's title."""

    probability: float
    intent: str = "shop_question"
    article: str = ""

    @property
    def is_sure(self) -> bool:
        return self.probability >= 0.7


class References(Protocol):
    """One shop's orders, products and articles. The graph knows no more of them than this."""

    def orders(self, caller: Caller, also: Sequence[str] = ()) -> Sequence[ListedOrder]:
        """The customer's latest orders, newest first, and `also` these."""

    def mentions(self, caller: Caller, text: str, products_in_focus: Sequence[str] = ()) -> Mentions:
        """What the text names. A bare model code, as in "and C?", may name a relative of a product in focus."""

    def ask_which(self, caller: Caller, orders: Sequence[ListedOrder]) -> Result:
        """The question that offers these orders to choose from."""

    def total_of(self, caller: Caller, order_ids: Sequence[str]) -> Result | None:
        """What these orders come to. None if any is not the customer's."""

    def product_names(self, caller: Caller, skus: Sequence[str]) -> list[str]:
        """The names of the products that have these SKUs."""

    def range_of_products(self, caller: Caller) -> Result | None:
        """Names some of what the shop sells. None if it has no catalogue."""

    def own_question(self, text: str) -> bool:
        """Whether the text is, near enough, one of an article's own questions or titles."""

    def articles(self, caller: Caller, query: str, *, only_close: bool) -> list[Article]:
        """The best passages for the query: those that are close enough to answer it, or simply the nearest."""

    def lesson_like(self, caller: Caller, text: str) -> LessonMatch | None:
        """The owner's lesson that the text is most like. None if there are none in its language."""
