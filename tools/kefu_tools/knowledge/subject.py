"""The subject of the shop's help articles."""

from kefu_tools.contract.intents import CLOSE, ON_TOPIC, Intent, any_of
from kefu_tools.knowledge.tools import knowledge_tools
from kefu_tools.mentions.answers import is_a_question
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

# Asked of an order in one of these states, a question is answered by a lookup.
_OF_ONE_ORDER = {
    **{name: {"paid": "track", "shipped": "track"} for name in ("couriers", "dispatch_time", "delivery_time")},
    "return_policy": {"delivered": "order"},
    "refund_time": {"refund": "refund_progress"},
}
# Without such a word, "how much is it?" asks the price of the goods.
_SHOWN_BY = {
    "shipping_fee": any_of(r"sh[ip]{2}|deliv|post|p ?& ?p|courier|freight|free|fee|charge|send|[运邮递寄送费]")
}
_ADVICE = any_of(
    r"help|can.?t get|fix|tip|advi[cs]e|instruction|manual|set ?up|\bhow\b|怎|咋|如何|教|说明|办法|解决|方法"
)


def _asks_for_advice(text: str) -> bool:
    """A message that only tells of a fault is a report, and the customer is asked what they want."""
    return is_a_question(text) or bool(_ADVICE(text))


KNOWLEDGE = Subject(
    name="knowledge",
    tools=lambda services: knowledge_tools(services.knowledge, services.references.lesson_like),
    intents=[
        *(
            Intent(
                name=name,
                tool="search_knowledge",
                article=ON_TOPIC,
                instead=_OF_ONE_ORDER.get(name, {}),
                shown_by=_SHOWN_BY.get(name),
            )
            for name in _COMMON_QUESTIONS
        ),
        Intent(name="help", tool="search_knowledge", article=CLOSE, shown_by=_asks_for_advice),
        Intent(name="shop_question", tool="search_knowledge", article=CLOSE),
    ],
)
