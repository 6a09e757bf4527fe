"""A "no", a "never" or a 0 needs facts of that kind about that subject: these find them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tempqa.reason.outcome import Grounds, Match, Selected
from tempqa.reason.plan import Fact, Plan, Term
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
    found = [_of_near_misses(plan, misses.get(_key(things, given), ())) for things in unmatched]
    # That a thing has other facts of a relation does not show that a list of some kind is empty.
    if all(found) or (plan.answer and plan.answer not in given):
        return found
    kinds = [_of_that_kind(loose, selected, selector) for loose in _loosened(plan, given)]
    for at, things in enumerate(unmatched):
        facts = [matches.get(_key(things, own), []) for own, matches in kinds]
        if facts and all(facts) and not found[at]:
            found[at] = Grounds(tuple(match for own in facts for match in own[:MOST_SHOWN]))
    return found


def _of_near_misses(plan: Plan, misses: Sequence[Match]) -> Grounds | None:
    """A fact with no recorded start may have held earlier than the KB can tell."""
    tested = {condition.time.clock for condition in plan.conditions}
    periods = [(m, m.periods[clock]) for m in misses for clock in tested if clock in m.periods]
    dated = {_said(match) for match, period in periods if period}
    is_sure = all(period.start if period else _said(m) in dated for m, period in periods)
    return Grounds(tuple(misses[:MOST_SHOWN]), certain=is_sure) if misses else None


def _said(match: Match) -> object:
    return match.witnesses[0].subject, match.witnesses[0].value


def _loosened(plan: Plan, given: Sequence[Var]) -> Iterator[Fact]:
    """Each fact about a known subject, with any value; or else about a known value."""
    known = {*given, *(var for var, _ in plan.inputs)}

    def is_known(term: Term) -> bool:
        return isinstance(term, Iri) or term in known

    for fact in plan.facts:
        if is_known(fact.subject):
            yield Fact(fact.relation, fact.subject, _OTHER, _NODE)
        elif is_known(fact.value):
            yield Fact(fact.relation, _OTHER, fact.value, _NODE)
    for trait in plan.traits:
        if is_known(trait.subject):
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
    return found


def _key(things: Things, variables: Sequence[Var]) -> tuple[Datum, ...]:
    return tuple(things[var] for var in variables)
