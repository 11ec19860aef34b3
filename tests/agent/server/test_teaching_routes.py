"""Staff see what kefu missed, and teach it."""

import pytest

from kefu.testing import call

pytestmark = pytest.mark.slow
ENGRAVING = {"title": "Engraving", "text": "We engrave up to ten letters for free."}
NO_ARTICLE = [call("search_knowledge", query="zebra saddles"), "I could not find that."]


def groups(site):
    return site.staff.get("/v1/staff/misses").raise_for_status().json()["groups"]


def causes(site):
    return {message["text"]: message["causes"] for group in groups(site) for message in group["messages"]}


def teach(site, group, **answer):
    messages = [{"text": message["text"], "misses": message["misses"]} for message in group["messages"]]
    return site.staff.post("/v1/staff/lessons", json={"messages": messages, **answer})


def test_a_miss_is_the_request_that_went_wrong_whatever_followed_it(serve):
    lookup = [call("query_order", order_id="88231"), "I have looked it up."]
    passing_on = call("hand_off", reason="A bulk order")
    site = serve([*NO_ARTICLE, RuntimeError("down"), *lookup, *lookup, "You are welcome.", passing_on, *lookup])
    agent = site.agent
    agent.ask("Any zebra saddles? Call me on 13800001111", thread="a")
    agent.ask("Is the moon for sale", thread="b")
    agent.ask("Who packed order 88231", thread="c")
    agent.hand_off(thread="c")
    agent.ask("What colour was 88231", thread="d")
    agent.ask("Thanks a lot", thread="d")
    site.customer.put("/v1/threads/d/rating", json={"rating": "bad"})
    agent.ask("I need nine hundred lamps", thread="e")
    agent.ask("Show me 88231", thread="fine")
    agent.hand_off(thread="only-a-person")
    assert causes(site) == {
        "Any zebra saddles? Call me on #": ["no_answer"],
        "Is the moon for sale": ["stopped"],
        "Who packed order #": ["handed_off"],
        "What colour was #": ["rated_badly"],
        "I need nine hundred lamps": ["handed_off"],
    }


def test_misses_are_grouped_taught_undone_dismissed_and_erased(each_database, serve):
    site = serve(respond=lambda messages: NO_ARTICLE[messages[-1].type == "tool"])
    agent = site.agent
    texts = [
        "Can you engrave my name on it",
        "can you engrave a name",
        "Can you engrave my name on it",
        "Zebra saddles",
    ]
    for number, text in enumerate(texts):
        agent.ask(text, thread=f"t{number}", customer=f"c{number}")
    agent.hand_off(thread="t1", customer="c1")
    agent.desk.reply(agent.desk.waiting()[0].id, "Yes, ten letters.\nWrite to lin@example.com", staff="lin")
    engraving, saddles = groups(site)
    assert (engraving["conversations"], len(engraving["messages"]), saddles["staff_reply"]) == (3, 2, None)
    assert engraving["staff_reply"] == "Yes, ten letters.\nWrite to […]"

    unread = {"title": "Engraving", "text": engraving["staff_reply"]}
    for bad in ({"new_article": unread}, {}, {"intent": "nothing"}, {"article": "A", "intent": "track"}):
        assert teach(site, engraving, **bad).status_code == 422
    assert (len(groups(site)), agent.home.lessons.all()) == (2, [])

    engraving["messages"][0]["text"] = "do you engrave"
    lesson = teach(site, engraving, new_article=ENGRAVING).json()
    assert (groups(site), lesson["staff"]) == ([saddles], "lin")
    assert site.staff.get("/v1/staff/articles?title=Engraving").json() == ENGRAVING
    site.staff.delete(f"/v1/staff/lessons/{lesson['id']}").raise_for_status()
    assert site.staff.get("/v1/staff/articles?title=Engraving").status_code == 404

    for undo, left in ((False, 1), (True, 2)):
        site.staff.post("/v1/staff/misses/dismiss", json={"misses": saddles["messages"][0]["misses"], "undo": undo})
        assert len(groups(site)) == left

    teach(site, saddles, intent="products").raise_for_status()
    agent.erase("c3")
    agent.erase("c1")
    assert [lesson["messages"] for lesson in site.staff.get("/v1/staff/lessons").json()["lessons"]] == [[]]
    assert [(group["conversations"], group["staff_reply"]) for group in groups(site)] == [(2, None)]
    assert teach(site, saddles, intent="products").status_code == 404

    agent.home.lessons.teach([texts[0]], "products")
    assert groups(site) == []


@pytest.mark.parametrize("language, label", [("en", "Track my parcel"), ("zh", "查物流")])
def test_intents_are_offered_by_distinct_labels(serve, language, label):
    intents = serve().staff.get(f"/v1/staff/answers?lang={language}").json()["intents"]
    assert intents["track"] == label
    assert len(set(intents.values())) == len(intents)
