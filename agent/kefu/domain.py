"""Put together what the router knows of one shop: the built-in intents as they apply to its tools, and its own."""

from functools import partial

from langchain_core.tools import BaseTool

from kefu.home import Home
from kefu_graphs.dialogue.classifier import IntentClassifier
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.intents import CLOSE, Intent, SlotRule
from kefu_tools.contract.user_tools import UserWrite
from kefu_tools.examples import training_examples
from kefu_tools.references import ShopReferences
from kefu_tools.shop.settings import RequestKind
from kefu_tools.subjects import SUBJECTS, built_in_intents


def domain_of(home: Home, tools: Toolset) -> Domain:
    kinds = {kind.name: kind for kind in home.store.settings.requests}
    intents = {intent.name: _as_it_applies(intent, tools, set(kinds)) for intent in built_in_intents()}
    known_kinds = {intent.arguments["kind"] for intent in built_in_intents() if intent.tool == "open_request"}
    known_tools = {intent.tool for intent in built_in_intents()}

    own = [_for_request(kind) for name, kind in kinds.items() if name not in known_kinds and tools.get("open_request")]
    own += [_for_tool(tool) for tool in tools if not _is_built_in(tool) and tool.name not in known_tools]
    intents |= {intent.name: intent for intent in own}

    slot_rules: dict[str, SlotRule] = {
        name: partial(rule, home.store)
        for subject in SUBJECTS
        for name, rule in subject.slots.items()
        if _is_built_in(tools.get(name))
    }
    cache = home.settings.embedded.cache_folder / "intents"
    classifier = IntentClassifier(training_examples, {intent.name: intent.examples for intent in own}, cache)
    knowledge = home.knowledge if tools.get("search_knowledge") else None
    return Domain(intents, slot_rules, classifier, ShopReferences(home.store, knowledge, home.taught))


def _is_built_in(tool: BaseTool | None) -> bool:
    return isinstance(tool, ShopTool) and not isinstance(tool, UserWrite)


def _as_it_applies(intent: Intent, tools: Toolset, request_kinds: set[str]) -> Intent:
    """Where the shop cannot do what the intent asks, the agent looks for an article on it, and otherwise says so."""
    also = tuple(name for name in intent.also if tools.get(name))
    lacks_tool = intent.tool is not None and tools.get(intent.tool) is None
    lacks_kind = intent.tool == "open_request" and intent.arguments["kind"] not in request_kinds
    if not lacks_tool and not lacks_kind:
        return intent.model_copy(update={"also": also})
    if intent.look_first and tools.get("query_logistics"):
        return Intent(
            name=intent.name, subject=intent.subject, tool="query_logistics", order_states=intent.order_states
        )
    phrase = intent.phrase if intent.article or intent.phrase == "shop_only" else "cannot"
    if tools.get("search_knowledge") and phrase != "shop_only":
        return Intent(name=intent.name, subject=intent.subject, tool="search_knowledge", article=CLOSE, phrase=phrase)
    return Intent(name=intent.name, subject=intent.subject, phrase=phrase)


def _for_request(kind: RequestKind) -> Intent:
    """A shop's own kind of request is found by its description and its name."""
    return Intent(
        name=f"request {kind.name}",
        tool="open_request",
        arguments={"kind": kind.name},
        examples=(kind.description, kind.name.replace("_", " ")),
        label=kind.description,
    )


def _for_tool(tool: BaseTool) -> Intent:
    """A user's tool is found by the `examples` in its metadata, and by its description and its name."""
    metadata, name = tool.metadata or {}, tool.name.replace("_", " ")
    examples = [text.replace("[", "").replace("]", "") for text in metadata.get("examples", ())]
    return Intent(
        name=f"tool {tool.name}",
        tool=tool.name,
        examples=(*examples, tool.description, name),
        label=metadata.get("label", name.capitalize()),
    )
