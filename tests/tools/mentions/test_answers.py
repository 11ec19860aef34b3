"""Finding an address, an option, a count or the name of goods in what a customer typed."""

from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.addresses.slots import find_address
from kefu_tools.mentions.answers import bare_answer, find_count, find_option
from kefu_tools.mentions.goods import find_goods

ENGLISH = st.builds(
    "{} {} {}, {}".format,
    st.integers(1, 999),
    st.sampled_from(["Mill", "North Quay", "Old Oak"]),
    st.sampled_from(["Road", "Lane", "Street"]),
    st.sampled_from(["York", "Leeds LS1 4AP", "Austin, TX 73301"]),
)
CHINESE = st.builds(
    "{}{}{}号".format,
    st.sampled_from(["北京市朝阳区", "杭州西湖区", "成都市武侯区"]),
    st.sampled_from(["建国路", "文三街", "到家巷"]),
    st.integers(1, 999),
)


@given(ENGLISH, st.sampled_from(["{}", "send it to {} please", "it should go to {} because I moved", "{}, thanks"]))
def test_an_english_address_is_found_whole_and_alone(address, sentence):
    assert find_address(sentence.format(address)) == address


@given(CHINESE, st.sampled_from(["{}", "地址改成{}", "改寄到{}吧", "麻烦寄到{}，谢谢", "改送至{}可以吗"]))
def test_a_chinese_address_is_found_whole_and_alone(address, sentence):
    assert find_address(sentence.format(address)) == address


@given(st.text())
def test_an_answer_has_only_words_that_the_customer_wrote(text):
    assert bare_answer(text) in text
    assert all(part in text for part in (find_address(text, was_asked=True) or "").split())


@given(st.text(), st.integers(2, 9))
def test_a_count_is_never_more_than_was_bought(text, most):
    assert find_count(text, most, was_asked=True) in (None, *range(1, most + 1))


@given(st.text(), st.text())
def test_goods_are_found_inside_the_text(text, name):
    place = find_goods(text, name)
    assert place is None or 0 <= place.start < place.end <= len(text)


def test_an_option_is_named_by_any_part_and_never_by_a_tie():
    options = {"Black / L": 1, "White / L": 2, "16 GB/512 GB": 3}
    assert [find_option(text, options) for text in ("white pls", "要16G的", "L", "I'm tall")] == [2, 3, None, None]
