"""The schema of a log. It has no kinds, no qualifiers and no dates but those of its events."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from tempqa.kb.events import vocabulary as v
from tempqa.kb.schema import ALIAS, CoreTerms, Edge, Naming, Run, Stamp
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Iri, Literal, Pattern, Select, Term, Triple, Value, Var
from tempqa.temporal import Date, Day, Precision

_SUBJECT, _LINK, _VALUE = map(Var, ("subject", "link", "value"))
_ASIDE = re.compile(r"\s*\([^)]*\)")
_ALTERNATIVES = re.compile(r",? or |, |/")
_REMEMBERED_DATES = 20_000


class EventSchema:
    name = "events"
    prefixes: Mapping[str, str] = v.PREFIXES
    core_terms = CoreTerms()
    fame_link: str | None = None
    fame_about: str | None = None
    unread_dates: Mapping[str, str] = MappingProxyType({})

    def __init__(self, summary: v.Summary) -> None:
        self.summary, self.warnings = summary, summary.warnings

    def resolve(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        return v.PREFIXES[prefix] + local if prefix in v.PREFIXES else name.strip("<>")

    def fact(self, relation: str, subject: Term, value: Term, node: Var) -> list[Pattern]:
        did = Triple(subject, Iri(v.form(v.DID, relation)), node)
        to = Triple(node, Iri(v.form(v.TO, relation)), value)
        return [to, did] if isinstance(subject, Var) else [did, to]

    def qualifier(self, relation: str, node: Var, value: Term) -> list[Pattern]:
        return [Triple(node, Iri(relation), value)]

    def trait(self, relation: str, subject: Term, values: Sequence[Term]) -> t.Expression:
        return t.any_of(*(t.exists(Triple(subject, Iri(relation), one)) for one in values))

    def fact_dates(
        self, relation: str, node: Var, start: Stamp, end: Stamp, moment: Stamp
    ) -> list[Pattern]:
        if self.summary.has_only_days:
            on = Triple(node, Iri(v.ON), moment.value)
            return [t.optional(on), Bind(t.integer(Precision.DAY), moment.precision)]
        links = {v.START: start, v.END: end} if self.summary.has_periods else {v.ON: moment}
        return [
            t.optional(Triple(node, Iri(own), var))
            for link, stamp in links.items()
            for own, var in zip((link, v.precision_of(link)), stamp, strict=True)
        ]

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
        return []

    def dating(self, relation: str, thing: Var) -> list[Triple]:
        return []

    def unknown_end(self, relation: str, node: Term, mark: Var) -> list[Pattern]:
        return []

    def ordinal(self, node: Var, ordinal: Var) -> list[Pattern]:
        return []

    def day(self, day: Day, precision: Precision = Precision.DAY) -> Literal:
        return Literal(str(day), t.XSD + "date")

    def read_date(self, value: Value, precision: Value | None) -> Date | None:
        return _date(value.value, precision.value) if precision else None

    def is_known(self, value: Value) -> bool:
        return True

    def outgoing(self, run: Run, entities: Sequence[str]) -> list[Edge]:
        return self._edges(run, (t.one_of(_SUBJECT, entities),))

    def incoming(
        self, run: Run, targets: Sequence[tuple[str, str | None]], limit: int
    ) -> list[Edge]:
        found = []
        for entity, relation in targets:
            only = (t.one_of(_LINK, [relation]),) if relation else ()
            found += self._edges(run, (t.one_of(_VALUE, [entity]), *only), limit)
        return found

    def glance(self, run: Run, entities: Sequence[str], relations: Sequence[str]) -> list[Edge]:
        return self._edges(run, (t.one_of(_SUBJECT, entities), t.one_of(_LINK, relations)))

    def _edges(self, run: Run, known: tuple[Pattern, ...], limit: int | None = None) -> list[Edge]:
        is_a_relation = t.function("STRSTARTS", t.function("STR", _LINK), Literal(v.RELATION))
        where = (*known, Triple(_SUBJECT, _LINK, _VALUE), t.Filter(is_a_relation))
        rows = run(Select((_SUBJECT, _LINK, _VALUE), where, limit=limit))
        return [Edge(x["subject"].value, x["link"].value, x["value"].value, True) for x in rows]

    def date_relations(self, run: Run) -> set[str]:
        return set()

    @property
    def name_links(self) -> Mapping[str, int]:
        return {v.NAME: 0}

    def naming(self, iri: str, link: str, name: Literal) -> Naming | None:
        return Naming(iri, name.value, 0, False)

    def default_name(self, iri: str) -> str | None:
        return None

    def relation_namings(self, run: Run) -> Iterator[Naming]:
        for iri, relation in self.summary.relations.items():
            for place, name in enumerate(_names_of(relation.label)):
                yield Naming(iri, name, ALIAS if place else 0, True)

    def dated_facts(self, run: Run) -> dict[str, int]:
        return {iri: relation.events for iri, relation in self.summary.relations.items()}

    def namings(self, run: Run) -> Iterator[Naming]:
        yield from self.relation_namings(run)
        for row in run(Select((_SUBJECT, _VALUE), (Triple(_SUBJECT, Iri(v.NAME), _VALUE),))):
            yield Naming(row["subject"].value, row["value"].value, 0, False)

    def prominence(self, run: Run) -> Iterator[tuple[str, int]]:
        for edge in self._edges(run, ()):
            yield from ((party, 1) for party in (edge.subject, edge.entity) if party)


@lru_cache(_REMEMBERED_DATES)
def _date(day: str, precision: str) -> Date:
    return Date.around(Date.parse(day).first, Precision(int(precision)))


def _names_of(label: str) -> list[str]:
    """ "Offer to buy or lease" is also "offer to buy" and "offer to lease"."""
    plain = _ASIDE.sub("", label)
    attitude, to, acts = plain.partition(" to ")
    if _ALTERNATIVES.search(attitude) or not to:
        attitude, to, acts = "", "", plain
    each = (attitude + to + act.strip() for act in _ALTERNATIVES.split(acts))
    return [name for name in dict.fromkeys((label, plain, *each)) if name]
