"""`kefu test`: the shop's own agent is played, and nothing of the shop's changes."""

import os
import sys
from contextlib import closing
from pathlib import Path
from textwrap import dedent
from xml.etree import ElementTree

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from kefu import Agent, DataError, SettingsError
from kefu.cli import app
from kefu.comparison import run_tests
from kefu.testing import ScriptedModel, call
from kefu_tools.store.schema import metadata
from tests.agent.test_mcp import running_server
from tests.agent.test_stored_homes import unpack
from tests.loopback import Loopback, failure
from tests.tools.connectors.woo import Admin, Relay
from tests.tools.connectors.woo_stand_in import KEY, SECRET, StandIn

slow = pytest.mark.slow
CANCEL = """
    - id: cancel
      messages: [{say: Cancel order 70001, when_asked: confirm}]
      expect: {cancelled: [70001], refunds: [{order: 70001, amount: 199}], calls: [cancel_order]}
"""
OWN_AGENT = """
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from kefu import Agent, Item, Order
from kefu.testing import ScriptedModel, call

ran, saver = [], InMemorySaver()


class Shop:
    def order(self, order_id):
        items = [Item(id="POT", name="Teapot", unit_price=50)]
        return Order(id="A1001", customer_id="ann", status="paid", total=50, currency="CNY", items=items)

    def orders(self, customer_id, limit=20):
        return [self.order("A1001")]

    def cancel(self, order_id):
        ran.append("cancel")


def own(name, **metadata):
    def run(email: str = "") -> str:
        ran.append(name)
        return "Gold"

    made = tool(name, description=name)(run)
    made.metadata = metadata
    return made


def respond(messages):
    if len(messages) > 2:
        return f"{messages[0].text.split('.')[0]}: {'Gold' if 'Gold' in messages[-1].text else 'Silver'}"
    name = messages[-1].text.split()[-1]
    return call("cancel_order", order_id="A1001") if name == "A1001" else call(name, email="a@example.com")


def make(**arguments):
    tools = [own("send_invoice", write=True), own("points", write=False), own("unmarked")]
    model = ScriptedModel(respond=respond)
    return Agent(**arguments, model=model, shop=Shop(), tools=tools, prompt="This is Pip.", checkpointer=saver)


def shared(**arguments):
    return agent
"""


def scenarios(text, top=""):
    Path("tests.yaml").write_text(f"language: en\n{top}\nscenarios:{dedent(text)}", "utf-8")
    return "tests.yaml"


def failures(*arguments, **options):
    return {run.scenario.id: [*map(str, run.failures)] for run in run_tests(*arguments, **options)}


def rows(home):
    with home.database.read() as connection:
        return {name: connection.execute(select(table)).all() for name, table in metadata.tables.items()}


@pytest.fixture
def my_shop(opened, monkeypatch):
    Path("my_shop.py").write_text(OWN_AGENT)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("KEFU_AGENT", "my_shop:make")
    import my_shop

    yield my_shop
    del sys.modules["my_shop"]


@slow
def test_the_home_is_left_as_it_was_and_no_event_leaves(each_database, home, monkeypatch):
    home.lessons.teach_new_article(["can my parrot come along"], "Pets", "Birds are welcome in our shop.")
    home.store.ledger.change(home.store.order("70001"), "status", "cancelled")
    pets = "    - {id: pets, messages: [can my parrot come along], expect: {articles: [Pets], says: [welcome]}}"
    before = rows(home), sorted(home.settings.home.rglob("*"))
    with Loopback(respond="OK") as hook:
        monkeypatch.setenv("KEFU_WEBHOOK__URL", hook.url)
        monkeypatch.setenv("KEFU_WEBHOOK__SECRET", "whsec_" + "a" * 32)
        assert failures(scenarios(CANCEL + pets), strategy="router") == {"cancel": [], "pets": []}
    assert hook.requests == []
    assert (rows(home), sorted(home.settings.home.rglob("*"))) == before


@slow
def test_an_earlier_releases_home_is_tested_without_being_migrated(tmp_path):
    unpack("0.1.0.tar.xz", tmp_path)
    stored = (tmp_path / "home/kefu.db").read_bytes()
    assert failures(scenarios(CANCEL), strategy="router") == {"cancel": []}
    assert (tmp_path / "home/kefu.db").read_bytes() == stored


