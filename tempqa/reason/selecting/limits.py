"""A set is never cut short: past a limit, there is an error."""

from collections.abc import Sequence

from tempqa.common.errors import LimitError
from tempqa.reason.amounts import number_of
from tempqa.reason.outcome import Match
from tempqa.reason.plan import Order, OwnTime, Plan, Top
from tempqa.reason.selecting.choosing import choose
from tempqa.temporal import Day, Span

#: The facts that one query may match.
MAX_ROWS = 5_000
#: Of a large table, so many rows are read in about the time that a question takes to be linked.
FEW_ROWS = 50


class TooMany(LimitError):
    def __init__(self, message: str, sample: Sequence[str] = ()) -> None:
        super().__init__(f"{message} Ask a narrower question.")
        #: Some of the entities that would be answers.
        self.sample = sample


def first_rows_suffice(
    plan: Plan, rows: Sequence[Match], anchors: Sequence[Span], as_of: Day
) -> bool:
    """Whether no later row of an ordered query could change what is chosen from these."""
    if not any(row.certain for row in rows):
        return False
    if plan.top:
        return _ends_past_the_numbers(plan, plan.top, rows)
    if plan.order is None or plan.order.limit is None:
        return False
    chosen = choose(plan, rows, anchors, as_of)
    is_enough = len({match.identity(plan) for match in chosen}) >= plan.order.limit
    return is_enough and _ends_past_the_dates(plan, plan.order, rows, chosen, as_of)


def _ends_past_the_numbers(plan: Plan, top: Top, rows: Sequence[Match]) -> bool:
    keys = [number_of(match.row.get(top.key.name)) for match in rows]
    ahead = (
        m for m, key in zip(rows, keys, strict=True) if m.certain and key not in (None, keys[-1])
    )
    return keys[-1] is not None and len({match.identity(plan) for match in ahead}) >= top.places


def _ends_past_the_dates(
    plan: Plan, order: Order, rows: Sequence[Match], chosen: Sequence[Match], as_of: Day
) -> bool:
    if plan.nearest and order.descending and not plan.nearest.rival:
        # The rows are in the order of their starts, and what began long ago may have ended last.
        clock = order.time.clock
        if not (isinstance(clock, OwnTime) and clock.relation):
            return False
    spans = [match.span(order.time, as_of) for match in (*chosen, rows[-1])]
    if not all(spans):
        return False
    precision = min(own.start.precision for m in rows if (own := m.span(order.time, as_of)))
    *picked, last = (span.start.coarsened(precision) for span in spans if span)
    return last not in picked
