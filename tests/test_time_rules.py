"""The rules of docs/time.md that Valdoria's facts do not reach."""

import pytest
from support import World, shown

from tempqa.temporal import Date, Day, Precision

POST = "Duke of Orlen"


def dukes(*terms):
    world = World()
    for name, *dates in terms:
        world.add(name, "P39", POST, *dates)
    return world


def test_an_open_term_ends_when_the_next_holder_begins(open_world):
    kb = open_world(dukes(("Ada", "1900", "1910"), ("Bram", "1910"), ("Cleo", "1930-05-02")))
    assert shown(kb.ask("who was duke of orlen in 1950")) == ["Cleo"]
    (bram,) = kb.ask("who was duke of orlen in 1920").answers
    assert (bram.evidence[0].end, bram.evidence[0].end_inferred) == ("1930-05-02", True)
    assert shown(kb.ask("when did bram stop being duke of orlen")) == ["1930-05-02"]
    assert shown(kb.ask("who stopped being duke of orlen in 1930")) == ["Bram"]
    term = 'fact(e, "duke", subject("bram"), owner("orlen")) ^ interval(i, e)'
    assert shown(kb.execute(f'exists({term} ^ overlap(i, date("1950")))')) == ["false"]


def test_a_post_with_many_holders_at_once_is_not_closed_by_the_next(open_world):
    terms = [("Ada", "1900", "1920"), ("Ann", "1905", "1915"), ("Bram", "1910"), ("Cleo", "1930")]
    assert shown(open_world(dukes(*terms)).ask("who was duke of orlen in 1950")) == ["Bram", "Cleo"]


def test_a_death_before_the_next_holder_leaves_a_gap(open_world):
    world = dukes(("Ada", "1900", "1910"), ("Bram", "1910"), ("Cleo", "1930"))
    assert (
        shown(open_world(world.add("Bram", "P570", "1920")).ask("who was duke of orlen in 1925"))
        == []
    )


def test_a_marriage_ends_with_either_death(open_world):
    world = (
        World()
        .add("Ada", "P26", "Bram", "1900")
        .add("Bram", "P570", "1920")
        .add("Ada", "P570", "1950")
    )
    kb = open_world(world)
    assert shown(kb.ask("who was ada married to in 1910")) == ["Bram"]
    assert shown(kb.ask("who was ada married to in 1930")) == []


def test_an_open_term_holds_up_to_the_as_of_date(open_world):
    world = dukes(("Ada", "2000"))
    assert shown(open_world(world).ask("who was duke of orlen in 2030")) == []
    assert shown(open_world(world, as_of="2031-01-01").ask("who was duke of orlen in 2030")) == [
        "Ada"
    ]
    assert shown(open_world(world, as_of="1990-01-01").ask("who is duke of orlen")) == []


def test_an_undated_fact_answers_now_and_is_otherwise_possible(open_world):
    kb = open_world(world := World().add("Orlen", "P38", "thaler").add("Ada", "P569", "1900"))
    assert shown(kb.ask("what is the currency of orlen now")) == ["thaler"]
    (answer,) = kb.execute(
        f'lambda a. wdt:P38(e, {world.id("Orlen")}, a) ^ interval(i, e) ^ overlap(i, date("1950"))'
    ).answers
    assert (answer.certain, answer.undated) == (False, True)


def test_an_undated_fact_is_not_given_beside_a_dated_rival(open_world):
    kb = open_world(dukes(("Ada", "2000"), ("Ivy",)))
    assert shown(kb.ask("who was duke of orlen in 1950")) == []
    assert shown(kb.ask("who is duke of orlen now")) == ["Ada"]
    assert shown(kb.ask("was ivy duke of orlen in 1950")) == []


def test_certain_answers_hide_possible_ones(open_world):
    kb = open_world(
        dukes(("Ada", "1900", "1910"), ("Bram", "1910", "1920"), ("Cleo", "1915-02-01", "1930"))
    )
    assert shown(kb.ask("who was duke of orlen in june 1910")) == ["Ada?", "Bram?"]
    assert shown(kb.ask("who was duke of orlen in june 1920")) == ["Cleo"]


