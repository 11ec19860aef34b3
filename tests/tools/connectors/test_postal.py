"""Splitting an address into fields."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.connectors.postal import PostalAddress, split_address


@pytest.mark.parametrize(
    ("country", "text", "fields"),
    [
        ("US", "9 Elm Road, Apt 4, Austin, TX 78701, USA.", ("9 Elm Road, Apt 4", "Austin", "TX", "78701")),
        ("US", "12345 Elm Road\nSan Jose CA 95112-1234", ("12345 Elm Road", "San Jose", "CA", "95112-1234")),
        ("US", "1 Park Ave, Albany, New York, 12207", ("1 Park Ave", "Albany", "New York", "12207")),
        ("CA", "5 King St W, Toronto, ON m5h 1a1", ("5 King St W", "Toronto", "ON", "M5H 1A1")),
        ("GB", "Flat 2, 10 High St, Leeds LS1 4AB, England", ("Flat 2, 10 High St", "Leeds", "", "LS1 4AB")),
        ("DE", "Torstraße 5, 10119 Berlin", ("Torstraße 5", "Berlin", "", "10119")),
        ("ES", "Calle Mayor 3, 28013, Madrid", ("Calle Mayor 3", "Madrid", "", "28013")),
        ("CN", "北京市朝阳区建国路88号", ("朝阳区建国路88号", "北京市", "北京")),
        ("CN", "广州市越秀区北京路1号", ("越秀区北京路1号", "广州市")),
        ("CN", "吉林市船营区松江路2号", ("船营区松江路2号", "吉林市")),
        ("CN", "广西壮族自治区南宁市青秀区民族大道1号 530000", ("青秀区民族大道1号", "南宁市", "广西", "530000")),
        (
            "CN",
            "收件人：王芳 13800138000 浙江杭州市文三路90号",
            ("文三路90号", "杭州市", "浙江", "", "王芳", "13800138000"),
        ),
    ],
)
def test_a_whole_address_is_split(country, text, fields):
    assert split_address(text, country) == PostalAddress(*fields)


@pytest.mark.parametrize(
    ("country", "text"),
    [
        ("US", "9 Elm Road, Austin"),
        ("US", "9 Elm Road, Apt 4, TX 78701"),
        ("US", "9 Elm Road Austin TX 78701"),
        ("US", "10 High St, Leeds LS1 4AB"),
        ("DE", "5 Rue Cler, 75007 Paris, France"),
        ("DE", "5 Rue Cler, Paris, 75007, France"),
        ("CN", "北京路88号"),
        ("CN", "西湖区文三路90号"),
        ("CN", ""),
    ],
)
def test_part_of_an_address_or_a_foreign_one_is_not_guessed_at(country, text):
    assert split_address(text, country) is None


_PIECES = ["9", "Elm", "Apt", "TX", "78701", "LS1 4AB", "Leeds", ",", ",", "\n", "浙江", "杭州市", "路", "13800138000"]


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map(" ".join), st.sampled_from(["US", "GB", "DE", "CN"]))
def test_no_character_is_lost(text, country):
    for whole in (text, f"{text}, Austin, TX 78701", f"浙江杭州市{text}"):
        if address := split_address(whole, country):
            assert Counter(re.findall(r"\w", whole)) == Counter(re.findall(r"\w", "".join(address)))
