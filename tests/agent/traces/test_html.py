import re
from xml.etree import ElementTree

from kefu import Agent
from kefu.reply import Reply, Step, Turn
from kefu.testing import ScriptedModel
from kefu.traces import SideBySide, Trace, draw, reply_html, trace_html
from kefu_graphs.outcomes import Review, Usage
from kefu_tools.contract.results import Source
from tests.conftest import NOW

MARKUP = '<b id="x">bold</b>'


def turn(text="Where is 88231?", **reply):
    fields = {"text": "It was signed for.", "status": "answered", "language": "en"} | reply
    return Turn(id="m1", actor="customer:c1001", at=NOW, text=text, reply=Reply(**fields))


def test_a_trace_shows_thought_action_observation_and_reply_in_order():
    step = Step(thought="Look it up", tool="query_order", args={"order_id": "88231"}, observation="签收", at=NOW)
    page = trace_html([turn(steps=[step], usage=Usage(model_calls=2, input_tokens=1200, output_tokens=30))])
    parts = ["Where is 88231?", "Look it up", "query_order", "签收", "It was signed for.", "2 model calls", "1,200"]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)


def test_text_from_customers_models_and_documents_stays_text():
    step = Step(thought=MARKUP, tool=MARKUP, args={MARKUP: MARKUP}, observation=MARKUP * 40, actor=MARKUP, at=NOW)
    source = Source(kind="page", ref=MARKUP, title=MARKUP, url="javascript:void(0)", at=NOW)
    shown = turn(MARKUP, steps=[step], sources=[source], thought=MARKUP, reason="format", detail=MARKUP)
    page = trace_html([shown], title=MARKUP) + reply_html(shown.reply.model_copy(update={"text": MARKUP}))
    assert "<b id" not in page
    assert "href" not in page


def test_a_long_observation_is_folded_and_none_of_it_is_lost():
    html = reply_html(turn(steps=[Step(tool="search_knowledge", observation="多" * 900, at=NOW)]).reply)
    assert "<details>" in html
    assert html.count("多") == 900


def test_the_page_and_jupyter_show_the_same_view_and_load_nothing():
    trace = Trace("t1", [turn(), Turn(id="m2", actor="staff:Li", at=NOW, text="I am on it.")])
    body = trace._repr_html_().split('<div class="kefu">')[1].strip().removesuffix("</div>").strip()
    assert body in trace.html()
    assert "staff Li" in body
    assert not re.search(r"<script|<link|src=|url\(", trace.html())


def test_an_empty_thread_says_so():
    assert "no messages" in Trace("t1", []).html()


def test_replies_stand_side_by_side_under_their_headings():
    html = SideBySide({"tools": turn().reply, MARKUP: turn(status="stopped").reply})._repr_html_()
    assert re.findall(r'class="badge (\w+)"', html) == ["answered", "stopped"]
    assert "<b id" not in html


def test_the_graph_is_drawn_with_every_node_and_edge():
    with Agent(model=ScriptedModel()) as agent:
        graph = agent.graph.get_graph()
    drawing = ElementTree.fromstring(draw(graph)._repr_svg_())
    assert [label.text for label in drawing.findall("{*}text")] == [name.strip("_") for name in graph.nodes]
    assert len(drawing.findall("{*}path")) == len(graph.edges)
    assert "model - -> tools" in repr(draw(graph)).splitlines()


def test_a_trace_shows_who_chose_each_step_and_each_reviews_verdict():
    steps = [Step(tool="query_order", actor=actor, at=NOW) for actor in ("router", "model")]
    html = reply_html(turn(steps=steps, reviews=[Review(passed=False, reason=MARKUP), Review(passed=True)]).reply)
    assert re.findall(r"by (\w+)<", html) == ["router", "model"]
    assert re.findall(r'class="badge (\w+)"', html) == ["rejected", "passed", "answered"]
    assert "&lt;b id" in html
