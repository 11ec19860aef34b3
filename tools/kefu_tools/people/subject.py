"""The subject of talking: to staff, about what only they can do, and about nothing in particular."""

from kefu_tools.contract.intents import CLOSE, DETAILS, GIVING_UP, SMALL_TALK, Intent
from kefu_tools.people.tickets import TICKETS
from kefu_tools.people.tools import people_tools
from kefu_tools.subject import Subject

_ONLY_STAFF = ("order_change", "haggle", "account", "billing", "site_problem")

PEOPLE = Subject(
    name="people",
    tools=lambda services: people_tools(services.store),
    intents=[
        Intent(name="person", tool="hand_off"),
        *(Intent(name=name, tool="search_knowledge", article=CLOSE, phrase="cannot") for name in _ONLY_STAFF),
        Intent(name="other", tool="search_knowledge", article=CLOSE, phrase="shop_only"),
        Intent(name="complaint", phrase="what_happened"),
        Intent(name="who_are_you", phrase="who_i_am"),
        Intent(name="greeting", phrase="greeting", role=SMALL_TALK),
        Intent(name="closing", phrase="closing", role=SMALL_TALK),
        Intent(name="remark", phrase="closing", role=SMALL_TALK),
        Intent(name="never_mind", phrase="closing", role=GIVING_UP),
        Intent(name="details", phrase="tell_me_more", role=DETAILS),
    ],
    tickets=TICKETS,
)
