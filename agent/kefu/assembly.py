"""Choose, from the settings, what decides each step: the strategy, and the hooks around the model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage

from kefu.home import Home
from kefu.models.embedded import EmbeddedModel
from kefu.models.load import hardened, load_model
from kefu.role import role_text, writing_instructions
from kefu.settings import Settings
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.middleware.images import ImageFallback
from kefu_graphs.middleware.loading import ModelLoader
from kefu_graphs.middleware.person import PersonRequests
from kefu_graphs.middleware.reply_check import ComposedReplies, ReplyCheck, WrittenReplies
from kefu_graphs.middleware.router import Router
from kefu_graphs.middleware.shortcuts import Shortcuts
from kefu_graphs.middleware.small_model.aids import Aids
from kefu_graphs.middleware.small_model.guide import Guide, ask_which_order
from kefu_graphs.middleware.staff import YieldToStaff
from kefu_graphs.middleware.visitors import Visitors
from kefu_graphs.nodes.hooks import Decider, Hook
from kefu_graphs.replies.settings import ReplyMode
from kefu_graphs.strategies import Prompt, Strategy, make_strategy
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.errors import SettingsError
from kefu_tools.examples import worked_examples, worked_orders

if TYPE_CHECKING:
    from kefu_graphs.middleware.langchain.stack import MiddlewareStack

_ROUTED = ("router", "auto")


def middleware_stack(middleware: Sequence[Any]) -> "MiddlewareStack | None":
    """None if there is no middleware, which saves importing `langchain.agents`."""
    if not middleware:
        return None
    if not isinstance(middleware, list | tuple):
        raise SettingsError("middleware must be a list of LangChain AgentMiddleware objects.")
    from kefu_graphs.middleware.langchain.stack import MiddlewareStack

    return MiddlewareStack(middleware)


def assemble_decider(
    home: Home,
    domain: Domain,
    model: BaseChatModel,
    tools: Toolset,
    own_strategy: Strategy | None,
    prompt: str | None,
    middleware: "MiddlewareStack | None",
) -> Decider:
    """The hooks run in the order of their list: first each `before_step`, and then each `wrap_step`."""
    settings = home.settings
    strategy = own_strategy or _named_strategy(settings.strategy, model, tools)
    is_embedded = _runs_embedded(settings, model)
    aids, mode = aids_in_use(settings, model, has_tools=bool(tools.names)), reply_mode(settings, model)
    role = role_text(home, tools, prompt=prompt, brief=is_embedded and bool(aids.examples))
    if mode != "composed" and not is_embedded:
        role = "\n".join([role, *writing_instructions(strategy, tools)])

    replies: ReplyCheck = WrittenReplies(_reviewer(settings, model) if mode == "reviewed" else None)
    if mode == "composed":
        replies = ComposedReplies(partial(ask_which_order, domain), brief=is_embedded)
    guide = None
    if is_embedded or any(dict(aids).values()):
        guide = Guide(aids, domain, worked_examples(), worked_orders(), is_embedded, mode == "composed")

    embedded = [each for each in (model if is_embedded else None, replies.reviewer) if isinstance(each, EmbeddedModel)]
    loader = None
    if embedded:
        first_call = partial(_read_prefix, home, model, role, strategy, tools, replies, guide) if is_embedded else None
        loader = ModelLoader([each.load for each in embedded], partial(_are_downloaded, embedded), first_call)

    first: Hook | None = PersonRequests(domain.classifier) if tools.get("hand_off") else None
    if settings.strategy == "router":
        first = Router(domain)
    elif settings.strategy == "auto":
        first = Router(domain, loader.is_ready if loader else lambda: True, model_is_strong=not is_embedded)

    shortcuts = Shortcuts(replies, guide.is_decided if guide else None)
    visitors = Visitors(Router(domain), settings.server.visitor_tokens_per_day)
    outer, inner = _middleware_hooks(middleware, replies)
    images = ImageFallback(may_see=not is_embedded)
    before = (YieldToStaff(), shortcuts, outer, first, visitors, loader)
    hooks = [hook for hook in (*before, replies, images, guide, inner) if hook]
    return Decider(own_strategy.name if own_strategy else settings.strategy, role, model, strategy, hooks)


def reply_mode(settings: Settings, model: BaseChatModel) -> ReplyMode:
    """The mode that is set, or else the one that suits the model."""
    if settings.replies.mode:
        return settings.replies.mode
    if isinstance(model, EmbeddedModel):
        writes_freely = settings.aids.render is False or settings.strategy == "cot"
        return "checked" if writes_freely else "composed"
    if _plays_a_script(model) and settings.replies.reviewer is None:
        return "checked"
    return "reviewed"


def _plays_a_script(model: BaseChatModel) -> bool:
    """`ScriptedModel` declares it, and LangChain's fakes say so in their type. Such a model could review nothing."""
    model = getattr(model, "bound", model)
    return getattr(model, "plays_a_script", False) or "fake" in getattr(model, "_llm_type", "")


