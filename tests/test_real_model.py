"""The README's command on the real embedded model, which has to read one result to choose its next step."""

import subprocess
import sys

import pytest

from kefu import Agent
from kefu.testing import ScriptedModel


@pytest.mark.real_model
def test_the_second_step_depends_on_the_first_result(monkeypatch):
    monkeypatch.setenv("KEFU_LIMITS__TURN_SECONDS", "900")
    said = ["If the lamp cost more than 500, cancel it.", "台灯要是超过一百块就帮我取消", "确认"]
    chat = [sys.executable, "-m", "kefu", "chat", "--thread", "t"]
    subprocess.run(chat, input="\n".join(said), encoding="utf-8", check=True)
    with Agent(model=ScriptedModel()) as agent:
        kept, asked, _ = (turn.reply for turn in agent.turns("t"))
        assert [refund.amount for refund in agent.shop.refunds("70001")] == [199]
    assert (kept.status, "¥199" in kept.text) == ("answered", True)
    assert [(step.tool, step.actor) for step in asked.steps] == [("query_order", "model"), ("cancel_order", "model")]
    assert asked.usage.cached_tokens > asked.usage.input_tokens / 2
