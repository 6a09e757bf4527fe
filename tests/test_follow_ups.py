"""Follow-ups, in Python and at the prompt."""

import pytest
from support import cli, rows, write_rows

import tempqa

IN_1972 = "who was president of France in 1972?"


@pytest.mark.parametrize(
    ("first", "then", "understood", "label"),
    [
        (IN_1972, "and before him?", "of France before Georges Pompidou?", "Charles de Gaulle"),
        (IN_1972, "who came next", "of France after Georges Pompidou?", "Valéry Giscard d'Estaing"),
        (
            IN_1972,
            "what about 1990?",
            "who was president of France in 1990?",
            "François Mitterrand",
        ),
        (
            IN_1972,
            "when the Berlin Wall fell",
            "France when the Berlin Wall fell?",
            "François Mitterrand",
        ),
        (IN_1972, "and the United States?", "of United States in 1972?", "Richard Nixon"),
        (IN_1972, "who was US president then?", "US president in 1972?", "Richard Nixon"),
        (
            "who is the current president of France?",
            "in 1962",
            "was the president",
            "Charles de Gaulle",
        ),
        (
            "who was US president on 1 May 2010",
            "how old was he then?",
            "Obama on 1 May 2010?",
            "48",
        ),
        (
            "when did the Berlin Wall fall?",
            "who led France then?",
            "9 November 1989",
            "François Mitterrand",
        ),
        (IN_1972, "who was it in 1990?", "president of France in 1990?", "François Mitterrand"),
        (IN_1972, "no, I meant 1990", "president of France in 1990?", "François Mitterrand"),
        (IN_1972, "and ten years earlier?", "France in 1962?", "Charles de Gaulle"),
        (IN_1972, "since when?", "since when was Georges Pompidou president", "20 June 1969"),
        (IN_1972, "and the US in 1962?", "of US in 1962?", "John F. Kennedy"),
        ("who was US president before Obama?", "and after?", "after Obama?", "Donald Trump"),
        ("when did Lincoln die?", "how old was he?", "Lincoln on 15 April 1865?", "56"),
        (
            "when did Kennedy die?",
            "who came after him?",
            "Kennedy's successor",
            "Lyndon B. Johnson",
        ),
        ("when was Lincoln born?", "and died?", "Lincoln died?", "15 April 1865"),
        ("when was Obama born?", "Lincoln?", "when was Lincoln born?", "12 February 1809"),
        ("when was Obama born?", "and Lincoln?", "when was Lincoln born?", "12 February 1809"),
        ("Barack Obama", "when was he born?", "when was Barack Obama born?", "4 August 1961"),
        ("who was the first US president?", "and the second?", "second US president", "John Adams"),
    ],
)
def test_the_last_question_and_answer_supply_the_rest(sample, first, then, understood, label):
    result = sample.follow_up(then, sample.ask(first))
    assert understood in result.question
    assert [one.label for one in result.answers] == [label]
    assert sample.ask(result.question).answers == result.answers


@pytest.mark.parametrize(
    "question",
    [
        "how old was Obama when he became president?",
        "in 1962 who was president of France?",
        "when did the Berlin Wall fall",
        "When was Her released?",
        "Barack Obama",
    ],
)
def test_a_whole_question_takes_nothing_over(sample, question):
    assert sample.follow_up(question, sample.ask(IN_1972)).question == question


def test_a_pronoun_is_not_guessed(sample):
    with pytest.raises(tempqa.InputError, match="several answers"):
        sample.follow_up("how old was he?", sample.ask("who was president of France in 1981?"))
    with pytest.raises(tempqa.InputError, match="left nothing"):
        sample.follow_up("when was he born?", sample.ask("who was president of France in 1500?"))


def test_only_the_prompt_carries_anything_over(tmp_path):
    said = cli("ask", input=f"{IN_1972}\nand before him?\n").stdout
    assert "Understood as: who was president of France before Georges Pompidou?" in said
    assert "Charles de Gaulle" in said
    asked = [{"question": IN_1972}, {"question": "and before him?"}]
    cli("run", write_rows(tmp_path / "q.jsonl", asked), "--out", out := tmp_path / "rows.jsonl")
    assert [bool(row["answers"]) for row in rows(out)] == [True, False]
