"""Lists under a place and a time, on an invented geography in three layouts and on each engine.

The questions are model-labelled.
"""

import json
import math

import pytest
import rdflib
import virtuoso
from support import AS_OF, LABELS, World, shown
from virtuoso import Virtuoso

import tempqa
from tempqa.reason.selecting import enclosures

# thing, kind, what it lies in
PLACES = [
    ("Europe", "continent", None),
    ("Asia", "continent", None),
    ("Switzerland", "country", "Europe"),
    ("Valdoria", "country", "Europe"),
    ("Ashkar", "country", "Asia"),
    ("Emptyland", "country", "Asia"),
    ("Grisons", "canton", "Switzerland"),
    ("Maloja", "district", "Grisons"),
    ("North Province", "province", "Valdoria"),
    ("South Province", "province", "Valdoria"),
    ("Aldbach", "city", "Maloja"),
    ("Brunnwil", "city", "Grisons"),
    ("Corvau", "city", "Switzerland"),
    ("Dunmere", "city", "North Province"),
    ("Eskholm", "city", "South Province"),
    ("Farzan", "city", "Ashkar"),
    ("Gullring", "city", "Upper Loop"),
    ("Upper Loop", "district", "Lower Loop"),
    ("Lower Loop", "district", "Upper Loop"),
]
GAMES = {
    **{1912: "Aldbach", 1920: "Dunmere", 1924: "Gullring", 1928: "Brunnwil", 1936: "Farzan"},
    **{1948: "Eskholm", 1956: "Corvau", 1964: "Dunmere"},
}
# name, birthplace, birth, year of the prize, start of a presidency
PEOPLE = [
    ("Anna Roth", "Aldbach", "1890-02-03", "1955", None),
    ("Beat Keller", "Switzerland", "1911-04-05", "1961", None),
    ("Cla Vital", "Corvau", "1880-06-07", "1931", None),
    ("Maren Oskel", "Dunmere", "1871-08-09", "1958", "1920"),
    ("Nils Harrow", "Eskholm", "1875-10-11", None, "1930"),
    ("Orla Penn", "Dunmere", "1921-12-13", None, "1970"),
    ("Piet Lund", "Dunmere", "1860-01-14", None, None),
]
# name, kind, town, founding
SCHOOLS = [
    ("Aldbach Academy", "public university", "Aldbach", "1650"),
    ("Brunnwil Institute", "university", "Brunnwil", "1850"),
    ("Corvau Lyceum", "university", "Corvau", "1702"),
    ("Dunmere Hall", "university", "Dunmere", "1600"),
    ("Aldbach Mill", "company", "Aldbach", "1500"),
]
PROPERTIES = {
    **{"P131": "located in the administrative territorial entity", "P17": "country"},
    **{"P30": "continent", "P276": "location", "P19": "place of birth", "P571": "inception"},
    **{"P179": "part of the series", "P279": "subclass of", "P1549": "demonym"},
    **{"P27": "country of citizenship", "P706": "located in/on physical feature"},
}


def in_wikidata():
    world = World()
    world._lines += [f'wd:{id_} rdfs:label "{name}"@en .' for id_, name in PROPERTIES.items()]
    world._lines.append(
        f"{world.id('Ashkar')} p:P1549 wd:demonym . wd:demonym ps:P1549 'Kharim'@en ."
    )
    world._lines += [f"wd:{id_} wikibase:directClaim wdt:{id_} ." for id_ in LABELS | PROPERTIES]
    kinds = {name: kind for name, kind, _ in PLACES}
    for name, kind, outer in PLACES:
        world.add(name, "P31", kind)
        if outer:
            world.add(name, {"continent": "P30", "country": "P17"}.get(kinds[outer], "P131"), outer)
    for year, host in GAMES.items():
        edition = f"{year} Harvest Games"
        world.add(edition, "P179", "Harvest Games").add(edition, "P276", host)
        world.add(edition, "P585", str(year))
    for name, town, born, won, elected in PEOPLE:
        world.add(name, "P31", "human").add(name, "P19", town).add(name, "P569", born)
        if won:
            world.add(name, "P166", "Lumen Prize", point=won)
        if elected:
            world.add(name, "P39", "President of Valdoria", elected, str(int(elected) + 5))
    for name, kind, town, founded in SCHOOLS:
        world.add(name, "P31", kind).add(name, "P131", town).add(name, "P571", founded)
    return world.add("public university", "P279", "university")


