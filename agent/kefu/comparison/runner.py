"""`compare`: every contender on every model and scenario."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from pydantic import TypeAdapter, ValidationError

from kefu.comparison.contenders import ROUTER, Contender, parse_contenders
from kefu.comparison.jobs import Bench, Progress
from kefu.comparison.loading import load_scenarios, sample, select
from kefu.comparison.report import Comparison
from kefu.comparison.run_log import RunLog
from kefu.comparison.scenario import Scenario
from kefu.comparison.shops import CARRIED_OVER, overlaid
from kefu.comparison.subjects import Subject
from kefu.comparison.summary import Prices
from kefu.settings import Settings, load_settings
from kefu_tools.contract.errors import SettingsError
from kefu_tools.shop.settings import ShopSettings

Model = str | BaseChatModel


def _subjects(models: Model | Sequence[Model], settings: Settings, temperature: float | None) -> list[Subject]:
    named: Sequence[Model | None] = [models] if isinstance(models, str | BaseChatModel) else models or [None]
    subjects = [Subject(model, settings, temperature) for model in named]
    if len({subject.name for subject in subjects}) < len(subjects):
        raise SettingsError("Two of the models have the same name. Give each LangChain model a `name` of its own.")
    return subjects


def _scenarios(given: str | Path | Sequence[str | Path | Scenario] | None) -> list[Scenario]:
    if given is None:
        return load_scenarios()
    entries = [given] if isinstance(given, str | Path) else given
    paths = [entry for entry in entries if not isinstance(entry, Scenario)]
    return [entry for entry in entries if isinstance(entry, Scenario)] + (load_scenarios(*paths) if paths else [])


def _prices(given: Prices | None) -> Prices:
    try:
        return TypeAdapter[Prices](Prices).validate_python(given or {})
    except ValidationError:
        raise SettingsError("prices must be a Price(input=, output=), or a dict of them by model.") from None


def _settings(given: Mapping[str, Any], seconds: float | None) -> Settings:
    cap = {"limits": {**given.get("limits", {}), "turn_seconds": seconds}} if seconds else {}
    settings = load_settings(**{**given, **cap})
    if unused := sorted(set(given) - {*CARRIED_OVER, "home", "model", "shop"}):
        advice = "Its runs are cut off from your shop. kefu test plays on all of your settings."
        warnings.warn(f"compare does not use these settings: {', '.join(unused)}. {advice}", stacklevel=3)
    return settings


def _in_shop(scenario: Scenario, given: Mapping[str, Any]) -> Scenario:
    """The scenario with the `shop` settings that were passed, wherever it has none of its own."""
    if not given.get("shop"):
        return scenario
    settings = overlaid(ShopSettings.model_validate(given["shop"]), scenario.shop.settings)
    return scenario.model_copy(update={"shop": scenario.shop.model_copy(update={"settings": settings})})


def compare(
    contenders: str | Sequence[str] = ("tools", "react"),
    *,
    models: Model | Sequence[Model] = (),
    scenarios: str | Path | Sequence[str | Path | Scenario] | None = None,
    split: str | Sequence[str] = (),
    language: str | Sequence[str] = (),
    kind: str | Sequence[str] = (),
    needs: str | Sequence[str] = (),
    ids: str | Sequence[str] = (),
    limit: int | None = None,
    seed: int = 0,
    trials: int = 1,
    temperature: float | None = None,
    seconds: float | None = None,
    concurrency: int | None = None,
    prices: Prices | None = None,
    out: str | Path | None = None,
    fresh: bool = False,
    tools: Sequence[BaseTool] = (),
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    command: str = "",
) -> Comparison:
    """Run each contender on each model and scenario, and judge the runs.

    models: names or LangChain chat models. By default, the configured model.
    scenarios: files, folders, or a list from `load_scenarios`. By default, those that kefu ships.
    limit, seed: a subset of that size, spread over languages and kinds.
    seconds: a run's time cap. By default, `limits.turn_seconds`.
    out: a folder for the runs and the report. Runs already there are not repeated unless `fresh`, and the
        report covers them all.
    tools, settings: as for `Agent`. A setting that a comparison cannot use gets a warning.
    command: recorded with each run, for whoever wants to repeat it.
    """
    for name, value in {"limit": limit, "trials": trials, "seconds": seconds, "concurrency": concurrency}.items():
        if value is not None and not value > 0:
            raise SettingsError(f"{name} must be above 0.")
    field = parse_contenders([contenders] if isinstance(contenders, str) else list(contenders))
    configured = _settings(settings or {}, seconds)
    loaded, prices = [_in_shop(each, settings or {}) for each in _scenarios(scenarios)], _prices(prices)
    chosen = sample(select(loaded, split=split, language=language, kind=kind, needs=needs, id=ids), limit, seed)
    log = RunLog(Path(out) if out else None)
    log.rejudge(loaded)
    bench = Bench(configured, tools, log, trials, concurrency, command)
    with_model = [contender for contender in field if contender.base != ROUTER]
    subjects, no_model = (
        _subjects(models, bench.settings, temperature) if with_model else [],
        Subject.none(bench.settings),
    )
    entries = [*product(subjects, with_model), *((no_model, each) for each in field if each.base == ROUTER)]
    jobs = [job for subject, each in entries for job in bench.plan(subject, each, sample(chosen, each.limit, seed))]
    routed = {job.run.scenario.id for job in jobs if job.run.contender == ROUTER}
    unrouted = {job.run.scenario.id: job.run.scenario for job in jobs if job.run.scenario.id not in routed}
    jobs += bench.plan(no_model, Contender(ROUTER), list(unrouted.values()), floor=True)
    done = {} if fresh else log.latest()
    bench.play([job for job in jobs if not job.is_done_by(done.get(job.run.key))], progress or (lambda *_: None))
    comparison = Comparison(log.current(), prices, asked={job.run.key for job in jobs})
    if out:
        comparison.save(out)
    return comparison
