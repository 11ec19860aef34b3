"""A fresh shop for every run, cut off from the user's own data and from every outside service."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from pydantic import BaseModel, SecretStr

from kefu.agent import Agent
from kefu.comparison.runs import shop_digest
from kefu.comparison.scenario import Scenario
from kefu.comparison.stand_ins import broken, check_tool_names, with_result
from kefu.domain import domain_of
from kefu.home import Home
from kefu.settings import Settings
from kefu.testing import ScriptedModel
from kefu_graphs.toolset import Toolset, is_write
from kefu_tools.importers.knowledge import import_knowledge
from kefu_tools.importers.orders import import_orders
from kefu_tools.importers.products import import_products
from kefu_tools.importers.tracking import import_tracking
from kefu_tools.language import built_in
from kefu_tools.store.orders import StoredOrders

# A reviewer that is named is reached as the model is.
_OF_THE_MODEL = ("base_url", "api_key", "embedded", "reasoning_effort", "extra_body", "use_responses_api")
CARRIED_OVER = ("limits", "aids", "knowledge", "replies", *_OF_THE_MODEL)
_Table = TypeVar("_Table", bound=BaseModel)


def overlaid(base: _Table, changes: _Table) -> _Table:
    """The settings of `base`, with those that are set in `changes`, at any depth."""
    update = {}
    for name in changes.model_fields_set:
        value = getattr(changes, name)
        update[name] = overlaid(getattr(base, name), value) if isinstance(value, BaseModel) else value
    return base.model_copy(update=update)


def fill_home(home: Home, scenario: Scenario) -> None:
    """Add the scenario's own orders, refunds and files."""
    files = scenario.shop.imports
    StoredOrders(home.database).save(scenario.shop.orders)
    for refund in scenario.shop.refunds:
        home.store.ledger.restore(refund)
    if paths := files.get("orders"):
        import_orders(home.store, paths)
    if paths := files.get("tracking"):
        import_tracking(home.store, paths)
    if paths := files.get("products"):
        import_products(home.catalog, paths, home.settings.shop, home.store.now())
    if paths := files.get("knowledge"):
        import_knowledge(home.knowledge, paths)
    home.knowledge.prepare()  # So that every copy has the articles' vectors.


class Shops:
    """Each kind of shop is built once under `folder`, and copied for each run.

    Of the user's `settings`, only those that shape a turn carry over.
    """

    def __init__(self, folder: Path, settings: Settings, tools: Sequence[BaseTool] = ()) -> None:
        self._folder = folder
        self._settings = settings
        self._own_tools = tools
        self._templates: dict[str, Path] = {}
        self._tools: dict[str, BaseTool] = {}

    def prepare(self, scenario: Scenario) -> None:
        """Build the scenario's shop, so that a fault in it is found before any model call."""
        if (shop := shop_digest(scenario)) not in {path.name for path in self._templates.values()}:
            with Home(self._isolated(scenario, self._folder / shop), empty=not scenario.shop.demo) as home:
                fill_home(home, scenario)
            with self._agent(self._isolated(scenario, self._folder / shop), ScriptedModel(), []) as agent:
                self._tools |= {tool.name: tool for tool in agent.tools}
                # Once in a process, and in no run's time.
                domain_of(agent.home, Toolset(agent.tools)).classifier.load(built_in(scenario.language))
        self._templates[scenario.id] = self._folder / shop
        check_tool_names(scenario, self._tools)

    def is_routine_read(self, scenario: Scenario) -> bool:
        """Whether the solution is one call, of a tool that only looks something up."""
        names = [name for message in scenario.messages for step in message.solution for name in step]
        tool = self._tools.get(names[0]) if len(names) == len(scenario.messages) == 1 else None
        looks_up = tool is not None and not is_write(tool) and not getattr(tool, "speaks", None)
        return looks_up and scenario.needs == "routine" and not scenario.outage and not scenario.expect.tickets

    @contextmanager
    def open(self, scenario: Scenario, model: BaseChatModel, **settings: Any) -> Iterator[Agent]:
        with tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as folder:
            shutil.copytree(self._templates[scenario.id], folder, dirs_exist_ok=True)
            stand_ins = [with_result(self._tools[name], result) for name, result in scenario.results.items()]
            stand_ins += [broken(self._tools[name]) for name in scenario.outage]
            with self._agent(self._isolated(scenario, Path(folder), **settings), model, stand_ins) as agent:
                yield agent

    def _isolated(self, scenario: Scenario, home: Path, **changes: Any) -> Settings:
        kept = {name: getattr(self._settings, name) for name in CARRIED_OVER}
        database = f"sqlite:///{home / 'kefu.db'}"
        own: dict[str, Any] = {
            "home": home,
            "database_url": SecretStr(database),
            "now": scenario.now,
            "shop": scenario.shop.settings,
        }
        own["mcp"] = MappingProxyType({})  # A dict would be merged with the servers that the environment names.
        return Settings.model_construct(**(kept | own | changes))  # Validating would read the environment.

    def _agent(self, settings: Settings, model: BaseChatModel, stand_ins: Sequence[BaseTool]) -> Agent:
        tools = {tool.name: tool for tool in (*self._own_tools, *stand_ins)}
        # Every table is given whole, so nothing in the environment shows through.
        return Agent(model=model, tools=list(tools.values()), settings=dict(settings))
