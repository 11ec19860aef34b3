"""What a finished turn adds to the owner's page."""

from kefu.delivery import publish_turn
from kefu.reply import Reply, Step, Turn
from kefu_tools.people.phrases import approved_phrases
from kefu_tools.store.counts import TurnCount, add_count
from kefu_tools.store.store import Store

_ADMISSIONS = ("cannot", "dont_know")


def count_turn(store: Store, thread: str, turn: Turn) -> None:
    if (reply := turn.reply) is None:
        return
    missed = [step for step in reply.steps if _found_no_article(step, reply)]
    count = TurnCount(
        thread=thread,
        turn=turn.id,
        at=turn.at,
        stopped=reply.reason,
        unresolved=_is_unresolved(store, reply, found_no_article=bool(missed)),
        blocked_replies=reply.usage.blocked_replies,
        input_tokens=reply.usage.input_tokens,
        output_tokens=reply.usage.output_tokens,
        questions=[str(step.args.get("query") or turn.text) for step in missed] or None,
    )
    with store.database.write():
        if add_count(store.database, count):
            publish_turn(store, thread, turn)


def _is_unresolved(store: Store, reply: Reply, *, found_no_article: bool) -> bool | None:
    """Whether the customer was left without an answer. None if they asked for nothing that took a lookup."""
    if reply.status in ("stopped", "handed_off", "needs_input"):
        return True
    with store.wording.in_use():
        phrases = approved_phrases(reply.language)
    if any(phrases[name] in reply.text for name in _ADMISSIONS):
        return True
    calls = [step for step in reply.steps if step.tool]
    if not calls:
        return None
    return calls[-1].outcome in ("not_found", "unavailable", "invalid") or (found_no_article and not reply.sources)


def _found_no_article(step: Step, reply: Reply) -> bool:
    """The router quotes nothing where a search found only articles on neighbouring subjects."""
    if step.tool != "search_knowledge":
        return False
    quotes_none = step.actor == "router" and not any(source.kind == "knowledge" for source in reply.sources)
    return step.outcome == "not_found" or (step.outcome == "ok" and quotes_none and reply.status != "needs_input")
