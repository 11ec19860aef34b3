"""`kefu chat`, `ask`, `confirm`, `decline` and `trace`."""

import shlex
import uuid
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kefu.cli.options import (
    CustomerOption,
    HomeOption,
    JsonOption,
    ModelOption,
    StrategyOption,
    ThreadOption,
    open_without_model,
)
from kefu_tools.contract.errors import KefuError, MessageError, ModelError, NotFoundError

if TYPE_CHECKING:
    from kefu.agent import Agent
    from kefu.reply import Reply

app = typer.Typer()
TraceOption = Annotated[bool, typer.Option("--trace", help="Show each thought, action and observation.")]
IdArgument = Annotated[str, typer.Argument(metavar="ID", help="The id of the pending action.")]
_THINGS_TO_TRY = (
    "88231 的扫地机坏了，我要退款",
    "Where is my order?",
    "If the keyboard won't be here by tomorrow, get me a person",
    "台灯还没发货的话就帮我取消",
    "Which laptop costs at most ¥6,000 and weighs under 1.5 kg?",
)


def _converse(
    agent: "Agent", text: str, thread: str | None, customer: str | None, *, trace: bool, as_json: bool
) -> "Reply":
    from rich.console import Console

    from kefu.cli.terminal import show_step
    from kefu.reply import Reply

    console = Console(stderr=as_json)
    for event in agent.stream(text, thread=thread, customer=customer):
        if isinstance(event, Reply):
            return event
        if trace:
            show_step(console, event)
    raise AssertionError("A stream ends with its reply.")


def _print(reply: "Reply", *, as_json: bool, trace: bool = False) -> None:
    from rich.console import Console

    from kefu.cli.terminal import show_reply

    if as_json:
        print(reply.model_dump_json(indent=2))
    elif reply.reason != "model_error":
        show_reply(Console(), reply, traced=trace)
    if reply.reason == "model_error":
        raise ModelError(reply.detail)


@app.command()
def chat(
    thread: ThreadOption = None,
    customer: CustomerOption = None,
    strategy: StrategyOption = None,
    model: ModelOption = None,
    trace: TraceOption = False,
    home: HomeOption = None,
) -> None:
    """Talk to the agent."""
    from rich.console import Console

    from kefu.cli.terminal import line, show_reply
    from kefu.factory import open_agent_for_customers

    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` line editing.
    console, thread = Console(), thread or f"chat-{uuid.uuid4().hex[:8]}"
    with open_agent_for_customers(strategy=strategy, model=model, home=home) as agent:
        agent.warm_up()
        agent.pending(thread, customer=customer)  # Another customer's thread is refused before anything is typed.
        line(console, agent.home.shop_name or "kefu", f"· thread {thread} · type /quit to leave", "bold")
        if agent.home.is_demo and customer in (None, "c1001"):
            line(console, "This is the demo shop, and you are customer c1001. Try:", "\n  ".join(["", *_THINGS_TO_TRY]))
        while (text := _read_line()) not in (None, "/quit", "/exit"):
            try:
                reply = _converse(agent, text or "", thread, customer, trace=trace, as_json=False)
            except MessageError as error:
                line(console, "Error:", str(error), "red")
                continue
            show_reply(console, reply, label="kefu>", traced=trace)
            line(console, "Error:", reply.detail if reply.reason == "model_error" else "", "red")


def _read_line() -> str | None:
    try:
        return input("\nyou> ").strip()
    except (EOFError, KeyboardInterrupt):
        print()
        return None


@app.command()
def ask(
    message: str,
    thread: ThreadOption = None,
    customer: CustomerOption = None,
    strategy: StrategyOption = None,
    model: ModelOption = None,
    trace: TraceOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Send one message. With no --thread, each customer's messages go on one thread."""
    from kefu.factory import open_agent

    with open_agent(strategy=strategy, model=model, home=home) as agent:
        reply = _converse(agent, message, thread, customer, trace=trace, as_json=as_json)
    _print(reply, as_json=as_json, trace=trace)
    if reply.pending and not as_json:
        given = {"--thread": thread, "--customer": customer, "--home": home}
        options = "".join(f" {name} {shlex.quote(str(value))}" for name, value in given.items() if value)
        print(f"\nTo go ahead: kefu confirm {reply.pending.id}{options}")


@app.command()
def confirm(
    pending: IdArgument,
    thread: ThreadOption = None,
    customer: CustomerOption = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Carry out a pending action."""
    with open_without_model(home) as agent:
        _print(agent.confirm(pending, thread=thread, customer=customer), as_json=as_json)


@app.command()
def decline(
    pending: IdArgument,
    thread: ThreadOption = None,
    customer: CustomerOption = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Turn a pending action down."""
    with open_without_model(home) as agent:
        _print(agent.decline(pending, thread=thread, customer=customer), as_json=as_json)


@app.command()
def trace(
    thread: str,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a web page instead.")] = None,
    customer: CustomerOption = None,
    home: HomeOption = None,
) -> None:
    """Show every step of a stored thread."""
    from rich.console import Console

    from kefu.cli.terminal import show_turns

    with open_without_model(home) as agent:
        if (owner := agent.shop.threads.owner(thread)) is None:
            raise NotFoundError(f"There is no thread {thread}.")
        found = agent.trace(thread, customer=customer or owner)
    if html is None:
        show_turns(Console(), found.turns)
        return
    try:
        html.write_text(found.html(), encoding="utf-8")
    except OSError as error:
        raise KefuError(f"Cannot write {html}: {error.strerror}.") from error
    print(f"Wrote {html}")


@app.command()
def erase(
    customer: Annotated[str | None, typer.Option(help="Erase this customer's conversations.")] = None,
    older_than: Annotated[
        int | None, typer.Option(min=0, max=36_500, metavar="DAYS", help="Erase threads idle for longer.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Erase conversations. The ledger stays."""
    if (customer is None) == (older_than is None):
        raise KefuError("Give either --customer or --older-than.")
    with open_without_model(home) as agent:
        cutoff = agent.shop.now() - timedelta(days=older_than or 0)
        count = agent.erase_before(cutoff) if customer is None else agent.erase(customer)
    print(f"Threads erased: {count}")
