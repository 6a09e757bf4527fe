"""What is computed from a query's rows: rankings by a number, counts, sums and the like."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from tempqa.reason.outcome import Match, Outcome
from tempqa.reason.plan import Formula, Plan, Ranking, Time
from tempqa.sparql.terms import XSD, Literal, Value
from tempqa.temporal import Day, Precision

_NUMBER_TYPES = {
    XSD + name
    for name in ("decimal", "integer", "int", "long", "double", "float", "nonNegativeInteger")
}

_Placed = tuple[int, list[Match]]


def number_of(value: Value | None) -> Decimal | None:
    if isinstance(value, Literal) and value.datatype in _NUMBER_TYPES:
        with suppress(InvalidOperation):
            number = Decimal(value.value)
            return number if number.is_finite() and abs(number.adjusted()) < 1_000 else None
    return None


def count_of(plan: Plan, matches: Iterable[Match]) -> int:
    """Things are counted once each; times, once for each fact."""
    if plan.time is None:
        return len({match.value for match in matches})
    return len({(m.identity(plan), m.witnesses[0][:3] if m.witnesses else ()) for m in matches})


def numbers_of(outcome: Outcome) -> list[Decimal]:
    """A query's answers as numbers, one for each match. A date counts as its year."""
    plan, matches = outcome.plan, outcome.matches
    if outcome.is_blocked or plan.formula:
        return [outcome.figure] if isinstance(outcome.figure, Decimal) else []
    if plan.counts:
        return [Decimal(count_of(plan, matches))] * bool(matches or outcome.near_misses)
    if plan.time is None:
        return [number for m in matches if (number := number_of(m.value)) is not None]
    periods = filter(None, (match.periods[plan.time.clock] for match in matches))
    dates = (period.end if plan.time.part == "end" else period.start for period in periods)
    return [Decimal(date.first.year) for date in dates if date and plan.output in ("year", "date")]


def ranked(plan: Plan, matches: Sequence[Match], as_of: Day) -> list[Match]:
    """The distinct answers at the places asked for. Ties are kept."""
    assert plan.ranking is not None
    first, end = plan.ranking.offset, plan.ranking.offset + plan.ranking.limit
    levels = _levels(plan, plan.ranking, matches, as_of)
    wanted = (own for at, own in levels if at < end and at + count_of(plan, own) > first)
    return [match for own in wanted for match in own]


def _levels(plan: Plan, ranking: Ranking, matches: Sequence[Match], as_of: Day) -> list[_Placed]:
    """The matches of the answers that are level, each with the number of answers ahead."""
    by_answer = defaultdict(list)
    for match in matches:
        if (size := _size(ranking, match, as_of)) is not None:
            by_answer[match.identity(plan)].append((size, match))
    by_size: dict[Decimal, list[Match]] = defaultdict(list)
    for own in by_answer.values():
        sizes = [size for size, _ in own]
        if ranking.by == "value":
            best = max(sizes) if ranking.descending else min(sizes)
            by_size[best] += [match for size, match in own if size == best]
        else:
            by_size[sum(sizes, Decimal())] += [match for _, match in own]
    levels, ahead = [], 0
    for size in sorted(by_size, reverse=ranking.descending):
        levels.append((ahead, by_size[size]))
        ahead += count_of(plan, by_size[size])
    return levels


def _size(ranking: Ranking, match: Match, as_of: Day) -> Decimal | None:
    if not isinstance(ranking.key, Time):
        return Decimal(1) if ranking.by == "tally" else number_of(match.key)
    period = match.periods[ranking.key.clock]
    if period is None or period.start is None or ranking.key.clock in match.unknown_ends:
        return None
    span = period.span(as_of)
    if min(span.start.precision, span.end.precision) <= Precision.YEAR:  # so that leap days tie
        return Decimal(span.end.first.year - span.start.first.year) * Decimal("365.25")
    return Decimal(span.end.first.number - span.start.first.number)


def compute(
    formula: Formula, operands: Sequence[Decimal | Outcome], as_of: Day
) -> Decimal | bool | str:
    """The figure; or else, as text, why there is none."""
    if formula.name == "rank" and isinstance(whole := operands[0], Outcome) and whole.plan.ranking:
        for ahead, own in _levels(whole.plan, whole.plan.ranking, whole.matches, as_of):
            if any(match.value and match.value.value == formula.sought for match in own):
                return Decimal(ahead + 1)
        return "It has no place in that order."
    lists = [numbers_of(one) if isinstance(one, Outcome) else [one] for one in operands]
    if not all(lists):
        return "The KB has no number to compute that from."
    if formula.name in ("sum", "average"):
        numbers = [number for own in lists for number in own]
        return sum(numbers, Decimal()) / (len(numbers) if formula.name == "average" else 1)
    if any(len(set(own)) > 1 for own in lists):
        return "The KB has several numbers where the question needs one."
    first, second = (own[0] for own in lists)
    if formula.name == "exceeds":
        return first > second
    if formula.name == "difference":
        return first - second
    if not second:
        return "That would divide by zero."
    return first / second * (100 if formula.name == "percentage" else 1)
