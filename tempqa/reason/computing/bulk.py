"""Counts and sums over more rows of a table than can be read one by one.

The figure comes from the table's arrays, and the query reads a few of the rows as its evidence.
Each method gives None where the arrays cannot tell exactly, and every row is then read.
"""

from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tempqa.common.copying import replace
from tempqa.kb.row_arrays import Places
from tempqa.reason.amounts import Range
from tempqa.reason.computing.derivations import derive
from tempqa.reason.computing.formulas import Answers
from tempqa.reason.computing.steps import Workshop
from tempqa.reason.outcome import Grounds, Item
from tempqa.reason.plan import Time
from tempqa.reason.queries import Applied, Body, Derive, Gather, Ordered, Query, Select
from tempqa.reason.selecting.limits import FEW_ROWS
from tempqa.reason.selecting.shortlist import Shortlist
from tempqa.reason.values import Datum, When, identity
from tempqa.sparql.terms import Iri, Var

_MOST_GROUPS = 2_000
_ROUNDING = 1e-9


class Bulk:
    def __init__(self, workshop: Workshop) -> None:
        self._shop = workshop

    def figure(self, query: Applied) -> Answers | None:
        match query:
            case Applied("count" | "sum" | "average", [Body([name], [Select() as step], free=())]):
                rows, var = self._rows(step), dict(step.reads).get(name)
            case _:
                return None
        if not (rows and isinstance(var, Var)):
            return None
        records, is_sure = rows.records[rows.is_certain], bool(rows.is_certain.all())
        if query.operator == "count":
            least, most = _distinct(rows, var, records), _distinct(rows, var, rows.records)
            value, is_sure = least and most and Range(least, least, most), True
        elif (total := _total(rows, var, records)) is not None:
            value = Range.exactly(total).divided(len(records) if query.operator == "average" else 1)
        else:
            return None
        if not value:
            return None
        (grounds,) = self._evidence(step, rows, [records])
        return Answers([Item((value,), replace(grounds, certain=grounds.certain and is_sure))])

    def groups(self, query: Query, order: Ordered | None = None) -> Answers | None:
        """The tally or the total of each answer. For an order, only of those that may be picked."""
        if not (isinstance(query, Body) and isinstance(step := query.steps[0], Select)):
            return None
        match query.steps[1:]:
            case [Gather() as gather, *aliases]:
                part = None
            case [Derive() as part, Gather() as gather, *aliases]:
                pass
            case _:
                return None
        copies = (x for x in aliases if isinstance(x, Derive) and x.operator == "equal")
        names = {
            gather.variable,
            *(x.variable for x in copies if x.arguments == (gather.variable,)),
        }
        is_plain = len(names) == 1 + len(aliases) and {*query.head} <= {*names, *gather.per}
        var, rows = dict(step.reads).get(gather.of), self._rows(step) if is_plain else None
        if query.free or not (rows and isinstance(var, Var) and rows.is_certain.all()):
            return None
        is_told = gather.operator == "total" or (gather.operator == "tally" and var == rows.node)
        if not (is_told and (grouped := self._grouped(rows, step, part, gather))):
            return None
        answer_of, codes = grouped
        numbers = rows.arrays.numbers(rows.columns.get(var, ""))
        if gather.operator == "total" and numbers is None:
            return None
        sizes = np.bincount(codes, None if numbers is None else numbers[rows.records])
        wanted = np.flatnonzero(np.bincount(codes))
        if order and not order.named and query.head[-1] in names:
            wanted = _leading(wanted, -sizes if order.descending else sizes, order)
        if len(wanted) > _MOST_GROUPS:
            return None
        each = [rows.records[codes == code] for code in wanted]
        items = []
        for code, own, grounds in zip(
            wanted.tolist(), each, self._evidence(step, rows, each), strict=True
        ):
            size = Range.exactly(len(own) if numbers is None else _total(rows, var, own) or 0)
            items.append(
                Item(tuple(size if n in names else answer_of(code) for n in query.head), grounds)
            )
        return Answers(items)

    def _rows(self, step: Select) -> Shortlist | None:
        plan = step.plan
        rows = None if step.given or plan.order or plan.top else self._shop.selector.shortlist(plan)
        if rows:
            rows.up_to_the_present()
        return rows if rows and rows.is_exact and rows.is_certain.sum() > FEW_ROWS else None

    def _grouped(
        self, rows: Shortlist, step: Select, part: Derive | None, gather: Gather
    ) -> tuple[Callable[[int], Datum], Places] | None:
        """The answer that each code stands for, and each record's code."""
        reads = dict(step.reads)
        if part is None:
            var = reads.get(gather.per[0]) if len(gather.per) == 1 else None
            coded = rows.arrays.things(rows.columns.get(var, "")) if isinstance(var, Var) else None
            if not coded:
                return None
            return lambda code: Iri(coded.things[code]), coded.codes[rows.records]
        time = reads.get(part.arguments[0]) if len(part.arguments) == 1 else None
        is_whole = isinstance(time, Time) and time.part == "whole" and part.operator == "date_part"
        timed = rows.timed(time.clock) if isinstance(time, Time) and is_whole else None
        if not timed or gather.per != (part.variable,) or (timed.codes[rows.records] < 0).any():
            return None
        places: dict[Hashable, tuple[int, Datum]] = {}
        of_term = np.zeros(len(timed.terms), np.intp)
        for code in np.flatnonzero(np.bincount(timed.codes[rows.records])).tolist():
            period = timed.terms[code].period
            values = derive(part, [When(period)], self._shop.settings.today)
            if len(values) != 1 or period.start != period.end:
                return None
            of_term[code], _ = places.setdefault(identity(values[0]), (len(places), values[0]))
        return dict(places.values()).__getitem__, of_term[timed.codes[rows.records]]

    def _evidence(self, step: Select, rows: Shortlist, groups: Sequence[Places]) -> list[Grounds]:
        shown = [own[: max(1, FEW_ROWS // 2 // len(groups))].tolist() for own in groups]
        selected = self._shop.selector.select_rows(step.plan, [at for own in shown for at in own])
        self._shop.trace.selections.append(selected)
        by_row = {rows.arrays.record_of(m.row[rows.node.name].value): m for m in selected.matches}
        each = ([by_row[at] for at in own if at in by_row] for own in shown)
        return [Grounds(tuple(own), certain=all(m.certain for m in own)) for own in each]


def _distinct(rows: Shortlist, var: Var, records: Places) -> Decimal | None:
    if var == rows.node:
        return Decimal(len(records))
    coded = rows.arrays.things(rows.columns.get(var, ""))
    return Decimal(int(np.count_nonzero(np.bincount(coded.codes[records])))) if coded else None


def _total(rows: Shortlist, var: Var, records: Places) -> Decimal | None:
    column = rows.columns.get(var, "")
    is_numeric = rows.arrays.numbers(column) is not None
    return sum(rows.arrays.amounts(column, records), Decimal()) if is_numeric else None


def _leading(codes: Places, keys: NDArray[Any], order: Ordered) -> Places:
    """With the next after the places asked for, and whatever rounding may have put behind that."""
    own, place = keys[codes], min(order.offset + order.limit, len(codes) - 1)
    last = np.partition(own, place)[place]
    return np.compress(own <= last + abs(last) * _ROUNDING, codes)
