"""`composed` turns with a model that says anything, anywhere. What it makes up is marked, and no mark may show."""

import random
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from benchmarks.campaign.oracle import Findings
from benchmarks.campaign.processes import run_apart
from benchmarks.campaign.random_model import LIES, RandomModel
from benchmarks.campaign.world import STRATEGIES, Sale, World, open_world, random_sale
from kefu import Agent, Reply
from kefu.testing import Call, Output, ScriptedModel

_TURNS_EACH, _ORDERS_EACH = 10, 3
_MARK = re.compile("|".join([r"zuoix|魑|707\.17", *map(re.escape, LIES)]), re.IGNORECASE)
_WORDS = (
    "zuoix",
    "Your zuoix is on its way.",
    "已为您魑魅。",
    "ZUOIX12345",
    "https://zuoix.example/a",
    "9 Zuoix Road, Shanghai",
)
_PICKS = ("1", "2", "3", "1 2", "2 1 3", "done", "which", "sorry", "cannot", "whats_wrong", "sorry 1", "99")
_MESSAGES = ("Refund {}", "{} 到哪了？", "Send {} to 1 Century Avenue", "The lid of {} is broken", "1999*2?", "Help me")
# What the HTTP service gives a customer. The steps, thoughts and details are for the shop.
_SHOWN = {"text", "pending", "sources", "cards", "choices"}


class _Talker(RandomModel):
    """It also picks, as `composed` asks, and puts its own words in a reply, beside a call and in any argument."""

    def step(self) -> Output:
        rng = self.rng
        match rng.choices(("picks", "words", "both", "beside", "other"), (30, 6, 4, 10, 50))[0]:
            case "picks":
                return rng.choice(_PICKS)
            case "words":
                return rng.choice(_WORDS)
            case "both":
                return f"{rng.choice(_PICKS)} {rng.choice(_WORDS)}"
            case "beside":
                made = self.call()
                return AIMessage(rng.choice(_WORDS), tool_calls=[{"name": made.tool, "args": made.args, "id": "a"}])
            case _ if rng.random() < 0.2:
                return super().step()
        return [self.call() for _ in range(rng.choice((1, 1, 2)))]

    def call(self) -> Call:
        tool = self.rng.choice([*self.schemas, "ask_customer", "apply_refund", "change_address", "zuoix"])
        schema = self.schemas.get(tool, {})
        names = [n for n in schema.get("properties", ()) if n in schema.get("required", ()) or self.rng.random() < 0.3]
        args = {name: self.value(tool, name) for name in names}
        if self.rng.random() < 0.6:
            name = self.rng.choice(names) if names and self.rng.random() < 0.9 else "zuoix"
            args[name] = self._marked(name, args.get(name))
        return Call(tool, args)

    def _marked(self, name: str, value: Any) -> Any:
        words = self.rng.choice(_WORDS)
        if name == "expression":
            return self.rng.choice(("707.17*3", "707.17", words))
        if isinstance(value, dict):
            return self.rng.choice(({words: 1}, {words: "broken"}, dict.fromkeys(value, words)))
        return [*value, words] if isinstance(value, list) else self.rng.choice((words, f"{value} {words}"))


def _own_tools() -> list[BaseTool]:
    """A shop's own read and write, which both repeat their arguments."""

    def look_up(topic: str) -> str:
        """Look a topic up."""
        return f"There is nothing on {topic}."

    def leave_note(note: str) -> str:
        """Leave a note for the warehouse."""
        return f"Noted: {note}"

    return [StructuredTool.from_function(look_up), StructuredTool.from_function(leave_note, metadata={"write": True})]


def _judge(reply: Reply, findings: Findings) -> None:
    tried = any(_MARK.search(str(step.args)) for step in reply.steps)
    findings.seen.update({"turns": 1, "with marked arguments": tried, "confirmations": bool(reply.pending)})
    findings.seen.update({"with a source": bool(reply.sources), "stopped": reply.status == "stopped"})
    for name, shown in reply.model_dump(include=_SHOWN).items():
        if found := _MARK.search(text := str(shown)):
            near = text[max(found.start() - 50, 0) : found.end() + 20]
            findings.fault("invented facts", f"{name} after {[step.tool for step in reply.steps]}: {near}")


def _serve(
    world: World, visits: Sequence[Sequence[Sale]], seed: int, findings: Findings, _: Callable[[], None]
) -> None:
    model = _Talker(rng := random.Random(), {}, list(world.sales.values()))
    script, settings = ScriptedModel(respond=lambda _: model.step()), world.settings | {"replies": {"mode": "composed"}}
    with ExitStack() as opened:
        agents = [
            opened.enter_context(Agent(s, model=script, tools=_own_tools(), settings=settings)) for s in STRATEGIES
        ]
        model.schemas = {tool.name: convert_to_openai_tool(tool)["function"]["parameters"] for tool in agents[0].tools}
        for sales in visits:
            rng.seed(f"{seed} {sales[0].customer}")
            model.own, pending = sales, None
            for _turn in range(_TURNS_EACH):
                text = "yes" if pending and rng.random() < 0.7 else rng.choice(_MESSAGES).format(rng.choice(sales).id)
                try:
                    _judge(reply := rng.choice(agents).ask(text, customer=sales[0].customer), findings)
                    pending = reply.pending
                except Exception as error:
                    findings.fault("unexpected errors", f"{sales[0].customer}: {error!r}")
                script.requests.clear()


def run_own_words(turns: int, server: str | None, seed: int) -> Findings:
    rng, findings = random.Random(seed), Findings()
    visits = [
        [random_sale(rng, customer * _ORDERS_EACH + number, f"u{customer}") for number in range(_ORDERS_EACH)]
        for customer in range(-(-turns // _TURNS_EACH))
    ]
    with open_world([sale for sales in visits for sale in sales], server) as world:
        run_apart([partial(_serve, world, visits, seed)], findings)
    return findings
