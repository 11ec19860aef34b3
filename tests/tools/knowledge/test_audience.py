"""An article is served only if its marks of audience and status are known to mean public."""

import json
from pathlib import Path

import pytest

from kefu_tools.importers.knowledge import import_knowledge
from tests.tools.knowledge.shelves import everything, write

BODY = "# Goodwill\nGive the code SORRY50.\n"


def served(knowledge, name, text, **options):
    """Whether the article is served, and the import's warnings."""
    write("help/hours.md", "# Hours\nNine to five.")
    write(f"help/{name}", text)
    report = import_knowledge(knowledge, [Path("help")], **options)
    return any("SORRY50" in text for _, text in everything(knowledge)), " ".join(report.warnings)


@pytest.mark.parametrize(
    "mark",
    [
        "visibility: internal",
        "audience: [customers, staff]",
        "audience:\n  - partners",
        "status: needs-legal",
        "hidden: true",
        "public: false",
        "staffOnly: yes",
        "草稿：是",
        "access_level: 2",
        "params:\n  visibility: team",
        "meta: {audience: agents}",
        "tags: [returns, internal]",
        "title: Codes: a guide\nprivate: true",
    ],
)
def test_front_matter_that_is_not_known_to_be_public_withholds_and_is_named(knowledge, mark):
    is_served, warnings = served(knowledge, "a.md", f"---\n{mark}\n---\n{BODY}")
    assert not is_served and "a.md was left out, as it is marked" in warnings


@pytest.mark.parametrize(
    "front",
    [
        "status: Published # since May\naudience: [customers]\nvisibility: 'public'\ndraft: false",
        "published: 2026-01-05\npublished_by: Ann\nexternal_id: 7\nagent_id: 9",
        "author:\n  role: admin\nhide_title: true\ncomment_status: closed\ntags: [internal storage]",
    ],
)
def test_public_marks_and_other_metadata_do_not(knowledge, front):
    assert served(knowledge, "a.md", f"---\n{front}\n---\n{BODY}") == (True, "")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f'+++\naudience = [\n  "staff",\n]\n+++\n{BODY}'),
        ("a.txt", "INTERNAL USE ONLY\n\nGive the code SORRY50."),
        ("a.md", "# [内部] 补偿\n可以给 SORRY50。"),
        ("_drafts/a.md", BODY),
        ("a.html", '<meta name="audience" content="staff"><p>Give SORRY50.</p>'),
        ("a.html", '<p>Ask us.</p><div style="color: red; DISPLAY : none">Give SORRY50.</div>'),
        ("a.html", '<style>.note { display: none }</style><p>Ask us.</p><p class="a note">Give SORRY50.</p>'),
        ("a.html", '<table><tr><td>Ask us.<tr hidden><td>SORRY50</table><p data-audience="staff">SORRY50</p>'),
        ("a.csv", "question,answer,Internal only\nGoodwill?,Give SORRY50.,x\n"),
        ("a.csv", "question,answer,Visible to customers?\nGoodwill?,Give SORRY50.,no\n"),
        ("a.csv", "question,answer,Do not publish\nGoodwill?,Give SORRY50.,yes\n"),
        ("a.csv", "问题,答案,可见范围\n补偿？,给 SORRY50。,客服组\n"),
        ("a.json", json.dumps([{"title": "Goodwill", "body": "SORRY50", "labels": [{"name": "internal"}]}])),
    ],
)
def test_a_mark_counts_in_every_format(knowledge, name, text):
    is_served, warnings = served(knowledge, name, text)
    assert not is_served and "left out" in warnings


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "question,answer,Internal notes,Agent,Status\nGoodwill?,Use SORRY50.,Checked in May,Ann,Live\n"),
        ("a.html", '<button aria-controls="one">Any code?</button><div id="one" hidden>Use SORRY50.</div>'),
        ("a.html", '<style>@media print { .a { display: none } }</style><p class="a">Use SORRY50.</p>'),
        ("a.md", "# Private events\nStorage: internal\n\nUse SORRY50."),
    ],
)
def test_what_only_resembles_a_mark_is_served(knowledge, name, text):
    assert served(knowledge, name, text) == (True, "")


def test_a_column_of_any_name_can_be_mapped_as_the_status(knowledge):
    rows = "question,answer,Stand\nGoodwill?,Give SORRY50.,Entwurf\n"
    assert not served(knowledge, "a.csv", rows, mapping={"status": "Stand"})[0]
