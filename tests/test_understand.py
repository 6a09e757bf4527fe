import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tempqa import InputError
from tempqa.common.text import word_set
from tempqa.understand.parser import parse_question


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


@pytest.mark.parametrize(
    "question", ["who was president of France outside the 1980s", "Wann starb Charles de Gaulle?"]
)
def test_what_would_be_misread_is_refused(sample, question):
    assert not sample.ask(question).answers


def test_a_new_tag_asks_for_a_new_tagger(sample, monkeypatch):
    monkeypatch.setattr("tempqa.understand.spans.tagger.TAGS", ("midway",))
    with pytest.raises(InputError, match="Train it again"):
        sample.ask("who directed Jaws?")
