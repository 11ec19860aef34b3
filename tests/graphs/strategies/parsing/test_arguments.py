import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_graphs.strategies.parsing import FormatError, bind_arguments

TEXT = {"type": "string"}
ORDER = {"properties": {"order_id": TEXT}, "required": ["order_id"]}
IDS = {"anyOf": [{"type": "array", "items": TEXT}, {"type": "null"}]}
REFUND = {"properties": {"order_id": TEXT, "reason": TEXT, "item_ids": IDS}, "required": ["order_id", "reason"]}
DAYS = {"properties": {"date": TEXT, "offset_days": {"type": "integer"}}, "required": ["date"]}


@pytest.mark.parametrize(
    "raw",
    [
        {"order_id": "88231"},
        {"order_id": 88231},
        {"order_id": 88231.0},
        {"arguments": {"order_id": "88231"}},
        [{"order_id": "88231"}],
        ["88231"],
        88231,
        "88231",
        '"88231"',
        "'88231'",
        "“88231”",
        "order_id=88231",
        'order_id = "88231"',
        "order_id：88231",
        '"order_id": "88231"',
        "(order_id='88231')",
        "{'order_id': '88231'}",
        "{order_id: 88231,}",
        "{“order_id”：“88231”}",
        '```json\n{"order_id": "88231"}\n```',
        '`{"order_id": "88231"}`',
        json.dumps(json.dumps({"order_id": "88231"})),
        '{}{"order_id": "88231"}',
        '{"order_id": "88231"}{"order_id": "88231"}',
    ],
)
def test_every_unambiguous_shape_gives_the_same_arguments(raw):
    assert bind_arguments(raw, ORDER) == {"order_id": "88231"}


@pytest.mark.parametrize(
    "raw", [None, "", " ", "无", "None", "null", "N/A", "{}", '""', "[]", "()", {"": ""}, "无参数"]
)
@pytest.mark.parametrize("schema", [ORDER, {"properties": {}}])
def test_a_word_for_nothing_is_no_arguments(raw, schema):
    assert bind_arguments(raw, schema) == {}


@pytest.mark.parametrize(
    ("raw", "schema", "bound"),
    [
        ("order_id=1, reason=broken, and loud", REFUND, {"order_id": "1", "reason": "broken, and loud"}),
        ('order_id="1" reason="a, b=c"', REFUND, {"order_id": "1", "reason": "a, b=c"}),
        ("order_id: 1\nreason: 原因：坏了", REFUND, {"order_id": "1", "reason": "原因：坏了"}),
        (r"{'reason': 'won\'t \"dock\"', 'item_ids': None}", REFUND, {"reason": 'won\'t "dock"', "item_ids": None}),
        ({"item_ids": '["A", 7]'}, REFUND, {"item_ids": ["A", "7"]}),
        ({"item_ids": "A"}, REFUND, {"item_ids": ["A"]}),
        ({"item_ids": "null"}, REFUND, {"item_ids": None}),
        ("date=today, offset_days=-10", DAYS, {"date": "today", "offset_days": -10}),
        ("2026-06-22", DAYS, {"date": "2026-06-22"}),
        ("(1+2)*3", ORDER, {"order_id": "(1+2)*3"}),
        ("[1+2]*3", ORDER, {"order_id": "[1+2]*3"}),
        ("note: it's broken", ORDER, {"order_id": "note: it's broken"}),
    ],
)
def test_values_take_the_type_that_the_schema_gives(raw, schema, bound):
    assert bind_arguments(raw, schema) == bound


@pytest.mark.parametrize("raw", ['{"date": "today", "ofset_days": "3"}', "date=today, ofset_days=3"])
def test_a_misspelt_key_is_kept_for_validation_to_reject(raw):
    assert bind_arguments(raw, DAYS) == {"date": "today", "ofset_days": "3"}


@pytest.mark.parametrize(
    ("raw", "schema"),
    [
        ("88231", REFUND),
        (["1", "2"], ORDER),
        ('{"order_id": "1"}{"order_id": "2"}', ORDER),
        ('{"order_id": "1", "order_id": "2"}', ORDER),
        ('{"order_id": }', ORDER),
        ('{"order_id": "1" "reason": "x"}', ORDER),
        ("{a: &x [1], b: *x}", ORDER),
        ('"882', ORDER),
        ('order_id="882', ORDER),
        ({"order_id": 1.2345678901234568e18}, ORDER),
        pytest.param("[" * 5000 + "]" * 5000, ORDER, id="deep"),
    ],
)
def test_what_is_ambiguous_is_refused(raw, schema):
    with pytest.raises(FormatError):
        bind_arguments(raw, schema)


@given(
    st.from_regex(r"[0-9]{1,40}([Ee.][0-9]{1,3})?", fullmatch=True).filter(lambda number: not number.endswith(".0")),
    st.sampled_from(["%s", '"%s"', "order_id=%s", '{"order_id": %s}', "{'order_id': %s}", "[%s]"]),
)
def test_an_id_keeps_every_character(number, shape):
    assert bind_arguments(shape % number, ORDER) == {"order_id": number}


@given(st.dictionaries(st.sampled_from(["order_id", "reason", "amount"]), st.text() | st.integers(), min_size=1))
def test_json_cut_anywhere_is_never_repaired(args):
    text = json.dumps(args, ensure_ascii=False)
    for end in range(1, len(text)):
        with pytest.raises(FormatError):
            bind_arguments(text[:end], REFUND)


@given(st.text("{}[]()\"'“”:：,=\\`\n a1&*!") | st.recursive(st.none() | st.floats() | st.text(), st.lists))
def test_anything_is_bound_or_refused(raw):
    try:
        assert isinstance(bind_arguments(raw, ORDER), dict)
    except FormatError as error:
        assert str(error).endswith(".")
