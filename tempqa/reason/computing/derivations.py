"""The operators that give a value from one row's others: parts and moves of times, ages, gaps."""

from collections.abc import Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.reason.amounts import Length, Range
from tempqa.reason.queries import Derive
from tempqa.reason.values import Datum, Event, When
from tempqa.sparql.terms import Literal
from tempqa.temporal import Date, Day, Period, Precision, Span, ages, units

_UNDATED = When(None)
_MOST_YEARS = 1000  # of a life


def derive(step: Derive, arguments: Sequence[Datum], as_of: Day) -> list[Datum]:
    """Nothing if the dates do not give the value; an undated time, if that is what it is."""
    if step.operator == "equal":
        return list(arguments)
    times = [one.when if isinstance(one, Event) else one for one in arguments]
    match step.operator, times, step.constants:
        case "interval", [When() as time], ():
            return [time]
        case "interval", [When() as first, When() as last], ():
            return [_range(first, last, as_of)]
        case "start" | "end" as side, [When() as time], ():
            return [_one_end(time, side)]
        case "year" | "month" as unit, [When() as time], ():
            return [_coarsened(time, Precision[unit.upper()])]
        case "year", [When() as time], (int(count),):
            return [_year_away(time, count)]
        case "shift", [When() as time], (int(count), str(unit)):
            moved = _moved(time, count, count, unit, as_of)
            # Nobody knows in which year three days after "1920" was.
            return [
                moved
                if _is_a_point(moved) == _is_a_point(time) or time.kind == "calendar"
                else _UNDATED
            ]
        case "around", [When() as time], (int(count), str(unit)):
            return [_moved(time, -abs(count), abs(count), unit, as_of)]
        case "aged", [When() as life], (int(first), int(last)):
            return [_stage(life, first, last)]
        case "date_part", [When() as time], (str(part),):
            return list(_part(time, part))
        case "duration", [When() as one, When() as other], unit:
            return list(_gap(one, other, next(map(str, unit), None), as_of))
        case "old", [When() as life, When() as time], unit:
            return list(_ages(life, time, next(map(str, unit), "year"), as_of))
    if all(isinstance(time, When) for time in times):
        raise NotImplementedError(f"`derive` has no case for the operator {step.operator}.")
    raise InputError(f"{step.operator} needs a time, and the KB gives it something else.")


def _is_a_point(time: When) -> bool:
    return time.period is not None and time.period.start == time.period.end


def _range(first: When, last: When, as_of: Day) -> When:
    one, other = first.span(as_of), last.span(as_of)
    if not (one and other) or one.start.first > other.end.last:
        return _UNDATED
    is_stated = first.kind == last.kind == "calendar"
    return When(Period(one.start, other.end), "calendar" if is_stated else "derived")


def _one_end(time: When, side: str) -> When:
    """What has not ended has no end."""
    date = time.period and (time.period.start if side == "start" else time.period.end)
    if date and time.kind == "calendar":
        date = Date.around(date.first if side == "start" else date.last)
    return When(Period(date, date) if date else None, time.kind, of=time.of)


def _coarsened(time: When, precision: Precision) -> When:
    if not (period := time.period):
        return _UNDATED
    start, end = (date and date.coarsened(precision) for date in (period.start, period.end))
    return When(Period(start, end), "calendar", exactly=time.exactly or period)


def _year_away(time: When, count: int) -> When:
    if not (date := _one_end(time, "end" if count > 0 else "start").date):
        return _UNDATED
    year = Date.of(date.first.year + count)
    return When.on_the_calendar(Span(year, year))


def _moved(time: When, start_by: int, end_by: int, unit: str, as_of: Day) -> When:
    """A coarse date stays as coarse, unless it is moved by less than its own length."""
    if not (span := time.span(as_of)):
        return _UNDATED

    def moved(date: Date, count: int, side: str) -> Date:
        first = units.moved(date.first, count, unit)
        if date.precision == Precision.DAY or Date.around(first, date.precision).first == first:
            return Date.around(first, date.precision)
        last = units.moved(date.last, count, unit)
        return Date.around(first if side == "start" else last, date.precision)

    period = Period(moved(span.start, start_by, "start"), moved(span.end, end_by, "end"))
    return When(period, "calendar" if time.kind == "calendar" else "derived")


def _stage(life: When, first: int, last: int) -> When:
    if not 0 <= first <= last < _MOST_YEARS:
        raise InputError("aged needs two ages, the lesser first.")
    if not (born := life.period and life.period.start):
        return _UNDATED
    start, after = (born.first.plus_months(12 * age) for age in (first, last + 1))
    end = after.plus_days(-1) if born.precision == Precision.DAY else after
    return When(
        Period(Date.around(start, born.precision), Date.around(end, born.precision)), "derived"
    )


def _part(time: When, part: str) -> Iterator[Datum]:
    needed = Precision.DAY if part == "weekday" else Precision[part.upper()]
    if not (date := time.period and time.period.start) or date.precision < needed:
        return
    match part:
        case "weekday":
            yield Literal(units.weekday(date.first))
        case "day":
            yield Range.exactly(date.first.day)
        case "month":
            yield Literal(units.month_name(date.first))
        case _:
            yield When.on_the_calendar(units.whole(part, date))


def _gap(one: When, other: When, unit: str | None, as_of: Day) -> Iterator[Length]:
    """From the end of the earlier to the start of the later. Times that overlap have none."""
    spans = [time.span(as_of) for time in (one, other) if time.period and time.period.start]
    if len(spans) == 2:
        first, second = sorted(filter(None, spans))
        is_unknown = any(time.is_over and time.span(as_of) == first for time in (one, other))
        if first.end.first <= second.start.last and not is_unknown:
            length = Length.of([Span(first.end, second.start)], unit)
            yield from [length] if length.precision >= Precision.YEAR else []


def _ages(life: When, time: When, unit: str, as_of: Day) -> Iterator[Length]:
    """The age when an event began, or every age that was held within a time of the calendar."""
    if not (life.period and (born := life.period.start) and (span := time.span(as_of))):
        return
    death = life.period.end if life.period.end != born else None
    first, last = span.start.first, (span.end if time.kind == "calendar" else span.start).last
    if (death and death.last < first) or last < born.first:
        return
    first, last = max(first, born.first), min(last, death.last) if death else last
    if time.kind == "calendar" and born.precision == Precision.DAY and unit == "year":
        birthdays = (born.first.plus_months(12 * age) for age in ages(born, first, last))
        days = [Date.around(max(first, birthday)) for birthday in birthdays]
        lengths = [Length.of([Span(born, day)], unit) for day in days]
    else:
        youngest, oldest = (Length.of([Span(born, Date.around(d))], unit) for d in (first, last))
        lengths = [Length.of([Span(born, max(born, span.start))], unit).between(youngest, oldest)]
    yield from (replace(length, is_age=True) for length in lengths)
