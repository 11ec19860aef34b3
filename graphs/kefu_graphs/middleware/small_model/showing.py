"""Worked examples and the customer's message, as a small model is shown them."""

from collections.abc import Mapping, Sequence

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu_graphs.phrases import say
from kefu_graphs.replies.composed import approved_phrases
from kefu_graphs.state import Messages, Note, with_note
from kefu_tools.contract.intents import Worked

_SHOWN_CHARS = 600


def shortened(text: str) -> str:
    half = _SHOWN_CHARS // 2
    return text if len(text) <= _SHOWN_CHARS else f"{text[:half]}…{text[-half:]}"


def hint(in_short: str, heading: str, gists: Sequence[str], likely: Sequence[str]) -> str:
    """What follows the customer's words: their point, the records under a `heading`, and the likely steps."""
    point = in_short and f"{say('en', 'prompt.hint.in_short')} {in_short}"
    records = heading and say("en", f"prompt.hint.{heading}", records="\n".join(gists) or say("en", "prompt.hint.none"))
    steps = say("en", "prompt.hint.likely", labels=", ".join(dict.fromkeys(likely)))
    return "\n".join(filter(None, [point, records, steps]))


def as_turn(
    worked: Worked, number: int, listing: Mapping[str, str], *, composed: bool, observed: bool, thinks: bool
) -> Messages:
    """Where replies are not `composed`, the example's reply is the picked lines themselves.

    A hosted model refuses a call that is not `observed`. The embedded one is spared the tokens.
    """
    records = {"named": worked.named, "earlier": worked.earlier, "all": worked.all}
    heading = next((name for name, ids in records.items() if ids), "")
    gists = [listing[record] for record in records.get(heading, ())]
    turn: Messages = [HumanMessage(f"{worked.message}\n\n{hint(worked.in_short, heading, gists, worked.likely)}")]
    seen: dict[str, str] = {}
    plan = worked.plan or tuple(step.thought for step in worked.steps)
    for index, step in enumerate(worked.steps):
        call = {"name": step.tool, "args": step.args, "id": f"example{number}_{index}"}
        said = Note(thought=step.thought if thinks else "", plan=() if index else plan)
        turn.append(with_note(AIMessage("", tool_calls=[call]), said))
        lines = {str(len(seen) + at + 1): gist for at, gist in enumerate(step.seen)}
        seen |= lines
        shown = "\n".join(f"{at}. {gist}" for at, gist in lines.items())
        turn.append(ToolMessage(shown or say("en", "prompt.ended"), tool_call_id=call["id"]))
    if not worked.reply:
        return turn if observed else turn[:-1]
    phrases = approved_phrases("en")
    reply = (
        worked.reply if composed else " ".join(seen.get(pick) or phrases.get(pick, "") for pick in worked.reply.split())
    )
    return [*turn, with_note(AIMessage(reply), Note(thought=worked.thought if thinks else ""))]
