"""Web search through a SearXNG instance."""

import re

from pydantic import BaseModel

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.language import Language
from kefu_tools.services.json_service import JsonService

_HINTS = {403: "Add json to search.formats in its settings.yml.", 429: "Its limiter is refusing kefu's requests."}


class Page(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Direct(BaseModel):
    """Such as a converted currency. Older versions send the bare text."""

    answer: str | None = None
    url: str | None = None


class _Infobox(BaseModel):
    infobox: str | None = None
    id: str | None = None
    content: str | None = None
    urls: list[Page] | None = None

    @property
    def page(self) -> Page:
        links = [self.id, *(each.url for each in self.urls or ())]
        return Page(url=next(filter(_is_web_link, links), None), title=self.infobox, content=self.content)


def _is_web_link(url: str | None) -> bool:
    return bool(re.fullmatch(r"https?://\S+", url or ""))


class _Found(BaseModel):
    results: list[Page]
    answers: list[_Direct | str] = []
    infoboxes: list[_Infobox] = []
    unresponsive_engines: list[object] = []


class Searxng:
    def __init__(self, url: str, timeout: float) -> None:
        self._url = f"{url.rstrip('/').removesuffix('/search')}/search"
        self._service = JsonService("SearXNG", timeout, _HINTS)

    def search(self, query: str, language: Language) -> list[Page]:
        """Direct answers, which may have no link, then infoboxes, then pages with a web link, best first."""
        # A word that starts with ! or : would choose an engine or a language, and !! would redirect elsewhere.
        # `<500` would set a timeout, and `< 500` means what the customer meant.
        words = re.sub(r"(?<!\S)<(?=\d)", "< ", re.sub(r"(?<!\S)[!:]+", "", query))
        answer = self._service.get(
            self._url, {"q": words, "format": "json", "language": language, "safesearch": 1}, _Found
        )
        direct = [_Direct(answer=each) if isinstance(each, str) else each for each in answer.answers]
        pages = [Page(url=each.url if _is_web_link(each.url) else None, content=each.answer) for each in direct]
        pages = [page for page in (*pages, *(box.page for box in answer.infoboxes)) if page.content]
        pages += [page for page in answer.results if _is_web_link(page.url)]
        # SearXNG answers 200 with no results when its engines fail, which is not the same as finding nothing.
        if not pages and answer.unresponsive_engines:
            raise UnavailableError("SearXNG's engines did not answer.")
        return pages
