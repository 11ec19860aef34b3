import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_graphs.strategies import parsing
from kefu_graphs.strategies.parsing import FormatError, bind_arguments

ORDER = {"properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
TOOLS = ("query_order", "list_orders", "calculate")
ARGS = '{"order_id": "88231"}'
CALL = f'{{"name": "query_order", "arguments": {ARGS}}}'
STEP = f'{{"action": "query_order", "action_input": {ARGS}}}'
parse_react = partial(parsing.parse_react, tool_names=TOOLS)
parse_json_step = partial(parsing.parse_json_step, tool_names=TOOLS)
parse_reply = partial(parsing.parse_content, tool_names=TOOLS)
READERS = pytest.mark.parametrize("read", [parse_react, parse_json_step, parse_reply], ids=["react", "json", "tools"])


def assert_looks_up_88231(step):
    assert step.answer is None
    assert [(call.name, bind_arguments(call.args, ORDER)) for call in step.calls] == [
        ("query_order", {"order_id": "88231"})
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"Thought: look\nAction: query_order\nAction Input: {ARGS}",
        f"Action: query_order\nAction Input: {ARGS}\nFinal Answer: It was refunded.",
        "Action: query_order\nAction Input: 88231\nObservation: refunded\nThought: done\nFinal Answer: Refunded.",
        "Action: query_order\nAction Input: 88231 Observation: refunded",
        f"Action: query_order\nAction Input: {ARGS}\nObservation: {STEP}",
        "Action: query_order\nAction Input: 88231\nObservation: <tool_response>refunded</tool_response>",
        "Action: query_order\nAction Input: 88231\nObserv",
        "Action: query_order\nAction Input: 88231\nI will wait for the result.",
        "Action: query_order\nAction Input: 88231\nAction: list_orders\nAction Input: {}",
        "Thought：查一下\nAction：query_order\nAction Input：88231",
        "思考：查一下\n行动：query_order\n行动输入：88231\n观察：已退款",
        "**Thought:** look\n**Action:** query_order\n**Action Input:** 88231",
        "**Action**: `query_order`\n**Action Input**: `88231`",
        "**Action: query_order**\n**Action Input: 88231**",
        "### Action:\nquery_order\n### Action Input:\n88231",
        "1. Thought: look\n2. Action: query_order\n3. Action Input: 88231",
        "Thought 1: look\nAction 1: query_order\nAction 1 Input: 88231",
        "thought: look\r\naction: query_order\r\naction input: 88231\r\n",
        "Thought: look. Action: query_order Action Input: 88231",
        "Thought: 查一下Action: query_order\nAction Input: 88231",
        "```\nThought: look\nAction: query_order\nAction Input: 88231\n```",
        f"Action: query_order\nAction Input:\n```json\n{ARGS}\n```\nThat should do.",
        'Action: query_order(order_id="88231")',
        f"Action: query_order ({ARGS})",
        f"Action: query_order {ARGS}",
        "Action: query_order[88231]",
        "Action: [query_order]\nAction Input: 88231",
        "Action: functions.query_order\nAction Input: 88231<|im_end|>\n<|im_start|>user",
        "<think>Action: apply_refund\nAction Input: 1</think>\nAction: query_order\nAction Input: 88231",
        "Action: apply_refund\nAction Input: 1\n</think>\nAction: query_order\nAction Input: 88231",
        f"Thought: look\nAction:\n```json\n{STEP}\n```\nObservation: refunded",
        f'{STEP}\n{{"action": "Final Answer", "action_input": "Refunded."}}',
        "{'thought': 'look', 'action': 'query_order', 'action_input': 88231,}",
        '{"action"："query_order"，"action_input"："88231"}',
        '{"action": "query_order", "order_id": "88231"}',
    ],
)
@pytest.mark.parametrize("read", [parse_react, parse_json_step])
def test_the_first_action_runs_however_it_is_dressed_and_the_rest_is_dropped(read, text):
    step = read(text)
    assert_looks_up_88231(step)
    assert "refund" not in step.thought.lower()


