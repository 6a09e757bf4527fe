"""The rules of time: when one period overlaps another, or is before or after it.

They are written once, and give a SPARQL condition, or the truth for dates that are at hand.
A KB's date is a value and a precision, and means a whole range. Engines disagree on date
arithmetic, so none is used: the anchor is a constant, and is rounded here for each precision.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tempqa.kb.row_arrays import Days, Mask, day_number
from tempqa.kb.schema import Schema, Stamp
from tempqa.reason.arithmetic import Verdict
from tempqa.reason.outcome import Anchor, Match
from tempqa.reason.plan import Condition
from tempqa.reason.values import Datum, When
from tempqa.settings import Settings
from tempqa.sparql.terms import (
    FALSE,
    TRUE,
    Expression,
    Op,
    Var,
    all_of,
    any_of,
    function,
    integer,
    negate,
    op,
)
from tempqa.temporal import Date, Day, Precision, Span

End = TypeVar("End", Stamp, Date, Days)


class Test(NamedTuple):
    possible: Expression
    certain: Expression


def is_strict(relation: str, anchor: When, settings: Settings) -> bool:
    """Whether the anchor is a period that a fact has to do more than touch."""
    is_a_period = relation == "overlap" and anchor.kind == "recorded"
    return is_a_period and not settings.touching_periods_overlap


def relate(
    relation: str, time: Datum, anchor: Datum, settings: Settings, *, in_series: bool = False
) -> Verdict | None:
    """None if either has no date."""
    if not (isinstance(time, When) and isinstance(anchor, When)):
        return None
    own, other = time.span(settings.today), anchor.span(settings.today)
    if not (own and other):
        return None
    rules = _AtHand(own.start, own.end)
    is_apart = is_strict(relation, anchor, settings) and time.kind == "recorded"
    if is_apart and not _is_true(rules.not_touching(other)):
        return Verdict(False)
    possible, certain = map(_is_true, rules.test(relation, other, in_series=in_series))
    # What is over, none knows since when, is sure to have held only as it began.
    if possible and (time.is_over or anchor.is_over):
        own, other = (
            Span(s.start, s.start) if x.is_over else s for x, s in ((time, own), (anchor, other))
        )
        certain = _is_true(
            _AtHand(own.start, own.end).test(relation, other, in_series=in_series).certain
        )
    has_a_start = bool(time.period and time.period.start and anchor.period and anchor.period.start)
    return Verdict(possible, certain if possible else has_a_start)


def meets(match: Match, condition: Condition, anchor: Anchor, settings: Settings) -> Verdict | None:
    """What the query would have found, had it had the match's dates."""
    time, in_series = When(match.period(condition.time)), condition.rival is not None
    each = (
        relate(condition.relation, time, one, settings, in_series=in_series) for one in anchor.whens
    )
    return max(filter(None, each), key=lambda one: (one.holds, one.certain), default=None)


class _Rules(ABC, Generic[End]):
    """Compares the period from `start` to `end` with anchors."""

    def __init__(self, start: End, end: End) -> None:
        self._start: End = start
        self._end: End = end

    def test(self, relation: str, anchor: Span, *, in_series: bool) -> Test:
        if relation == "overlap":
            sides = zip(self._no_later(anchor), self._no_earlier(anchor), strict=True)
            return Test(*(all_of(*pair) for pair in sides))
        if relation in ("no_later", "no_earlier"):
            return self._no_later(anchor) if relation == "no_later" else self._no_earlier(anchor)
        if in_series:
            return self._earlier(anchor) if relation == "before" else self._later(anchor)
        return self._before(anchor) if relation == "before" else self._after(anchor)

    def begins_after(self, day: Day) -> Expression:
        return self._reaches(self._start, day.plus_days(1))

    def not_touching(self, anchor: Span) -> Expression:
        """False of a period that ends on the anchor's first day, or begins on its last."""
        start, end = self._start, self._end
        touches = [
            self._is_on(stamp, date.first)
            for stamp, date in ((end, anchor.start), (start, anchor.end))
            if date.precision == Precision.DAY
        ]
        if not touches or anchor.is_point or self._is_one_date():
            return TRUE
        return any_of(self._is_a_moment(), negate(any_of(*touches)))

    def _no_later(self, anchor: Span) -> Test:
        start, last = self._start, anchor.end
        return Test(
            self._may_precede(start, last.last.plus_days(1)),
            self._precedes(start, last.first.plus_days(1)),
        )

    def _no_earlier(self, anchor: Span) -> Test:
        end, first = self._end, anchor.start
        return Test(self._may_reach(end, first.first), self._reaches(end, first.last))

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

    def _is_one_date(self) -> bool:
        return self._start == self._end

    @abstractmethod
    def _may_reach(self, date: End, day: Day) -> Expression:
        """Some day of the date is `day` or later."""

    @abstractmethod
    def _precedes(self, date: End, day: Day) -> Expression:
        """Every day of the date is before `day`."""

    @abstractmethod
    def _may_precede(self, date: End, day: Day) -> Expression:
        """Some day of the date is before `day`."""

    @abstractmethod
    def _reaches(self, date: End, day: Day) -> Expression:
        """Every day of the date is `day` or later."""

    @abstractmethod
    def _is_on(self, date: End, day: Day) -> Expression: ...

    @abstractmethod
    def _is_a_moment(self) -> Expression: ...


