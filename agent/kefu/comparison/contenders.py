"""Who competes: a strategy with or without its aids, or a stock agent."""

from dataclasses import dataclass
from typing import Self, get_args

from kefu.settings import StrategyName
from kefu_graphs.middleware.small_model.aids import Aids
from kefu_tools.contract.errors import SettingsError

STOCK = {
    "stock-react": "AgentExecutor with create_react_agent and the textbook prompt",
    "stock-tools": "AgentExecutor with create_tool_calling_agent",
    "stock-agent": "langchain.agents.create_agent",
    "stock-loop": "a minimal loop on the bare OpenAI client",
}
_OWN = {
    "tools": "kefu, with function calling",
    "react": "kefu, with Thought, Action and Observation as text",
    "react-json": "kefu, with a thought and then one JSON object",
    "plan": "kefu, writing a plan first, and again when a result upsets it",
    "rewoo": "kefu, writing every call before it sees any result",
    "act": "react with no thoughts",
    "cot": "thoughts with no tools",
    "router": "kefu's example classifier, with no language model",
    "auto": "the router for the turns that it is sure of, and otherwise tools",
}
ROUTER = "router"
NAMES: tuple[str, ...] = (*get_args(StrategyName), *STOCK)
_GROUPS = {"stock": tuple(STOCK), "all": NAMES}


@dataclass(frozen=True)
class Contender:
    """Spelt `react`, `react:no-grammar`, `tools:no-aids:render` or `stock-react`, and `@N` for a subset of N."""

    base: str
    switches: tuple[str, ...] = ()
    limit: int | None = None

    @classmethod
    def parse(cls, spelling: str) -> Self:
        name, at, limit = spelling.partition("@")
        base, *switches = name.split(":")
        if base not in NAMES:
            raise SettingsError(f"There is no contender {base}. Choose from {', '.join([*NAMES, *_GROUPS])}.")
        if at and not (limit.isdecimal() and int(limit) > 0):
            raise SettingsError(f"In {spelling}, @ must be followed by a number of scenarios, such as {name}@10.")
        if switches and base in STOCK:
            raise SettingsError(f"{base} is a stock agent, and has no aids to switch.")
        for switch in switches:
            if switch.removeprefix("no-") not in (*Aids.model_fields, "aids"):
                aids = ", ".join(Aids.model_fields)
                raise SettingsError(f"There is no aid {switch}. Choose from {aids} or aids; no- switches one off.")
        return cls(base, tuple(switches), int(limit) if at else None)

    @property
    def name(self) -> str:
        return ":".join([self.base, *self.switches])

    @property
    def meaning(self) -> str:
        switched = (
            f"{switch.removeprefix('no-')} {'off' if switch.startswith('no-') else 'on'}" for switch in self.switches
        )
        return "; ".join([(_OWN | STOCK)[self.base], *switched])

    @property
    def is_stock(self) -> bool:
        return self.base in STOCK

    def aids(self, configured: Aids) -> Aids:
        changed: dict[str, bool] = {}
        for switch in self.switches:
            aid = switch.removeprefix("no-")
            changed |= dict.fromkeys(Aids.model_fields if aid == "aids" else [aid], aid == switch)
            if switch == "aids":  # `render` on would take away the step that reads a result.
                del changed["render"]
        return configured.model_copy(update=changed)


def parse_contenders(spellings: list[str]) -> list[Contender]:
    """`stock` and `all` stand for several. Of two with one name, the later counts."""
    found: dict[str, Contender] = {}
    for spelling in spellings:
        group, at, limit = spelling.partition("@")
        for name in _GROUPS.get(group, [group]):
            contender = Contender.parse(name + at + limit)
            found[contender.name] = contender
    if not found:
        raise SettingsError("Name at least one contender.")
    return list(found.values())
