import json
import zipfile
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from openpyxl import Workbook
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import formats
from kefu_tools.importers.tables import Columns, Table

COLUMNS = Columns({"id": ("编号",), "name": ("名称",), "price": ("价格", "items.price"), "at": ()}, required=("id",))
CLEAN = "编号,名称,价格\n007,保温杯,1999.50\nA2,杯刷,20\n"
READ = [("007", "保温杯", Decimal("1999.50")), ("A2", "杯刷", Decimal(20))]
OBJECTS = [{"id": "007", "name": "保温杯", "price": 1999.5}, {"price": 20, "name": "杯刷", "id": "A2"}]


def read(path, **options):
    return [(row.id("id"), row.text("name"), row.money("price")) for row in Table(path, COLUMNS, **options)]


def workbook(path, *sheets):
    book = Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_is_found(saved, encoding):
    assert read(saved(CLEAN, encoding=encoding)) == READ


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Müller café", "cp1252"), ("保溫杯與濾芯", "big5"), ("保溫杯與濾芯", "gbk"), ("杯刷", "gbk"), ("€5", "utf-8")],
)
def test_other_legacy_encodings_are_found(saved, name, encoding):
    assert read(saved(f"id,name\n1,{name}\n", encoding=encoding))[0][1] == name


def test_an_encoding_that_cannot_be_recognised_has_to_be_named(saved):
    path = saved("id,name\n1,Белая чашка\n", encoding="cp1251")
    with pytest.raises(DataError, match="line 2: the text is not UTF-8"):
        read(path)
    assert read(path, encoding="cp1251")[0][1] == "Белая чашка"


def test_gbk_is_found_far_into_a_file(saved):
    assert read(saved("id,name\n" + "1,cup\n" * 900 + "2,杯刷\n", encoding="gbk"))[-1][1] == "杯刷"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n\n,,\n"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1999.50", "1.999,50"),
        "六月订单\n导出时间,2026-06-29\n\n" + CLEAN + "合计,,2019.50\n",
        '编号 ,名称,价格（元）\n="007", "保温杯" ,"1,999.50"\n编号 ,名称,价格（元）\n"A2"\t,杯刷\0,￥20\n',
        json.dumps(OBJECTS),
        json.dumps({"code": 0, "data": {"list": OBJECTS}}),
        "\n".join(map(json.dumps, OBJECTS)),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, content):
    assert read(saved(content)) == READ


def test_a_json_list_gives_a_row_for_each_entry(saved):
    record = {"items": [{"id": 9, "price": 1}, {"price": 2}], "tags": [{"x": 1}], "id": 3812045567120938471}
    assert read(saved(json.dumps(record), "a.json", "utf-16")) == [("3812045567120938471", "", p) for p in (1, 2)]


def test_every_sheet_with_the_columns_is_read_and_the_others_are_named(tmp_path):
    first, second = (
        [[], [None, "编号", "名称", "价格"], [None, "007", "保温杯", 1999.5]],
        [["id", "name", "price"], READ[1]],
    )
    table = Table(workbook(tmp_path / "a.xls", [["Notes"]], first, second), COLUMNS)
    assert [(row.id("id"), row.text("name"), row.money("price")) for row in table] == READ
    assert "sheet S0 was passed over" in table.warnings[0]


def test_a_workbook_reads_shared_and_partly_bold_strings_as_excel_writes_them(tmp_path):
    strings = "<si><t>id</t></si><si><r><t>保温</t></r><r><t>杯_x000D_</t></r><rPh><t>bei</t></rPh></si>"
    rows = "".join(f'<row r="{at + 1}"><c r="B{at + 1}" t="s"><v>{at}</v></c></row>' for at in (0, 1))
    declared = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    with zipfile.ZipFile(workbook(tmp_path / "empty.xlsx")) as empty:
        parts = {name: empty.read(name).decode() for name in empty.namelist()}
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", declared)
    link = f'<Relationship Id="s" Type="{REL_NS}/sharedStrings" Target="sharedStrings.xml"/></Relationships>'
    parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace("</Relationships>", link)
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>'
    parts["xl/worksheets/sheet1.xml"] = f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>{rows}</sheetData></worksheet>'
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    assert read(tmp_path / "a.xlsx") == [("保温杯", "", None)]


