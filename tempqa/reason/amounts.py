"""Numbers and lengths of time, each with the bounds that coarse dates leave open."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.sparql.terms import XSD, Literal
from tempqa.temporal import Day, Duration, Precision, Span
from tempqa.temporal.units import DAYS_IN, MONTHS_IN

_NUMBER_TYPES = {
    XSD + name
    for name in ("decimal", "integer", "int", "long", "double", "float", "nonNegativeInteger")
}
_DAYS_IN_A_MONTH = Decimal("30.4375")

Operation = Callable[[Decimal, Decimal], Decimal]


def number_of(value: object) -> Decimal | None:
    if isinstance(value, Literal) and value.datatype in _NUMBER_TYPES:
        with suppress(InvalidOperation):
            number = Decimal(value.value)
            return number if number.is_finite() and abs(number.adjusted()) < 1_000 else None
    return None


class Range(Struct, frozen=True):
    """A number as the facts give it, and the least and the most that it may really be."""

    value: Decimal
    low: Decimal
    high: Decimal

    @classmethod
    def exactly(cls, number: Decimal | int) -> Range:
        return cls(*[Decimal(number)] * 3)

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def combined(self, operation: Operation, other: Range) -> Range:
        corners = [operation(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return Range(operation(self.value, other.value), min(corners), max(corners))

    def divided(self, by: int) -> Range:
        return self.combined(operator.truediv, Range.exactly(by))

    def __neg__(self) -> Range:
        return Range(-self.value, -self.high, -self.low)

    def completed(self) -> Range:
        return Range(*(Decimal(math.trunc(x)) for x in (self.value, self.low, self.high)))


class Length(Struct, frozen=True):
    """Months differ in their days, so a length of time is kept in both."""

    days: Range
    months: Range
    #: That of the coarsest date that it comes from.
    precision: Precision
    unit: str | None = None
    #: An age is its completed years even when it is compared: at 60 and a half, one is not over 60.
    is_age: bool = False
    #: In years, months and days, until it is computed with.
    written: Duration | None = None

    @classmethod
    def of(cls, spans: Iterable[Span], unit: str | None = None) -> Length:
        """The time that the spans cover between them."""
        merged = Span.merged(spans)
        written = Duration.total(merged)
        least = [(span.start.last, max(span.start.last, span.end.first)) for span in merged]
        most = [(span.start.first, span.end.last) for span in merged]
        if written.precision == Precision.DAY:
            days = _days(most)
            months = _months(most) if len(merged) == 1 else written.months + _part(written.days)
            return cls(
                Range.exactly(days), Range.exactly(months), Precision.DAY, unit, False, written
            )
        # So that equal terms tie, however many leap days they have.
        nominal = written.months * _DAYS_IN_A_MONTH
        return cls(
            _within(nominal, _days(least), _days(most)),
            _within(Decimal(written.months), _months(least), _months(most)),
            written.precision,
            unit,
            written=written,
        )

    @property
    def in_unit(self) -> Range:
        """With its fraction. In days, if it has no unit."""
        if self.unit in MONTHS_IN:
            return self.months.divided(MONTHS_IN[self.unit or ""])
        return self.days.divided(DAYS_IN[self.unit or "day"])

    @property
    def shown(self) -> Range:
        return self.in_unit.completed()

    @property
    def duration(self) -> Duration:
        if self.written:
            return self.written
        months, part = divmod(abs(self.months.value), 1)
        whole = Duration(int(months), int(round(part / _part(1), 6)), Precision.DAY)
        return whole.coarsened(self.precision)

    def combined(self, operation: Operation, other: Length) -> Length:
        return Length(
            self.days.combined(operation, other.days),
            self.months.combined(operation, other.months),
            min(self.precision, other.precision),
            self.unit or other.unit,
        )

    def between(self, shortest: Length, longest: Length) -> Length:
        """The same, with their bounds."""
        days = _within(self.days.value, shortest.days.low, longest.days.high)
        months = _within(self.months.value, shortest.months.low, longest.months.high)
        return replace(self, days=days, months=months)

    def divided(self, by: int) -> Length:
        return Length(self.days.divided(by), self.months.divided(by), self.precision, self.unit)


def _within(value: Decimal, low: Decimal, high: Decimal) -> Range:
    return Range(value, min(low, value), max(high, value))


def _days(pairs: Sequence[tuple[Day, Day]]) -> Decimal:
    return Decimal(sum(max(0, last.number - first.number) for first, last in pairs))


def _months(pairs: Sequence[tuple[Day, Day]]) -> Decimal:
    lengths = (Duration.between(first, max(first, last)) for first, last in pairs)
    return sum((length.months + _part(length.days) for length in lengths), Decimal())


def _part(days: int) -> Decimal:
    """Of a month, and always less than one."""
    return Decimal(days) / 31
