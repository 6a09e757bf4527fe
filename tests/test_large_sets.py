"""A set is never cut short: the answer is whole, or there is an error."""

import pytest
import virtuoso
from support import AS_OF, World, shown
from virtuoso import Virtuoso

import tempqa
from tempqa.reason.selecting import compiler, succession

HEAD = """@prefix ex: <https://example.org/> . @prefix schema: <https://schema.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
WHILE_MAYOR = "how many people were president of Valdoria when Ada Okafor was mayor of Leeds?"
MARRIED = """lambda a. fact(e, "spouse", subject(a), owner(
    lambda x. fact(e2, "works for", subject(x), object("Acme"))))"""


def terms(path, count):
    """Each of Ada's terms as mayor lies within that of another president."""
    lines = [
        'ex:Ada a schema:Person ; schema:name "Ada Okafor" .',
        'ex:mayor schema:name "Mayor of Leeds" . ex:pres schema:name "President of Valdoria" .',
    ]
    term = (
        'ex:{} ex:holder ex:{} ; ex:office ex:{} ; ex:from "{}"^^xsd:date ; ex:to "{}"^^xsd:date .'
    )
    for n, year in enumerate(range(2020 - count, 2020)):
        lines += [
            term.format(f"t{n}", "Ada", "mayor", f"{year}-02-01", f"{year}-11-01"),
            term.format(f"u{n}", f"p{n}", "pres", f"{year}-01-01", f"{year}-12-31"),
            f'ex:p{n} a schema:Person ; schema:name "Person {n}" .',
        ]
    path.write_text(HEAD + "\n".join(lines))
    return path


def staff(path, count, married=None):
    lines = ['ex:Acme a schema:Organization ; schema:name "Acme" .']
    for n in range(count):
        lines.append(
            f'ex:p{n} a schema:Person ; schema:name "Person {n}" ; schema:worksFor ex:Acme .'
        )
    for n in range(count) if married is None else married:
        lines.append(
            f'ex:p{n} schema:spouse ex:s{n} . ex:s{n} a schema:Person ; schema:name "Partner {n}" .'
        )
    path.write_text(HEAD + "\n".join(lines))
    return path


def duke_after_duke(count):
    world = World()
    for n, year in enumerate(range(2000 - count, 2000)):
        world.add(f"Duke {n}", "P39", "Duke of Orlen", f"{year}-01-02", f"{year}-12-30")
        world.add("Ada Okafor", "P39", "Mayor of Leeds", f"{year}-03-01", f"{year}-04-01")
    return world


@pytest.fixture
def few_rows(monkeypatch):
    monkeypatch.setattr(compiler, "MAX_ROWS", 20)
    monkeypatch.setattr(succession, "MAX_ROWS", 20)


@pytest.mark.parametrize("count", [70, 400])
def test_every_term_of_an_anchor_counts(tmp_path, count):
    result = tempqa.ask(WHILE_MAYOR, terms(tmp_path / "terms.ttl", count), as_of=AS_OF)
    assert shown(result) == [str(count)]


def test_every_answer_of_a_first_hop_counts(tmp_path):
    pipeline = tempqa.Pipeline(staff(tmp_path / "staff.ttl", 1_300))
    result = pipeline.execute(MARRIED)
    assert sorted(shown(result)) == sorted(f"Partner {n}" for n in range(1_300))
    for n in (0, 999, 1_299):
        assert shown(pipeline.execute(f"among(ex:s{n}, {result.steps.kb_lambda})")) == ["true"]


@pytest.mark.parametrize("married", [3, 97])
def test_a_relation_that_only_one_of_many_members_has(tmp_path, married):
    kb = staff(tmp_path / "staff.ttl", 100, [married])
    assert shown(tempqa.Pipeline(kb).execute(MARRIED)) == [f"Partner {married}"]


def test_large_sets_through_virtuoso(tmp_path):
    virtuoso.require()
    dukes = duke_after_duke(70).save(tmp_path / "dukes.ttl")
    with Virtuoso(tmp_path / "server") as server:
        url = server.load("terms", terms(tmp_path / "terms.ttl", 70))
        assert shown(tempqa.ask(WHILE_MAYOR, url)) == ["70"]
        url = server.load("staff", staff(tmp_path / "staff.ttl", 1_300))
        assert len(tempqa.Pipeline(url).execute(MARRIED).answers) == 1_300
        tempqa.load(server.load("dukes", dukes), tmp_path / "names")
        question = "who was duke of orlen when ada okafor was mayor of leeds?"
        result = tempqa.ask(question, tmp_path / "names")
        assert len(result.answers or result.withheld) == 70
        tempqa.load(
            server.load("posts", open_posts(3).save(tmp_path / "p.ttl")), tmp_path / "posts"
        )
        assert holders_in_1950(tempqa.Pipeline(tmp_path / "posts"), 3) == [
            "Last 0",
            "Last 1",
            "Last 2",
        ]


