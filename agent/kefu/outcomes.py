"""Read how a turn went from its reply alone, so that it is judged the same way under every strategy."""

from kefu.reply import Reply, Step, Turn
from kefu_tools.language import say
from kefu_tools.people.phrases import approved_phrases
from kefu_tools.store.turn_log import Kind, LoggedTurn, Outcome

_ADMISSIONS = ("cannot", "dont_know", "shop_only")
_SEARCHES = ("search_knowledge", "search_products")


def outcome_of(reply: Reply) -> Outcome | None:
    """What went wrong, if anything did. The shop's wording must be in use."""
    if reply.status == "stopped":
        return "stopped"
    if reply.status == "handed_off":
        return "handed_off" if reply.text else None  # With no text, the message was for staff.
    phrases = approved_phrases(reply.language)
    if any(phrases[name] in reply.text for name in _ADMISSIONS):
        return "no_answer"
    if say(reply.language, "dialogue.which_intent") in reply.text or phrases["tell_me_more"] in reply.text:
        return "unsure"
    found_nothing = any(step.tool in _SEARCHES and _found_nothing(step, reply) for step in reply.steps)
    return "no_answer" if found_nothing and not reply.sources else None


def is_unresolved(reply: Reply, outcome: Outcome | None) -> bool | None:
    """Whether the customer was left without an answer. None if they asked for nothing that took a lookup."""
    if outcome or reply.status in ("handed_off", "needs_input"):
        return True
    calls = [step for step in reply.steps if step.tool]
    return calls[-1].outcome in ("not_found", "unavailable", "invalid") if calls else None


def questions_with_no_article(turn: Turn, reply: Reply) -> list[str]:
    searches = [step for step in reply.steps if step.tool == "search_knowledge" and _found_nothing(step, reply)]
    return [str(step.args.get("query") or turn.text) for step in searches]


def logged_turn(turn: Turn, *, is_notice: bool = False) -> LoggedTurn:
    """The turn as the log keeps it. `is_notice` marks a message from staff that code wrote for a decision."""
    author, _, name = turn.actor.partition(":")
    kind: Kind = "aside"
    outcome = None
    if author == "staff":
        kind = "notice" if is_notice else "staff"
    elif turn.reply:
        outcome = outcome_of(turn.reply)
        kind = _kind_of(turn.reply, outcome)
    found_by = f"{turn.reply.text if turn.reply else ''}\n{name}"
    return LoggedTurn(turn=turn.id, at=turn.at, kind=kind, message=turn.text, also_found_by=found_by, outcome=outcome)


def _kind_of(reply: Reply, outcome: Outcome | None) -> Kind:
    calls = [step for step in reply.steps if step.tool]
    if [step.tool for step in calls] == ["hand_off"] and calls[0].actor != "model":  # Code hands off only if asked.
        return "call"
    if not reply.text or (calls and all(step.actor.startswith("customer:") for step in calls)):
        return "aside"
    return "remark" if is_unresolved(reply, outcome) is None else "request"


def _found_nothing(step: Step, reply: Reply) -> bool:
    """The router quotes nothing where a search found only articles on neighbouring subjects."""
    if step.outcome != "ok" or step.tool != "search_knowledge":
        return step.outcome == "not_found"
    quotes_one = any(source.kind == "knowledge" for source in reply.sources)
    return step.actor == "router" and not quotes_one and reply.status != "needs_input"
