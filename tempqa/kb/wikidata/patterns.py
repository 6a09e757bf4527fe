"""The patterns for a statement and its dates.

Every OPTIONAL here holds one triple and nests the next. Oxigraph orders the triples within one
without regard to what is bound outside it, and may then scan the whole store. No OPTIONAL holds an
EXISTS, which makes Virtuoso skip the query's other filters.
"""

import re
from collections.abc import Mapping, Sequence

from tempqa.kb.schema import Stamp
from tempqa.kb.wikidata import vocabulary as v
from tempqa.kb.wikidata.vocabulary import form, wikibase
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Filter, Pattern, Term, Triple, Var, optional
from tempqa.temporal import Date, Day, Precision

_DAY = re.compile(r"([+-]?\d+)-(\d\d)-(\d\d)", re.ASCII)


def not_deprecated(node: Var) -> Filter:
    return Filter(t.not_exists(Triple(node, wikibase("rank"), wikibase("DeprecatedRank"))))


class WikidataPatterns:
    prefixes: Mapping[str, str] = v.PREFIXES
    core_terms = v.CORE_TERMS

    def resolve(self, name: str) -> str:
        return v.resolve(name)

    def fact(self, relation: str, subject: Term, value: Term, node: Var) -> list[Pattern]:
        # Not wdt:, which hides former facts behind a preferred one.
        claim = Triple(subject, form(v.P, relation), node)
        valued = Triple(node, form(v.PS, relation), value)
        starts_at_value = isinstance(subject, Var) and not isinstance(value, Var)
        return [*((valued, claim) if starts_at_value else (claim, valued)), not_deprecated(node)]

    def qualifier(self, relation: str, node: Var, value: Term) -> list[Pattern]:
        return [Triple(node, form(v.PQ, relation), value)]

    def trait(self, relation: str, subject: Term, values: Sequence[Term]) -> t.Expression:
        predicate = form(v.WDT, relation)
        return t.any_of(*(t.exists(Triple(subject, predicate, x)) for x in values))

    def fact_dates(
        self, relation: str, node: Var, start: Stamp, end: Stamp, moment: Stamp
    ) -> list[Pattern]:
        qualifiers = ((v.START, start), (v.END, end), (v.MOMENT, moment))
        return [_time_value(node, form(v.PQV, name), stamp) for name, stamp in qualifiers]

    def date(
        self,
        relation: str,
        subject: Term,
        stamp: Stamp,
        node: Var,
        *,
        only_first: bool,
        by: Day | None = None,
    ) -> list[Pattern]:
        truthy, best = form(v.WDT, relation), Var(stamp.value.name + "Best")
        is_in_time = t.op(stamp.value, "<=", self.day(by)) if by else t.TRUE
        dated = optional(
            Triple(subject, form(v.P, relation), node),
            _time_value(node, form(v.PSV, relation), stamp),
            optional(Triple(subject, truthy, best)),
            t.keep(t.all_of(t.op(best, "=", stamp.value), is_in_time)),
        )
        # QLever evaluates an EXISTS by itself, so it has to bind all that it compares.
        both = (Triple(subject, truthy, date) for date in (stamp.value, Var("earlier")))
        earlier = t.not_exists(*both, Filter(t.op(Var("earlier"), "<", stamp.value)))
        return [dated, Filter(earlier)] if only_first else [dated]

    def dating(self, relation: str, thing: Var) -> list[Triple]:
        return [Triple(thing, form(v.WDT, relation), Var("date"))]

    def unknown_end(self, relation: str, node: Term, mark: Var) -> list[Pattern]:
        return [optional(Triple(node, form(v.PQ, v.END), mark))]

    def ordinal(self, node: Var, ordinal: Var) -> list[Pattern]:
        return [optional(Triple(node, form(v.PQ, v.SERIES_ORDINAL), ordinal))]

    def day(self, day: Day, precision: Precision = Precision.DAY) -> t.Literal:
        if precision < Precision.YEAR and day.year <= 0:
            day = day._replace(year=day.year - 1)
        return t.Literal(f"{day}T00:00:00Z", t.XSD + "dateTime")

    def read_date(self, value: t.Value, precision: t.Value | None) -> Date | None:
        if not (isinstance(value, t.Literal) and (match := _DAY.match(value.value))):
            return None
        code = int(precision.value) if precision and precision.value.isdigit() else Precision.DAY
        try:
            day = Date.of(*map(int, match.groups())).first
        except ValueError:
            return None
        code = min(code, Precision.DAY)
        while code < Precision.MILLENNIUM and 2 * abs(day.year) <= Precision(code).years:
            code += 1  # it would be rounded to no years at all
        # Wikibase's RDF has a year 0 only at precision 9 or finer. Otherwise -500 is 500 BCE.
        if code < Precision.YEAR and day.year < 0:
            day = Day(day.year + 1, 1, 1)
        return Date.around(day, Precision(code))

    def is_known(self, value: t.Value) -> bool:
        return not isinstance(value, t.Blank) and v.UNKNOWN not in value.value


def _time_value(node: Var, predicate: t.Iri, stamp: Stamp) -> Pattern:
    holder = Var(stamp.value.name + "Node")
    return optional(
        Triple(node, predicate, holder),
        optional(Triple(holder, wikibase("timeValue"), stamp.value)),
        optional(Triple(holder, wikibase("timePrecision"), stamp.precision)),
    )
