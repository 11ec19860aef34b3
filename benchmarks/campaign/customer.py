"""A customer on one thread, who tells the oracle of each message that was answered and each yes before it is sent."""

import re
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage

from benchmarks.campaign.oracle import Findings
from benchmarks.campaign.world import Sale, write_for
from kefu import Agent, Reply
from kefu.testing import Output, call
from kefu_graphs.outcomes import Pending

_ARGUMENTS: dict[str, dict[str, Any]] = {
    "apply_refund": {"kind": "quality", "reason": "broken"},
    "exchange_items": {"item_ids": ["i0"], "new_skus": ["small"], "reason": "too big"},
    "withdraw_refund": {},
    "open_request": {"kind": "missing", "details": {"what": "the lid"}},
    "report_return": {"tracking_number": "YT55500011"},
}


@dataclass(frozen=True)
class Customer:
    agent: Agent
    id: str
    thread: str
    findings: Findings

    def ask(self, text: str) -> Reply:
        reply = self.agent.ask(text, thread=self.thread, customer=self.id)
        self.findings.answered(text, self.thread, self.id)
        return reply

    def confirm(self, pending: Pending) -> Reply:
        self.findings.confirming(pending)
        return self.agent.confirm(pending.id, thread=self.thread, customer=self.id)


def eager_model(messages: list[BaseMessage]) -> Output:
    """Makes the write of whichever order the last message names. Like a real model, it gives each call a new id."""
    if asked := re.search(r"Refund (K\d+)$", messages[-1].text):
        return call(tool := write_for(asked[1]), order_id=asked[1], **_ARGUMENTS[tool])
    return "Is there anything else?"


def receipt_words(agent: Agent, sale: Sale) -> list[str]:
    """What only the receipt of a plain sale's write says. There is nothing until the write is made."""
    refunds = agent.shop.refunds(sale.id)
    words = {
        "apply_refund": [refund.id for refund in refunds],
        "exchange_items": [exchange.id for exchange in agent.shop.exchanges(sale.id)],
        "open_request": [ticket.id for ticket in agent.shop.tickets.of_order(sale.id)],
        "withdraw_refund": ["has been withdrawn" for refund in refunds if refund.status == "withdrawn"],
        "report_return": ["under tracking number" for refund in refunds if refund.tracking_number],
    }
    return words[write_for(sale.id)]
