"""Parse HTML within limits, and tell which of its elements a reader sees."""

import re
from collections.abc import Iterator, Mapping

from bs4 import BeautifulSoup
from bs4.element import Tag
from lxml import etree  # type: ignore[import-untyped]

from kefu_tools.importers.audience import Mark, withholding_mark

MAX_TAGS = 100_000
MAX_ATTRIBUTES = 500_000
MAX_DEPTH = 200
_NOT_TEXT = frozenset(("head", "title", "script", "style", "template", "noscript", "svg", "nav", "select", "iframe"))
_NOT_TEXT_ROLES = frozenset(("navigation", "contentinfo", "search"))
_HIDES = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SHOWS = re.compile(r"(?<![\w-])(?:display\s*:\s*(?!none)\w|visibility\s*:\s*visible)", re.IGNORECASE)


class LimitError(ValueError):
    """The message goes on from a file's name: `has more than the limit of…`."""


class _Counter:
    """A target for lxml's parser that builds nothing, and stops it at a limit."""

    def __init__(self) -> None:
        self._tags = self._attributes = self._depth = 0

    def start(self, _: str, attributes: Mapping[str, str]) -> None:
        self._attributes += len(attributes)
        self._depth += 1
        if self._attributes > MAX_ATTRIBUTES:
            raise LimitError(f"has more than the limit of {MAX_ATTRIBUTES:,} attributes")
        if self._depth > MAX_DEPTH:
            raise LimitError(f"is nested deeper than the limit of {MAX_DEPTH} tags")
        self._count()

    def end(self, _: str) -> None:
        self._depth -= 1

    def comment(self, _: str) -> None:
        self._count()

    def close(self) -> None:
        pass

    def _count(self) -> None:
        self._tags += 1
        if self._tags > MAX_TAGS:
            raise LimitError(f"has more than the limit of {MAX_TAGS:,} tags")


def check_size(html: str) -> None:
    """Raises LimitError for markup whose tree would take more than about 100 MB."""
    parser = etree.HTMLParser(target=_Counter(), huge_tree=True)
    parser.feed(f"{html} ")
    parser.close()


def parse_html(html: str) -> BeautifulSoup:
    check_size(html)
    # Without a tag, Beautiful Soup warns of text that looks like a link or like XML.
    return BeautifulSoup(f"<!-- -->{html}", "lxml", huge_tree=True)


def page_marks(page: BeautifulSoup) -> list[Mark]:
    return [(str(tag["name"]), str(tag.get("content", ""))) for tag in page.find_all("meta") if tag.get("name")]


def is_furniture(tag: Tag) -> bool:
    """Whether it is a script, a menu or the like, and no part of an article."""
    if tag.name == "footer":
        return not tag.find_parent(["main", "article", "section", "blockquote"])
    return tag.name in _NOT_TEXT or tag.get("role") in _NOT_TEXT_ROLES


def _style_rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it always applies, unlike one under `@media`."""
    pieces = re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|\Z)", "", css, flags=re.DOTALL))
    depth = 0
    for at in range(1, len(pieces), 2):
        depth += 1 if pieces[at] == "{" else -1
        if pieces[at] == "{":
            yield pieces[at - 1], pieces[at + 1], depth == 1


class Visibility:
    """Which elements a page hides. A panel that the reader can open, as in a list of questions, is not hidden."""

    def __init__(self, page: BeautifulSoup) -> None:
        self._panels: set[str] = set()
        hidden: set[str] = set()
        shown: set[str] = set()
        for tag in page.find_all(True):
            self._panels.update(str(tag.get("aria-controls", "")).split())
            if tag.name != "style":
                continue
            for selectors, declarations, always in _style_rules(tag.get_text()):
                if always and _HIDES.search(declarations):
                    hidden.update(map(str.strip, selectors.split(",")))
                elif _SHOWS.search(declarations):
                    shown.update(re.findall(r"[.#][\w-]+", selectors))
        self._hidden = hidden - shown

    def hides(self, tag: Tag) -> bool:
        marks = [(name, str(tag[f"data-{name}"])) for name in ("audience", "visibility") if tag.get(f"data-{name}")]
        if withholding_mark(marks):
            return True
        if tag.get("id") in self._panels or tag.get("role") == "tabpanel" or tag.get("hidden") == "until-found":
            return False
        if tag.has_attr("hidden") or _HIDES.search(str(tag.get("style", ""))):
            return True
        selectors = [f"#{tag.get('id')}", *(f".{name}" for name in tag.get_attribute_list("class"))]
        return any(selector in self._hidden or tag.name + selector in self._hidden for selector in selectors)
