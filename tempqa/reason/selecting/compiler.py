"""A plan, with its anchors dated, as one SPARQL query that a person can read."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import Stamp
from tempqa.reason.anchors import is_now
from tempqa.reason.comparisons import InSparql, Test, is_strict
from tempqa.reason.describing import with_its_dates
from tempqa.reason.outcome import Anchor
from tempqa.reason.plan import (
    Clock,
    Condition,
    Enclosure,
    Fact,
    Limit,
    OwnTime,
    Plan,
    Surrounding,
    Term,
    Time,
)
from tempqa.reason.selecting.clocks import Dial, Succession, fact_dial, own_dial
from tempqa.reason.selecting.limits import MAX_ROWS
from tempqa.settings import Settings
from tempqa.sparql import terms as t
from tempqa.sparql.terms import TRUE, Bind, Comment, Filter, Iri, Pattern, Select, Var
from tempqa.temporal import Precision, Span

CERTAIN, VAGUE, ANCHOR, ORDINAL = map(Var, ("certain", "vague", "anchorTerm", "ordinal"))
_MOST_NAMED = 5


class Known(Struct, frozen=True):
    """What earlier queries have found.

    Deaths, successors, decades and centuries take long clauses and seldom matter, so a query has
    them only once its own rows have shown a need.
    """

    anchors: Mapping[Condition, Anchor] = {}
    members: Mapping[Var, Sequence[str]] = {}
    successions: Mapping[Fact, Sequence[Succession]] = {}
    bounds: Mapping[Limit, Decimal] = {}
    #: What lies within each. The query starts from the first.
    enclosed: Mapping[Enclosure, Sequence[str]] = {}
    pairs: Mapping[Surrounding, Sequence[tuple[str, str]]] = {}
    has_deaths: bool = False
    #: The precision of the vaguest date, once the rows have shown one coarser than a year.
    coarsest: Precision = Precision.YEAR
    #: Of a large table, the only rows to read: they are a sample, or the first in the plan's order.
    some_rows: Sequence[int] | None = None


class Compiled(NamedTuple):
    query: Select
    dials: Mapping[Clock, Dial]


def most_rows(plan: Plan, kb: KnowledgeBase) -> int:
    return max(MAX_ROWS, kb.table_rows) if plan.reads_all else MAX_ROWS


def compile_plan(plan: Plan, known: Known, kb: KnowledgeBase, settings: Settings) -> Compiled:
    return _Compiler(plan, known, kb, settings).compile()


class _Compiler:
    def __init__(self, plan: Plan, known: Known, kb: KnowledgeBase, settings: Settings) -> None:
        self._plan, self._known, self._kb, self._settings = plan, known, kb, settings
        self._where: list[Pattern] = []
        self._bounds: dict[Time, tuple[Stamp, Stamp]] = {}
        self._dials: dict[Clock, Dial] = {}
        iris = {fact.relation for fact in plan.facts} | {trait.relation for trait in plan.traits}
        iris |= {relation for fact in plan.facts for relation, _ in fact.details}
        iris |= {term.value for term in self._terms() if isinstance(term, Iri)}
        self._labels = kb.labels(iris | {one.whole.value for one in plan.enclosures})

    def compile(self) -> Compiled:
        plan = self._plan
        self._match()
        self._limit()
        self._bind_dates()
        ordinal = self._ordinal()  # after a BIND, its OPTIONAL makes Virtuoso skip a filter
        self._where += [bind for dial in self._dials.values() for bind in dial.binds]
        order = self._order()
        extras = self._constrain() + ordinal
        columns: list[Var | Bind] = [
            *filter(None, [plan.answer]),
            *(term for term in self._terms() if isinstance(term, Var)),
            *(one.var for one in plan.enclosures),
            *(one.outer for one in plan.surroundings),
            *(fact.node for fact in plan.facts),
            *(var for dial in self._dials.values() for var in dial.columns),
            *extras,
        ]
        columns = columns or [Bind(TRUE, Var("found"))]  # in a KB whose things have no dates
        most = most_rows(plan, self._kb) + 1  # the one more shows that there are too many
        query = Select(tuple(dict.fromkeys(columns)), tuple(self._where), (), order, most)
        return Compiled(query, self._dials)

    def _terms(self) -> list[Term]:
        plan = self._plan
        terms = plan.terms
        terms += [term for trait in plan.traits for term in (trait.subject, *trait.values)]
        return terms + [clock.thing for clock in self._clocks() if not isinstance(clock, Fact)]

    def _clocks(self) -> list[Clock]:
        plan = self._plan
        times = [plan.time, *(c.time for c in plan.conditions), plan.order and plan.order.time]
        clocks = [*(time.clock for time in times if time), *plan.also_dated, *plan.dates]
        # With no time to test, the answer's own fact is dated all the same, as evidence.
        clocks = clocks or [*plan.facts[-1:]]
        return list(dict.fromkeys((*clocks, *self._may_lie_ahead(clocks))))

    def _may_lie_ahead(self, clocks: Sequence[Clock]) -> list[Fact]:
        """Facts whose dates are read only so that those after the as-of date can be left out."""
        plan, marks = self._plan, self._kb.schema.core_terms
        if plan.looks_ahead or plan.is_own_date:
            return []
        of_a_life = (None, marks.birth, marks.death)
        # A film's own date, or a season's, stands for that of the facts about it.
        is_timed = (
            plan.conditions
            or any(isinstance(own, OwnTime) and own.relation not in of_a_life for own in clocks)
            or any(fact.relation in marks.series for fact in plan.facts)
        )
        dated = {*marks.posts, *marks.partnerships, *marks.prizes}
        timeless = {*marks.of_a_thing, *marks.editions, *marks.containment}

        def may_be_dated(relation: str) -> bool:
            is_other = not (relation in timeless or self._kb.is_of_a_row(relation))
            return relation in dated or (is_other and not is_timed)

        return [fact for fact in plan.facts if may_be_dated(fact.relation)]

    def _say(self, term: Term) -> str:
        return f"?{term.name}" if isinstance(term, Var) else self._labels[term.value]

    def _match(self) -> None:
        schema, used = self._kb.schema, self._terms()
        for var, entities in self._known.members.items():
            if var in used or any(var == one.var for one in self._plan.enclosures):
                is_few = len(entities) <= _MOST_NAMED
                names = (
                    ", ".join(self._kb.labels(entities).values())
                    if is_few
                    else f"{len(entities):,} things"
                )
                self._where += [
                    Comment(f"Found by an earlier query: {names}"),
                    t.one_of(var, entities),
                ]
        enclosed = [self._enclosed(one, things) for one, things in self._known.enclosed.items()]
        self._where += chain(*enclosed[:1])
        for fact in self._plan.facts:
            said = " | ".join(map(self._say, (fact.subject, Iri(fact.relation), fact.value)))
            said += "".join(
                f" ({self._labels[r]}: {self._say(value)})" for r, value in fact.details
            )
            self._where += [
                Comment(said),
                *schema.fact(fact.relation, fact.subject, fact.value, fact.node),
            ]
            for relation, value in fact.details:
                self._where += schema.qualifier(relation, fact.node, value)
        for around, pairs in self._known.pairs.items():
            inner, outer = around.inner, around.outer
            self._where += [
                Comment(f"?{inner.name} is or lies in ?{outer.name}, as earlier queries found"),
                t.Values((inner, outer), tuple((Iri(a), Iri(b)) for a, b in pairs)),
            ]
        self._where += chain(*enclosed[1:])
        for trait in self._plan.traits:
            values = " or ".join(map(self._say, trait.values))
            self._where += [
                Comment(f"{self._say(trait.subject)} | {self._labels[trait.relation]} | {values}"),
                Filter(schema.trait(trait.relation, trait.subject, trait.values)),
            ]

    def _enclosed(self, one: Enclosure, things: Sequence[str]) -> list[Pattern]:
        said = f"{'A kind of' if one.is_class else 'Within'} {self._say(one.whole)}"
        return [Comment(f"{said}, by chains that earlier queries found"), t.one_of(one.var, things)]

    def _limit(self) -> None:
        for limit in self._plan.limits:
            bound = self._known.bounds.get(limit, limit.bound)
            assert isinstance(bound, Decimal | Iri)
            if limit in self._known.bounds:
                self._where.append(Comment("The number was found by an earlier query"))
            constant = bound if isinstance(bound, Iri) else t.decimal(bound)
            self._where.append(t.keep(t.op(limit.value, limit.symbol, constant)))

    def _bind_dates(self) -> None:
        for number, clock in enumerate(self._clocks(), 1):
            suffix = str(number) if number > 1 else ""
            if isinstance(clock, Fact):
                successions = self._known.successions.get(clock, ())
                deaths_by = self._settings.today if self._known.has_deaths else None
                dial = fact_dial(self._kb, clock, suffix, successions, deaths_by)
                said = "When it held" + (", and the death that would end it" if dial.deaths else "")
            else:
                dial = own_dial(self._kb, clock, suffix, self._known.members, self._plan.facts)
                relations = self._kb.labels([source.relation for source in dial.sources])
                said = f"{self._say(clock.thing)} | {', '.join(relations.values())}"
            self._dials[clock] = dial
            self._where += [
                Comment(f"{said} (precision 11 is a day, 10 a month, 9 a year)"),
                *dial.patterns,
            ]

    def _ends_of(self, time: Time) -> tuple[Stamp, Stamp]:
        if time not in self._bounds:
            today = self._settings.today
            spans = (span for anchor in self._known.anchors.values() for span in anchor.spans)
            looks_ahead = any(span.end.last > today for span in spans)
            dial, as_of = self._dials[time.clock], self._kb.schema.day(today)
            start, end, binds = dial.bounds(
                time.part, as_of, self._is_future if looks_ahead else None
            )
            self._bounds[time] = start, end
            if binds:
                whole = f"Its period; with no end, it holds up to {today}"
                self._where += [
                    Comment(whole if time.part == "whole" else f"Its {time.part}"),
                    *binds,
                ]
        return self._bounds[time]

    def _comparisons(self, start: Stamp, end: Stamp) -> InSparql:
        return InSparql(self._kb.schema, start, end, self._known.coarsest)

    def _is_future(self, date: Stamp) -> t.Expression:
        return self._comparisons(date, date).begins_after(self._settings.today)

    def _order(self) -> tuple[t.Expression, ...]:
        plan = self._plan
        if top := plan.top:
            return (t.function("DESC", top.key) if top.descending else top.key,)
        time = plan.order.time if plan.order else next((c.time for c in plan.conditions), None)
        if time is None:
            return tuple(stamp.value for dial in self._dials.values() for stamp in dial.starts[:1])
        start, _ = self._ends_of(time)
        return (
            t.function("DESC", start.value)
            if plan.order and plan.order.descending
            else start.value,
        )

    def _constrain(self) -> list[Var]:
        """Add each condition, and return the variables that tell how a row meets them."""
        conditions = self._plan.conditions
        if not conditions:
            return []
        stamps = dict.fromkeys(stamp for c in conditions for stamp in self._ends_of(c.time))
        vague = [VAGUE] if self._known.coarsest == Precision.YEAR else []
        if vague:
            coarse = (t.op(stamp.precision, "<", t.integer(Precision.YEAR)) for stamp in stamps)
            self._where += [
                Comment("Dates known only to the decade or the century stay in, as uncertain"),
                Bind(t.any_of(*coarse), VAGUE),
            ]
        certain = [self._require(condition, vague) for condition in conditions]
        self._where.append(Bind(t.all_of(*certain, *map(t.negate, vague)), CERTAIN))
        is_split = any(
            isinstance(pattern, t.Values) and ANCHOR in pattern.vars for pattern in self._where
        )
        return [CERTAIN, *vague, *([ANCHOR] if is_split else [])]

    def _require(self, condition: Condition, vague: list[Var]) -> t.Expression:
        """Keep the rows that may meet a condition, and return the test that they surely do."""
        start, end = self._ends_of(condition.time)
        comparisons = self._comparisons(start, end)
        anchor = self._known.anchors[condition]
        spans, name = anchor.spans, with_its_dates(anchor)
        in_series = condition.rival is not None
        if condition.relation == "after" and self._kb.log and not self._kb.log.has_periods:
            # A term may begin on the day that it is after, and an event is then not after it.
            spans, in_series = tuple(Span(span.end, span.end) for span in spans), True
        tests = [comparisons.test(condition.relation, span, in_series=in_series) for span in spans]
        strict = (is_strict(condition.relation, when, self._settings) for when in anchor.whens)
        apart = [
            comparisons.not_touching(s) if is_so else TRUE
            for s, is_so in zip(spans, strict, strict=True)
        ]
        note = "; periods that only touch share no time" if set(apart) != {TRUE} else ""
        self._where.append(Comment(f"{condition.word.capitalize()} {name}{note}"))
        if len(tests) > 1:
            tests = [
                Test(*(t.all_of(s, a) for s in test)) for test, a in zip(tests, apart, strict=True)
            ]
        elif note:
            self._where.append(t.keep(apart[0]))
        if len(tests) > 1 and condition == self._plan.nearest:  # each term has its own neighbour
            numbers = [t.integer(number) for number, _ in enumerate(tests, 1)]
            self._where.append(t.Values((ANCHOR,), tuple((number,) for number in numbers)))
            tests = [
                Test(*(t.all_of(t.op(ANCHOR, "=", number), side) for side in test))
                for number, test in zip(numbers, tests, strict=True)
            ]
        possible, certain = (t.any_of(*sides) for sides in zip(*tests, strict=True))
        asks_now = is_now(condition.anchor) and condition.relation == "overlap"
        is_undated = t.negate(t.function("BOUND", start.value))
        undated = [is_undated] if asks_now and condition.time.part == "whole" else []
        if condition.relation in ("after", "no_earlier") and start != end:
            # What has no dates at all does not hold up to the as-of date.
            self._where.append(Filter(t.function("BOUND", start.value)))
        self._where.append(t.keep(t.any_of(*undated, possible, *vague)))
        if rival := condition.rival:
            members = [rival] if isinstance(rival, Iri) else map(Iri, self._known.members[rival])
            self._where.append(Filter(t.all_of(*(t.op(Var("answer"), "!=", m) for m in members))))
        return TRUE if certain == possible else certain

    def _ordinal(self) -> list[Var]:
        """A recorded ordinal counts within one post, or one person's marriages."""
        plan, marks = self._plan, self._kb.schema.core_terms
        if not (plan.order and plan.order.limit) or plan.order.descending:
            return []
        if plan.conditions or plan.traits or plan.limits:
            return []
        fact = plan.order.time.clock
        if not isinstance(fact, Fact) or plan.facts != (fact,) or plan.enclosures:
            return []
        side = "subject" if fact.relation in marks.partnerships else marks.posts.get(fact.relation)
        post, holder = (fact.value, fact.subject) if side == "value" else (fact.subject, fact.value)
        if side is None or not isinstance(post, Iri) or holder != plan.answer:
            return []
        self._where += [
            Comment("Its recorded place in the series"),
            *self._kb.schema.ordinal(fact.node, ORDINAL),
        ]
        return [ORDINAL]
