"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from kefu.agent import Agent
    from kefu.home import Home

HomeOption = Annotated[Path | None, Option("--home", help="The folder of the shop's data. Default: KEFU_HOME.")]
ModelOption = Annotated[str | None, Option("--model", help="A hosted model's name, or a GGUF file.")]
StrategyOption = Annotated[
    str | None, Option("--strategy", help="tools, react, react-json, plan, rewoo, router or auto.")
]
ThreadOption = Annotated[str | None, Option("--thread", help="The conversation to go on with.")]
CustomerOption = Annotated[str | None, Option("--customer", help="Who is asking. In the demo shop: c1001.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]


def open_without_model(folder: Path | None) -> "Agent":
    """The agent, for a command that calls no model."""
    from kefu.factory import open_agent_without_model

    return open_agent_without_model(folder)


@contextmanager
def open_home(folder: Path | None, *, empty: bool = False) -> Iterator["Home"]:
    """The shop's data. With the `agent` setting it is that agent's home, which has the user's own order system."""
    from kefu.home import Home
    from kefu.settings import load_settings

    settings = load_settings(home=folder)
    if settings.agent is None:
        with Home(settings, empty=empty) as home:
            yield home
        return
    if empty:
        Home(settings, empty=True).close()  # Or the agent would fill a new home with the demo shop.
    from kefu.factory import open_agent

    with open_agent(home=folder) as agent:
        yield agent.home
