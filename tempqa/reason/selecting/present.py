"""The as-of date is the present: what has yet to begin, and whether an undated fact still holds."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.outcome import Anchor, Given, Match, Selected
from tempqa.reason.plan import Fact, Plan, Time
from tempqa.reason.selecting.compiler import Known
from tempqa.reason.selecting.rows import triple_of, value_of
from tempqa.reason.values import Triple
from tempqa.sparql.terms import Var
from tempqa.temporal import Day

Select = Callable[[Plan, Given], Selected]

_SUBJECT, _VALUE, _NODE = map(Var, ("subject", "value", "statement"))


def without_undated_copies(plan: Plan, matches: list[Match]) -> list[Match]:
    """Where the KB has the same fact with a date, the one without says nothing more."""
    facts = [fact for fact in plan.facts if matches and fact in matches[0].periods]
    for fact in facts:
        said = [tuple(value_of(term, match.row) for term in fact.terms) for match in matches]
        dated = {own for own, match in zip(said, matches, strict=True) if match.periods[fact]}
        pairs = zip(said, matches, strict=True)
        matches = [match for own, match in pairs if match.periods[fact] or own not in dated]
    return matches


def stops_at_the_present(plan: Plan, known: Known, as_of: Day) -> bool:
    has_a_later_anchor = any(_is_ahead(anchor, as_of) for anchor in known.anchors.values())
    return not (plan.looks_ahead or plan.is_own_date or has_a_later_anchor)


def up_to_the_present(
    plan: Plan, known: Known, matches: list[Match], kb: KnowledgeBase, as_of: Day
) -> list[Match]:
    """Without what begins after the as-of date, unless the question looks ahead."""
    if not (matches and stops_at_the_present(plan, known, as_of)):
        return matches
    marks, is_timeless = kb.schema.core_terms, not (plan.conditions or plan.order)
    tested = {*(c.time for c in plan.conditions), *([plan.order.time] if plan.order else [])}
    tested |= {Time(own) for own in plan.dates if own not in plan.also_dated}
    # The dates of named things can be compared, whenever they are.
    is_a_list = bool(plan.facts or plan.unnamed or plan.enclosures or not is_timeless)
    read = {Time(clock) for clock in matches[0].periods if is_a_list} - tested
    endings = {marks.death, marks.end, marks.dissolution}
    ends = {time for time in read if time.clock.relation and time.clock.relation in endings}
    kept = (_as_it_stands(match, tested | (read - ends), ends, as_of) for match in matches)
    # A row of a table is a named thing, so a schedule can be asked about before it has begun.
    is_of_rows = bool(plan.facts) and all(kb.is_of_a_row(fact.relation) for fact in plan.facts)
    return [match for match in kept if match] or (matches if is_timeless and is_of_rows else [])


def _as_it_stands(match: Match, needed: set[Time], ends: set[Time], as_of: Day) -> Match | None:
    """None unless the times that are needed have begun. A death to come is not yet recorded."""
    starts = {time: p.start for time in needed | ends if (p := match.period(time)) and p.start}
    if not (late := {time: start for time, start in starts.items() if start.last > as_of}):
        return match
    if any(start.first > as_of for time, start in late.items() if time in needed):
        return None
    unknown = dict.fromkeys(time.clock for time, start in late.items() if start.first > as_of)
    # Today a KB has only what has happened. On an earlier day, a bare year may have lain ahead.
    is_sure = len(unknown) == len(late) or as_of >= datetime.date.today().timetuple()[:3]
    return replace(match, periods={**match.periods, **unknown}, certain=match.certain and is_sure)


def _is_ahead(anchor: Anchor, as_of: Day) -> bool:
    if anchor.word == "after" and all(when.kind == "calendar" for when in anchor.whens):
        return any(span.end.last >= as_of for span in anchor.spans)
    return all(span.start.first > as_of for span in anchor.spans)


def still_holding(
    plan: Plan,
    matches: list[Match],
    rivals: Callable[[], list[Match]],
    kb: KnowledgeBase,
    select: Select,
    as_of: Day,
) -> list[Match]:
    """An undated fact answers "now", unless it is dated elsewhere or another has the post."""
    clock, posts = plan.conditions[0].time.clock, kb.schema.core_terms.posts

    def post_of(match: Match) -> str | None:
        subject, relation, value = triple_of(clock, match)
        return {"subject": subject, "value": value}.get(posts.get(relation, ""))

    filled = {post_of(match) for match in matches if not match.undated} - {None}
    matches = [match for match in matches if not match.undated or post_of(match) not in filled]
    if not (undated := [match for match in matches if match.undated]):
        return matches

    def same(match: Match) -> object:
        return match.value or triple_of(clock, match)

    ended = {same(match) for match in rivals() if match.periods[clock]}
    for match, terms in dated_otherwise(plan, undated, kb, select):
        periods = filter(None, (period for term in terms for period in term.periods.values()))
        if all(period.end and period.end.last < as_of for period in periods):
            ended.add(same(match))
    matches = [match for match in matches if not match.undated or same(match) not in ended]
    # That someone has no dates does not show that they are alive.
    is_of_a_fact = isinstance(clock, Fact)
    return [m if is_of_a_fact or not m.undated else replace(m, certain=False) for m in matches]


def dated_otherwise(
    plan: Plan, undated: Sequence[Match], kb: KnowledgeBase, select: Select
) -> list[tuple[Match, list[Match]]]:
    """The matches that another relation says the same as, each with the facts that have dates."""
    if not isinstance(fact := plan.conditions[0].time.clock, Fact):
        return []
    triples = [triple_of(fact, match) for match in undated]
    offices = {subject for subject, _, _ in triples} if _is_of_a_head(fact, kb) else set()
    heads = kb.glance(sorted(offices), kb.schema.core_terms.head_offices)
    sayings = [
        list(_restated(triple, [e.entity for e in heads.get(triple[0], ()) if e.entity], kb))
        for triple in triples
    ]
    if not (others := [triple for own in sayings for triple in own]):
        return []
    other = Fact(others[0][1], _SUBJECT, _VALUE, _NODE)
    given = tuple(
        (var, tuple(sorted({x[at] for x in others}))) for var, at in ((_SUBJECT, 0), (_VALUE, 2))
    )
    dated: dict[Triple, list[Match]] = defaultdict(list)
    for match in select(Plan(facts=(other,), looks_ahead=True), given).matches:
        dated[triple_of(other, match)] += [match] if match.periods[other] else []
    terms = ([term for triple in own for term in dated[triple]] for own in sayings)
    return [(match, own) for match, own in zip(undated, terms, strict=True) if own]


def _is_of_a_head(fact: Fact, kb: KnowledgeBase) -> bool:
    marks = kb.schema.core_terms
    return marks.posts.get(fact.relation) == "subject" and fact.relation != marks.has_holder


def _restated(triple: Triple, offices: Sequence[str], kb: KnowledgeBase) -> Iterator[Triple]:
    """`offices` are those of the heads of its subject."""
    (subject, relation, value), marks = triple, kb.schema.core_terms
    if relation in marks.partnerships:
        yield value, relation, subject
    elif relation == marks.holds_office and marks.has_holder:
        yield value, marks.has_holder, subject
    elif marks.holds_office:
        posts = [subject] if relation == marks.has_holder else offices
        yield from ((value, marks.holds_office, post) for post in posts)
