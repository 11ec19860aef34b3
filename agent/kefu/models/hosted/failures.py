"""What a failed request means, in one line that never holds the key."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

import httpx2
import openai


class NoAnswer(httpx2.TransportError):
    """A success with nothing in it. `said` is the server's complaint, or None if the body was not JSON."""

    def __init__(self, said: str | None) -> None:
        super().__init__(said or "")
        self.said = said


def complaint(body: object) -> str:
    match body:
        case [inner] | {"error": inner} | {"message": inner} | {"detail": inner}:
            return complaint(inner)
        case str():
            return body
    return ""


def _cause(error: BaseException) -> BaseException:
    """What the HTTP client raised, under LangChain's error and the SDK's."""
    return _cause(error.__cause__) if isinstance(error, openai.OpenAIError) and error.__cause__ else error


def explain(error: openai.OpenAIError, sdk: openai.AsyncOpenAI, model: str, seconds: float) -> str:
    url = urlsplit(str(sdk.base_url))
    server = f"The model server at {url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"

    def quoted(said: object) -> str:
        hidden = str(said).replace(sdk.api_key, "[key]") if sdk.api_key else str(said)
        line = " ".join(hidden.split())[:200].rstrip(".")
        return f" ({line})" if line else ""

    match error, _cause(error):
        case openai.APITimeoutError(), _:
            return (
                f"{server} did not answer within {seconds:g} s. "
                "For a model that thinks at length, raise limits.model_seconds or lower reasoning_effort."
            )
        case _, NoAnswer(said=None):
            return f"{server} did not answer in JSON. Check OPENAI_BASE_URL."
        case _, NoAnswer(said=said):
            return f"{server} returned no answer{quoted(said)}."
        case openai.APIConnectionError(), cause:
            return f"{server} cannot be reached{quoted(cause)}. Check OPENAI_BASE_URL."
        case openai.APIStatusError(status_code=status, response=response), _:
            text = ""
            with suppress(ValueError, RecursionError):
                text = complaint(response.json())
            # Google answers a wrong key with 400.
            if status == 401 or (status in (400, 403) and re.search(r"api.?key", text, re.IGNORECASE)):
                return f"{server} rejected the API key (HTTP {status}). Check OPENAI_API_KEY."
            if status in (404, 405):
                return (
                    f"{server} has no model {model!r}, or the address is wrong: HTTP {status}{quoted(text)}. "
                    "Check KEFU_MODEL and OPENAI_BASE_URL."
                )
            return f"{server} answered HTTP {status}{quoted(text)}."
    return f"{server} gave no usable answer{quoted(error)}."