def in_plain_rdf(inside):
    def iri(name):
        return "ex:" + name.replace(" ", "_")

    def thing(name, kind, facts=""):
        labels = (f'{iri(one)} rdfs:label "{one}" .' for one in (name, kind))
        return " ".join((f"{iri(name)} a {iri(kind)} {facts}.", *labels))

    def role(link, value, dated_by, year):
        date = f'{dated_by} "{year}"^^xsd:gYear'
        return f"; {link} [ a schema:Role ; {link} {iri(value)} ; {date} ]" if year else ""

    lines = [
        "@prefix ex: <http://example.org/> . @prefix schema: <https://schema.org/> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .",
        "@prefix dct: <http://purl.org/dc/terms/> .",
        "@prefix gn: <http://www.geonames.org/ontology#> .",
        "ex:public_university rdfs:subClassOf ex:university .",
        'ex:Ashkar ex:demonym "Kharim" .',
        thing("Harvest Games", "series"),
        thing("Lumen Prize", "award"),
        thing("President of Valdoria", "office"),
    ]

    def lies(inner, outer):
        ends = (outer, inner) if "contains" in inside else (inner, outer)
        return f"{iri(ends[0])} {inside} {iri(ends[1])} ."

    for name, kind, outer in PLACES:
        lines += [thing(name, kind), lies(name, outer) if outer else ""]
    for year, host in GAMES.items():
        facts = f"; schema:superEvent ex:Harvest_Games ; schema:location {iri(host)} "
        facts += f'; ex:date "{year}"^^xsd:gYear'
        lines.append(thing(f"{year} Harvest Games", "event", facts))
    for name, town, born, won, elected in PEOPLE:
        facts = f'; schema:birthPlace {iri(town)} ; schema:birthDate "{born}"^^xsd:date'
        facts += role("schema:award", "Lumen Prize", "ex:date", won)
        facts += role("ex:office", "President of Valdoria", "schema:startDate", elected)
        lines.append(thing(name, "person", facts))
    for name, kind, town, founded in SCHOOLS:
        lines += [
            thing(name, kind, f'; schema:foundingDate "{founded}"^^xsd:gYear'),
            lies(name, town),
        ]
    return "\n".join(lines)


def in_freebase():
    def topic(name):
        return "ns:m." + name.replace(" ", "_").lower()

    lines = [
        "@prefix ns: <http://rdf.freebase.com/ns/> .",
        "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .",
    ]

    def add(name, link, value):
        lines.append(f"{topic(name)} <http://rdf.freebase.com/ns/{link}> {value} .")

    for name in ("Harvest Games", *{kind for _, kind, _ in PLACES}):
        add(name, "type.object.name", f'"{name}"@en')
    for number, (name, kind, outer) in enumerate(PLACES):
        add(name, "type.object.name", f'"{name}"@en')
        add(name, "type.object.type", topic(kind))
        if outer and number % 2:
            add(name, "location.location.containedby", topic(outer))
        elif outer:
            add(outer, "location.location.contains", topic(name))
    for year, host in GAMES.items():
        add(edition := f"{year} Harvest Games", "type.object.name", f'"{edition}"@en')
        add(edition, "time.event.instance_of_recurring_event", topic("Harvest Games"))
        add(edition, "time.event.locations", topic(host))
        for side in ("start", "end"):
            add(edition, f"time.event.{side}_date", f'"{year}"^^xsd:gYear')
    return "\n".join(lines)


