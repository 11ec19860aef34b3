import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kefu.server.markup import markup_of


def written(nodes):
    """The tree as `tag(children)`, with a link's address or an item's number after the tag."""
    return "".join(
        node
        if isinstance(node, str)
        else f"{node['tag']}{node.get('href', node.get('value', ''))}({written(node['children'])})"
        for node in nodes
    )


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        ("one\ntwo", "p(onebr()two)"),
        ("Do:\n- **pack** it\n- *post* it", "p(Do:)ul(li(strong(pack) it)li(em(post) it))"),
        ("- Refund\n  it\n- Cancel\nSay yes", "ul(li(Refundbr()it)li(Cancel))p(Say yes)"),
        ("2. two\n5. five", "ol(li2(two)li5(five))"),
        ("|a|b|\n|-|-|\n|1|`2`|", "table(thead(tr(th(a)th(b)))tbody(tr(td(1)td(code(2)))))"),
        ("**注意：**请保留包装", "p(strong(注意：)请保留包装)"),
        ("138****1001 或 139****1002，30*40*50 厘米", "p(138****1001 或 139****1002，30*40*50 厘米)"),
        ("见https://a.example/b_c_d。", "p(见ahttps://a.example/b_c_d(https://a.example/b_c_d)。)"),
        ("**[go](https://a.example)**", "p(strong(ahttps://a.example(go)))"),
        ("[go](/inbox) [go](javascript:x) <i>x</i>", "p(go [go](javascript:x) <i>x</i>)"),
        ("[Size]: M", "p([Size]: M)"),
    ],
)
def test_markdown_is_read_and_a_shops_plain_text_is_left_alone(text, drawn):
    assert written(markup_of(text)) == drawn


@given(st.lists(st.sampled_from([*"*_[]()<>|-`#\n 1.a中", "**", "http://a.b", "javascript:"])).map("".join))
@example("*a " * 700 + "b* " * 700)
@example("> " * 1000)
def test_any_text_gives_a_shallow_tree_whose_links_are_web_addresses(text):
    level = markup_of(text)
    for _ in range(60):
        nodes = [node for node in level if isinstance(node, dict)]
        assert all(node["href"].startswith("http") for node in nodes if node["tag"] == "a")
        level = [child for node in nodes for child in node["children"]]
    assert level == []
