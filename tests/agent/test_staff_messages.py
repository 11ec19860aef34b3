"""What reaches a thread between its turns: messages from staff, hand-offs, and unclear answers."""

import sqlite3
from contextlib import closing

import pytest

from kefu import ConfirmationError, NotFoundError, UnavailableError
from kefu.testing import call
from kefu_tools.shop.records import guest_of
from kefu_tools.store import database

CANCEL = call("cancel_order", order_id="70001")


def is_cancelled(agent):
    return agent.shop.order("70001").status == "cancelled"


def with_staff(agent, *words):
    """Ask for a person, who then says these things."""
    agent.hand_off(thread="t")
    (ticket,) = agent.desk.waiting()
    for text in words:
        agent.desk.reply(ticket.id, text, staff="amy")
    return ticket


def test_a_hand_off_and_a_staff_message_wait_for_no_running_turn_and_reach_the_next(each_database, start):
    seen_meanwhile = []

    def slow(messages):
        ticket = with_staff(agent, "I am on it.")
        agent.desk.hand_back(ticket.id, staff="amy")
        seen_meanwhile.extend([ticket.cause, *(turn.text for turn in agent.turns("t"))])
        return "Hello."

    agent = start(slow, "Good.")
    assert agent.ask("Hi there", thread="t").text == "Hello."
    assert (seen_meanwhile[:2], "I am on it." in seen_meanwhile) == (["asked", "Hi there"], True)
    agent.ask("Thank you", thread="t")
    assert "I am on it." in agent.model.requests[-1].text
    assert [turn.text for turn in agent.turns("t")] == [*seen_meanwhile[1:], "Thank you"]


def test_a_resent_staff_message_or_hand_off_arrives_once_even_after_it_has_left_the_window(start):
    agent = start(limits={"window_turns": 2})
    first = agent.hand_off(thread="t", text="转人工", message_id="h1")
    (ticket,) = agent.desk.waiting()
    for _ in range(3):
        agent.desk.reply(ticket.id, "您好", staff="amy", message_id="s1")
        assert agent.hand_off(thread="t", text="转人工", message_id="h1") == first
        agent.ask("在吗", thread="t")
    assert [turn.text for turn in agent.turns("t")] == ["转人工", "您好", "在吗", "在吗", "在吗"]


def test_a_staff_message_is_undone_with_its_transaction_and_refused_once_the_thread_is_erased(start):
    agent = start()
    ticket = with_staff(agent)
    with pytest.raises(ZeroDivisionError), agent.home.database.write():
        agent.desk.reply(ticket.id, "Never sent.", staff="amy")
        raise ZeroDivisionError
    assert len(agent.turns("t")) == 1
    agent.erase("c1001")
    with pytest.raises(NotFoundError, match="erased"):
        agent.shop.threads.post("t", "c1001", "s1", b"")


@pytest.mark.parametrize("answer", ["button", "Confirm", "确认"])
def test_a_confirmation_stays_open_however_much_is_said_to_staff(start, answer):
    agent = start(CANCEL, limits={"window_turns": 2})
    pending = agent.ask("Cancel order 70001", thread="t").pending
    ticket = with_staff(agent, "One moment.")
    assert agent.ask("I ordered the wrong one", thread="t").status == "handed_off"
    agent.desk.reply(ticket.id, "You can go ahead.", staff="amy")
    assert agent.pending("t") == pending
    receipt = agent.confirm(pending.id) if answer == "button" else agent.ask(answer, thread="t")
    assert ("cancelled" in receipt.text, is_cancelled(agent), agent.pending("t")) == (True, True, None)


@pytest.mark.parametrize(("staff_say", "answer"), [("Is the box still sealed?", "yes"), ("One moment.", "ok")])
def test_a_yes_that_may_be_meant_for_staff_confirms_nothing(start, staff_say, answer):
    agent = start(CANCEL)
    pending = agent.ask("Cancel order 70001", thread="t").pending
    with_staff(agent, staff_say)
    assert agent.ask(answer, thread="t").status == "handed_off"
    assert (is_cancelled(agent), agent.pending("t")) == (False, pending)


