"""The composer, the linker and the decision, from model-labelled trees in place of the tagger's."""

import pytest
from support import AS_OF, ROOT, rows, shown

import tempqa
from tempqa.understand.spans import tagger
from tempqa.understand.spans.notation import read_tree

FOLDER = ROOT / "tests/reasoning"
GRAPH, TABLE = FOLDER / "world.ttl", FOLDER / "terms.csv"
CASES = list(
    zip(
        rows(FOLDER / "questions.jsonl"),
        (FOLDER / "trees.txt").read_text("utf-8").splitlines(),
        strict=True,
    )
)


@pytest.fixture(scope="module")
def pipelines():
    return {kb: tempqa.Pipeline(kb, as_of=AS_OF) for kb in (GRAPH, TABLE)}


@pytest.fixture
def ask(pipelines, monkeypatch):
    def by_its_tree(line, kb=GRAPH):
        tree = read_tree(line)
        monkeypatch.setattr(tagger, "trees", lambda *_: [tree])
        return pipelines[kb].ask(tree.question)

    return by_its_tree


def is_right(result, row):
    named = [{answer.value, answer.label} & set(row["answers"]) for answer in result.answers]
    return all(named) and set().union(*named) == set(row["answers"])


@pytest.mark.parametrize("kb", [GRAPH, TABLE], ids=["graph", "table"])
def test_nineteen_in_twenty_reasoning_cases_come_out_right(ask, kb):
    cases = [(row, line) for row, line in CASES if kb == GRAPH or "table" in row["kb"]]
    missed = [row["question"] for row, line in cases if not is_right(ask(line, kb), row)]
    assert len(missed) <= 0.05 * len(cases), missed


def test_a_namesake_is_settled_by_what_is_said_of_it(ask):
    line = "[When|when] was the [{}|noun>Cyrus] [Cyrus Welland|name>>born] [born|verb>When]?"
    assert shown(ask(line.format("footballer"))) == ["1971-04-27"]
    assert shown(ask(line.format("president"))) == ["1866-09-30"]


def test_a_post_takes_its_country_from_the_other_names(ask):
    line = "[president|noun] [after|next>president] [Ivo Carmody|name>>after]"
    assert shown(ask(line)) == ["Judith Oakhurst"]


def test_a_slip_is_forgiven_but_another_first_name_is_not(ask):
    line = "[When|when] was [{}|name>>born] [born|verb>When]?"
    assert shown(ask(line.format("Judith Oakhurts"))) == ["1949-04-14"]
    stranger = ask(line.format("Walter Oakhurst"))
    assert stranger.message.startswith(
        'Nothing in the KB matches "Walter Oakhurst". Near names: Judith'
    )


@pytest.mark.parametrize(
    "line",
    [
        "[When|when] did [Petrel 1|name>land] [land|verb>When]?",
        "[When|when] was [Inès Calloway|name>>promoted] [promoted|verb>When]?",
        "[Prime Minister|noun] of [Caldrenia|name>>Minister] in [1990|date>Minister]",
        "[President|noun] of [Atlantis|name>>President] in [1990|date>President]",
        "[President|noun] of [Caldrenia|name>>President] in [the fourth moon|date>President]",
        "[Was|whether] [Percival Dunn|name>President] [President|noun>Was]?",
    ],
)
def test_no_other_question_is_answered_in_its_place(ask, line):
    assert not ask(line).answers


def test_words_that_are_not_understood_are_not_blamed_on_the_kb(ask):
    result = ask("[Why|other] did [Ivo Carmody|name>resign] [resign|end>Why]?")
    assert result.message == 'tempqa did not understand "Why".'


def test_a_fact_of_another_relation_does_not_stand_in_for_the_one_asked(ask):
    line = "[When|when] did [{}|name>direct] [direct|verb>When] [The Tin Orchard|name>>direct]?"
    assert shown(ask(line.format("Rosalind Achter"))) == ["1981-03-13"]
    assert not ask(line.format("Inès Calloway")).answers  # she acted in it


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "[Did|whether] [Petrel 1|name>>launch] [launch|verb>Did] on [Thursday|date>launch]?",
            ["true"],
        ),
        (
            "[president|noun] [between|between>president] [Bram Eskeland|name>>between]'s terms",
            ["Cyrus Welland"],
        ),
        (
            "[films|noun] [released|verb>>films] [within|within>released] [2 years|number>within] "
            "[after|after>released] [The Tin Orchard|name>>within]",
            ["Harbour Lights Out"],
        ),
        (
            "[number of|count] [spacecraft|noun>number] [launched|verb>>spacecraft] "
            "[to date|now>launched]",
            ["6"],
        ),
    ],
    ids=["a weekday", "between one's own terms", "within and after", "up to now"],
)
def test_words_of_time_that_need_more_than_one_test(ask, line, expected):
    assert shown(ask(line)) == expected


def test_a_marriage_that_a_death_ended_has_no_divorce(ask):
    couple = "[When|when] did [Ivo Carmody|name>{0}] and [Frieda Nyland|name>>{0}]"
    assert not ask(f"{couple} [divorce|end>When]?".format("divorce")).answers
    ended = f"{couple} [marriage|verb>When] [end|end>marriage]?".format("marriage")
    assert shown(ask(ended)) == ["1988-10-27"]


def test_a_mark_on_a_person_is_not_their_birth(ask):
    assert not ask("[Milo Standish|name>date] [wedding|start>date] [date|when]").answers
    assert not ask("[When|when] was [Inès Calloway|name>hired] [hired|start>When]?").answers
