"""Putting a home, a model and tools together as a graph."""

from functools import cache, partial
from typing import TYPE_CHECKING

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool

from kefu.home import Home
from kefu.models.embedded import EmbeddedModel
from kefu.settings import Settings
from kefu_graphs.nodes.model import ModelNode
from kefu_graphs.replies.checker import Checker
from kefu_graphs.small_model.aids import Aids
from kefu_graphs.strategies import make_strategy
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.declare import Example
from kefu_tools.examples import built_in_examples
from kefu_tools.language import detect_language
from kefu_tools.orders.references import described, numbered

if TYPE_CHECKING:
    from kefu_graphs.small_model.library import Library

# A small model is not led to these, since one call of search_products does their work too.
_REACHED_BY_SEARCH = {"read_product", "get_offer"}


def _own_examples(tool: BaseTool) -> list[Example]:
    """A user's tool is found by the messages in its `metadata["examples"]`, or else by its description."""
    texts = (tool.metadata or {}).get("examples") or [tool.description]
    thought = f"This needs {tool.name}."
    return [Example(tool.name, detect_language(text, "en"), text, thought, tool.name) for text in texts]


_libraries: dict[str, "Library"] = {}


def _library(settings: Settings, tools: Toolset) -> "Library":
    from kefu_graphs.small_model.library import Library
    from kefu_tools.knowledge.embeddings import load_embedder

    examples = built_in_examples()
    covered = {example.tool for example in examples} | _REACHED_BY_SEARCH
    examples += [example for tool in tools if tool.name not in covered for example in _own_examples(tool)]
    key = repr((settings.knowledge.embeddings, examples))
    if key not in _libraries:
        embedder = load_embedder(settings.knowledge.embeddings)
        _libraries[key] = Library(examples, embedder, settings.embedded.cache_folder / "examples")
    return _libraries[key]


def assemble_model_node(home: Home, model: BaseChatModel, tools: Toolset) -> ModelNode:
    settings, strategy = home.settings, make_strategy(home.settings.strategy, model, tools)
    local = model if isinstance(model, EmbeddedModel) else None
    chosen = {name: bool(local) if on is None else on for name, on in settings.aids}
    if not tools.names:
        chosen |= {"examples": False, "shortlist": False, "render": False}
    if not (local or any(chosen.values())):
        return ModelNode(strategy, Checker())
    from kefu_graphs.small_model.coach import Coach
    from kefu_graphs.small_model.parts import References

    library = cache(partial(_library, settings, tools))

    def load() -> None:
        if local:
            local.load()
        if tools.names and any(chosen.values()):
            library()

    references = References(partial(numbered, home.store), partial(described, home.store))
    return ModelNode(strategy, Checker(), Coach(Aids(**chosen), local is not None, library, references), load)