@slow
def test_a_change_of_policy_fails_the_command_and_its_junit_report(opened, monkeypatch):
    waits = """
    - id: waits
      shop: {settings: {policy: {staff_limit: 10}}}
      messages: [{say: "Cancel order 70001 <b>\\x01", when_asked: confirm}]
      expect:
        status: [handed_off]
        tickets: [approval]
        refunds: [{order: 70001, amount: 199, status: awaiting_approval}]
    """
    command = ["test", scenarios(CANCEL + waits), "--strategy", "router", "--junit", "out/junit.xml"]
    passed = CliRunner().invoke(app, command, catch_exceptions=False)
    assert (passed.exit_code, passed.stdout.splitlines()[-1]) == (0, "2 passed, 0 failed")

    monkeypatch.setenv("KEFU_TOOLS__OFF", "cancel_order")
    failed = CliRunner().invoke(app, command, catch_exceptions=False)
    assert (failed.exit_code, "missing call: cancel_order" in failed.stdout) == (1, True)
    suite = ElementTree.parse("out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "2", "0")
    assert "Cancel order 70001 <b>" in suite.find("testcase[@name='waits']/failure").text


@slow
def test_a_model_that_is_down_is_an_error_and_no_pass(opened, monkeypatch):
    file = scenarios("\n- {id: hello, messages: [Hello], expect: {status: [answered, stopped]}}")
    with Loopback(respond=failure(400)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        ran = CliRunner().invoke(app, ["test", file, "--model", "mock", "--junit", "junit.xml"])
    assert (ran.exit_code, ElementTree.parse("junit.xml").find(".//error").get("type")) == (1, "stopped (model_error)")


@slow
def test_the_users_own_agent_is_played_and_only_its_reads_run(my_shop):
    file = scenarios(
        """
        - {id: read, messages: [Run points], expect: {says: [Pip, Gold]}}
        - id: write
          messages: [{say: Run send_invoice, when_asked: confirm}]
          expect: {calls: [{tool: send_invoice, details: [a@example.com]}]}
        - id: declined
          messages: [{say: Run send_invoice, when_asked: decline}]
          expect: {calls: [send_invoice]}
        - {id: given, results: {unmarked: Silver}, messages: [Run unmarked], expect: {says: [Silver]}}
        - {id: unknown, messages: [Run unmarked], expect: {}}
        - id: cancel
          messages: [{say: Cancel A1001, when_asked: confirm}]
          expect: {cancelled: [A1001], refunds: [{order: A1001, amount: 50}]}
        """,
        top="customer: ann",
    )
    found = failures(file)
    assert found.pop("unknown")[0].startswith("tool not run: unmarked does not say whether it writes")
    assert found.pop("declined") == ["missing call: send_invoice, for message 1"]
    assert found == {"read": [], "write": [], "given": [], "cancel": []}
    assert (my_shop.ran, list(my_shop.saver.list(None))) == (["points"], [])


def test_an_agent_that_was_made_outside_the_sandbox_is_never_played(my_shop, monkeypatch):
    monkeypatch.setenv("KEFU_AGENT", "my_shop:shared")
    with my_shop.make() as my_shop.agent, pytest.raises(SettingsError, match="must make a new Agent each time"):
        run_tests(scenarios(CANCEL))
    assert my_shop.ran == []


@slow
@pytest.mark.filterwarnings("ignore:`langchain.mcp` is in beta")
def test_an_mcp_server_is_read_and_never_written_to(opened):
    file = scenarios(
        """
        - {id: read, messages: [My points], expect: {says: [420]}}
        - {id: write, messages: [{say: A mug please, when_asked: confirm}], expect: {calls: [redeem]}}
        """
    )
    model = ScriptedModel([call("points", card="gold"), "You have 420 points.", call("redeem", gift="mug")])
    with running_server() as url:
        from tests.agent.mcp_server import calls

        calls.clear()
        assert failures(file, model=model, settings={"mcp": {"loyalty": {"url": url}}}) == {"read": [], "write": []}
    assert calls == []


@slow
def test_a_connected_shop_is_read_and_never_written_to(monkeypatch):
    monkeypatch.delenv("KEFU_NOW")
    with StandIn() as woo, closing(Admin(woo.url, KEY, SECRET)) as admin, Relay(woo.url) as relay:
        settings = {"woocommerce": {"url": relay.url, "key": KEY, "secret": SECRET}}
        settings["shop"] = {"currency": "USD", "policy": {"pay_up_to": 100}}
        Agent("router", settings=settings).close()
        number = admin.add_order("ann@example.com")["number"]
        file = scenarios(CANCEL.replace("70001", number).replace("199", "63.83"), top="customer: ann@example.com")
        model = ScriptedModel([call("cancel_order", order_id=number)])
        assert failures(file, model=model, settings=settings) == {"cancel": []}
        assert {request.split()[0] for request in relay.requests} == {"GET"}


def test_a_missing_shop_and_a_misspelt_tool_are_named(request):
    with pytest.raises(SettingsError, match="There is no shop in"):
        run_tests(scenarios(CANCEL), strategy="router")
    assert not Path(os.environ["KEFU_HOME"]).exists()
    request.getfixturevalue("opened")
    with pytest.raises(DataError, match="cancel: results names pionts"):
        run_tests(scenarios(CANCEL, top="results: {pionts: Gold}"), strategy="router")
