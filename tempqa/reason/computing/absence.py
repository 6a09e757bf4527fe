"""A "no", a "never" or a 0 needs facts of that kind about that subject: these find them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tempqa.common.copying import replace
from tempqa.reason.outcome import Grounds, Match, Selected
from tempqa.reason.plan import Fact, Plan, Term
from tempqa.reason.queries import Query, leading_plan
from tempqa.reason.selecting.selector import Selector
from tempqa.reason.values import Datum
from tempqa.sparql.terms import Iri, Var

#: The facts that are kept as evidence of one absence.
MOST_SHOWN = 50
_OTHER, _NODE = Var("other"), Var("statement")

Things = Mapping[Var, Datum]


def checked(
    selected: Selected, unmatched: Sequence[Things], selector: Selector
) -> list[Grounds | None]:
    """For each choice of the given variables that has no match, why; None if the KB is silent."""
    plan, given = selected.plan, [var for var, _ in selected.given]
    is_narrowed = plan.conditions or plan.limits or not selected.matches
    near = selector.unconstrained(selected) if given and is_narrowed else selected.near_misses
    misses = _by_things([match for match in near if match.witnesses], given)
    found = [_of_near_misses(selected, misses.get(_key(things, given), ())) for things in unmatched]
    # That a thing has other facts of a relation does not show that a list of some kind is empty.
    if all(found) or (plan.answer and plan.answer not in given):
        return found
    kinds = [_of_that_kind(loose, selected, selector) for loose in _loosened(plan, given)]
    qualified = [
        [_of_that_kind(one, selected, selector) for one in _bare_and_qualified(fact)]
        for fact in plan.facts
        if fact.details and _is_known(fact.subject, plan, given)
    ]
    for at, things in enumerate(unmatched):
        facts = [matches.get(_key(things, own), []) for own, matches in kinds]
        # Of a fact that is there without the qualifier, the KB does not say.
        has = ([_key(things, own) in matches for own, matches in pair] for pair in qualified)
        if facts and all(facts) and not found[at] and [True, False] not in has:
            found[at] = Grounds(tuple(match for own in facts for match in own[:MOST_SHOWN]))
    return found


def known_of(query: Query, things: Sequence[Datum], selector: Selector) -> list[Grounds | None]:
    """For things that are not among its answers, their own facts of the kinds that it asks."""
    plan = leading_plan(query)
    if not (plan and plan.answer and things and all(isinstance(one, Iri) for one in things)):
        return [Grounds() for _ in things]
    given = ((plan.answer, tuple(sorted({one.value for one in things if isinstance(one, Iri)}))),)
    facts = (fact for fact in _loosened(plan, [plan.answer]) if fact.subject == plan.answer)
    kinds = [_of_that_kind(fact, Selected(plan, given=given), selector)[1] for fact in facts]
    found = ([kind.get((thing,), [])[:MOST_SHOWN] for kind in kinds] for thing in things)
    return [Grounds(tuple(m for own in each for m in own)) if all(each) else None for each in found]


def _of_near_misses(selected: Selected, misses: Sequence[Match]) -> Grounds | None:
    """A fact with no recorded start may have held earlier, and an open one may go on."""
    tested = {condition.time.clock for condition in selected.plan.conditions}
    pairs = zip(selected.plan.conditions, selected.anchors, strict=True)
    may_go_on = any(
        period and period.start and not period.end and period.start < anchor.spans[-1].start
        for condition, anchor in pairs
        if condition.time.part == "whole" and condition.relation in ("overlap", "no_earlier")
        for period in (m.periods.get(condition.time.clock) for m in misses if not m.unknown_ends)
    )
    periods = [(m, m.periods[clock]) for m in misses for clock in tested if clock in m.periods]
    dated = {_said(match) for match, period in periods if period}
    is_sure = all(period.start if period else _said(m) in dated for m, period in periods)
    return (
        Grounds(tuple(misses[:MOST_SHOWN]), certain=is_sure and not may_go_on) if misses else None
    )


def _said(match: Match) -> object:
    return match.witnesses[0].subject, match.witnesses[0].value


def _is_known(term: Term, plan: Plan, given: Sequence[Var]) -> bool:
    return isinstance(term, Iri) or term in given or term in dict(plan.inputs)


def _bare_and_qualified(fact: Fact) -> tuple[Fact, Fact]:
    details = tuple((one, Var(f"detail{at}")) for at, (one, _) in enumerate(fact.details))
    return replace(fact, details=()), replace(fact, details=details)


def _loosened(plan: Plan, given: Sequence[Var]) -> Iterator[Fact]:
    """Each fact about a known subject, with any value; or else about a known value."""
    for fact in plan.facts:
        if _is_known(fact.subject, plan, given):
            yield Fact(fact.relation, fact.subject, _OTHER, _NODE)
        elif _is_known(fact.value, plan, given):
            yield Fact(fact.relation, _OTHER, fact.value, _NODE)
    for trait in plan.traits:
        if _is_known(trait.subject, plan, given):
            yield Fact(trait.relation, trait.subject, _OTHER, _NODE)


def _of_that_kind(
    fact: Fact, selected: Selected, selector: Selector
) -> tuple[list[Var], Mapping[tuple[Datum, ...], list[Match]]]:
    inputs = tuple(pair for pair in selected.plan.inputs if pair[0] in fact.terms)
    given = tuple(pair for pair in selected.given if pair[0] in fact.terms)
    plan = Plan(
        facts=(fact,), inputs=inputs, reads_all=bool(given), looks_ahead=True, is_a_check=True
    )
    own = [var for var, _ in given]
    matches = selector.select(plan, given).matches if given else selector.sample(plan)
    return own, _by_things(matches, own)


def _by_things(
    matches: Iterable[Match], variables: Sequence[Var]
) -> dict[tuple[Datum, ...], list[Match]]:
    found: dict[tuple[Datum, ...], list[Match]] = defaultdict(list)
    for match in matches:
        found[tuple(match.row[var.name] for var in variables)].append(match)
    return dict(found)


def _key(things: Things, variables: Sequence[Var]) -> tuple[Datum, ...]:
    return tuple(things[var] for var in variables)
