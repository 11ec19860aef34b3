import tomllib
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kefu_graphs
import kefu_tools
from kefu_tools.language import detect_language, show_money


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where is my 扫地机?", "en"),
        ("我的 Bit S10 Pro robot vacuum 坏了", "zh"),
        ("VIP有折扣吗", "zh"),
        ("refund", "en"),
        ("¿Dónde está mi pedido 88231?", "es"),
        ("Wo ist meine Bestellung?", "de"),
        ("注文88231はどこですか", "ja"),
        ("奈雪の茶有货吗", "zh"),
        ("주문 어디에 있나요", "ko"),
        ("Send it to Calle Mayor 5, Madrid", "en"),
        ("👍\ud800", None),
        ("SF1234567890", None),
        ("ok", None),
    ],
)
def test_the_language_is_the_sentences_and_not_the_product_names(text, expected):
    assert [detect_language(text, default) for default in ("zh", "en")] == (
        [expected] * 2 if expected else ["zh", "en"]
    )


@pytest.mark.parametrize("thread", ["es", "ja"])
@pytest.mark.parametrize("text", ["88231", "Laptop A", "ok", "no", "Bit S10 Pro", "XL"])
def test_a_short_message_keeps_the_threads_language(text, thread):
    assert detect_language(text, thread) == thread


@given(st.decimals(min_value=0, max_value=10**9, places=2))
def test_money_is_shown_to_the_cent(amount):
    assert Decimal(show_money(amount, "CNY").removeprefix("¥").replace(",", "")) == amount


def keys(table, prefix=""):
    nested = (
        keys(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name} for name, value in table.items()
    )
    return set().union(*nested)


SUBJECTS = {*Path(kefu_tools.__file__).parent.glob("*/wording/en.toml")}
FOR_CUSTOMERS = [
    *((path, path.with_name("zh.toml")) for path in sorted(SUBJECTS) if path.parts[-3] != "knowledge"),
    tuple(Path(kefu_graphs.__file__).parent / "wording" / code / "turn.toml" for code in ("en", "zh")),
]


@pytest.mark.parametrize("files", FOR_CUSTOMERS, ids=lambda files: files[0].parts[-3])
def test_every_phrase_for_customers_exists_in_both_languages(files):
    english, chinese = (keys(tomllib.loads(path.read_text("utf-8"))) for path in files)
    assert {key for key in english if not key.startswith("carriers.")} == chinese
