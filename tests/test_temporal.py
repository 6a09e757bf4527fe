import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tempqa.temporal import Date, Day, Duration, Precision, Span, ages


@pytest.mark.parametrize(
    ("day", "precision", "iso", "label", "last"),
    [
        ((1998, 3, 15), "DAY", "1998-03-15", "15 March 1998", "1998-03-15"),
        ((2000, 2, 3), "MONTH", "2000-02", "February 2000", "2000-02-29"),
        ((1998, 3, 15), "YEAR", "1998", "1998", "1998-12-31"),
        ((-43, 3, 15), "DAY", "-0043-03-15", "15 March 44 BCE", "-0043-03-15"),
        ((0, 1, 1), "YEAR", "0000", "1 BCE", "0000-12-31"),
        ((1935, 1, 1), "DECADE", "193X", "the 1930s", "1939-12-31"),
        ((2000, 1, 1), "CENTURY", "19XX", "the 20th century", "2000-12-31"),
        ((2001, 1, 1), "CENTURY", "20XX", "the 21st century", "2100-12-31"),
    ],
)
def test_a_date_is_printed_at_its_precision(day, precision, iso, label, last):
    date = Date.around(Day(*day), Precision[precision])
    assert (str(date), date.label, str(date.last)) == (iso, label, last)


@pytest.mark.parametrize("text", ["1900-02-29", "1998-13", "98", "1998-03-15T", ""])
def test_impossible_dates_are_refused(text):
    with pytest.raises(ValueError):
        Date.parse(text)


@given(st.dates(datetime.date(200, 1, 1), datetime.date(9000, 1, 1)), st.integers(-50_000, 50_000))
def test_days_count_as_datetime_does(date, days):
    moved, day = date + datetime.timedelta(days), Day(date.year, date.month, date.day)
    assert day.plus_days(days) == (moved.year, moved.month, moved.day)
    assert day.plus_days(days).number - day.number == days


def test_there_is_no_gap_at_the_turn_of_the_era():
    assert Day(1, 1, 1).plus_days(-1) == Day(0, 12, 31)
    assert Day(1, 1, 1).number - Day(-1, 12, 31).number == 367  # 1 BCE is a leap year


@pytest.mark.parametrize(
    ("spans", "iso", "label"),
    [
        (["1921-03-04 1929-03-04"], "P8Y", "8 years"),
        (["1955-08-13 1970-06-30"], "P14Y10M17D", "14 years, 10 months, 17 days"),
        (["1932 1940-05-01"], "P8Y", "8 years"),
        (["1929-03-04 1933-03-04", "1937-03-04 1941-03-04"], "P8Y", "8 years"),
        (["1900 1910", "1905 1911"], "P11Y", "11 years"),
        (["-0043 0014"], "P57Y", "57 years"),
    ],
)
def test_durations(spans, iso, label):
    total = Duration.total(Span(*map(Date.parse, span.split())) for span in spans)
    assert (str(total), total.label) == (iso, label)


def test_an_age_is_in_completed_years():
    born = Date.of(1900, 12, 1)
    assert list(ages(born, Day(1955, 11, 30), Day(1955, 11, 30))) == [54]
    assert list(ages(born, Day(1955, 12, 1), Day(1955, 12, 1))) == [55]
    assert list(ages(born, Day(1890, 1, 1), Day(1890, 1, 1))) == []