@pytest.mark.parametrize(
    "text",
    [
        f"Let me look.\n<tool_call>\n{CALL}\n</tool_call>",
        f"<tool_call>{CALL}",
        f"<tool_call>\n```json\n{CALL}\n```\n</tool_call>",
        f"<tool_call>{CALL}</tool_call><tool_response>{CALL}</tool_response>It was refunded.",
        f"<tool_call>{json.dumps({'name': 'query_order', 'arguments': ARGS})}</tool_call>",
        "<tool_call>\n<function=query_order>\n<parameter=order_id>\n88231\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>query_order\n<arg_key>order_id</arg_key>\n<arg_value>88231</arg_value>\n</tool_call>",
        f"<function=query_order>{ARGS}</function>",
        '<minimax:tool_call><invoke name="query_order"><parameter name="order_id">88231</parameter></invoke>',
        "<｜｜DSML｜｜tool_calls><｜｜DSML｜｜invoke name=“query_order”>"
        "<｜｜DSML｜｜parameter name=“order_id” string=“true”>88231</｜｜DSML｜｜parameter></｜｜DSML｜｜invoke>",
        f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>query_order\n```json\n{ARGS}\n```",
        f"<｜tool▁call▁begin｜>query_order<｜tool▁sep｜>{ARGS}<｜tool▁call▁end｜>",
        f"<|tool_call_begin|>functions.query_order:0<|tool_call_argument_begin|>{ARGS}<|tool_call_end|>",
        f"[TOOL_CALLS][{CALL}]",
        f"[TOOL_CALLS]query_order[ARGS]{ARGS}",
        f'<|python_tag|>{{"name": "query_order", "parameters": {ARGS}}}<|eom_id|>',
        "<|channel|>analysis<|message|>hm<|end|><|start|>assistant"
        f"<|channel|>commentary to=functions.query_order <|constrain|>json<|message|>{ARGS}<|call|>",
        '```tool_code\nprint(default_api.query_order(order_id="88231"))\n```',
        f"✿FUNCTION✿: query_order\n✿ARGS✿: {ARGS}",
        CALL,
        f"```json\n{CALL}\n```",
        f'{{"tool_calls": [{{"id": "1", "type": "function", "function": {CALL}}}]}}',
        f"Thought: look\nAction: query_order\nAction Input: {ARGS}",
        f"### Thought\nI should look it up.\n### Action\nquery_order\n### Action Input\n{ARGS}",
        f"**Action**\nquery_order\n**Action Input**\n{ARGS}",
        'Action: query\\_order\nAction Input: {"order\\_id": "88231"}',
        '<‖DSML‖tool_calls>\n<‖DSML‖invoke name="query_order">\n'
        '<‖DSML‖parameter name="order_id" string="true">88231</‖DSML‖parameter>\n</‖DSML‖invoke>\n</‖DSML‖tool_calls>',
        "call:query_order{order_id:88231}",
        '<|tool_call>call:query_order{order_id:<|"|>88231<|"|>}<tool_call|>',
        "<start_function_call>call:query_order{order_id:<escape>88231<escape>}<end_function_call>",
        '[query_order(order_id="88231")]',
        f"query_order{ARGS}",
        f'{{"tool": "query_order", "args": {ARGS}}}',
        f'{{"query_order": {ARGS}}}',
        'One moment. query_order(order_id="88231")',
        f"I'll call query_order with {ARGS} now.",
        '好的，我来调用query_order(order_id="88231")',
        "<query_order><order_id>88231</order_id></query_order>",
        '<query_order order_id="88231" />',
        "<query_order>88231</query_order>",
        "<use><tool_name>query_order</tool_name><arguments><order_id>88231</order_id></arguments></use>",
        f"<tool>query_order</tool>\n<input>{ARGS}</input>",
        f">>>query_order\n{ARGS}",
        f"⟦query_order⟧{ARGS}",
        "tool: query_order\nargs:\n  order_id: 88231",
        "@query_order order_id=88231",
    ],
)
@READERS
def test_a_call_left_in_the_text_is_recovered(read, text):
    assert_looks_up_88231(read(text))


