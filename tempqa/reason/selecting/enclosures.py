"""Finds which of a query's matches lie within its places and classes.

The query runs first without them. What it finds is followed upwards, so that a place's contents
are read only if nothing else can start the query, and then only up to a bound.
"""

from collections.abc import Mapping, Sequence
from functools import cache

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.describing import describe
from tempqa.reason.outcome import Match
from tempqa.reason.plan import Enclosure, Plan, Surrounding
from tempqa.reason.selecting.chains import Chain, Chains
from tempqa.reason.selecting.compiler import Known, compile_plan
from tempqa.reason.selecting.crowds import read_rows
from tempqa.reason.selecting.limits import TooMany
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, Row, Var

#: A small place is a better start than a class, and a class than a large place.
_BOUNDS = (300, 3_000)

#: For some variables, the chain behind each of their values.
Reasons = list[tuple[tuple[Var, ...], Mapping[tuple[str, ...], Chain]]]


class Enclosures:
    def __init__(self, kb: KnowledgeBase, settings: Settings) -> None:
        self._kb, self._settings, self._chains = kb, settings, Chains(kb)
        self._has_many_members = cache(kb.has_many_members)

    def narrow(self, plan: Plan, known: Known) -> tuple[Known, Reasons]:
        """`known` with the values that the plan's places and classes allow."""
        if not (plan.enclosures or plan.surroundings):
            return known, []
        around = {one: self._around(plan, known, one) for one in plan.surroundings}
        known = replace(known, pairs={one: sorted(pairs) for one, pairs in around.items()})
        start = self._start(plan) if plan.needs_a_start else {}
        columns = [
            *(one.var for one in plan.enclosures),
            *(v for x in around for v in (x.inner, x.outer)),
        ]
        rows = self._rows(plan, replace(known, enclosed=start), columns)
        above = {}
        for one in sorted(plan.enclosures, key=lambda one: not one.is_class):  # classes are fewer
            things = {row[one.var] for row in rows}
            things -= {one.whole.value} if one.is_answer else set()
            above[one] = self._chains.up(things, one)
            rows = [row for row in rows if row[one.var] in above[one]]
        in_order = sorted(above, key=lambda one: not one.is_answer)
        narrowed = replace(
            known,
            enclosed={one: sorted({row[one.var] for row in rows}) for one in in_order},
            pairs={one: sorted({(r[one.inner], r[one.outer]) for r in rows}) for one in around},
        )
        reasons: Reasons = [((x.inner, x.outer), dict(own.items())) for x, own in around.items()]
        reasons += [((one.var,), {(x,): c for x, c in own.items()}) for one, own in above.items()]
        return narrowed, reasons

    def _rows(self, plan: Plan, known: Known, columns: Sequence[Var]) -> list[dict[Var, str]]:
        """The entities that the plan's query gives to some variables."""
        if not all(known.pairs.values()):
            return []
        query = compile_plan(plan, known, self._kb, self._settings).query
        wanted = tuple(dict.fromkeys(columns))
        query = replace(query, columns=wanted, order_by=(), distinct=True)
        if len(rows := read_rows(plan, known, query, None, self._kb)) == query.limit:
            raise self._too_many(plan)
        named = (row for row in rows if all(isinstance(row[var.name], Iri) for var in wanted))
        return [{var: row[var.name].value for var in wanted} for row in named]

    def _around(self, plan: Plan, known: Known, one: Surrounding) -> dict[tuple[str, str], Chain]:
        facts = tuple(fact for fact in plan.facts if one.outer not in (fact.subject, fact.value))
        if not any(one.inner in (fact.subject, fact.value) for fact in facts):
            raise self._too_many(plan)
        rows = self._rows(Plan(one.inner, None, facts), known, [one.inner])
        return self._chains.around({row[one.inner] for row in rows})

    def _start(self, plan: Plan) -> dict[Enclosure, list[str]]:
        for most in _BOUNDS:
            for one in sorted(plan.enclosures, key=lambda one: one.is_class):
                things = self._chains.down(one, most)
                if things and not self._is_crowded(plan, one, things):
                    return {one: things}
        raise self._too_many(plan)

    def _is_crowded(self, plan: Plan, one: Enclosure, classes: Sequence[str]) -> bool:
        """A few classes may have a great many members."""
        fact = next((fact for fact in plan.facts if fact.value == one.var), None)
        if not (one.is_class and fact):
            return False
        return self._has_many_members(tuple(classes), fact.relation)

    def _too_many(self, plan: Plan) -> TooMany:
        return TooMany(f"Too many things would have to be read for {describe(plan, self._kb)}.")


def with_chains(match: Match, row: Row, reasons: Reasons) -> Match:
    chains = [own[tuple(row[var.name].value for var in columns)] for columns, own in reasons]
    return replace(
        match,
        witnesses=(*match.witnesses, *(fact for chain in chains for fact in chain.facts)),
        certain=match.certain and all(chain.certain for chain in chains),
    )
