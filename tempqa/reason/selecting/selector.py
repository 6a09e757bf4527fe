"""Runs one plan. Its anchors and first hops go first, each as a query of its own."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.amounts import Range
from tempqa.reason.anchors import anchor_of, is_now, lacks_a_date
from tempqa.reason.arithmetic import amount_of
from tempqa.reason.describing import describe, describe_query, with_its_dates, with_its_kinds
from tempqa.reason.outcome import Gaps, Given, Match, Outcome, Selected
from tempqa.reason.plan import Fact, Plan
from tempqa.reason.queries import Query
from tempqa.reason.selecting.choosing import choose
from tempqa.reason.selecting.compiler import VAGUE, Known, compile_plan, most_rows
from tempqa.reason.selecting.crowds import read_rows, starting_rows, things_dated_by
from tempqa.reason.selecting.enclosures import Enclosures, with_chains
from tempqa.reason.selecting.finer_dates import with_finer_dates
from tempqa.reason.selecting.gaps import find_gaps
from tempqa.reason.selecting.lifetimes import within_lifetimes
from tempqa.reason.selecting.limits import FEW_ROWS, MAX_ROWS, TooMany, first_rows_suffice
from tempqa.reason.selecting.open_ends import OpenEnds, allowing_for_unknown_ends
from tempqa.reason.selecting.present import (
    dated_otherwise,
    still_holding,
    up_to_the_present,
    without_undated_copies,
)
from tempqa.reason.selecting.recorded import recorded_neighbours, same_occasion
from tempqa.reason.selecting.rows import read_match
from tempqa.reason.selecting.shortlist import Shortlist, shortlist
from tempqa.reason.standings import MOSTLY
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, is_true
from tempqa.temporal import Precision

_A_LIFETIME = 100
_PARTS = {"whole": "", "start": "that began ", "end": "that ended "}
_MOST_NEAR_MISSES = 100


class _Found(Struct, frozen=True):
    sparql: str
    matches: list[Match]
    #: The query has more rows than these.
    is_cut: bool = False


def no_entity(outcome: Outcome, kb: KnowledgeBase) -> str:
    return outcome.failure or f"The KB has no entity for {describe_query(outcome.query, kb)}."


class Selector:
    """Serves one question. `run` answers the queries that a plan depends on."""

    def __init__(
        self, kb: KnowledgeBase, settings: Settings, run: Callable[[Query], Outcome]
    ) -> None:
        self._kb, self._settings, self._today, self._run = kb, settings, settings.today, run
        self.met_antiquity = False
        self._selected: dict[tuple[Plan, Given], Selected] = {}
        self._open_ends = OpenEnds(kb, self._today)
        self._enclosures = Enclosures(kb, settings)

    def select(self, plan: Plan, given: Given = ()) -> Selected:
        if (plan, given) not in self._selected:
            self._selected[plan, given] = replace(self._recorded_or_dated(plan, given), given=given)
        return self._selected[plan, given]

    def unconstrained(self, selected: Selected) -> tuple[Match, ...]:
        """What would match with no condition, no limit and no order."""
        plan = selected.plan
        if not (plan.conditions or plan.order or plan.top or plan.limits):
            return selected.matches
        clocks = filter(None, (plan.main_clock, *(c.time.clock for c in plan.conditions)))
        also_dated = tuple(dict.fromkeys((*clocks, *plan.also_dated)))
        bare = replace(plan, conditions=(), order=None, top=None, limits=(), looks_ahead=True)
        return self.select(replace(bare, also_dated=also_dated), selected.given).matches

    def sample(self, plan: Plan) -> list[Match]:
        """Some of a plan's matches, however many it has."""
        members = {var: self._run(source).entities for var, source in plan.inputs}
        return self._query(plan, Known(members=members)).matches

    def shortlist(self, plan: Plan) -> Shortlist | None:
        known = self._support(plan, ())[0] if self._kb.row_arrays else None
        return shortlist(plan, known, self._kb, self._settings) if known else None

    def select_rows(self, plan: Plan, records: Sequence[int]) -> Selected:
        """The matches among some records of its shortlist."""
        return self._with_support(plan, (), records)

    def _recorded_or_dated(self, plan: Plan, given: Given) -> Selected:
        """A shared occasion wins over dates, and a recorded neighbour where dates leave a doubt."""
        occasion = same_occasion(plan, self._kb) if plan.is_plain else None
        if occasion and (shared := self.select(occasion)).matches:
            return shared
        dated = self._with_support(plan, given)
        if occasion:
            return replace(dated, misses_occasion=True)
        if plan.is_plain and (dated.gaps.hole or all(match.undated for match in dated.matches)):
            recorded = map(self.select, recorded_neighbours(plan, self._kb))
            return next((selected for selected in recorded if selected.matches), dated)
        return dated

    def _with_support(
        self, plan: Plan, given: Given, some_rows: Sequence[int] | None = None
    ) -> Selected:
        known, support = self._support(plan, given)
        if known is None:
            return support
        selected = self._select(plan, replace(known, some_rows=some_rows))
        is_sure = all(outcome.is_certain for outcome in support.earlier)
        return replace(
            selected,
            matches=tuple(m if is_sure else replace(m, certain=False) for m in selected.matches),
            inputs=support.inputs,
            earlier=support.earlier,
            anchors=support.anchors,
            gaps=max(selected.gaps, support.gaps),
        )

    def _support(self, plan: Plan, given: Given) -> tuple[Known | None, Selected]:
        """Runs what the plan depends on. Nothing is known if any of that fails."""
        kb = self._kb
        inputs = {var: self._run(source) for var, source in plan.inputs}
        times = {condition: self._run(condition.anchor) for condition in plan.conditions}
        anchors = {c: anchor_of(found, c.word, kb, self._today) for c, found in times.items()}
        bounds = {
            limit: self._run(limit.bound)
            for limit in plan.limits
            if not isinstance(limit.bound, Decimal | Iri)
        }
        numbers = {limit: _numbers(outcome) for limit, outcome in bounds.items()}
        failures = [no_entity(outcome, kb) for outcome in inputs.values() if not outcome.entities]
        failures += [lacks_a_date(anchor) for anchor in anchors.values() if not anchor.spans]
        failures += [
            found.failure or f"The KB has no one number for {describe_query(found.query, kb)}."
            for limit, found in bounds.items()
            if len(numbers[limit]) != 1
        ]
        earlier = (*inputs.values(), *bounds.values(), *times.values())
        support = Selected(
            plan,
            inputs=tuple(inputs.values()),
            earlier=earlier,
            anchors=tuple(anchors[condition] for condition in plan.conditions),
            gaps=max([Gaps(), *(outcome.gaps for outcome in earlier)]),
        )
        if failures:
            return None, replace(support, failure=failures[0], is_blocked=True)
        members = {var: found.entities for var, found in inputs.items()}
        members |= {var: list(things) for var, things in given} | things_dated_by(plan, kb)
        constants = {limit: own.pop() for limit, own in numbers.items()}
        return Known(anchors, members, bounds=constants), support

    def _select(self, plan: Plan, known: Known) -> Selected:
        found = self._first_rows(plan, known) or self._query(plan, known)
        matches = [match for match in found.matches if match.witnesses or not match.undated]
        matches = stated = without_undated_copies(plan, matches)
        matches = up_to_the_present(plan, known, matches, self._kb, self._today)
        if found.is_cut and not self._suffice(plan, known, matches):
            whole = replace(plan, reads_all=True)
            is_all = most_rows(whole, self._kb) == most_rows(plan, self._kb)
            if is_all or not (plan.order or plan.top):
                raise self._too_many(plan, found.matches)
            return replace(self._select(whole, known), plan=plan)
        if stated and not matches:
            about = describe(plan, self._kb)
            failure = f"The KB has facts for {about}, but none that had begun by {self._today}."
            return Selected(plan, (), found.sparql, failure, tuple(stated))
        if any(match.undated for match in matches):
            matches = self._present(plan, known, matches)
        if not matches:
            return self._without_matches(plan, known, found.sparql)
        matches = self._open_ends.allowing_for_rivals(plan, known, matches)
        anchors = known.anchors[plan.nearest].spans if plan.nearest else ()
        is_a_post = any(fact.relation in self._kb.schema.core_terms.posts for fact in plan.facts)
        chosen = choose(plan, matches, anchors, self._today, is_a_post=is_a_post)
        gaps = find_gaps(plan, matches, chosen, anchors, self._kb, self._today)
        by_end = plan.order.time if plan.order and plan.order.time.part == "end" else None
        # The first of the few that are dated is no sure first, nor is one beside an unknown end.
        if gaps.undated > MOSTLY or (
            by_end and any(by_end.clock in m.unknown_ends for m in matches)
        ):
            chosen = [replace(match, certain=False) for match in chosen]
        failure = f"The KB has no such place in the series {describe(plan, self._kb)}."
        selected = Selected(plan, tuple(chosen), found.sparql, None if chosen else failure)
        placed = (m.value for m in matches if not plan.order or m.period(plan.order.time))
        return replace(
            selected, gaps=gaps, unplaced=frozenset(m.value for m in matches) - {*placed}
        )

    def _first_rows(self, plan: Plan, known: Known) -> _Found | None:
        """Those of a large table that come first in the plan's order, if they settle it."""
        plan = replace(plan, order=plan.order or plan.later_order)
        order, top = plan.order, plan.top
        places = top.places if top else order.offset + order.limit if order and order.limit else 0
        rows = shortlist(plan, known, self._kb, self._settings) if places else None
        if not rows or len(rows.records) <= FEW_ROWS:
            return None
        rows.up_to_the_present()
        for depth in (places, places * FEW_ROWS):  # one answer may fill several places
            if (first := rows.first(depth, MAX_ROWS)) is None:
                break
            found = self._query(plan, replace(known, some_rows=first.tolist()))
            begun = up_to_the_present(plan, known, found.matches, self._kb, self._today)
            if self._suffice(plan, known, begun):
                return found
        return None

    def _suffice(self, plan: Plan, known: Known, first: Sequence[Match]) -> bool:
        anchors = known.anchors[plan.nearest].spans if plan.nearest else ()
        return len(anchors) <= 1 and first_rows_suffice(plan, first, anchors, self._today)

    def _too_many(self, plan: Plan, first: Sequence[Match]) -> TooMany:
        most, about = most_rows(plan, self._kb), describe(plan, self._kb)
        sample = dict.fromkeys(m.value.value for m in first if isinstance(m.value, Iri))
        return TooMany(f"More than the limit of {most:,} facts match {about}.", list(sample))

    def _without_matches(self, plan: Plan, known: Known, sparql: str) -> Selected:
        """Fall back to undated facts, or else say why nothing matched."""
        about = describe(plan, self._kb)
        some = replace(plan, limits=(), top=None, reads_all=False) if self._kb.row_arrays else plan
        if plan.limits and (unlimited := self._query(replace(some, limits=()), known).matches):
            failure = f"The KB has facts for {about}, but none within those limits."
            return Selected(plan, (), sparql, failure, tuple(unlimited))
        everything = self._near_misses(plan, known) if plan.conditions else _Found(sparql, [])
        if not (rivals := [match for match in everything.matches if match.witnesses]):
            failure = f"The KB has no facts for {with_its_kinds(plan, self._kb)}."
            return Selected(plan, (), sparql, failure)
        is_undated = all(m.periods[c.time.clock] is None for m in rivals for c in plan.conditions)
        if is_undated and everything.is_cut:
            raise self._too_many(plan, rivals)
        if is_undated and (dated := self._dated_otherwise(plan, known, rivals)):
            return replace(dated, sparql=sparql)
        if is_undated:
            if not (possible := within_lifetimes(plan, known, rivals, self._kb, self.select)):
                failure = f"The KB has undated facts for {about}, but none that can have held then."
                return Selected(plan, (), sparql, failure, is_blocked=True)
            undated = (replace(match, certain=False, undated=True) for match in possible)
            return Selected(plan, tuple(undated), everything.sparql)
        times = " and ".join(
            f"{_PARTS[c.time.part]}{c.word} {with_its_dates(known.anchors[c])}"
            for c in plan.conditions
        )
        failure = f"The KB has facts for {about}, but none {times}."
        dateless = sum(not any(m.periods[c.time.clock] for c in plan.conditions) for m in rivals)
        if dateless and not everything.is_cut:
            failure += f" It has no date for {dateless:,} of the {len(rivals):,}."
        return Selected(plan, (), sparql, failure, tuple(rivals))

    def _dated_otherwise(
        self, plan: Plan, known: Known, rivals: Sequence[Match]
    ) -> Selected | None:
        """Undated facts are no answer where the KB dates the same thing in another way."""
        failure = f"The KB has no date for {describe(plan, self._kb)}."
        restated = dated_otherwise(plan, rivals, self._kb, self.select)
        if ended := [term for _, terms in restated for term in terms]:
            if all(is_now(condition.anchor) for condition in plan.conditions):
                failure = f"The KB has {describe(plan, self._kb)}, but dates it as ended."
                return Selected(plan, failure=failure, near_misses=tuple(ended))
            return Selected(plan, failure=failure, is_blocked=True)
        if any(map(self._has_dated_holders, plan.facts)) or self._is_dated_elsewhere(plan, known):
            return Selected(plan, failure=failure, is_blocked=True)
        return None

    def _query(self, plan: Plan, known: Known) -> _Found:
        """Run the plan's query, and again if its rows show that it needs a longer form."""
        narrowed, chains = self._enclosures.narrow(plan, known)
        compiled = compile_plan(plan, narrowed, self._kb, self._settings)
        sparql = self._kb.text(compiled.query)
        lists = (*narrowed.enclosed.values(), *narrowed.pairs.values(), *known.members.values())
        start, has_more = starting_rows(plan, narrowed, self._kb, self._settings)
        rows = read_rows(plan, narrowed, compiled.query, start, self._kb) if all(lists) else []
        schema = self._kb.schema
        matches = [with_chains(read_match(r, plan, compiled, schema), r, chains) for r in rows]
        if any(is_true(row, VAGUE) for row in rows):
            periods = (period for match in matches for period in match.periods.values() if period)
            ends = (date for period in periods for date in (period.start, period.end) if date)
            coarsest = min([Precision.MILLENNIUM, *(date.precision for date in ends)])
            return self._query(plan, replace(known, coarsest=coarsest))
        required = set(plan.dates) - {*plan.also_dated, *(c.time.clock for c in plan.conditions)}
        matches = [m for m in matches if m.value is None or schema.is_known(m.value)]
        matches = [match for match in matches if all(match.periods[own] for own in required)]
        dates = (fact.period.start for match in matches for fact in match.witnesses if fact.period)
        starts = (span.start for anchor in known.anchors.values() for span in anchor.spans)
        self.met_antiquity |= any(d and d.first.year < _A_LIFETIME for d in (*dates, *starts))
        if not (known.has_deaths or known.successions or plan.is_a_check):
            closed = self._open_ends.close(plan, known, compiled.dials, matches)
            if closed != known:
                return self._query(plan, closed)
        matches = with_finer_dates(plan, known, matches, self._kb, self._settings)
        is_cut = has_more or len(rows) > most_rows(plan, self._kb)
        return _Found(sparql, list(allowing_for_unknown_ends(plan, known, matches)), is_cut)

    def _present(self, plan: Plan, known: Known, matches: list[Match]) -> list[Match]:
        def rivals() -> list[Match]:
            found = self._timeless(plan, known)
            if found.is_cut:
                raise self._too_many(plan, found.matches)
            return found.matches

        return still_holding(plan, matches, rivals, self._kb, self.select, self._today)

    def _timeless(self, plan: Plan, known: Known) -> _Found:
        clocks = (*(condition.time.clock for condition in plan.conditions), *plan.also_dated)
        return self._query(replace(plan, conditions=(), also_dated=clocks), known)

    def _near_misses(self, plan: Plan, known: Known) -> _Found:
        """They are only shown, so their open ends are closed only if they are few."""
        if self._kb.row_arrays:
            plan = replace(plan, order=None, top=None, reads_all=False)
        found = self._timeless(replace(plan, is_a_check=True), known)
        periods = (period for match in found.matches for period in match.periods.values())
        has_open_ends = any(period and not period.end for period in periods)
        is_few = len(found.matches) <= _MOST_NEAR_MISSES
        return self._timeless(plan, known) if has_open_ends and is_few else found

    def _is_dated_elsewhere(self, plan: Plan, known: Known) -> bool:
        """What lies outside the place is a rival too."""
        classes = tuple(one for one in plan.enclosures if one.is_class)
        if classes == plan.enclosures or plan.needs_a_start:
            return plan.needs_a_start
        found = self._timeless(replace(plan, enclosures=classes), known)
        periods = (match.periods[c.time.clock] for match in found.matches for c in plan.conditions)
        return found.is_cut or any(periods)

    def _has_dated_holders(self, fact: Fact) -> bool:
        """A fact between two known entities has rivals that its own query does not see."""
        side = self._kb.schema.core_terms.posts.get(fact.relation)
        if not (side and isinstance(fact.subject, Iri) and isinstance(fact.value, Iri)):
            return False
        if side == "value":
            (edges,) = self._kb.incoming([(fact.value.value, fact.relation)]).values()
        else:
            (edges,) = self._kb.outgoing([fact.subject.value]).values()
        return any(edge.dated and edge.relation == fact.relation for edge in edges)


def _numbers(outcome: Outcome) -> set[Decimal]:
    amounts = filter(None, (amount_of(item.values[-1]) for item in outcome.items))
    return {(one if isinstance(one, Range) else one.shown).value for one in amounts}
