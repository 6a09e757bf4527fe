"""Pipeline files: the conventions on which users and benchmarks differ."""

import datetime
import os
from pathlib import Path
from typing import Any

from msgspec import Struct

from tempqa.common import environment
from tempqa.common.budget import Budget
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import checksum, read_toml, shipped_folder
from tempqa.temporal import Date, Day

_SHIPPED = shipped_folder("pipelines")

#: The stages whose values can be given with a question, in order; and all that can be swapped.
GIVEN_STAGES = ("amr", "lambda", "entities", "relations", "kb-lambda", "sparql")
STAGES = (*GIVEN_STAGES, "rank", "confidence")


class NamedStage(Struct, frozen=True):
    """A class or a function that a pipeline file names."""

    stage: str
    name: str
    arguments: dict[str, Any] = {}


class Settings(Struct, frozen=True):
    """pipelines/default.toml gives each setting's meaning and its default."""

    as_of: Day | None  # None is today
    touching_periods_overlap: bool
    teenager: tuple[int, int]
    child: tuple[int, int]
    threshold: float | None  # None is the one that was learned
    candidates: int
    weights: Path | None  # None is the shipped ones
    cross_validate: bool
    #: "hub", "none" or a folder.
    encoder: str
    #: For one question, in seconds and in MB.
    timeout: float
    memory: float
    #: A language model's endpoint and its name there; "" for none.
    llm: str
    llm_model: str
    llm_always: bool
    stages: tuple[NamedStage, ...]
    #: The file's name and the start of its checksum.
    name: str = ""

    @property
    def today(self) -> Day:
        return self.as_of or Day(*datetime.date.today().timetuple()[:3])

    def budget(self) -> Budget:
        return Budget(self.timeout, self.memory)

    def threshold_or(self, learned: float) -> float:
        return learned if self.threshold is None else self.threshold


def load_settings(
    pipeline: str | os.PathLike[str] | Settings = "default",
    as_of: str | datetime.date | None = None,
    weights: str | os.PathLike[str] | None = None,
    base: str = "default",
) -> Settings:
    """A shipped pipeline, or a file laid over the shipped one `base`."""
    settings = pipeline if isinstance(pipeline, Settings) else _named(pipeline, base)
    settings = settings if weights is None else replace(settings, weights=Path(weights))
    return settings if as_of is None else replace(settings, as_of=as_of_day(as_of))


def with_llm(
    settings: Settings, url: str | None, model: str | None, always: bool | None
) -> Settings:
    """What is None stays as the pipeline has it."""
    given = {"llm": url, "llm_model": model, "llm_always": always}
    own: dict[str, Any] = {k: _checked(k, v, Path()) for k, v in given.items() if v is not None}
    return replace(settings, **own)


def _named(pipeline: str | os.PathLike[str], base: str) -> Settings:
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    path = shipped.get(str(pipeline), Path(pipeline))
    if not os.path.isfile(path):
        raise InputError(
            f"There is no pipeline {str(pipeline)!r}. Name a TOML file, or one of: "
            f"{', '.join(shipped)}."
        )
    layers = ("default",) if str(pipeline) in shipped else ("default", base)
    values = {key: value for name in layers for key, value in _read(shipped[name]).items()}
    values |= _read(path)
    # They change no answer, so they are no part of the name: a run can be resumed with more.
    timeout = environment.number("TEMPQA_TIMEOUT", values.pop("timeout"))
    memory = values.pop("memory")
    name = f"{pipeline}@{checksum(repr(sorted(values.items())))}"
    return Settings(**values, timeout=timeout, memory=memory, name=name)


def _read(path: Path) -> dict[str, Any]:
    table = read_toml(path, "utf-8" if path.parent == _SHIPPED else None)
    try:
        return {key: _checked(key, value, path.parent) for key, value in table.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _checked(key: str, value: object, folder: Path) -> object:
    match key, value:
        case "as_of", str() | datetime.date() as day:
            return as_of_day(day)
        case "touching_periods_overlap" | "cross_validate" | "llm_always", bool():
            return value
        case "llm" | "llm_model", str():
            return value
        case "teenager" | "child", [int(first), int(last)] if 0 <= first <= last < 200:
            return first, last
        case "threshold", int() | float() as share if 0 <= share <= 1:
            return float(share)
        case ("threshold", "learned") | ("weights", "shipped"):
            return None
        case "weights", str(file):
            return folder / file
        case "encoder", str(name):
            return name if name in ("hub", "none") else str(folder / name)
        case "stages", dict(classes):
            return tuple(_stage(stage, name, folder) for stage, name in classes.items())
        case "candidates", int(count) if 1 <= count <= 100:
            return count
        case "timeout" | "memory", int() | float() as limit if 0 < limit < 1e7:
            return limit
    known = [name for name in Settings.__struct_fields__ if name != "name"]
    if key not in known:
        raise InputError(f"unknown key {key!r}. The keys are: {', '.join(known)}.")
    wanted = {
        "as_of": 'a date, or "today"',
        "touching_periods_overlap": "true or false",
        "threshold": 'a number from 0 to 1, or "learned"',
        "cross_validate": "true or false",
        "llm": "the address of an OpenAI-compatible API",
        "llm_model": "the name of a model",
        "llm_always": "true or false",
        "weights": 'a file, or "shipped"',
        "encoder": '"hub", "none" or a folder',
        "stages": "a table of stages and their classes",
        "timeout": "a number of seconds above 0",
        "memory": "a number of MB above 0",
        "candidates": "a whole number from 1 to 100",
    }
    raise InputError(f"{key} must be {wanted.get(key, 'two ages, such as [13, 19]')}.")


def check_stage(stage: str) -> None:
    if stage not in STAGES:
        raise InputError(f"there is no stage {stage!r}. The stages are: {', '.join(STAGES)}.")


def _stage(stage: str, value: object, folder: Path) -> NamedStage:
    check_stage(stage)
    arguments = dict(value) if isinstance(value, dict) else {"call": value}
    if not isinstance(name := arguments.pop("call", None), str) or ":" not in name:
        raise InputError(
            f'stages.{stage} must be "module:Class" or "file.py:Class", or a table that has '
            "that as `call` beside its arguments."
        )
    return NamedStage(stage, str(folder / name) if ".py:" in name else name, arguments)


def as_of_day(value: str | datetime.date) -> Day | None:
    """A year or a month stands for its last day."""
    if isinstance(value, datetime.date):
        return Day(value.year, value.month, value.day)
    try:
        if value == "today":
            return None
        if abs((day := Date.parse(str(value)).last).year) > 9999:
            raise ValueError("it is not written as YYYY-MM-DD")
        return day
    except ValueError as error:
        raise InputError(f"The as-of date {value!r} is impossible: {error}.") from None
