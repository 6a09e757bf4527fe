"""A time as Wikidata's JSON has it, converted as Wikibase converts it for RDF."""

import re
from collections.abc import Iterator

import pyoxigraph as ox

from tempqa.kb.engines.oxigraph import triple
from tempqa.kb.wikidata import vocabulary as v
from tempqa.sparql.terms import XSD
from tempqa.temporal import Date, Day, Precision

_TIME = re.compile(r"([+-]?\d{1,16})-(\d\d)-(\d\d)T", re.ASCII)
_JULIAN = "Q1985786"
_MONTH_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def day_of(time: str, precision: int, calendar: str) -> Day | None:
    """In the proleptic Gregorian calendar, with a year 0. None if there is no such day."""
    if not (found := _TIME.match(time)):
        return None
    year, month, day = map(int, found.groups())
    if month > 12 or (year == 0 and precision >= Precision.YEAR):
        return None
    year += year < 0 and precision >= Precision.YEAR  # JSON's -0044 is 44 BCE
    month = max(1, month) if precision >= Precision.MONTH else 1
    if precision < Precision.DAY:
        return Day(year, month, 1)
    if calendar.endswith(_JULIAN):
        return _from_julian(year, month, max(1, day))
    return Day(year, month, min(max(1, day), Date.of(year, month).last.day))


def time_triples(node: str, space: str, id_: str, day: Day, precision: int) -> Iterator[ox.Quad]:
    """The simple value of a statement or a qualifier, and then its value node."""
    stamp = ox.Literal(f"{day}T00:00:00Z", datatype=ox.NamedNode(XSD + "dateTime"))
    holder = f"urn:tempqa:time:{day}:{precision}"
    yield triple(node, space + id_, stamp)
    yield triple(node, f"{space}value/{id_}", holder)
    yield triple(holder, v.WIKIBASE + "timeValue", stamp)
    yield triple(holder, v.WIKIBASE + "timePrecision", ox.Literal(precision))


def _from_julian(year: int, month: int, day: int) -> Day:
    day = min(day, _MONTH_LENGTHS[month - 1] + (month == 2 and year % 4 == 0))
    # The calendars part by a day at the end of each February that is a leap month in only one.
    since = year - 1 if month < 3 else year
    return Day(year, month, 1).plus_days(day - 1 + since // 100 - since // 400 - 2)
