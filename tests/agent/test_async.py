"""Turns wait on the caller's loop, and only so many run at once."""

import asyncio
import threading

import psutil
import pytest
from langchain_core.tools import tool

from kefu import Agent, TooManyTurnsError, current_caller
from kefu.testing import ScriptedModel, call


class WaitingModel(ScriptedModel):
    """Answers once `gate` lets it."""

    gate: object

    async def _agenerate(self, messages, stop=None, run_manager=None, **options):
        await self.gate()
        return self._generate(messages, stop, run_manager, **options)


@pytest.mark.slow
def test_waiting_turns_hold_no_thread_and_no_file_and_one_too_many_is_refused(opened):
    count, waiting, released = 80, asyncio.Semaphore(0), asyncio.Event()

    async def gate():
        waiting.release()
        await released.wait()

    model = WaitingModel(respond=lambda _: "Hello.", gate=gate)
    agent = opened.enter_context(Agent(model=model, settings={"limits": {"running_turns": count}}))
    threads, files = threading.active_count(), psutil.Process().num_fds()

    async def crowd():
        turns = asyncio.gather(*(agent.aask("Hi", thread=f"t{number}") for number in range(count)))
        for _ in range(count):
            await waiting.acquire()
        held = threading.active_count() - threads, psutil.Process().num_fds() - files
        with pytest.raises(TooManyTurnsError, match="80"):
            await agent.aask("Hi", thread="late")
        assert (await agent.ahand_off(thread="t0")).status == "handed_off"
        released.set()
        return held, await turns, await agent.aask("Hi", thread="late")

    held, replies, late = asyncio.run(asyncio.wait_for(crowd(), 120))
    assert max(held) < count
    assert {reply.text for reply in [*replies, late]} == {"Hello."}
    assert len(agent.turns("late")) == 1


def test_async_reads_and_writes_run_on_the_callers_loop(start):
    loops = []

    @tool
    async def points() -> str:
        """Loyalty points."""
        loops.append(asyncio.get_running_loop())
        return f"Plenty for {current_caller().customer}"

    redeem = points.model_copy(update={"name": "redeem", "metadata": {"write": True}})
    agent = start(call("points"), call("redeem"), tools=[points, redeem])

    async def converse():
        receipt = await agent.aconfirm((await agent.aask("Redeem my points")).pending.id)
        return receipt, asyncio.get_running_loop()

    receipt, loop = asyncio.run(converse())
    assert (loops, "Plenty for c1001" in receipt.text) == ([loop, loop], True)


def test_an_async_tool_that_hangs_is_timed_out_and_cancelled(start):
    ended = []

    @tool
    async def stock() -> str:
        """The stock."""
        try:
            await asyncio.Event().wait()
        finally:
            ended.append(True)

    stock.metadata = {"timeout": 0.3}
    reply = asyncio.run(start(call("stock"), "I could not check.", tools=[stock]).aask("In stock?"))
    assert (reply.steps[0].outcome, ended) == ("unavailable", [True])


def test_async_turns_on_one_thread_run_one_after_the_other_however_they_are_called(start):
    agent = start(respond=lambda _: "Noted.")
    config = {"configurable": {"thread_id": "t", "customer_id": "c1001"}}

    async def at_once():
        raw = (agent.graph.ainvoke({"messages": [("user", words)]}, config) for words in ("one", "two"))
        await asyncio.gather(*raw, agent.aask("three", thread="t"), asyncio.to_thread(agent.ask, "four", thread="t"))

    asyncio.run(at_once())
    assert {turn.text: turn.reply.text for turn in agent.turns("t")} == dict.fromkeys(
        ("one", "two", "three", "four"), "Noted."
    )


def test_closing_the_agent_on_its_loop_finishes_an_abandoned_turn(opened, start):
    began = asyncio.Event()

    async def gate():
        if not began.is_set():
            began.set()
            await asyncio.Event().wait()

    async def abandon():
        with Agent(model=WaitingModel(["Hello."], gate=gate)) as agent:
            asking = asyncio.create_task(agent.aask("Hi"))
            await began.wait()
            asking.cancel()

    asyncio.run(abandon())
    assert [turn.reply.text for turn in start().turns()] == ["Hello."]
