"""What the model node asks of any words that a model wrote for the customer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from langchain_core.language_models import BaseChatModel

from kefu_graphs.outcomes import Review, Usage
from kefu_graphs.phrases import say
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.gathering import evidence_of
from kefu_graphs.replies.reviewer import ReviewCall, review_call
from kefu_graphs.replies.tracing import Problem, Traced, trace
from kefu_graphs.run import Run
from kefu_graphs.state import results_of
from kefu_tools.contract.redact import describe_error
from kefu_tools.contract.results import Source
from kefu_tools.language import detect_language
from kefu_tools.language import say as shop_says


@dataclass(frozen=True)
class Verdict:
    """A draft that may not be sent has a `cause`, for the trace, and `advice`, for the model's rewrite."""

    cause: str = ""
    advice: str = ""
    sources: tuple[Source, ...] = ()
    review: Review | None = None
    usage: Usage = field(default_factory=Usage)


def _traced(run: Run, draft: str) -> tuple[Evidence, Traced]:
    evidence = evidence_of(run)
    return evidence, trace(draft, evidence)


def _blocked(problems: Sequence[Problem]) -> Verdict:
    texts = json.dumps([problem.text[:100] for problem in problems[:20]], ensure_ascii=False)
    kinds = ", ".join(dict.fromkeys(problem.kind for problem in problems))
    return Verdict(say("en", "prompt.blocked", kinds=kinds), say("en", "prompt.ungrounded", found=texts))


def _wrong_language(run: Run, draft: str) -> Verdict | None:
    """A model slips into the language of its prompt or of the shop's records. Others are not told apart so surely."""
    advice = say.entry("en", "prompt.answer_in")
    if {run.language, detect_language(draft, run.language)} != set(advice):
        return None
    return Verdict(say("en", "prompt.wrong_language"), advice[run.language])


def _names_tool(run: Run, draft: str) -> Verdict | None:
    """A weak model tells the customer to make the call. A name of one word may be an ordinary word."""
    if name := next((name for name in run.tools.names if "_" in name and name in draft), None):
        return Verdict(say("en", "prompt.names_tool"), say("en", "prompt.tool_is_yours", tool=name))
    return None


def _is_composed(run: Run, draft: str, evidence: Evidence) -> bool:
    """Whether it has only approved phrases and lines of this turn's results, with each line that a result must keep."""
    approved = [*shop_says.entry(run.language, "people.phrases").values()]
    approved += shop_says.entry(run.language, "people.questions").values()
    for result in results_of(run.turn):
        used = [line.text for line in result.all_lines if line.text in draft]
        if result in evidence.results and all(line.text in used for line in result.all_lines if line.always):
            approved += used
    for sentence in sorted(approved, key=len, reverse=True):
        draft = draft.replace(sentence, "\n")
    return not draft.strip()


async def _reviewed(run: Run, call: ReviewCall, sources: tuple[Source, ...]) -> Verdict:
    usage = Usage(model_calls=1)
    try:
        answer = await run.ask(call.model, call.messages, kefu_role="reviewer")
    except Exception as error:
        review = Review(passed=False, reason=say("en", "review.unavailable", error=describe_error(error)))
        advice = say("en", "review.try_again")
    else:
        usage += Usage.of(answer)
        review, advice = call.read(answer)
    return Verdict(review.reason, advice, sources if review.passed else (), review, usage)


class Checker:
    """With no `reviewer` this is `checked` mode, which blocks the figures that `reviewed` only points out."""

    def __init__(self, reviewer: BaseChatModel | None = None) -> None:
        self.reviewer = reviewer

    async def verdict(self, run: Run, draft: str) -> Verdict:
        evidence, traced = await run.waiter.blocking(partial(_traced, run, draft))
        if blocking := [problem for problem in traced.problems if problem.exact or self.reviewer is None]:
            return _blocked(blocking)
        if self.reviewer is None or _is_composed(run, draft, evidence):
            return Verdict(sources=traced.sources)
        if wrong := _names_tool(run, draft) or await run.waiter.blocking(partial(_wrong_language, run, draft)):
            return wrong
        return await _reviewed(run, review_call(self.reviewer, draft, evidence, traced), traced.sources)
