"""Read a shop's help centre, or the pages of its sitemap, through LangChain's loaders.

The loaders' own crawlers follow redirects to any host and read any amount, so every request goes through `SiteClient`.
"""

import logging
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urldefrag, urljoin
from urllib.robotparser import RobotFileParser

import httpx2
from bs4 import BeautifulSoup
from langchain_core.utils.html import SUFFIXES_TO_IGNORE

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.html_page import LimitError
from kefu_tools.importers.markup import page_article
from kefu_tools.importers.report import ImportReport, Progress
from kefu_tools.importers.sections import Article, Block, passages_of, some_of
from kefu_tools.importers.site_client import USER_AGENT, PassedOverError, SiteClient
from kefu_tools.knowledge.passages import Passage

MAX_PAGES = 1000
_SITEMAP_DEPTH = 3
_MOSTLY_LINKS = 0.8


@contextmanager
def _quietly() -> Iterator[None]:
    """On import, the loaders warn of their own future and of a user agent that is not used here."""
    logger = logging.getLogger("langchain_community.utils.user_agent")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


with _quietly():
    from langchain_community.document_loaders import SitemapLoader, WebBaseLoader


def _load(address: str, client: SiteClient, parser: str) -> BeautifulSoup:
    with _quietly():  # Beautiful Soup warns of XML that is read as HTML, as a first page may be.
        page: BeautifulSoup = WebBaseLoader(address, session=client, autoset_encoding=False).scrape(parser)
    return page


class _Sitemap(SitemapLoader):
    """Fetches the sitemaps that an index lists through the session. `SitemapLoader` would go around it."""

    def scrape_all(self, urls: list[str], parser: str | None = None) -> list[Any]:
        return [_load(url.strip(), self.session, "xml") for url in urls]


def _folder(address: str) -> str:
    """The path that a help centre's pages are under: `/help/` for `/help` and for `/help/index.html`."""
    parent, _, name = httpx2.URL(address).path.rpartition("/")
    if "." in name or not name:
        return f"{parent}/"
    return f"{parent}/{name}/"


def _is_index(page: BeautifulSoup, article: Article) -> bool:
    """Whether it only lists other pages, and so answers nothing."""
    labels = {" ".join(link.get_text(" ").split()) for link in page.find_all("a", href=True)}
    lines = [block.text.rpartition("(http")[0].strip() or block.text for block in article.blocks if not block.level]
    linked = sum(len(line) for line in lines if line in labels or line.startswith("(http"))
    return linked >= _MOSTLY_LINKS * sum(map(len, lines))


def _without_site_header(page: BeautifulSoup) -> BeautifulSoup:
    """A site repeats its banner and its sidebar on every page."""
    for tag in page.select("header, aside, [role=banner]"):
        if not tag.find_parent(["main", "article", "section"]) and not tag.h1:
            tag.name = "nav"
    return page


