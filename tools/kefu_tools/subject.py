"""What a built-in subject, such as returns, declares. Each has a folder, with its declaration in `subject.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.intents import Intent, Slot
from kefu_tools.contract.references import References
from kefu_tools.contract.results import Caller
from kefu_tools.desk.decision import TicketKinds
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.services.lookup_settings import WeatherSettings, WebSettings
from kefu_tools.store.store import Store


@dataclass(frozen=True)
class Services:
    """What a subject's tools are made from."""

    store: Store
    knowledge: Knowledge
    weather: WeatherSettings
    web: WebSettings
    references: References


@dataclass(frozen=True)
class Subject:
    """A subject's tools, and what the router, the model and the staff's desk need to know of it.

    The rest of its folder is found by its `name`: `wording/` has its phrases and the labels of its intents and tools,
    `examples/` the messages that the classifier learns from, and `worked.toml` any turns for a small model.

    Attributes:
        tools: Makes those of its tools that are set up.
        slots: For each tool that needs more than its schema says, a `SlotRule` that takes the store first.
        tickets: What staff may decide on each kind of ticket that it opens.
        actions: What each of its writes does, for telling the model what it cannot do when that tool is off.
    """

    name: str
    tools: Callable[[Services], Sequence[ShopTool]]
    intents: Sequence[Intent] = ()
    slots: Mapping[str, Callable[[Store, Caller, Mapping[str, Any]], Sequence[Slot]]] = field(default_factory=dict)
    tickets: TicketKinds = field(default_factory=dict)
    actions: Mapping[str, str] = field(default_factory=dict)
