"""An entity's timeline, the pictures of counts and lengths, and the step that failed."""

import csv
import io
import json

import pytest
from support import World, cli

import tempqa


def bars(result, role):
    return [(x.label, x.start, x.end) for x in result.steps.timeline.bars if x.role == role]


@pytest.mark.parametrize(
    "question", ["Timeline of Barack Obama", "Barack Obama", "barack obama's timeline", "obama?"]
)
def test_a_name_gives_its_dated_facts_by_relation(sample, question):
    result = sample.ask(question)
    found = {one.label: one.facts[0].start for one in result.history.relations}
    assert found["date of birth"] == "1961-08-04"
    assert {bar.group for bar in result.steps.timeline.bars} == found.keys()


def test_in_the_terminal_and_as_json():
    assert "2009-01-20 to 2017-01-20" in cli("ask", "Barack Obama").stdout
    row = json.loads(cli("ask", "timeline of Barack Obama", "--json").stdout)
    assert row["history"]["entity"]["label"] == "Barack Obama"
    assert cli("ask", "timeline of Zorbland").returncode == 1


def test_a_post_shows_its_gaps_and_overlaps(open_world):
    world = World().add("Ada", "P39", "Mayor of Oru", "1990-01-01", "1994-01-01")
    world.add("Bo", "P39", "Mayor of Oru", "1996-01-01", "2000-01-01")
    world.add("Cy", "P39", "Mayor of Oru", "1999-01-01", "2004-01-01")
    result = open_world(world).ask("timeline of Mayor of Oru")
    assert [label for label, *_ in bars(result, "fact")] == ["Ada", "Bo", "Cy"]
    assert bars(result, "gap") == [("none between Ada and Bo", "1994-01-01", "1996-01-01")]
    assert bars(result, "overlap") == [("Bo and Cy", "1999-01-01", "2000-01-01")]


@pytest.fixture
def staff(tmp_path):
    rows = [
        "Name,Role,From,To,Office",
        "Ada Quill,CEO,1991,1998,Leeds",
        "Bo Marsh,CEO,1999,2016,York",
    ]
    (file := tmp_path / "staff.csv").write_text("\n".join(rows))
    return tempqa.Pipeline(file)


def test_a_table_has_timelines_and_whole_rows(staff):
    drawn = [(x.group, x.label, x.start) for x in staff.ask("Bo Marsh").steps.timeline.bars]
    assert drawn == [("Office", "York", "1999"), ("Role", "CEO", "1999")]
    (row,) = staff.ask("who was CEO in 2000?", explain=True).steps.rows
    assert dict(row.cells)["Office"] == "York"


def test_a_count_a_comparison_and_a_length_have_their_pictures(sample):
    counted = sample.ask("how many presidents did France have in the 1970s?")
    assert len(bars(counted, "counted")) == int(counted.answers[0].value) == 2
    for question in (
        "was Obama older than Lincoln?",
        "who was president longer, Obama or Lincoln?",
    ):
        ((label, *_),) = bars(sample.ask(question, explain=True), "compared")
        assert "Abraham Lincoln" in label
    for question, ends in {
        "how long was Obama president?": ("2009-01-20", "2017-01-20"),
        "how old was Obama when he became president?": ("1961-08-04", "2009-01-20"),
        "how long was Mitterrand president in the 1980s?": ("1981-05-21", "1989-12-31"),
    }.items():
        assert [bar[1:] for bar in bars(sample.ask(question), "measured")] == [ends]


def test_a_place_that_was_counted_says_so(sample):
    assert sample.ask("who was the 16th president of the US?").steps.placed_by == "record"
    assert "were counted" in cli("ask", "who was the 3rd president of France?").stdout


@pytest.mark.parametrize(
    ("question", "step"),
    [
        ("why did Obama become president?", "reading"),
        ("when was Zorb Obama-Quux born?", "entities"),
        ("which instrument did Obama play in 1990?", "relations"),
        ("who was president of France when Obama died?", "anchor"),
        ("who was president of France in 1500?", "query"),
        ("who was president of France in 1962?", None),
    ],
)
def test_the_step_that_failed(sample, question, step):
    assert sample.ask(question).steps.stopped_at == step


def test_facts_as_csv(served):
    reply = served.get("facts.csv", q="timeline of President of France")
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert (rows[0]["subject"], rows[0]["start"]) == ("Charles de Gaulle", "1959-01-08")


def test_one_kb_that_fails_leaves_the_other(served):
    expression = {"lambda": "lambda a. wdt:P39(e, a, wd:Q191954)"}
    report = served.get("api/compare", kb=["sample", "sample-freebase"], **expression).json()
    assert [row["status"] for row in report["results"]] == ["answered", "error"]
