import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tempqa import InputError
from tempqa.passages.stated.dates import date_at
from tempqa.passages.stated.words import split_words
from tempqa.text import word_set
from tempqa.understand.parser import parse_question

DATES = {
    'date("14-3-1998")': "14 March 1998|March 14, 1998|the 14th of march 1998|1998-03-14|14/3/1998"
    "|3/14/1998|14.03.1998|mar. 14th 1998|14-Mar-1998|1998/3/14",
    'date("dd-3-1998")': "March 1998|march of 1998|1998-03|03/1998",
    'date("dd-mm-1998")': "1998|in 1998|the year 1998|as of 1998|1998 AD",
    'date("dd-mm--44")': "45 BC|45 b.c.|45BCE",
    'date("dd-mm-20")': "AD 20|20 CE|the year 20",
    'date("dd-mm-1930") date("dd-mm-1939")': "the 1930s|the 1930's|the thirties|the 30s|1930-39"
    "|1930–1939|between 1930 and 1939|from 1930 to 1939",
    'date("dd-mm-1801") date("dd-mm-1900")': "the 19th century|the nineteenth century",
    'date("dd-mm--49") date("dd-mm--39")': "between 50 and 40 BC",
    'date("31-12-1998")': "at the end of 1998",
    "now()": "now|today|currently|at present|at the moment",
    'ago(10, "year")': "ten years ago|10 years ago",
    'whole("year", ago(1, "year"))': "last year",
}


@pytest.mark.parametrize(
    ("phrase", "terms"),
    [(p, terms) for terms, phrases in DATES.items() for p in phrases.split("|")],
)
def test_dates(phrase, terms):
    words = split_words(phrase)
    dates, end = date_at(words, 0)
    assert (" ".join(map(str, dates.terms)), end) == (terms, len(words))


@pytest.mark.parametrize(
    "phrase", ["the 76ers", "may", "march madness", "apollo 11", "9000", "ten years", "11"]
)
def test_what_is_not_a_date(phrase):
    words = split_words(phrase)
    assert not any(date_at(words, at) for at in range(len(words)))


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("who " * 501, "2,000 characters"),
        ("who was king on 30 february 1998", "February 1998 has 28 days"),
        ("who was king on 1998-13-01", "no month 13"),
        ("who was king in 0 bc", "no year 0"),
        ("who was king between 1975 and 1960", "ends before it begins"),
        ("who was king on 03/04/1933", "1933-04-03 or 1933-03-04"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(question, cause):
    with pytest.raises(InputError, match=cause):
        parse_question(question, lambda _: set())


WORDS = sorted(
    word_set(
        """who what when which how long many old was did the first last previous next of in on at
        as before after during since until between and by to , 's he her his that not president
        valdoria maren oskel film wife married born died directed won became succeeded year 1962
        march ago teenager amber war death " \\ { - ( 30 dunmere united play for"""
    )
)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join) | st.text(max_size=30)
)
def test_any_text_gets_a_result_or_an_input_error(valdoria, question):
    try:
        result = valdoria.ask(question)
    except InputError as error:
        assert any(cause in str(error) for cause in ("empty", "impossible", "ambiguous"))
    else:
        assert bool(result.answers) != bool(result.message)
