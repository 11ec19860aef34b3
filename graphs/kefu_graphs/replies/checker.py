"""What the model node asks of any words that a model wrote for the customer."""

import json
from dataclasses import dataclass, field

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, ToolMessage

from kefu_graphs.outcomes import Review, Usage
from kefu_graphs.replies.grounding import Evidence, check
from kefu_graphs.run import Run, say
from kefu_graphs.state import from_staff, results_of
from kefu_tools.contract.results import Result, Source


@dataclass(frozen=True)
class Verdict:
    """A draft that may not be sent has a `cause`, for the trace, and `advice`, for the model's rewrite."""

    cause: str = ""
    advice: str = ""
    sources: tuple[Source, ...] = ()
    review: Review | None = None
    usage: Usage = field(default_factory=Usage)


def evidence_of(run: Run) -> Evidence:
    messages = [message for turn in run.turns for message in turn]
    echoes = [m for m in messages if isinstance(m, ToolMessage) and run.tools.speaks(m.name)]
    results = [Result.model_validate(fact) for fact in run.facts.values()]
    results += results_of([message for message in messages if not any(message is echo for echo in echoes)])
    results += [Result(text=str(message.text)) for message in messages if from_staff(message)]
    words = [str(message.text) for message in messages if isinstance(message, HumanMessage)]
    return Evidence(results=results, customer_words=words, now=run.store.now())


class Checker:
    """With no `reviewer` this is `checked` mode."""

    def __init__(self, reviewer: BaseChatModel | None = None) -> None:
        self._reviewer = reviewer

    async def verdict(self, run: Run, draft: str) -> Verdict:
        found = check(draft, evidence_of(run))
        if not found.problems:
            return Verdict(sources=found.sources)
        texts = json.dumps([problem.text for problem in found.problems], ensure_ascii=False)
        kinds = ", ".join(dict.fromkeys(problem.kind for problem in found.problems))
        return Verdict(say("en", "prompt.blocked", kinds=kinds), say("en", "prompt.ungrounded", found=texts))
