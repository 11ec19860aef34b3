"""Make the agent that a command uses: kefu's own, or the one that the `agent` setting names."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kefu.agent import Agent
from kefu.models.embedded import EmbeddedModel
from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError


def open_agent(**arguments: Any) -> Agent:
    """Make the configured agent. Of `Agent`'s keyword arguments, only those that are not None are passed on."""
    arguments = {name: value for name, value in arguments.items() if value is not None}
    name = load_settings(home=arguments.get("home")).agent
    if name is None:
        return Agent(**arguments)
    agent = _import_function(name)(**arguments)
    if not isinstance(agent, Agent):
        raise SettingsError(f"The agent setting: {name} must return an Agent, not {type(agent).__name__}.")
    return agent


def open_agent_for_customers(**arguments: Any) -> Agent:
    """The agent of `chat` and `serve`. On the embedded model its default strategy is `auto`, so that nobody waits."""
    agent = open_agent(**arguments)
    if not isinstance(agent.model, EmbeddedModel) or "strategy" in agent.settings.model_fields_set:
        return agent
    agent.close()  # Only now is it known which model a user's function has chosen.
    return open_agent(**arguments | {"strategy": "auto"})


def open_agent_without_model(home: Path | None) -> Agent:
    """For commands that call no model, so that they work whatever model is or is not configured."""
    if load_settings(home=home).agent:
        return open_agent(home=home)
    return Agent("tools", model=EmbeddedModel(), home=home)


def _import_function(name: str) -> Callable[..., object]:
    """Import `module:function` from the current folder."""
    module_name, _, function_name = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except ImportError as error:
        raise SettingsError(f"The agent setting: cannot import {module_name} from {Path.cwd()}: {error}.") from error
    function = getattr(module, function_name, None)
    if not callable(function):
        raise SettingsError(f"The agent setting: {module_name} has no function {function_name}.")
    return function  # type: ignore[no-any-return]
