"""The stage: runs a KB-specific λ. Anchors and first hops go first, each as a query of its own."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from tempqa.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Node
from tempqa.reason.anchors import AnchorResolver, describe, resolve_anchor
from tempqa.reason.arithmetic import compute, numbers_of
from tempqa.reason.choosing import choose
from tempqa.reason.compiler import VAGUE, Known, compile_plan, most_rows
from tempqa.reason.crowds import read_rows
from tempqa.reason.enclosures import Enclosures, with_chains
from tempqa.reason.gaps import find_gaps
from tempqa.reason.limits import TooMany, first_rows_suffice
from tempqa.reason.open_ends import OpenEnds, allowing_for_unknown_ends
from tempqa.reason.outcome import Match, Outcome
from tempqa.reason.plan import Fact, Formula, Limit, Plan
from tempqa.reason.planner import make_plan
from tempqa.reason.recorded import recorded_neighbours, same_occasion
from tempqa.reason.rows import read_match
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, is_true
from tempqa.temporal import Precision

_A_LIFETIME = 100
_MOSTLY = 0.75
_PARTS = {"whole": "", "start": "that began ", "end": "that ended "}


class _Found(NamedTuple):
    sparql: str
    matches: list[Match]
    #: The query has more rows than these.
    is_cut: bool = False


class Reasoner:
    """Serves one question: its candidates share anchors, and no query is run twice."""

    def __init__(
        self, kb: KnowledgeBase, settings: Settings, resolver: AnchorResolver = resolve_anchor
    ) -> None:
        self._kb, self._resolver = kb, resolver
        self._settings = replace(settings, as_of=settings.today)
        #: Whether dates before the year 1 may have been compared, which some engines get wrong.
        self.met_antiquity = False
        self._outcomes: dict[Plan, Outcome] = {}
        self._open_ends = OpenEnds(kb, self._settings.today)
        self._enclosures = Enclosures(kb, self._settings)

    def run(self, expression: Node) -> Outcome:
        return self._run(make_plan(expression, self._kb, self._settings))

    def members(self, expression: Node) -> list[str] | str:
        """The entities that a query finds, or else why it finds none."""
        try:
            outcome = self.run(expression)
        except TooMany as error:
            if not error.sample:
                raise
            return list(error.sample)  # they will do for linking, and the whole query then fails
        return outcome.entities or self._no_entity(outcome)

    def timed_hop(self, outcome: Outcome) -> Outcome:
        """In "where was the president of 1980 born", time bears only on the first hop."""
        plan = outcome.plan
        if plan.conditions or plan.order or plan.ranking or plan.time:
            return outcome
        sources = (*(source for _, source in plan.inputs), plan.member)
        hops = (self.timed_hop(self._run(one)) for one in sources if isinstance(one, Plan))
        return next((hop for hop in hops if hop.plan.conditions or hop.plan.order), outcome)

    def rivals(self, outcome: Outcome) -> tuple[Match, ...]:
        """What would match if there were no condition on the time, and no order."""
        plan = outcome.plan
        if not (plan.main_clock and (plan.conditions or plan.order or plan.ranking or plan.limits)):
            return ()
        unconstrained = replace(
            plan, conditions=(), order=None, ranking=None, limits=(), also_dated=(plan.main_clock,)
        )
        try:
            return outcome.near_misses or self._run(unconstrained).matches
        except TooMany:  # they are only for the picture
            return ()

    def _run(self, plan: Plan) -> Outcome:
        if plan not in self._outcomes:
            self._outcomes[plan] = (
                self._computed(plan, plan.formula)
                if plan.formula
                else self._recorded_or_dated(plan)
            )
        return self._outcomes[plan]

    def _computed(self, plan: Plan, formula: Formula) -> Outcome:
        operands = [self._run(x) if isinstance(x, Plan) else x for x in formula.operands]
        parts = [operand for operand in operands if isinstance(operand, Outcome)]
        queries = [q for part in parts for q in (*part.earlier_sparql, part.sparql) if q]
        *earlier, last = dict.fromkeys(queries) or [""]
        outcome = Outcome(
            plan,
            tuple(match for part in parts for match in part.matches),
            last or None,
            tuple(dict.fromkeys(fact for part in parts for fact in part.support)),
            tuple(earlier),
        )
        figure = compute(formula, operands, self._settings.today)
        if not isinstance(figure, str):
            return replace(outcome, figure=figure)
        failure = next((part.failure for part in parts if part.failure), figure)
        return replace(outcome, matches=(), failure=failure, is_blocked=True)

    def _recorded_or_dated(self, plan: Plan) -> Outcome:
        """A shared occasion wins over dates, and a recorded neighbour where dates leave a doubt."""
        occasion = same_occasion(plan, self._kb)
        if occasion and (shared := self._run(occasion)).matches:
            return shared
        dated = self._with_support(plan)
        if occasion:
            return replace(dated, misses_occasion=True)
        if dated.gaps.hole or all(match.undated for match in dated.matches):
            recorded = map(self._run, recorded_neighbours(plan, self._kb))
            return next((outcome for outcome in recorded if outcome.matches), dated)
        return dated

    def _with_support(self, plan: Plan) -> Outcome:
        inputs = {var: self._run(source) for var, source in plan.inputs}
        sought = self._run(plan.member) if isinstance(plan.member, Plan) else None
        named = [plan.member.value] if isinstance(plan.member, Iri) else []
        anchors = {
            anchor: self._resolver(anchor, self._run, self._kb, self._settings.today)
            for anchor in (*(condition.anchor for condition in plan.conditions), plan.at)
            if anchor
        }
        hops = [*inputs.values(), *filter(None, [sought])]
        bounds = {x: self._run(x.bound) for x in plan.limits if isinstance(x.bound, Plan)}
        numbers: dict[Limit, set[Decimal]] = {x: set(numbers_of(o)) for x, o in bounds.items()}
        earlier = [*hops, *bounds.values(), *(a.outcome for a in anchors.values() if a.outcome)]
        failures = [self._no_entity(outcome) for outcome in hops if not outcome.entities]
        failures += [
            f"The question depends on the date of {found.dated.name}, which the KB does not have."
            for found in anchors.values()
            if not found.dated.spans
        ]
        failures += [
            found.failure or f"The KB has no one number for {describe(found.plan, self._kb)}."
            for limit, found in bounds.items()
            if len(numbers[limit]) != 1
        ]
        if failures:
            outcome = Outcome(plan, failure=failures[0], is_blocked=True)
        else:
            dated = {condition: anchors[condition.anchor].dated for condition in plan.conditions}
            members = {var: found.entities for var, found in inputs.items()}
            constants = {limit: own.pop() for limit, own in numbers.items()}
            outcome = self._select(plan, Known(dated, members, bounds=constants))
        facts = (fact for found in earlier for fact in found.facts)
        queries = (query for o in earlier for query in (*o.earlier_sparql, o.sparql) if query)
        is_sure = all(match.certain for found in earlier for match in found.matches)
        return replace(
            outcome,
            matches=tuple(m if is_sure else replace(m, certain=False) for m in outcome.matches),
            support=tuple(dict.fromkeys(facts)),
            earlier_sparql=tuple(dict.fromkeys(queries)),
            anchors=tuple(anchors[condition.anchor].dated.spans for condition in plan.conditions),
            at=anchors[plan.at].dated.spans if plan.at else (),
            sought=frozenset(sought.entities if sought else named),
            gaps=max(found.gaps for found in (outcome, *earlier)),
        )

    def _select(self, plan: Plan, known: Known) -> Outcome:
        sparql, matches, is_cut = self._query(plan, known)
        if is_cut and not self._suffice(plan, known, matches):
            whole = replace(plan, reads_all=True)
            if not (plan.order or plan.ranking) or most_rows(whole, self._kb) == most_rows(
                plan, self._kb
            ):
                raise self._too_many(plan, matches)
            return replace(self._select(whole, known), plan=plan)
        if any(match.undated for match in matches):
            matches = self._present(plan, known, matches)
        if matches:
            anchors = known.anchors[plan.nearest].spans if plan.nearest else ()
            chosen = choose(plan, matches, anchors, self._settings.today)
            failure = f"The KB has no such place in the series {describe(plan, self._kb)}."
            gaps = find_gaps(plan, matches, chosen, anchors, self._kb, self._settings.today)
            if gaps.undated > _MOSTLY:  # the first of the few that are dated is no sure first
                chosen = [replace(match, certain=False) for match in chosen]
            return Outcome(
                plan, tuple(chosen), sparql, failure=None if chosen else failure, gaps=gaps
            )
        return self._without_matches(plan, known, sparql)

    def _suffice(self, plan: Plan, known: Known, first: Sequence[Match]) -> bool:
        anchors = known.anchors[plan.nearest].spans if plan.nearest else ()
        if not (first and (plan.order or plan.ranking)) or len(anchors) > 1:
            return False
        chosen = choose(plan, first, anchors, self._settings.today)
        return first_rows_suffice(plan, first, chosen, self._settings.today)

    def _too_many(self, plan: Plan, first: Sequence[Match]) -> TooMany:
        most, about = most_rows(plan, self._kb), describe(plan, self._kb)
        sample = Outcome(plan, tuple(first)).entities
        return TooMany(f"More than the limit of {most:,} facts match {about}.", sample)

    def _without_matches(self, plan: Plan, known: Known, sparql: str) -> Outcome:
        """Fall back to undated facts, or else say why nothing matched."""
        about = describe(plan, self._kb)
        if plan.limits and (unlimited := self._query(replace(plan, limits=()), known).matches):
            failure = f"The KB has facts for {about}, but none within those limits."
            return Outcome(plan, (), sparql, failure=failure, near_misses=tuple(unlimited))
        everything, rivals, is_cut = (
            self._unconstrained(plan, known) if plan.conditions else _Found(sparql, [])
        )
        if not rivals:
            return Outcome(plan, (), sparql, failure=f"The KB has no facts for {about}.")
        is_undated = all(m.periods[c.time.clock] is None for m in rivals for c in plan.conditions)
        if is_undated and is_cut:
            raise self._too_many(plan, rivals)
        if is_undated and (
            any(map(self._has_dated_holders, plan.facts)) or self._is_dated_elsewhere(plan, known)
        ):
            failure = f"The KB has no date for {about}."
            return Outcome(plan, (), sparql, failure=failure, is_blocked=True)
        if is_undated:
            undated = (replace(match, certain=False, undated=True) for match in rivals)
            return Outcome(plan, tuple(undated), everything)
        times = " and ".join(
            f"{_PARTS[c.time.part]}{c.word} {known.anchors[c].name}" for c in plan.conditions
        )
        failure = f"The KB has facts for {about}, but none {times}."
        dateless = sum(not any(match.periods.values()) for match in rivals)
        if dateless and not is_cut:
            failure += f" It has no date for {dateless:,} of the {len(rivals):,}."
        return Outcome(plan, (), sparql, failure=failure, near_misses=tuple(rivals))

    def _query(self, plan: Plan, known: Known) -> _Found:
        """Run the plan's query, and again if its rows show that it needs a longer form."""
        narrowed, chains = self._enclosures.narrow(plan, known)
        compiled = compile_plan(plan, narrowed, self._kb, self._settings)
        sparql = self._kb.text(compiled.query)
        is_empty = not all((*narrowed.enclosed.values(), *narrowed.pairs.values()))
        rows = [] if is_empty else read_rows(plan, narrowed, sparql, self._kb)
        schema = self._kb.schema
        matches = [with_chains(read_match(r, plan, compiled, schema), r, chains) for r in rows]
        if any(is_true(row, VAGUE) for row in rows):
            periods = (period for match in matches for period in match.periods.values() if period)
            ends = (date for period in periods for date in (period.start, period.end) if date)
            coarsest = min([Precision.MILLENNIUM, *(date.precision for date in ends)])
            return self._query(plan, replace(known, coarsest=coarsest))
        matches = [
            match for match in matches if match.value is None or schema.is_known(match.value)
        ]
        dates = (fact.period.start for match in matches for fact in match.witnesses if fact.period)
        starts = (span.start for anchor in known.anchors.values() for span in anchor.spans)
        self.met_antiquity |= any(d and d.first.year < _A_LIFETIME for d in (*dates, *starts))
        if not (known.has_deaths or known.successions):
            closed = self._open_ends.close(plan, known, compiled.dials, matches)
            if closed != known:
                return self._query(plan, closed)
        is_cut = len(rows) > most_rows(plan, self._kb)
        return _Found(sparql, list(allowing_for_unknown_ends(plan, known, matches)), is_cut)

    def _present(self, plan: Plan, known: Known, matches: list[Match]) -> list[Match]:
        """An undated fact answers "now", unless it is dated elsewhere or another has the post."""
        dated = [match for match in matches if not match.undated]
        if dated and any(fact.relation in self._kb.schema.landmarks.posts for fact in plan.facts):
            return dated
        _, rivals, is_cut = self._unconstrained(plan, known)
        if is_cut:
            raise self._too_many(plan, rivals)
        ended = {match.value for match in rivals if any(match.periods.values())}
        return [match for match in matches if not match.undated or match.value not in ended]

    def _unconstrained(self, plan: Plan, known: Known) -> _Found:
        clocks = tuple(condition.time.clock for condition in plan.conditions)
        return self._query(replace(plan, conditions=(), also_dated=clocks), known)

    def _is_dated_elsewhere(self, plan: Plan, known: Known) -> bool:
        """What lies outside the place is a rival too."""
        classes = tuple(one for one in plan.enclosures if one.is_class)
        if classes == plan.enclosures or plan.needs_a_start:
            return plan.needs_a_start
        _, rivals, is_cut = self._unconstrained(replace(plan, enclosures=classes), known)
        return is_cut or any(m.periods[c.time.clock] for m in rivals for c in plan.conditions)

    def _has_dated_holders(self, fact: Fact) -> bool:
        """A fact between two known entities has rivals that its own query does not see."""
        side = self._kb.schema.landmarks.posts.get(fact.relation)
        if not (side and isinstance(fact.subject, Iri) and isinstance(fact.value, Iri)):
            return False
        if side == "value":
            (edges,) = self._kb.incoming([(fact.value.value, fact.relation)]).values()
        else:
            (edges,) = self._kb.outgoing([fact.subject.value]).values()
        return any(edge.dated and edge.relation == fact.relation for edge in edges)

    def _no_entity(self, outcome: Outcome) -> str:
        return outcome.failure or f"The KB has no entity for {describe(outcome.plan, self._kb)}."