def _named_strategy(name: str, model: BaseChatModel, tools: Toolset) -> Strategy:
    """Under `router` and `auto`, whatever the model does is function calling."""
    if name in ("tools", "auto"):
        try:
            model.bind_tools([tools.schema(tool) for tool in tools.names])
        except (NotImplementedError, AttributeError):
            raise SettingsError(f"{type(model).__name__} has no function calling. Use strategy='react'.") from None
    return make_strategy("tools" if name in _ROUTED else name)


def _runs_embedded(settings: Settings, model: BaseChatModel) -> bool:
    return isinstance(model, EmbeddedModel) and settings.strategy != "router"


def aids_in_use(settings: Settings, model: BaseChatModel, *, has_tools: bool) -> Aids:
    """An aid that is not set is on for the embedded model, except `render`.

    No other model takes a grammar, and with no tools only a grammar applies.
    """
    is_embedded = _runs_embedded(settings, model)
    defaults = {"examples": is_embedded, "shortlist": is_embedded, "grammar": is_embedded, "render": False}
    chosen = Aids(**(defaults | settings.aids.model_dump(exclude_none=True)))
    grammar = chosen.grammar and is_embedded
    return chosen.model_copy(update={"grammar": grammar}) if has_tools else Aids(grammar=grammar)


def _reviewer(settings: Settings, model: BaseChatModel) -> BaseChatModel:
    reviewer = settings.replies.reviewer
    if reviewer is None:
        return model
    if isinstance(reviewer, str):
        return load_model(settings.model_copy(update={"model": reviewer}))
    return hardened(reviewer, settings)


def _are_downloaded(models: Sequence[EmbeddedModel]) -> bool:
    return all(model.describe().path for model in models)


def _read_prefix(
    home: Home,
    model: BaseChatModel,
    role: str,
    strategy: Strategy,
    tools: Toolset,
    replies: ReplyCheck,
    guide: Guide | None,
) -> None:
    """Have the embedded model read the part of the prompt that is the same for every customer, and keep it on disk."""
    assert guide
    schemas = [tools.schema(name) for name in tools.names]
    with home.store.wording.in_use():
        prompt = replies.adapt_prompt(Prompt(model, SystemMessage(role), schemas, [[HumanMessage("Hello")]]))
        prompt = guide.with_fixed_part(prompt, strategy, tools)
        runnable, given = strategy.build(replace(prompt, options={**prompt.options, "grammar": 'root ::= "done"'}))
    runnable.invoke(given)


def _middleware_hooks(stack: "MiddlewareStack | None", replies: ReplyCheck) -> tuple[Hook | None, Hook | None]:
    if stack is None:
        return None, None
    from kefu_graphs.middleware.langchain.hooks import InnerMiddleware, OuterMiddleware

    return OuterMiddleware(stack, replies), InnerMiddleware(stack)