def open_posts(count):
    world = World()
    for n in range(count):
        world.add(f"First {n}", "P39", f"Post {n}", "1900", "1910")
        world.add(f"Middle {n}", "P39", f"Post {n}", "1910")
        world.add(f"Last {n}", "P39", f"Post {n}", "1930").add(f"Post {n}", "P31", "office")
    return world


def holders_in_1950(pipeline, count):
    office = open_posts(count).id("office")
    facts = f"wdt:P31(f, p, {office}) ^ wdt:P39(e, a, p)"
    during = 'interval(i, e) ^ interval(j, date("dd-mm-1950")) ^ overlap(i, j)'
    return sorted(shown(pipeline.execute(f"lambda a. {facts} ^ {during}")))


def test_a_successor_closes_a_term_in_each_of_many_posts(open_world):
    assert holders_in_1950(open_world(open_posts(45)), 45) == sorted(f"Last {n}" for n in range(45))


def test_all_who_tie_for_first_are_given(open_world):
    world = World().add("Late", "P166", "Lumen Prize", point="1990-01-05")
    for n in range(250):
        world.add(f"Winner {n}", "P166", "Lumen Prize", point="1950-03-04")
    result = open_world(world).ask("who first won the lumen prize")
    assert len(result.answers or result.withheld) == 250


def test_a_chain_of_places_of_any_length(open_world):
    world = World().add("Ada", "P19", "Place 0")
    for n in range(20):
        world.add(f"Place {n}", "P131", f"Place {n + 1}")
    query = f"lambda a. wdt:P19(e, a, p) ^ within(p, {world.id('Place 20')})"
    assert shown(open_world(world).execute(query)) == ["Ada"]


def test_every_cell_that_has_a_word_counts(tmp_path):
    filler = " ".join(f"w{n}x" for n in range(60))
    rows = [f"Case {n},{filler} {'flood' if n < 7 else 'fire'} no{n}" for n in range(12)]
    (tmp_path / "t.csv").write_text("\n".join(["Case,Notes", *rows]))
    query = (
        "count(lambda r. tab:in(e, r, tab:table) ^ col:notes(e, r, c) ^ tab:word(f, c, word:flood))"
    )
    assert shown(tempqa.Pipeline(tmp_path / "t.csv").execute(query)) == ["7"]


def test_past_the_limit_there_is_an_error(tmp_path, few_rows):
    at, past = (tempqa.Pipeline(staff(tmp_path / f"{n}.ttl", n)) for n in (20, 21))
    for way, asked in [
        (tempqa.Pipeline.execute, MARRIED),
        (tempqa.Pipeline.ask, "who works for Acme?"),
        (tempqa.Pipeline.ask, "how many people work for Acme?"),
    ]:
        assert way(at, asked).answers
        with pytest.raises(tempqa.KBError, match="limit of 20 facts"):
            way(past, asked)


def test_values_that_are_unknown_do_not_hide_that_rows_were_cut(tmp_path, few_rows):
    world = World()
    for n in range(30):
        world.add("Ada", "P54", f"Club {n}", str(1950 + n), str(1951 + n))
    some_value = "<http://www.wikidata.org/.well-known/genid/a>"
    unknown = f"{world.id('Ada')} p:P54 wd:s . wd:s ps:P54 {some_value} ."
    (path := tmp_path / "w.ttl").write_text(f"{world.save(path).read_text()}\n{unknown}")
    with pytest.raises(tempqa.KBError, match="limit of 20 facts"):
        tempqa.Pipeline(path).execute(f"count(lambda a. wdt:P54(e, {world.id('Ada')}, a))")


def test_an_order_picks_from_the_first_rows_only_if_the_rest_cannot_matter(open_world, few_rows):
    def prize(dates):
        world = World()
        for n, date in enumerate(dates):
            world.add(f"Winner {n}", "P166", "Lumen Prize", point=date)
        return open_world(world)

    years = [str(year) for year in range(1950, 1980)]
    assert shown(prize(years).ask("who first won the lumen prize")) == ["Winner 0"]
    assert shown(prize(years).ask("who last won the lumen prize")) == ["Winner 29"]
    for dates in (["1950-03-04"] * 30, [None] * 25 + years):  # undated facts are sorted first
        with pytest.raises(tempqa.KBError, match="limit of 20 facts"):
            prize(dates).ask("who first won the lumen prize")


def test_a_table_is_read_to_its_end_where_an_order_needs_that(tmp_path, few_rows):
    rows = [f"Runner {n},{9 if n < 30 else 1}" for n in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["Runner,Points", *rows]))
    assert len(tempqa.ask("which runner has the most points?", tmp_path / "t.csv").answers) == 30
