"""A weak model fills in an id that nobody gave. "Not found" would have the customer check what they never wrote."""

from langchain_core.messages import ToolCall

from kefu_graphs.replies.figures import id_key
from kefu_graphs.replies.gathering import evidence_of
from kefu_graphs.run import Run
from kefu_tools.contract.declare import copied_kinds


def guessed_ids(run: Run, call: ToolCall) -> list[str]:
    """The arguments with an id that is not in the customer's words, in a result, or one of their own."""
    kinds, evidence = copied_kinds(run.tools.get(call["name"])), evidence_of(run)

    def is_known(number: str) -> bool:
        key = id_key(number)
        is_typed = bool(key) and any(key in id_key(words) for words in evidence.customer_words)
        return is_typed or key in evidence.spellings or evidence.is_order(number.lstrip("#"))

    ids = {name: str(value) for name, value in call["args"].items() if kinds.get(name) == "id" and value}
    return [name for name, number in ids.items() if not is_known(number)]
