"""FAQ sheets as people make them."""

from datetime import date, time
from pathlib import Path

import pytest
from openpyxl import Workbook

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.faq import read_faq
from kefu_tools.importers.report import ImportReport

HEADER = ["question", "answer"]


def sheet(*rows, merged=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book.active


def passages(sheet):
    sheet.parent.save("faq.xlsx")
    return read_faq(Path("faq.xlsx"), "faq.xlsx", ImportReport("files"))


def entries(sheet):
    return [(passage.title, passage.text) for passage in passages(sheet)]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.15, "0%", "15%"),
        (1212.5, '"$"#,##0.00', "$1,212.50"),
        (12.5, "#,##0.00\\ [$€-407]", "12.50 €"),
        (time(15, 30), "h:mm", "15:30"),
        (time(15, 30), "h:mm AM/PM", "3:30 PM"),
        (date(2026, 12, 20), "mm-dd-yy", "2026-12-20"),
        (date(2026, 12, 20), 'm"月"d"日"', "12月20日"),
        (30, '0" days"', "30 days"),
        (13800138000, "General", "13800138000"),
    ],
)
def test_an_answer_reads_as_the_spreadsheet_shows_it(value, code, shown):
    faq = sheet(HEADER, ["What?", value])
    faq["B2"].number_format = code
    assert entries(faq) == [("What?", shown)]


def test_a_link_is_kept_and_a_merged_answer_serves_each_of_its_questions():
    faq = sheet(HEADER, ["Label?", "Here"], ["Form?"], ["Help?", '=HYPERLINK("https://s.example/h","Ask")'])
    faq["B2"].hyperlink = "https://s.example/r"
    faq.merge_cells("B2:B3")
    assert [text for _, text in entries(faq)] == [*["Here (https://s.example/r)"] * 2, "Ask (https://s.example/h)"]


def test_merged_titles_headers_and_banners_are_not_entries():
    rows = [["Our FAQ"], HEADER, [], ["Delivery"], ["When?", "On Monday."], [None, "Or on Friday."]]
    faq = sheet(*rows, merged=["A1:C1", "A2:A3", "B2:C3", "A4:C4", "A5:A6"])
    assert entries(faq) == [("When?", "On Monday.\nOr on Friday.")]


def test_a_merged_mark_withholds_each_of_its_rows():
    faq = sheet([*HEADER, "status"], ["A?", "a", "draft"], ["B?", "b"], ["C?", "c", "live"], merged=["C2:C3"])
    assert entries(faq) == [("C?", "c")]


@pytest.mark.parametrize(
    "rows",
    [
        [["Wrap gifts?"], ["Yes."], ["Pay later?"], ["No."]],
        [["FAQ"], [], ["Wrap gifts?\nYes."], ["Pay later?\nNo."]],
        [["Wrap gifts?", "Yes."], ["Pay later?", "No."]],
    ],
)
def test_questions_and_answers_need_no_header_row(rows):
    assert entries(sheet(*rows)) == [("Wrap gifts?", "Yes."), ("Pay later?", "No.")]


@pytest.mark.parametrize(
    "rows", [[["ann@example.com"], ["bo@example.com"]], [["Why?"], ["How?"]], [["Code?", "SORRY50", "staff"]]]
)
def test_any_other_sheet_with_no_header_is_refused(rows):
    with pytest.raises(DataError, match="no column for"):
        passages(sheet(*rows))


def test_an_export_of_sections_needs_only_their_text():
    header = ["分段标题（选填）", "分段内容（必填，问题答案）", "问题（选填，单元格内一行一个）"]
    export = sheet(
        header, ["运费", "每单 8 元。", "运费多少？\n包邮吗"], ["运费", "新疆 15 元。"], [None, "可开发票。"]
    )
    assert [(passage.title, passage.text, passage.questions) for passage in passages(export)] == [
        ("运费", "每单 8 元。", ("运费多少？", "包邮吗")),
        ("运费", "新疆 15 元。", ()),
        ("faq", "可开发票。", ()),
    ]


def test_a_notice_over_the_rows_withholds_them():
    rows = [HEADER, ["A?", "a"], ["Staff only"], ["B?", "b"], ["Delivery"], ["C?", "c"]]
    faq = sheet(*rows, merged=["A3:B3", "A5:B5"])
    assert entries(faq) == [("A?", "a"), ("C?", "c")]
    faq.title = "Drafts"
    assert entries(faq) == entries(sheet(["Internal use only"], HEADER, ["A?", "a"])) == []
