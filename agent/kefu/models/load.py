"""Choose the chat model that the settings name."""

from functools import partial
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from kefu.models.embedded.catalog import KNOWN
from kefu.models.wrappers import Model, rewrap
from kefu.settings import Settings
from kefu_tools.contract.errors import SettingsError

_OPENAI = "https://api.openai.com/v1"


def load_model(settings: Settings) -> BaseChatModel:
    """Nothing is downloaded, loaded or sent until the model is first used."""
    name = (settings.model or "").strip()
    if not name and settings.base_url:
        raise SettingsError(
            "OPENAI_BASE_URL is set but no model is named. Set KEFU_MODEL, or unset it to use the embedded model."
        )
    # Ollama has a `qwen3` too, and llama.cpp's own server names a model after its file.
    if settings.base_url and not (name.lower().endswith(".gguf") and _is_file(name)):
        return _hosted(name, settings)
    if not name or name.lower() in KNOWN:
        return _embedded(name.lower() or None, settings)
    if name.lower().endswith(".gguf") or name.startswith(("/", ".", "~")) or _is_file(name):
        return _embedded(name, settings)
    if not settings.api_key:
        raise SettingsError(
            f"The model {name!r} needs OPENAI_API_KEY or OPENAI_BASE_URL. "
            f"Without either, name a GGUF file or one of: {', '.join(KNOWN)}."
        )
    return _hosted(name, settings)


def hardened(model: Model, settings: Settings) -> BaseChatModel:
    """Prepare a user's own model.

    A plain `ChatOpenAI` becomes a `HostedModel`, and a `ChatAnthropic` gets cache marks, even inside a wrapper.

    Raises:
        SettingsError: it is no chat model, or it has tools bound already.
    """
    # A wrapper has the methods that kefu calls on a chat model: invoke, bind and bind_tools.
    return cast(BaseChatModel, rewrap(model, partial(_adapted, settings=settings)))


def _adapted(model: Model, settings: Settings) -> Model:
    # By name, since importing a provider's package is slow, and it may not be installed.
    kind = (type(model).__module__.partition(".")[0], type(model).__name__)
    if kind == ("langchain_openai", "ChatOpenAI"):
        return _as_hosted(_given_fields(model), settings)
    if kind == ("langchain_anthropic", "ChatAnthropic"):
        from kefu.models.anthropic import CachingAnthropic

        return CachingAnthropic(**_given_fields(model))
    return model


def _given_fields(model: Model) -> dict[str, Any]:
    fields_set = cast(BaseChatModel, model).model_fields_set
    return {name: getattr(model, name) for name in fields_set if getattr(model, name) is not None}


def _as_hosted(given: dict[str, Any], settings: Settings) -> Model:
    from kefu.models.hosted import HostedModel

    for name in ("streaming", "disable_streaming", "openai_proxy"):  # A proxy is in the HTTP clients by now.
        given.pop(name, None)
    if not isinstance(given.get("request_timeout"), int | float):
        given["request_timeout"] = settings.limits.model_seconds
    return HostedModel(**{"max_retries": settings.limits.model_retries} | given)


def _is_file(name: str) -> bool:
    return Path(name).expanduser().is_file()


def _embedded(name: str | None, settings: Settings) -> BaseChatModel:
    from kefu.models.embedded import EmbeddedModel

    model = EmbeddedModel(model=name, settings=settings.embedded)
    if name and name not in KNOWN:
        model.describe()  # A missing or damaged file is reported now, and not in the middle of a turn.
    return model


def _base_url(settings: Settings) -> str:
    url = (settings.base_url or _OPENAI).rstrip("/").removesuffix("/chat/completions")
    try:
        if urlsplit(url).hostname and urlsplit(url).port != 0:
            return url
    except ValueError:
        pass
    raise SettingsError("OPENAI_BASE_URL has no valid host and port. It should look like http://localhost:11434/v1.")


def _hosted(name: str, settings: Settings) -> BaseChatModel:
    from kefu.models.hosted import HostedModel

    # The SDK insists on a key, and a local server ignores it.
    key = (settings.api_key.get_secret_value().strip() if settings.api_key else "") or "no-key-configured"
    if not (key.isascii() and key.isprintable()):
        raise SettingsError("OPENAI_API_KEY holds a character that no key has. Copy the key again.")
    return HostedModel(
        model=name,
        base_url=_base_url(settings),
        api_key=SecretStr(key),
        timeout=settings.limits.model_seconds,
        max_retries=settings.limits.model_retries,
        reasoning_effort=settings.reasoning_effort,
        extra_body=settings.extra_body,
        use_responses_api=settings.use_responses_api,
    )
