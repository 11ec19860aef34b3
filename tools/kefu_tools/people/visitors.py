"""The built-in tools that a visitor may use, and what they are told of any other."""

from kefu_tools.contract.results import Result
from kefu_tools.language import Language, say

OPEN_TOOLS = frozenset(
    {
        "search_knowledge",
        "search_products",
        "read_product",
        "get_offer",
        "get_current_time",
        "date_info",
        "calculate",
        "get_weather",
        "web_search",
        "ask_customer",
        "hand_off",
    }
)


def sign_in_result(language: Language) -> Result:
    """It is the same whether or not the order exists."""
    text = say(language, "people.sign_in")
    return Result(outcome="refused", data={"needs_sign_in": True}, text=text, ends="needs_input")


def asks_to_sign_in(result: Result) -> bool:
    return result.outcome == "refused" and result.data.get("needs_sign_in") is True
