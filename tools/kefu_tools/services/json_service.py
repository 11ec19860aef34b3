"""Reading JSON from a lookup service."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from kefu_tools.contract.errors import UnavailableError

Answer = TypeVar("Answer", bound=BaseModel)


class JsonService:
    """Any failure is an `UnavailableError` whose message has no URL, since a URL may hold a key.

    `hints` says what to do about a status.
    """

    def __init__(self, name: str, timeout: float, hints: Mapping[int, str]) -> None:
        self._name = name
        self._timeout = timeout
        self._hints = hints

    @cached_property
    def _client(self) -> httpx2.Client:
        return httpx2.Client(timeout=self._timeout, follow_redirects=True, headers={"Connection": "close"})

    def get(self, url: str, query: Mapping[str, str | float], shape: type[Answer]) -> Answer:
        try:
            response = self._client.get(url, params=query)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise UnavailableError(f"{self._name} did not answer ({type(error).__name__}).") from None
        if not response.is_success:
            hint = self._hints.get(response.status_code, "")
            raise UnavailableError(f"{self._name} answered {response.status_code}. {hint}".strip())
        try:
            return shape.model_validate_json(response.content)
        except ValidationError:
            raise UnavailableError(f"{self._name} sent an answer that is not in its documented form.") from None
