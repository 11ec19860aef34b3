"""The example classifier for one shop: the built-in intents as they apply to its tools, and those of its own."""

import threading
from functools import cached_property

from kefu.home import Home
from kefu_graphs.middleware.small_model.library import Library
from kefu_graphs.toolset import Toolset
from kefu_tools.contract.intents import Intent
from kefu_tools.examples import built_in_intents
from kefu_tools.knowledge.embeddings import load_embedder

# A small model is not led to these: search_products does the work of two, and a question is a composed reply.
_NEEDLESS = {"read_product", "get_offer", "ask_customer"}
_libraries: dict[tuple[str, str], Library] = {}


def _applied(intent: Intent, tools: Toolset, kinds: dict[str, tuple[str, ...]]) -> Intent:
    """Where the shop cannot do what the intent asks, the agent is to say so."""
    update: dict[str, object] = {"also": tuple(name for name in intent.also if tools.get(name))}
    is_request = intent.call == "open_request"
    if (intent.call and not tools.get(intent.call)) or (is_request and intent.args["kind"] not in kinds):
        update |= {"call": None, "args": {}, "say": ("cannot",), "prefers": (), "routine": False}
    elif tools.withheld & set(intent.also):
        update |= {"say": ("cannot",), "prefers": ()}
    elif is_request:
        update["keys"] = kinds[intent.args["kind"]]
    return intent.model_copy(update=update)


def intents_of(home: Home, tools: Toolset) -> list[Intent]:
    """A shop's own kind of request is found by its description, and a user's tool by its examples or description."""
    requests, intents = home.store.settings.requests, built_in_intents()
    names, covered = {intent.name for intent in intents}, {name for intent in intents for name in intent.tools}
    intents += [
        Intent(
            name=kind.name,
            messages=(kind.description, kind.name.replace("_", " ")),
            call="open_request",
            args={"kind": kind.name},
        )
        for kind in requests
        if kind.name not in {intent.args.get("kind") for intent in intents if intent.call == "open_request"}
    ]
    for tool in tools:
        if tool.name not in covered | _NEEDLESS:
            examples = (tool.metadata or {}).get("examples") or [tool.description]
            messages = tuple(text.replace("[", "").replace("]", "") for text in examples)
            intents.append(Intent(name=tool.name + "_" * (tool.name in names), messages=messages, call=tool.name))
    return [_applied(intent, tools, {kind.name: tuple(kind.fields) for kind in requests}) for intent in intents]


class Classifier:
    """With `answers_meanwhile`, it goes by wording alone until `load` has fetched the embedding model."""

    def __init__(self, home: Home, tools: Toolset) -> None:
        self.answers_meanwhile = False
        self._intents = intents_of(home, tools)
        self._settings = home.settings
        self._loaded: Library | None = None
        self._loading = threading.Lock()

    def load(self) -> Library:
        with self._loading:
            self._loaded = self._loaded or self._with(self._settings.knowledge.embeddings)
            return self._loaded

    def library(self) -> Library:
        return self._loaded or (self._with("none") if self.answers_meanwhile else self.load())

    def _with(self, embeddings: str) -> Library:
        if (key := (embeddings, self._key)) not in _libraries:
            folder = self._settings.embedded.cache_folder / "examples"
            _libraries[key] = Library(self._intents, load_embedder(embeddings), folder)
        return _libraries[key]

    @cached_property
    def _key(self) -> str:
        return repr(self._intents)
