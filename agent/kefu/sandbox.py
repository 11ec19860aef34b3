"""Lets `kefu test` cut an agent off from the shop's systems, whoever makes that agent and with whatever arguments.

The function that the `agent` setting names gives `Agent` its own shop, tools and checkpointer, so no argument that
kefu passes could take their place. `Agent` therefore asks for the current sandbox as it is made.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from langchain_core.tools import BaseTool

from kefu.home import Home
from kefu.settings import Settings
from kefu_tools.shop.protocol import Shop


class Sandbox(Protocol):
    def open_home(self, settings: Settings, shop: Shop | None) -> Home:
        """A scratch home, in place of the one that these settings and this order system would open."""

    def replace_tools(self, tools: Sequence[BaseTool], built_in: Sequence[BaseTool]) -> list[BaseTool]:
        """The tools, with a stand-in for each that must not really run."""


_current: ContextVar[Sandbox | None] = ContextVar("kefu_sandbox", default=None)


def current_sandbox() -> Sandbox | None:
    return _current.get()


@contextmanager
def sandboxed(sandbox: Sandbox) -> Iterator[None]:
    """Every `Agent` that this thread makes inside the block lives in the sandbox for good."""
    token = _current.set(sandbox)
    try:
        yield
    finally:
        _current.reset(token)
