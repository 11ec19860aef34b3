"""`kefu init` and `kefu doctor`."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kefu.cli.options import HomeOption, ModelOption, open_home
from kefu_tools.contract.errors import ConflictError, KefuError, ModelError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from kefu.agent import Agent
    from kefu.comparison.runs import ScenarioRun
    from kefu.home import Home
    from kefu.settings import Settings
    from kefu_tools.shop.protocol import Check

app = typer.Typer()
# From the dev split: a lookup, a refund, an article, and two whose next step depends on a result.
_CONVERSATIONS = ("lookup-zh-1", "refund-en-1", "knowledge-en-2", "condition-en-2", "sum-zh-1")


@app.command()
def init(
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the demo shop.")] = False,
    home: HomeOption = None,
) -> None:
    """Make a home: a database, and a kefu.toml to edit. Nothing that is there is overwritten."""
    with open_home(home, empty=empty) as opened:
        settings, is_demo = opened.settings, opened.is_demo
    if empty and is_demo:
        raise ConflictError(f"{settings.home} already holds the demo shop. Set KEFU_HOME to a new folder.")
    if not (path := settings.home / "kefu.toml").exists():
        template = (Path(__file__).parent / "kefu.toml").read_text(encoding="utf-8")
        path.write_text(template if is_demo else template.replace('# name = "My shop"', 'name = "My shop"'), "utf-8")
    print(f"The home is {settings.home}, and its settings are in kefu.toml there.")
    if is_demo:
        print("It holds the demo shop. Next: kefu chat")
    elif _is_connected(settings):
        print("Next: kefu doctor")
    else:
        print("Next: kefu import orders FILE")


def _is_connected(settings: "Settings") -> bool:
    return bool(settings.woocommerce.url or settings.shopify.shop)


def _database(settings: "Settings") -> str:
    from kefu.home import Home
    from kefu_graphs.threads.savers import open_saver

    if not (settings.database_url or _is_connected(settings)) and not (settings.home / "kefu.db").exists():
        return "none yet. The demo shop is made on first use, or run kefu init --empty"
    with Home(settings) as home, open_saver(home.database):
        search = "hybrid" if home.knowledge.prepare() else "lexical only"
        data = "the demo shop" if home.is_demo else "your own data"
        return f"{home.database.engine.url}, with {data}. Knowledge search is {search}"


def _configured_model(settings: "Settings") -> str:
    from kefu.models.load import load_model

    return _model(load_model(settings), settings.model)


def _model(model: "BaseChatModel", name: str | None) -> str:
    from kefu.models.embedded import EmbeddedModel

    if isinstance(model, EmbeddedModel):
        if model.describe().path:
            model.load()
        return f"embedded {model.describe()}"
    model.invoke("Reply with the word OK.")
    return f"{name or type(model).__name__} answers"


def _own_agent(agent: "Agent") -> str:
    data = "the demo shop" if agent.home.is_demo else "your own data"
    return f"{agent.settings.agent}, on {data}, with the tools {', '.join(tool.name for tool in agent.tools)}"


def _services(settings: "Settings") -> str:
    switches = {
        "live tracking": settings.kuaidi100.key,
        "refund webhook": settings.webhook.url,
        "weather": settings.weather.enabled,
        "web search": settings.web.searxng_url,
    }
    return ", ".join(f"{name} {'on' if value else 'off'}" for name, value in switches.items())


def _shop_checks(home: "Home") -> list["Check"]:
    """The shop's own checks of its permissions. If they pass, its products are copied, which shows its currency."""
    from kefu_tools.products.live import LiveCatalog
    from kefu_tools.shop.protocol import Check, ChecksAccess

    shop, settings = home.store.source, home.settings.shop
    checks = list(shop.check_access()) if isinstance(shop, ChecksAccess) else []
    if checks and all(check.problem for check in checks):
        return checks
    if isinstance(home.catalog, LiveCatalog):
        try:
            checks.append(Check(name=f"{home.catalog.copy(whole=True):,} products copied for search"))
        except KefuError as error:
            checks.append(Check(name="copy products", problem=str(error)))
        currencies = [product.variants[0].currency for product in home.catalog.some(1)]
        if currencies and settings.currency not in currencies:
            problem = f'Every refund would wait for staff. Set currency = "{currencies[0]}" under [shop].'
            checks.append(Check(name=f"prices are in {currencies[0]}, not {settings.currency}", problem=problem))
    if "payment" in home.store.ledger.writes.kinds:
        limit, days = settings.policy.pay_up_to, settings.policy.delivery_days
        payer = f"are paid with no person up to {limit} {settings.currency}" if limit else "wait for staff (pay_up_to)"
        undated = "goes to staff (delivery_days)" if days is None else f"counts from dispatch plus {days} days"
        checks += [Check(name=f"refunds {payer}"), Check(name=f"a return with no delivery date {undated}")]
    return checks


