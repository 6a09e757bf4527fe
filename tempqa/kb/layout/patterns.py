"""The patterns for a fact and its dates, in any layout."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from tempqa.common.errors import InputError
from tempqa.kb.layout import dates, places
from tempqa.kb.layout.model import Arm, Layout, Path, Relation, Way, term_of
from tempqa.kb.schema import CoreTerms, Side, Stamp
from tempqa.read.tables.ranges import is_unknown
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Filter, Iri, Literal, Pattern, Term, Triple, Var
from tempqa.temporal import Date, Day, Precision

_MOST_OTHER_DATES = 20  # among more, such as Freebase's, no guess is worth making
_PRIZES = ("award received", "nominated for")


def along(arm: Arm, node: Term, thing: Term) -> Triple:
    thing = term_of(thing.value) if isinstance(thing, Iri) else thing
    ends = (thing, node) if arm.inward else (node, thing)
    return Triple(ends[0], Iri(arm.predicate), ends[1])


def is_no_node(term: Term, marks: Sequence[tuple[str, str]]) -> list[Pattern]:
    return [
        Filter(t.not_exists(Triple(term, Iri(link), term_of(value) if value else Var("mark"))))
        for link, value in marks
        if isinstance(term, Var)
    ]


class LayoutPatterns:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.prefixes = layout, layout.prefixes
        marks = _core_terms(layout.relations)
        self.core_terms = places.with_places(marks, layout.relations, self.place_meaning)
        self._relations = {relation.iri: relation for relation in layout.relations}
        self._bind = partial(dates.bind_date, may_be_coarse=layout.has_coarse_dates)

    def place_meaning(self, relation: Relation) -> str:
        return places.by_name(relation)

    def resolve(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        return self.prefixes[prefix] + local if prefix in self.prefixes else name

    def fact(self, relation: str, subject: Term, value: Term, node: Var) -> list[Pattern]:
        own = self._relation(relation)
        branches = [_match(way, subject, value, node, any(own.times)) for way in own.ways]
        patterns: list[Pattern] = [t.Union(tuple(map(tuple, branches)))]
        patterns = patterns if len(branches) > 1 else branches[0]
        if any(way.subject for way in own.ways):  # both partners hang on one arm of a marriage
            patterns.append(Filter(t.op(subject, "!=", value)))
        return patterns

    def qualifier(self, relation: str, node: Var, value: Term) -> list[Pattern]:
        return [along(Arm(relation), node, value)]

    def trait(self, relation: str, subject: Term, values: Sequence[Term]) -> t.Expression:
        ways, node = self._relation(relation).ways, Var("traitNode")
        return t.any_of(
            *(t.exists(*_match(way, subject, x, node, False)) for x in values for way in ways)
        )

    def fact_dates(
        self, relation: str, node: Var, start: Stamp, end: Stamp, moment: Stamp
    ) -> list[Pattern]:
        sides = zip(self._relation(relation).times, (start, end, moment), strict=True)
        return [pattern for paths, stamp in sides for pattern in self._bind(node, paths, stamp)]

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
        paths = self._date_paths(relation)
        return self._bind(subject, paths, stamp, only_first=only_first, by=by)

    def dating(self, relation: str, thing: Var) -> list[Triple]:
        return [Triple(thing, Iri(path[0]), Var("date")) for path in self._date_paths(relation)]

    def unknown_end(self, relation: str, node: Term, mark: Var) -> list[Pattern]:
        own = self._relation(relation)
        paths = self._date_paths(relation) if own.is_date else own.times.end
        if not self.layout.unread_dates:
            return [t.optional(*dates.steps(node, path, mark)) for path in paths]
        # An end that cannot be read is an end all the same.
        stored = Var(mark.name + "Stored")
        is_an_end = Filter(t.negate(dates.matches(stored, dates.NO_END, "i")))
        marking = (is_an_end, Bind(Literal("unknown"), mark))
        return [t.optional(*dates.steps(node, path, stored), *marking) for path in paths]

    def ordinal(self, node: Var, ordinal: Var) -> list[Pattern]:
        return []

    def day(self, day: Day, precision: Precision = Precision.DAY) -> Literal:
        return dates.day_number(day)

    def read_date(self, value: t.Value, precision: t.Value | None) -> Date | None:
        return dates.read_date(value, precision)

    def is_known(self, value: t.Value) -> bool:
        is_said_unknown = isinstance(value, Literal) and is_unknown(value.value)
        return not (isinstance(value, t.Blank) or is_said_unknown)

    def _date_paths(self, relation: str) -> list[Path]:
        ways = self._relation(relation).ways
        return [path for way in ways for path in way.times.moment or [(way.value.predicate,)]]

    def _relation(self, iri: str) -> Relation:
        if iri not in self._relations:
            raise InputError(f"The KB has no relation <{iri}>. `tempqa info --json` lists them.")
        return self._relations[iri]


def _match(way: Way, subject: Term, value: Term, node: Var, is_dated: bool) -> list[Pattern]:
    if way.subject is None:
        patterns = [along(way.value, subject, value)]
        # An unbound node would match every date in the KB.
        bound = [Bind(subject if any(way.times) else Literal(""), node)] if is_dated else []
        return [*patterns, *bound, *is_no_node(subject, way.unless), *is_no_node(value, way.unless)]
    arms: list[Pattern] = [along(way.subject, node, subject), along(way.value, node, value)]
    fixed = [along(Arm(link), node, Iri(thing)) for link, thing in way.fixed]
    return [*arms[:: -1 if isinstance(subject, Var) else 1], *fixed]


def _core_terms(relations: Sequence[Relation]) -> CoreTerms:
    meant = defaultdict(list)
    for relation in relations:
        meant[relation.meaning].append(relation.iri)
    posts: dict[str, Side] = dict.fromkeys(meant.pop("post", ()), "subject")
    posts |= dict.fromkeys(meant.get("holds_office", ()), "value")
    dated = [one for one in relations if one.is_date]
    ends = {x.iri.removesuffix(dates.UNTIL): x.iri for x in dated if x.iri.endswith(dates.UNTIL)}
    others = [one.iri for one in dated if not one.meaning and one.iri not in ends.values()]
    meant["other_dates"] = others if len(others) <= _MOST_OTHER_DATES else []
    meant["prizes"] = [one.iri for one in relations if one.usual_name in _PRIZES]
    meant["traits"][:0] = meant.get("instance_of", ())
    fields: dict[str, Any] = {
        meaning: tuple(iris) if getattr(CoreTerms(), meaning) == () else iris[0]
        for meaning, iris in meant.items()
        if meaning
    }
    return CoreTerms(**fields, posts=posts, period_ends=ends)
