"""The rows of a large table that can match a plan. Its query then starts from those alone."""

from collections.abc import Iterator
from decimal import Decimal
from operator import eq, ge, gt, le, lt, ne

import numpy as np

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.row_arrays import Days, Floats, Mask, Places, RowArrays, Timed, day_number
from tempqa.reason.anchors import is_now
from tempqa.reason.comparisons import InArrays, is_strict
from tempqa.reason.plan import Clock, Condition, Fact, Limit, Plan, Term, Time
from tempqa.reason.selecting.compiler import Known
from tempqa.reason.selecting.present import stops_at_the_present
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, Var

_TESTS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


def shortlist(
    plan: Plan, known: Known, kb: KnowledgeBase, settings: Settings
) -> "Shortlist | None":
    """None unless its first fact is one of a single large table."""
    if not plan.facts or not kb.row_arrays:
        return None
    node = plan.facts[0].node
    if kb.is_of_a_row(plan.facts[0].relation) and plan.facts[0].subject != node:
        return None  # its query binds the node itself, which a list of rows would clash with
    relations = [fact.relation for fact in plan.facts if fact.node == node]
    homes = (arrays for arrays in kb.row_arrays if all(map(arrays.arms, relations)))
    lists = [Shortlist(plan, known, arrays, settings) for arrays in homes]
    filled = [one for one in lists if len(one.records)] or lists[:1]
    return filled[0] if len(filled) == 1 else None


