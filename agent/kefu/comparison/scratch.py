"""The sandbox of `kefu test`: the shop's own agent, over a scratch ledger, with no way to write to the shop."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from langchain_core.tools import BaseTool
from pydantic import SecretStr

from kefu.agent import Agent
from kefu.comparison.scenario import Scenario
from kefu.comparison.shops import fill_home, overlaid
from kefu.comparison.snapshot import Snapshot
from kefu.comparison.stand_ins import broken, check_tool_names, stand_in, with_result
from kefu.factory import open_agent_for_customers
from kefu.home import Home, connect
from kefu.sandbox import sandboxed
from kefu.settings import Settings
from kefu_graphs.toolset import is_write
from kefu_tools.contract.errors import SettingsError, UnavailableError
from kefu_tools.contract.user_tools import is_marked_write, is_safe_to_repeat
from kefu_tools.services.outbox import Outbox
from kefu_tools.services.shop_settings import Kuaidi100Settings
from kefu_tools.shop.demo import demo_orders, demo_refund
from kefu_tools.shop.protocol import FindsParcels, ListsProducts, Shop
from kefu_tools.store.database import Database
from kefu_tools.store.orders import StoredOrders

_WRITE_RESULT = "Done."


def reads_of(orders: Shop, products: object) -> Shop:
    """A shop that has only reads. kefu uses the methods that it finds, so it finds no way to write."""
    reads: dict[str, Any] = {"order": orders.order, "orders": orders.orders}
    if isinstance(orders, FindsParcels):
        reads["parcel"] = orders.parcel
    if isinstance(products, ListsProducts):
        reads |= {"products": products.products, "product": products.product}
    return cast(Shop, SimpleNamespace(**reads))


class ScratchHome(Home):
    """A home whose outbox has no destination, whatever the settings name."""

    def __init__(self, settings: Settings, shop: Shop, *, is_demo: bool) -> None:
        self._is_demo = is_demo
        super().__init__(settings, shop=shop)

    @cached_property
    def outbox(self) -> Outbox:
        return Outbox(self.database, [])

    @property
    def is_demo(self) -> bool:
        return self._is_demo


class ScratchShops:
    """Opens the configured agent for one scenario after another. The shop's database is read once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._snapshot: Snapshot | None = None

    def snapshot(self, settings: Settings) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = Snapshot(settings, self.folder)
        return self._snapshot

    @contextmanager
    def open(self, scenario: Scenario, **arguments: Any) -> Iterator[tuple[Agent, "ScenarioSandbox"]]:
        """The agent that `kefu serve` would make from these arguments, in a sandbox of its own."""
        with ExitStack() as opened:
            sandbox = ScenarioSandbox(scenario, self, opened)
            with sandboxed(sandbox):
                agent = open_agent_for_customers(**arguments)
            if agent.home is not sandbox.home:
                raise SettingsError(
                    f"The agent setting: {agent.settings.agent} must make a new Agent each time, on the thread that"
                    " calls it. One that was made elsewhere would write to the shop."
                )
            with agent:
                yield agent, sandbox

    def close(self) -> None:
        if self._snapshot:
            self._snapshot.close()


class ScenarioSandbox:
    """`not_run` has the tools that were called, and that might have changed something."""

    def __init__(self, scenario: Scenario, shops: ScratchShops, opened: ExitStack) -> None:
        self._scenario = scenario
        self._shops = shops
        self._opened = opened
        self.home: Home | None = None
        self.not_run: list[str] = []

    def open_home(self, settings: Settings, shop: Shop | None) -> Home:
        snapshot = self._shops.snapshot(settings)
        folder = tempfile.TemporaryDirectory(dir=self._shops.folder, ignore_cleanup_errors=True)
        path = Path(self._opened.enter_context(folder), "kefu.db")
        snapshot.copy_content(path)
        scratch = self._scratch_settings(settings, f"sqlite:///{path}")
        self._add_scenario_data(scratch, path)

        if shop is None and (connector := connect(settings)):
            shop = self._opened.enter_context(closing(connector))
        if self._scenario.shop.has_own_orders:
            orders: Shop = StoredOrders(self._opened.enter_context(closing(Database(f"sqlite:///{path}"))))
        else:
            orders = shop or StoredOrders(snapshot.orders())
        self.home = ScratchHome(scratch, reads_of(orders, shop), is_demo=snapshot.is_demo and shop is None)
        return self.home

    def replace_tools(self, tools: Sequence[BaseTool], built_in: Sequence[BaseTool]) -> list[BaseTool]:
        check_tool_names(self._scenario, [tool.name for tool in tools])
        return [self._replace(tool, is_built_in=any(tool is each for each in built_in)) for tool in tools]

    def _replace(self, tool: BaseTool, *, is_built_in: bool) -> BaseTool:
        """Of the user's tools, only one that is known to change nothing really runs."""
        if tool.name in self._scenario.outage:
            return broken(tool)
        if tool.name in self._scenario.results:
            return with_result(tool, self._scenario.results[tool.name])
        if is_built_in:
            return tool
        if is_write(tool) or is_marked_write(tool):
            return with_result(tool, _WRITE_RESULT)
        if is_safe_to_repeat(tool):
            return tool
        return stand_in(tool, partial(self._refuse, tool.name))

    def _refuse(self, name: str) -> str:
        self.not_run.append(name)
        raise UnavailableError("It does not say whether it writes, so a test does not run it.")

    def _scratch_settings(self, settings: Settings, url: str) -> Settings:
        scenario = self._scenario
        changes = {"database_url": SecretStr(url), "shop": overlaid(settings.shop, scenario.shop.settings)}
        changes["now"] = scenario.now if "now" in scenario.model_fields_set else settings.now or datetime.now(UTC)
        if scenario.shop.has_own_orders:
            changes["kuaidi100"] = Kuaidi100Settings()  # No carrier knows a scenario's parcels.
        return settings.model_copy(update=changes)

    def _add_scenario_data(self, scratch: Settings, path: Path) -> None:
        data = self._scenario.shop
        if not (data.has_own_orders or data.imports or data.refunds):
            return
        kept = {name: getattr(scratch, name) for name in ("database_url", "now", "shop", "knowledge")}
        with Home(Settings.model_construct(home=path.parent, **kept)) as home:
            if data.demo and "demo" in data.model_fields_set:
                StoredOrders(home.database).save(demo_orders(home.store.now()))
                home.store.ledger.restore(demo_refund(home.store.now()))
            fill_home(home, self._scenario)
