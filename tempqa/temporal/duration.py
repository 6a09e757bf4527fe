"""Lengths of time: how long, how old."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from tempqa.temporal.date import Date, Day, Precision
from tempqa.temporal.period import Span


class Duration(Struct, frozen=True):
    months: int
    days: int
    precision: Precision

    @classmethod
    def between(cls, first: Day, last: Day, precision: Precision = Precision.DAY) -> Duration:
        months = (last.year - first.year) * 12 + last.month - first.month
        if first.plus_months(months) > last:
            months -= 1
        return cls(months, last.number - first.plus_months(months).number, precision)

    @classmethod
    def total(cls, spans: Iterable[Span]) -> Duration:
        """The time that the spans cover between them, as finely as all their dates allow."""
        merged = Span.merged(spans)
        precision = min(date.precision for span in merged for date in (span.start, span.end))
        origin = reached = merged[0].start.coarsened(precision).first
        for span in merged:
            first, last = span.start.coarsened(precision).first, span.end.coarsened(precision).first
            part = cls.between(first, max(first, last))
            reached = reached.plus_months(part.months).plus_days(part.days)
        return cls.between(origin, reached, precision)

    def coarsened(self, precision: Precision) -> Duration:
        months = self.months - self.months % 12 if precision <= Precision.YEAR else self.months
        return Duration(months, self.days if precision == Precision.DAY else 0, precision)

    def _parts(self) -> list[tuple[int, str]]:
        parts = [(self.months // 12, "year"), (self.months % 12, "month"), (self.days, "day")]
        finest = parts[max(0, self.precision - Precision.YEAR)]
        return [part for part in parts if part[0]] or [finest]

    @property
    def label(self) -> str:
        return ", ".join(f"{n} {unit}{'s' if n != 1 else ''}" for n, unit in self._parts())

    def __str__(self) -> str:
        """ISO 8601: `P8Y`."""
        return "P" + "".join(f"{n}{unit[0].upper()}" for n, unit in self._parts())


def ages(born: Date, first: Day, last: Day) -> range:
    """Every age, in completed years, that one born in `born` may have had on these days."""
    youngest = Duration.between(born.last, first).months // 12
    oldest = Duration.between(born.first, last).months // 12
    return range(max(youngest, 0), oldest + 1)
