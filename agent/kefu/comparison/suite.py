"""`run_tests`: play scenarios on this shop's own agent."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kefu.comparison.conversation import Conversation
from kefu.comparison.judge import Failure
from kefu.comparison.loading import load_scenarios, select
from kefu.comparison.runs import NO_MODEL, ScenarioRun
from kefu.comparison.scenario import Scenario
from kefu.comparison.scratch import ScratchShops
from kefu_tools.contract.errors import DataError


def run_tests(
    *paths: str | Path,
    ids: str | Sequence[str] = (),
    on_run: Callable[[ScenarioRun], object] | None = None,
    **arguments: Any,
) -> list[ScenarioRun]:
    """Play each scenario on the shop's own settings, articles, tools and model. Nothing of the shop's is changed.

    Args:
        paths: YAML files, or folders of them.
        ids: Only the scenarios with these ids, which may hold `*`.
        on_run: Called with each run as it finishes.
        arguments: `Agent`'s, such as `home`. They go to the function that the `agent` setting names.

    Returns:
        A run for each scenario. One that has not `passed` lists its `failures`, and can `explain()` them.

    Raises:
        DataError: A file cannot be read, or is no list of scenarios.
        SettingsError: There is no shop, or its agent cannot be made.
    """
    if not paths:
        raise DataError("Name a file or a folder of scenarios.")
    scenarios, runs = select(load_scenarios(*paths), id=ids), []
    with TemporaryDirectory(prefix="kefu-test-") as folder, closing(ScratchShops(Path(folder))) as shops:
        for scenario in scenarios:
            runs.append(_play(scenario, shops, arguments))
            if on_run:
                on_run(runs[-1])
    return runs


def _play(scenario: Scenario, shops: ScratchShops, arguments: dict[str, Any]) -> ScenarioRun:
    with shops.open(scenario, **arguments) as (agent, sandbox):
        agent.warm_up(wait=True)  # Or the router and a search by words would stand in for models that are loading.
        outcome = Conversation(scenario, agent, agent.shop).play(float("inf"))
    model = next((reply.model for reply in outcome.replies() if reply.model), NO_MODEL)
    run = ScenarioRun(model=model, contender=agent.settings.strategy, setup="", script="", scenario=scenario)
    run = run.judged(scenario, outcome)
    not_run = [_not_run(name) for name in dict.fromkeys(sandbox.not_run)]
    return run.model_copy(update={"failures": (*not_run, *run.failures)})


def _not_run(tool: str) -> Failure:
    advice = "Set `write` in its metadata, or give the scenario's `results` an answer for it"
    return Failure(cause="tool not run", detail=f"{tool} does not say whether it writes. {advice}")
