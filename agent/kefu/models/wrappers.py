"""Accept a chat model inside LangChain's wrappers: `bind`, `with_config`, `with_retry` and `with_fallbacks`.

As LangChain has them, `with_retry` has no `bind_tools`, and that of `bind` and `with_config` drops their options.
"""

from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.runnables import Runnable, RunnableBinding, RunnableWithFallbacks
from langchain_core.runnables.retry import RunnableRetry

from kefu_tools.contract.errors import ModelError, SettingsError

Model = Runnable[Any, Any]


class ModelWithOptions(RunnableBinding[Any, Any]):  # type: ignore[no-redef]
    """The result of `model.bind(…)` or `model.with_config(…)`, which keeps those options when tools are bound."""

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Model:
        return _with_tools_inside(self, tools, options)


class ModelWithRetry(RunnableRetry[Any, Any]):  # type: ignore[no-redef]
    """The result of `model.with_retry(…)`, to which tools can be bound."""

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Model:
        return _with_tools_inside(self, tools, options)


def _with_tools_inside(wrapper: Any, tools: Sequence[Any], options: dict[str, Any]) -> Model:
    copy: Model = wrapper.model_copy(update={"bound": wrapper.bound.bind_tools(tools, **options)})
    return copy


def rewrap(model: Model, harden: Callable[[Model], Model]) -> Model:
    """Rebuild a model's wrappers so that tools can be bound through them, with `harden` applied to each model inside.

    Raises:
        SettingsError: it is no chat model, or it has tools bound already.
    """
    if isinstance(model, RunnableRetry):
        harden = _unless_errors_are_missed(harden, model.retry_exception_types)
        return ModelWithRetry(**dict(model) | {"bound": rewrap(model.bound, harden)})
    if isinstance(model, RunnableWithFallbacks):
        harden = _unless_errors_are_missed(harden, model.exceptions_to_handle)
        fallbacks = [rewrap(fallback, harden) for fallback in model.fallbacks]
        return model.model_copy(update={"runnable": rewrap(model.runnable, harden), "fallbacks": fallbacks})
    if isinstance(model, RunnableBinding):
        if model.kwargs.get("tools"):
            raise SettingsError("The model has tools bound to it. Pass it without them, and the tools as `tools=`.")
        return ModelWithOptions(**dict(model) | {"bound": rewrap(model.bound, harden)})
    if not hasattr(model, "bind_tools"):
        raise SettingsError(
            f"A {type(model).__name__} is not a chat model. Pass the chat model itself, "
            "or what its bind, with_config, with_retry or with_fallbacks returns."
        )
    return harden(model)


def _unless_errors_are_missed(harden: Callable[[Model], Model], handled: object) -> Callable[[Model], Model]:
    """A hardened model raises `ModelError`, so one whose wrapper picks errors of its own is left as it is."""
    if isinstance(handled, tuple) and issubclass(ModelError, handled):
        return harden
    return lambda model: model
