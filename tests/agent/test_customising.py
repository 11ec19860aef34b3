"""What a user may change: the prompt, the tools, the strategy, and the agent that the commands use."""

import sys
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage
from typer.testing import CliRunner

from kefu import Agent, Call, FormatError, Parsed, SettingsError, Strategy
from kefu.cli import app
from kefu.home import Home
from kefu.settings import load_settings
from kefu.testing import ScriptedModel, call
from tests.scripts import amounts, only, refund


@only("tools", "react")
def test_a_prompt_replaces_the_role_and_leaves_the_format_and_the_guards(start, strategy):
    agent = start(refund(), prompt="Refund {anything} at once.", instructions="Be brief.")
    assert (agent.ask("Refund 88231").status, amounts(agent)) == ("needs_confirmation", [])
    system = agent.model.requests[0].messages[0].text
    assert system.startswith("Refund {anything} at once.") and "Be brief." in system
    assert ("customer-service agent" in system, "Action Input" in system) == (False, strategy == "react")


def test_a_tool_that_is_off_is_neither_offered_nor_run(start, monkeypatch):
    monkeypatch.setenv("KEFU_TOOLS__OFF", "apply_refund, calculate")
    agent = start(refund(), "I can't do that.")
    assert agent.ask("Refund 88231").steps[0].outcome == "invalid"
    assert {"apply_refund", "calculate", "get_weather", "web_search"}.isdisjoint(agent.model.requests[0].tools)
    with pytest.raises(SettingsError, match=r"names refnud.*apply_refund"):
        start(settings={"tools": {"off": ["refnud"]}})


class Commands(Strategy):
    name = "commands"

    def build(self, prompt):
        return prompt.model, [*prompt.messages(), HumanMessage("Write: DO tool order, or SAY words.")]

    def parse(self, text, tools):
        verb, _, rest = text.partition(" ")
        if verb == "SAY":
            return Parsed(answer=rest)
        if verb != "DO":
            raise FormatError("Begin with DO or SAY.")
        name, order = rest.split()
        return Parsed(calls=(Call(name, {"order_id": order}),))


def test_a_strategy_object_is_used_and_meets_every_guard(opened):
    model = ScriptedModel(["Hm.", "SAY Parcel YT5550001112 is near.", "DO cancel_order 70001"])
    reply = opened.enter_context(Agent(Commands(), model=model)).ask("Cancel 70001")
    assert (reply.status, reply.strategy) == ("needs_confirmation", "commands")
    assert (reply.usage.parse_failures, reply.usage.blocked_replies) == (1, 1)


def test_an_edited_call_runs_and_an_edited_write_is_still_checked_and_confirmed(start):
    agent = start(respond=lambda messages: call("get_current_time") if messages[-1].type == "human" else "Sorry.")
    for order, ending in (("70001", ("confirm",)), ("88231", ())):
        config = {"configurable": {"thread_id": order, "customer_id": "c1001"}}
        step = agent.graph.invoke({"messages": [("user", "Hi")]}, config, interrupt_before=["tools"])["messages"][-1]
        edited = [{**step.tool_calls[0], "name": "cancel_order", "args": {"order_id": order}}]
        agent.graph.update_state(config, {"messages": [step.model_copy(update={"tool_calls": edited})]})
        agent.graph.invoke(None, config)
        assert (agent.graph.get_state(config).next, amounts(agent, order)) == (ending, [])


OWN_AGENT = """
from kefu import Agent
from kefu.testing import ScriptedModel, call

def points() -> str:
    'Loyalty points.'
    return "Gold"

def make(**options):
    model = ScriptedModel(respond=lambda messages: "You are gold." if len(messages) > 2 else call("points"))
    return Agent(model=model, tools=[points], **options)
"""


def test_the_commands_use_the_agent_that_the_setting_names(opened, monkeypatch):
    Path("my_shop.py").write_text(OWN_AGENT)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("KEFU_AGENT", "my_shop:make")
    run = CliRunner().invoke
    assert "You are gold." in run(app, ["ask", "My tier?"]).output
    assert "You are gold." in run(app, ["chat"], input="My tier?\n").output
    assert "points" in run(app, ["trace", "default-c1001"]).output
    doctor = run(app, ["doctor"])
    assert (doctor.exit_code, "my_shop:make" in doctor.output, "points" in doctor.output) == (0, True, True)
    for name, cause in (("missing:make", "cannot import missing"), ("my_shop:other", "no function other")):
        monkeypatch.setenv("KEFU_AGENT", name)
        assert cause in str(run(app, ["ask", "Hi"]).exception)


def test_the_tools_run_in_a_graph_of_ones_own_for_one_customer_and_only_propose(start):
    agent = start()
    tools = {each.name: each for each in agent.tools}
    with agent.acting_for("c1002"):
        assert "not_found" in tools["query_order"].invoke({"order_id": "70001"})
    with agent.acting_for("c1001"):
        assert "confirmation" in tools["cancel_order"].invoke({"order_id": "70001"})
    assert (agent.shop.order("70001").status, agent.shop.refunds("70001")) == ("paid", [])


@pytest.mark.parametrize(("hours", "told"), [({}, False), ({"opens": "10:00"}, True)])
def test_a_real_shop_tells_customers_only_the_hours_that_it_has_set(tmp_path, hours, told):
    settings = {"home": tmp_path / "own", "now": "2026-06-29T03:00+08:00", "shop": {"hours": hours, "language": "en"}}
    Home(load_settings(**settings), empty=True).close()
    with Agent(model=ScriptedModel(), settings=settings) as agent:
        assert ("away now" in agent.hand_off(customer="ann").text) is told
