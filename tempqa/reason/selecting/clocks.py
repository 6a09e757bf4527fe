"""The patterns that bind a fact's or a thing's dates, and the reading of them from a row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import CoreTerms, Schema, Stamp
from tempqa.reason.plan import Fact, OwnTime, Part, Term
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Comment, Iri, Pattern, Row, Var
from tempqa.temporal import Date, Day, Period, Precision

End = TypeVar("End")

_MOST_LOOKED_UP = 20  # things; for more, the query asks for every kind of date


class Succession(NamedTuple):
    """A term with no recorded end, and the start of the next holder's."""

    subject: str
    value: str
    start: t.Literal
    next_start: Date


class DateSource(NamedTuple):
    relation: str
    stamp: Stamp
    node: Var


class Dial(Struct, frozen=True):
    """One clock in a query. Of `starts`, and of `ends`, the first that is bound counts."""

    suffix: str
    patterns: tuple[Pattern, ...]
    starts: tuple[Stamp, ...]
    ends: tuple[Stamp, ...]
    #: What closes a period that has no recorded end: a successor, or else the earliest death.
    successor: tuple[Stamp, ...] = ()
    deaths: tuple[Stamp, ...] = ()
    #: For a thing, the facts that give its dates.
    sources: tuple[DateSource, ...] = ()
    #: Bound to an unknown value if the fact is over, and its end is not known.
    end_marks: tuple[Var, ...] = ()
    #: They go after every OPTIONAL of the query, or Virtuoso skips a filter.
    binds: tuple[Pattern, ...] = ()

    @property
    def columns(self) -> list[Var]:
        stamps = (*self.starts, *self.ends, *self.successor, *self.deaths)
        nodes = (source.node for source in self.sources)
        return [*(var for stamp in stamps for var in stamp), *nodes, *self.end_marks]

    def is_a_moment(self, row: Row) -> bool:
        return next((one for one in self.starts if one.value.name in row), None) in self.ends

    def has_unknown_end(self, schema: Schema, row: Row) -> bool:
        marks = [row[mark.name] for mark in self.end_marks if mark.name in row]
        period = self.period(schema, row) if marks else None
        return bool(period and not period.end and not all(map(schema.is_known, marks)))

    def bounds(
        self, part: Part, as_of: t.Literal, is_future: Callable[[Stamp], t.Expression] | None
    ) -> tuple[Stamp, Stamp, list[Pattern]]:
        """The two ends of `part`, and the patterns that bind them."""
        if len({*self.starts, *self.ends}) == 1 and self.starts and self.ends:
            return self.starts[0], self.starts[0], []
        endings: list[Sequence[t.Expression]] = [*self.ends, *self.successor]
        if len(self.deaths) == 2:
            is_first = t.op(self.deaths[0].value, "<", self.deaths[1].value)
            endings.append(
                [t.function("IF", is_first, *pair) for pair in zip(*self.deaths, strict=True)]
            )
        endings += self.deaths
        if part != "whole":
            moment = Stamp.named(("began" if part == "start" else "ended") + self.suffix)
            return moment, moment, _first_bound(self.starts if part == "start" else endings, moment)
        start, end = Stamp.named("from" + self.suffix), Stamp.named("to" + self.suffix)
        still: list[t.Expression] = [as_of, t.integer(Precision.DAY)]
        if is_future:  # an open period that has yet to begin is known to hold only when it does
            still = [
                t.function("IF", is_future(start), *pair) for pair in zip(start, still, strict=True)
            ]
        return (
            start,
            end,
            [
                *_first_bound(list(dict.fromkeys((*self.starts, *self.ends))), start),
                *_first_bound([*endings, still], end),
            ],
        )

    def period(self, schema: Schema, row: Row) -> Period | None:
        start, end = (next(_dates(schema, row, side), None) for side in (self.starts, self.ends))
        if start and not end:
            closers = list(_dates(schema, row, self.successor)) or _dates(schema, row, self.deaths)
            inferred = min(closers, default=None)
            return Period(start, inferred, end_inferred=inferred is not None)
        return Period(start, end) if end else None


def holders_of(marks: CoreTerms, relation: str, subject: End, value: End) -> list[End]:
    """The ends of a fact whose death would close it."""
    if relation in marks.partnerships:
        return [subject, value]
    return [value if marks.posts.get(relation) == "subject" else subject]


def fact_dial(
    kb: KnowledgeBase,
    fact: Fact,
    suffix: str,
    successions: Sequence[Succession],
    deaths_by: Day | None,
) -> Dial:
    """With `deaths_by`, a death up to that day closes a period that has no recorded end."""
    schema, marks = kb.schema, kb.schema.core_terms
    start, end, moment = (Stamp.named(name + suffix) for name in ("start", "end", "point"))
    patterns = schema.fact_dates(fact.relation, fact.node, start, end, moment)
    if kb.log:
        sides = ((start,), (end,)) if kb.log.has_periods else ((moment,), (moment,))
        return Dial(suffix, tuple(patterns), *sides)
    mark = Var("recordedEnd" + suffix)
    patterns += (marking := schema.unknown_end(fact.relation, fact.node, mark))
    died = []
    if deaths_by and marks.death:
        holders = holders_of(marks, fact.relation, fact.subject, fact.value)
        for holder, name in zip(holders, ("died", "partnerDied"), strict=False):
            died.append(Stamp.named(name + suffix))
            node = Var(f"{name}{suffix}Statement")
            patterns += schema.date(
                marks.death, holder, died[-1], node, only_first=False, by=deaths_by
            )
    successor = [Stamp.named("next" + suffix)] if successions else []
    binds = _successors(schema, fact, successions, start, end, *successor) if successions else []
    closers = tuple(successor), tuple(died)
    end_marks = (mark,) if marking else ()
    return Dial(
        suffix,
        tuple(patterns),
        (start, moment),
        (end, moment),
        *closers,
        (),
        end_marks,
        tuple(binds),
    )


