"""Check words that a model wrote for the customer: trace their figures, and have a reviewer judge the rest."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from langchain_core.language_models import BaseChatModel

from kefu_graphs.context import TurnContext
from kefu_graphs.outcomes import Review, Usage
from kefu_graphs.phrases import say
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.gathering import evidence_of
from kefu_graphs.replies.reviewer import ReviewCall, review_call
from kefu_graphs.replies.tracing import Problem, trace
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import results_of
from kefu_tools.contract.redact import describe_error
from kefu_tools.contract.results import Source
from kefu_tools.language.detection import suits_the_customer
from kefu_tools.people.phrases import approved_phrases

_MOST_PROBLEMS_QUOTED = 20


@dataclass(frozen=True)
class Verdict:
    """A check's outcome. A draft that may not be sent has a `cause`, for the trace, and `advice`, for the model."""

    cause: str = ""
    advice: str = ""
    sources: tuple[Source, ...] = ()
    review: Review | None = None
    usage: Usage = field(default_factory=Usage)


async def check_draft(context: TurnContext, draft: str, reviewer: BaseChatModel | None, *, may_review: bool) -> Verdict:
    """Check a draft. With no `reviewer` this is `checked` mode, which blocks the figures that `reviewed` points out.

    Args:
        may_review: False if the turn has no model call left. A draft that needs a review is then rejected.
    """
    verdict, call = await in_thread(_check_by_code, context, draft, reviewer)
    if call is None:
        return verdict
    if not may_review:
        return Verdict(say("en", "prompt.no_call_left"), say("en", "review.try_again"))
    return replace(await _review(context, call), sources=verdict.sources)


def _check_by_code(
    context: TurnContext, draft: str, reviewer: BaseChatModel | None
) -> tuple[Verdict, ReviewCall | None]:
    """Return the verdict so far, and the review that is still needed, if one is."""
    evidence = evidence_of(context)
    traced = trace(draft, evidence)
    if blocking := [problem for problem in traced.problems if problem.exact or reviewer is None]:
        return _unsupported(blocking), None
    if reviewer is None or _is_composed(context, draft, evidence):
        return Verdict(sources=traced.sources), None
    if verdict := _names_a_tool(context, draft) or _in_wrong_language(context, draft, evidence):
        return verdict, None
    writes = [tool.description for tool in context.tools if context.tools.is_write(tool.name)]
    return Verdict(sources=traced.sources), review_call(reviewer, draft, evidence, traced, writes)


async def _review(context: TurnContext, call: ReviewCall) -> Verdict:
    """Ask the reviewer. One that fails has rejected the draft."""
    usage = Usage(model_calls=1)
    try:
        answer = await context.invoke_model(call.model, call.messages, "review", kefu_role="reviewer")
    except Exception as error:
        failed = Review(passed=False, reason=say("en", "review.unavailable", error=describe_error(error)))
        return Verdict(failed.reason, say("en", "review.try_again"), review=failed, usage=usage)
    judged, advice = call.read(answer)
    return Verdict(judged.reason, advice, review=judged, usage=usage + Usage.of(answer))


def _unsupported(problems: Sequence[Problem]) -> Verdict:
    quoted = json.dumps([problem.text[:100] for problem in problems[:_MOST_PROBLEMS_QUOTED]], ensure_ascii=False)
    kinds = ", ".join(dict.fromkeys(problem.kind for problem in problems))
    return Verdict(say("en", "prompt.blocked", kinds=kinds), say("en", "prompt.ungrounded", found=quoted))


def _in_wrong_language(context: TurnContext, draft: str, evidence: Evidence) -> Verdict | None:
    wanted = context.language
    if suits_the_customer(draft, wanted, evidence.customer_words):
        return None
    advice = say.entry("en", "prompt.answer_in").get(wanted)
    advice = advice or say("en", "prompt.answer_in_their_language", code=wanted)
    return Verdict(say("en", "prompt.wrong_language"), advice)


def _names_a_tool(context: TurnContext, draft: str) -> Verdict | None:
    """A weak model tells the customer to make the call. A name with no underscore may be an ordinary word."""
    for name in context.tools.names:
        if "_" in name and name in draft:
            return Verdict(say("en", "prompt.names_tool"), say("en", "prompt.tool_is_yours", tool=name))
    return None


def _is_composed(context: TurnContext, draft: str, evidence: Evidence) -> bool:
    """Whether the draft has only approved phrases and lines of this turn's results, with every line that must stay."""
    approved = list(approved_phrases(context.language).values())
    for result in results_of(context.turn):
        used = [line.text for line in result.all_lines if line.text in draft]
        if result in evidence.results and all(line.text in used for line in result.all_lines if line.always):
            approved += used
    for sentence in sorted(approved, key=len, reverse=True):
        draft = draft.replace(sentence, "\n")
    return not draft.strip()
