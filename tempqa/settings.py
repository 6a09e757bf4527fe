"""Pipeline files: the conventions on which users and benchmarks differ."""

import datetime
import os
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from tempqa.errors import InputError
from tempqa.temporal import Date, Day

# The wheel carries pipelines/ within the package; a checkout has it at the top.
_PACKAGE = Path(__file__).parent
_SHIPPED = next(d for d in (_PACKAGE / "pipelines", _PACKAGE.parent / "pipelines") if d.is_dir())


@dataclass(frozen=True)
class Settings:
    """pipelines/default.toml gives each setting's meaning and its default."""

    as_of: Day | None  # None is today
    touching_periods_overlap: bool
    teenager: tuple[int, int]
    child: tuple[int, int]
    threshold: float
    candidates: int

    @property
    def today(self) -> Day:
        return self.as_of or Day(*datetime.date.today().timetuple()[:3])


def load_settings(
    pipeline: str | os.PathLike[str] = "default", as_of: str | datetime.date | None = None
) -> Settings:
    """A shipped pipeline or a file, laid over the default one."""
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    path = shipped.get(str(pipeline), Path(pipeline))
    if not os.path.isfile(path):
        raise InputError(
            f"There is no pipeline {str(pipeline)!r}. Name a TOML file, or one of: "
            f"{', '.join(shipped)}."
        )
    settings = Settings(**_read(shipped["default"]) | _read(path))
    return settings if as_of is None else replace(settings, as_of=_day(as_of))


def _read(path: Path) -> dict[str, Any]:
    try:
        raw = path.read_bytes()
        encoding = "utf-16" if raw.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        table = tomllib.loads(raw.decode(encoding))
        return {key: _checked(key, value) for key, value in table.items()}
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def _checked(key: str, value: object) -> object:
    match key, value:
        case "as_of", str() | datetime.date() as day:
            return _day(day)
        case "touching_periods_overlap", bool():
            return value
        case "teenager" | "child", [int(first), int(last)] if 0 <= first <= last < 200:
            return first, last
        case "threshold", int() | float() as share if 0 <= share <= 1:
            return float(share)
        case "candidates", int(count) if 1 <= count <= 100:
            return count
    known = [field.name for field in fields(Settings)]
    if key not in known:
        raise InputError(f"unknown key {key!r}. The keys are: {', '.join(known)}.")
    wanted = {
        "as_of": 'a date, or "today"',
        "touching_periods_overlap": "true or false",
        "threshold": "a number from 0 to 1",
        "candidates": "a whole number from 1 to 100",
    }
    raise InputError(f"{key} must be {wanted.get(key, 'two ages, such as [13, 19]')}.")


def _day(value: str | datetime.date) -> Day | None:
    """A year or a month stands for its last day."""
    if isinstance(value, datetime.date):
        return Day(value.year, value.month, value.day)
    try:
        if value == "today":
            return None
        if abs((day := Date.parse(value).last).year) > 9999:
            raise ValueError("it is not written as YYYY-MM-DD")
        return day
    except ValueError as error:
        raise InputError(f"The as-of date {value!r} is impossible: {error}.") from None
