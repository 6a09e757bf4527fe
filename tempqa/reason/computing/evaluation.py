"""Answers a tree of queries.

A query that depends on outer variables is answered for all of their values at once, so that it
costs one SPARQL query however many there are.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence

from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.computing import formulas, ordering
from tempqa.reason.computing.bulk import Bulk
from tempqa.reason.computing.formulas import Answers
from tempqa.reason.computing.steps import Blocked, Sieve, Trace, Workshop
from tempqa.reason.describing import describe_query
from tempqa.reason.outcome import Gaps, Item, Outcome
from tempqa.reason.queries import Applied, Body, Constant, Ordered, Query, leading_plan
from tempqa.reason.selecting.selector import Selector
from tempqa.reason.standings import MOSTLY
from tempqa.reason.values import Datum, identities, identity, is_missing
from tempqa.settings import Settings

Context = Mapping[str, Datum]


class Evaluation:
    """Serves one query. `run` answers those that run first, such as an anchor's."""

    def __init__(
        self,
        kb: KnowledgeBase,
        settings: Settings,
        selector: Selector,
        run: Callable[[Query], Outcome],
    ) -> None:
        self._kb, self._trace = kb, Trace([], [], [], [Gaps()])
        self._workshop = Workshop(kb, settings, selector, run, self._answers, self._trace)
        self._bulk = Bulk(self._workshop) if kb.row_arrays else None

    def outcome(self, query: Query) -> Outcome:
        try:
            (answers,), is_blocked = self._answers(query, [{}], False), False
        except Blocked as blocked:
            answers, is_blocked = Answers(failure=str(blocked)), True
        items = tuple(item for item in answers.items if not is_missing(item.values[0]))
        trace = self._trace
        return Outcome(
            query,
            items,
            None if items else answers.failure or self._undated(query),
            is_blocked,
            tuple(trace.selections),
            tuple(trace.earlier),
            tuple(trace.marks),
            max(
                [
                    *trace.holes,
                    *(x.gaps for x in trace.selections),
                    *(x.gaps for x in trace.earlier),
                ]
            ),
        )

    def _undated(self, query: Query) -> str:
        time = (plan := leading_plan(query)) and plan.time
        part = f"{time.part} " if time and time.part != "whole" else ""
        return f"The KB has no {part}date for {describe_query(query, self._kb)}."

    def _answers(
        self, query: Query, contexts: Sequence[Context], shows_absence: bool
    ) -> list[Answers]:
        """For each context. With `shows_absence`, where there are none it is found out why."""
        keys = [identities(context[name] for name in query.free) for context in contexts]
        distinct = dict(zip(keys, contexts, strict=True))
        own = [{name: context[name] for name in query.free} for context in distinct.values()]
        found: dict[Hashable, Answers]
        found = dict(zip(distinct, self._of_distinct(query, own, shows_absence), strict=True))
        return [found[key] for key in keys]

    def _of_distinct(
        self, query: Query, contexts: Sequence[Context], shows_absence: bool
    ) -> list[Answers]:
        if found := self._in_bulk(query):
            return [found for _ in contexts]
        match query:
            case Constant(data):
                return [Answers([Item((datum,)) for datum in data]) for _ in contexts]
            case Body():
                return Sieve(query, contexts, self._workshop, shows_absence).answers()
            case Ordered(body):
                pools = self._answers(body, contexts, shows_absence)
                return [self._picked(query, pool) for pool in pools]
            case Applied("rank", (member, Ordered() as order)):
                sides = (self._answers(one, contexts, False) for one in (order.body, member))
                return [self._rank(order, *pair) for pair in zip(*sides, strict=True)]
        assert isinstance(query, Applied)
        tells_none = query.operator in ("exists", "count")
        columns = [self._answers(operand, contexts, tells_none) for operand in query.operands]
        return [formulas.apply(query.operator, row) for row in zip(*columns, strict=True)]

    def _in_bulk(self, query: Query) -> Answers | None:
        if not self._bulk:
            return None
        if isinstance(query, Ordered):
            pool = self._bulk.groups(query.body, query)
            return pool and self._picked(query, pool)
        return self._bulk.figure(query) if isinstance(query, Applied) else self._bulk.groups(query)

    def _rank(self, order: Ordered, pool: Answers, sought: Answers) -> Answers:
        entries, _ = ordering.entries(order, pool.items)
        return ordering.rank(order, entries, sought.items) if pool.items else pool

    def _picked(self, query: Ordered, pool: Answers) -> Answers:
        if not pool.items:
            return pool
        entries, keyless = ordering.entries(query, pool.items)
        keyed = {identity(entry.item.values[0]) for entry in entries}
        if lacking := tuple(one for one in query.named if identity(one) not in keyed):
            named = describe_query(Constant(lacking, query.gives), self._kb)
            return Answers(failure=f"The KB has nothing to compare {named} by.")
        self._trace.holes.append(Gaps(undated=keyless))
        items = ordering.pick(query, entries)
        if keyless > MOSTLY or pool.lacks_some:
            items = [replace(item, grounds=replace(item.grounds, certain=False)) for item in items]
        lack = "no such place in the series" if entries else "no date or number to order"
        failure = None if items else f"The KB has {lack} {describe_query(query, self._kb)}."
        in_doubt = {*pool.in_doubt, *(identity(item.values[0]) for item in pool.items)} - keyed
        return Answers(items, failure=failure, in_doubt=in_doubt)
