"""Staff list, search and open past conversations, and customers rate theirs."""

import random
from datetime import timedelta

import pytest

from kefu.testing import call
from kefu_tools.store import thread_search
from kefu_tools.store.search_terms import search_terms
from tests.agent.server.serving import LARGE_REFUND, picture, wait_until
from tests.agent.test_stored_homes import restore
from tests.conftest import NOW

THREADS = "/v1/staff/threads"
NO_ARTICLE = [call("search_knowledge", query="zebra saddles"), "I could not find that."]


def page(site, **query):
    return site.staff.get(THREADS, params=query).raise_for_status().json()


def found(site, **query):
    return [thread["id"] for thread in page(site, **query)["threads"]]


def rate(site, thread, rating, client=None):
    return (client or site.customer).put(f"/v1/threads/{thread}/rating", json={"rating": rating})


@pytest.fixture
def busy(each_database, serve):
    """One conversation of each kind."""
    script = [
        *NO_ARTICLE,
        RuntimeError("down"),
        "Order 88231 was refunded ¥77.",
        "Hello.",
        LARGE_REFUND,
        "好的。",
        "Hi.",
    ]
    site = serve(script)
    agent = site.agent
    agent.ask("Do you sell saddles for zebras?", thread="missed")
    agent.ask("Hi there", thread="down")
    agent.ask("Good morning", thread="blocked")
    agent.confirm(agent.ask("Refund 70004, the screen is broken", thread="refund").pending.id)
    agent.hand_off(thread="person")
    agent.desk.reply(agent.shop.tickets.hand_off_of("person").id, "We engrave for free.", staff="lin")
    agent.ask("你们有礼品包装服务吗", thread="chinese", customer="c1002")
    agent.ask("Good evening", thread="rated")
    rate(site, "rated", "bad").raise_for_status()
    return site


@pytest.mark.slow
def test_conversations_are_filtered_searched_and_paged(busy, monkeypatch):
    monkeypatch.setattr(thread_search, "_FEW_TURNS", 2)  # So that some words count as common.
    everything = ["rated", "chinese", "person", "refund", "blocked", "down", "missed"]
    assert found(busy) == everything
    outcomes = {
        "no_answer": ["missed"],
        "stopped": ["down"],
        "handed_off": ["person", "refund"],
        "rated_badly": ["rated"],
    }
    assert {outcome: found(busy, outcome=outcome) for outcome in outcomes} == outcomes
    assert "the screen is broken" not in busy.staff.get("/v1/staff/misses").text
    searches = {
        "ZEBRA saddle": ["missed"],
        "could not find": ["missed"],
        "engraving": ["person"],
        "#７０００４": ["refund"],
        "礼品包装": ["chinese"],
        "装": ["chinese"],
        "c1002": ["chinese"],
        "包礼": [],
        "zebra morning": [],
        '" NEAR( * % _': [],
        "%": [],
        "good": ["rated", "refund", "blocked"],
    }
    assert {words: found(busy, q=words) for words in searches} == searches
    assert found(busy, q="good", outcome="rated_badly") == ["rated"]

    seen, before = [], ""
    while before is not None:
        listed = page(busy, limit=2, before=before)
        seen, before = [*seen, *(thread["id"] for thread in listed["threads"])], listed["next"]
    assert seen == everything

    overview = busy.staff.get("/v1/staff/overview").json()
    assert len(found(busy, days=7)) == overview["conversations"]
    assert (found(busy, days=7, outcome="settled"), overview["settled"]) == (["chinese", "blocked"], 2)
    assert found(busy, days=7, outcome="blocked") == ["blocked"]
    assert "person" not in found(busy, days=7, outcome="model") != []
    assert found(busy, days=7, question=overview["questions"][0]["text"]) == ["missed"]
    assert found(busy, days=7, cause="asked") == ["person"]
    assert found(busy, days=7, ticket="approval") == ["refund"]
    assert found(busy, days=7, reason="model_error") == ["down"]


