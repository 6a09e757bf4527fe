"""The words of a span, and the tokens and the value that they give."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tempqa.common.errors import InputError
from tempqa.logic import stated_span
from tempqa.temporal import Day
from tempqa.understand.spans.tokens import tokens
from tempqa.understand.spans.values import (
    Quantity,
    date_part_of,
    ordinal,
    quantity,
    stated_times,
    unit_of,
)

AS_OF = Day(2024, 5, 17)


def cases(table):
    """Each key is what all of its phrasings give. They have "; " between them."""
    return [(text, value) for value, texts in table.items() for text in texts.split("; ")]


def shown(text):
    return " | ".join(" .. ".join(map(str, stated.terms)) for stated in stated_times(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Who's Ada’s  wife?", "Who 's Ada ’s wife ?"),
        ("James' son, O'Brien's heir", "James ' son , O'Brien 's heir"),
        ("didn't wasn’t DIDN'T they've", "did n't was n’t DID N'T they 've"),
        ("longest-serving Ohio-born mid-1990s", "longest - serving Ohio - born mid - 1990s"),
        ('(ex)wife/husband of "Bo",Cy', '( ex ) wife / husband of " Bo " , Cy'),
        ("U.S. id of St. Louis in 1990.", "U.S. id of St. Louis in 1990 ."),
        ("5,000\t3.5\n2010/11", "5,000 3.5 2010/11"),
        ("  ", ""),
    ],
)
def test_tokens(text, expected):
    found = tokens(text)
    assert [token.text for token in found] == expected.split()
    assert all(text[token.start : token.end] == token.text for token in found)


DATES = {
    "1998-03-14": "1998-03-14; 1998-3-14; 1998/03/14; 1998.3.14; 14/3/1998; 3-14-1998; 14.03.1998; "
    "14 March 1998; on March 14, 1998; march 14th,1998; the 14th of March 1998; Mar. 14 1998; "
    "March the fourteenth, 1998; 14-Mar-98; 14-mar-1998; 14mar1998; 14 March '98; 3/14/98; "
    "1998 March 14; Saturday, 14 March 1998; as of 14 March 1998; 14. March 1998",
    "1951-01-21": "january twenty-first 1951; 21st jan 1951",
    "2001-02-01": "1.2.2001",
    "-0043-03-15": "15 March 44 BC; March 15, 44 B.C.E.; -0043-03-15",
    "1990-05": "May 1990; may, 1990; 1990-05; 1990-5-0; 5/1990; the month of May 1990; May of '90",
    "2010": "2010; 2010-0-0; in 2010; the year 2010; circa 2010; c. 2010; '10; the 2010 season; "
    "way back in 2010; in the course of 2010; two thousand and ten; twenty ten; 2010.",
    "1998": "'98; ’98; nineteen ninety-eight",
    "0476": "476; in 476; AD 476; 476 A.D.; 476ce",
    "0079": "the year 79; ad79; 79 AD",
    "-0043": "44 BC; 44bce; 44 b.c.; the year 44 BC; -0043",
    "198X": "the 1980s; 1980's; the 80s; '80s; eighties; the nineteen-eighties; "
    "the decade of the 1980s",
    "200X": "the 2000s; the 00s; the noughties",
    "192X": "the 20s; the twenties",
    "-050X": "the 500s BC",
    "19XX": "the 20th century; twentieth-century",
    "20XX": "the twenty-first century",
    "-04XX": "the 5th century BC",
    "1766-01-01": "the start of 1766; at the beginning of 1766",
    "1766-12-31": "the end of 1766; end of the year 1766",
    "2011-06-30": "the end of the 2010-2011 season",
}
RANGES = {
    ("1956", "1969"): "between 1956 and 1969; from 1956 to 1969; 1956-1969; 1956–69; 1956 - 1969; "
    "1956 through 1969; between the years 1956 and 1969; the period from 1956 until 1969; "
    "between 1956-1969",
    ("2014", "2015"): "2014-15; 2014-2015",
    ("1800", "1899"): "the 1800s",
    ("1800", "1832"): "the early 1800s",
    ("196X", "198X"): "from the 60s to the 80s; 1960s-1980s",
    ("2013-04-20", "2013-04-25"): "April 20-25, 2013; between April 20 and 25, 2013",
    ("1998-03", "1998-05"): "from March to May 1998; March-May 1998; 1998-03 to 1998-05; "
    "between March 1998 and May 1998",
    ("2018-09-11", "2018-09-13"): "from 11 to 13 September 2018; sept 11-13 2018; "
    "11-13 Sep 2018; September 11 to September 13, 2018; 2018-09-11 - 2018-09-13; "
    "between the 11th and the 13th of September 2018",
    ("-0049", "-0039"): "between 50 and 40 BC; 50 BC to 40 BC",
    ("-0499", "-0399"): "500 to 400 BC; 500-400 BC",
    ("1990-01-01", "1995-12-31"): "from the start of 1990 to the end of 1995",
}
TERMS = {
    'portion("H1", date("2001"))': "the first half of 2001; H1 2001; 1H 2001; 1st half 2001",
    'portion("H2", date("2001"))': "the second half of 2001; the latter half of 2001; 2001 H2",
    'portion("Q3", date("2014"))': "Q3 2014; third quarter of 2014; 2014-Q3; q3 '14; 3Q 2014",
    'portion("Q4", date("2014"))': "the last quarter of 2014",
    'portion("W12", date("2018"))': "week 12 of 2018; 2018-W12; the 12th week of 2018",
    'portion("autumn", date("1989"))': "fall 1989; the autumn of 1989; autumn '89",
    'portion("winter", date("2019"))': "winter 2019; the winter of 2019-20",
    'portion("season", date("2010"))': "2010/11; 2010-11 season; in the 2010/2011 season; "
    "the 2010–2011 season; the 10/11 season",
    'portion("season", date("1999"))': "1999/00",
    'portion("early", date("198X"))': "early 80s; the early 1980s; the early eighties",
    'portion("mid", date("199X"))': "mid-1990s; the middle of the 90s; the mid-'90s",
    'portion("mid", date("1998-03"))': "mid-March 1998",
    'portion("late", date("18XX"))': "the late 19th century",
    'portion("late", date("2004"))': "late 2004; late in 2004",
    'portion(4, "month", date("2018"))': "the first 4 months of 2018; first four months in 2018",
    'portion(-1, "week", date("2018-03"))': "the last week of March 2018",
    'portion(-50, "year", date("19XX"))': "the second half of the 20th century",
    'portion("Q1", date("2014")) .. portion("Q3", date("2014"))': "Q1 to Q3 2014; Q1-Q3 2014",
    'portion("summer", whole("year", ago(1, "year")))': "the summer of last year",
    'portion(-1, "day", whole("year", ago(1, "year")))': "the end of last year",
    'date("1998-01-01") | date("1998")': "1998-1-1; 1998-01-01",
    'date("2012") .. now()': "from 2012 until now; 2012-present; between 2012 and today",
    "now()": "now; right now; today; at the moment; the present day; these days; currently",
    'ago(6, "month") .. now()': "the last 6 months; over the past six months; last 6 months",
    'ago(1, "year") .. now()': "the past year; in the last year",
    'now() .. ago(-30, "day")': "the next 30 days; within the coming thirty days",
    'whole("year", ago(1, "year"))': "last year",
    'whole("year", ago(-1, "year"))': "next year",
    'whole("month", now())': "this month; the current month",
    'whole("quarter", ago(1, "quarter"))': "last quarter; the last quarter",
    'now() .. ago(-2, "week")': "within two weeks from today; within a fortnight from now",
    'portion("summer", whole("year", ago(8, "month")))': "last summer; this past summer",
    'portion("winter", whole("year", ago(-1, "month")))': "next winter",
    'date("2017-05") .. date("2017-10")': "2017 between May and October; in 2017, from May to Oct",
    'ago(1, "day")': "yesterday",
    'ago(-1, "day")': "tomorrow",
    'ago(50, "year") | whole("year", ago(50, "year"))': "fifty years ago; half a century ago; "
    "exactly 50 years ago today; 50 years back",
    'ago(100, "year") | whole("year", ago(100, "year"))': "a hundred years ago",
    'ago(1, "week") | whole("month", ago(1, "week"))': "a week ago",
    'ago(-2, "year") | whole("year", ago(-2, "year"))': "two years from now",
    'date("0069") | date("1969")': "69; in 69",
    "": "October 5; September; 5 May; may; Q3; summer; early; the; in; 5000; 1,500; 3.5; "
    "Apollo 11; 1998 World Cup; ten years; between 1956; 1956 and 1969; before 1990; "
    "Q3 of the 1990s; the first quarter of the 20th century; early 14 March 1998; ; -",
}


@pytest.mark.parametrize(("text", "date"), cases(DATES))
def test_a_date(text, date):
    assert shown(text) == f'date("{date}")'


@pytest.mark.parametrize(("text", "ends"), cases(RANGES))
def test_a_range(text, ends):
    assert shown(text) == 'date("{}") .. date("{}")'.format(*ends)


@pytest.mark.parametrize(("text", "terms"), cases(TERMS))
def test_a_period(text, terms):
    assert shown(text) == terms


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on 30 February 1998", 'date "30 february 1998" is impossible: February 1998 has 28 days'),
        ("1998-13-01", 'date "1998-13-01" is impossible: there is no month 13'),
        ("1998-0-5", 'date "1998-0-5" is impossible: there is no month 0'),
        ("0 BC", 'date "0 bc" is impossible: there is no year 0'),
        ("week 53 of 2019", 'date "week 53 of 2019" is impossible: 2019 has 52 weeks'),
        ("Q5 2019", 'date "q5 2019" is impossible: a year has no Q5'),
        ("3/4/1998", 'date "3/4/1998" is ambiguous. Write 1998-04-03 or 1998-03-04'),
        ("1990 to 1980", 'range "1990 to 1980" is impossible: it ends before it begins'),
    ],
)
def test_a_date_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError) as raised:
        stated_times(text)
    assert str(raised.value) == f"The {message}."


QUANTITIES = {
    ("3", ""): "three; 3; exactly three",
    ("25", ""): "twenty-five; twenty five; about 25",
    ("5000", ""): "5,000; five thousand; 5k",
    ("120", ""): "a hundred and twenty; one hundred twenty; ten dozen",
    ("3.5", ""): "3.5; three and a half",
    ("-4", ""): "-4",
    ("0", ""): "zero; 0",
    ("2000000", ""): "$2 million; $2m; two million dollars; 2,000,000",
    ("1500000", ""): "1.5 million; £1.5m",
    ("40", ""): "40%; forty percent; 40 per cent",
    ("1", "times"): "once; one time; a single term; a term",
    ("2", "times"): "twice; two terms; exactly twice; 2 spells; 2x; two-time",
    ("15", "year"): "15 years; fifteen yrs; 15-year; 15 years old",
    ("50", "year"): "half a century",
    ("1", "year"): "the year; a year; a full year; year",
    ("1", "day"): "a day; the day",
    ("1", "decade"): "a decade; about a decade",
    ("2", "week"): "a fortnight; a couple of weeks",
}


@pytest.mark.parametrize(("text", "expected"), cases(QUANTITIES))
def test_a_quantity(text, expected):
    assert quantity(text) == Quantity(Decimal(expected[0]), expected[1])


@pytest.mark.parametrize(
    "text", ["", "a", "many", "third", "5 hours", "3 4", "nan", "1e9", "years"]
)
def test_what_is_no_quantity(text):
    assert quantity(text) is None


ORDINALS = {
    1: "first; 1st; the first time",
    2: "second; 2nd; Second",
    9: "9th time; ninth term; no. 9; #9",
    21: "twenty-first; twenty first; 21st",
    101: "hundred and first; 101st",
    -1: "last; final; most recent",
    -2: "penultimate; second to last; second-to-last; 2nd last; next to last; last but one; "
    "second most recent",
    -3: "third from the end; antepenultimate",
    None: "two; 35; 0th; next; first lady; ",
}


@pytest.mark.parametrize(("text", "place"), cases(ORDINALS))
def test_an_ordinal(text, place):
    assert ordinal(text) == place


UNITS = {
    "day": "how many days; on the same day",
    "month": "in months; How many Months",
    "year": "in the same year; how many yrs",
    "century": "how many centuries",
    None: "how long; at the same time; ",
}


@pytest.mark.parametrize(("text", "unit"), cases(UNITS))
def test_a_unit(text, unit):
    assert unit_of(text) == unit


DATE_PARTS = {
    "weekday": "what day of the week; weekday",
    "day": "which day of the month",
    "month": "which month; what month of the year",
    "year": "what year; In which years",
    "decade": "which decade",
    "century": "what century",
    None: "what day; what date; when; what month and year; ",
}


@pytest.mark.parametrize(("text", "part"), cases(DATE_PARTS))
def test_a_part_of_a_date(text, part):
    assert date_part_of(text) == part


def test_threads_share_the_tokenizer_and_the_matcher():
    years = range(1100, 1300)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(shown, (f"2 June {year}" for year in years)))
    assert found == [f'date("{year}-06-02")' for year in years]


PIECES = st.sampled_from(
    [word for text, _ in cases(DATES) + cases(RANGES) + cases(TERMS) for word in text.split()]
)


@settings(deadline=None, max_examples=300)
@given(st.lists(PIECES | st.text(max_size=3), max_size=5).map(" ".join))
def test_any_words_give_a_sound_time_or_none_or_an_input_error(text):
    found = []
    with suppress(InputError):
        found = stated_times(text)
    for stated in found:
        for term in stated.terms:
            span = stated_span(term, AS_OF)
            assert span.start.first <= span.end.last
    assert ordinal(text) != 0
    assert (amount := quantity(text)) is None or amount.value.is_finite()
