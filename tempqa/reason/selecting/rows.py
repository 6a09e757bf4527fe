"""From a row of the compiled query to a match, and from a match to the values of variables."""

from collections.abc import Iterator

from tempqa.kb.schema import Schema
from tempqa.reason.outcome import Match, Witness
from tempqa.reason.plan import Clock, Fact, OwnTime, Plan, Term, Time
from tempqa.reason.selecting.compiler import ANCHOR, CERTAIN, ORDINAL, Compiled
from tempqa.reason.values import Datum, Event, Triple, When
from tempqa.sparql.terms import Iri, Row, Value, Var, is_true
from tempqa.temporal import Period


def value_of(term: Term, row: Row) -> Value:
    return row[term.name] if isinstance(term, Var) else term


def triple_of(clock: Clock, match: Match) -> Triple:
    if isinstance(clock, OwnTime):
        return value_of(clock.thing, match.row).value, clock.relation or "", ""
    subject, value = (value_of(term, match.row).value for term in (clock.subject, clock.value))
    return subject, clock.relation, value


def when_of(time: Time, match: Match) -> When:
    is_whole = time.part == "whole"
    is_over = is_whole and time.clock in match.unknown_ends
    lasts = is_whole and time.clock not in match.moments
    return When(match.period(time), is_over=is_over, lasts=lasts, of=triple_of(time.clock, match))


def event_of(fact: Fact, match: Match) -> Event:
    return Event(triple_of(fact, match), when_of(Time(fact), match))


def datum_of(source: Var | Fact | Time, match: Match) -> Datum:
    if isinstance(source, Var):
        return match.row[source.name]
    return event_of(source, match) if isinstance(source, Fact) else when_of(source, match)


def read_match(row: Row, plan: Plan, compiled: Compiled, schema: Schema) -> Match:
    periods = {clock: dial.period(schema, row) for clock, dial in compiled.dials.items()}
    undated = any(periods[condition.time.clock] is None for condition in plan.conditions)
    ordinal = row[ORDINAL.name].value if ORDINAL.name in row else ""
    return Match(
        value=value_of(plan.answer, row) if plan.answer else None,
        periods=periods,
        witnesses=tuple(_witnesses(row, plan, compiled, schema, periods)),
        certain=not plan.conditions or undated or is_true(row, CERTAIN),
        undated=undated,
        anchor_term=int(row[ANCHOR.name].value) if ANCHOR.name in row else 1,
        ordinal=int(ordinal) if ordinal.isdecimal() else None,
        unknown_ends=frozenset(
            clock for clock, dial in compiled.dials.items() if dial.has_unknown_end(schema, row)
        ),
        moments=frozenset(clock for clock, dial in compiled.dials.items() if dial.is_a_moment(row)),
        row=row,
    )


def _witnesses(
    row: Row, plan: Plan, compiled: Compiled, schema: Schema, periods: dict[Clock, Period | None]
) -> Iterator[Witness]:
    def source(node: Var) -> str | None:
        found = row.get(node.name)
        return found.value if isinstance(found, Iri) else None

    # The cells of a table's row share their node, and so their period.
    dated = {clock.node: period for clock, period in periods.items() if isinstance(clock, Fact)}
    for fact in plan.facts:
        subject, value = value_of(fact.subject, row).value, value_of(fact.value, row)
        yield Witness(subject, fact.relation, value, dated.get(fact.node), source(fact.node))
        for relation, detail in fact.details:
            yield Witness(
                subject, relation, value_of(detail, row), periods.get(fact), source(fact.node)
            )
    for clock, dial in compiled.dials.items():
        for relation, (value_var, precision), node in dial.sources:
            assert isinstance(clock, OwnTime)
            found = row.get(value_var.name)
            if date := found and schema.read_date(found, row.get(precision.name)):
                thing = value_of(clock.thing, row).value
                yield Witness(thing, relation, date, Period(date, date), source(node))
