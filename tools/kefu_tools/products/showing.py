"""A variant as the model reads it, as the customer reads it and as a page draws it. Each keeps its link and time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any

from kefu_tools.contract.results import Line, Source
from kefu_tools.language import Language, join_sentences, say, show_money, show_time
from kefu_tools.mentions.numerals import plain
from kefu_tools.products.conditions import Condition
from kefu_tools.products.judging import Candidate
from kefu_tools.products.measures import show_spec

# A longer value is prose from a page. It may hold anything, so kefu does not say it in its own voice.
_MAX_VALUE = 60
_BRIEF_SPECS = 4
# What a small model reads in place of a verdict or a caveat, whatever the customer's language.
_GISTS = {
    "fits": "recommended",
    "unverified": "may fit, unverified",
    "stock_unknown": "fits",
    "sold_out": "fits",
    "compromise": "compromise",
    "misses": "fails on {specs}",
    "none": "none fits",
    "wait": "wait for restock?",
    "more": "{count} more",
    "by_specs": "matched by specs only",
    "closest_only": "closest matches only",
}


@dataclass(frozen=True)
class Showing:
    """`in_full` shows every spec, and not only those asked about."""

    language: Language
    zone: tzinfo
    in_full: bool = False

    def say(self, key: str, **values: object) -> str:
        return say(self.language, f"products.{key}", **values)

    def name(self, candidate: Candidate) -> str:
        name, label = candidate.product.name_in(self.language), candidate.variant.label
        return self.say("variant", name=name, label=label) if label else name

    def caveat(self, key: str, **values: object) -> Line:
        return Line(text=self.say(key, **values), gist=_GISTS[key].format(**values), always=True)

    def line(self, candidate: Candidate, verdict: str = "") -> Line:
        """The offer, the specs and any doubts. With a `verdict` on it, no reply may leave the line out."""
        specs = self._specs(candidate)
        opening = f"verdict.{verdict}" if verdict else "listed"
        sentences = [self.say(opening, name=self.name(candidate), facts=self._join(self._facts(candidate)))]
        sentences += [self._dispute(spec, values) for spec, values in specs.items() if len(values) > 1]
        sentences += [self._unrecorded(candidate, condition) for condition in candidate.having("unrecorded")]
        time = show_time(candidate.offer.at, self.zone, self.language)
        sentences.append(self.say("quoted" if candidate.quote else "not_quoted", time=time))
        text = self._linked(join_sentences(list(dict.fromkeys(sentences)), self.language), candidate)
        judged = [_GISTS[verdict]] if verdict else []
        gist = self._gist(candidate, [*judged, *self._english._facts(candidate)])
        return Line(text=text, gist=gist, always=bool(verdict))

    def shortfall(self, candidate: Candidate) -> Line:
        """Only what rules the variant out, so that none of its other figures is read as an offer."""
        missed = candidate.having("missed")
        reasons = self._join(self._reason(candidate, condition) for condition in missed)
        specs = self._english._join(show_spec(condition.spec, "en") for condition in missed)
        return Line(
            text=self._linked(self.say("listed", name=self.name(candidate), facts=reasons), candidate),
            gist=self._gist(candidate, [_GISTS["misses"].format(specs=specs)]),
        )

    def stock(self, candidate: Candidate) -> str:
        stock = candidate.offer.stock
        if stock is None or candidate.offer.sold_out:
            return self.say("stock.unknown" if stock is None else "stock.sold_out")
        return self.say("stock.in_stock") if stock is True else self.say("stock.counted", count=stock)

    def data(self, candidate: Candidate) -> dict[str, Any]:
        offer, variant, specs = candidate.offer, candidate.variant, self._specs(candidate)
        stock = "unknown" if offer.stock is None else "sold_out" if offer.sold_out else offer.stock
        found = {
            "variant": self.name(candidate),
            "source_id": candidate.product.code_of(variant),
            "price": plain(offer.price),
            "currency": offer.currency,
            "specs": {spec: values if len(values) > 1 else values[0] for spec, values in specs.items()},
            "unverified": [spec for spec, values in specs.items() if len(values) > 1],
            "stock": "in_stock" if stock is True else stock,
            "quote_failed": candidate.quote is None,
            "fit": candidate.conditions and candidate.fit,
            "url": variant.url,
            "at": self._local(offer.at),
            "other_sources": [
                {"url": sheet.url, "at": self._local(sheet.at), "specs": sheet.specs} for sheet in variant.other_sources
            ],
        }
        return {name: value for name, value in found.items() if value}

    def card(self, candidate: Candidate) -> dict[str, Any]:
        return {
            "type": "product",
            "name": candidate.product.name_in(self.language),
            "variant": candidate.variant.label,
            "price": plain(candidate.offer.price),
            "currency": candidate.offer.currency,
            "stock_text": self.stock(candidate),
            "url": candidate.variant.url,
            "at": candidate.offer.at.astimezone(self.zone).isoformat(),
        }

    def sources(self, candidates: Sequence[Candidate]) -> tuple[Source, ...]:
        return tuple(
            Source(
                kind="product",
                ref=candidate.variant.sku,
                title=self.name(candidate),
                url=sheet.url,
                at=candidate.offer.at if sheet is candidate.variant else sheet.at,
            )
            for candidate in candidates
            for sheet in candidate.variant.sources
        )

    @property
    def _english(self) -> "Showing":
        return replace(self, language="en")

    def _gist(self, candidate: Candidate, facts: list[str]) -> str:
        return f"{self._english.name(candidate)}: {self._english._join(facts)}"

    def _facts(self, candidate: Candidate) -> list[str]:
        specs = self._specs(candidate).items()
        news = [self._spec(spec, values[0]) for spec, values in specs if self._is_news(candidate, values)]
        price = show_money(candidate.offer.price, candidate.offer.currency, self.language)
        return [price, *news, self.stock(candidate)]

    def _local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M}"

    def _specs(self, candidate: Candidate) -> dict[str, list[str]]:
        short = {spec: values for spec, values in candidate.specs.items() if max(map(len, values)) <= _MAX_VALUE}
        asked = [condition.spec for condition in candidate.conditions if condition.spec in short]
        disputed = [spec for spec, values in short.items() if len(values) > 1]
        return {
            spec: short[spec] for spec in [*list(short)[: None if self.in_full else _BRIEF_SPECS], *asked, *disputed]
        }

    def _is_news(self, candidate: Candidate, values: list[str]) -> bool:
        return len(values) == 1 and values[0] not in [part.strip() for part in candidate.variant.label.split("/")]

    def _join(self, parts: Iterable[str]) -> str:
        return self.say("comma").join(dict.fromkeys(parts))

    def _linked(self, text: str, candidate: Candidate) -> str:
        return " ".join([text, *(sheet.url for sheet in candidate.variant.sources if sheet.url)])

    def _spec(self, spec: str, value: str) -> str:
        return f"{show_spec(spec, self.language)} {value}"

    def _dispute(self, spec: str, values: list[str]) -> str:
        return self.say("disputed", spec=show_spec(spec, self.language), values=self.say("and").join(values))

    def _unrecorded(self, candidate: Candidate, condition: Condition) -> str:
        if condition.spec == "price":
            return self.say("other_currency", currency=candidate.offer.currency)
        return self.say("unrecorded", spec=show_spec(condition.spec, self.language))

    def _reason(self, candidate: Candidate, condition: Condition) -> str:
        side = {"<": "over", ">": "under"}.get(condition.relation[0], "other")
        if condition.spec == "price":
            value = show_money(candidate.offer.price, candidate.offer.currency, self.language)
            return self.say("missed.budget" if side == "over" else f"missed.{side}", value=value)
        value = self._spec(
            condition.spec, self.say("and").join(v[:_MAX_VALUE] for v in candidate.specs[condition.spec])
        )
        return self.say("missed.preferred" if condition.preferred else f"missed.{side}", value=value)
