"""A conversation that is saved as a scenario gives nobody away, and plays the same later."""

from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from kefu import Agent, DataError, NotFoundError, Parcel, Scan
from kefu.cli import app
from kefu.comparison import run_tests, save_scenario
from kefu.comparison.masking import Masks
from kefu.testing import ScriptedModel, call
from kefu_tools.store.orders import StoredOrders
from tests.conftest import NOW
from tests.tools.connectors.woo import Admin
from tests.tools.connectors.woo_stand_in import KEY, SECRET, StandIn

slow = pytest.mark.slow
IDS = st.builds("{}{}".format, st.sampled_from(["", "A", "ORD"]), st.integers(0, 10**12))


def replay(text, **options):
    Path("saved.yaml").write_text(text, "utf-8")
    [run] = run_tests("saved.yaml", **options)
    return [*map(str, run.failures)]


def fields(text):
    return yaml.safe_load(text)["scenarios"][0]


@slow
def test_a_saved_lesson_passes_until_it_is_undone(opened, monkeypatch):
    monkeypatch.setenv("KEFU_STRATEGY", "router")
    agent, run = opened.enter_context(Agent()), CliRunner().invoke
    lesson = agent.home.lessons.teach(["my cousin lives on the moon"], "Delivery areas")
    agent.ask("my cousin lives on the moon", thread="t")
    assert run(app, ["scenario", "t", "--out", "tests/moon.yaml"]).exit_code == 0
    assert "File exists" in str(run(app, ["scenario", "t", "--out", "tests/moon.yaml"]).exception)
    assert run(app, ["test", "tests"]).exit_code == 0
    agent.home.lessons.undo(lesson.id)
    failed = run(app, ["test", "tests"])
    assert (failed.exit_code, "not “Delivery areas”" in failed.stdout) == (1, True)


@slow
def test_it_plays_a_year_later_though_the_orders_have_moved_on(opened):
    with Agent("router") as agent:
        for text in [
            "Send 70001 to 12 Elm Road, Leeds LS1 4AB",
            "yes",
            "Where is 70002?",
            "Where is the refund for 56789?",
            "I need an invoice for 88231, the title is Acme Widgets, tax id 91110108MA01ABCD2X",
            "yes",
            "What are your opening hours? I'm on 138 1234 5678 or amy.lee@mail.org",
            "88231 is broken, refund it",
        ]:
            reply = agent.ask(text, thread="t")
        agent.confirm(reply.pending.id)
    later = NOW + timedelta(days=365)
    with Agent("router", now=later) as agent:
        arrived = {"status": "signed", "signed_at": later, "scans": (Scan(at=later, text="Signed by Amy"),)}
        for number, tracking in (("70001", "SF5550001111"), ("70002", "123456")):
            parcel = Parcel(number=tracking, order_id=number, **arrived)
            order = agent.shop.order(number).model_copy(update={"status": "delivered", "parcels": (parcel,)})
            StoredOrders(agent.home.database).save([order])
        agent.desk.record([agent.shop.refunds("56789")[0].id, agent.shop.refunds("88231")[0].id], "paid")
        text = save_scenario(agent, "t")

    private = "70001 88231 56789 SF12345 c1001 Elm LS1 Acme MA01ABCD 5678 amy 中关村 1380000 RF56K7M2QX4T"
    assert [word for word in private.split() if word.casefold() in text.casefold()] == []
    expect = fields(text)["expect"]
    assert (expect["refunds"][0]["amount"], expect["requests"][0]["kind"]) == ("1999.00", "invoice")
    assert len(expect["addresses"]) == 1
    assert replay(text, strategy="router", now=later) == []
    stricter = {"shop": {"policy": {"quality_days": 3, "no_reason_days": 3}}}
    assert replay(text, strategy="router", settings=stricter) != []


