"""Dates wherever people put them, asked through λ so that no model has a say."""

import json

import pyoxigraph as ox
import pytest
import rdflib
from support import AS_OF, ROOT, invoke, shown

import tempqa
from tempqa.temporal import edtf

REPORTED = ROOT / "tests/reported"
PREFIXES = """@prefix : <https://example.org/> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix time: <http://www.w3.org/2006/time#> . @prefix crm: <http://www.cidoc-crm.org/cidoc-crm/> .
"""
GRAPHS = ":g1 { :Acme :ceo :Ada } :g2 { :Acme :ceo :Bo }"
#: Ada from 2001 to 2004, and Bo since 2005.
CEOS = {
    "annotations.ttl": """:Acme :ceo :Ada {| :from "2001" ; :to "2004" |} .
        :Acme :ceo :Bo ~ :term {| :from "2005" ; dct:created "2020-01-01" |} .""",
    "quoted.ttl": """<< :Acme :ceo :Ada >> :from "2001" . << :Acme :ceo :Ada >> :to "2004" .
        << :Acme :ceo :Bo >> :from "2005" . << :Acme :ceo :Cy >> :deniedBy :Bo .""",
    "graphs.trig": GRAPHS + ':g1 :validFrom "2001" ; :validTo "2004" . :g2 :validFrom "2005" .',
    "ranges.nq": GRAPHS + ':meta { :g1 dct:valid "2001/2004" . :g2 dct:valid "2005/.." }',
    "blank.jsonld": """_:a { :Acme :ceo :Ada } _:b { :Acme :ceo :Bo }
        _:a time:hasTime [ time:hasBeginning [ time:inXSDgYear "2001" ] ;
            time:hasEnd [ time:inXSDgYear "2004" ] ] .
        _:b time:hasTime [ time:hasBeginning [ time:inXSDgYear "2005" ] ] .""",
}
CEO = "lambda a. ex:ceo(e, ex:Acme, a) ^ interval(i, e) ^ "
IN_2003, NOW = CEO + 'overlap(i, date("2003"))', CEO + "current(i)"


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        path = tmp_path / name
        if name.endswith((".nq", ".jsonld")):
            ox.serialize(ox.parse(PREFIXES + text, ox.RdfFormat.TRIG), path)
        else:
            path.write_text(PREFIXES * name.endswith((".ttl", ".trig")) + text, encoding="utf-8")
        return path

    return written


def answers(kb, *expressions):
    pipeline = tempqa.Pipeline(kb, as_of=AS_OF)
    return [sorted(shown(pipeline.execute(one))) for one in expressions]


@pytest.mark.parametrize("name", CEOS)
def test_a_dated_triple_in_a_file_and_in_a_store(write, tmp_path, name):
    tempqa.load(path := write(name, CEOS[name]), tmp_path / "kb")
    for kb in (path, tmp_path / "kb"):
        assert answers(kb, IN_2003, NOW) == [["Ada"], ["Bo"]]
    assert "read as statements" in invoke("info", tmp_path / "kb")[1]


def test_a_graphs_dates_may_be_in_another_file(write, tmp_path):
    dates = write("dates.ttl", CEOS["graphs.trig"].removeprefix(GRAPHS))
    tempqa.load([write("facts.trig", GRAPHS), dates], tmp_path / "kb")
    assert answers(tmp_path / "kb", IN_2003, NOW) == [["Ada"], ["Bo"]]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_graphs_of_a_dataset(write):
    dataset = rdflib.Dataset()
    dataset.parse(write("kb.trig", CEOS["graphs.trig"]))
    assert answers(dataset, IN_2003, NOW) == [["Ada"], ["Bo"]]


def test_when_a_graph_was_made_does_not_date_its_facts(write):
    kb = write("kb.trig", ':g { :Acme :ceo :Ada } :g dct:created "2020-01-01" ; :derivedFrom :x .')
    assert answers(kb, "lambda a. ex:ceo(e, ex:Acme, ex:Ada) ^ interval(a, e)") == [[]]


def test_quoted_triples_in_n_triples_and_annotations_in_json_ld(write):
    acme, ceo, ada, start = (f"https://example.org/{x}" for x in ("Acme", "ceo", "Ada", "from"))
    quoted = f'<< <{acme}> <{ceo}> <{ada}> >> <{start}> "2001" .\n'
    node = {"@context": {}, "@id": acme, ceo: {"@id": ada, "@annotation": {start: "2001"}}}
    for kb in (write("kb.nt", quoted), write("kb.json", json.dumps(node))):
        assert answers(kb, IN_2003) == [["Ada"]]


def test_a_projects_manager_has_its_dates():
    managed = "lambda a. ex:manager(e, a, ex:Ronan_Tisdale) ^ interval(i, e) ^ "
    in_2009 = managed + 'overlap(i, date("2009"))'
    assert answers(REPORTED / "works.ttl", in_2009) == [["Fort Restoration"]]


