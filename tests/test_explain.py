"""The timeline, the query graph, and putting links right."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import AS_OF, WORLD, World, cases, cli, shown
from workbench import hostile_world

import tempqa
from tempqa.evaluation.scores.calibration import Guessed, bands, risk_coverage
from tempqa.result.drawing.timeline import Bar, Timeline, lay_out
from tempqa.result.drawing.timeline_text import timeline_lines
from tempqa.temporal import Date, Day, Precision

IN_1998 = "who was president of valdoria in 1998?"
dates = st.builds(
    Date.around,
    st.builds(Day, st.integers(-3000, 3000), st.integers(1, 12), st.integers(1, 28)),
    st.sampled_from(Precision),
)


def lanes(result, role):
    return [(b.label, b.start, b.end) for b in result.steps.timeline.bars if b.role == role]


def test_the_anchor_the_chosen_and_every_rival(valdoria):
    result = valdoria.ask(IN_1998, explain=True)
    assert lanes(result, "anchor") == [("during 1998", "1998-01-01", "1998-12-31")]
    assert [label for label, *_ in lanes(result, "chosen")] == ["Tobias Quill", "Ilse Marchetti"]
    assert len(lanes(result, "rival")) == 7
    assert lanes(result, "rival")[-1] == ("Davor Lenz", "2014-01-10", None)
    assert lanes(valdoria.ask(IN_1998), "rival") == []


def test_with_no_answer_it_shows_what_there_is(valdoria):
    result = valdoria.ask("who was president of valdoria in 1850?")
    assert (lanes(result, "chosen"), len(lanes(result, "rival"))) == ([], 9)


def test_nothing_is_chosen_without_an_answer(sample, tmp_path):
    assert lanes(sample.ask("how old is Nixon?"), "chosen") == []
    (tmp_path / "strict.toml").write_text("threshold = 1")
    declined = tempqa.ask(IN_1998, WORLD, pipeline=tmp_path / "strict.toml")
    assert (lanes(declined, "chosen"), len(lanes(declined, "withheld"))) == ([], 2)


def test_a_first_hop_is_drawn_if_time_bears_only_on_it(valdoria):
    result = valdoria.ask("where was the president of valdoria in 1980 born?")
    assert lanes(result, "chosen")[0][0] == "Tobias Quill"


def test_years_bce_are_written_as_people_say_them(valdoria):
    anchor, king = valdoria.ask("who was king of ashkar in 45 bc?").steps.timeline.bars
    assert (anchor.label, king.dates) == ("during 45 BCE", "60 BCE to 44 BCE")


def test_an_anchor_that_still_holds_is_open(valdoria):
    question = "which club did marco tessaly play for while davor lenz was president?"
    assert lanes(valdoria.ask(question), "anchor")[0][1:] == ("2014-01-10", None)


def test_a_long_series_keeps_the_nearest(open_world):
    world = World()
    for year in range(1800, 1900):
        world.add(f"Holder {year}", "P39", "Mayor of Oru", f"{year}-01-01", f"{year}-12-31")
    result = open_world(world).ask("who was mayor of Oru in 1890?", explain=True)
    assert (result.steps.timeline.omitted, lanes(result, "rival")[0][0]) == (50, "Holder 1850")


def test_explaining_changes_no_answer_and_marks_just_the_answers(valdoria):
    for question in (row["question"] for row in cases("wikidata")):
        plain, result = valdoria.ask(question), valdoria.ask(question, explain=True)
        assert (result.answers, result.confidence) == (plain.answers, plain.confidence)
        if {answer.kind for answer in result.answers} == {"entity"} and "where" not in question:
            marked = {label for role in ("chosen", "possible") for label, *_ in lanes(result, role)}
            assert marked == {answer.label for answer in result.answers}


@given(dates)
def test_a_date_is_read_as_it_is_printed(date):
    assert Date.read(str(date)) == date


@given(st.lists(st.tuples(st.none() | dates, st.none() | dates), min_size=1, max_size=4))
def test_every_period_lies_on_the_axis_in_order(periods):
    bars = (Bar("x", "rival", *(date and str(date) for date in pair)) for pair in periods)
    timeline = Timeline(AS_OF, tuple(bars))
    for own in lay_out(timeline).lanes[0].stretches:
        assert 0 <= own.start <= own.sure_start <= own.sure_end <= own.end <= 1
    assert list(timeline_lines(timeline, 80))


def test_the_terminal_draws_it(tmp_path):
    kb = hostile_world(tmp_path / "kb.ttl")
    printed = cli("ask", "who was mayor of Oru in 1995", "--kb", kb, "--explain").stdout
    anchor, chosen, rival = printed.partition("Timeline\n")[2].splitlines()[:3]
    assert "\x1b" not in printed and "▷" in rival and "█" not in rival
    assert chosen.index("░") < chosen.index("█") <= anchor.index("═") <= chosen.rindex("█")


def test_a_notebook_draws_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    result = tempqa.ask("who was mayor of Oru in 1995", hostile_world(tmp_path / "kb.ttl"))
    html = result._repr_html_()
    assert 'class="rival"' in html and "&lt;img" in html and "<img" not in html


def test_the_query_graph(valdoria):
    question = "who was president of valdoria when nadia ferrow was born?"
    graph = valdoria.ask(question, explain=True).steps.graph
    assert {(graph.nodes[a][0], said, graph.nodes[b][0]) for a, b, said in graph.edges} == {
        ("?", "", "position held"),
        ("position held", "", "President of Valdoria"),
        ("position held", "during", "date of birth"),
        ("Nadia Ferrow", "", "date of birth"),
    }


def test_a_namesake_is_offered_and_can_be_chosen(valdoria):
    question = "when was marco tessaly born?"
    first = valdoria.ask(question, explain=True)
    (link,) = first.steps.entities
    other = link.alternatives[0]
    assert other.label == link.label and other.about != link.about
    second = valdoria.ask(question, entities={link.words: other.iri})
    assert second.steps.entities[0].iri == other.iri and shown(second) not in ([], shown(first))
    assert second.provenance.given == ("entities",)


@pytest.mark.parametrize(
    ("question", "correction", "expected"),
    [
        (
            "who was president of valdoria when the boss was born?",
            {"entities": {"The Boss": "Nadia Ferrow"}},
            ["Corin Vasse"],
        ),
        (
            "who was vice president of valdoria when hale brandvold was president?",
            {"entities": {"president": "wd:Q990000104"}},
            ["Maren Oskel"],
        ),
        (
            "who directed winter of 1962?",
            {"relations": {"directed": "cast member"}},
            ["Zoë Márquez-Lindt"],
        ),
        ("who directed winter of 1962?", {"relations": {"directed": "spouse"}}, []),
        (IN_1998, {"entities": {"president of valdoria": "Glass Orchards"}}, []),
    ],
)
def test_a_correction_is_heeded_and_touches_nothing_else(valdoria, question, correction, expected):
    assert shown(valdoria.ask(question, **correction)) == expected


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--entity=valdoria", "WORDS=TARGET"),
        ("--entity=valdoria=Q1", "no entity 'Q1'"),
        ("--entity=narnia=Valdoria", 'no words "narnia"'),
        ("--relation=president=astrologer", "no relation 'astrologer'"),
        ("--relation=president=Q990000104", "no relation 'Q990000104'"),
        ("--entity=valdoria=wdt:P39", "no entity 'wdt:P39'"),
    ],
)
def test_a_bad_correction_is_named(option, cause):
    done = cli("ask", IN_1998, "--kb", WORLD, option)
    assert done.returncode == 2 and cause in done.stderr


def test_calibration_and_risk():
    guesses = [Guessed(0.9, True), Guessed(0.9, False), Guessed(1.0, True), Guessed(0.1, False)]
    assert [(band.start, band.answers, band.right) for band in bands(guesses)] == [
        (0.0, 1, 0.0),
        (0.8, 3, 2 / 3),
    ]
    assert risk_coverage(guesses, 8) == [(1 / 8, 0), (3 / 8, 1 / 3), (4 / 8, 2 / 4)]


def test_a_branch_that_says_nothing_is_drawn_as_nothing(sample):
    post = "lambda a. wdt:P39(e, a, wd:Q191954) ^ interval(i, e)"
    either = f'{post} ^ or(interval(i, e), overlap(i, date("2012")))'
    result = sample.execute(either, explain=True)
    assert {one.value for one in result.answers} == {x.value for x in sample.execute(post).answers}
    assert ("or", "time") in result.steps.graph.nodes
