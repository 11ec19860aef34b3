"""Turn a failed request into a `ModelError`, in one line that names the cause and never holds the key."""

import re
from urllib.parse import urlsplit

import httpx2
import openai

from kefu_tools.contract.errors import ModelError

# How providers say that their moderation refused a request, in an error's code or its message.
_MODERATION = re.compile(
    r"data_?inspection_?failed"  # DashScope
    r"|content exists risk"  # DeepSeek
    r"|\bcontent_filter\b|content_policy_violation",  # Azure, OpenAI
    re.IGNORECASE,
)
_MENTIONS_API_KEY = re.compile(r"api.?key", re.IGNORECASE)
_LONGEST_QUOTE = 200


class ContentRefusedError(ModelError):
    """The provider's moderation refused this content. Any later request that holds it will be refused too."""

    # The graph package cannot import this class, so it looks for this attribute.
    refused_content = True


class NoAnswer(httpx2.TransportError):
    """A success with no answer in it. `message` is the server's error, or None if the body was not JSON.

    It is a transport error so that the SDK retries it.
    """

    def __init__(self, message: str | None) -> None:
        super().__init__(message or "")
        self.message = message


def error_message(body: object) -> str:
    """The message in an error's JSON, however the server has nested it."""
    match body:
        case [inner] | {"error": inner} | {"message": inner} | {"detail": inner}:
            return error_message(inner)
        case str():
            return body
    return ""


def is_content_refusal(error: openai.OpenAIError) -> bool:
    """Whether the provider's moderation refused the request."""
    if not isinstance(error, openai.APIStatusError):
        return False
    # Not the whole body, which may repeat the customer's words.
    return bool(_MODERATION.search(f"{error.code} {error.type} {_message_of(error)}"))


def as_model_error(error: openai.OpenAIError, sdk: openai.AsyncOpenAI, model: str, seconds: float) -> ModelError:
    """The error to raise for a request to `model` that had a time limit of so many seconds."""
    url = urlsplit(str(sdk.base_url))
    host = url.netloc.rpartition("@")[2]  # Without any password.
    server = f"The model server at {url.scheme}://{host}{url.path.rstrip('/')}"
    explanation = f"{server} {_what_happened(error, model, seconds, sdk.api_key)}"
    if is_content_refusal(error):
        return ContentRefusedError(explanation)
    return ModelError(explanation)


def _what_happened(error: openai.OpenAIError, model: str, seconds: float, key: str) -> str:
    if isinstance(error, openai.APITimeoutError):
        return (
            f"did not answer within {seconds:g} s. "
            "For a model that thinks at length, raise limits.model_seconds or lower reasoning_effort."
        )
    cause = _root_cause(error)
    if isinstance(cause, NoAnswer):
        if cause.message is None:
            return "did not answer in JSON. Check OPENAI_BASE_URL."
        return f"returned no answer{_in_brackets(cause.message, key)}."
    if isinstance(error, openai.APIConnectionError):
        return f"cannot be reached{_in_brackets(cause, key)}. Check OPENAI_BASE_URL."
    if isinstance(error, openai.APIStatusError):
        return _what_status_means(error, model, key)
    return f"gave no usable answer{_in_brackets(error, key)}."


def _what_status_means(error: openai.APIStatusError, model: str, key: str) -> str:
    status, message = error.status_code, _message_of(error)
    answered = f"HTTP {status}{_in_brackets(message, key)}"
    if is_content_refusal(error):
        return f"refused the conversation's content: {answered}."
    # Google answers a wrong key with 400.
    if status == 401 or (status in (400, 403) and _MENTIONS_API_KEY.search(message)):
        return f"rejected the API key (HTTP {status}). Check OPENAI_API_KEY."
    if status in (404, 405):
        return f"has no model {model!r}, or the address is wrong: {answered}. Check KEFU_MODEL and OPENAI_BASE_URL."
    return f"answered {answered}."


def _message_of(error: openai.APIStatusError) -> str:
    try:
        return error_message(error.response.json())
    except (ValueError, RecursionError):
        return ""


def _root_cause(error: BaseException) -> BaseException:
    """What the HTTP client raised, under LangChain's error and the SDK's."""
    while isinstance(error, openai.OpenAIError) and error.__cause__:
        error = error.__cause__
    return error


def _in_brackets(detail: object, key: str) -> str:
    """A detail to add to a sentence: on one short line, and with the key hidden."""
    text = str(detail)
    if key:
        text = text.replace(key, "[key]")
    line = " ".join(text.split())[:_LONGEST_QUOTE].rstrip(".")
    return f" ({line})" if line else ""
