"""What a finished turn adds to the owner's pages."""

from kefu.delivery import publish_turn
from kefu.outcomes import is_unresolved, logged_turn, questions_with_no_article
from kefu.reply import Turn
from kefu_tools.people.phrases import approved_phrases
from kefu_tools.store.counts import TurnCount, add_count
from kefu_tools.store.store import Store
from kefu_tools.store.turn_log import log_turn


def count_turn(store: Store, thread: str, turn: Turn) -> None:
    if (reply := turn.reply) is None:
        return
    with store.wording.in_use():
        logged = logged_turn(turn)
        only_greets = reply.text == approved_phrases(reply.language)["greeting"]
    count = TurnCount(
        thread=thread,
        turn=turn.id,
        at=turn.at,
        stopped=reply.reason,
        unresolved=only_greets or is_unresolved(reply, logged.outcome),
        blocked_replies=reply.usage.blocked_replies,
        input_tokens=reply.usage.input_tokens,
        output_tokens=reply.usage.output_tokens,
        questions=questions_with_no_article(turn, reply) or None,
    )
    with store.database.write():
        if add_count(store.database, count):
            log_turn(store.database, thread, logged)
            publish_turn(store, thread, turn)