def test_a_workbook_keeps_leading_zeros_and_dates_but_not_a_long_number(tmp_path):
    book = Workbook()
    book.active.append(["id", "at"])
    book.active.append([7, datetime(2026, 6, 22, 14, 30)])  # noqa: DTZ001
    book.active.append([3812045567120938471])
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    first, second = Table(tmp_path / "a.xlsx", COLUMNS)
    assert (first.id("id"), first.moment("at", UTC)) == ("007", datetime(2026, 6, 22, 14, 30, tzinfo=UTC))
    with pytest.raises(DataError, match=r"sheet Sheet, row 3: id .* has lost its digits"):
        second.id("id")


@pytest.mark.parametrize(("other", "price"), [("12,50", "1250"), ("12.50", "1.25")])
def test_the_rest_of_the_file_settles_an_ambiguous_amount(saved, other, price):
    assert read(saved(f"id;price\n1;1.250\n2;{other}\n"))[0][2] == Decimal(price)


@pytest.mark.parametrize(("other", "dates", "month"), [("25/06/2026", None, 2), ("6/25/2026", None, 1), ("", "dmy", 2)])
def test_the_rest_of_the_file_or_the_user_settles_an_ambiguous_date(saved, other, dates, month):
    first, _ = Table(saved(f"id,at\n1,01/02/2026\n2,{other}\n"), COLUMNS, dates=dates)
    assert first.moment("at", UTC).month == month


def test_a_header_may_name_the_time_zone(saved):
    (row,) = Table(saved("id,at (GMT+8)\n1,2026-06-22 14:30\n"), COLUMNS)
    assert row.moment("at", UTC) == datetime(2026, 6, 22, 6, 30, tzinfo=UTC)


def test_the_users_mapping_outranks_a_known_header(saved):
    assert read(saved("Ref,id,price,Net\nA,1,5,4\n"), mapping={"id": "ref", "price": "Net"}) == [("A", "", 4)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "has no rows"),
        ("ref,name\n1,a\n", "row 1: no column for id among: ref, name"),
        ("id,price,Price\n1,2,3\n", 'row 1: the columns "price" and "Price"'),
        ("id,price\n\n1,1.250\n", 'row 3: price "1.250" may have a decimal mark'),
        ("id,价格（分）\n1,1250\n", "row 2: .* is in 分"),
        ("id,price,name\n1,5,\n2,1,999.00,\n", "row 3: 4 cells under 3 headers"),
        ('id,name\n1,"cup\n2,brush\n', "row 2: a quotation mark"),
        ("id,price,name\n1,5,cup\n2,19", "row 3: the file ends in the middle"),
        ("id,name\n1,#REF!\n", "row 2: name .* spreadsheet's error"),
        ('[{"id": 1}, {"id": 2', "not valid JSON"),
        (b"PK\x03\x04broken", "is damaged"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("id,name\n1,crème brûlée\n".encode() + b"2,Stra\xdfe\n", "line 3: the text is not"),
        ("id,name\n1,保温杯\n".encode() + b"2,\xe6\x9d\n", "line 3: the text is not"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_place_and_cause(saved, content, message):
    with pytest.raises(DataError, match=rf"orders\.csv.*{message}"):
        read(saved(content))


def test_a_file_over_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 10)
    with pytest.raises(DataError, match="larger than the limit"):
        read(saved(CLEAN))


def test_a_format_changes_what_is_shown_but_never_an_amount_a_date_or_an_id(tmp_path):
    book = Workbook()
    book.active.append(["id", "price", "at"])
    book.active.append([1234567, 1999.55, datetime(2026, 6, 22, 14, 30)])  # noqa: DTZ001
    for cell, code in zip(book.active[2], ("0.0E+00", '"$"#,##0', "d-mmm"), strict=True):
        cell.number_format = code
    book.save(tmp_path / "a.xlsx")
    (row,) = Table(tmp_path / "a.xlsx", COLUMNS)
    assert (row.id("id"), row.money("price")) == ("1234567", Decimal("1999.55"))
    assert row.moment("at", UTC) == datetime(2026, 6, 22, 14, 30, tzinfo=UTC)
    assert (row.shown("price"), row.shown("at")) == ("$2,000", "22-Jun")


def test_a_merged_cell_fills_its_rows_but_a_lines_amount_is_never_counted_twice(tmp_path):
    book = Workbook()
    for row in (["id", "name", "item_total"], ["A1", "Cup", 70], [None, "Pot"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "a.xlsx")
    first, second = Table(tmp_path / "a.xlsx", Columns({"id": (), "name": (), "item_total": ()}, required=("id",)))
    assert (first.money("item_total"), second.id("id")) == (70, "A1")
    with pytest.raises(DataError, match=r"row 3: item_total .* merged over several rows"):
        second.money("item_total")
