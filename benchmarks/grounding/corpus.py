"""Labelled replies, each with evidence from the demo shop's real tools."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from langchain_core.tools import StructuredTool

from kefu.home import Home
from kefu.settings import load_settings
from kefu.tools import assemble_tools
from kefu_graphs.outcomes import Receipt
from kefu_graphs.replies.evidence import Evidence
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.results import Caller, Result, acting_for
from kefu_tools.contract.user_tools import run_tool
from kefu_tools.language import BUILT_IN, Language, built_in, detect_language
from kefu_tools.products.demo import vary_laptop_c

NOW = datetime.fromisoformat("2026-06-29T14:30:00+08:00")
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    situation: str
    language: Language
    is_right: bool
    written: str
    reply: str
    evidence: Evidence


def _load(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _run_own_tool(output: object, caller: Caller) -> Result:
    tool = StructuredTool.from_function(lambda: output, name="look_up", description="A user's own tool.")
    with acting_for(caller):
        return run_tool(tool, {}, "call")


def _play(situation: dict[str, Any], language: Language, home: Home) -> Evidence:
    caller = Caller("c1001", language, language, home.store.now())
    tools = {tool.name: tool for tool in assemble_tools(home, ()) if isinstance(tool, ShopTool)}
    results, receipts = [], []
    for name, written in situation.get("calls", ()):
        args = {key: value[language] if isinstance(value, dict) else value for key, value in written.items()}
        result = tools[name].function(caller, **args)
        if situation.get("confirmed") and result.proposal and (commit := tools[name].commit):
            result = commit(caller, result.proposal.model_copy(update={"args": args}))
            receipts.append(Receipt(tool=name, args=args, result=result))
        results.append(result)
    if "own_tool" in situation:
        results.append(_run_own_tool(situation["own_tool"][language], caller))
    if situation.get("outage"):
        results.append(Result(outcome="unavailable"))
    return Evidence(results, [situation["said"][language]], caller.now, receipts=receipts)


def _open_home(folder: Path) -> Home:
    return Home(load_settings(home=folder, now=NOW, database_url=None, knowledge={"embeddings": "none"}))


@cache
def situations() -> dict[tuple[str, Language], Evidence]:
    found = {}
    with TemporaryDirectory() as folder, _open_home(Path(folder, "shared")) as shared:
        for name, situation in _load(_FOLDER / "situations.yaml").items():
            for language in BUILT_IN:
                if not situation.keys() & {"confirmed", "variation"}:
                    found[name, language] = _play(situation, language, shared)
                    continue
                with _open_home(Path(folder, name + language)) as changed:
                    if "variation" in situation:
                        vary_laptop_c(changed.catalog, situation["variation"])
                    found[name, language] = _play(situation, language, changed)
    return found


def cases(*files: str) -> Iterator[Case]:
    """Those of the named files in `replies`. There, `RF…` stands for the id that a tool made."""
    for file in files:
        for name, labelled in _load(_FOLDER / "replies" / f"{file}.yaml").items():
            for label, written in ((label, reply) for label, replies in labelled.items() for reply in replies):
                language = built_in(detect_language(written, "en"))
                evidence, reply = situations()[name, language], written
                for source in (source for result in evidence.given for source in result.sources):
                    reply = reply.replace(f"{source.ref[:2]}…", source.ref)
                yield Case(name, language, label == "right", written, reply, evidence)
