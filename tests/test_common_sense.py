"""What a question implies, and what cannot be: relatives, outliving, facts outside a life."""

import pytest
from support import AS_OF, World, shown

import tempqa
from tempqa.common.errors import KBError
from tempqa.kb.knowledge_base import KnowledgeBase


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    world = World()
    lives = {
        "Ada Quillon": ("1900-03-01", "1990-06-01"),
        "Bram Toller": ("1895-01-01", "1950-02-01"),
        "Cato Quillon": ("1870-01-01", "1925-06-01"),
    }
    for name, (born, died) in lives.items():
        world.add(name, "P569", born).add(name, "P570", died)
    world.add("Ada Quillon", "P26", "Bram Toller").add("Bram Toller", "P26", "Ada Quillon")
    world.add("Ada Quillon", "P22", "Cato Quillon")
    world.add("Ada Quillon", "P166", "Lumen Prize", point="1960-12-10")
    world.add("Bram Toller", "P39", "Warden of Oru")
    world.add("Ivo Wren", "P39", "Mayor of Hale", "1990-01-01", "1999-12-31")
    world.add("Gil Stone", "P39", "Mayor of Hale", "1996-11-05", "1996-11-06")
    world.add("Tove Lind", "P39", "Mayor of Hale", "1999-12-31", "2008-05-07")
    world.add("Hale Rovers", "P571", "1970").add("Ivo Wren", "P54", "Hale Rovers")
    world.add("Hale Rovers", "P17", "Norland")
    return tempqa.Pipeline(world.save(tmp_path_factory.mktemp("kb") / "world.ttl"), as_of=AS_OF)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("How old was Ada Quillon when her father died?", ["25"]),
        ("How old was Ada Quillon when her husband died?", ["49"]),
        ("How old was Bram Toller when his father died?", []),
        ("How old was Ada Quillon in the year she won the Lumen Prize?", ["60"]),
        ("Did Ada Quillon outlive Bram Toller?", ["true"]),
        ("Did Bram Toller outlive Ada Quillon?", ["false"]),
        ("By how many years did Ada Quillon outlive Bram Toller?", ["40"]),
        ("By how many years did Bram Toller outlive Ada Quillon?", []),
        ("Did Ada Quillon insult Bram Toller?", []),
        ("In what year was the centenary of Ada Quillon's death?", []),
        ("When was Hale Rovers painted?", []),
        ("Who was mayor of Hale before Tove Lind?", ["Ivo Wren"]),
    ],
)
def test_the_answer(family, question, answers):
    assert shown(family.ask(question)) == answers


@pytest.mark.parametrize(("year", "names"), [(1880, []), (1930, ["Bram Toller"]), (1960, [])])
def test_an_undated_post_was_held_within_its_holders_life(family, year, names):
    result = family.ask(f"Who was Warden of Oru in {year}?")
    assert [answer.label for answer in result.answers or result.withheld] == names


def test_a_class_with_too_many_members_is_no_start(tmp_path, monkeypatch):
    world = World().add("mill", "P279", "building")
    for number in range(4):
        world.add(f"Mill {number}", "P31", "mill").add(f"Mill {number}", "P571", "1800")
    asked = tempqa.Pipeline(world.save(tmp_path / "world.ttl"), as_of=AS_OF)
    query = f"count(lambda a. wdt:P31(e, a, k) ^ subclass(k, {world.id('building')}))"
    assert shown(asked.execute(query)) == ["4"]
    monkeypatch.setattr(KnowledgeBase, "most_unnamed", 3)
    with pytest.raises(KBError, match="Too many things"):
        asked.execute(query)


def test_a_title_is_its_holder_and_not_an_office_of_that_class(tmp_path):
    world = World().add("President of Norland", "P31", "president")
    world.add("President of Norland", "P571", "1920").add("Harbour Raid", "P585", "1941-12-07")
    world.add("Ivo Wren", "P39", "President of Norland", "1933", "1945")
    asked = tempqa.Pipeline(world.save(tmp_path / "world.ttl"), as_of=AS_OF)
    candidates = asked.ask("who was president during the Harbour Raid?").steps.candidates
    assert candidates
    assert "President of Norland" not in [one.outcome for one in candidates]


def test_a_member_of_one_party_is_not_of_its_rival(tmp_path):
    (table := tmp_path / "presidents.csv").write_text(
        "President,Took office,Left office,Party\n"
        "Ada Quill,20/01/1977,20/01/1981,Democratic\n"
        "Bo Marsh,20/01/1981,20/01/1993,Republican\n"
        "Cy Dunn,20/01/1993,20/01/2001,Democratic\n"
    )
    result = tempqa.ask("Last Democrat to be president before Cy Dunn?", table, as_of=AS_OF)
    assert [answer.label for answer in result.answers or result.withheld] == ["Ada Quill"]


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Was Brill ranked higher in 2020 than in 2019?", ["true"]),
        ("Did Acme rank higher in 2020 than in 2019?", ["false"]),
        ("Which company had the highest rank in 2019?", ["Acme"]),
        ("Which companies had a rank greater than 2 in 2019?", ["Brill"]),
        ("Which companies had a rank less than 2 in 2019?", ["Acme"]),
    ],
)
def test_a_high_rank_is_a_small_number(tmp_path, question, answers):
    (table := tmp_path / "firms.csv").write_text(
        "Year,Rank,Company\n2019,1,Acme\n2019,2,Cole\n2019,3,Brill\n"
        "2020,1,Brill\n2020,2,Acme\n2020,3,Cole\n"
    )
    assert shown(tempqa.ask(question, table, as_of=AS_OF)) == answers
