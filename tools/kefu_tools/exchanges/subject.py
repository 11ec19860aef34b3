"""The subject of exchanging goods for another size or colour."""

from kefu_tools.contract.intents import Intent
from kefu_tools.exchanges.slots import exchange_slots
from kefu_tools.exchanges.tickets import TICKETS
from kefu_tools.exchanges.tools import exchange_tool
from kefu_tools.subject import Subject

EXCHANGES = Subject(
    name="exchanges",
    tools=lambda services: [exchange_tool(services.store)],
    intents=[
        Intent(
            name="exchange",
            tool="exchange_items",
            order_states=("delivered", "paid"),
            follow_ups=("return_postage", "return_how", "exchange_policy"),
            made_of=(("damaged", "exchange"), ("dislike", "exchange")),
            phrase="which_variant",
            also=("search_knowledge",),
        )
    ],
    slots={"exchange_items": exchange_slots},
    actions={"exchange_items": "exchange goods"},
    tickets=TICKETS,
)
