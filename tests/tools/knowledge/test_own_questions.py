import pytest

from kefu_tools.knowledge import base
from tests.tools.knowledge.shelves import add

FAQ = """title,question,answer
,What is the restocking fee?,15%.
,Can I cancel my order?,Until it ships.
Who we are,Who are you?,A family firm.
,How much is shipping?,$5.
,可以开发票吗？,可以。
"""


@pytest.fixture
def faq(knowledge):
    add(knowledge, "faq.csv", FAQ)
    return knowledge


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("What is the restocking fee?", "What is the restocking fee?", "15%."),
        ("hi, whats the restocking fee please", "What is the restocking fee?", "15%."),
        ("what is the restokcing fee", "What is the restocking fee?", "15%."),
        ("WHO ARE YOU", "Who are you?", "A family firm."),
        ("who we are", "Who we are", "A family firm."),
        ("你好，请问可以开发票吗", "可以开发票吗？", "可以。"),
    ],
)
def test_an_entrys_own_question_is_recognised_and_finds_it_first(faq, text, question, answer):
    assert faq.own_question(text) == question
    assert faq.search(text)[0].text == answer


@pytest.mark.parametrize(
    "text",
    ["Cancel my order", "Can I cancel my order 88231?", "Can't I cancel my order?", "How much is shopping?", "hi"],
)
def test_other_words_make_another_question(faq, text):
    assert faq.own_question(text) is None


def test_asking_loads_no_model_and_follows_imports(faq, monkeypatch):
    assert faq.own_question("Do you wrap gifts?") is None
    add(faq, "more.md", "# Do you wrap gifts?\nYes.")
    monkeypatch.delattr(base, "load_embedder")
    monkeypatch.delattr(base, "Index")
    assert faq.own_question("do you wrap gifts") == "Do you wrap gifts?"
