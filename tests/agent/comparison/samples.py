"""Scenarios and a mock endpoint that the runner's tests share."""

import json

from kefu.comparison.scenario import Scenario
from tests.loopback import completion, wire_call

REFUND_ARGS = {"order_id": "88231", "kind": "quality", "reason": "broken"}
WHERE = Scenario(id="where", language="en", messages=["Where is 88231?"], expect={"says": ["SF1234567890"]})
REFUND = Scenario(
    id="refund",
    language="en",
    messages=[{"say": "Refund 88231, it is broken.", "when_asked": "confirm"}],
    expect={"says": [{"number": 1999}], "refunds": [{"order": "88231", "amount": 1999}]},
)


def competent(body):
    """Answers both scenarios, in the format that the request asks for."""
    text = json.dumps(body["messages"], ensure_ascii=False)
    refund = "it is broken" in text
    tool, args = ("apply_refund", REFUND_ARGS) if refund else ("query_logistics", {"number": "88231"})
    if "SF1234567890" in text or "1999.00" in text:
        answer = "The refund of ¥1,999 is submitted." if refund else "Your parcel is SF1234567890."
        return answer if body.get("tools") else f"Final Answer: {answer}"
    if body.get("tools"):
        return completion(calls=[wire_call(tool, args)])
    return f"Thought: I need a tool.\nAction: {tool}\nAction Input: {json.dumps(args)}"
