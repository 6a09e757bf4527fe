"""Dates of mixed types, as the integers yyyymmdd of their first days.

No engine compares a gYear with a date, and Virtuoso may give any of them a zone ("2009-08:00").
So a query takes a date's text apart.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tempqa.kb.layout.model import Path
from tempqa.kb.schema import Stamp
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Filter, Iri, Literal, Pattern, Term, Triple, Var
from tempqa.temporal import Date, Day, Precision

_TAIL = "(T.*| [0-9]+:.*|Z|[+-][0-9]+:[0-9]+)"
#: A date that a query can take apart. The syntax is common to Python and to SPARQL.
READABLE = f"^(-?[0-9]{{1,6}})(-(0[1-9]|1[0-2])(-([0-3][0-9]))?)?{_TAIL}?$"
#: A decade or a century, as EDTF writes it. A query allows for these only if the KB has some.
_COARSE = "^[0-9][0-9][0-9X]X$"
_STILL = r"present|now|current|incumbent|ongoing|today|open|none|null|n/a|[-.]*"
#: What people write for an end that has not come; and for that, or a date that is not known.
NO_END, NO_DATE = f"^ *({_STILL}) *$", f"^ *({_STILL}|unknown|[?]+) *$"
#: After a predicate whose values were ranges, it makes the one that has their ends.
UNTIL = "..until"


def matches(value: t.Expression, pattern: str, *flags: str) -> t.Expression:
    return t.function("REGEX", t.function("STR", value), *map(Literal, (pattern, *flags)))


def is_readable(value: t.Expression, may_be_coarse: bool = False) -> t.Expression:
    return matches(value, f"{READABLE}|{_COARSE}" if may_be_coarse else READABLE)


def is_coarse(text: str) -> bool:
    return bool(re.match(_COARSE, text))


def is_edtf(datatype: str) -> bool:
    return "edtf" in datatype.lower()


def bind_date(
    holder: Term,
    paths: Sequence[Path],
    stamp: Stamp,
    *,
    only_first: bool = False,
    by: Day | None = None,
    may_be_coarse: bool = False,
) -> list[Pattern]:
    """Optionally bind the stamp to the date at the first of the paths that has one."""
    name, patterns = stamp.value.name, list[Pattern]()
    stamps = [stamp] if len(paths) == 1 else [Stamp.named(f"{name}_{i}") for i in range(len(paths))]
    for path, own in zip(paths, stamps, strict=True):
        stored, other = Var(own.value.name + "Stored"), Var("earlier")
        text = t.function("STR", stored)  # since the year 0, texts are in the order of time
        is_in_time = t.op(text, "<", Literal(str(by.plus_days(1)))) if by else t.TRUE
        counts = Filter(t.all_of(is_readable(stored, may_be_coarse), is_in_time))
        parts = _taken_apart(text, own, may_be_coarse)
        patterns.append(t.optional(*steps(holder, path, stored), counts, *parts))
        if only_first:  # within the OPTIONAL, this would make Virtuoso skip the filters after it
            is_earlier = Filter(t.op(t.function("STR", other), "<", text))
            # QLever evaluates an EXISTS by itself, so it has to bind all that it compares.
            both = (*steps(holder, path, stored), *steps(holder, path, other))
            is_absent = t.negate(t.function("BOUND", stored))
            patterns.append(Filter(t.any_of(is_absent, t.not_exists(*both, is_earlier))))
    if len(paths) > 1:
        sides = zip(stamp, zip(*stamps, strict=True), strict=True)
        patterns += [Bind(t.function("COALESCE", *choices), var) for var, choices in sides]
    return patterns


def _taken_apart(stored: t.Expression, stamp: Stamp, may_be_coarse: bool) -> list[Pattern]:
    text = Var(stamp.value.name + "Text")
    of_a_year: t.Expression = t.integer(Precision.YEAR)
    if may_be_coarse:  # a century begins in a year that ends in 1
        of_a_year = t.op(of_a_year, "-", t.function("STRLEN", _replaced(stored, "[^X]", "")))
        stored = _replaced(_replaced(stored, "XX", "01"), "X", "0")
    year = _number(text, "^(-?[0-9]+).*$", "$1")
    padded = t.function("CONCAT", text, Literal("-01-01"))
    month_and_day = _number(padded, "^-?[0-9]+-([0-9]+)-([0-9]+).*$", "$1$2")
    dashes = t.function("STRLEN", _replaced(text, "^-?[0-9]+|[0-9]", ""))
    return [
        Bind(_replaced(stored, _TAIL + "$", ""), text),
        Bind(t.op(t.op(year, "*", t.integer(10_000)), "+", month_and_day), stamp.value),
        Bind(t.op(of_a_year, "+", dashes), stamp.precision),
    ]


def steps(holder: Term, path: Path, end: Var) -> list[Pattern]:
    nodes = [holder, *(Var(f"{end.name}Via{i}") for i in range(1, len(path))), end]
    return [Triple(a, Iri(step), b) for step, (a, b) in zip(path, pairwise(nodes), strict=True)]


def day_number(day: Day) -> Literal:
    return t.integer(day.year * 10_000 + day.month * 100 + day.day)


@lru_cache(maxsize=20_000)
def read_date(value: t.Value, precision: t.Value | None) -> Date | None:
    """A stamp; or, with no precision, a date as it is stored."""
    try:
        if precision:
            year, rest = divmod(int(value.value), 10_000)
            day = Date.of(year, *divmod(rest, 100)).first
            return Date.around(day, Precision(int(precision.value)))
        if is_coarse(value.value):
            return Date.read(value.value)
        found = re.match(READABLE, value.value)
        return Date.of(*(int(part) for part in found.group(1, 3, 5) if part)) if found else None
    except ValueError:
        return None


def _replaced(text: t.Expression, pattern: str, replacement: str) -> t.Expression:
    return t.function("REPLACE", text, Literal(pattern), Literal(replacement))


def _number(text: t.Expression, pattern: str, replacement: str) -> t.Expression:
    return t.Function(Iri(t.XSD + "integer"), (_replaced(text, pattern, replacement),))
