"""The figures and states that one tool result holds, each tied to the order or product that it is true of."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, tzinfo
from decimal import Decimal
from functools import lru_cache
from typing import Any

from kefu_graphs.replies.grounding.claims import STATES, claims_in
from kefu_graphs.replies.grounding.figures import Figure, id_key
from kefu_graphs.replies.grounding.roles import field_role, topics
from kefu_graphs.replies.grounding.sentences import read
from kefu_graphs.replies.grounding.units import CURRENCIES, MEASURES, SPANS
from kefu_tools.mentions.numerals import NUMBER

_ID_FIELD = re.compile(r"(?:^|_)(?:ids?|number|no|sku|code|ref|phone)$")
_ORDER_KEYS = ("order_id", "number", "tracking_number", "refund_id")
_MONEY_FIELD = re.compile("amount|total|price|cost|fee|balance|refunded")
_COUNT_FIELD = re.compile("quantity|stock|count")
_STATE_FIELD = re.compile("result|status|stock|availability")
_WORDS_ONLY = re.compile("(?!.*(?:day|tomorrow))[A-Za-z_]*")
# These repeat what the model asked for, so they prove nothing.
_ECHOES = ("query", "question", "reason")
_STATUSES = {
    "shipped": ("shipped", "moving"),
    "in_transit": ("shipped", "moving"),
    "out_for_delivery": ("shipped", "moving"),
    "returned": ("shipped", "moving"),
    "signed": ("shipped", "delivered"),
    "delivered": ("shipped", "delivered"),
    "in_stock": ("in_stock",),
    "sold_out": ("sold_out",),
    "out_of_stock": ("sold_out",),
}


@dataclass(frozen=True, slots=True)
class Owner:
    """An order by its id, or a product by its name."""

    is_order: bool
    name: str


@dataclass(frozen=True, slots=True)
class Fact:
    """`day` is the date that a time of day came with."""

    figure: Figure
    owner: Owner | None = None
    day: date | None = None


@dataclass(slots=True)
class Sheet:
    """`names` maps order, tracking and refund numbers to their order. Each of `variants` is true only as a whole.

    `goods` are the names of what each order holds.
    """

    facts: list[Fact] = field(default_factory=list)
    states: set[tuple[str, Owner | None]] = field(default_factory=set)
    names: dict[str, Owner] = field(default_factory=dict)
    goods: list[tuple[Owner, str]] = field(default_factory=list)
    products: set[Owner] = field(default_factory=set)
    variants: list[tuple[Owner | None, list[Figure]]] = field(default_factory=list)

    @property
    def owners(self) -> set[Owner]:
        return {*self.names.values(), *self.products}


@dataclass(frozen=True, slots=True)
class _Place:
    """Where in the data a value stands."""

    zone: tzinfo | None
    path: str = ""
    key: str = ""
    owner: Owner | None = None
    currency: str = ""


@lru_cache(maxsize=512)
def data_sheet(data: str, zone: tzinfo | None) -> Sheet:
    """`data` is JSON, so that it can key the cache. If it has one order or product, all of it is that one's."""
    found = Sheet()
    _add(found, {key: value for key, value in json.loads(data).items() if key not in _ECHOES}, _Place(zone))
    if only := _only(found.owners):
        found.facts = [fact if fact.owner else replace(fact, owner=only) for fact in found.facts]
        found.states = {(state, only) for state, _ in found.states}
    return found


def text_sheet(text: str, data: Sheet, zone: tzinfo | None) -> Sheet:
    """Each line is of the order or product that it names."""
    found = Sheet()
    for line in text.splitlines():
        ids = (figure.unit for sentence in read(line) for figure in sentence.figures)
        named = {data.names[key] for key in ids if key in data.names} | {
            one for one in data.products if one.name in line
        }
        _add_text(found, line, _Place(zone, owner=_only(data.owners) or _only(named)))
    return found


def told_states(text: str) -> set[str]:
    """The states that a result gives in words, as a user's own tool may."""
    states: set[str] = {claim.kind for claim in claims_in(text) if claim.kind in STATES and claim.mood == "stated"}
    return states | {"shipped"} if states & {"moving", "delivered"} else states


def _only(owners: set[Owner]) -> Owner | None:
    return next(iter(owners)) if len(owners) == 1 else None


