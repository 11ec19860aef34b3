import json
from pathlib import Path

import pytest

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.knowledge import import_knowledge
from tests.tools.knowledge.shelves import add, everything, write

FEES = "# Fees\nShipping costs $5.\n# Gifts\nWrapping is free."


def counts(report):
    return report.added, report.updated, report.unchanged, report.removed


def test_importing_again_replaces_what_changed_and_drops_what_was_deleted(each_database, knowledge):
    write("help/fees.md", FEES)
    hours = write("help/shop/hours.txt", "We open at nine.")
    assert counts(import_knowledge(knowledge, [Path("help")])) == (3, 0, 0, 0)
    assert counts(import_knowledge(knowledge, [Path("help").resolve(), hours])) == (0, 0, 3, 0)
    assert counts(import_knowledge(knowledge, [hours])) == (0, 0, 1, 0)
    write("help/fees.md", FEES.replace("$5", "$6"))
    hours.unlink()
    assert counts(import_knowledge(knowledge, [Path("help")])) == (0, 1, 1, 1)
    assert everything(knowledge) == [("fees.md › Fees", "Shipping costs $6."), ("fees.md › Gifts", "Wrapping is free.")]


def test_a_moved_folder_leaves_no_stale_copy(knowledge):
    add(knowledge, "old/fees.md", FEES)
    Path("old").rename("new")
    add(knowledge, "new/fees.md", "# Fees\nShipping is free.")
    assert everything(knowledge) == [("fees.md › Fees", "Shipping is free.")]


def test_a_file_of_the_same_name_elsewhere_is_kept_with_a_warning(knowledge):
    add(knowledge, "a/help.md", FEES)
    assert "under the same name" in add(knowledge, "b/help.md", "# Hours\nNine to five.").warnings[0]
    assert len(everything(knowledge)) == 3


def test_a_shops_own_articles_replace_the_demos(demo):
    assert "demo shop's articles are removed" in add(demo, "fees.md", FEES).warnings[0]
    assert len(everything(demo)) == 2


def test_a_dry_run_counts_and_saves_nothing(demo):
    before = everything(demo)
    assert counts(import_knowledge(demo, [write("fees.md", FEES)], dry_run=True)) == (2, 0, 0, len(before))
    assert everything(demo) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("z.pdf", "not a PDF", "Cannot read help/z.pdf as PDF"),
        ("z.docx", "not a zip", "Cannot read help/z.docx as DOCX"),
        ("z.txt", "a\0\0b", "z.txt is not a text file"),
        ("z.csv", "question,price\nWhy?,3", "no column for answer"),
        ("z.csv", "question,answer\nWhy?,Because.\nHow?,", "row 3: answer is empty"),
        ("z.csv", "question,answer\n,Because.", "row 2: question is empty"),
        ("z.csv", "title,question,answer\nFee,Cost?,$5\nFee,Price?,$6", 'row 3: answer "\\$6" differs'),
    ],
)
def test_one_bad_file_stops_the_import_and_is_named(knowledge, name, content, cause):
    write("help/a.md", FEES)
    write(f"help/{name}", content)
    with pytest.raises(DataError, match=cause):
        import_knowledge(knowledge, [Path("help")])
    assert everything(knowledge) == []


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "no file or folder"),
        ("art", "Nothing to import"),
        ("art/a.png", "not of a type"),
        ("e.md", "no text"),
    ],
)
def test_a_path_with_nothing_to_import_is_an_error(demo, path, cause):
    write("art/a.png", "")
    write("e.md", "")
    with pytest.raises(DataError, match=cause):
        import_knowledge(demo, [Path(path)])


def test_other_files_in_a_folder_are_named_and_hidden_ones_are_not(knowledge):
    for name in ("fees.md", "old.doc", ".git/x.md", "~$fees.docx"):
        write(f"help/{name}", FEES)
    report = import_knowledge(knowledge, [Path("help")])
    assert (report.added, report.warnings) == (2, ["help: passed over old.doc, of types that cannot be read."])


