"""The subject of the weather and the web."""

from kefu_tools.contract.intents import Intent
from kefu_tools.lookups.tools import lookup_tools
from kefu_tools.subject import Subject

LOOKUPS = Subject(
    name="lookups",
    tools=lambda services: lookup_tools(services.weather, services.web),
    intents=[
        Intent(name="weather", tool="get_weather", phrase="shop_only"),
        Intent(name="web", tool="web_search", phrase="shop_only", also=("calculate",)),
    ],
)
