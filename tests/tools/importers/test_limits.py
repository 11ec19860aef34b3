"""Files that are small on disk, and would cost gigabytes or hours to read."""

import json
import zipfile

import pytest
from openpyxl import Workbook

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import formats
from kefu_tools.importers.tables import Columns, Table

COLUMNS = Columns({"id": (), "price": ("items.price",)}, required=("id",))
HEADER_ROW = '<row><c t="inlineStr"><is><t>id</t></is></c></row>'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: '{"id": 1, "a": ' + '{"a": ' * 2000 + "1" + "}" * 2001, "deeper than the limit of 32"),
        (lambda: "[" * 50_000 + "]" * 50_000, "deeper than the limit of 32"),
        (lambda: json.dumps({"id": 1, "note": "x" * 5_000_000}), "record larger than the limit of 4 MB"),
        (lambda: json.dumps({"id": 1, "k" * 2000: {"a": 1}}), "keys are longer than the limit"),
        (lambda: json.dumps({"id": 1, "items": [{"price": 1}] * 1000} | dict.fromkeys(range(1000))), "500,000 cells"),
        (lambda: json.dumps({"id": "x" * 1_000_000, "items": [{"price": 1}] * 1000}), "500,000 cells"),
        (lambda: '{"id": 1e99999999999999999999}', "not valid JSON"),
    ],
)
def test_json_past_a_limit_is_refused(saved, content, message):
    with pytest.raises(DataError, match=message):
        list(Table(saved(content(), "a.json"), COLUMNS))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (lambda: " " * 20_000_000, "more than the limit of 100 times its size"),
        (lambda: f"<row><c><v>{'1' * 5_000_000}</v></c></row>", "larger than the limit of 4 MB"),
        (lambda: f'<row><c t="inlineStr"><is><t>{"x" * 200_000}</t></is></c></row>', "longer than the limit"),
        (lambda: "<a>" * 100 + "</a>" * 100, "deeper than the limit of 32"),
    ],
)
def test_a_workbook_past_a_limit_is_refused(tmp_path, rows, message):
    Workbook().save(tmp_path / "empty.xlsx")
    sheet = f"<worksheet><sheetData>{HEADER_ROW}{rows()}</sheetData></worksheet>"
    packed = zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED)
    with zipfile.ZipFile(tmp_path / "empty.xlsx") as empty, packed:
        for name in empty.namelist():
            packed.writestr(name, sheet if name.endswith("sheet1.xml") else empty.read(name))
    with pytest.raises(DataError, match=message):
        list(Table(tmp_path / "a.xlsx", COLUMNS))


def test_a_file_that_outlasts_its_time_is_refused(saved, monkeypatch):
    monkeypatch.setattr(formats, "SECONDS", -1)
    with pytest.raises(DataError, match="takes longer to read than the limit"):
        list(Table(saved('{"id": 1}'), COLUMNS))


@pytest.mark.parametrize(
    "wrapped",
    [
        {"id": [{"id": 1}, {"id": 2}]},
        {"shop": {"id": 9}, "orders": [{"id": 1}, {"id": 2}]},
        {"orders": {"first": {"id": 1}, "second": {"id": 2}}},
    ],
)
def test_records_are_found_under_any_wrapper(saved, wrapped):
    assert [row.id("id") for row in Table(saved(json.dumps(wrapped)), COLUMNS)] == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: "id" + ",c" * 20_000 + "\n1\n", "row 1: more than the limit of 16,384 columns"),
        (lambda: "id,price\n" + "1,2\n" * 99 + "," * 20_000, "row 101: more than the limit of 16,384 columns"),
        (lambda: "id,price\n" + "," * 5_000_000, "row 2: longer than the limit of 4 MB"),
        (lambda: "id,price\n" + f'"{"a" * 9999}\n",' * 500, "row 2: longer than the limit of 4 MB"),
    ],
)
def test_a_csv_row_past_a_limit_is_refused(saved, content, message):
    with pytest.raises(DataError, match=message):
        list(Table(saved(content()), COLUMNS))