HOSTS = {
    "Which Swiss cities hosted the Harvest Games before 1950?": "Aldbach, Brunnwil",
    "which cities in Switzerland hosted the Harvest Games between 1920 and 1950?": "Brunnwil",
    "list the Valdorian towns that hosted the Harvest Games before 1950": "Dunmere, Eskholm",
    "which European cities hosted the Harvest Games after 1930": "Eskholm, Corvau, Dunmere",
    "how many Swiss cities hosted the Harvest Games before 1960?": "3",
    "how many Swiss cities hosted the Harvest Games before 1900?": "0",
    "which cities located in Grisons hosted the Harvest Games in the 1920s": "Brunnwil",
    "which cities of the North Province have hosted the Harvest Games since 1950": "Dunmere",
    "which cities that hosted the Harvest Games before 1950 are in Asia?": "Farzan",
    "in which Swiss cities were the Harvest Games held before 1950?": "Aldbach, Brunnwil",
    "what was the first Valdorian city to host the Harvest Games?": "Dunmere",
    "which cities in the canton of Grisons hosted the Harvest Games by 1930": "Aldbach, Brunnwil",
    "which cities in Lower Loop hosted the Harvest Games before 1950": "Gullring",
    "which European countries hosted the Harvest Games before 1950": "Switzerland, Valdoria",
    "which Valdorian provinces hosted the Harvest Games in the 1940s": "South Province",
    "which Ashkari city hosted the Harvest Games in 1936": "Farzan",
    "Before 1950, which Swiss cities hosted the Harvest Games?": "Aldbach, Brunnwil",
    "which cities hosted the Harvest Games in Switzerland before 1950": "Aldbach, Brunnwil",
    "where in Switzerland were the Harvest Games held in the 1920s": "Brunnwil",
    "where were the Harvest Games held in Switzerland by 1950": "Aldbach, Brunnwil",
    "which cities in Ashkar or Valdoria hosted the Harvest Games by 1940": "Dunmere, Farzan",
    "which towns situated in the Grisons hosted the Harvest Games prior to 1925": "Aldbach",
    "what was the last Swiss city to host the Harvest Games before 1950": "Brunnwil",
    "which Swiss cantons hosted the Harvest Games before 1950": "Grisons",
    "how many times did Switzerland host the Harvest Games before 1950": "2",
    "did a Swiss city host the Harvest Games before 1920": "true",
    "did Switzerland host the Harvest Games in 1936": "false",
    "when did a Swiss city first host the Harvest Games": "1912",
}
OTHERS = {
    "how many Harvest Games were held in Europe before 1950": "4",
    "how many people were born in Valdoria between 1870 and 1880": "2",
    "which people were born in Dunmere, Valdoria before 1900": "Piet Lund, Maren Oskel",
    "which presidents were born in a city in the North Province before 1900": "Maren Oskel",
    "who was born in a Swiss city after 1885": "Anna Roth",
    "who was born in 1890 in Switzerland": "Anna Roth",
    "which Swiss-born people won the Lumen Prize after 1950": "Anna Roth, Beat Keller",
    "which Swiss cities hosted the Harvest Games after Anna Roth won the Lumen Prize": "Corvau",
    "give me all companies in Grisons that were founded before 1600": "Aldbach Mill",
    "which Kharim cities hosted the Harvest Games before 1950": "Farzan",
    "which presidents were born in the North Province before 1900?": "Maren Oskel",
    "which presidents of Valdoria were born in Dunmere after 1900?": "Orla Penn",
    "who was born in Valdoria before 1875": "Piet Lund, Maren Oskel",
    "which people born in Switzerland won the Lumen Prize after 1950?": "Anna Roth, Beat Keller",
    "which people born in Switzerland before 1900 won the Lumen Prize after 1950?": "Anna Roth",
    "which universities in Grisons were founded before 1800?": "Aldbach Academy",
    "Swiss universities founded before 1800": "Aldbach Academy, Corvau Lyceum",
    "which universities were founded in Europe in the 17th century": "Aldbach Academy",
    "which Harvest Games were held in Valdoria after 1950": "1964 Harvest Games",
}
INSIDE = ("schema:containedInPlace", "gn:parentFeature", "dct:isPartOf", "ex:locatedIn")
INSIDE += ("schema:containsPlace",)
BEFORE_1950 = next(iter(HOSTS))
HOSTED = """lambda a. fact(e, "{}", subject(a), owner("{}"))
    ^ fact(f, "hosted", subject(a), object("Harvest Games")) ^ interval(i, f)
    ^ before(i, date("1950"))"""
