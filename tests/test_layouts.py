"""Freebase's layout and users' own RDF: what is detected, and what a mapping adds."""

import json

import pytest
import rdflib
from servers import Server, sparql_reply
from support import AS_OF, ROOT, cases, cli, is_right, shown, world

import tempqa

OWN = ROOT / "tests/own_rdf"
PREFIXES = """@prefix : <https://example.org/> . @prefix schema: <https://schema.org/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix time: <http://www.w3.org/2006/time#> .
"""
MAYORS = """
:t1 :holder :Ada_Okafor ; :office :Mayor_of_Leeds ; :from "{}" ; :to "{}" .
:t2 :holder :Ben_Ruiz ; :office :Mayor_of_Leeds ; :from "{}" ; :to "{}" .
"""
IN_2015 = "who was mayor of leeds in 2015?"


@pytest.fixture
def turtle(tmp_path):
    def write(text):
        (tmp_path / "kb.ttl").write_text(PREFIXES + text, encoding="utf-8")
        return tmp_path / "kb.ttl"

    return write


@pytest.mark.parametrize("layout", ["freebase", "plain"])
def test_every_case_from_a_store(layout, tmp_path):
    assert tempqa.load(world(layout), tmp_path / "kb").schema == layout
    pipeline = tempqa.Pipeline(tmp_path / "kb", as_of=AS_OF)
    assert [row for row in cases(layout) if not is_right(pipeline.ask(row["question"]), row)] == []


def test_the_neutral_lambda_is_the_same_in_every_layout():
    question = "who was president of valdoria when nadia ferrow was born?"
    results = [tempqa.ask(question, world(name)) for name in ("wikidata", "freebase", "plain")]
    assert len({result.steps.lambda_ for result in results}) == 1
    assert len({result.steps.kb_lambda for result in results}) == 3


def test_an_endpoint_finds_a_role_that_is_only_a_text():
    with Server(sparql_reply(OWN / "orchestra.ttl")) as endpoint:
        result = tempqa.ask("who was music director in 2003?", endpoint.url)
    assert shown(result) == ["Ilse Marchetti"]


def test_reification(turtle):
    kb = turtle(
        """:Ada :worksFor :Acme, :Initech .
        [] rdf:subject :Ada ; rdf:predicate :worksFor ; rdf:object :Acme ; :from 2001 ; :to 2004 .
        [] rdf:subject :Ada ; rdf:predicate :worksFor ; rdf:object :Initech ; :from 2005 ."""
    )
    assert shown(tempqa.ask("where did Ada work in 2003?", kb)) == ["Acme"]


@pytest.mark.parametrize(
    "dates",
    [
        ("2013-05-20", "2017-05-04", "2017-05-04", "present"),
        ("20 May 2013", "May 4, 2017", "4 May 2017", "incumbent"),
        ("20/05/2013", "04/05/2017", "04/05/2017", ""),
        ("05/20/2013", "05/04/2017", "05/04/2017", "-"),
    ],
)
def test_dates_in_any_spelling(turtle, dates):
    pipeline = tempqa.Pipeline(turtle(MAYORS.format(*dates)), as_of=AS_OF)
    result = pipeline.ask("when did Ben Ruiz become mayor of Leeds?")
    assert (shown(result), result.warnings) == (["2017-05-04"], ())
    assert shown(pipeline.ask("who is mayor of Leeds now?")) == ["Ben Ruiz"]


def test_a_day_that_may_be_a_month_is_an_error(turtle):
    with pytest.raises(tempqa.InputError, match=r"may be 201.-.* or 201.-"):
        tempqa.Pipeline(turtle(MAYORS.format("02/05/2013", "04/05/2017", "04/05/2017", "")))


def test_a_date_that_cannot_be_read_is_warned_of(turtle):
    kb = turtle(MAYORS.format("2013", "2017", "2017", "the spring after"))
    assert "the spring after" in tempqa.ask(IN_2015, kb).warnings[0]


@pytest.mark.parametrize("kind", [rdflib.Graph, rdflib.Dataset])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_graph_that_needs_mending_is_left_as_it_is(turtle, kind):
    graph = kind()
    graph.parse(turtle(MAYORS.format("20 May 2013", "2017", "2017", "2020")))
    before = set(graph)
    assert shown(tempqa.ask(IN_2015, graph)) == ["Ada Okafor"]
    assert set(graph) == before


OPAQUE = """
:i1 :p0 "Ada Okafor" ; :p1 [ :p2 :i2 ; :p3 [ :p4 "2013-05-20" ] ] ; :p5 [ :p6 "1961-04-02" ] .
:i2 :p0 "Mayor of Leeds" .
"""
MAPPING = """names = ["ex:p0"]
prefixes = { ex = "https://example.org/" }
dates = { birth = "ex:p5/ex:p6" }
[[relation]]
name = "position held"
subject = "^ex:p1"
value = "ex:p2"
start = "ex:p3/ex:p4"
"""


def test_a_store_keeps_its_mapping(turtle, tmp_path):
    (mapping := tmp_path / "map.toml").write_text(MAPPING)
    tempqa.load(turtle(OPAQUE), tmp_path / "kb", schema=mapping)
    mapping.unlink()
    question = "how old was Ada Okafor when she became mayor of Leeds?"
    assert shown(tempqa.ask(question, tmp_path / "kb")) == ["52"]
    with pytest.raises(tempqa.InputError, match="plain"):
        tempqa.Pipeline(tmp_path / "kb", schema="freebase")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("start =", "begin =", "unknown key 'begin'"),
        ("ex:p2", "ex:p9", "no triple with the predicate <https://example.org/p9>"),
        ("ex:p2", "org2:p2", "neither an IRI nor"),
        ('value = "ex:p2"', "", "needs either"),
        ('"ex:p2"', "2", "must be a text"),
    ],
)
def test_a_fault_in_a_mapping_is_named(turtle, tmp_path, old, new, message):
    (tmp_path / "map.toml").write_text(MAPPING.replace(old, new))
    with pytest.raises(tempqa.InputError, match=f"map.toml: .*{message}"):
        tempqa.Pipeline(turtle(OPAQUE), schema=tmp_path / "map.toml")


def test_info_says_what_was_detected():
    found = json.loads(cli("info", "--kb", OWN / "university.ttl", "--json").stdout)
    assert (found["schema"], found["triples"]) == ("plain", 97)
    rector = next(one for one in found["dated_relations"] if one["label"] == "Rector")
    assert rector["facts"] == 3
    assert "start org:memberDuring/time:hasBeginning/" in rector["written_as"][0]
    assert "position held" in cli("info", "--kb", world("wikidata")).stdout


def test_wikidatas_truthy_triples_are_refused(tmp_path):
    born = "<http://www.wikidata.org/entity/Q1> <http://www.wikidata.org/prop/direct/P569>"
    (tmp_path / "truthy.nt").write_text(f'{born} "1950-01-01T00:00:00Z" .\n')
    with pytest.raises(tempqa.InputError, match="truthy"):
        tempqa.Pipeline(tmp_path / "truthy.nt")