class _SiteReader:
    def __init__(self, start: str, client: SiteClient, progress: Progress) -> None:
        self._start = start
        self._client = client
        self._progress = progress
        self._waiting: deque[str] = deque()
        self._seen = {start}
        self._folders: tuple[str, ...] = ()
        self._robots = RobotFileParser()
        self._texts: set[tuple[Block, ...]] = set()
        self.passages: list[Passage] = []
        self.pages = 0
        self.passed_over: list[str] = []
        self.withheld: list[str] = []
        self.partly_hidden: list[str] = []

    def read(self) -> None:
        first = _load(self._start, self._client, "lxml")
        if first.find(["urlset", "sitemapindex"]):
            self._queue_sitemap(first)
        else:
            self._begin_crawl(first)
        while self._waiting:
            address = self._waiting.popleft()
            try:
                self._visit(address)
            except PassedOverError as error:
                self.passed_over.append(error.summary)
            self._progress("Reading", len(self._seen) - len(self._waiting), len(self._seen))

    def _queue(self, address: str) -> None:
        if address in self._seen:
            return
        if len(self._seen) > MAX_PAGES:
            advice = "Give the address of the help pages, or of their own sitemap."
            raise DataError(f"{self._start} has more than the limit of {MAX_PAGES:,} pages. {advice}")
        self._seen.add(address)
        self._waiting.append(address)

    def _queue_sitemap(self, sitemap: BeautifulSoup) -> None:
        # The client decides what is on the site: the loader would drop `www.` and HTTPS pages, and say nothing.
        loader = _Sitemap(self._start, session=self._client, restrict_to_same_domain=False, max_depth=_SITEMAP_DEPTH)
        for entry in loader.parse_sitemap(sitemap):
            self._queue(entry["loc"])

    def _begin_crawl(self, first: BeautifulSoup) -> None:
        landed = str(self._client.last.url)
        self._seen.add(landed)
        self._folders = (_folder(self._start),)
        if _folder(landed) != "/":  # A help centre that sends visitors to the front page is not the whole shop.
            self._folders += (_folder(landed),)
        rules = ""
        with suppress(PassedOverError):
            rules = self._client.get(urljoin(landed, "/robots.txt")).text
        self._robots.parse(rules.splitlines())
        self._follow_links(first, landed)
        self._take(first, landed)

    def _visit(self, address: str) -> None:
        page = _load(address, self._client, "lxml")
        landed = str(self._client.last.url)
        if "html" not in self._client.last.headers.get("Content-Type", "html"):
            raise PassedOverError(address, "is not a web page")
        if self._folders:
            if not self._is_in_folder(landed):
                raise PassedOverError(address, f"leads to {landed}")
            self._follow_links(page, landed)
        self._take(page, landed)

    def _is_in_folder(self, address: str) -> bool:
        return self._client.is_on_site(address) and f"{httpx2.URL(address).path}/".startswith(self._folders)

    def _follow_links(self, page: BeautifulSoup, address: str) -> None:
        if base := page.find("base", href=True):
            address = urljoin(address, str(base["href"]))
        for link in page.find_all("a", href=True):
            try:
                target = urldefrag(urljoin(address, str(link["href"]).strip())).url
            except ValueError:  # It is no address.
                continue
            if "nofollow" in link.get_attribute_list("rel") or not self._is_in_folder(target):
                continue
            if not target.lower().endswith(SUFFIXES_TO_IGNORE) and self._robots.can_fetch(USER_AGENT, target):
                self._queue(target)

    def _take(self, page: BeautifulSoup, address: str) -> None:
        try:
            article = page_article(_without_site_header(page), address=address)
        except LimitError as error:
            raise DataError(f"{address} {error}.") from None
        if mark := article.withheld_by():
            self.withheld.append(f"{address} ({mark})")
            return
        if article.has_hidden_text:
            self.partly_hidden.append(address)
        text = tuple(article.blocks)
        if text not in self._texts and not _is_index(page, article):  # One article may have several addresses.
            self._texts.add(text)
            self.passages += passages_of(article.blocks, address)
            self.pages += 1


def read_site(address: str, report: ImportReport, progress: Progress) -> list[Passage]:
    """The passages of a sitemap's pages, or of a page and those that it leads to under its own path.

    Each is cited by its page's address. Raises DataError if the site fails, is past a limit or has no article.
    """
    with httpx2.Client() as client:
        reader = _SiteReader(address, SiteClient(address, client), progress)
        reader.read()
    said = {
        "passed over": reader.passed_over,
        "left out, as not known to be public,": reader.withheld,
        "left out hidden text on": reader.partly_hidden,
    }
    found = [f"{address}: {what} {some_of(pages)}." for what, pages in said.items() if pages]
    if not reader.passages:
        advice = "Pages that need JavaScript or a login cannot be read."
        raise DataError(" ".join([f"{address} has no article to import. {advice}", *found]))
    report.warnings += found
    report.notes.append(f"{address}: articles on {reader.pages:,} of its pages.")
    return reader.passages
