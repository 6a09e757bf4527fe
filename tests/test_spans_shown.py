"""The tagged spans, and the words of each part of λ, in the result, the terminal and the page."""

from pathlib import Path

import pytest

import tempqa
from tempqa.answer.spans import with_spans
from tempqa.cli import render
from tempqa.result.records import Steps
from tempqa.understand.parser import parses_of
from tempqa.understand.spans import tagger
from tempqa.understand.spans.notation import read_tree
from tempqa.web import views
from tempqa.web.marks import tagged

WORLD = Path(__file__).parent / "world" / "world-plain.ttl"
PRESIDENT = "Who was [president|noun] of [Valdoria|name>>president] "
DATED = PRESIDENT + "in [1965|date>president]?"
EVIL = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def pipeline():
    return tempqa.Pipeline(WORLD, as_of="2021-03-01")


@pytest.fixture
def ask(pipeline, monkeypatch):
    def ask_(line):
        tree = read_tree(line)
        monkeypatch.setattr(tagger, "trees", lambda *_: [tree])
        return pipeline.ask(tree.question, explain=True)

    return ask_


def origins(line):
    """Each operator of the plainest reading with its words, in the order of the λ."""
    tree = read_tree(line)
    parts = with_spans(Steps(), tree, parses_of([tree])[0].expression).lambda_parts
    return [(part.expression.partition("(")[0], *part.words) for part in parts]


def test_the_json_has_each_span_with_its_offsets_and_its_head(ask):
    row = ask(DATED).to_dict()
    assert row["status"] == "answered"
    assert row["steps"]["spans"] == [
        {"words": "president", "start": 8, "end": 17, "tag": "noun", "head": None, "link": None},
        {"words": "Valdoria", "start": 21, "end": 29, "tag": "name", "head": 0, "link": ">>"},
        {"words": "1965", "start": 33, "end": 37, "tag": "date", "head": 0, "link": ">"},
    ]
    parts = row["steps"]["lambda_parts"]
    assert [part["spans"] for part in parts] == [[0], [0, 1], [2]]
    assert all(part["expression"] in row["steps"]["lambda"] for part in parts)


def test_each_of_two_like_operators_has_its_own_words():
    found = origins(DATED + " [when|during>president] [Ada|name>died] [died|verb>when]")
    assert [one for one in found if one[0] == "overlap"] == [
        ("overlap", "1965"),
        ("overlap", "when"),
    ]
    assert ("fact", "Ada", "died") in found


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (PRESIDENT + "[before|previous>president] [Ada|name>>before]", ("argmax", "before")),
        (PRESIDENT + "[first|first>president]", ("argmin", "first")),
        (PRESIDENT + "[now|now>president]", ("current", "now")),
        ("[How many|count] [mayors|noun>many] had [Oru|name>>mayors]", ("count", "How many")),
        ("[mayors|noun] [never|not>governor] [governor|noun>mayors]", ("not", "never")),
        ("[How old|age] is [Ada|name>old]", ("old", "How old", "Ada")),
        ("[Was|whether] [Ada|name>mayor] [mayor|noun>Was]", ("exists", "Was")),
    ],
)
def test_an_operator_has_the_words_of_its_tag(line, expected):
    assert expected in origins(line)


def test_a_question_that_is_not_understood_has_its_spans(ask):
    result = ask("[Why|other] did [Ada|name>resign] [resign|end>Why]?")
    assert (result.status, result.steps.lambda_parts) == ("no_answer", ())
    assert [span.tag for span in result.steps.spans] == ["other", "name", "end"]
    assert "  Why     other, what is asked\n" in render.explained(result)


def test_a_question_that_is_not_linked_has_its_spans_and_parts(ask):
    result = ask(DATED.replace("Valdoria", "Xyzzy"))
    assert (result.status, len(result.steps.spans)) == ("no_answer", 3)
    assert ("president", "Xyzzy") in [part.words for part in result.steps.lambda_parts]


def test_only_explain_prints_them(ask):
    result = ask(DATED)
    assert "  Valdoria   name >> president\n" in render.explained(result)
    assert "  president · Valdoria  fact(" in render.explained(result)
    assert ">>" not in render.plain(result)


def test_a_result_with_no_spans_prints_no_heading_for_them():
    result = tempqa.Result("who?", "no_answer", message="None.", steps=Steps("lambda a. f(a)"))
    assert render.explained(result) == "λ\n  lambda a. f(a)\n\nAnswer\n  No answer. None."


def test_the_page_has_the_whole_question_and_keeps_it_as_text(ask):
    row = ask(DATED.replace("Valdoria", EVIL) + EVIL).to_dict()
    stretches = list(tagged(row["question"], row["steps"]["spans"]))
    assert "".join(one.text for one in stretches) == row["question"]
    page = views.render("spans.html", row=row).decode()
    assert "<img" not in page
    assert page.count("&lt;img") == 4  # the span, the filler, the part's words and its λ