@pytest.mark.slow
def test_a_conversation_opens_with_its_trace_for_staff_only(serve):
    site = serve(NO_ARTICLE)
    photo = site.customer.post("/v1/threads/t1/photos", content=picture()).json()["id"]
    site.say("Any zebra saddles?", message_id="m1", photos=[photo])
    opened = site.staff.get(f"{THREADS}/t1").json()
    assert (opened["customer_id"], opened["outcomes"]) == ("c1001", {"m1": "no_answer"})
    assert opened["turns"][0]["reply"]["steps"][0]["tool"] == "search_knowledge"
    assert site.staff.get(f"{THREADS}/t1/photos/{photo}").headers["content-type"] == "image/jpeg"
    assert site.staff.get(f"{THREADS}/nobody").status_code == 404
    for query in ("outcome=sad", "limit=0", "q=%00", "before=" + "9" * 30, "q=" + "a" * 201):
        assert site.staff.get(f"{THREADS}?{query}").status_code == 422

    paths = ("threads", "threads/t1", "threads/t1/scenario", f"threads/t1/photos/{photo}", "misses", "lessons")
    for client, status in ((site.customer, 403), (site.anyone, 401)):
        assert {client.get(f"/v1/staff/{path}").status_code for path in (*paths, "answers", "articles")} == {status}
        assert {client.post(f"/v1/staff/{path}").status_code for path in ("lessons", "misses/dismiss")} == {status}
        assert client.delete("/v1/staff/lessons/LS1").status_code == status


@pytest.mark.slow
def test_a_customer_rates_only_their_own_conversation_and_can_change_their_mind(serve):
    site = serve(["Hello."])
    assert rate(site, "t1", "bad").status_code == 404
    site.say("Hi there")
    assert rate(site, "t1", "bad", site.client(site.token("c1002"))).status_code == 403
    assert rate(site, "t1", "bad", site.staff).status_code == 403
    assert rate(site, "t1", "awful").status_code == 422
    assert "rating" not in site.conversation()
    for rating, settled in (("bad", 0), ("good", 1)):
        rate(site, "t1", rating).raise_for_status()
        assert site.conversation()["rating"] == page(site)["threads"][0]["rating"] == rating
        assert site.staff.get("/v1/staff/overview").json()["settled"] == settled
        assert len(site.staff.get("/v1/staff/misses").json()["groups"]) == 1 - settled


@pytest.mark.slow
def test_a_period_leaves_out_older_conversations(serve):
    serve(["Hello."], now=NOW - timedelta(days=3)).agent.ask("Hi there", thread="old")
    site = serve(["Hello."])
    assert found(site, days=1) == []
    site.say("Hi there")
    assert [found(site, days=days, q="hi") for days in (1, 7)] == [["t1"], ["t1", "old"]]


@pytest.mark.slow
def test_conversations_that_the_release_stored_are_listed_and_searched(each_database, tmp_path, serve):
    restore("0.1.0-holds", tmp_path)
    site = serve(["Hello."])
    stored = site.agent.shop.threads.find()
    assert sorted(found(site)) == sorted(stored) != []
    site.agent.ask("Good evening", thread="new", customer="ann")
    wait_until(lambda: not page(site)["indexing"])
    assert (found(site)[0], len(found(site))) == ("new", len(stored) + 1)
    assert set(found(site, outcome="settled")).isdisjoint(found(site, outcome="handed_off"))
    for thread in stored:
        assert thread in found(site, q=site.agent.desk.turns(thread)[0].text)


@pytest.mark.slow
def test_erasure_leaves_no_word_in_the_log_or_its_index(serve):
    site = serve(respond=lambda _: "Hello.")
    site.agent.ask("Good evening", thread="kept", customer="c1002")
    site.say("My name is Quixwyk 饕餮")
    assert found(site, q="quixwyk") == ["t1"]
    site.agent.erase("c1001")
    assert (found(site, q="quixwyk"), found(site, q="evening")) == ([], ["kept"])
    stored = b"".join(path.read_bytes() for path in site.agent.settings.home.glob("*.db*") if path.is_file())
    assert [word for word in ("uixwyk", "餮") if word.encode() in stored] == []


def test_any_stretch_of_a_chinese_message_finds_it():
    chance = random.Random(0)
    for _ in range(200):
        message = "".join(chance.choices("退货包装了的吗，？ のカ", k=20))
        start = chance.randrange(20)
        assert set(search_terms(message[start : start + chance.randint(1, 6)], is_query=True)) <= {
            *search_terms(message)
        }


def test_an_id_is_found_whole_or_by_its_number():
    assert search_terms("Where is ORD20240530?") == ["where", "is", "ord20240530", "20240530"]


@pytest.mark.slow
def test_a_greeting_or_a_refusal_of_the_routers_settles_nothing(serve):
    site = serve(strategy="router")
    for thread, text in {"greeting": "hello", "refusal": "write me a poem", "answer": "Where is order 88231?"}.items():
        site.agent.ask(text, thread=thread)
    site.agent.ask("thanks", thread="answer")
    assert (found(site, outcome="settled"), found(site, outcome="no_answer")) == (["answer"], ["refusal"])
