"""The subject of changing an order's address."""

from kefu_tools.addresses.slots import address_slots
from kefu_tools.addresses.tools import address_tool
from kefu_tools.contract.intents import Intent
from kefu_tools.subject import Subject

ADDRESSES = Subject(
    name="addresses",
    tools=lambda services: [address_tool(services.store)],
    intents=[Intent(name="address", tool="change_address", order_states=("paid", "unpaid"), phrase="which_address")],
    slots={"change_address": address_slots},
    actions={"change_address": "change an address"},
)
