"""An owner teaches, and the next customer is answered."""

import time

import pytest
from typer.testing import CliRunner

from kefu import Agent, DataError
from kefu.cli import app
from kefu.testing import ScriptedModel, call
from kefu_tools.importers.knowledge import import_knowledge
from kefu_tools.teaching.grouping import group_by_likeness
from kefu_tools.teaching.lessons import Example
from kefu_tools.teaching.masking import without_details

WRAPPING = ["do you do gift wrapping", "can you wrap it as a present?", "is gift wrap available"]
UNSEEN = "do you wrap presents"


@pytest.fixture
def router(opened):
    return opened.enter_context(Agent("router"))


def article_for(agent, message, thread):
    return next((source.title for source in agent.ask(message, thread=thread).sources), None)


def teach_wrapping(agent, examples=WRAPPING):
    return agent.home.lessons.teach_new_article(examples, "Presents", "We pack any order in paper for ¥5.")


def test_a_lesson_answers_unseen_words_leaves_other_questions_alone_and_can_be_undone(router):
    lesson = teach_wrapping(router)
    assert article_for(router, UNSEEN, "a") == "Presents"
    assert article_for(router, "Who pays the return postage?", "b") == "Return postage"
    router.home.lessons.undo(lesson.id)
    assert article_for(router, UNSEEN, "c") != "Presents"
    assert "Presents" not in router.home.knowledge.titles()


@pytest.mark.slow
def test_a_taught_message_gets_its_intent_and_a_write_is_still_only_proposed(router):
    router.home.lessons.teach(["scrub the desk lamp, mate"], "cancel")
    reply = router.ask("Scrub the desk lamp mate!")
    assert [(action.tool, action.order_id) for action in reply.pending.actions] == [("cancel_order", "70001")]


@pytest.mark.slow
def test_a_models_search_finds_the_taught_article(opened):
    agent = opened.enter_context(Agent(model=ScriptedModel([call("search_knowledge", query=UNSEEN), "We do."])))
    teach_wrapping(agent)
    assert article_for(agent, "A question", "a") == "Presents"


@pytest.mark.slow
def test_another_worker_learns_with_no_restart_and_an_import_changes_nothing(each_database, router, opened, tmp_path):
    other = opened.enter_context(Agent("router"))
    assert article_for(other, UNSEEN, "a") != "Presents"
    teach_wrapping(router)
    (tmp_path / "help.md").write_text("# Opening hours\nWe are open from nine to five.\n")
    import_knowledge(router.home.knowledge, [tmp_path / "help.md"])
    time.sleep(1.1)
    assert article_for(other, UNSEEN, "b") == "Presents"


def test_erasing_a_customer_erases_their_words_from_a_lesson(router):
    router.ask(WRAPPING[0], thread="hers", customer="c1001")
    teach_wrapping(router, [Example(WRAPPING[0], "hers"), WRAPPING[1]])
    router.erase(customer="c1001")
    assert [lesson.messages for lesson in router.home.lessons.all()] == [(WRAPPING[1],)]


@pytest.mark.parametrize(
    ("message", "masked"),
    [
        ("order 88231, mail ann.lee@example.com.", "order #, mail #."),
        ("call +44 (0)161 555-0199 about SF1234567890", "call # about #"),
        ("send it to 48 Canal Street, Manchester M1 3WD please", "send it to # please"),
        ("地址改成上海市徐汇区漕溪北路88号5楼，谢谢", "地址改成#，谢谢"),
        ("电话１３８００００１１１１，微信 wxid_ab12cd", "电话#，微信 #"),
        ("128和256有什么区别", "128和256有什么区别"),
        ("is 16 GB enough for ¥5,999?", "is 16 GB enough for ¥5,999?"),
    ],
)
def test_ids_and_contact_details_are_masked(message, masked):
    assert without_details(message) == masked


def test_messages_are_grouped_by_likeness_with_the_commonest_first():
    messages = ["do you deliver on sundays", "is gift wrap available", "do you do gift wrapping", "gift wrap please"]
    assert [sorted(group) for group in group_by_likeness(messages)] == [[1, 2, 3], [0]]


@pytest.mark.parametrize(
    ("examples", "answer", "cause"),
    [(["hello"], "Nonesuch", "neither an article"), (["88231"], "track", "some words"), ([], "track", "from 1 to")],
)
def test_a_lesson_that_cannot_be_taught_says_why(router, examples, answer, cause):
    with pytest.raises(DataError, match=cause):
        router.home.lessons.teach(examples, answer)


@pytest.mark.slow
def test_a_file_teaches_once_and_a_bad_one_teaches_nothing(router, tmp_path):
    path = tmp_path / "examples.csv"
    path.write_text("Message;Answer with\nwho foots the bill;return postage\nany sign of 70002;Track\n")
    reports = [CliRunner().invoke(app, ["import", "examples", str(path)]).output for _ in range(2)]
    assert [report.splitlines()[0] for report in reports] == [
        "Examples: 2 added, 0 updated, 0 unchanged.",
        "Examples: 0 added, 0 updated, 2 unchanged.",
    ]
    assert article_for(router, "who foots the bill", "a") == "Return postage"

    path.write_text("message,answer_with\nhello,greeting\nwhat now,Nonesuch\n")
    assert "row 3: 'Nonesuch' is neither" in str(CliRunner().invoke(app, ["import", "examples", str(path)]).exception)
    assert len(router.home.lessons.all()) == 2
