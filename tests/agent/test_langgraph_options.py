"""What a LangGraph user brings along: a checkpointer, a store, a config, and tools that take injected arguments."""

import asyncio
import os
import subprocess
import sys
from typing import Annotated

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.tools import InjectedToolArg, InjectedToolCallId, tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from kefu import SettingsError, ThreadBusyError
from kefu.testing import call
from kefu_tools.store import locks

CONFIG = {"configurable": {"thread_id": "t", "customer_id": "c1001"}}
CANCEL = call("cancel_order", order_id="70001")


def test_threads_live_in_the_users_checkpointer_and_are_erased_from_it(start):
    saver = InMemorySaver()
    pending = start(CANCEL, checkpointer=saver).ask("Cancel 70001", thread="t").pending
    agent = start(checkpointer=saver)
    assert "cancelled" in agent.confirm(pending.id).text
    assert "cancelled" in saver.get(CONFIG)["channel_values"]["messages"][-1].text
    assert (agent.erase("c1001"), saver.get(CONFIG)) == (1, None)
    assert not (agent.settings.home / "checkpoints.db").exists()


def test_sync_and_async_checkpointers_both_serve_async_calls(start):
    async def converse():
        async with AsyncSqliteSaver.from_conn_string("a.db") as one:
            with SqliteSaver.from_conn_string("b.db") as other:
                for saver in (one, other):
                    agent = start("Hello.", checkpointer=saver)
                    assert (await agent.aask("Hi")).text == (await agent.ahistory())[-1].text == "Hello."

    asyncio.run(converse())


def test_a_turn_that_lost_its_lock_and_was_overtaken_is_refused_and_hides_nothing(each_database, start, monkeypatch):
    for kind in (locks.FileLocks, locks.AdvisoryLocks):
        monkeypatch.setattr(kind, "attempt", lambda *_: lambda: None)
    other = start("Second.")
    agent = start(lambda _: other.ask("two", thread="t") and "First.")
    with pytest.raises(ThreadBusyError, match="overtook"):
        agent.ask("one", thread="t")
    first, second = agent.turns("t")
    assert (first.reply.reason, second.reply.text) == ("interrupted", "Second.")


def test_a_new_message_may_fork_from_an_earlier_checkpoint(each_database, start):
    agent = start(respond=lambda _: "Noted.")
    agent.ask("one", thread="t")
    earlier = agent.graph.get_state(CONFIG).config
    agent.ask("two", thread="t")
    agent.graph.invoke({"messages": [("user", "three")]}, earlier)
    agent.ask("four", thread="t")
    assert [turn.text for turn in agent.turns("t")] == ["one", "three", "four"]


def test_config_carries_callbacks_tags_and_metadata_and_may_name_the_thread(start):
    seen = []

    class Listener(BaseCallbackHandler):
        def on_chat_model_start(self, *args, tags, metadata, **details):
            seen.append(("vip" in tags, metadata["channel"]))

    agent = start(respond=lambda _: "Hello.")
    config = CONFIG | {"callbacks": [Listener()], "tags": ["vip"], "metadata": {"channel": "app"}}
    agent.ask("Hi", config=config)
    asyncio.run(agent.aask("Hi", config=config))
    assert (seen, len(agent.turns("t"))) == ([(True, "app")] * 2, 2)


def test_instructions_are_the_shops_setting_and_leave_its_others_alone(start):
    shop = start(instructions="Call them Captain.", settings={"shop": {"name": "Dock"}}).settings.shop
    assert (shop.instructions, shop.name) == ("Call them Captain.", "Dock")