def test_an_unclear_answer_is_asked_about_with_no_model_and_keeps_the_confirmation(start):
    agent = start(CANCEL, limits={"window_turns": 2})
    asked = agent.ask("Cancel order 70001")
    for words in ("hmm", "yes?", "🤔"):
        again = agent.ask(words)
        assert (again.status, again.pending) == ("needs_confirmation", asked.pending)
        assert again.text.endswith(asked.text)
    assert "a person" in again.text
    assert "cancelled" in agent.confirm(asked.pending.id).text


def test_once_staff_have_written_a_yes_goes_to_them_and_later_only_the_word_confirms(start):
    agent = start(CANCEL)
    agent.ask("Cancel order 70001", thread="t")
    ticket = with_staff(agent, "Would you rather keep the order? I can give you a discount.")
    assert agent.ask("yes", thread="t").status == "handed_off"
    agent.desk.hand_back(ticket.id, staff="amy")
    for _ in range(2):
        assert "Reply “confirm”" in agent.ask("yes", thread="t").text
    assert not is_cancelled(agent)
    agent.ask("confirm", thread="t")
    assert is_cancelled(agent)


def test_another_write_says_what_was_left_undone_and_a_stale_tab_is_told_what_happened(start):
    agent = start(CANCEL, call("apply_refund", order_id="88231", kind="quality", reason="broken"))
    first = agent.ask("Cancel order 70001").pending
    reply = agent.ask("Refund 88231, it is broken")
    assert reply.text.startswith(f"I have set this aside, and not done it: {first.actions[0].summary}.")
    with pytest.raises(ConfirmationError, match="lapsed"):
        agent.confirm(first.id)
    agent.confirm((second := reply.pending).id)
    with pytest.raises(ConfirmationError, match="carried out") as raised:
        agent.decline(second.id)
    assert raised.value.status == "confirmed"


def test_a_threads_version_rises_with_all_that_a_page_shows_and_with_nothing_else(each_database, start):
    versions = []

    def look(*_):
        versions.append(agent.shop.threads.version("t"))
        return "Hello."

    agent = start(look)
    look()
    agent.ask("  Hello\nthere ", thread="t")
    look()
    ticket = with_staff(agent)
    look()
    agent.desk.reply(ticket.id, "Hi.", staff="amy")
    look()
    agent.turns("t")
    assert versions == sorted(set(versions))
    assert [(each.id, each.title, each.version) for each in agent.threads()] == [("t", "Hello there", versions[-1])]
    assert agent.threads(customer="c1002") == []


def test_a_thread_from_before_titles_were_kept_gets_one(start):
    agent = start("Hello.")
    agent.ask("Good morning")
    with agent.home.database.write() as connection:
        connection.exec_driver_sql("UPDATE threads SET title = NULL")
    assert agent.threads()[0].title == "Good morning"


def test_erasing_a_customer_takes_what_they_wrote_as_a_guest(start):
    agent = start(respond=lambda _: "Hello.")
    for order in ("88231", "99001"):
        agent.ask("Hi", thread=order, customer=guest_of(order))
    assert (agent.erase("c1001"), agent.shop.threads.find()) == (1, ["99001"])


def test_erasing_beside_an_open_reader_says_so_stalls_nobody_and_can_be_finished(start, monkeypatch):
    monkeypatch.setattr(database, "_LOG_SECONDS", 0)
    agent = start(respond=lambda _: "Hello.")
    agent.ask("PRIVATE")
    with closing(sqlite3.connect(agent.settings.home / "checkpoints.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM checkpoints")
        with pytest.raises(UnavailableError, match="could not finish"):
            agent.erase("c1001")
        assert agent.ask("Hi", customer="c1002").text == "Hello."
    assert agent.erase("c1001") == 0
    assert not any(b"PRIVATE" in path.read_bytes() for path in agent.settings.home.glob("*.db*") if path.is_file())