MARKS = st.sampled_from(
    ["", " ", "\n", *"<>[]{}()|‖⟦⟧«»@#$%/:=\"'→", "<|x|>", "<run>", "</run>", "[DO]", "```", " run "]
)


@given(st.lists(st.tuples(*[st.lists(MARKS, max_size=3).map("".join)] * 4), min_size=10, max_size=10))
@READERS
def test_a_call_is_never_a_reply_in_markup_that_nobody_has_seen(read, markups):
    for opening, middle, joint, ending in markups:
        try:
            step = read(f"{opening}query_order{middle or ' '}order_id{joint or '='}88231{ending}")
        except FormatError:
            continue
        assert [call.name for call in step.calls] == ["query_order"]


@pytest.mark.parametrize(
    "text",
    [
        "query_order 88231",
        "Sure.\n/query_order 88231",
        "list_orders",
        "Tool: calculate\n2+2",
        "Final Answer: call:query_order{order_id:88231}",
        "call:query_order{order_id:882",
        "<query_order><order_id>88231</order_id>",
        "<use><name>query_order</name><arguments><order_id>88231</order_id>",
    ],
)
@READERS
def test_what_is_shaped_like_a_call_and_cannot_be_read_is_sent_back(read, text):
    with pytest.raises(FormatError):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        '<invoke name="query_order"><p name="order_id">calculate</p></invoke><invoke name="list_orders"></invoke>',
        "<c>query_order<k>order_id</k><value>calculate</value></c><c>list_orders</c>",
        'call:query_order{order_id:"calculate"} call:list_orders{}',
    ],
)
def test_each_call_gets_its_own_arguments_even_if_one_is_a_tools_name(text):
    calls = [(call.name, call.args) for call in parse_reply(text).calls]
    assert calls == [("query_order", {"order_id": "calculate"}), ("list_orders", {})]


def test_only_whole_sentences_before_a_call_count_as_said_beside_it():
    assert parse_reply("Sorry about that. call:query_order{order_id:88231}").thought == "Sorry about that."
    assert parse_reply("<use><name>list_orders</name></use>").thought == ""


