import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.mentions.numerals import plain
from kefu_tools.products.conditions import read_conditions

SPECS = {
    "memory": ["8 GB", "16 GB"],
    "storage": ["512 GB", "1 TB"],
    "weight": ["1.35 kg", "1.8 kg"],
    "screen": ["14 inch"],
    "battery": ["9 h"],
    "ports": ["2", "4"],
    "colour": ["白色", "黑色", "silver"],
}
USUAL = "price<=6000 weight<=1500 memory>=16?"


def read(message):
    """Each condition in base units. A question mark stands for a preference."""
    return {
        f"{c.spec}{c.relation}{plain(c.bound.amount) if c.bound else ':' + '|'.join(c.choices)}{'?' * c.preferred}"
        for c in read_conditions(message, SPECS, "CNY", ["Air 13", "Max 500"])
    }


@pytest.mark.parametrize(
    "message",
    [
        "one of A, B, C for at most ¥6,000 and 1.5 kg, prefer 16 GB",
        "Budget 6k, max 1500g, ideally 16 gigs of RAM",
        "I can't spend more than six thousand yuan and it mustn't be heavier than 1.5kg. 16GB would be nice.",
        "under 6000 RMB under 1.5 kilos with 16GB RAM preferred",
        "RMB6000 tops; weight 1.5 or less; 16 GB of memory, if possible",
        "price<=6000, weight<=1.5kg, preferably 16G",
        "I'd prefer 16GB but nothing over 6000 or above a kilo and a half",
        "Ideally 16GB and it must weigh no more than 1.5 kg and cost up to 6,000",
        "I have 6000 to spend. Anything over 1.5 kg is too heavy. I'd rather have 16 GB.",
        "预算6000以内，重量不超过1.5kg，最好16G内存",
        "六千块以内三斤以下优先16g",
        "预算6000元重量1.5公斤以内内存最好16GB",
        "最多花六千，别重于一点五千克，内存有16个G更好",
        "不要超过６０００元，超过1500克的不考虑，尽量十六G",
        "预算0.6w，1.5kg内，倾向16G运存",
        "不要太贵6000以下 不要太重1.5kg以下 最好16g",
        "I shouldn't go over 6K, no heavier than 1.5KG, 16G RAM ideally",
        "6K以内，重量上限1.5千克，16G内存优先",
    ],
)
def test_the_same_conditions_are_read_from_any_wording(message):
    assert read(message) == set(USUAL.split())


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("内存16G硬盘1T", "memory>=16 storage>=1024"),
        ("16GB RAM 512GB SSD", "memory>=16 storage>=512"),
        ("16+512", "memory>=16 storage>=512"),
        ("内存至少16", "memory>=16"),
        ("more than 8GB", "memory>8"),
        ("no less than 16GB", "memory>=16"),
        ("16G内存以上", "memory>=16"),
        ("budget 6000 at least 16GB", "price<=6000 memory>=16"),
        ("5000到6000元", "price>=5000 price<=6000"),
        ("between ¥5,000 and ¥6,000", "price>=5000 price<=6000"),
        ("预算五六千", "price>=5000 price<=6000"),
        ("五千五左右", "price<=6050"),
        ("两斤半以内", "weight<=1250"),
        ("lighter than 3 lbs", "weight<1360.77711"),
        ("14寸，续航八小时以上", "screen=355.6 battery>=480"),
        ("at least 4 ports", "ports>=4"),
        ("noise under 40 dB", "noise<=40"),
        ("要白的", "colourlike:白色"),
        ("不要黑色", "colourunlike:黑色"),
        ("silver if possible", "colourlike:silver?"),
        ("compare 3 laptops, I want 1, within 14 days", ""),
        ("买两台，订单88231，5G的，4K屏", ""),
        ("how much is the Air 13 or the Max 500?", ""),
    ],
)
def test_conditions(message, expected):
    assert read(message) == set(expected.split())


@given(st.integers(100, 999_999), st.sampled_from(["at most ¥{:,}", "预算{}元", "{} yuan or less", "不超过{}块"]))
def test_any_budget_is_read_exactly(amount, wording):
    assert read(wording.format(amount)) == {f"price<={amount}"}


PIECES = [
    "0",
    "16",
    "1.5",
    "六千",
    "g",
    "kg",
    "¥",
    "元",
    "-",
    "到",
    " ",
    ",",
    "内存",
    "ports",
    "预算",
    "不",
    "以内",
    "k",
    "+",
]


@given(st.lists(st.sampled_from(PIECES), max_size=15).map("".join) | st.text(max_size=40))
def test_no_message_breaks_the_reader(message):
    assert all(c.choices or c.bound.amount >= 0 for c in read_conditions(message, SPECS, "CNY"))
