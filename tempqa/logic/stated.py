"""The days that a date term of λ stands for: `date`, `now`, `ago`, `whole`."""

from tempqa.errors import InputError
from tempqa.logic.dates import date_term, read_date
from tempqa.logic.nodes import Call, Node, Number, Text, call
from tempqa.temporal import Date, Day, Precision, Span

_MONTHS_IN = {"month": 1, "year": 12, "decade": 120, "century": 1200}
_DAYS_IN = {"day": 1, "week": 7}


def is_stated(term: Node) -> bool:
    return isinstance(term, Call) and term.name in ("date", "now", "ago", "whole")


def occasion_term(name: str, span: Span) -> Call:
    """An event with its dates. Unlike a stated range, it lies somewhere within a coarse date."""

    def term(date: Date) -> Call:
        if date.precision >= Precision.YEAR:
            return date_term(date)
        return call("whole", Text(date.precision.name.lower()), date_term(date))

    return call("occasion", Text(name), *map(term, dict.fromkeys((span.start, span.end))))


def read_occasion(term: Call, as_of: Day) -> tuple[str, Span]:
    match term.args:
        case (Text(name), *dates) if name and len(dates) in (1, 2):
            start, end = (stated_date(date, as_of) for date in (dates[0], dates[-1]))
            if start.first <= end.last:
                return name, Span(start, end)
    raise InputError(f"{term} needs a name, and then a date, or a start and a later end.")


def stated_date(term: Node, as_of: Day) -> Date:
    match term:
        case Call("date", (Text(text),)):
            return read_date(text)
        case Call("now", ()):
            return Date.around(as_of)
        case Call("ago", (Number(count), Text(unit))) if unit in _MONTHS_IN:
            return Date.around(as_of.plus_months(-count * _MONTHS_IN[unit]))
        case Call("ago", (Number(count), Text(unit))) if unit in _DAYS_IN:
            return Date.around(as_of.plus_days(-count * _DAYS_IN[unit]))
        case Call("whole", (Text(unit), within)) if unit in _MONTHS_IN:
            return stated_date(within, as_of).coarsened(Precision[unit.upper()])
    raise InputError(f'{term} is not a date. Write date("14-3-1998"), now() or ago(10, "year").')
