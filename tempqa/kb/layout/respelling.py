"""Rewrites dates in any spelling as those that a query can take apart."""

import re
from collections.abc import Iterator, Mapping

import pyoxigraph as ox

from tempqa.common.errors import InputError
from tempqa.kb import meanings
from tempqa.kb.engines.oxigraph import date_literal
from tempqa.kb.layout import dates
from tempqa.kb.layout.remarks import remark
from tempqa.read.tables.ranges import Stretch, Style, stretches
from tempqa.temporal import Date, edtf
from tempqa.temporal.spellings import readings

#: These take no time, so a range only says that the date is not known more finely.
_INSTANTS = ("birth", "death", "start", "end", "dissolution")
_A_WHOLE_YEAR = re.compile(r"(?i)\d{3}[\dXu]|\d\d(XX|uu)|century")


def respell_dates(store: ox.Store, names: Mapping[str, str], source: str) -> None:
    """`names` are those of the predicates."""
    links = [link for link in sorted(names) if _may_have_dates(store, link, names[link])]
    _respell_days(store, links, source)
    for link in links:
        is_an_instant = meanings.date_meaning(names[link], of_a_fact=True) in _INSTANTS
        _respell_stretches(store, link, is_an_instant)


def can_be_respelled(text: str) -> bool:
    return not re.match(dates.READABLE, text) and bool(any(readings(text)) or _stretch(text))


def _may_have_dates(store: ox.Store, link: str, name: str) -> bool:
    if meanings.is_of_time(name):
        return True
    value = next(store.quads_for_pattern(None, ox.NamedNode(link), None)).object
    return isinstance(value, ox.Literal) and dates.is_edtf(value.datatype.value)


def _texts(store: ox.Store, link: str) -> Iterator[tuple[ox.Quad, str]]:
    quads = store.quads_for_pattern(None, ox.NamedNode(link), None)
    return ((quad, quad.object.value) for quad in quads if isinstance(quad.object, ox.Literal))


def _odd_texts(store: ox.Store, link: str) -> list[tuple[ox.Quad, str]]:
    texts = _texts(store, link)
    return [(quad, text) for quad, text in texts if not re.match(dates.READABLE, text)]


def _respell_days(store: ox.Store, links: list[str], source: str) -> None:
    """Whether the day or the month comes first is decided for the whole KB."""
    odd = [
        (quad, text, both)
        for link in links
        for quad, text in _odd_texts(store, link)
        if any(both := readings(text))
    ]
    orders = [order for order in (0, 1) if all(both[order] for _, _, both in odd)]
    for quad, text, both in odd:
        if len(orders) != 1 and all(both) and both[0] != both[1]:
            raise InputError(
                f"{source}: {text!r}, a value of {quad.predicate}, may be {both[0]} or {both[1]}, "
                "and the other dates do not settle which. Write the dates as YYYY-MM-DD."
            )
        _replace(store, quad, both[orders[0]] if orders else both[0] or both[1])


def _respell_stretches(store: ox.Store, link: str, is_an_instant: bool) -> None:
    """If any value is a range, the predicate keeps the starts, and a second one gets the ends."""
    read = {}
    for quad, text in _odd_texts(store, link):
        is_edtf = dates.is_edtf(quad.object.datatype.value)  # type: ignore[union-attr]
        date = edtf.date(text) if is_edtf else None  # there, "2001-21" is a spring
        if stretch := Stretch(date, date) if date else _stretch(text):
            read[quad] = stretch
    if is_an_instant or all(one.start == one.end for one in read.values()):
        for quad, (start, end, _) in read.items():
            if start and end and (date := edtf.covering(start, end)):
                _replace(store, quad, date)
        return
    remark(store, f"<{link}> has ranges. It keeps their starts, and {dates.UNTIL} has their ends")
    until = ox.NamedNode(link + dates.UNTIL)
    for quad, _ in list(_texts(store, link)):
        if quad not in read:  # a single date is its own end
            store.add(ox.Quad(quad.subject, until, quad.object))
            continue
        start, end, ending = read[quad]
        _replace(store, quad, start)
        last = date_literal(end) if end else ox.Literal("unknown" if ending == "unknown" else "")
        store.add(ox.Quad(quad.subject, until, last))


def _stretch(text: str) -> Stretch | None:
    """As a table's cell is read, where that leaves no doubt."""
    if not _A_WHOLE_YEAR.search(text):
        return None
    found = {own for first in (False, True) if (own := stretches(text, Style(first, 2049, False)))}
    if len(found) != 1 or len(own := found.pop()) != 1:
        return None
    start, end, _ = own[0]
    return None if start and end and start.first > end.last else own[0]


def _replace(store: ox.Store, quad: ox.Quad, date: Date | None) -> None:
    store.remove(quad)
    if date:
        store.add(ox.Quad(quad.subject, quad.predicate, date_literal(date)))
