"""Read scenario files, and choose among their scenarios."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from kefu.comparison.scenario import Scenario
from kefu_tools.contract.errors import DataError, SettingsError

# The `dev` split is for tuning. The `test` split is for reporting: it was written without sight of the code, the
# examples or `dev`, and whoever tunes kefu must not read it.
SHIPPED = Path(__file__).parent / "scenarios"


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _value(node: yaml.Node, path: Path) -> Any:
    """Every scalar stays text until its field reads it: to YAML itself 0123 is 83, 14:30 is 870 and `no` is false."""
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, path) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    table: dict[str, Any] = {}
    for key, value in node.value:
        if str(key.value) in table:
            raise DataError(f"{path}, line {_line(key)}: `{key.value}` is given twice.")
        table[str(key.value)] = _value(value, path)
    return table


def _child(node: yaml.Node, part: str | int) -> yaml.Node | None:
    if isinstance(node, yaml.SequenceNode):
        return node.value[part] if isinstance(part, int) and part < len(node.value) else None
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for key, value in pairs if key.value == part), None)


def _explain(error: ValidationError, path: Path, entry: yaml.Node, root: yaml.Node) -> DataError:
    problems = error.errors()
    # A misspelt field is also a missing one, and the misspelling is the more useful to hear of.
    first = next((problem for problem in problems if problem["type"] == "extra_forbidden"), problems[0])
    place = first["loc"]
    node = root if place and not _child(entry, place[0]) and _child(root, place[0]) else entry
    for part in place:
        node = _child(node, part) or node
    causes = {"extra_forbidden": "there is no such field", "tuple_type": "should be a list, such as [a, b]"}
    cause = causes.get(first["type"], first["msg"].removeprefix("Value error, "))
    return DataError(f"{path}, line {_line(node)}: {'.'.join(map(str, place))}: {cause}.")


def _compose(path: Path) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(path.read_text(encoding="utf-8-sig"), yaml.BaseLoader)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.YAMLError as error:
        raise DataError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    return root


def _beside(path: Path, scenario: Scenario) -> Scenario:
    imports = {
        kind: tuple((path.parent / file).absolute() for file in files) for kind, files in scenario.shop.imports.items()
    }
    if missing := [file for files in imports.values() for file in files if not file.exists()]:
        raise DataError(f"{path}: {scenario.id} imports {missing[0]}, which does not exist.")
    return scenario.model_copy(update={"shop": scenario.shop.model_copy(update={"imports": imports})})


def _read(path: Path) -> Iterator[Scenario]:
    root = _compose(path)
    entries = _child(root, "scenarios") if root else None
    if root is None or not isinstance(entries, yaml.SequenceNode) or not entries.value:
        raise DataError(f"{path} has no `scenarios:` list.")
    defaults = _value(root, path)
    for entry, fields in zip(entries.value, defaults.pop("scenarios"), strict=True):
        if not isinstance(fields, dict):
            raise DataError(f"{path}, line {_line(entry)}: a scenario needs `id`, `messages` and `expect`.")
        try:
            yield _beside(path, Scenario.model_validate(defaults | fields))
        except ValidationError as error:
            raise _explain(error, path, entry, root) from None


def load_scenarios(*paths: str | Path) -> list[Scenario]:
    """The scenarios in these YAML files and folders, or else those that kefu ships."""
    found: dict[str, Scenario] = {}
    for path in map(Path, paths or [SHIPPED]):
        files = sorted([*path.glob("*.yaml"), *path.glob("*.yml")]) if path.is_dir() else [path]
        if not files:
            raise DataError(f"{path} holds no .yaml file.")
        for file in files:
            for scenario in _read(file):
                if found.setdefault(scenario.id, scenario) is not scenario:
                    raise DataError(f"{file}: the id {scenario.id} is used twice.")
    return list(found.values())


def select(scenarios: Sequence[Scenario], **wanted: str | Sequence[str]) -> list[Scenario]:
    """Those whose fields each match one of the wanted values, which may hold `*`."""
    chosen = list(scenarios)
    for field, given in wanted.items():
        patterns = [given] if isinstance(given, str) else given
        values = dict.fromkeys(getattr(scenario, field) for scenario in scenarios)
        for pattern in patterns:
            if not any(fnmatchcase(value, pattern) for value in values):
                known = "" if field == "id" else f" There are: {', '.join(values)}."
                raise SettingsError(f"No scenario has the {field} {pattern}.{known}")
        chosen = [s for s in chosen if not patterns or any(fnmatchcase(getattr(s, field), p) for p in patterns)]
    if not chosen:
        raise SettingsError("No scenario fits all of those choices.")
    return chosen


def sample(scenarios: Sequence[Scenario], limit: int | None, seed: int = 0) -> list[Scenario]:
    """A subset spread evenly over languages and kinds. With one seed, a smaller subset lies within a larger."""
    if limit is None:
        return list(scenarios)
    left = sorted(scenarios, key=lambda scenario: scenario.id)
    random.Random(seed).shuffle(left)
    taken: Counter[tuple[str, str]] = Counter()
    while len(left) > max(len(scenarios) - limit, 0):
        rarest = min(left, key=lambda s: (taken["", s.language], taken[s.kind, ""], taken[s.kind, s.language]))
        taken.update([("", rarest.language), (rarest.kind, ""), (rarest.kind, rarest.language)])
        left.remove(rarest)
    return [scenario for scenario in scenarios if scenario not in left]
