"""The types of λ, and the times that it can state."""

import json

import pytest
from support import shared

from tempqa import InputError
from tempqa.logic import check, parse, stated_span
from tempqa.temporal import Day

POST = "lambda a. wdt:P39(h, a, wd:Q1) ^ interval(i, h)"


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (
            f"{POST} ^ overlaps(i, now())",
            "overlaps(",
            "no operator overlaps. Did you mean overlap?",
        ),
        ('exists(fact(e, owner("US")), 0, 1)', "exists", "exists takes 1 argument"),
        (f"argmx({POST}, lambda a. lambda k. start(k, i), 0, 1)", "argmx", "mean argmax?"),
        (f'{POST} ^ overlap(i, dat("1962"))', "dat(", "mean date?"),
        ("lambda a. wdt:P39(h, wd:Q1, x) ^ interval(i, h) ^ length(a, i)", "length", "no operator"),
        (f"{POST} ^ before(a, i)", "a, i)", "before needs a time here, and this is an entity"),
        (f"{POST} ^ greater(i, 5)", "greater", "a time cannot be compared with an amount"),
        (
            f"{POST} ^ duration(n, i) ^ start(s, n)",
            "n)$",
            "needs a time here, and this is an amount",
        ),
        (f"{POST} ^ count(a)", "count", "is an amount, and what ^ joins is a truth"),
        (f'{POST} ^ date_part(m, i, "month") ^ equal(m, 8)', "equal", "an entity cannot be"),
        ("ratio(m, 2)", "m,", "m is unbound"),
        ("lambda a. film(a) ^ overlp(i, j)", "overlp", "mean overlap?"),
        ("count(wd:Q1)", "wd:Q1", "needs a set"),
        (f"min({POST}, 0, 1)", "a. wdt", "needs a time or amount"),
        (f"{POST} ^ overlap(i, j)", "j)", "the variable j is unbound"),
        ("lambda a. or(wdt:P39(h, a, wd:Q1), wdt:P39(h, b, wd:Q2))", "a. or", "a is unbound"),
        ("lambda a. not(wdt:P39(h, a, wd:Q1))", "a. not", "a is unbound"),
        (f'{POST} ^ overlap(i, date("1962-02-30"))', "date(", "February 1962 has 28 days"),
        (f'{POST} ^ overlap(i, date("10/16/62"))', "date(", 'reads like "1998-03-14"'),
        (f'{POST} ^ overlap(i, portion("W53", date("2021")))', "portion", "2021 has 52 weeks"),
        (f'{POST} ^ overlap(i, portion("Q1", date("199X")))', "portion", "a part of one year"),
        (f'{POST} ^ duration(n, i, "fortnight")', '"fort', "one of day, week, month"),
        (
            f"{POST} ^ shift(j, i, 2)",
            "shift",
            "takes 4 arguments: shift(t: time, i: time, n, unit)",
        ),
    ],
)
def test_a_fault_is_named_with_its_place(text, place, cause):
    with pytest.raises(InputError) as fault:
        check(parse(text))
    assert f"at character {(text + '$').index(place) + 1}," in str(fault.value)
    assert cause in str(fault.value)


def test_an_unknown_operator_is_not_blamed_on_the_kb(valdoria):
    with pytest.raises(InputError, match="Did you mean before"):
        valdoria.execute(f"{POST} ^ befor(i, now())")


def test_the_benchmarks_annotations_are_well_typed():
    """But for a typo, and two that have a variable which nothing binds."""
    faults = []
    for row in json.loads(shared("questions/tempqa-wd/dev.json").read_text(encoding="utf-8")):
        for field in ("LAMBDA", "LAMBDA_KBSPECIFIC"):
            try:
                check(parse(row[field]))
            except InputError:
                faults.append((row["ID"], field))
    assert faults == [("423", "LAMBDA"), ("1254", "LAMBDA_KBSPECIFIC"), ("857", "LAMBDA")]


@pytest.mark.parametrize(
    ("term", "first", "last"),
    [
        ('date("1962-10-16")', "1962-10-16", "1962-10-16"),
        ('date("1962-10")', "1962-10-01", "1962-10-31"),
        ('date("-0043-03-15")', "-0043-03-15", "-0043-03-15"),
        ('date("196X")', "1960-01-01", "1969-12-31"),
        ('portion("H2", date("2001"))', "2001-07-01", "2001-12-31"),
        ('portion("Q3", date("2014"))', "2014-07-01", "2014-09-30"),
        ('portion("W1", date("2021"))', "2021-01-04", "2021-01-10"),
        ('portion("W53", date("2020"))', "2020-12-28", "2021-01-03"),
        ('portion("summer", date("1969"))', "1969-06-01", "1969-08-31"),
        ('portion("winter", date("2019"))', "2019-12-01", "2020-02-29"),
        ('portion("season", date("2010"))', "2010-07-01", "2011-06-30"),
        ('portion("early", date("198X"))', "1980-01-01", "1983-12-31"),
        ('portion("mid", date("198X"))', "1984-01-01", "1986-12-31"),
        ('portion("late", date("198X"))', "1987-01-01", "1989-12-31"),
        ('portion("late", date("2018-09"))', "2018-09-21", "2018-09-30"),
        ('portion(4, "month", date("2018"))', "2018-01-01", "2018-04-30"),
        ('portion(-2, "week", date("2018-02"))', "2018-02-15", "2018-02-28"),
        ('whole("quarter", ago(1, "quarter"))', "2020-10-01", "2020-12-31"),
        ('whole("week", ago(1, "week"))', "2021-02-22", "2021-02-28"),
        ('ago(-30, "day")', "2021-03-31", "2021-03-31"),
    ],
)
def test_a_stated_time(term, first, last):
    span = stated_span(parse(term), Day(2021, 3, 1))
    assert (str(span.start.first), str(span.end.last)) == (first, last)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{POST} ^ subject(a)", "is a role"),
        (f"argmin({POST}, lambda a. lambda k. equal(k, k), 0, 1)", "k"),
    ],
)
def test_what_cannot_be_planned_is_refused_first(sample, text, cause):
    with pytest.raises(InputError, match=f"In the λ.*{cause}"):
        sample.execute(text)


def test_the_age_of_a_date(sample):
    born = "wdt:P569(e, wd:Q76, d) ^ interval(i, e)"
    result = sample.execute(f'lambda a. {born} ^ old(a, date("1950-01-01"), i)')
    assert result.answers[0].label == "11"
