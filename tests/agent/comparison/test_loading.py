from collections import Counter
from pathlib import Path

import pytest

from kefu.comparison import load_scenarios
from kefu.comparison.loading import sample, select
from kefu_tools.contract.errors import DataError, SettingsError

GOOD = """\
language: en
scenarios:
  - id: one
    messages:
      - say: 0123
        when_asked: decline
        typing: no
    expect:
      says: [time: 14:30, 0123]
"""


@pytest.fixture(scope="module")
def shipped():
    return select(load_scenarios(), split="dev")  # A failure must not print a test scenario.


def load(text, encoding="utf-8"):
    Path("mine.yaml").write_text(text, encoding=encoding, newline="\r\n")
    return load_scenarios("mine.yaml")


def test_values_are_read_as_they_are_typed():
    (scenario,) = load(GOOD, "utf-8-sig")
    assert (scenario.messages[0].say, scenario.messages[0].typing) == ("0123", "no")
    assert [str(fact) for fact in scenario.expect.says] == ["time 14:30:00", "“0123”"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("expect:", "expected:", "line 9: expected: there is no such field"),
        ("language: en", "language: French", "line 1: language: String should match pattern"),
        ("time: 14:30", "meaning: happy", "line 9: expect.says.0.meaning: there is no such meaning"),
        ("time: 14:30", "pattern: '('", "not a regular expression"),
        ("time: 14:30", "{days: 7, text: a}", "exactly one of"),
        ("[time: 14:30, 0123]", "hello", "line 9: expect.says: should be a list"),
        ("decline", "go_on", "line 5: messages.0: `typing` needs"),
        ("typing: no", "say: again", "line 7: `say` is given twice"),
        ("say: 0123", "say: [", "is not valid YAML"),
        ("scenarios:", "cases:", "has no `scenarios:` list"),
        ("  - id: one", "  - just words\n  - id: one", "line 3: a scenario needs"),
        ("language: en", "language: en\nshop: {imports: {orders: [gone.csv]}}", "gone.csv, which does not exist"),
        ("scenarios:", "scenarios:\n  - {id: one, messages: [hi], expect: {}}", "the id one is used twice"),
    ],
)
def test_a_malformed_file_gets_one_line_with_the_place_and_the_cause(old, new, complaint):
    with pytest.raises(DataError) as raised:
        load(GOOD.replace(old, new))
    assert str(raised.value).startswith("mine.yaml")
    assert complaint in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_file_that_cannot_be_read_is_named():
    with pytest.raises(DataError, match="not UTF-8"):
        load(GOOD.replace("0123", "你好"), "gbk")
    with pytest.raises(DataError, match=r"Cannot read gone\.yaml"):
        load_scenarios("gone.yaml")


def test_choices_combine_and_a_misspelt_one_is_refused(shipped):
    assert len(select(shipped, split="dev", language="zh", kind=["typo", "outage"], id=())) == 6
    assert len(select(shipped, id="typo-*")) == 6
    with pytest.raises(SettingsError, match=r"No scenario has the split train\. There are: dev"):
        select(shipped, split=["dev", "train"])


def test_a_subset_is_spread_repeatable_and_nested(shipped):
    small, large = sample(shipped, 10), sample(shipped, 20)
    assert Counter(scenario.language for scenario in small) == {"zh": 5, "en": 5}
    assert len({scenario.kind for scenario in small}) == 10
    assert all(scenario in large for scenario in small)
    assert small == sample(shipped, 10) != sample(shipped, 10, seed=1)
    assert sample(shipped, 1000) == shipped


def test_the_manuals_example_is_a_valid_file():
    manual = (Path(__file__).parents[3] / "docs" / "testing.md").read_text("utf-8")
    (scenario,) = load(manual.split("```yaml")[1].split("```")[0])
    assert (scenario.shop.orders[0].id, str(scenario.shop.settings.time_zone)) == ("41007", "America/New_York")
