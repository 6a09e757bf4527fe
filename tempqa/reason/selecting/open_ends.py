"""Finds out whether a death or a successor closes any period that has no recorded end."""

from collections.abc import Iterable, Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.anchors import is_now
from tempqa.reason.outcome import Match
from tempqa.reason.plan import Clock, Condition, Fact, Plan
from tempqa.reason.selecting.clocks import Succession, holders_of
from tempqa.reason.selecting.compiler import Known
from tempqa.reason.selecting.rows import triple_of
from tempqa.reason.selecting.succession import Series, find_series
from tempqa.sparql.terms import Iri
from tempqa.temporal import Day, Span

_MOST_HOLDERS = 30  # with more than these, asking for the deaths costs as much as using them
_MOST_RIVALS = 3  # more at once are a chamber


class OpenEnds:
    def __init__(self, kb: KnowledgeBase, as_of: Day) -> None:
        self._as_of = as_of
        self._kb, self._marks = kb, kb.schema.core_terms
        self._found: dict[tuple[str, tuple[str, ...]], Series] = {}

    def close(
        self, plan: Plan, known: Known, clocks: Iterable[Clock], matches: Sequence[Match]
    ) -> Known:
        """`known`, with what closes the open periods among the matches."""
        for fact in (clock for clock in clocks if isinstance(clock, Fact)):
            tested = {c.time.part for c in plan.conditions if c.time.clock == fact}
            # A test of the end leaves the open periods out, so the matches do not show them.
            are_hidden = "end" in tested
            terms = {
                (witness.subject, witness.value.value)
                for match in matches
                for witness in match.witnesses
                if witness.relation == fact.relation and isinstance(witness.value, Iri)
                if witness.period and witness.period.end is None
            }
            series = self._series_of(fact, terms, are_hidden)
            if are_hidden or self._any_died(fact, terms, series):
                known = replace(known, has_deaths=True)
            if found := _succeeded(fact, terms, are_hidden, series):
                known = replace(known, successions={**known.successions, fact: found})
        return known

    def allowing_for_rivals(self, plan: Plan, known: Known, matches: list[Match]) -> list[Match]:
        """Two who hold a post of one holder all through the time asked are only possible."""
        if len(plan.conditions) != 1 or plan.order:
            return matches
        (condition,) = plan.conditions
        fact, (asked, *others) = condition.time.clock, known.anchors[condition].spans
        is_a_term = isinstance(fact, Fact) and condition.time.part == "whole" and not others
        if not (isinstance(fact, Fact) and is_a_term and condition.relation == "overlap"):
            return matches
        side = self._marks.posts.get(fact.relation)
        if not (side and isinstance(post := getattr(fact, side), Iri)):
            return matches
        spans = [(match, match.span(condition.time, self._as_of)) for match in matches]
        rivals = [
            (m, span) for m, span in spans if span and _lasts_through(span, asked, self._as_of)
        ]
        holders = {triple_of(fact, match) for match, _ in rivals}
        if not 1 < len(holders) <= _MOST_RIVALS:
            return matches
        if post.value not in self._series(fact.relation, [post.value]).of_one_holder:
            return matches
        doubted = {id(match) for match, _ in rivals}
        return [replace(m, certain=False) if id(m) in doubted else m for m in matches]

    def _any_died(self, fact: Fact, terms: set[tuple[str, str]], series: Series) -> bool:
        holders = {
            holder for term in terms for holder in holders_of(self._marks, fact.relation, *term)
        }
        if holders <= series.holders:
            return not holders.isdisjoint(series.dead)
        if not self._marks.death or len(holders) > _MOST_HOLDERS:
            return bool(self._marks.death)
        return any(self._kb.glance(sorted(holders), [self._marks.death]).values())

    def _series_of(self, fact: Fact, terms: set[tuple[str, str]], are_hidden: bool) -> Series:
        side = self._marks.posts.get(fact.relation)
        posts = {value if side == "value" else subject for subject, value in terms}
        post = fact.value if side == "value" else fact.subject
        if are_hidden and isinstance(post, Iri):
            posts.add(post.value)
        return self._series(fact.relation, posts) if side and posts else Series()

    def _series(self, relation: str, posts: Iterable[str]) -> Series:
        key = (relation, tuple(sorted(posts)))
        if key not in self._found:
            self._found[key] = find_series(self._kb, *key, self._as_of)
        return self._found[key]


def _succeeded(
    fact: Fact, terms: set[tuple[str, str]], are_hidden: bool, series: Series
) -> list[Succession]:
    def is_matched(term: Succession) -> bool:
        ends = ((fact.subject, term.subject), (fact.value, term.value))
        fits = all(end.value == iri for end, iri in ends if isinstance(end, Iri))
        return fits and (are_hidden or (term.subject, term.value) in terms)

    return list(filter(is_matched, series.successions))


def _lasts_through(term: Span, asked: Span, as_of: Day) -> bool:
    """One that ends on the very day is being handed over."""
    last = asked.end.last
    return term.start.last <= asked.start.first and (
        term.end.first > last or term.end.first == last == as_of
    )


def allowing_for_unknown_ends(
    plan: Plan, known: Known, matches: Iterable[Match]
) -> Iterator[Match]:
    """What is over, none knows since when, does not hold now, and is certain only as it begins."""
    for match in matches:
        tests = [
            condition
            for condition in plan.conditions
            if condition.time.clock in match.unknown_ends
            and condition.relation not in ("before", "no_later")
        ]
        if not any(is_now(condition.anchor) for condition in tests):
            is_sure = all(_begins_within(match, c, known.anchors[c].spans) for c in tests)
            yield match if is_sure else replace(match, certain=False)


def _begins_within(match: Match, condition: Condition, anchors: Sequence[Span]) -> bool:
    period = match.periods[condition.time.clock]
    bounds = [span.end if condition.relation == "after" else span.start for span in anchors]
    return bool(period and period.start and period.start.first >= min(bounds).first)
