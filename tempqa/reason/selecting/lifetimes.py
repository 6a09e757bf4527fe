"""An undated fact cannot have held before its parties existed, nor a post after its holder died."""

from collections.abc import Collection, Sequence

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.outcome import Match
from tempqa.reason.plan import Fact, OwnTime, Plan
from tempqa.reason.selecting.compiler import Known
from tempqa.reason.selecting.present import Select
from tempqa.reason.selecting.rows import value_of
from tempqa.sparql.terms import Iri, Var
from tempqa.temporal import Date

_THING = Var("thing")


def within_lifetimes(
    plan: Plan, known: Known, undated: Sequence[Match], kb: KnowledgeBase, select: Select
) -> list[Match]:
    """Those that may have met the plan's conditions."""
    marks, kept = kb.schema.core_terms, list(undated)

    def dates(things: Collection[str], *relations: str | None) -> list[tuple[str, Date]]:
        wanted = [relation for relation in relations if relation]
        edges = [edge for own in kb.glance(things, wanted).values() for edge in own]
        found = []
        for relation in wanted:
            if having := tuple(sorted({e.subject for e in edges if e.relation == relation})):
                clock = OwnTime(_THING, relation)
                dated = select(Plan(_THING, dates=(clock,), looks_ahead=True), ((_THING, having),))
                periods = ((m.value, m.periods[clock]) for m in dated.matches)
                found += [(x.value, p.start) for x, p in periods if x and p and p.start]
        return found

    for condition in plan.conditions:
        if not isinstance(fact := condition.time.clock, Fact) or condition.time.part != "whole":
            continue
        things = sorted({thing for match in kept for thing in _parties(fact, match)})
        spans, impossible = known.anchors[condition].spans, set[str]()
        if condition.relation in ("overlap", "before", "no_later"):
            latest = max(span.end.last for span in spans)
            starts = dates(things, marks.birth, marks.founding)
            impossible |= {thing for thing, start in starts if start.first > latest}
        ends_with_death = fact.relation in marks.posts or fact.relation in marks.partnerships
        if ends_with_death and condition.relation in ("overlap", "after", "no_earlier"):
            earliest = min(span.start.first for span in spans)
            impossible |= {
                thing for thing, end in dates(things, marks.death) if end.last < earliest
            }
        kept = [match for match in kept if impossible.isdisjoint(_parties(fact, match))]
    return kept


def _parties(fact: Fact, match: Match) -> list[str]:
    values = (value_of(term, match.row) for term in fact.terms)
    return [value.value for value in values if isinstance(value, Iri)]
