"""Computing with, and comparing, numbers, lengths of time and dates."""

import operator
from collections.abc import Callable
from decimal import Decimal

from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.reason.amounts import Length, Operation, Range, number_of
from tempqa.reason.standings import days_of
from tempqa.reason.values import Datum, Event, When, identity
from tempqa.temporal import Date, Precision, Span

Amount = Range | Length

_COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    **{"greater": operator.gt, "less": operator.lt, "at_least": operator.ge},
    **{"at_most": operator.le, "equal": operator.eq, "unequal": operator.ne},
}


class Verdict(Struct, frozen=True):
    holds: bool
    certain: bool = True


def amount_of(datum: Datum | bool) -> Amount | None:
    """A date counts as its year."""
    match datum:
        case Range() | Length():
            return datum
        case When():
            return Range.exactly(datum.date.first.year) if datum.date else None
    number = number_of(datum)
    return None if number is None else Range.exactly(number)


def key_of(datum: Datum | bool) -> Range | None:
    """What it is ordered by. A time of the calendar is no less exact for being long."""
    match datum:
        case Length():
            return datum.days
        case When(kind=kind) if datum.date:
            days = days_of(datum.date)
            return Range.exactly(days.low) if kind == "calendar" else days
    amount = amount_of(datum)
    return amount if isinstance(amount, Range) else None


def combined(operation: Operation, one: Amount, other: Amount) -> Amount:
    """Lengths are added or subtracted as they are, and only then cut to completed units."""
    if isinstance(one, Length) and isinstance(other, Length):
        return one.combined(operation, other)
    return _plain(one).combined(operation, _plain(other))


def divided(one: Amount, other: Amount) -> Range | None:
    """None if the divisor may be zero."""
    if isinstance(one, Length) and isinstance(other, Length):
        one, other = one.days, other.days
    divisor = _plain(other)
    may_be_zero = divisor.low <= 0 <= divisor.high
    return None if may_be_zero else _plain(one).combined(operator.truediv, divisor)


def years_apart(later: When, earlier: When) -> Range | None:
    """Completed years, if both dates tell more than the year. Negative if `later` is not."""
    one, other = (_full_date(when) for when in (later, earlier))
    if not (one and other):
        return None
    if min(one.precision, other.precision) <= Precision.YEAR:
        return Range.exactly(one.first.year - other.first.year)
    years = Length.of([Span(*sorted((one, other)))], "year").shown
    return years if one >= other else -years


def compare(name: str, one: Datum, other: Datum) -> Verdict | None:
    """None if the two cannot be compared, as when one has no date."""
    sides = _on_one_scale(name, one, other)
    if sides is None:
        is_known = all(not isinstance(side, When) or side.period for side in (one, other))
        if name in ("equal", "unequal") and is_known:
            return Verdict((identity(one) == identity(other)) == (name == "equal"))
        return None
    left, right = sides
    holds = _COMPARISONS[name]
    if name in ("equal", "unequal"):
        is_open = left.low <= right.high and right.low <= left.high
        is_open = is_open and not (left.is_exact and right.is_exact)
        cases = {True, False} if is_open else {holds(left.value, right.value)}
    else:
        cases = {holds(left.low, right.high), holds(left.high, right.low)}
    # Dates that are too coarse to tell make it possible. An amount is taken as the facts give it.
    is_timed = isinstance(one, When) and isinstance(other, When)
    return Verdict(any(cases) if is_timed else holds(left.value, right.value), len(cases) == 1)


def _on_one_scale(name: str, one: Datum, other: Datum) -> tuple[Range, Range] | None:
    if isinstance(one, Event) or isinstance(other, Event):
        return None
    is_equality = name in ("equal", "unequal")
    if isinstance(one, When) and isinstance(other, When):
        return _times(one, other)
    left, right = amount_of(one), amount_of(other)
    if left is None or right is None:
        return None
    if isinstance(left, Length) and isinstance(right, Length):
        is_in_units = is_equality and left.unit is not None and left.unit == right.unit
        return (left.shown, right.shown) if is_in_units else (left.days, right.days)
    return _against_a_number(left, is_equality), _against_a_number(right, is_equality)


def _times(one: When, other: When) -> tuple[Range, Range] | None:
    """Beside a time of the calendar, a date counts as the year or the like in which it falls."""
    if not (one.date and other.date):
        return None
    stated = [when.date.precision for when in (one, other) if when.kind == "calendar" and when.date]
    precision = min(stated, default=Precision.DAY)
    left, right = (days_of(date.coarsened(precision)) for date in (one.date, other.date))
    if stated and min(one.date.precision, other.date.precision) >= precision:
        return Range.exactly(left.low), Range.exactly(right.low)
    return left, right


def _against_a_number(amount: Amount, is_equality: bool) -> Range:
    """Eight and a half years is over eight, and is also what "eight years" means."""
    if isinstance(amount, Length) and amount.unit and not (is_equality or amount.is_age):
        return amount.in_unit
    return _plain(amount)


def _plain(amount: Amount) -> Range:
    if isinstance(amount, Range):
        return amount
    if amount.unit is None:
        raise InputError('Beside a number, a duration needs a unit: duration(a, i, "year").')
    return amount.shown


def _full_date(when: When) -> Date | None:
    period = when.exactly or when.period
    return (period.start or period.end) if period else None