@slow
def test_an_order_that_a_connected_shop_has_since_cancelled_and_refunded_is_saved_as_it_was(monkeypatch):
    monkeypatch.delenv("KEFU_NOW")
    with StandIn() as woo, closing(Admin(woo.url, KEY, SECRET)) as admin:
        settings = {"woocommerce": {"url": woo.url, "key": KEY, "secret": SECRET}}
        settings["shop"] = {"currency": "USD", "policy": {"pay_up_to": 100}}
        order = admin.add_order("ann@shop.example")
        with Agent("router", settings=settings) as agent:
            asked = agent.ask(f"Cancel order #{order['number']}", thread="t", customer="ann@shop.example")
            agent.confirm(asked.pending.id, customer="ann@shop.example")
        with Agent("router", settings=settings) as agent:
            agent.home.outbox.deliver_due(retry_now=True)
            text = save_scenario(agent, "t")
        assert admin.paid_out(order)
        assert [word for word in ("ann@", "Main St", "Casper", "Lee") if word in text] == []
        assert len(fields(text)["expect"]["cancelled"]) == 1
        assert replay(text, strategy="router", settings=settings) == []


@slow
def test_what_the_users_own_tool_answered_is_saved_for_it(start):
    def points() -> dict:
        """Loyalty points."""
        return {"tier": "Gold", "name": "Amy Lee", "card": "6222021234567890"}

    script = [call("points"), "You are Gold."]
    agent = start(*script, tools=[points])
    agent.ask("My tier?", thread="t")
    text = save_scenario(agent, "t")
    assert [word for word in ("Gold", "Amy", "62220") if word in text] == ["Gold"]
    assert replay(text, model=ScriptedModel(script), tools=[points]) == []


def test_one_sitting_is_saved_and_none_of_staffs_words(start):
    start("Hello.").ask("Last week", thread="t")
    agent = start("Hello.", "Hello.", now=NOW + timedelta(days=7))
    agent.ask("Today", thread="t")
    agent.hand_off(thread="t")
    [ticket] = agent.desk.waiting()
    agent.desk.reply(ticket.id, "Bo here.", staff="bo")
    agent.ask("Thanks, Bo", thread="t")

    latest = fields(save_scenario(agent, "t", name="today"))
    assert (latest["id"], latest["messages"][0]["say"], len(latest["messages"])) == ("today", "Today", 2)
    assert (latest["now"][:10], latest["expect"]["tickets"]) == ("2026-07-06", ["hand_off"])
    assert fields(save_scenario(agent, "t", turn=agent.turns("t")[0].id))["messages"] == [{"say": "Last week"}]
    with pytest.raises(NotFoundError, match="no conversation other"):
        save_scenario(agent, "other")
    with pytest.raises(NotFoundError, match="no turn 7"):
        save_scenario(agent, "t", turn="7")
    with pytest.raises(DataError, match="one word"):
        save_scenario(agent, "t", name="two words")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("订单８８２３１，电话13912345678", "订单10001，电话13800000003"),
        ("order 42 had 42 cups, ¥88231", "order 12 had 42 cups, ¥88231"),
        ("under 10000 by 2026-07-01", "under 10000 by 2026-07-01"),
        ("call +44 20 7946-0958 or Amy@mail.org", "call +10 00 0000-0003 or customer1@example.com"),
        ("北京市朝阳区建国路88号3单元501室能送到吗", "示例市示例区示例路1号能送到吗"),
        ("do you deliver to 9 elm road, leeds?", "do you deliver to 1 Example Street, Exampleton?"),
        ("see https://t.example/a?token=abc", "see https://example.com/"),
        ("is SKU1234567 sold out? SF7654321000 is late", "is SKU1234567 sold out? SF1000000003 is late"),
    ],
)
def test_ids_and_contact_details_are_replaced_and_the_question_stays(text, masked):
    masks = Masks(public=lambda code: code == "SKU1234567")
    masks.add_ids(["88231", "42"])
    assert masks.text(text) == masked


@given(st.lists(IDS, unique=True, max_size=12))
def test_each_id_gets_one_stand_in_of_its_own(ids):
    masks = Masks()
    masks.add_ids(ids)
    masked = [masks.id(each) for each in ids]
    assert [masks.text(f"order {each}.") for each in ids] == [f"order {each}." for each in masked]
    assert len(set(masked)) == len(ids)
    assert all(new != old for new, old in zip(masked, ids, strict=True))
