"""What to train on: data sets named on the command line, or listed in a TOML file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.evaluate.datasets import Dataset, load_dataset
from tempqa.files import read_toml
from tempqa.weights import fingerprint

_KEYS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("file", "ids", "except_ids", "kb", "as_of"), str),
    **{"sample": int, "weight": (int, float)},
}


@dataclass(frozen=True)
class Source:
    dataset: Dataset
    #: These two are None where the command's own apply.
    kb: str | None = None
    as_of: str | None = None
    weight: float = 1.0


@dataclass(frozen=True)
class Plan:
    sources: tuple[Source, ...]
    #: Files of questions with their relations. With none, the wordings in use are kept.
    wordings: tuple[Path, ...] = ()


def read_plan(names: Sequence[str], ids: str | None, warn: Callable[[str], None]) -> Plan:
    sources, wordings = [], list[Path]()
    for name in names:
        if not name.endswith(".toml"):
            sources.append(Source(load_dataset(name, ids, warn)))
            continue
        table, folder = read_toml(Path(name)), Path(name).parent
        files, sets = table.pop("wordings", []), table.pop("questions", [])
        is_listed = isinstance(files, list) and all(isinstance(file, str) for file in files)
        if table or not (is_listed and sets and isinstance(sets, list)):
            raise InputError(f"{name} must have [[questions]], and may have a list of wordings.")
        wordings += [folder / file for file in files]
        sources += [_source(name, entry, folder) for entry in sets]
    return Plan(tuple(sources), tuple(wordings))


def _source(name: str, entry: Any, folder: Path) -> Source:
    if not isinstance(entry, dict) or "file" not in entry:
        raise InputError(f"{name}: each of the [[questions]] needs a file.")
    for key, value in entry.items():
        if key not in _KEYS:
            raise InputError(f"{name}: unknown key {key!r}. The keys are: {', '.join(_KEYS)}.")
        if not isinstance(value, _KEYS[key]) or (isinstance(value, int | float) and not value > 0):
            raise InputError(f"{name}: {key} must be {'text' if _KEYS[key] is str else 'over 0'}.")

    def beside(key: str) -> str | None:
        """A path is relative to the plan. Anything else, such as a list of ids, stays as it is."""
        value: str | None = entry.get(key)
        is_path = value and (folder / value.partition("#")[0]).exists()
        return str(folder / value) if value and is_path else value

    dataset = load_dataset(beside("file") or "", beside("ids"))
    examples = list(dataset.examples)
    if "except_ids" in entry:
        barred = {
            example.id for example in load_dataset(dataset.path, beside("except_ids")).examples
        }
        examples = [example for example in examples if example.id not in barred]
    examples.sort(key=lambda example: fingerprint(example.question))  # a fixed, fair sample
    dataset = replace(dataset, examples=tuple(examples[: entry.get("sample")]))
    return Source(dataset, beside("kb"), entry.get("as_of"), entry.get("weight", 1.0))
