"""`auto` on the real embedded model, which has to read one result to choose its next step."""

import pytest

from kefu import Agent


@pytest.mark.real_model
def test_the_second_step_depends_on_the_first_result():
    with Agent("auto", settings={"limits": {"turn_seconds": 900}}) as agent:
        agent.warm_up(wait=True)
        said = ["If the lamp cost more than 500, cancel it.", "台灯要是超过一百块就帮我取消", "确认"]
        kept, asked, _ = map(agent.ask, said)
        assert [refund.amount for refund in agent.shop.refunds("70001")] == [199]
    assert (kept.status, "¥199" in kept.text) == ("answered", True)
    assert [(step.tool, step.actor) for step in asked.steps] == [("query_order", "model"), ("cancel_order", "model")]
    assert asked.usage.cached_tokens > asked.usage.input_tokens / 2