class _AtHand(_Rules[Date]):
    def _may_reach(self, date: Date, day: Day) -> Expression:
        return _truth(date.last >= day)

    def _precedes(self, date: Date, day: Day) -> Expression:
        return _truth(date.last < day)

    def _may_precede(self, date: Date, day: Day) -> Expression:
        return _truth(date.first < day)

    def _reaches(self, date: Date, day: Day) -> Expression:
        return _truth(date.first >= day)

    def _is_on(self, date: Date, day: Day) -> Expression:
        return _truth(date == Date.around(day))

    def _is_a_moment(self) -> Expression:
        return _truth(self._start.first == self._end.first)


class InArrays(_Rules[Days]):
    """For many periods at once. Its expressions name arrays, which `truth` combines."""

    def __init__(self, start: Days, end: Days) -> None:
        super().__init__(start, end)
        self._masks: dict[Expression, Mask] = {TRUE: np.ones(len(start.first), bool)}

    def truth(self, condition: Expression) -> Mask:
        if not isinstance(condition, Op):
            return self._masks[condition]
        truths = np.array([self.truth(operand) for operand in condition.operands])
        if condition.symbol == "!":
            return np.asarray(~truths[0])
        return np.asarray(truths.all(0) if condition.symbol == "&&" else truths.any(0))

    def _named(self, mask: Mask) -> Expression:
        self._masks[name := Var(str(len(self._masks)))] = mask
        return name

    def _may_reach(self, date: Days, day: Day) -> Expression:
        return self._named(date.last >= day_number(day))

    def _precedes(self, date: Days, day: Day) -> Expression:
        return self._named(date.last < day_number(day))

    def _may_precede(self, date: Days, day: Day) -> Expression:
        return self._named(date.first < day_number(day))

    def _reaches(self, date: Days, day: Day) -> Expression:
        return self._named(date.first >= day_number(day))

    def _is_on(self, date: Days, day: Day) -> Expression:
        return self._named((date.first == day_number(day)) & (date.last == date.first))

    def _is_a_moment(self) -> Expression:
        return self._named(self._start.first == self._end.first)

    def _is_one_date(self) -> bool:
        return self._start is self._end


class InSparql(_Rules[Stamp]):
    """For dates down to `coarsest`."""

    def __init__(self, schema: Schema, start: Stamp, end: Stamp, coarsest: Precision) -> None:
        super().__init__(start, end)
        self._schema = schema
        self._precisions = sorted(precision for precision in Precision if precision >= coarsest)

    def _may_reach(self, date: Stamp, day: Day) -> Expression:
        return op(date.value, ">=", self._rounded(date, day, _down))

    def _precedes(self, date: Stamp, day: Day) -> Expression:
        return op(date.value, "<", self._rounded(date, day, _down))

    def _may_precede(self, date: Stamp, day: Day) -> Expression:
        return op(date.value, "<", self._rounded(date, day, _up))

    def _reaches(self, date: Stamp, day: Day) -> Expression:
        return op(date.value, ">=", self._rounded(date, day, _up))

    def _is_on(self, date: Stamp, day: Day) -> Expression:
        is_a_day = op(date.precision, "=", integer(Precision.DAY))
        return all_of(op(date.value, "=", self._schema.day(day)), is_a_day)

    def _is_a_moment(self) -> Expression:
        return op(self._start.value, "=", self._end.value)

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


def _truth(holds: bool) -> Expression:
    return TRUE if holds else FALSE


def _is_true(condition: Expression) -> bool:
    if not isinstance(condition, Op):
        return condition == TRUE
    truths = list(map(_is_true, condition.operands))
    return {"&&": all(truths), "||": any(truths), "!": not truths[0]}[condition.symbol]


def _down(day: Day, precision: Precision) -> Day:
    return Date.around(day, precision).first


def _up(day: Day, precision: Precision) -> Day:
    # A year or a month is stored as its first day; a decade or a century as any year within it.
    if precision >= Precision.YEAR:
        return day
    return Date.around(day.plus_days(-1), precision).last.plus_days(1)
