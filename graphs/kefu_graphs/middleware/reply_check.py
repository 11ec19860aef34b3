"""The reply check: no words reach the customer except through one of these two hooks, or from code."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, SystemMessage, ToolCall

from kefu_graphs.context import TurnContext
from kefu_graphs.nodes.hooks import Hook, SendBack, StepHandler, StepRequest
from kefu_graphs.nodes.turn_limits import has_model_calls_left
from kefu_graphs.outcomes import Usage
from kefu_graphs.phrases import say
from kefu_graphs.replies import endings
from kefu_graphs.replies.checker import Verdict, check_draft
from kefu_graphs.replies.composed import compose, show_for_picking
from kefu_graphs.replies.invented import guessed_ids, invented_text
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, calls_of, note, usage_of, with_note
from kefu_graphs.strategies import Prompt
from kefu_tools.contract.results import Result
from kefu_tools.people.phrases import approved_phrases


class ReplyCheck(Hook, ABC):
    """Turns the model's draft into a reply, and holds back a call whose arguments the model made up."""

    reviewer: BaseChatModel | None = None

    @abstractmethod
    async def conclude(self, request: StepRequest) -> AIMessage | None:
        """End a turn that its results have decided, opening with what the model said beside its calls.

        Returns None, or raises `SendBack`, if the model still has a question to answer.
        """

    def adapt_prompt(self, prompt: Prompt) -> Prompt:
        """Add what the model must know about how it replies."""
        return prompt

    async def verdict(self, request: StepRequest, draft: str) -> Verdict:
        """Check freely written words, and log what that used."""
        verdict = await check_draft(request.context, draft, self.reviewer, may_review=has_model_calls_left(request))
        request.log.usage += verdict.usage
        if verdict.review:
            request.log.reviews.append(verdict.review)
        return verdict


@dataclass
class WrittenReplies(ReplyCheck):
    """`reviewed` mode, or `checked` with no reviewer: the model writes the reply, and it is sent if it passes."""

    reviewer: BaseChatModel | None = None

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        context = request.context
        message = await handler(request)
        if message.tool_calls and self.reviewer:
            message = await in_thread(_hold_back, context, message, guessed_ids)
        draft = "\n".join(_spoken_arguments(context, message)) if message.tool_calls else str(message.text)
        verdict = await self.verdict(request, draft) if draft else Verdict()
        if verdict.cause:
            raise SendBack(draft, verdict.cause, verdict.advice, "ungrounded")
        if message.tool_calls:
            return message
        reply = await in_thread(endings.answered, context, draft, verdict.sources)
        reply = reply.model_copy(update={"additional_kwargs": message.additional_kwargs})
        return with_note(reply, Note(thought=note(message).thought))

    async def conclude(self, request: StepRequest) -> AIMessage | None:
        context = request.context
        remark = last_remark(context)
        # Only a reviewer would stop a claim that the write is done, so with none, the model is not asked again.
        may_ask_again = self.reviewer is not None
        if may_ask_again and await in_thread(endings.has_lookups_to_tell, context, after_opening=bool(remark)):
            return None
        # The remark was written before its results, so it is judged only now.
        if remark and (verdict := await self.verdict(request, remark)).cause:
            if may_ask_again and _deserves_a_rewrite(context):
                advice = f"{verdict.advice} {say('en', 'prompt.remark_again')}"
                raise SendBack(remark, verdict.cause, advice, "ungrounded")
            request.log.rejected.append(verdict.cause)
            request.log.usage += Usage(blocked_replies=1)
            remark = ""
        return await in_thread(endings.decided, context, remark)


@dataclass
class ComposedReplies(ReplyCheck):
    """`composed` mode: the model only picks among sentences that code or the shop wrote.

    Attributes:
        ask_which: Offers the customer's orders to choose from.
        brief: For a small model, which reads gists and knows the phrases by their names alone.
    """

    ask_which: Callable[[TurnContext], Result]
    brief: bool

    def adapt_prompt(self, prompt: Prompt) -> Prompt:
        phrases = approved_phrases("en")
        if self.brief:
            listed = ", ".join(phrases)
        else:
            listed = "".join(f"\n{name}: {text}" for name, text in phrases.items())
        system = SystemMessage(f"{prompt.system.text}\n{say('en', 'prompt.composed', phrases=listed)}")
        return replace(prompt, system=system, turns=[show_for_picking(turn, brief=self.brief) for turn in prompt.turns])

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        context = request.context
        message = await handler(replace(request, prompt=self.adapt_prompt(request.prompt)))
        thought = note(message).thought
        if calls := [call for call in message.tool_calls if not context.tools.spoken_argument(call["name"])]:
            step = message.model_copy(update={"tool_calls": calls})
            return await in_thread(_hold_back, context, step, invented_text)
        if message.tool_calls:  # It only asks a question, which must be an approved one.
            reply = await in_thread(self._reply, context, _spoken_arguments(context, message)[0], is_question=True)
        else:
            before, _, picks = str(message.text).rpartition("\n")
            reply = await in_thread(self._reply, context, picks, is_question=False)
            thought = thought or before
        return with_note(reply, Note(thought=thought))

    async def conclude(self, request: StepRequest) -> AIMessage:
        context = request.context
        pick = last_remark(context).rpartition("\n")[2].strip()
        return await in_thread(endings.decided, context, approved_phrases(context.language).get(pick, ""))

    def _reply(self, context: TurnContext, picks: str, *, is_question: bool) -> AIMessage:
        """If the model wrote anything but picks, the results are given whole."""
        if results := compose(context, picks, self.ask_which):
            return with_note(endings.render(context, results), Note(picks=picks))
        results = endings.whole_results(context)
        if is_question or not results:
            results += compose(context, "tell_me_more" if is_question else "dont_know", self.ask_which)
        return endings.render(context, results)


def last_remark(context: TurnContext) -> str:
    """What the model said beside its latest calls."""
    steps = [message for message in context.turn if calls_of([message])]
    return note(steps[-1]).remark if steps else ""


def _deserves_a_rewrite(context: TurnContext) -> bool:
    """Words that followed a lookup may have told of it. Like any draft, they get one more try in a turn."""
    has_looked_up = endings.has_lookups(context)
    return has_looked_up and not usage_of(context.turn).blocked_replies


def _spoken_arguments(context: TurnContext, step: AIMessage) -> list[str]:
    """The arguments that would go to the customer word for word, such as `ask_customer`'s question."""
    spoken = []
    for call in step.tool_calls:
        if name := context.tools.spoken_argument(call["name"]):
            spoken.append(str(call["args"].get(name, "")))
    return spoken


def _hold_back(
    context: TurnContext, step: AIMessage, find_invented: Callable[[TurnContext, ToolCall], list[str]]
) -> AIMessage:
    """Mark each call that has an invented argument. It will not run, and its result tells the model why."""
    faults = {}
    for call in step.tool_calls:
        if names := find_invented(context, call):
            faults[call["id"] or ""] = say("en", "prompt.own_words", names=", ".join(names))
    return with_note(step, Note(faults=faults | note(step).faults))
