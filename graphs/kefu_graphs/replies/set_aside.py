"""Tell the customer which of the writes that were waiting a new confirmation leaves out."""

from collections.abc import Sequence

from kefu_graphs.phrases import say
from kefu_graphs.replies.figures import sentences
from kefu_tools.contract.results import Proposal
from kefu_tools.language import Language

# The arguments by which a write names some of an order's lines. With neither, it is about the whole order.
_LINE_ARGUMENTS = ("item_ids", "quantities")


def set_aside_notice(waiting: Sequence[Proposal], new: Sequence[Proposal], language: Language) -> str:
    """Empty if each waiting write is proposed again, as it was or corrected."""
    lost = [old for old in waiting if not any(_stands_for(each, old) for each in new)]
    if not lost:
        return ""
    actions = say(language, "questions.separator").join(_without_terms(each.summary) for each in lost)
    return say(language, "questions.lapsed", actions=actions)


def _stands_for(new: Proposal, old: Proposal) -> bool:
    """Whether the new write does the same thing to the same goods, if with another address, size or reason."""
    if new.key == old.key:
        return True
    if new.tool != old.tool or new.order_id != old.order_id or old.order_id is None:
        return False
    if old.amount is None and new.args.get("kind") != old.args.get("kind"):  # Such as two kinds of request to staff.
        return False
    new_lines, old_lines = _lines_of(new), _lines_of(old)
    return not new_lines or (bool(old_lines) and old_lines <= new_lines)


def _lines_of(proposal: Proposal) -> set[str]:
    return {str(line) for name in _LINE_ARGUMENTS for line in proposal.args.get(name) or ()}


def _without_terms(summary: str) -> str:
    """The first sentence, which says what the write is. A full stop in a name in brackets does not end it."""
    end = 0
    for sentence in sentences(summary):
        end = summary.find(sentence, end) + len(sentence)
        opening = summary[:end]
        if opening.count("(") + opening.count("（") <= opening.count(")") + opening.count("）"):
            return opening.rstrip(".。")
    return summary