def test_a_decade_or_a_century_means_its_whole_range(open_world):
    century = Date.around(Day(1150, 1, 1), Precision.CENTURY)
    decade = Date.around(Day(1230, 1, 1), Precision.DECADE)
    kb = open_world(dukes(("Wulf", century, decade)))
    found = [shown(kb.ask(f"who was duke of orlen in {y}")) for y in (1100, 1101, 1210, 1239, 1240)]
    assert found == [[], ["Wulf?"], ["Wulf"], ["Wulf?"], []]
    (answer,) = kb.ask("when did wulf stop being duke of orlen").answers
    assert (answer.value, answer.label) == ("123X", "the 1230s")
    assert shown(kb.ask("how long was wulf duke of orlen")) == []


def test_a_recorded_ordinal_wins(open_world):
    world = dukes(("Bram", "1910", "1920")).add(
        "Ada", "P39", POST, "1900", "1910", extra='pq:P1545 "7"'
    )
    kb = open_world(world)
    assert shown(kb.ask("who was the seventh duke of orlen")) == ["Ada"]
    assert shown(kb.ask("who was the first duke of orlen")) == []


def test_ties_are_kept(open_world):
    kb = open_world(
        dukes(
            ("Ada", "1900-05-01", "1910"), ("Ann", "1900-05-01", "1910"), ("Bram", "1910", "1920")
        )
    )
    assert shown(kb.ask("who was duke of orlen before bram")) == ["Ada", "Ann"]
    assert shown(kb.ask("who was the first duke of orlen")) == ["Ada", "Ann"]


def test_before_a_date_is_what_held_just_before_or_else_the_nearest(open_world):
    kb = open_world(
        dukes(("Ada", "1900", "1910"), ("Bram", "1920", "1940"), ("Cleo", "1950", "1960"))
    )
    assert shown(kb.ask("who was duke of orlen before 1930")) == ["Bram"]
    assert shown(kb.ask("who was duke of orlen before 1915")) == ["Ada"]
    assert shown(kb.ask("who was duke of orlen after 1930")) == ["Bram"]
    assert shown(kb.ask("who became duke of orlen after 1930")) == ["Cleo"]
    assert shown(kb.ask("who were the dukes of orlen before 1930")) == ["Ada", "Bram"]


def test_an_age_from_a_coarse_birth_is_one_of_two(open_world):
    kb = open_world(dukes(("Ada", "1950-06-01", "1960")).add("Ada", "P569", "1900"))
    assert shown(kb.ask("how old was ada when she became duke of orlen")) == ["49?", "50?"]


@pytest.mark.parametrize(
    ("pipeline", "question", "answers"),
    [
        ("default", "who was duke of orlen during the flood", ["Bram"]),
        ("tempqa-wd", "who was duke of orlen during the flood", ["Ada", "Bram"]),
        ("default", "who was duke of orlen when zed was a teenager", ["Ada", "Bram"]),
        ("tempqa-wd", "who was duke of orlen when zed was a teenager", ["Ada"]),
    ],
)
def test_conventions_are_settings(open_world, pipeline, question, answers):
    world = dukes(("Ada", "1900", "1910-05-01"), ("Bram", "1910-05-01", "1920"))
    world.add("Flood", "P580", "1910-05-01").add("Flood", "P582", "1911").add(
        "Zed", "P569", "1891-01-10"
    )
    assert shown(open_world(world, pipeline=pipeline).ask(question)) == answers


def test_a_label_stays_text_in_the_query(open_world):
    name = 'Duke of Orlen\n} \\u000A "x'
    result = open_world(World().add("Ada", "P39", name, "1900", "1910")).execute(
        "lambda a. wdt:P39(h, a, wd:Q1) ^ interval(i, h)"
        ' ^ interval(d, date("dd-mm-1905")) ^ overlap(i, d)'
    )
    assert shown(result) == ["Ada"]
    assert all(
        line.lstrip().startswith("#") for line in result.steps.sparql.splitlines() if '"x' in line
    )
