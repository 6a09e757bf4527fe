"""What to train on: data sets named on the command line, or listed in a TOML file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import read_toml
from tempqa.evaluation.questions.datasets import Dataset, load_dataset
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.questions.records import field, read_records, record_ids
from tempqa.read.tables.sources import is_table_file
from tempqa.weights import fingerprint

_TEXT, _NUMBER, _TEXTS = "text", "over 0", "text, or a list of texts"
_KEYS: dict[str, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys(("file", "ids", "kb", "as_of", "only_for", "tables"), (str, _TEXT)),
    "except_ids": ((str, list), _TEXTS),
    "sample": (int, _NUMBER),
    "weight": ((int, float), _NUMBER),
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


def read_plan(names: Sequence[str], ids: str | None, warn: Callable[[str], None]) -> Plan:
    sources = []
    for name in names:
        if not name.endswith(".toml"):
            sources.append(Source(load_dataset(name, ids, warn)))
            continue
        table, folder = read_toml(Path(name)), Path(name).parent
        if "wordings" in table:
            raise InputError(
                f"{name}: wordings are learned from the questions and their answers. "
                "Take the list of wordings out of the plan."
            )
        sets = table.pop("questions", [])
        if table or not (sets and isinstance(sets, list)):
            raise InputError(f"{name} must have [[questions]], and nothing else.")
        sources += [_source(name, entry, folder) for entry in sets]
    return Plan(tuple(sources))


def _source(name: str, entry: Any, folder: Path) -> Source:
    if not isinstance(entry, dict) or "file" not in entry:
        raise InputError(f"{name}: each of the [[questions]] needs a file.")
    for key, value in entry.items():
        if key not in _KEYS:
            raise InputError(f"{name}: unknown key {key!r}. The keys are: {', '.join(_KEYS)}.")
        kind, wanted = _KEYS[key]
        is_too_low = isinstance(value, int | float) and not value > 0
        is_mixed = isinstance(value, list) and not all(isinstance(one, str) for one in value)
        if not isinstance(value, kind) or is_too_low or is_mixed:
            raise InputError(f"{name}: {key} must be {wanted}.")

    def beside(value: str | None) -> str | None:
        """A path is relative to the plan. Anything else, such as a list of ids, stays as it is."""
        is_path = value and (folder / value.partition("#")[0]).exists()
        return str(folder / value) if value and is_path else value

    dataset = load_dataset(beside(entry["file"]) or "", beside(entry.get("ids")))
    examples = list(dataset.examples)
    for ids in _as_list(entry.get("except_ids")):
        barred = {example.id for example in load_dataset(dataset.path, beside(ids)).examples}
        examples = [example for example in examples if example.id not in barred]
    if "only_for" in entry:
        named = _named_kbs(dataset.path)
        examples = [example for example in examples if entry["only_for"] in named[example.id]]
        if not examples:
            raise InputError(f'{name}: no row of {dataset.path} has the "kb" that only_for names.')
    if "tables" in entry:
        examples = _on_named_tables(examples, _named_kbs(dataset.path), folder / entry["tables"])
    examples.sort(key=lambda example: fingerprint(example.question))  # a fixed, fair sample
    dataset = replace(dataset, examples=tuple(examples[: entry.get("sample")]))
    return Source(dataset, beside(entry.get("kb")), entry.get("as_of"), entry.get("weight", 1.0))


def _named_kbs(path: Path) -> dict[str, list[str]]:
    """What each row has under "kb", by its id."""
    records = read_records(path)
    rows = zip(record_ids(records), records, strict=True)
    return {id_: _as_list(field(record.value, "kb")) for id_, record in rows}


def _on_named_tables(
    examples: Sequence[Example], named: Mapping[str, list[str]], folder: Path
) -> list[Example]:
    """A row that names no table file stays on the set's KB."""
    placed = []
    for example in examples:
        files = [folder / kb for kb in named[example.id] if is_table_file(kb)]
        if files and not files[0].is_file():
            raise InputError(f"There is no table {files[0]}, for the id {example.id}.")
        placed.append(replace(example, table=files[0]) if files else example)
    return placed


def _as_list(value: object) -> list[str]:
    if value is None:
        return []
    return list(map(str, value)) if isinstance(value, list) else [str(value)]
