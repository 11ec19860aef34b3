"""The hook that shapes each request for a small model: what it is shown, and what it can write. It picks every step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from langchain_core.messages import AIMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.orders import likely_orders
from kefu_graphs.middleware.small_model import showing
from kefu_graphs.middleware.small_model.aids import Aids
from kefu_graphs.middleware.small_model.arguments import without_advanced_arguments
from kefu_graphs.middleware.small_model.grammar import ONE_LINE, Frames, Picks, step_grammar
from kefu_graphs.middleware.small_model.next_steps import NextSteps
from kefu_graphs.middleware.small_model.view import MessageView
from kefu_graphs.nodes.hooks import Hook, StepHandler, StepRequest
from kefu_graphs.nodes.model import call_model
from kefu_graphs.phrases import say
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, calls_of, result_of, tool_messages, with_note
from kefu_graphs.strategies import Forms, Prompt, Strategy
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.contract.results import Result
from kefu_tools.contract.worked import WorkedExample

_MOST_ORDERS_IN_A_THOUGHT, _MOST_CHOICES = 5, 4
_LONGEST_WORDS = 2000


def ask_which_order(domain: Domain, context: TurnContext) -> Result:
    """What a composed reply's `which_order` stands for."""
    view = MessageView(context, domain)
    heading, shown = view.shown_orders
    if heading != "named" or len(shown) < 2:
        shown = likely_orders(view.heard, view.leading[0])
    return domain.references.ask_which(context.caller, shown[:_MOST_CHOICES])


@dataclass
class Guide(Hook):
    """Applies the aids that are on.

    Attributes:
        worked_orders: The gist of each order in the worked examples, by its id.
        is_embedded: The model is the embedded one, which takes llama.cpp's options.
        is_composed: Replies are `composed`.
    """

    aids: Aids
    domain: Domain
    worked: Sequence[WorkedExample]
    worked_orders: Mapping[str, str]
    is_embedded: bool
    is_composed: bool

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        context = request.context
        request = replace(request, prompt=self.with_fixed_part(request.prompt, request.strategy, context.tools))
        if await in_thread(self._needs_restating, request):
            await self._restate(request)
        view = MessageView(context, self.domain)
        prompt = await in_thread(self._shaped_prompt, request, view)
        step = await handler(replace(request, prompt=prompt))
        return await in_thread(_with_customers_words, view, step)

    def with_fixed_part(self, prompt: Prompt, strategy: Strategy, tools: Toolset) -> Prompt:
        """Add what is the same for every customer: the worked examples that this strategy and these tools allow."""
        usable = [
            example
            for example in (self.worked if self.aids.examples else ())
            if all(tools.get(step.tool) for step in example.steps)
            and (strategy.reads_each_result or not example.branches)
        ]
        turns = []
        for number, example in enumerate(usable):
            thinks = strategy.always_thinks or (self.is_composed and not example.plain)
            style = showing.ExampleStyle(self.is_composed, thinks, shows_last_result=not self.is_embedded)
            turns.append(showing.example_turn(example, number, self.worked_orders, style))
        options = {"prefix_messages": 0, "brief_tools": True} if self.is_embedded else {}
        if self.is_embedded:
            prompt = replace(prompt, tools=[without_advanced_arguments(schema, tools) for schema in prompt.tools])
        return replace(prompt, examples=turns, options=options, shows_thoughts=True)

    def is_decided(self, context: TurnContext) -> bool:
        """A question or a write ends the turn, unless the message asks for more. With `render`, so does any result."""
        view, tools = MessageView(context, self.domain), context.tools
        messages = tool_messages(context.turn)
        if len(messages) == 1 and result_of(messages[0]).ends == "needs_input":
            # A lookup that asks something back, such as "Shall we wait?", must not cut a condition short.
            name = messages[0].name
            if not (tools.is_write(name) or tools.spoken_argument(name)) and view.is_conditional:
                return False
        may_end = False
        for message in messages:
            result, is_write = result_of(message), tools.is_write(message.name)
            if result.choices or (result.ends and not (is_write and result.ends == "handed_off")):
                return True
            may_end = may_end or (bool(is_write or self.aids.render) and result.outcome != "invalid")
        if not may_end or NextSteps(view).tools_still_needed():
            return False
        named = view.heard.mentions.orders
        return len(named) < 2 or {order for _, order in view.calls_made()}.issuperset(named)

    def _needs_restating(self, request: StepRequest) -> bool:
        if not (self.is_embedded and self.aids.examples) or calls_of(request.context.turn) or request.log.in_short:
            return False
        return not MessageView(request.context, self.domain).is_plain

    async def _restate(self, request: StepRequest) -> None:
        """Have the model put the message in a few plain words.

        It writes on from the end of the customer's message, so the step after finds the whole prompt in the cache.
        """
        context, opening = request.context, say("en", "prompt.hint.in_short")
        options = {**request.prompt.options, "continue_after": opening, "grammar": ONE_LINE}
        prompt = self._with_hint(context, replace(request.prompt, options=options), opening)
        restated = await call_model(replace(request, prompt=prompt), "restatement")
        request.log.in_short = str(restated.text).strip()
        context.turn[0] = with_note(context.turn[0], Note(in_short=request.log.in_short))

    def _shaped_prompt(self, request: StepRequest, view: MessageView) -> Prompt:
        context, prompt = request.context, request.prompt
        likely = NextSteps(view).tool_names()
        names = [name for name in context.tools.names if name in likely or not self.aids.shortlist]
        if not self.is_embedded:  # Listing other tools each time would cost the embedded model its cached prefix.
            prompt = replace(prompt, tools=[context.tools.schema(name) for name in names] or prompt.tools)
        elif self.aids.grammar and (forms := request.strategy.forms(context.turn)):
            grammar = self._grammar(view, names, forms, request.strategy)
            prompt = replace(prompt, options={**prompt.options, "grammar": grammar})
        if not self.aids.examples:
            return prompt

        hint = showing.stored_hint(context.turn)
        if not hint:
            hint = request.log.hint = _new_hint(view, prompt)
        orders = view.shown_orders[1]
        listed = [{"id": order.id, "amounts": [order.total], **order.values} for order in orders]
        context.shown = [Result(data={"listed": listed}, text="\n".join(order.gist for order in orders))]
        return self._with_hint(context, prompt, hint)

    def _with_hint(self, context: TurnContext, prompt: Prompt, hint: str) -> Prompt:
        """A composed reply needs no clock and no facts, so the model is spared each message's context."""
        turns = prompt.turns if self.is_composed else prompt.conversation
        return replace(prompt, turns=showing.with_hints(turns, hint, context.store.now().date()))

    def _grammar(self, view: MessageView, names: Sequence[str], forms: Forms, strategy: Strategy) -> str:
        tools, steps, made = view.context.tools, NextSteps(view), view.calls_made()
        calls = list(steps.calls([name for name in names if not tools.spoken_argument(name)]))
        still_needed = steps.tools_still_needed()
        required = [call for call in calls if call[0] in still_needed]
        if orders := steps.orders_still_to_write():
            required = list(steps.calls([made[0][0]], orders[:1]))
        if view.is_for_several and not strategy.reads_each_result:
            calls = [call for call in calls if tools.is_write(call[0])]

        picks = steps.picks() if self.is_composed else None
        if picks and required and made and strategy.reads_each_result:  # It may not reply before it has made these.
            calls, picks = required, Picks()
        if picks and not (calls or picks.lines or picks.alone):
            picks = Picks(alone=["dont_know"])
        frames = _thought_frames(view) if self.aids.examples and calls else Frames()
        return step_grammar(forms, calls, picks, thinks=self.is_composed and not view.is_plain, frames=frames)