FOUNDED = """lambda a. fact(e, "universities", subject(a), owner("{}"))
    ^ fact(f, "founded", object(a)) ^ interval(i, f) ^ before(i, date("{}"))"""
BORN = """lambda a. fact(e, "born", object(a), object("{}")) ^ interval(i, e)
    ^ before(i, date("{}"))"""
#: One of each shape of query.
SHAPES = {
    HOSTED.format("cantons", "Swiss"): "Grisons",
    FOUNDED.format("Swiss", 1800): "Aldbach Academy, Corvau Lyceum",
    BORN.format("Valdoria", 1875): "Piet Lund, Maren Oskel",
}
MOST_DECLINED = 0.2


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("geography")
    found = {"wikidata": in_wikidata().save(folder / "wikidata.ttl")}
    texts = {"freebase": in_freebase(), **{inside: in_plain_rdf(inside) for inside in INSIDE}}
    for number, (name, text) in enumerate(texts.items()):
        found[name] = folder / f"{number}.ttl"
        found[name].write_text(text, encoding="utf-8")
    return found


@pytest.fixture(scope="module")
def wikidata_layout(files):
    return tempqa.Pipeline(files["wikidata"], as_of=AS_OF)


def wrong_answers(way, expected):
    results = {asked: way(asked) for asked in expected}
    given = {asked: ", ".join(shown(result)) for asked, result in results.items()}
    return {asked: said for asked, said in given.items() if said != expected[asked]}


def wrong_shapes(kb):
    return wrong_answers(tempqa.Pipeline(kb, as_of=AS_OF).execute, SHAPES)


def check_wordings(pipeline, questions):
    missed = wrong_answers(pipeline.ask, questions)
    assert not any(missed.values()), missed
    assert len(missed) <= math.ceil(MOST_DECLINED * len(questions)), missed


def facts(answer):
    return {(fact.subject, fact.object) for fact in answer.evidence}


def test_wordings(wikidata_layout):
    check_wordings(wikidata_layout, HOSTS | OTHERS)


@pytest.mark.parametrize(
    ("layout", "questions"), [("freebase", HOSTS), (INSIDE[0], HOSTS | OTHERS)]
)
def test_wordings_in_other_layouts(files, layout, questions):
    check_wordings(tempqa.Pipeline(files[layout], as_of=AS_OF), dict([*questions.items()][::2]))


@pytest.mark.parametrize("layout", INSIDE[1:])
def test_each_way_to_say_what_lies_where(files, layout):
    assert wrong_shapes(files[layout]) == {}


@pytest.mark.parametrize("layout", ["wikidata", INSIDE[0]])
def test_on_rdflib(files, layout):
    assert wrong_shapes(rdflib.Graph().parse(files[layout])) == {}


def test_on_virtuoso(files, tmp_path):
    virtuoso.require()
    with Virtuoso(tmp_path) as server:
        for number, layout in enumerate(("wikidata", INSIDE[0])):
            assert wrong_shapes(server.load(f"g{number}", files[layout])) == {}


@pytest.mark.parametrize("layout", ["wikidata", INSIDE[0]])
def test_evidence_has_the_dated_fact_and_the_whole_chain(files, layout):
    asked = HOSTED.format("cities", "European").replace("1950", "1915")
    (answer,) = tempqa.Pipeline(files[layout]).execute(asked).answers
    assert facts(answer) == {
        *(("1912 Harvest Games", value) for value in ("Harvest Games", "Aldbach", "1912")),
        *(("Aldbach", "Maloja"), ("Maloja", "Grisons")),
        *(("Grisons", "Switzerland"), ("Switzerland", "Europe")),
    }
    assert layout != "wikidata" or all(fact.source for fact in answer.evidence)


