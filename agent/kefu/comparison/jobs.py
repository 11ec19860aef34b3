"""Plan a comparison's runs, and play those that are not on record."""

import platform
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache
from itertools import groupby, product
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain_core.tools import BaseTool

import kefu
import kefu_graphs
import kefu_tools
from kefu.agent import Agent
from kefu.assembly import aids_in_use, reply_mode
from kefu.comparison.contenders import ROUTER, Contender
from kefu.comparison.conversation import Conversation, Responder
from kefu.comparison.run_log import RunLog
from kefu.comparison.runs import ScenarioRun, digest, script_digest
from kefu.comparison.scenario import Scenario
from kefu.comparison.shops import Shops
from kefu.comparison.subjects import Subject
from kefu.settings import Settings
from kefu_graphs.replies.settings import ReplySettings

Progress = Callable[[int, int, ScenarioRun | None], None]
"""Called with how many runs are done, how many there are to do, and the one that has just finished."""

_HOSTED_CONCURRENCY = 4


@dataclass(frozen=True)
class Job:
    """`run` has all but its outcome."""

    subject: Subject
    contender: Contender
    run: ScenarioRun

    def is_done_by(self, old: ScenarioRun | None) -> bool:
        if old is None or old.obstacle or (old.floor and not self.run.floor):
            return False
        return (old.setup, old.script) == (self.run.setup, self.run.script)


@cache
def _prompts() -> str:
    """A digest of the prompts, the wording and the worked examples."""
    folders = [Path(kefu.__path__[0], "wording"), Path(kefu_graphs.__path__[0]), Path(kefu_tools.__path__[0])]
    files = [file for folder in folders for file in sorted(folder.rglob("*.toml"))]
    return digest([file.read_bytes() for file in files])


@cache
def _processor() -> str:
    """On Linux, `platform` does not know its name."""
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"^model name\s*: (.+)", info.read_text(), re.MULTILINE)
    return named[1] if named else platform.processor() or platform.machine()


def _help_given(agent: Agent) -> dict[str, object]:
    """A run's `aids` and `reply_mode`. A score cannot be read without them."""
    aids = dict(aids_in_use(agent.settings, agent.model, has_tools=bool(agent.tools)))
    return {"aids": tuple(name for name in aids if aids[name]), "reply_mode": reply_mode(agent.settings, agent.model)}


@dataclass(frozen=True)
class Bench:
    """What all the runs of a comparison share."""

    settings: Settings
    tools: Sequence[BaseTool]
    log: RunLog
    trials: int
    concurrency: int | None
    command: str

    def plan(
        self, subject: Subject, contender: Contender, scenarios: Sequence[Scenario], *, floor: bool = False
    ) -> Iterator[Job]:
        replies = self.settings.replies
        reviewer = getattr(replies.reviewer, "model_name", None) or replies.reviewer
        own = contender.aids(self.settings.aids), _prompts(), replies.mode, reviewer
        guidance = None if contender.is_stock else own
        limits = self.settings.limits.model_dump(exclude={"turn_seconds"})
        tools = [(tool.name, tool.description) for tool in self.tools]
        setup = digest(subject.identity, guidance, limits, self.settings.knowledge, tools)
        for trial, scenario in product(range(1, 2 if floor else self.trials + 1), scenarios):
            run = ScenarioRun(
                model=subject.name,
                contender=contender.name,
                trial=trial,
                setup=setup,
                script=script_digest(scenario),
                scripted=subject.scripted,
                floor=floor,
                command=self.command,
                processor=_processor(),
                scenario=scenario,
            )
            yield Job(subject, contender, run)

    def play(self, jobs: Sequence[Job], progress: Progress) -> None:
        jobs = list(self._runnable(jobs))
        with TemporaryDirectory(prefix="kefu-compare-") as folder:
            shops = Shops(Path(folder), self.settings, self.tools)
            for scenario in {job.run.scenario.id: job.run.scenario for job in jobs}.values():
                shops.prepare(scenario)
            asked = [job for job in jobs if not job.run.floor]
            progress(0, len(asked), None)
            for done, run in enumerate(self._finished(asked, shops), 1):
                progress(done, len(asked), run)
            for job in jobs:
                if job.run.floor:
                    self._play(job, shops)

    def _runnable(self, jobs: Sequence[Job]) -> Iterator[Job]:
        """A contender that cannot run is noted once for each split."""
        noted = {run.row for run in self.log.current() if run.unsupported}
        for job in jobs:
            if (obstacle := job.subject.obstacle(job.contender)) is None:
                yield job
            elif job.run.row not in noted:
                noted.add(job.run.row)
                self.log.add(job.run.model_copy(update={"unsupported": obstacle}))

    def _finished(self, jobs: Sequence[Job], shops: Shops) -> Iterator[ScenarioRun]:
        for subject in dict.fromkeys(job.subject for job in jobs):
            own = [job for job in jobs if job.subject is subject]
            workers = self.concurrency or (_HOSTED_CONCURRENCY if subject.is_hosted else 1)
            # The embedded model answers one call at a time, so the wait for it would count as latency.
            if subject.is_embedded or workers == 1:
                for _, alike in groupby(own, lambda job: job.contender):
                    yield from (self._play(job, shops, warm_up=not index) for index, job in enumerate(alike))
                continue
            pool = ThreadPoolExecutor(workers)
            try:
                yield from (
                    done.result() for done in as_completed([pool.submit(self._play, job, shops) for job in own])
                )
            finally:
                pool.shutdown(cancel_futures=True)

    def _play(self, job: Job, shops: Shops, *, warm_up: bool = False) -> ScenarioRun:
        """`warm_up` keeps the embedded model's first reading of a prompt, which takes minutes, out of the run."""
        scenario, contender, model, limits = job.run.scenario, job.contender, job.subject.chat, self.settings.limits
        chosen: dict[str, object] = (
            {} if contender.is_stock else {"strategy": contender.base, "aids": contender.aids(self.settings.aids)}
        )
        if contender.base == ROUTER:
            chosen["replies"] = ReplySettings(mode="composed")
        with shops.open(scenario, model, **chosen) as agent:
            responder: Responder = agent
            if contender.is_stock:
                from kefu.comparison.stock.agent import StockAgent

                responder = StockAgent(contender.base, model, agent.tools, agent.shop, limits, scenario.language)
            elif warm_up:
                agent.warm_up(wait=True)
            run = job.run.judged(scenario, Conversation(scenario, responder, agent.shop).play(limits.turn_seconds))
            if not contender.is_stock:
                run = run.model_copy(update=_help_given(agent))
        run = run.model_copy(update={"routine_read": shops.is_routine_read(scenario)})
        self.log.add(run)
        return run