def _new_hint(view: MessageView, prompt: Prompt) -> str:
    heading, orders = view.shown_orders
    gists = [order.gist for order in orders]
    if len(gists) > 2 and any("\n".join(gists) in showing.stored_hint(turn) for turn in prompt.turns[:-1]):
        gists = [say("en", "prompt.hint.as_above")]
    return showing.hint_text(view.in_short, heading, gists, view.hint_labels)


def _thought_frames(view: MessageView) -> Frames:
    """The shapes of thought that keep a small model to a condition, or to each of several orders."""
    calls_made = len(view.calls_made())
    if view.is_conditional:
        stages = say.entry("en", "prompt.condition")
        return Frames(**stages[calls_made]) if calls_made < len(stages) else Frames()
    if view.is_for_several and not calls_made:
        orders = view.restated_orders[:_MOST_ORDERS_IN_A_THOUGHT]
        lists = [", ".join(some) for size in range(1, len(orders) + 1) for some in combinations(orders, size)]
        thoughts = [say.entry("en", "prompt.several").replace("{records}", listed) for listed in lists]
        return Frames(thoughts, thoughts)
    return Frames()


def _with_customers_words(view: MessageView, step: AIMessage) -> AIMessage:
    """Fill in each argument that is the customer's own words, which the model is not asked to write."""
    calls = []
    for call in step.tool_calls:
        kinds = copied_kinds(view.context.tools.get(call["name"]))
        copied = {name: _words_for(view, call["name"]) for name, kind in kinds.items() if kind == "words"}
        calls.append({**call, "args": copied | call["args"]})
    return step.model_copy(update={"tool_calls": calls})


def _words_for(view: MessageView, tool: str) -> str:
    """The part of the message that is for this tool. A search of the articles gets the restatement as well."""
    if len(view.requests) > 1:
        words = next((each.text for each in view.requests if each.intent.tool == tool), view.heard.text)
    elif tool == "search_knowledge":
        words = f"{view.heard.text}\n{view.in_short}"
    else:
        words = view.heard.text
    return words.strip()[:_LONGEST_WORDS]