def _add(found: Sheet, value: Any, place: _Place) -> None:
    if isinstance(value, dict):
        _add_record(found, value, place)
    elif isinstance(value, list):
        if len(value) == 2 and "days" in place.key and all(isinstance(end, int) for end in value):
            _add_text(found, f"{value[0]}-{value[1]} {'working ' * ('working' in place.key)}days", place)
        for item in value:
            _add(found, item, place)
    elif isinstance(value, bool):
        if re.search("stock|available|sold_out", place.key):
            found.states.add(("in_stock" if value != ("out" in place.key) else "sold_out", place.owner))
    elif value is not None:
        _add_value(found, str(value), place)


def _add_record(found: Sheet, record: dict[str, Any], place: _Place) -> None:
    owner, first = place.owner, len(found.facts)
    name = (
        record.get("product")
        or record.get("name")
        or str(record.get("variant", "")).replace("（", "(").partition("(")[0].strip()
    )
    if "order_id" in record:
        owner = Owner(True, id_key(str(record["order_id"])))
    elif isinstance(name, str) and name and not owner and ("variant" in record or "variants" in record):
        found.products.add(owner := Owner(False, name))
    currency = CURRENCIES.get(str(record.get("currency")).lower(), place.currency)
    for key, value in record.items():
        key = key.lower()
        _add(found, value, _Place(place.zone, f"{place.key} {key}", key, owner, currency))
    if "variant" in record:
        found.variants.append((owner, [fact.figure for fact in found.facts[first:]]))


def _add_value(found: Sheet, text: str, place: _Place) -> None:
    found.states.update((state, place.owner) for state in _STATUSES.get(text.lower().replace(" ", "_"), ()))
    if place.owner and place.owner.is_order and place.key in ("name", "items"):
        found.goods.append((place.owner, text))
    if _ID_FIELD.search(place.key):
        found.facts.append(Fact(Figure("id", unit=id_key(text)), place.owner))
        if place.owner and place.owner.is_order and place.key in _ORDER_KEYS:
            found.names[id_key(text)] = place.owner
    elif re.fullmatch(rf"-?{NUMBER}", text):
        found.facts.append(Fact(_field_figure(abs(Decimal(text)), place), place.owner))
        if "stock" in place.key:
            found.states.add(("in_stock" if Decimal(text) > 0 else "sold_out", place.owner))
    elif text.startswith(("{", "[")) and (inner := _json(text)):
        _add(found, inner, place)
    elif not _WORDS_ONLY.fullmatch(text):
        _add_text(found, text, place)
    if _STATE_FIELD.search(place.key) and not re.fullmatch("[a-z_]*", text):
        found.states.update((state, place.owner) for state in told_states(text))


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _field_figure(number: Decimal, place: _Place) -> Figure:
    """A field's name says what its number is: `weight_kg`, `offset_days`, `total`."""
    words = place.key.split("_")
    if unit := next((word for word in words if word in SPANS and word.endswith("s")), None):
        name, size = SPANS["workdays" if {"working", "business"} & set(words) else unit]
        return Figure("span", (number * size,) * 2, name)
    if words[-1] in MEASURES:
        name, size = MEASURES[words[-1]]
        return Figure("measure", (number * size,), name)
    if _MONEY_FIELD.search(place.key):
        return Figure("money", (number,), place.currency)
    return Figure("number", (number,), role="count" if _COUNT_FIELD.search(place.key) else "field")


def _add_text(found: Sheet, text: str, place: _Place) -> None:
    for sentence in read(text):
        days = {id(part): day for moment in sentence.moments for one in moment for day in one.days for part in moment}
        for figure in sentence.figures:
            # Only an offer gives a price. What a seller wrote on the page does not.
            if not (figure.kind == "money" and found.variants and place.key.startswith("untrusted")):
                found.facts += _facts(figure, days.get(id(figure)), place)


def _facts(figure: Figure, day: date | None, place: _Place) -> Iterator[Fact]:
    if figure.kind in ("date", "time", "offset") and not figure.role and (role := field_role(place.key)):
        figure = replace(figure, role=role, topic=min(topics(place.path), default=""))
    if moment := figure.instant:
        yield from moment_facts(
            replace(figure, instant=moment.astimezone(place.zone) if moment.tzinfo else moment), place.owner
        )
    else:
        yield Fact(figure, place.owner, day)


def moment_facts(figure: Figure, owner: Owner | None = None) -> Iterator[Fact]:
    """A timestamp as a date and a time of day."""
    if moment := figure.instant:
        yield Fact(replace(figure, days=(moment.date(),)), owner)
        yield Fact(Figure("time", (Decimal(moment.hour * 60 + moment.minute),), role=figure.role), owner, moment.date())
