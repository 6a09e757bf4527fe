"""The time that λ states outright: `date`, `now`, `ago`, `whole`, `portion`, `occasion`."""

from tempqa.common.errors import InputError
from tempqa.logic.dates import date_term, read_date
from tempqa.logic.nodes import Call, Node, Number, Text, call
from tempqa.logic.operators import STATED
from tempqa.temporal import Date, Day, Precision, Span, units


def is_stated(term: Node) -> bool:
    return isinstance(term, Call) and term.name in STATED


def occasion_term(name: str, span: Span) -> Call:
    """An event with its dates. Unlike a stated range, it lies somewhere within a coarse date."""

    def term(date: Date) -> Call:
        if date.precision >= Precision.YEAR:
            return date_term(date)
        return call("whole", Text(date.precision.name.lower()), date_term(date))

    return call("occasion", Text(name), *map(term, dict.fromkeys((span.start, span.end))))


def stated_span(term: Node, as_of: Day) -> Span:
    """Of a term that has been checked. A single date is both ends."""
    try:
        return _span(term, as_of)
    except ValueError as error:
        raise InputError(str(error).removesuffix(".") + ".") from None


def _span(term: Node, as_of: Day) -> Span:
    match term:
        case Call("date", (Text(text),)):
            date = read_date(text)
        case Call("now", ()):
            date = Date.around(as_of)
        case Call("ago", (Number(count), Text(unit))):
            date = Date.around(units.moved(as_of, -count, unit))
        case Call("whole", (Text(unit), within)):
            return units.whole(unit, _span(within, as_of).start)
        case Call("portion", (Text(part), of)):
            return units.portion(part, _span(of, as_of))
        case Call("portion", (Number(count), Text(unit), of)):
            return units.end_portion(count, unit, _span(of, as_of))
        case Call("occasion", (Text(name), *dates)):
            start, end = _span(dates[0], as_of).start, _span(dates[-1], as_of).end
            if not name or start.first > end.last:
                raise ValueError("it needs a name, and then a date, or a start and a later end")
            return Span(start, end)
        case _:
            raise ValueError(f"{term} is not a date")
    return Span(date, date)
