"""Names as people write them, facts wherever they are recorded, and a KB with gaps."""

import pytest
from support import AS_OF, World, shown

import tempqa


def pipeline(tmp_path_factory, world):
    return tempqa.Pipeline(world.save(tmp_path_factory.mktemp("kb") / "world.ttl"), as_of=AS_OF)


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    world = World()
    names = ["Andrew Quillon", "Jürgen Vasska", "Vasily Orlov", "Ida van Toller", "Orrin Blake"]
    for year, name in enumerate([*names, "Edwin Marsh, Baron Marsh"], 1990):
        world.add(name, "P166", "Lumen Prize", point=str(year)).add(name, "P569", "1950")
    world.add("Felix Dorn Rask", "P39", "Mayor of Hale", "1990", "1994")
    world.add("Gil Stone", "P39", "Mayor of Hale", "1980", "1985")
    world.add("Tove Lind", "P39", "Mayor of Hale", "1994", "1998")
    world.add("Una Wren", "P39", "Prime Minister of Great Norland", "1700", "1720")
    world.add("Ivo Wren", "P39", "Prime Minister of the United Isles", "1990", "1999")
    world.alias("United Isles", "Great Norland")
    for year, title in enumerate(["Attic", "The Attic", "Home", "Home Again"], 1980):
        world.add(title, "P577", str(year))
    world.add("Orrin Blake", "P54", "New York Herons", "1970", "1975")
    return pipeline(tmp_path_factory, world)


@pytest.mark.parametrize(
    ("name", "year"),
    [
        ("Quillon", "1990"),
        ("Andy Quillon", "1990"),
        ("A. Quillon", "1990"),
        ("A. J. Quillon", "1990"),
        ("Quillon A.", "1990"),
        ("Andrew James Quillon", "1990"),
        ('Sir Andrew James "Andy" Quillon Jr.', "1990"),
        ("Orrin Andrew Quillon", "1990"),
        ("Andrew Quilon", "1990"),
        ("Juergen Vasska", "1991"),
        ("Vasili Orlov", "1992"),
        ("Ida Maria van Toller", "1993"),
        ("Rt. Hon. Edwin John Marsh, 1st Baron Marsh of Hale", "1995"),
        ("B. Quillon", None),
        ("Al Quillon", None),
        ("Martin Quillon", None),
        ("Andrew Blake", None),
        ("Andrew Quillon Foundation", None),
    ],
)
def test_a_name_as_people_write_it(people, name, year):
    assert shown(people.ask(f"When did {name} win the Lumen Prize?")) == [year] * bool(year)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("who was mayor of Hale after FDR", ["Tove Lind"]),
        ("who was prime minister of Great Norland in 1995", ["Ivo Wren"]),
        ("who was prime minister of Great Norland in 1710", ["Una Wren"]),
        ("who was mayor of Hale when Home! was released", ["Gil Stone"]),
        ("when was attic released", ["1980"]),
        ("when was the attic released", ["1981"]),
        ("when was home again released", ["1983"]),
        ("when did Orrin Blake join the NY Herons", ["1970"]),
        ("when did Orrin Blake leave the Herons", ["1975"]),
        ("when did Orrin Blake leave New York", ["1975"]),
        ("what is the end time for Tove Lind has position held as Mayor of Hale", ["1998"]),
        ("what is position held of Tove Lind that is start time is 1994-0-0", ["Mayor of Hale"]),
        ("what is position held of Tove Lind that is start time is 1996-1-1", []),
        ("what is position held of Tove Lind that is end time is 1998-1-1", ["Mayor of Hale"]),
        ("what was the last year of Tove Lind being Mayor of Hale", ["1998"]),
        ("the first time Tove Lind was Mayor of Hale was when", ["1994"]),
        ("who was mayor of Hale from 1994", ["Tove Lind"]),
        ("who was elected mayor of Hale in 1993", []),  # an election is no term's start
        ("when was Tove Lind no longer mayor of Hale", ["1998"]),
    ],
)
def test_other_wordings(people, question, answers):
    assert shown(people.ask(question)) == answers