def test_parallel_calls_in_markup_are_all_recovered():
    step = parse_reply(f'<tool_call>{CALL}</tool_call>\n<tool_call>{{"name": "list_orders"}}</tool_call>')
    assert [call.name for call in step.calls] == ["query_order", "list_orders"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("It is on its way.", "It is on its way."),
        ("No further action: it is on its way.", "No further action: it is on its way."),
        *(
            (prose, prose)
            for prose in (
                "I can calculate (roughly) the total: 2 + 2.",
                "We **calculate** shipping by weight.\ncalculate it as follows\nweight: 2 kg",
                "I looked it up with `query_order`, and it is on its way.",
                "我用 query_order 和 list_orders 查过了。",
                "- query_order: looks up an order",
                "Here is what to do.\n### Action\nPost it back.",
                "See <https://shop.example/calculate> or [calculate](https://shop.example).",
            )
        ),
        ("Thought: done\nFinal Answer: 签收时间：14:30", "签收时间：14:30"),
        ("**Final Answer:** **Signed** for.", "**Signed** for."),
        ("Final Answer: Two steps.\nAction: post it back.", "Two steps.\nAction: post it back."),
        ("Final Answer: Hello.\n\nQuestion: and mine?\nThought: look\nAction: list_orders", "Hello."),
        ("Thought: greet\nAction: None\nAction Input: None\nFinal Answer: Hello.", "Hello."),
        ("Action: Final Answer\nAction Input: Hello.\nAnything else?", "Hello.\nAnything else?"),
        ("Thought: greet\nAction: Finish[Hello.]", "Hello."),
        ('Thought: greet\n{"action": "Final Answer", "action_input": "Hello.\nBye."}', "Hello.\nBye."),
        ('{"action": "final_answer", "action_input": {"answer": "Hello."}}', "Hello."),
        ('{"action": "Final Answer", "action_input": 42}', "42"),
        (f"<think>Maybe <tool_call>{CALL}</tool_call></think>Hello.", "Hello."),
        ("<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Hello.", "Hello."),
        ("<|channel>thought\nhm<channel|>Hello.", "Hello."),
        ("thought\nhm\nFinal Answer: Hello.", "Hello."),
        ("Thought so! Thinking of you.", "Thought so! Thinking of you."),
        ("| a | b |\n|---|---|\n| 1 < 2 | {x} |", "| a | b |\n|---|---|\n| 1 < 2 | {x} |"),
    ],
)
@READERS
def test_an_answer_reaches_the_customer_as_written_and_without_the_rest(read, text, answer):
    step = read(text)
    assert (step.answer, step.calls) == (answer, ())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<think>Action: query_order\nAction Input: 88231",
        "<think>Action: query_order\nAction Input: 88231</think>",
        "Thought: I should look it up",
        "thought\nThey seem annoyed.\nIt was signed for.",
        "Thinking\nThey seem annoyed.\nIt was signed for.",
        "analysisThey seem annoyed.assistantfinalIt was signed for.",
        "<|channel>thought\nThey seem annoyed.",
        "Thought: hm\nAction:",
        "Thought: hm\nAction: None (direct response required)",
        "Action Input: 88231",
        "Thought: hm\nObservation: refunded\nFinal Answer: Refunded.",
        "Final Answer:",
        '{"action": "Final Answer", "action_input": "It was sig',
        '{"thought": "hm"}',
        '<tool_call>{"name": "apply_refund", "arguments": {"amount": 12',
        f'<tool_call>{CALL}</tool_call><tool_call>{{"name": "apply_ref',
        "<function=query_order><parameter=order_id>882",
        "<tool_call></tool_call>",
        "Done.</tool_call>",
        f"Final Answer: <tool_call>{CALL}</tool_call>",
    ],
)
@READERS
def test_half_a_step_is_refused_with_one_sentence(read, text):
    with pytest.raises(FormatError, match=r"^[A-Z][^\n]+\.$"):
        read(text)


@given(st.text(st.characters(codec="utf-8", exclude_characters="<◁[")))
def test_json_arguments_come_through_unchanged_even_with_markers_inside(words):
    args = {"order_id": f"{words} Observation：x\nFinal Answer: y"}
    text = json.dumps(args, ensure_ascii=False)
    for step in (
        parse_react(f"Action：query_order\nAction Input：{text}\nObservation: no"),
        parse_json_step(f'Thought: hm\n{{"action": "query_order", "action_input": {text}}}'),
        parse_reply(f'<tool_call>{{"name": "query_order", "arguments": {text}}}</tool_call>'),
    ):
        assert bind_arguments(step.calls[0].args, ORDER) == args


PIECES = ["Thought:", "Action:", "Action Input:", "Final Answer:", "Observation:", "<think>", "</think>", "<tool_call>"]
PIECES += ["</tool_call>", "query_order", CALL, STEP, ARGS, "```", "**", "\n", " ", "x", *"{}[]()\"':,"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), min_size=10, max_size=10))
@READERS
def test_any_output_is_calls_or_a_clean_answer_or_a_format_error(read, texts):
    for text in texts:
        try:
            step = read(text)
        except FormatError:
            continue
        assert bool(step.calls) != bool(step.answer)
        assert not any(markup in (step.answer or "") for markup in ("think>", "tool_call>", '"action"'))
