"""The timeline: which periods there are, and where each lies on an axis from 0 to 1.

The page, the report, the notebook and the terminal all draw what `lay_out` returns.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

from tempqa.temporal import Date, Day, Precision

Role = Literal[
    "anchor",
    "chosen",
    "possible",
    "withheld",
    "rival",
    "counted",
    "compared",
    "measured",
    "fact",
    "gap",
    "overlap",
]

_MARGIN = 0.06  # of the range, on each side
_BCE = re.compile(r"(?<!\S)(?:-[\dX]{4,}|0000)(?:-\d\d){0,2}")
_LEAST_DAYS = 14
_LEAST_BLUR = 0.015  # so that a year looks fuzzy on an axis of centuries


@dataclass(frozen=True)
class Bar:
    """One period. Its dates are as in `Evidence`; with neither, it is undated."""

    label: str
    role: Role
    start: str | None = None
    end: str | None = None
    end_inferred: bool = False
    #: With no end, it has one that the KB does not know, and so it does not hold now.
    is_over: bool = False
    #: The heading under which it stands, if any.
    group: str = ""

    @property
    def dates(self) -> str:
        if self.start and not self.end and self.is_over:
            return with_eras(f"{self.start} to an unknown date")
        return with_eras(period_text(self.start, self.end, self.end_inferred)) or "undated"


@dataclass(frozen=True)
class Timeline:
    as_of: str
    bars: tuple[Bar, ...]
    #: How many more candidates there are, further from the chosen ones.
    omitted: int = 0

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Timeline":
        return cls(**{**fields, "bars": tuple(Bar(**bar) for bar in fields["bars"])})


class Stretch(NamedTuple):
    """A bar on the axis. It is sure from `sure_start` to `sure_end`, and fuzzy outside them."""

    bar: Bar
    start: float
    sure_start: float
    sure_end: float
    end: float

    @property
    def is_point(self) -> bool:
        return self.bar.start == self.bar.end


class Lane(NamedTuple):
    """The periods of one candidate, or of one anchor."""

    label: str
    role: Role
    dates: str
    stretches: list[Stretch]
    group: str


class Layout(NamedTuple):
    lanes: list[Lane]
    ticks: list[tuple[float, str]]
    omitted: int

    @property
    def anchors(self) -> list[Stretch]:
        return [own for lane in self.lanes if lane.role == "anchor" for own in lane.stretches]


def period_text(start: str | None, end: str | None, end_inferred: bool = False) -> str:
    if start == end:
        return start or ""
    if start is None or end is None:
        return f"since {start}" if start else f"until {end}"
    return f"{start} to {end}" + (" (end inferred)" if end_inferred else "")


def with_eras(dates: str) -> str:
    """ISO 8601 writes 45 BCE as -0044, which a reader would take for a slip."""
    return _BCE.sub(lambda date: Date.read(date[0]).label, dates)


def lay_out(timeline: Timeline, most_ticks: int = 6) -> Layout:
    axis = _Axis(timeline)
    groups: dict[tuple[str, Role, str], list[Bar]] = {}
    for bar in timeline.bars:
        groups.setdefault((bar.label, bar.role, bar.group), []).append(bar)
    lanes = [
        Lane(
            label,
            role,
            "; ".join(bar.dates for bar in bars),
            [axis.stretch(bar) for bar in bars if bar.start or bar.end],
            group,
        )
        for (label, role, group), bars in groups.items()
    ]
    is_dated = any(lane.stretches for lane in lanes)
    return Layout(lanes, axis.ticks(most_ticks) if is_dated else [], timeline.omitted)


class _Axis:
    def __init__(self, timeline: Timeline) -> None:
        self._today = Date.parse(timeline.as_of)
        dates = [Date.read(d) for bar in timeline.bars for d in (bar.start, bar.end) if d]
        if not dates or any(bar.start and not (bar.end or bar.is_over) for bar in timeline.bars):
            dates.append(self._today)
        first, last = min(date.first for date in dates), max(date.last for date in dates)
        margin = max(_LEAST_DAYS // 2, round(_MARGIN * (last.number - first.number)))
        self._first, self._last = first.plus_days(-margin), last.plus_days(margin + 1)

    def place(self, day: Day, offset: int = 0) -> float:
        days = self._last.number - self._first.number
        return (day.number + offset - self._first.number) / days

    def stretch(self, bar: Bar) -> Stretch:
        """An end that is not known fades out over the margin."""
        fade = _MARGIN / (1 + 2 * _MARGIN) * 0.8
        start, end = (self._range(Date.read(d)) if d else None for d in (bar.start, bar.end))
        if start and bar.start == bar.end:
            middle = (start[0] + start[1]) / 2
            return Stretch(bar, start[0], middle, middle, start[1])
        if start and not end:
            held = start[1] if bar.is_over else max(start[1], self.place(self._today.first))
            end = held, held + fade
        assert end is not None
        start = start or (end[0] - fade, end[0])
        if start[1] <= end[0]:
            return Stretch(bar, *start, *end)
        first, last = min(start[0], end[0]), max(start[1], end[1])  # no day of it is sure
        return Stretch(bar, first, (first + last) / 2, (first + last) / 2, last)

    def _range(self, date: Date) -> tuple[float, float]:
        first, last = self.place(date.first), self.place(date.last, 1)
        if date.precision == Precision.DAY:
            return ((first + last) / 2,) * 2
        wider = max(0, _LEAST_BLUR - (last - first)) / 2
        return first - wider, last + wider

    def ticks(self, most: int) -> list[tuple[float, str]]:
        for dates in self._scales():
            placed = [(self.place(date.first), _tick_text(date)) for date in dates]
            inside = [tick for tick in placed if 0.02 < tick[0] < 0.98]
            if len(inside) <= most:
                return inside
        raise AssertionError("The scales have no end.")

    def _scales(self) -> Iterator[Sequence[Date]]:
        """Round dates, from the finest that could fit to ever coarser ones."""
        first, days = self._first, self._last.number - self._first.number
        if days < 70:
            for step in (7, 14):
                yield [Date.around(first.plus_days(n)) for n in range(3, days, step)]
        if days < 1_000:
            months = [first._replace(day=1).plus_months(n) for n in range(days // 28 + 2)]
            for step in (1, 3, 6):
                yield [Date.of(*day[:2]) for day in months if (day.month - 1) % step == 0]
        for step in (digit * 10**power for power in count() for digit in (1, 2, 5)):
            numbers = range(first.year // step, self._last.year // step + 2)
            if len(numbers) < 50:  # a year BCE is round if its common name is
                yield [Date.of(n * step + (n <= 0 and step > 1)) for n in numbers]


def _tick_text(date: Date) -> str:
    return date.label if date.precision == Precision.YEAR else str(date)
