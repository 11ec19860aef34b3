"""Putting the model node together from the settings: the strategy, the kind of reply, the router and the aids."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from langchain_core.runnables import Runnable

from kefu.home import Home
from kefu.models.embedded import EmbeddedModel
from kefu.models.load import hardened, load_model
from kefu.settings import Settings
from kefu_graphs.nodes.model import ModelNode
from kefu_graphs.nodes.replying import ComposedReplies, Replies, WrittenReplies
from kefu_graphs.replies.checker import Checker
from kefu_graphs.replies.composed import Composer
from kefu_graphs.replies.settings import ReplyMode
from kefu_graphs.run import Run
from kefu_graphs.small_model.aids import Aids
from kefu_graphs.strategies import Request, Strategy, make_strategy
from kefu_graphs.toolset import Toolset
from kefu_graphs.waiting.background import start
from kefu_graphs.waiting.waiter import run_blocking
from kefu_tools.contract.errors import KefuError
from kefu_tools.language import Phrasebook

_say = Phrasebook(Path(__file__).parent / "wording")
_PLAYS_A_SCRIPT = ("kefu.testing", "langchain_core.language_models.fake", "langchain_community.chat_models.fake")


def for_customers(settings: Settings) -> str:
    """The strategy of `chat` and `serve`: the one that was set, or else `auto` on the embedded model."""
    if "strategy" in settings.model_fields_set or not isinstance(load_model(settings), EmbeddedModel):
        return settings.strategy
    return "auto"


def reply_mode(settings: Settings, model: BaseChatModel) -> ReplyMode:
    if settings.replies.mode:
        return settings.replies.mode
    if isinstance(model, EmbeddedModel):
        return "checked" if settings.aids.render is False or settings.strategy == "cot" else "composed"
    is_scripted = any(
        kind.__module__.startswith(_PLAYS_A_SCRIPT) for kind in type(getattr(model, "bound", model)).__mro__
    )
    return "checked" if is_scripted and settings.replies.reviewer is None else "reviewed"


def _reviewer(settings: Settings, model: BaseChatModel) -> BaseChatModel:
    if isinstance(named := settings.replies.reviewer, str):
        return load_model(settings.model_copy(update={"model": named}))
    return hardened(named, settings) if named else model


def _role(settings: Settings, tools: Toolset, *, brief: bool) -> str:
    shop = settings.shop
    who = _say("en", "role.brief" if brief else "role.who", shop=shop.name, tone=shop.tone)
    if not tools.names:
        return who
    lacking = [thing for name, thing in _say.entry("en", "role.without").items() if not tools.get(name)]
    parts = [who, "" if brief else _say("en", "role.rules")]
    parts.append(_say("en", "role.cannot", things="; ".join([*lacking, *_say.entry("en", "role.never")])))
    parts.append(shop.instructions and _say("en", "role.instructions", instructions=shop.instructions.strip()))
    return "\n".join(filter(None, parts))


def _has_article(home: Home, run: Run, text: str) -> bool:
    return bool(home.knowledge.search(text, language=run.language))


async def _ask_briefly(model: Runnable[Any, Any], given: Any, **_: str) -> Any:
    return model.invoke(given)


def _read_prefix(strategy: Strategy, request: Request) -> None:
    options = {**request.options, "grammar": 'root ::= "done"'}
    run_blocking(strategy.ask(replace(request, options=options), _ask_briefly))


def _load_each(models: Sequence[EmbeddedModel]) -> None:
    for model in models:
        model.load()


def _in_background(*steps: Callable[[], object]) -> None:
    def work() -> None:
        try:
            for step in steps:
                step()
        except KefuError as error:  # The first turn that needs the model meets this again, and says so.
            logging.getLogger("kefu.models").warning("%s", error)

    start(work)


def assemble_model_node(home: Home, model: BaseChatModel, tools: Toolset) -> ModelNode:
    settings, routed = home.settings, home.settings.strategy in ("router", "auto")
    local = model if isinstance(model, EmbeddedModel) and settings.strategy != "router" else None
    strategy = make_strategy("tools" if routed else settings.strategy, model, tools)
    aids = Aids(**{name: bool(local) and name != "render" if on is None else on for name, on in settings.aids})
    if not tools.names:
        aids = Aids(grammar=aids.grammar)
    mode, guided = reply_mode(settings, model), bool(local or (tools.names and any(dict(aids).values())))
    role = _role(settings, tools, brief=bool(local and aids.examples))
    reviewer = _reviewer(settings, model) if mode == "reviewed" else None
    replies: Replies = WrittenReplies(Checker(reviewer))
    embedded = [each for each in (local, reviewer) if isinstance(each, EmbeddedModel)]
    if not (routed or guided or mode == "composed"):
        load_each = partial(_load_each, embedded) if embedded else None
        return ModelNode(settings.strategy, role, strategy, replies, load=load_each)

    # The classifier brings numpy with it.
    from kefu.classifier import Classifier
    from kefu_graphs.small_model.guide import Guide
    from kefu_graphs.small_model.reading import Reader
    from kefu_graphs.small_model.router import Router
    from kefu_tools.examples import worked_examples, worked_listing
    from kefu_tools.orders.references import CustomersOrders

    classifier = Classifier(home, tools)
    reader = Reader(classifier.library, CustomersOrders(home.store), partial(_has_article, home))
    composer = Composer(reader.ask_which)
    if mode == "composed":
        replies = ComposedReplies(composer, reader.records, brief=bool(local))
    guide = (
        Guide(aids, reader, worked_examples(), worked_listing(), bool(local), mode == "composed") if guided else None
    )
    loading = threading.Lock()

    def load(*, with_prefix: bool = False) -> None:
        with loading:
            _load_each(embedded)
            if guide:
                classifier.load()
            if local and guide and with_prefix:
                with home.store.wording.in_use():
                    request = replies.shown(Request(role, tools.names, [], "", [HumanMessage("Hello")]))
                    _read_prefix(strategy, guide.fixed_part(request, strategy, tools))

    def warm_up(wait: bool) -> None:
        if wait:
            load(with_prefix=True)
        else:
            classifier.answers_meanwhile = True
            _in_background(classifier.library, classifier.load, lambda: load(with_prefix=True))

    router = Router(reader, composer, only_if_sure=settings.strategy == "auto") if routed else None
    return ModelNode(settings.strategy, role, strategy, replies, router, guide, load, warm_up)