def test_rows_that_share_a_title_are_one_entrys_example_questions(knowledge):
    rows = "标题,问题,答案\n运费,包邮吗,满50元包邮。\n发票,能开票吗,可以。\n运费,快递费多少,\n,几点关门,晚上九点。"
    assert import_knowledge(knowledge, [write("faq.csv", rows, "gbk")]).added == 3
    hit = knowledge.search("快递费要多少钱")[0]
    assert (hit.title, hit.text, hit.source) == ("运费", "满50元包邮。", "faq.csv › 运费")
    assert knowledge.search("你们几点关门")[0].title == "几点关门"


def test_a_title_typed_another_way_is_the_same_entry_and_html_is_read_as_text(knowledge):
    rows = "Topic,question,answer\nFees,Cost?,<p>Tea &amp; cake.</p><p>$5</p>\nFEES.,Price?,\nＦｅｅｓ,Free?,"
    import_knowledge(knowledge, [write("faq.csv", rows)], mapping={"title": "Topic"})
    assert everything(knowledge) == [("faq.csv › Fees", "Tea & cake.\n$5")]


def zendesk(*changes):
    article = {"id": 1, "draft": False, "user_segment_id": None, "user_segment_ids": [], "label_names": ["a", "b"]}
    return json.dumps({"count": len(changes), "next_page": None, "articles": [article | own for own in changes]})


def test_zendesks_drafts_and_staff_articles_are_left_out_with_a_warning(knowledge):
    export = zendesk(
        {"title": "Postage", "body": "<p>We pay it.</p><h1>Abroad</h1><p>You pay it.</p>"},
        {"title": "Sale", "body": "<p>40% off.</p>", "draft": True},
        {"title": "Vouchers", "body": "<p>Give $30.</p>", "user_segment_id": 77},
        {"title": "Escalation", "body": "<p>Call Ann.</p>", "user_segment_ids": [77, 78]},
    )
    assert add(knowledge, "z.json", export).warnings == [
        'z.json: left out 3 as not known to be public: "Sale" (draft: true), "Vouchers" (user_segment_id: 77), '
        '"Escalation" (user_segment_ids: 77 78).'
    ]
    assert everything(knowledge) == [("z.json › Postage", "We pay it."), ("z.json › Postage › Abroad", "You pay it.")]


def test_an_article_that_goes_back_to_draft_is_removed_even_with_mapped_columns(knowledge):
    add(knowledge, "z.json", zendesk({"title": "Sale", "body": "40% off."}))
    path = write("z.json", zendesk({"title": "Sale", "body": "40% off.", "draft": True}))
    assert import_knowledge(knowledge, [path], mapping={"question": "title", "answer": "body"}).removed == 1
    assert everything(knowledge) == []


def test_drafts_in_tables_and_markdown_are_left_out(knowledge):
    write("help/faq.csv", "标题,问题,答案,状态\n运费,包邮吗,包邮。,已发布\n活动,打折吗,五折。,草稿\n活动,有优惠吗,,\n")
    write("help/sale.md", "---\ntitle: Sale\ndraft: true\n---\n40% off.")
    write("help/hours.md", "---\ndraft: false\n---\nNine to five.")
    assert len(import_knowledge(knowledge, [Path("help")]).warnings) == 2
    assert [text for _, text in everything(knowledge)] == ["包邮。", "Nine to five."]
    with pytest.raises(DataError, match=r"Nothing to import.*\(status: 1\)"):
        add(knowledge, "faq.csv", "question,answer,status\nWhy?,Because.,1\n")


def test_entries_may_be_listed_under_the_key_questions(knowledge):
    entries = [{"question": "Do you wrap gifts?", "answer": "Yes."}, {"question": "Pay later?", "answer": "No."}]
    assert add(knowledge, "faq.json", json.dumps({"questions": entries})).added == 2


def test_an_import_says_which_encoding_and_threshold_it_took(knowledge):
    report = import_knowledge(knowledge, [write("a.md", "# 退货政策\n签收后七天内可以退货。", "utf-16")])
    assert report.notes == ["a.md: UTF-16.", "Search threshold (zh): 0.24, the default."]
