"""Staff see a decision before it is taken, it is taken once, and the customer hears of it, whichever way it comes."""

import os
import subprocess
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from kefu import Agent
from kefu.backup import DUMP, back_up
from kefu.cli import app
from kefu.testing import ScriptedModel, call
from kefu_tools.contract.errors import ConflictError, UnavailableError
from kefu_tools.desk.decision import Grant
from kefu_tools.store.orders import StoredOrders
from tests.lost_commits import losing_a_commit
from tests.tools.counter import TEES, sale

REFUND = call("apply_refund", order_id="88231", kind="quality", reason="It is broken")
SORRY = {"reason": "Sorry", "order_id": "70003", "amount": Decimal(30)}


def confirm(agent, text="Please refund 88231, it is broken", thread="t1"):
    return agent.confirm(agent.ask(text, thread=thread).pending.id, thread=thread)


def calls_for_a_person(agent, *threads):
    for thread in threads:
        agent.hand_off(thread=thread, language="en")
    return [agent.shop.tickets.hand_off_of(thread).id for thread in threads]


def test_a_preview_changes_nothing_and_is_what_the_decision_then_does(each_database, start):
    agent = start()
    [ticket] = calls_for_a_person(agent, "t1")
    shown = agent.desk.preview(ticket, "grant", staff="lin", grant=Grant(**SORRY), note="Take care.", language="en")
    assert [payment.text for payment in shown.payments] == ["¥30 as goodwill, for no item"]
    assert (agent.shop.refunds("70003"), len(agent.desk.waiting()), list(agent.home.outbox.waiting())) == ([], 1, [])
    agent.desk.grant(ticket, staff="lin", version=shown.version, note="Take care.", **SORRY)
    assert agent.turns("t1")[-1].text == shown.told.replace("RF…", agent.shop.refunds("70003")[0].id)


def test_a_second_grant_is_refused_until_its_maker_has_seen_the_first(each_database, start):
    agent = start()
    first, second = calls_for_a_person(agent, "t1", "t2")
    stale = agent.desk.preview(second, "grant", staff="wei", grant=Grant(**SORRY)).version
    agent.desk.grant(first, staff="lin", **SORRY)
    for version in (stale, None):
        with pytest.raises(ConflictError, match="since"):
            agent.desk.grant(second, staff="wei", version=version, **SORRY)
    shown = agent.desk.preview(second, "grant", staff="wei", grant=Grant(**SORRY))
    assert ["¥30" in line for line in shown.earlier] == [True]
    agent.desk.grant(second, staff="wei", version=shown.version, **SORRY)


def test_a_decision_whose_commit_is_lost_is_reported_as_it_ended(each_database, start):
    agent = start()
    [ticket] = calls_for_a_person(agent, "t1")
    with losing_a_commit(agent.home.database, stored=False), pytest.raises(UnavailableError, match="nothing was"):
        agent.desk.grant(ticket, staff="lin", **SORRY)
    with losing_a_commit(agent.home.database, stored=True):
        assert agent.desk.grant(ticket, staff="lin", **SORRY).outcome == "granted"
    assert len(agent.shop.refunds("70003")) == 1


def test_the_command_line_shows_a_decision_asks_and_tells_the_customer(start):
    agent = start(REFUND, settings={"shop": {"policy": {"goods_first": True}}})
    confirm(agent)
    [ticket], [refund] = agent.desk.waiting(), agent.shop.refunds("88231")
    declined = CliRunner().invoke(app, ["ticket", ticket.id, "receive", "--staff", "lin"], input="n\n")
    assert ("Pays: ¥1,999 for Bit S10 Pro" in declined.output, agent.desk.waiting()) == (True, [ticket])
    for status in ("received", "received", "failed"):
        assert CliRunner().invoke(app, ["refund", refund.id, "--status", status]).exit_code == 0
    received, failed = (turn.text for turn in agent.turns("t1") if turn.actor.startswith("staff"))
    assert "received your return" in received and "did not go through" in failed
    CliRunner().invoke(app, ["ticket", agent.desk.waiting()[0].id, "grant", "--staff", "lin", "--reason", "x", "--yes"])
    assert "¥1,999" in agent.turns("t1")[-1].text and not agent.desk.waiting()


def test_a_refund_that_was_paid_after_a_backup_is_held_when_asked_of_the_restored_copy(each_database, start, tmp_path):
    agent = start(REFUND)
    back_up(agent.home, tmp_path / "backup")
    assert "has been submitted" in confirm(agent).text
    agent.close()
    if url := os.environ.get("KEFU_DATABASE_URL"):
        subprocess.run(["pg_restore", "--clean", f"--dbname={url}", tmp_path / "backup" / DUMP], check=True)
    cancel = call("cancel_order", order_id="70001")
    with Agent(model=ScriptedModel([REFUND, cancel]), home=tmp_path / "backup") as restored:
        assert "on hold" in confirm(restored).text
        assert list(restored.home.outbox.waiting()) == []
        checked = CliRunner().invoke(app, ["reconcile", "--restore-checked", "--home", str(tmp_path / "backup")])
        assert "restored from a backup" in checked.output
        assert "has been submitted" in confirm(restored, "Please cancel 70001").text


def test_a_confirmation_left_open_in_another_chat_gives_no_receipt_for_a_withdrawn_refund(start):
    agent = start(REFUND, REFUND, call("withdraw_refund", order_id="88231"))
    stale = agent.ask("Please refund 88231, it is broken", thread="phone")
    confirm(agent)
    confirm(agent, "Please withdraw it, 88231")
    assert "has been submitted" not in agent.confirm(stale.pending.id, thread="phone").text


@pytest.mark.parametrize("unwanted", [1, 2])
def test_a_faulty_unit_and_unwanted_ones_of_one_line_are_two_refunds(start, unwanted):
    claims = {"no_reason": unwanted, "quality": 1}
    calls = [
        call("apply_refund", order_id="A1", kind=kind, reason="no", quantities={"TEE-M": n})
        for kind, n in claims.items()
    ]
    agent = start(calls)
    StoredOrders(agent.home.database).save([sale(TEES)])
    confirm(agent, "Please refund A1: no")
    assert {one.kind: one.amount / 50 for one in agent.shop.refunds("A1")} == claims
