"""The rules of time as SPARQL conditions.

A KB's date is a value and a precision, and means a whole range. Engines disagree on date
arithmetic, so none is used: the anchor is a constant, and is rounded here for each precision.
"""

from collections.abc import Callable
from typing import NamedTuple

from tempqa.kb.schema import Schema, Stamp
from tempqa.reason.plan import Relation
from tempqa.sparql.terms import TRUE, Expression, all_of, any_of, function, integer, negate, op
from tempqa.temporal import Date, Day, Precision, Span


class Test(NamedTuple):
    possible: Expression
    certain: Expression


class Comparisons:
    """Compares the period from `start` to `end` with anchors, for dates down to `coarsest`."""

    def __init__(self, schema: Schema, start: Stamp, end: Stamp, coarsest: Precision) -> None:
        self._schema, self._start, self._end = schema, start, end
        self._precisions = sorted(precision for precision in Precision if precision >= coarsest)

    def test(self, relation: Relation, anchor: Span, *, in_series: bool) -> Test:
        if relation == "overlap":
            return self._overlap(anchor)
        if in_series:
            return self._earlier(anchor) if relation == "before" else self._later(anchor)
        return self._before(anchor) if relation == "before" else self._after(anchor)

    def begins_after(self, day: Day) -> Expression:
        return self._reaches(self._start, day.plus_days(1))

    def not_touching(self, anchor: Span) -> Expression:
        """False of a period that ends on the anchor's first day, or begins on its last."""
        start, end = self._start, self._end
        touches = [
            all_of(
                op(stamp.value, "=", self._schema.day(date.first)),
                op(stamp.precision, "=", integer(Precision.DAY)),
            )
            for stamp, date in ((end, anchor.start), (start, anchor.end))
            if date.precision == Precision.DAY
        ]
        if not touches or anchor.is_point or start == end:
            return TRUE
        return any_of(op(start.value, "=", end.value), negate(any_of(*touches)))

    def _overlap(self, anchor: Span) -> Test:
        return Test(
            all_of(
                self._may_precede(self._start, anchor.end.last.plus_days(1)),
                self._may_reach(self._end, anchor.start.first),
            ),
            all_of(
                self._precedes(self._start, anchor.end.first.plus_days(1)),
                self._reaches(self._end, anchor.start.last),
            ),
        )

    def _before(self, anchor: Span) -> Test:
        """It held at some time before the anchor began."""
        first = anchor.start
        return Test(
            self._may_precede(self._start, first.last), self._precedes(self._start, first.first)
        )

    def _after(self, anchor: Span) -> Test:
        """It held at some time after the anchor's last day, or began on that day."""
        start, end, last = self._start, self._end, anchor.end
        return Test(
            any_of(self._may_reach(end, last.first.plus_days(1)), self._reaches(start, last.first)),
            any_of(self._reaches(end, last.last.plus_days(1)), self._reaches(start, last.last)),
        )

    def _earlier(self, rival: Span) -> Test:
        """It began first. Where the starts are too coarse to tell, it ended first."""
        surely = self._precedes(self._start, rival.start.first)
        by_end = all_of(
            self._may_precede(self._start, rival.start.last.plus_days(1)),
            self._may_precede(self._end, rival.end.first),
        )
        return Test(any_of(surely, by_end), surely)

    def _later(self, rival: Span) -> Test:
        surely = self._reaches(self._start, rival.start.last.plus_days(1))
        by_end = all_of(
            self._may_reach(self._start, rival.start.first),
            self._may_reach(self._end, rival.end.last.plus_days(1)),
        )
        return Test(any_of(surely, by_end), surely)

    def _may_reach(self, stamp: Stamp, day: Day) -> Expression:
        """Some day of the date is `day` or later."""
        return op(stamp.value, ">=", self._rounded(stamp, day, _down))

    def _precedes(self, stamp: Stamp, day: Day) -> Expression:
        """Every day of the date is before `day`."""
        return op(stamp.value, "<", self._rounded(stamp, day, _down))

    def _may_precede(self, stamp: Stamp, day: Day) -> Expression:
        """Some day of the date is before `day`."""
        return op(stamp.value, "<", self._rounded(stamp, day, _up))

    def _reaches(self, stamp: Stamp, day: Day) -> Expression:
        """Every day of the date is `day` or later."""
        return op(stamp.value, ">=", self._rounded(stamp, day, _up))

    def _rounded(
        self, stamp: Stamp, day: Day, rounding: Callable[[Day, Precision], Day]
    ) -> Expression:
        """`day`, rounded to the stamp's precision: an IF for each precision that changes it."""
        coarsest, *finer = self._precisions
        previous = self._schema.day(rounding(day, coarsest), coarsest)
        chosen: Expression = previous
        for precision in finer:
            if (rounded := self._schema.day(rounding(day, precision), precision)) != previous:
                is_finer = op(stamp.precision, ">=", integer(precision))
                chosen, previous = function("IF", is_finer, rounded, chosen), rounded
        return chosen


def _down(day: Day, precision: Precision) -> Day:
    return Date.around(day, precision).first


def _up(day: Day, precision: Precision) -> Day:
    # A year or a month is stored as its first day; a decade or a century as any year within it.
    if precision >= Precision.YEAR:
        return day
    return Date.around(day.plus_days(-1), precision).last.plus_days(1)
