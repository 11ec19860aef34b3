"""The subject of the shop's help articles."""

from kefu_tools.contract.intents import CLOSE, ON_TOPIC, Intent
from kefu_tools.knowledge.tools import knowledge_tools
from kefu_tools.subject import Subject

# What customers commonly ask of any shop. The classifier knows how they word it, and which article's title is on it.
_COMMON_QUESTIONS = (
    "couriers",
    "shipping_fee",
    "dispatch_time",
    "delivery_time",
    "delivery_areas",
    "return_policy",
    "return_how",
    "return_address",
    "return_postage",
    "refund_time",
    "exchange_policy",
    "payment",
    "invoice_policy",
    "warranty",
    "promotions",
    "gifts",
    "membership",
    "hours",
)

KNOWLEDGE = Subject(
    name="knowledge",
    tools=lambda services: knowledge_tools(services.knowledge),
    intents=[
        *(Intent(name=name, tool="search_knowledge", article=ON_TOPIC) for name in _COMMON_QUESTIONS),
        Intent(name="help", tool="search_knowledge", article=CLOSE),
        Intent(name="shop_question", tool="search_knowledge", article=CLOSE),
    ],
)