def test_what_is_left_out_is_shown_and_is_never_certain(people):
    result = people.ask("which person who likes music was mayor of Hale in 1996")
    (answer,) = result.answers or result.withheld
    assert (answer.label, answer.certain) == ("Tove Lind", False)
    assert "music" in " ".join(result.steps.ignored)
    refused = people.ask("when did Orrin Blake refuse the Lumen Prize")
    assert (refused.answers, "refuse" in refused.message) == ((), True)


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    world = World()
    for film in ("Salt Road", "Salt Road Again", "Night Ferry"):
        world.add(film, "P31", "film")
    world.add("Salt Road", "P156", "Salt Road Again")
    world.add("Salt Road", "P161", "Mira Holt", P453="Captain Vey")
    world.add("Salt Road", "P161", "Jon Aske", P453="Doctor Lume")
    world.add(
        "Mira Holt", "P166", "Gold Mask", point="1999", P1686="Salt Road", P805="9th Gala Night"
    )
    world.add(
        "Mira Holt", "P166", "Iron Mask", point="2003", P1686="Night Ferry", P805="13th Gala Night"
    )
    world.add("Jon Aske", "P166", "Silver Quill", P805="9th Gala Night")
    world.add("Per Oske", "P166", "Silver Quill", point="1999", P805="10th Gala Night")
    world.add("Harbour Cup", "P1346", "Jon Aske", point="1980")
    world.add("Ann Reed", "P39", "Governor of Tarn", "1950", "1954", P1366="Bo Sand")
    world.add("Cy Moor", "P39", "Governor of Tarn", "1970", "1974")
    world.add("Di Frost", "P39", "Governor of Tarn", P1365="Cy Moor")
    world.add("Tarn Rovers", "P286", "Ed Kerr", "2018").add(
        "Tarn Rovers", "P286", "Flo Nye", "2010", "2018"
    )
    world.add("Flo Nye", "P106", "football coach")
    return pipeline(tmp_path_factory, world)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("who played Captain Vey in Salt Road", ["Mira Holt"]),
        ("which character did Jon Aske play in Salt Road", ["Doctor Lume"]),
        ("who played Doctor Lume in Night Ferry", []),
        ("for which film did Mira Holt win the Gold Mask", ["Salt Road"]),
        ("which film did Mira Holt win an award for in 2003", ["Night Ferry"]),
        ("which award did Mira Holt win for Night Ferry", ["Iron Mask"]),
        ("which award did Mira Holt win at the 13th Gala Night", ["Iron Mask"]),
        ("who won the Silver Quill when Mira Holt won the Gold Mask", ["Jon Aske"]),
        ("who won the Harbour Cup in 1980", ["Jon Aske"]),
        ("what did Jon Aske win in 1980", ["Harbour Cup"]),
        ("who succeeded Ann Reed as governor of Tarn", ["Bo Sand"]),
        ("who was governor of Tarn after Cy Moor", ["Di Frost"]),
        ("who was governor of Tarn before Di Frost", ["Cy Moor"]),
        ("which film followed Salt Road", ["Salt Road Again"]),
        ("what came before Salt Road Again", ["Salt Road"]),
        ("what preceded Salt Road", []),
        ("who is the coach of Tarn Rovers", ["Ed Kerr"]),
    ],
)
def test_a_fact_wherever_it_is_recorded(records, question, answers):
    assert shown(records.ask(question)) == answers


def doubt(result):
    return 1 - result.confidence


def governors(*starts, **details):
    world = World()
    for start in starts:
        name = {1950: "Ann Reed", 1955: "Bo Sand", 1960: "Cy Moor", 1965: "Di Frost"}[start]
        own = details if start == starts[0] else {}
        world.add(name, "P39", "Governor of Tarn", f"{start}-03-01", f"{start + 5}-03-01", **own)
    return world


@pytest.mark.parametrize(
    "question",
    [
        "who was the first governor of Tarn",
        "who was governor of Tarn before Cy Moor",
        "who was governor of Tarn after Ann Reed",
    ],
)
def test_a_gap_in_the_series_lowers_the_confidence(open_world, question):
    whole = open_world(governors(1950, 1955, 1960, 1965)).ask(question)
    assert doubt(open_world(governors(1950, 1960, 1965)).ask(question)) > 1.3 * doubt(whole)


def test_a_first_holder_who_replaced_someone_is_doubted(open_world):
    question = "who was the first governor of Tarn"
    doubted = open_world(governors(1955, 1960, P1365="Ann Reed")).ask(question)
    assert doubt(doubted) > 1.3 * doubt(open_world(governors(1955, 1960)).ask(question))


def test_a_gap_elsewhere_leaves_a_neighbour_as_sure(open_world):
    question = "who was governor of Tarn after Cy Moor"
    whole = open_world(governors(1950, 1955, 1960, 1965)).ask(question)
    assert open_world(governors(1950, 1960, 1965)).ask(question).confidence == whole.confidence


def test_a_place_is_counted_from_the_nearest_that_is_recorded(open_world):
    world = governors(1955, 1960, 1965, extra='pq:P1545 "20"')
    assert shown(open_world(world).ask("who was the 22nd governor of Tarn")) == ["Di Frost"]


@pytest.mark.parametrize(
    ("question", "answers"),
    [("when did Livia Corvo die", []), ("when did Marcia Livia Corvo Minor die", ["1914"])],
)
def test_a_longer_name_does_not_lend_its_date_to_a_whole_one(open_world, question, answers):
    world = World().add("Marcia Livia Corvo Minor", "P570", "1914")
    world.add("Corvo Must Die", "P577", "2012").add("Corvo Must Die", "P144", "Livia Corvo")
    for prize in ("Lumen Prize", "Hale Medal", "Orrin Cup"):
        world.add("Livia Corvo", "P166", prize)
    assert shown(open_world(world).ask(question)) == answers


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("My aunt moved there in 1996. Who was mayor of Hale then?", ["Tove Lind"]),
        ("A reader wants to see Home Again; when was it released?", ["1983"]),
        ("who suceeded Felix Dorn Rask as mayor of Hale", ["Tove Lind"]),
        ("when did Mr Quillon win the Lumen Prize", ["1990"]),
    ],
)
def test_a_story_a_slip_or_a_title_changes_nothing(people, question, answers):
    assert shown(people.ask(question)) == answers


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("When was Blue Harbour painted?", ["1874"]),
        ("When did Norland Air go bust?", []),
        ("When did Norland Air end?", []),
    ],
)
def test_an_inception_is_a_making_and_no_end(tmp_path_factory, question, answers):
    world = World().add("Blue Harbour", "P571", "1874").add("Norland Air", "P571", "1927")
    world.add("Hale Line", "P576", "1950")
    assert shown(pipeline(tmp_path_factory, world).ask(question)) == answers
