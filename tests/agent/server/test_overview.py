from datetime import timedelta

import pytest

from kefu.testing import call
from tests.agent.server.serving import LARGE_REFUND
from tests.conftest import NOW

NO_ARTICLE = "I could not find that."


def search(query):
    return [call("search_knowledge", query=query), NO_ARTICLE]


def overview(site, **query):
    return site.staff.get("/v1/staff/overview", params=query).raise_for_status().json()


def test_the_owner_sees_what_all_workers_did_and_a_retry_counts_once(each_database, serve):
    first = serve([*search("Zebra saddles?"), "Order 88231 was refunded ¥77.", "Hello.", LARGE_REFUND])
    second = serve([*search("zebra  saddles"), *search("xylophone tuning"), RuntimeError("down")])
    replies = [first.agent.ask("Any zebra saddles?", thread="a", message_id="m1")]
    second.agent.ask("Any zebra saddles?", thread="a", message_id="m1")
    replies.append(first.agent.ask("Hi there", thread="b"))
    replies.append(first.agent.ask("Refund 70004, the screen is broken", thread="c"))
    first.agent.confirm(replies[-1].pending.id)
    replies += [second.agent.ask(text, thread="d") for text in ("Saddles for zebras?", "Xylophones?")]
    second.agent.hand_off(thread="d")
    replies.append(second.agent.ask("Hi there", thread="e"))

    seen = overview(first)
    assert (seen["conversations"], seen["settled"], seen["turns"], seen["blocked_replies"]) == (5, 1, 8, 1)
    assert seen["input_tokens"] == sum(reply.usage.input_tokens for reply in replies) > 0
    assert (seen["hand_offs"], seen["stopped"]) == ({"asked": 1}, {"model_error": 1})
    assert seen["tickets"] == {"approval": 1, "hand_off": 1}
    assert [tuple(question.values()) for question in seen["questions"]] == [
        ("zebra  saddles", 2),
        ("xylophone tuning", 1),
    ]
    assert overview(second) == seen


@pytest.mark.slow
def test_a_period_is_whole_days_of_the_shops(serve):
    serve(["Hello."], now=NOW.replace(hour=23, minute=59) - timedelta(days=1)).agent.ask("Hi there", thread="old")
    site = serve(["Hello."], now=NOW.replace(hour=0, minute=1))
    site.say("Hi there")
    assert [overview(site, days=days)["conversations"] for days in (1, 2)] == [1, 2]
    assert site.staff.get("/v1/staff/overview?days=0").status_code == 422
    assert site.customer.get("/v1/staff/overview").status_code == 403


def test_an_erased_conversation_leaves_the_overview_with_its_questions(serve):
    site = serve(search("zebra saddles"))
    site.say("Any zebra saddles?")
    assert overview(site)["questions"]
    site.agent.erase("c1001")
    assert (overview(site)["questions"], overview(site)["conversations"]) == ([], 0)