def _shop_passes(home: "Home") -> bool:
    checks = _shop_checks(home)
    for check in checks:
        print(f"FAIL  shop: {check.name}: {check.problem}" if check.problem else f"ok    shop: {check.name}")
    return not any(check.problem for check in checks)


def _conversations(settings: "Settings") -> str:
    """Each is played in a demo shop of its own, so nothing in the home is touched."""
    from rich.console import Console

    from kefu.cli.terminal import line
    from kefu.comparison import compare

    passed: list[bool] = []

    def show(_done: int, _all: int, run: "ScenarioRun | None") -> None:
        if run and run.contender == strategy:
            passed.append(run.passed)
            line(Console(), "", run.explain())

    strategy = "tools" if settings.strategy in ("router", "auto") else settings.strategy
    compare(strategy, ids=_CONVERSATIONS, settings={"home": settings.home, "model": settings.model}, progress=show)
    summary = f"{sum(passed)} of {len(passed)} went as they should under {strategy}"
    if not all(passed):
        raise ModelError(f"{summary}. kefu compare plays more.")
    return summary


@app.command()
def doctor(
    model: ModelOption = None,
    converse: Annotated[bool, typer.Option("--converse", help="Also play five conversations on the model.")] = False,
    home: HomeOption = None,
) -> None:
    """Check the settings, the database, the model and a connected shop. A hosted model is sent one short request."""
    from kefu.channels.configured import channel_checks
    from kefu.settings import load_settings

    settings = load_settings(home=home, model=model)
    checks: dict[str, Callable[[Settings], str]] = {"database": _database, "model": _configured_model}
    with ExitStack() as opened:
        if settings.agent:
            from kefu.factory import open_agent

            agent = opened.enter_context(open_agent(home=home, model=model))
            settings = agent.settings
            checks["model"] = lambda _: _model(agent.model, agent.settings.model)
            checks["database"] = lambda _: str(agent.home.database.engine.url)
            checks["agent"] = lambda _: _own_agent(agent)
        checks["services"] = _services
        if converse:
            checks["conversations"] = _conversations
        clock = f", clock frozen at {settings.now.isoformat()}" if settings.now else ""
        print(f"ok    settings: home {settings.home}, strategy {settings.strategy}{clock}")
        passed = [_passes(name, partial(check, settings)) for name, check in checks.items()]
        passed += [_passes(name, check) for name, check in channel_checks(settings).items()]
        if settings.agent:
            passed.append(_shop_passes(agent.home))
        elif _is_connected(settings) and passed[0]:
            passed.append(_shop_passes(opened.enter_context(open_home(home))))
    raise typer.Exit(0 if all(passed) else 1)


def _passes(name: str, check: Callable[[], str]) -> bool:
    try:
        print(f"ok    {name}: {check()}")
    except KefuError as error:
        print(f"FAIL  {name}: {error}")
        return False
    return True
