import json

from hypothesis import given, settings
from hypothesis import strategies as st

from kefu_tools.contract.shortening import as_json, shortened

VALUES = st.recursive(
    st.none() | st.integers() | st.text("ab…退", max_size=8).map(lambda text: text * 40),
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(st.text("kxy", max_size=3), inner, max_size=4),
    max_leaves=30,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(VALUES, st.integers(170, 2000))
def test_any_data_fits_and_says_when_it_has_lost_something(value, longest):
    data = {"value": value}
    short = shortened(data, longest)
    assert len(as_json(short)) <= longest
    assert short == json.loads(as_json(data)) or "left out" in as_json(short)


def test_the_long_list_inside_a_short_one_is_the_one_that_is_cut():
    short = shortened({"orders": [{"id": 1, "items": ["a widget"] * 500}, {"id": 2}], "until": "1 June"}, 300)
    *kept, mark = short["orders"][0]["items"]
    assert mark == f"… {500 - len(kept)} more left out"
    assert (short["orders"][1], short["until"]) == ({"id": 2}, "1 June")