class Shortlist:
    """What the arrays cannot test is left to the query, so no matching row is ever missing."""

    def __init__(self, plan: Plan, known: Known, arrays: RowArrays, settings: Settings) -> None:
        self._plan, self._known, self._settings = plan, known, settings
        self.arrays, self.node = arrays, plan.facts[0].node
        #: The column in which each variable has its value.
        self.columns: dict[Term, str] = {}
        #: Whether the arrays have tested everything, so that the query would leave out no record.
        self.is_exact = not (plan.enclosures or plan.surroundings or known.successions)
        self._is_kept = np.ones(arrays.size, bool)
        self._match_facts()
        for limit in plan.limits:
            self._limit(limit)
        self.records: Places = np.flatnonzero(self._is_kept)
        #: For each of `records`, whether its dates surely meet the conditions.
        self.is_certain: Mask = np.ones(len(self.records), bool)
        for condition in plan.conditions:
            self._require(condition)

    def up_to_the_present(self) -> None:
        """As `present.up_to_the_present` would leave them."""
        plan, today = self._plan, self._settings.today
        if not stops_at_the_present(plan, self._known, today):
            return
        clocks = {*plan.dates, *plan.also_dated, *(c.time.clock for c in plan.conditions)}
        for timed in map(self.timed, clocks or plan.facts[-1:]):
            if timed and (late := timed.starts.last > day_number(today)).any():
                codes = timed.codes[self.records]
                is_ahead = (timed.starts.first > day_number(today))[codes]
                is_plain = len(clocks) <= 1 and all(c.time.part == "whole" for c in plan.conditions)
                if is_plain and (late[codes] == is_ahead).all() and not is_ahead.all():
                    self._keep(~is_ahead)
                else:
                    self.is_exact &= not late[codes].any()

    def first(self, places: int, most: int) -> Places | None:
        """Those at the first places in the plan's order, and some more. None if that is unknown."""
        if (keys := self._keys()) is None:
            return None
        placed = np.flatnonzero(~np.isnan(keys))
        if len(placed) > most:
            placed = np.flatnonzero(keys <= np.partition(keys, most)[most])
        placed = placed[np.argsort(keys[placed], kind="stable")[:most]]
        steps = np.flatnonzero(np.diff(keys[placed]))
        return self.records[placed[: steps[places - 1] + 2] if len(steps) >= places else placed]

    def timed(self, clock: Clock) -> Timed | None:
        if isinstance(clock, Fact):
            return self.arrays.times(None) if clock.node == self.node else None
        is_of_the_row = clock.thing == self.node and clock.relation
        return self.arrays.times(clock.relation) if is_of_the_row else None

    def _keys(self) -> Floats | None:
        top, order = self._plan.top, self._plan.order
        if top and (numbers := self.arrays.numbers(self.columns.get(top.key, ""))) is not None:
            return -numbers[self.records] if top.descending else numbers[self.records]
        if not (order and (timed := self.timed(order.time.clock))):
            return None
        start, _ = self._ends(order.time, timed)
        keys = (start.last if order.descending else start.first)[timed.codes[self.records]]
        is_in_doubt = self._may_be_closed(order.time) or np.isnan(keys).any()
        return None if is_in_doubt else -keys if order.descending else keys

    def _match_facts(self) -> None:
        others = []
        for relation, subject, values in self._statements():
            arms = self.arrays.arms(relation)
            if arms and (arms[0] or subject == (self.node,)):
                for column, terms in zip(arms, (subject, values), strict=True):
                    if column:
                        self._match(column, terms)
            else:
                others.append((relation, subject[0], values))
        for relation, cell, (word, *more) in others:
            column = self.columns.get(cell, "")
            is_one = isinstance(word, Iri) and not more
            codes = self.arrays.with_word(column, relation, str(getattr(word, "value", "")))
            if is_one and codes is not None and (coded := self.arrays.things(column)):
                self._is_kept &= coded.having(codes)
            else:
                self.is_exact = False
        if (rows := self._known.members.get(self.node)) is not None:
            is_listed = np.zeros(self.arrays.size, bool)
            is_listed[[at for at in map(self.arrays.record_of, rows) if at is not None]] = True
            self._is_kept &= is_listed
        also_tested = {*self._plan.also_dated, *(c.time.clock for c in self._plan.conditions)}
        self.is_exact &= also_tested.issuperset(self._plan.dates)

    def _statements(self) -> Iterator[tuple[str, tuple[Term], tuple[Term, ...]]]:
        """Each with the values of which it needs one. Another row's has no relation."""
        for fact in self._plan.facts:
            is_other = fact.node != self.node and self.arrays.arms(fact.relation)
            yield "" if is_other else fact.relation, (fact.subject,), (fact.value,)
            self.is_exact &= not fact.details
        for trait in self._plan.traits:
            relation = trait.relation if self.arrays.arms(trait.relation) is None else ""
            is_own = trait.subject == self.node
            yield trait.relation if is_own else relation, (trait.subject,), trait.values

    def _match(self, column: str, terms: tuple[Term, ...]) -> None:
        coded, numbers, first = self.arrays.things(column), self.arrays.numbers(column), terms[0]
        listed = self._known.members.get(first) if isinstance(first, Var) else None
        if all(isinstance(term, Iri) for term in terms):
            listed = [term.value for term in terms if isinstance(term, Iri)]
        elif terms[1:] or self.columns.setdefault(first, column) != column:
            self.is_exact = False
            return
        if coded and listed is not None:
            self._is_kept &= coded.having([coded.code_of[x] for x in listed if x in coded.code_of])
        elif coded:
            self._is_kept &= coded.codes >= 0
        elif numbers is not None and listed is None:
            self._is_kept &= ~np.isnan(numbers)
        else:
            self.is_exact = False

    def _limit(self, limit: Limit) -> None:
        bound, column = (
            self._known.bounds.get(limit, limit.bound),
            self.columns.get(limit.value, ""),
        )
        test, numbers = _TESTS[limit.symbol], self.arrays.numbers(column)
        if isinstance(bound, Decimal) and numbers is not None:
            holds, ties = test(numbers, float(bound)), np.flatnonzero(numbers == float(bound))
            holds[ties] = [test(exact, bound) for exact in self.arrays.amounts(column, ties)]
            self._is_kept &= holds
        elif isinstance(bound, Iri) and test in (eq, ne) and (coded := self.arrays.things(column)):
            self._is_kept &= test(coded.codes, coded.code_of.get(bound.value, -1))
        else:
            self.is_exact = False

    def _require(self, condition: Condition) -> None:
        if not (timed := self.timed(condition.time.clock)):
            self.is_exact = False
            return
        rules, anchor = InArrays(*self._ends(condition.time, timed)), self._known.anchors[condition]
        possible, certain = np.zeros((2, len(timed.is_vague)), bool)
        for when, span in zip(anchor.whens, anchor.spans, strict=True):
            test = rules.test(condition.relation, span, in_series=condition.rival is not None)
            is_apart = is_strict(condition.relation, when, self._settings)
            shares_time = rules.truth(rules.not_touching(span)) if is_apart else True
            possible |= rules.truth(test.possible) & shares_time
            certain |= rules.truth(test.certain) & shares_time
        is_open = ~np.isnan(timed.starts.first) & np.isnan(timed.ends.first)
        untold = timed.is_vague | (is_open & self._may_be_closed(condition.time))
        untold |= is_open & (timed.starts.last > day_number(self._settings.today))
        untold[-1] = is_now(condition.anchor)  # what is undated may hold now
        codes = timed.codes[self.records]
        self.is_exact &= not (condition.rival or untold[codes].any())
        self.is_certain &= certain[codes]
        self._keep((possible | untold)[codes])

    def _may_be_closed(self, time: Time) -> bool:
        """A death or a successor may end a thing's open term, but not a row's."""
        is_of_a_thing = isinstance(time.clock, Fact) and time.clock.subject != self.node
        return is_of_a_thing and time.part != "start" and self._has_open_ends(time.clock)

    def _has_open_ends(self, clock: Clock) -> bool:
        timed = self.timed(clock)
        return timed is None or bool(np.isnan(timed.ends.first[:-1]).any())

    def _ends(self, time: Time, timed: Timed) -> tuple[Days, Days]:
        """As `Dial.bounds` has them in the query."""
        starts, ends, today = timed.starts, timed.ends, day_number(self._settings.today)
        if time.part != "whole":
            return (starts, starts) if time.part == "start" else (ends, ends)
        is_open = np.isnan(ends.first) & ~np.isnan(starts.first)
        start = (np.where(np.isnan(own), end, own) for own, end in zip(starts, ends, strict=True))
        return Days(*start), Days(*(np.where(is_open, today, own) for own in ends))

    def _keep(self, is_kept: Mask) -> None:
        self.records, self.is_certain = self.records[is_kept], self.is_certain[is_kept]
