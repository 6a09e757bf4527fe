"""Of two dates of a thing that agree, such as 1931 and 1931-08-17, the finer counts.

A query takes a thing's earliest date, and a bare year is stored as its first day. So the finer
ones are looked for afterwards, and only for the things whose dates came back coarse.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tempqa.common.batching import batches
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.schema import Stamp
from tempqa.reason.comparisons import meets
from tempqa.reason.outcome import Match, Witness
from tempqa.reason.plan import Clock, OwnTime, Plan
from tempqa.reason.selecting.compiler import Known
from tempqa.reason.selecting.rows import value_of
from tempqa.reason.values import finest
from tempqa.settings import Settings
from tempqa.sparql import terms as t
from tempqa.temporal import Date, Period, Precision

_PER_QUERY = 2_000
_THING, _NODE, _DATE = t.Var("thing"), t.Var("statement"), Stamp.named("date")


def with_finer_dates(
    plan: Plan, known: Known, matches: list[Match], kb: KnowledgeBase, settings: Settings
) -> list[Match]:
    coarse: dict[str, set[Witness]] = defaultdict(set)
    for match in matches:
        for fact in match.witnesses:
            is_coarse = isinstance(fact.value, Date) and fact.value.precision < Precision.DAY
            if is_coarse and not kb.is_of_a_row(fact.relation) and ":" in fact.subject:
                coarse[fact.relation].add(fact)
    finer = {old: new for relation, own in coarse.items() for old, new in _finer(relation, own, kb)}
    if not finer:
        return matches
    refined = (_refined(plan, known, match, finer, settings) for match in matches)
    return [match for match in refined if match]


def _finer(
    relation: str, facts: set[Witness], kb: KnowledgeBase
) -> Iterator[tuple[Witness, Witness]]:
    recorded: dict[str, dict[Date, str | None]] = defaultdict(dict)
    for things in batches(sorted({fact.subject for fact in facts}), _PER_QUERY):
        dates = kb.schema.date(relation, _THING, _DATE, _NODE, only_first=False)
        for row in kb.run(t.Select((_THING, _NODE, *_DATE), (t.one_of(_THING, things), *dates))):
            stored, node = row.get(_DATE.value.name), row.get(_NODE.name)
            if date := stored and kb.schema.read_date(stored, row.get(_DATE.precision.name)):
                recorded[row[_THING.name].value][date] = (
                    node.value if isinstance(node, t.Iri) else None
                )
    for fact in facts:
        vague = fact.value
        assert isinstance(vague, Date)
        own = recorded[fact.subject]
        within = (
            date for date in own if date != vague and date.coarsened(vague.precision) == vague
        )
        if date := min(finest(within), default=None):
            yield fact, replace(fact, value=date, period=Period(date, date), source=own[date])


def _refined(
    plan: Plan, known: Known, match: Match, finer: Mapping[Witness, Witness], settings: Settings
) -> Match | None:
    """None if, by its finer dates, it fails a condition."""
    if not (changed := [fact for fact in match.witnesses if fact in finer]):
        return match
    periods = {c: _period(c, period, match, changed, finer) for c, period in match.periods.items()}
    witnesses = tuple(finer.get(fact, fact) for fact in match.witnesses)
    match = replace(match, periods=periods, witnesses=witnesses)
    verdicts = [meets(match, one, known.anchors[one], settings) for one in plan.conditions]
    if not all(verdict.holds for verdict in verdicts if verdict):
        return None
    is_sure = not plan.enclosures and all(verdict and verdict.certain for verdict in verdicts)
    return replace(match, certain=match.certain or is_sure)


def _period(
    clock: Clock,
    period: Period | None,
    match: Match,
    changed: Sequence[Witness],
    finer: Mapping[Witness, Witness],
) -> Period | None:
    if not (period and isinstance(clock, OwnTime)):
        return period
    thing = value_of(clock.thing, match.row).value
    own = (x for x in changed if x.subject == thing and clock.relation in (None, x.relation))
    dates = {fact.value: date for fact in own if isinstance(date := finer[fact].value, Date)}
    start, end = (date and dates.get(date, date) for date in (period.start, period.end))
    return Period(start, end)