def test_an_interval_with_a_label(write):
    kb = write(
        "kb.ttl",
        """:Voyage rdfs:label "Voyage" ; time:hasTime :span . :span rdfs:label "1921-1923" ;
        time:hasBeginning [ time:inXSDDate "1921-03-01" ] ;
        time:hasEnd [ time:inXSDDate "1923-09-10" ] .""",
    )
    assert answers(kb, "lambda a. interval(i, ex:Voyage) ^ end(a, i)") == [["1923-09-10"]]


def test_cidoc_crm(write):
    def span(first, last):
        bounds = f'crm:P82a_begin_of_the_begin "{first}" ; crm:P82b_end_of_the_end "{last}"'
        return f'crm:P4_has_time-span [ rdfs:label "then" ; {bounds} ]'

    kb = write(
        "kb.ttl",
        f""":Jan rdfs:label "Jan" ; crm:P98i_was_born [ {span("1610-05-04", "1610-05-04")} ] .
        :Vase rdfs:label "Vase" .
        :made rdfs:label "Making" ; crm:P108_has_produced :Vase ; crm:P14_carried_out_by :Jan ;
            {span("1641-01-01", "1641-12-31")} .""",
    )
    made, age = "lambda a. interval(a, ex:Vase)", 'lambda a. old(a, ex:Jan, date("1641-06-01"))'
    maker = "lambda a. <urn:tempqa:cidoc#creator>(e, ex:Vase, a)"
    assert answers(kb, made, age, maker) == [["1641"], ["31"], ["Jan"]]


def test_a_character_of_a_role():
    role = "schema:actor..characterName(e, a, <urn:tempqa:text:Doctor%20Pell:>)"
    in_2008 = f'lambda a. {role} ^ interval(i, e) ^ overlap(i, date("2008"))'
    assert answers(REPORTED / "series.jsonld", in_2008) == [["Bea Tinsel"]]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *[(text, "1850") for text in ("1850~", "1850?", "1850-XX-XX", "1850-21", "?1850")],
        *[("188X", "188X"), ("188u", "188X"), ("18XX", "18XX"), ("1850-06-XX%", "1850-06")],
        *[(text, "None") for text in ("1X50", "1850-13", "1850-02-30", "[1850,1851]", "")],
    ],
)
def test_an_edtf_date(text, date):
    assert str(edtf.date(text)) == date


WORKS = {"A": "1850~", "B": "188X", "C": "1878/1882", "D": "1990/", "E": "1995/..", "F": "17XX"}


@pytest.mark.parametrize("name", ["kb.ttl", "kb.csv"])
def test_edtf_in_rdf_and_in_cells(write, name):
    if name.endswith("ttl"):
        kb = write(name, "".join(f':{x} :by :Ada ; dct:created "{d}" .' for x, d in WORKS.items()))
        dated = "lambda a. ex:by(e, a, ex:Ada) ^ interval(i, a) ^ "
    else:
        kb = write(name, "Work,Date\n" + "".join(f"{x},{d}\n" for x, d in WORKS.items()))
        dated = "lambda a. tab:in(e, row, tab:table) ^ col:work(f, row, a) ^ interval(i, e) ^ "
    tests = ('overlap(i, date("188X"))', 'before(i, date("1870"))', "current(i)")
    assert answers(kb, *(dated + test for test in tests)) == [["B", "C"], ["A", "F"], ["E"]]


def test_a_date_that_is_not_understood_is_quoted(write):
    rdf = write("kb.ttl", ':Acme :ceo :Ada {| :from "2001" ; :to "the flood" |} .')
    table = write("kb.csv", "Map,Date\nFen,1822\nTor,the flood\nMill,1879\nWeir,1880\n")
    ends = {
        rdf: "lambda a. ex:ceo(e, ex:Acme, ex:Ada) ^ interval(i, e) ^ end(a, i)",
        table: "lambda a. col:map(e, row, cell:tor) ^ interval(a, e)",
    }
    for kb, expression in ends.items():
        assert "'the flood', was not understood" in tempqa.Pipeline(kb).execute(expression).message
    assert answers(rdf, NOW) == [[]]


def test_a_death_closes_a_rows_term():
    now = "lambda a. tab:in(e, r, tab:table) ^ col:judge(f, r, a) ^ interval(i, e) ^ current(i)"
    assert answers(REPORTED / "judges.csv", now) == [["Cyprian Vale", "Delia Frome"]]


def test_a_backward_range_gets_one_message():
    messages = set()
    for kb in ("staff.csv", "register.ttl"):
        with pytest.raises(tempqa.InputError, match="ends before it begins") as fault:
            tempqa.ask("Who was born between 2000 and 1970?", REPORTED / kb)
        messages.add(str(fault.value))
    assert len(messages) == 1
