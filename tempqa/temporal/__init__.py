"""Dates with a precision, periods and durations. Imports nothing else of tempqa's."""

from tempqa.temporal.date import MONTH_NUMBERS, MONTHS, Date, Day, Precision
from tempqa.temporal.duration import Duration, ages
from tempqa.temporal.period import Period, Span

__all__ = [
    "MONTHS",
    "MONTH_NUMBERS",
    "Date",
    "Day",
    "Duration",
    "Period",
    "Precision",
    "Span",
    "ages",
]