def test_its_lambdas_run_again(wikidata_layout):
    result = wikidata_layout.ask(BEFORE_1950)
    assert "within(a, " in result.steps.kb_lambda
    for expression in (result.steps.lambda_, result.steps.kb_lambda):
        assert wikidata_layout.execute(expression).answers == result.answers
    assert json.dumps(wikidata_layout.ask(BEFORE_1950, explain=True).to_dict())


def test_the_query_that_is_shown_gives_the_answers(files, wikidata_layout):
    result = wikidata_layout.ask(BEFORE_1950)
    rows = rdflib.Graph().parse(files["wikidata"]).query(result.steps.sparql)
    assert [str(row.answer) for row in rows] == [answer.value for answer in result.answers]


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("which cities in Narnia hosted the Harvest Games before 1950", "narnia"),
        ("list the Narnian towns that hosted the Harvest Games before 1950", "narnian"),
        ("cities in Narnia that hosted the Harvest Games before 1950", "narnia"),
        ("which presidents were born in Narnia before 1900", "narnia"),
        ("which people born in Narnia won the Lumen Prize after 1950", "narnia"),
        ("which universities in Narnia were founded before 1800", "narnia"),
        ("which cities in Emptyland hosted the Harvest Games before 1950", "Emptyland"),
        ("which Swiss cities hosted the Harvest Games before 1900", "before 1900"),
        ("which Swiss cities hosted the Harvest Games during the Salt War", "salt war"),
        ("which Swiss cities hosted the Harvest Games during the presidency of Orla Penn", "1970"),
        ("which cities hosted the Harvest Games in Narnia before 1950", "narnia"),
        ("who was born in Aldbach, Valdoria before 1900", "valdoria"),
        ("which cities outside Switzerland hosted the Harvest Games before 1950", "outside"),
        ("which cities near Aldbach hosted the Harvest Games before 1950", "near"),
        ("which non-European cities hosted the Harvest Games before 1950", "outside"),
        ("which cities in Ashkar or Narnia hosted the Harvest Games before 1950", "narnia"),
        ("which cities in northern Valdoria hosted the Harvest Games before 1950", "northern"),
    ],
)
def test_neither_constraint_is_dropped(wikidata_layout, question, named):
    result = wikidata_layout.ask(question)
    assert result.status == "no_answer"
    assert named.lower() in result.message.lower()


def hosts(pipeline, adjective):
    return shown(pipeline.execute(HOSTED.format("cities", adjective)))


def test_a_former_or_a_deprecated_container_does_not_count(open_world):
    world = in_wikidata().add("Corvau", "P17", "Ashkar", "1700", "1800")
    world.add("Farzan", "P17", "Valdoria", "1700", "1800")
    world.add("Dunmere", "P17", "Switzerland", extra="wikibase:rank wikibase:DeprecatedRank")
    world.add("Old Realm", "P31", "country").add("Old Realm", "P576", "1800")
    pipeline = open_world(world.add("Farzan", "P17", "Old Realm", "1600", "1700"))
    assert hosts(pipeline, "Valdorian") == ["Dunmere", "Eskholm"]
    assert hosts(pipeline, "Swiss") == ["Aldbach", "Brunnwil"]
    assert hosts(pipeline, "Old Realm") == ["Farzan"]


def test_a_river_does_not_lead_into_another_country(open_world):
    world = in_wikidata().add("Aldbach", "P706", "Long River")
    assert hosts(open_world(world.add("Long River", "P131", "North Province")), "Valdorian") == [
        "Dunmere",
        "Eskholm",
    ]


def test_a_stadium_stands_for_its_city(open_world):
    world = in_wikidata().add("Lake Arena", "P31", "stadium").add("Lake Arena", "P131", "Corvau")
    world.add("Jubilee Games", "P179", "Harvest Games").add("Jubilee Games", "P585", "1940")
    result = open_world(world.add("Jubilee Games", "P276", "Lake Arena")).ask(BEFORE_1950)
    assert shown(result) == ["Aldbach", "Brunnwil", "Corvau"]
    assert {("Lake Arena", "Corvau"), ("Corvau", "Switzerland")} < facts(result.answers[-1])


