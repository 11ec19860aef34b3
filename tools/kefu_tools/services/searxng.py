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


class _Answer(BaseModel):
    results: list[Page]
    unresponsive_engines: list[object] = []


class Searxng:
    def __init__(self, url: str, timeout: float) -> None:
        self._url = f"{url.rstrip('/').removesuffix('/search')}/search"
        self._service = JsonService("SearXNG", timeout, _HINTS)

    def search(self, query: str, language: Language) -> list[Page]:
        """Pages with a web link, best first."""
        # A word that starts with ! or : would choose an engine or a language, and !! would redirect elsewhere.
        words = re.sub(r"(?<!\S)[!:]+", "", query)
        answer = self._service.get(
            self._url, {"q": words, "format": "json", "language": language, "safesearch": 1}, _Answer
        )
        # SearXNG answers 200 with no results when its engines fail, which is not the same as finding nothing.
        if not answer.results and answer.unresponsive_engines:
            raise UnavailableError("SearXNG's engines did not answer.")
        return [page for page in answer.results if re.fullmatch(r"https?://\S+", page.url or "")]
