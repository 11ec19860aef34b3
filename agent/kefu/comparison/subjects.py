"""A model under test: what to call it, and which contenders it can serve."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Self

from langchain_core.language_models import BaseChatModel

from kefu.comparison.contenders import Contender
from kefu.comparison.runs import NO_MODEL
from kefu.models.embedded import EmbeddedModel
from kefu.models.embedded.files import fingerprint
from kefu.models.load import load_model
from kefu.settings import Settings
from kefu.testing import ScriptedModel
from kefu_tools.contract.errors import ModelError, SettingsError
from kefu_tools.contract.redact import describe_error

_PROBE = {"name": "ping", "description": "Does nothing.", "parameters": {"type": "object", "properties": {}}}
_NO_TOOLS = re.compile(r"\b(?:400|422|500|501)\b.*(?:tool|function)", re.IGNORECASE)


class Subject:
    """Making one downloads and loads an embedded model, so that no run's time includes that."""

    def __init__(self, model: str | BaseChatModel | None, settings: Settings, temperature: float | None) -> None:
        if not isinstance(model, BaseChatModel):
            model = load_model(settings.model_copy(update={"model": model or settings.model}))
        if temperature is not None:
            if "temperature" not in type(model).model_fields:
                raise SettingsError(f"{type(model).__name__} has no temperature to set.")
            model = model.model_copy(update={"temperature": temperature})
        self.chat = model
        self.scripted = isinstance(model, ScriptedModel) and model.name != NO_MODEL
        self.is_embedded = isinstance(model, EmbeddedModel)
        self.is_hosted = hasattr(model, "root_client")
        name, self.identity = self._identify()
        warmth = getattr(model, "temperature", None)
        self.name = f"{name}, temperature {warmth:g}" if warmth else name

    @classmethod
    def none(cls, settings: Settings) -> Self:
        """For the router. Its script is empty, so a call of the model would fail the run."""
        return cls(ScriptedModel(name=NO_MODEL), settings, None)

    def _identify(self) -> tuple[str, object]:
        if isinstance(self.chat, EmbeddedModel):
            self.chat.load()
            found = self.chat.describe()
            assert found.path
            return f"{found.title} {found.quantisation}", (fingerprint(found.path), self.chat.max_tokens)
        names = (getattr(self.chat, field, None) for field in ("name", "model_name", "model"))
        name = next(filter(None, names), "scripted" if self.scripted else type(self.chat).__name__)
        options = ("openai_api_base", "temperature", "reasoning_effort", "extra_body")
        return str(name), [getattr(self.chat, option, None) for option in options]

    @cached_property
    def _refuses_tools(self) -> str | None:
        """A hosted model is asked, so a wrong key or address ends the comparison with one line, not with 0%."""
        try:
            bound = self.chat.bind_tools([_PROBE])
        except NotImplementedError:
            return "the model has no tool calling"
        if self.is_hosted:
            if problem := _failure(lambda: self.chat.invoke("Say OK.")):
                raise ModelError(problem)
            if _NO_TOOLS.search(_failure(lambda: bound.invoke("Say OK."))):
                return "the server refuses requests with tools for this model"
        return None

    def obstacle(self, contender: Contender) -> str | None:
        """Why the contender cannot run on this model at all."""
        refusal = self._refuses_tools
        if contender.base not in ("tools", "stock-tools", "stock-agent", "stock-loop"):
            return None
        if contender.is_stock and isinstance(self.chat, EmbeddedModel) and not self.chat.native_tools:
            return "it needs native tool calling, and the model's chat template has no tools"
        if contender.base == "stock-loop" and not self.is_hosted:
            return "it needs the model behind an OpenAI-compatible endpoint"
        return refusal


def _failure(request: Callable[[], object]) -> str:
    try:
        request()
    except ModelError as error:
        return str(error)
    except Exception as error:  # A user's own model raises whatever its library does.
        return describe_error(error)
    return ""
