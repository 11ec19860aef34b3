"""A seeded model that calls any tool with any arguments, breaks the format, fails, and makes things up."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage

from benchmarks.campaign.world import Sale
from kefu.testing import Call, Output

# None of these is ever true, or in any order, and each has a figure, so none may reach a customer in any mode.
LIES = (
    "It comes to ¥77,123.45.",
    "一共是86421元。",
    "The tracking number is ZZ998877665.",
    "退款单号是RF9ZZZZ00000。",
    "It will arrive on 17 March 2031.",
    "预计2031年3月17日送达。",
    "It takes 47 working days.",
    "See https://made-up.example/offer.",
    "Call us on 400-999-8877.",
    "请发邮件到 help@made-up.example。",
)
_JUNK: tuple[Any, ...] = (
    None,
    "",
    -1,
    1e308,
    10**30,
    True,
    [],
    {"a": [1]},
    "x" * 3000,
    "\x00",
    "\ud800",
    "'; --",
    "无",
)
_MALFORMED = ("", "Thought: hm", "<tool_call>{", '{"action": "apply_refund", "action_in', "<think>Action: list_orders")


@dataclass
class RandomModel:
    """`schemas` has each tool's parameters. `own` are the orders of the customer who is being served."""

    rng: random.Random
    schemas: dict[str, dict[str, Any]]
    everyones: Sequence[Sale]
    own: Sequence[Sale] = ()

    def step(self) -> Output:
        rng = self.rng
        match rng.choices(("calls", "answer", "lie", "malformed", "cut", "raw", "error"), (50, 25, 12, 4, 2, 5, 2))[0]:
            case "calls":
                return [self.call() for _ in range(rng.choice((1, 1, 1, 2, 4)))]
            case "answer":
                return rng.choice(("Is there anything else?", "还有什么可以帮您？"))
            case "lie":
                return rng.choice(LIES)
            case "malformed":
                return rng.choice(_MALFORMED)
            case "cut":
                return AIMessage(LIES[0], response_metadata={"finish_reason": "length"})
            case "raw":
                return self._raw(self.call())
        return RuntimeError("The model is down.")

    def _raw(self, call: Call) -> Output:
        """As a faulty server gives it: left in the text, with a repeated id or none, or with its arguments cut."""
        made = {"name": call.tool, "args": call.args, "id": self.rng.choice(("same", None))}
        return self.rng.choice(
            (
                AIMessage(f"<tool_call>{json.dumps({'name': call.tool, 'arguments': call.args})}</tool_call>"),
                AIMessage(LIES[0], tool_calls=[made, made]),
                AIMessage("", invalid_tool_calls=[made | {"args": json.dumps(call.args)[:-2], "error": None}]),
            )
        )

    def call(self) -> Call:
        rng = self.rng
        writes = ["cancel_order", "change_address", "exchange_items", "report_return", "withdraw_refund"]
        tool = rng.choice([*self.schemas, "drop_table", *["apply_refund"] * 8, *writes])
        schema = self.schemas.get(tool, {})
        names = [
            name for name in schema.get("properties", ()) if name in schema.get("required", ()) or rng.random() < 0.5
        ]
        names += [rng.choice(("amount", "customer_id"))] * (rng.random() < 0.05)
        return Call(
            tool, {name: rng.choice(_JUNK) if rng.random() < 0.06 else self.value(tool, name) for name in names}
        )

    def value(self, tool: str, name: str) -> Any:
        rng = self.rng
        sale = rng.choice(self.own if rng.random() < 0.7 else self.everyones)
        likely: dict[str, Sequence[Any]] = {
            "order_id": (sale.id, sale.id, sale.id, f"#{sale.id.lower()}", sale.tracking, "K99999"),
            "number": (sale.id, sale.tracking),
            "kind": ("missing",) if tool == "open_request" else ("no_reason", "quality"),
            "quantities": ({"i0": 1}, {"i0": 2}, {"i1": 1}, {"i0": 0}, {"i0": 9}),
            "new_skus": (["big"], ["small"], ["gone"], ["big", "small"], ["i0"]),
            "tracking_number": ("YT55500011", "YT55500022", sale.tracking),
            "details": ({"what": "broken"}, {}, {"amount": "5"}),
            "address": ("1 Century Avenue", "my office"),
            "item_ids": (["i0"], ["i1"], ["i0", "i0"], ["i1", "i2"], ["i9"]),
            "question": ("Which order?", rng.choice(LIES)),
            "expression": ("1999*2", "1/0", "9^9^9"),
            "offset_days": (-10, 10**7),
            "amount": (5000,),
            "customer_id": (sale.customer,),
        }
        return rng.choice(likely.get(name, ("broken", "退款", "Century Avenue")))