def test_a_host_of_a_narrower_class_is_kept_beside_a_stadium(open_world):
    world = in_wikidata().add("Lake Arena", "P31", "stadium").add("Lake Arena", "P131", "Corvau")
    world.add("Hollow", "P31", "city of Switzerland").add("Hollow", "P17", "Switzerland")
    for year, venue in (("1940", "Lake Arena"), ("1944", "Hollow")):
        world.add(edition := f"{year} Harvest Games", "P179", "Harvest Games")
        world.add(edition, "P585", year).add(edition, "P276", venue)
    assert hosts(open_world(world), "Swiss") == ["Aldbach", "Brunnwil", "Corvau", "Hollow"]


def test_a_country_on_two_continents(open_world):
    world = in_wikidata().add("Valdoria", "P30", "Africa").add("Dunmere", "P30", "Europe")
    assert hosts(open_world(world), "African") == ["Eskholm?"]


def test_a_sea_with_several_shores(open_world):
    world = in_wikidata().add("Grey Sea", "P17", "Valdoria").add("Grey Sea", "P17", "Ashkar")
    world.add("Sea Games", "P179", "Harvest Games").add("Sea Games", "P585", "1970")
    pipeline = open_world(world.add("Sea Games", "P276", "Grey Sea"))
    question = "which Harvest Games were held in Valdoria after {}".format
    assert shown(pipeline.ask(question(1950))) == ["1964 Harvest Games"]
    assert shown(pipeline.ask(question(1965))) == ["Sea Games?"]


def test_a_country_is_not_in_another_by_way_of_its_continent(open_world):
    world = in_wikidata().add("Ashkar", "P17", "Ashkar").add("Asia", "P17", "Valdoria")
    result = open_world(world).execute(HOSTED.format("countries", "European"))
    assert shown(result) == ["Switzerland", "Valdoria"]


def test_a_dated_country_wins_over_an_undated_one(open_world):
    world = in_wikidata().add("Farzan", "P17", "Valdoria").add("Farzan", "P17", "Ashkar", "1800")
    assert hosts(open_world(world), "Valdorian") == ["Dunmere", "Eskholm"]


def test_an_undated_host_has_dated_rivals_in_other_places(open_world):
    world = in_wikidata().add("Hollow", "P31", "city").add("Hollow", "P17", "Emptyland")
    world.add("Lost Games", "P179", "Harvest Games").add("Lost Games", "P276", "Hollow")
    assert hosts(open_world(world), "Emptyland") == []


@pytest.mark.parametrize("kb", ["sample", "sample-freebase"])
def test_on_the_sample(kb):
    questions = {
        "who was born in England before 1900": "Henry VIII, Queen Victoria",
        "which prime ministers were born in Scotland after 1950": "Tony Blair",
        "which people born in Germany won the Nobel Prize in Physics by 1930": "Albert Einstein",
    }
    check_wordings(tempqa.Pipeline(kb, as_of=AS_OF), questions)


def test_a_person_is_of_a_place_by_citizenship(open_world):
    pipeline = open_world(in_wikidata().add("Maren Oskel", "P27", "Valdoria"))
    for people in ("European people", "people from Valdoria"):
        assert shown(pipeline.ask(f"which {people} won the Lumen Prize after 1950")) == [
            "Maren Oskel"
        ]


def test_a_large_place_is_not_listed(wikidata_layout, monkeypatch):
    monkeypatch.setattr(enclosures, "_BOUNDS", (4,))
    result = wikidata_layout.execute(FOUNDED.format("European", 1700))
    assert shown(result) == ["Dunmere Hall", "Aldbach Academy"]
    with pytest.raises(tempqa.KBError, match="Too many things"):
        wikidata_layout.execute(BORN.format("Europe", 1900))
