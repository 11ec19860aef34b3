"""What a turn costs: model calls, CPU against the peers, and CPU and disk as a thread grows.

CPU is this process's, over all its threads. Contenders take turns, so a busy machine slows them alike.
"""

import sqlite3
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from benchmarks.cost import contenders
from benchmarks.cost.contenders import CUSTOMER, Ask, Shared, kefu_ask, open_kefu
from benchmarks.cost.rows import Row
from benchmarks.cost.server import REFUND, TURNS, WHERE, model_calls
from kefu_graphs.threads.savers import CompressedSerializer

_AT_EXIT = "`create_agent` storing only the turn's end"
_WARM_UP = 6
_EARLY, _LATE, _LONGEST = 20, 200, 2000
# Three whole cycles of kefu's window, which drops its older half at once.
_SAMPLED = 12


def _seconds(ask: Ask, thread: str, number: int) -> float:
    script = TURNS[number % len(TURNS)]
    began = time.process_time()
    answer = ask(script.question, thread)
    spent = time.process_time() - began
    if answer != script.answer:
        sys.exit(f"A turn did not end with the model's answer, but with: {answer}")
    return spent


def _talk(ask: Ask, thread: str, turns: int) -> None:
    for number in range(turns):
        _seconds(ask, thread, number)


def _ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    return median(one / other for one, other in zip(ours, theirs, strict=True))


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def calls(url: str, folder: Path) -> Iterator[Row]:
    with open_kefu(url, folder / "kefu") as agent:
        began = model_calls(url)
        pending = agent.ask(REFUND.question, thread="refund", customer=CUSTOMER).pending
        receipt = agent.confirm(pending.id if pending else "", thread="refund", customer=CUSTOMER)
        if agent.shop.refunds("88231")[0].id not in receipt.text:
            sys.exit(f"The refund has no receipt: {receipt.text}")
        refunded = model_calls(url)
        yield Row("Model calls for the reference refund, receipt included", refunded - began, at_most=2)
        agent.ask(WHERE.question, thread="where", customer=CUSTOMER)
        yield Row('Model calls for "where is my order"', model_calls(url) - refunded, at_most=2)


def cpu(url: str, folder: Path, rounds: int) -> Iterator[Row]:
    with ExitStack() as stack:
        agent = stack.enter_context(open_kefu(url, folder / "kefu"))
        shared = Shared.of(url, agent)
        peers = {
            "`create_agent`": contenders.langchain_agent(shared, folder / "sync"),
            _AT_EXIT: contenders.langchain_agent(shared, folder / "exit", "exit"),
        }
        if find_spec("agents") and find_spec("pydantic_ai"):
            from benchmarks.cost.peers import agents_sdk, pydantic_agent

            peers |= {"the Agents SDK": agents_sdk(shared, folder / "sdk"), "Pydantic AI": pydantic_agent(shared)}
        else:
            print("For two more peers: pip install -r benchmarks/cost/requirements.txt", file=sys.stderr)
        asks = [("kefu", kefu_ask(agent)), *((name, stack.enter_context(peer)) for name, peer in peers.items())]
        spent = _take_turns(asks, rounds)
    targets = {_AT_EXIT: None, "`create_agent`": 1.15}
    for name in peers:
        yield _cpu_row(f"CPU for a turn, against {name}", spent["kefu"], spent[name], targets.get(name, 1))

    with ExitStack() as stack:
        agent = stack.enter_context(open_kefu(url, folder / "kefu-async"))
        ours = stack.enter_context(contenders.kefu_async(agent))
        theirs = stack.enter_context(contenders.langchain_async(Shared.of(url, agent), folder / "async"))
        spent = _take_turns([("kefu", ours), ("peer", theirs)], rounds)
    yield _cpu_row("CPU for an async turn, against `create_agent`", spent["kefu"], spent["peer"], 1)


def _take_turns(asks: list[tuple[str, Ask]], rounds: int) -> dict[str, list[float]]:
    """Each contender's CPU seconds in each round after the warm-up. They take it in turn to go first."""
    spent: dict[str, list[float]] = {name: [] for name, _ in asks}
    for number in range(-_WARM_UP, rounds):
        first = number % len(asks)
        for name, ask in asks[first:] + asks[:first]:
            spent[name].append(_seconds(ask, f"thread{number}", number))
    return {name: seconds[_WARM_UP:] for name, seconds in spent.items()}


def _cpu_row(title: str, ours: Sequence[float], theirs: Sequence[float], target: float | None) -> Row:
    note = f"{median(ours) * 1e3:.1f} ms against {median(theirs) * 1e3:.1f} ms"
    return Row(title, _ratio(ours, theirs), "×", target, note=note)


def _slowdown(old: Ask, young: Ask) -> float:
    """Leaves the thread of `old` at turn 200."""
    _talk(old, "thread", _LATE - _SAMPLED)
    _talk(young, "thread", _EARLY - _SAMPLED)
    pairs = [[_seconds(ask, "thread", number) for ask in (old, young)] for number in range(_SAMPLED)]
    return _ratio(*zip(*pairs, strict=True))


def growth(url: str, folder: Path) -> Iterator[Row]:
    home = folder / "old"
    open_kefu(url, home).close()
    empty = _megabytes(home)
    with open_kefu(url, home) as old, open_kefu(url, folder / "young") as young:
        yield Row("CPU of turn 200 against turn 20", _slowdown(kefu_ask(old), kefu_ask(young)), "×", 1.25)
    late = _megabytes(home) - empty
    yield Row("Storage for a thread of 200 turns", late, " MB", 5)
    with open_kefu(url, home) as old:
        _talk(kefu_ask(old), "thread", _LONGEST - _LATE)
        if len(old.turns("thread", customer=CUSTOMER)) != _LONGEST:
            sys.exit("The long thread has lost turns.")
    longest = _megabytes(home) - empty
    each = (longest / _LONGEST) / (late / _LATE)
    yield Row("Storage for a turn, at 2,000 turns against 200", each, "×", 1.1, note=f"{longest:.1f} MB in all")


def savers(url: str, folder: Path) -> Iterator[Row]:
    """Why kefu has a saver of its own."""
    kinds = {
        "kefu's saver": None,
        "`SqliteSaver`, compressed": CompressedSerializer(),
        "`SqliteSaver`": JsonPlusSerializer(),
    }
    for number, (name, serde) in enumerate(kinds.items()):
        open_kefu(url, home := folder / str(number)).close()
        empty = _megabytes(home)
        with closing(sqlite3.connect(home / "stock.db", check_same_thread=False)) as connection:
            saver = serde and SqliteSaver(connection, serde=serde)
            with open_kefu(url, home, saver) as agent:
                _talk(kefu_ask(agent), "thread", _LATE)
        yield Row(f"Storage for 200 turns, in {name}", _megabytes(home) - empty, " MB", None if saver else 5)


def stock_growth(url: str, folder: Path) -> Iterator[Row]:
    with open_kefu(url, folder / "kefu") as agent:
        shared = Shared.of(url, agent)
        old, young = (contenders.langchain_agent(shared, folder / name) for name in ("old", "young"))
        with old as ask_old, young as ask_young:
            yield Row("`create_agent`: CPU of turn 200 against turn 20", _slowdown(ask_old, ask_young), "×")
    yield Row("`create_agent`: storage for a thread of 200 turns", _megabytes(folder / "old"), " MB")
