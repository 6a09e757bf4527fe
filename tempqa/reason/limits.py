"""A set is never cut short: past a limit, there is an error."""

from collections.abc import Sequence

from tempqa.errors import LimitError
from tempqa.reason.arithmetic import count_of, number_of
from tempqa.reason.outcome import Match
from tempqa.reason.plan import Order, OwnTime, Plan, Ranking
from tempqa.temporal import Day

#: The facts that one query may match.
MAX_ROWS = 5_000


class TooMany(LimitError):
    def __init__(self, message: str, sample: Sequence[str] = ()) -> None:
        super().__init__(f"{message} Ask a narrower question.")
        #: Some of the entities that would be answers.
        self.sample = sample


def first_rows_suffice(
    plan: Plan, rows: Sequence[Match], chosen: Sequence[Match], as_of: Day
) -> bool:
    """Whether no later row of an ordered query could change what was chosen from these."""
    order = plan.order or plan.ranking
    if order is None or not any(row.certain for row in rows):
        return False
    if count_of(plan, chosen) < order.limit:
        return False
    if isinstance(order, Ranking):
        return _ends_past_the_numbers(order, rows, chosen)
    return _ends_past_the_dates(plan, order, rows, chosen, as_of)


def _ends_past_the_numbers(order: Ranking, rows: Sequence[Match], chosen: Sequence[Match]) -> bool:
    last = number_of(rows[-1].key)
    picked = {number_of(match.key) for match in chosen}
    return order.by == "value" and last is not None and last not in picked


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
    is_ahead = not plan.conditions and any(date.first > as_of for date in picked)
    return last not in picked and not is_ahead