@pytest.mark.parametrize("is_write", [False, True])
def test_a_tool_is_given_the_runtime_the_state_and_the_store_and_may_answer_with_a_command(start, is_write):
    @tool
    def remember(
        wish: str,
        runtime: ToolRuntime,
        messages: Annotated[list, InjectedState("messages")],
        store: Annotated[object, InjectedStore()],
        call_id: Annotated[str, InjectedToolCallId],
    ) -> Command:
        """Keep a wish."""
        assert (runtime.store, runtime.state["messages"], runtime.tool_call_id) == (store, messages, call_id)
        store.put(("wishes",), runtime.config["configurable"]["customer_id"], {wish: messages[0].text})
        return Command(update={"messages": [ToolMessage("Kept.", tool_call_id=call_id)]})

    remember.metadata, store = {"write": is_write}, InMemoryStore()
    agent = start(call("remember", wish="blue"), "Noted.", tools=[remember], store=store)
    reply = agent.ask("I like blue")
    reply = agent.confirm(reply.pending.id) if is_write else reply
    assert (reply.steps[0].outcome, reply.steps[0].observation) == ("ok", '{"result":"Kept."}')
    assert store.get(("wishes",), "c1001").value == {"blue": "I like blue"}


def needing(marker):
    def needy(value: Annotated[str, marker]) -> str:
        """Needs a value."""

    return {"tools": [needy]}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (needing(InjectedState("tier")), "no tier"),
        (needing(InjectedStore()), "no store="),
        (needing(InjectedToolArg), "fills in only"),
        ({"checkpointer": True}, "must be a LangGraph checkpointer"),
        ({"checkpointer": BaseCheckpointSaver()}, "only async"),
        ({"store": {}}, "must be a LangGraph store"),
    ],
)
def test_what_cannot_be_supported_fails_when_the_agent_is_made(start, options, cause):
    with pytest.raises(SettingsError, match=cause):
        start(**options)


def test_events_show_no_blocked_draft(start):
    agent = start("Your tracking number is YT5550001112.", "I have no tracking number for that.")

    async def listen():
        return [event async for event in agent.graph.astream_events({"messages": [("user", "Where is it?")]}, CONFIG)]

    events = repr(asyncio.run(listen()))
    assert ("Your tracking number is" in events, "I have no tracking number" in events) == (False, True)


def test_the_graph_has_schemas_and_takes_the_customer_from_its_context(start):
    graph = (agent := start("Hello.")).graph.with_config(configurable={"thread_id": "t"})
    assert all(
        "messages" in schema()["properties"] for schema in (graph.get_input_jsonschema, graph.get_output_jsonschema)
    )
    assert "customer_id" in graph.get_context_jsonschema()["properties"]
    graph.invoke({"messages": [("user", "Hi")]}, context={"customer_id": "c1002"})
    assert agent.shop.threads.owner("t") == "c1002"


STRICT = """
from kefu import Agent
from kefu.reply import Usage
from kefu.testing import ScriptedModel, call

with Agent(model=ScriptedModel([call("cancel_order", order_id="70001")])) as agent:
    assert "cancelled" in agent.confirm(agent.ask("Cancel 70001").pending.id).text
    serde = agent.graph.checkpointer.serde
    assert not isinstance(serde.loads_typed(serde.dumps_typed(Usage())), Usage)
"""


@pytest.mark.slow
def test_the_strict_serialiser_holds_a_conversation_and_revives_no_other_class(opened):
    environment = os.environ | {"LANGGRAPH_STRICT_MSGPACK": "true"}
    run = subprocess.run([sys.executable, "-c", STRICT], env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def test_a_turn_that_dies_just_before_its_question_is_stored_can_go_on_and_be_confirmed(start):
    class Crashing(InMemorySaver):
        crashes = True

        def put(self, config, checkpoint, *rest):
            if self.crashes and "Please confirm" in str(checkpoint["channel_values"].get("messages")):
                self.crashes = False
                raise OSError("The process dies here.")
            return super().put(config, checkpoint, *rest)

    agent = start(CANCEL, checkpointer=Crashing())
    with pytest.raises(OSError, match="dies here"):
        agent.graph.invoke({"messages": [("user", "Cancel 70001")]}, CONFIG)
    agent.graph.invoke(None, CONFIG)
    assert "cancelled" in agent.confirm(agent.pending("t").id).text
