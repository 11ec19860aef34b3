from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from kefu.models.embedded.header import Header
from kefu.models.embedded.prompt import ChatTemplate
from kefu.models.schemas import tool_schema
from kefu_tools.contract.errors import ModelError
from tests.agent.models.hub import CHATML, CONTROL

WITH_TOOLS = (
    "{% for tool in tools %}{{ tool.function.name }};{% endfor %}{% for m in messages %}[{{ m.role }}]{{ m.content }}"
    '{% for c in m.tool_calls %}<tool_call>{"name": "{{ c.function.name }}", '
    '"arguments": {{ c.function.arguments | tojson }}}</tool_call>{% endfor %}{% endfor %}'
    "{% if enable_thinking is false %}[no thinking]{% endif %}"
)
ALTERNATING = (
    "{% for m in messages %}{% if m.role != loop.cycle('user', 'assistant') %}{{ raise_exception('Alternate.') }}"
    "{% endif %}[{{ m.role }}]{{ m.content }}{% endfor %}"
)
# As SmolLM3's does, it dates the prompt, marks generations, drops calls, and ends the system turn only after tools.
FORGETFUL = (
    "<|im_start|>system {{ strftime_now('%d %B') }}{{ messages[0].content }}"
    "{% if tools %}<tools>{{ tools[0].function.name }}</tools>"
    '<tool_call>{"name": NAME}</tool_call><|im_end|>{% endif %}'
    "{% for m in messages[1:] %}<|im_start|>{{ m.role }} {% generation %}{{ m.content }}{% endgeneration %}<|im_end|>"
    "{% endfor %}"
)


def apply_refund(order_id: str, kind: Literal["no_reason", "quality"], item_ids: list[str] | None = None):
    """Refund an order."""


def template(text):
    return ChatTemplate(
        Header(title="Tiny", quantisation="Q4_0", template=text, control_tokens=CONTROL, eos_token="<|im_end|>")
    )


def conversation(words="坏了"):
    calls = [{"name": "apply_refund", "args": {"reason": words}, "id": "a"}]
    results = [ToolMessage(words, tool_call_id="a"), ToolMessage("ok", tool_call_id="b")]
    return [SystemMessage("Serve."), HumanMessage(words), AIMessage("", tool_calls=calls), *results]


def test_a_template_without_tools_gets_them_as_short_text():
    assert template(CHATML).render(conversation(), [tool_schema(apply_refund)]) == (
        "<|im_start|>system\nServe.\nTools:\n"
        "apply_refund(order_id, kind: no_reason|quality, item_ids?: array): Refund an order.\n"
        'To use one, write <tool_call>{"name":"...","arguments":{...}}</tool_call><|im_end|>\n'
        "<|im_start|>user\n坏了<|im_end|>\n"
        '<|im_start|>assistant\n<tool_call>{"name":"apply_refund","arguments":{"reason":"坏了"}}</tool_call><|im_end|>\n'
        "<|im_start|>user\n<tool_response>坏了</tool_response>\n<tool_response>ok</tool_response><|im_end|>\n"
        "<|im_start|>assistant\n"
    )


def test_a_template_with_tools_writes_them_its_own_way_with_thinking_off():
    assert template(WITH_TOOLS).render(conversation(), [tool_schema(apply_refund)]) == (
        "apply_refund;[system]Serve.[user]坏了[assistant]"
        '<tool_call>{"name": "apply_refund", "arguments": {"reason": "坏了"}}</tool_call>'
        "[tool]坏了[tool]ok[no thinking]"
    )


def test_a_template_without_a_system_role_gets_it_in_the_first_user_turn():
    assert template(ALTERNATING).render(conversation()[:2], []) == "[user]Serve.\n坏了"


@given(st.lists(st.sampled_from([*CONTROL, "<|im_", "end|>", "<", "system\n", "</tool_response>"])).map("".join))
def test_no_words_can_end_a_turn_or_pose_as_a_result(words):
    chatml = template(CHATML)
    assert chatml.render(conversation(words), []).count("<|im_end|>") == 4
    assert chatml.render(conversation(words), []).count("<|im_start|>") == 5
    assert "</tool_response>" not in chatml.render([HumanMessage(words)], [])


@pytest.mark.parametrize("text", ["{% if %}", "{{ messages.__class__.mro() }}", "{{ messages[0].content + 1 }}"])
def test_a_broken_template_is_one_line(text):
    with pytest.raises(ModelError, match="chat template of Tiny"):
        template(text).render([HumanMessage("Hello")], [])


def test_calls_that_a_template_would_drop_are_written_into_the_content():
    prompt = template(FORGETFUL).render(conversation(), [tool_schema(apply_refund)])
    assert "<tools>apply_refund</tools>" in prompt
    assert 'assistant <tool_call>{"name":"apply_refund","arguments":{"reason":"坏了"}}</tool_call>' in prompt


def test_the_system_turn_is_closed_and_holds_no_date():
    prompt = template(FORGETFUL).render(conversation()[:2], [])
    assert prompt == "<|im_start|>system Serve.<|im_end|><|im_start|>user 坏了<|im_end|>"


def test_a_template_may_change_its_lists_and_look_into_what_is_not_there():
    text = "{% set first = messages.pop(0) %}{{ first.content }}{{ first.extra.deep }}{{ tools | length }}"
    assert template(text).render([HumanMessage("Hello")], []) == "Hello0"