def own_dial(
    kb: KnowledgeBase,
    own: OwnTime,
    suffix: str,
    members: Mapping[Var, Sequence[str]],
    facts: Sequence[Fact],
) -> Dial:
    marks = kb.schema.core_terms
    named = [(own.relation, marks.end_of(own.relation))]
    pairs = named if own.relation else _lifetimes(kb, own, members, facts)
    period_ends = list(marks.period_ends.values())
    names: dict[str | None, str] = {
        **{relation: f"date{number}" for number, relation in enumerate(marks.other_dates, 1)},
        **{relation: f"until{number}" for number, relation in enumerate(period_ends, 1)},
        **{marks.birth: "born", marks.death: "died", marks.release: "released"},
        **{marks.start: "start", marks.end: "end", marks.moment: "point"},
        **{marks.founding: "founded", marks.dissolution: "dissolved"},
    }
    sources = {
        relation: DateSource(relation, Stamp.named(name), Var(name + "Statement"))
        for pair in pairs
        for relation in pair
        if relation
        for name in [names.get(relation, "date") + suffix]
    }
    endings = (marks.end, marks.dissolution, *period_ends)
    patterns = tuple(
        pattern
        for relation, stamp, node in sources.values()
        for pattern in kb.schema.date(
            relation, own.thing, stamp, node, only_first=relation not in endings
        )
    )
    starts, ends = (
        tuple(sources[pair[i] or ""].stamp for pair in pairs if pair[i]) for i in (0, 1)
    )
    end_marks = {end: Var(f"{names[end]}{suffix}Recorded") for end in period_ends if end in sources}
    for end, mark in end_marks.items():
        patterns += tuple(kb.schema.unknown_end(end, own.thing, mark))
    found, recorded = tuple(sources.values()), tuple(end_marks.values())
    return Dial(suffix, patterns, starts, ends, sources=found, end_marks=recorded)


def _lifetimes(
    kb: KnowledgeBase, own: OwnTime, members: Mapping[Var, Sequence[str]], facts: Sequence[Fact]
) -> list[tuple[str | None, str | None]]:
    """The best dates that a known thing has. Of an unknown one, all that it may have."""
    marks = kb.schema.core_terms
    pairs: list[tuple[str | None, str | None]] = [*marks.lifetimes]
    if own.from_birth:
        pairs.sort(key=lambda pair: pair[0] != marks.birth)
    things = _known(own.thing, members)
    if not things:
        is_an_edition = any(
            one.subject == own.thing and one.relation in marks.series for one in facts
        )
        meant = [pair for pair in pairs if pair[0] not in marks.other_dates]
        return pairs[:1] if own.from_birth else pairs[:3] if is_an_edition else meant or pairs[:3]
    if len(things) > _MOST_LOOKED_UP:
        return pairs
    found = []
    for edges in kb.outgoing(things).values():
        has = {edge.relation for edge in edges}
        fitting = [pair for pair in pairs if has.intersection(pair)]
        # A moment stands in for the end that a start lacks.
        found += fitting[: 1 + (marks.moment in has and not has >= {marks.start, marks.end})]
    return [pair for pair in pairs if pair in found] or pairs[:1]


def _known(thing: Term, members: Mapping[Var, Sequence[str]]) -> Sequence[str]:
    return [thing.value] if isinstance(thing, Iri) else members.get(thing, ())


def _successors(
    schema: Schema,
    fact: Fact,
    successions: Sequence[Succession],
    start: Stamp,
    end: Stamp,
    successor: Stamp,
) -> list[Pattern]:
    """Not by an OPTIONAL of VALUES: its FILTER would not see the term's start on QLever."""
    choices = []
    for term in successions:
        ends = ((fact.subject, term.subject), (fact.value, term.value))
        is_its = (t.op(var, "=", Iri(iri)) for var, iri in ends if isinstance(var, Var))
        is_open = t.all_of(*is_its, t.op(start.value, "=", term.start))
        closing = schema.day(term.next_start.first), t.integer(term.next_start.precision)
        choices.append(
            [t.function("IF", is_open, *pair) for pair in zip(closing, end, strict=True)]
        )
    return [
        Comment("The post has one holder at a time, so these open terms end when the next began"),
        *_first_bound(choices, successor),
    ]


def _first_bound(choices: Sequence[Sequence[t.Expression]], stamp: Stamp) -> list[Pattern]:
    return [
        Bind(t.function("COALESCE", *(choice[i] for choice in choices)), var)
        for i, var in enumerate(stamp)
        if choices
    ]


def _dates(schema: Schema, row: Row, stamps: Sequence[Stamp]) -> Iterator[Date]:
    for value, precision in stamps:
        if value.name in row and (
            date := schema.read_date(row[value.name], row.get(precision.name))
        ):
            yield date
