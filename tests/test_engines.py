"""The three parts of a KB vary independently: the same stages run on rdflib and on Virtuoso."""

import logging
import os
from functools import cache

import pyoxigraph as ox
import pytest
import rdflib
import test_queries as examples
import virtuoso
from support import AS_OF, WORLD, cases, cli, is_right, shown, world
from virtuoso import Virtuoso

import tempqa
from tempqa.common.budget import Budget
from tempqa.kb.remote.endpoint import EndpointEngine
from tempqa.kb.remote.opening import connect
from tempqa.kb.sample import SAMPLES

LAYOUTS = ("wikidata", "freebase", "plain")
IN_1962 = "who was president of valdoria in 1962?"
LABELS = "SELECT ?thing ?name WHERE { ?thing <http://www.w3.org/2000/01/rdf-schema#label> ?name }"
IS_FULL = bool(os.environ.get("TEMPQA_EVERY_LAYOUT"))

logging.getLogger("rdflib").setLevel(logging.ERROR)  # it logs a traceback for each date BCE


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    found = {layout: world(layout) for layout in LAYOUTS}
    for name, triples in SAMPLES.items():
        found[name] = tmp_path_factory.mktemp("samples") / f"{name}.nt"
        ox.serialize(triples(), found[name])
    return found


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    virtuoso.require()
    with Virtuoso(tmp_path_factory.mktemp("virtuoso")) as running:
        yield running


@pytest.fixture(scope="module")
def urls(server, files):
    return {name: server.load(name, file) for name, file in files.items()}


@pytest.fixture(params=["rdflib", "Virtuoso"])
def kb_on_engine(request, files):
    if request.param == "rdflib":
        return lambda name: rdflib.Graph().parse(files[name])
    return request.getfixturevalue("urls").get


@cache
def linked_cases(layout):
    """Those that have an answer, each with the λ that gives it on the built-in engine."""
    pipeline = tempqa.Pipeline(world(layout), as_of=AS_OF)
    own = (row for row in cases(layout) if has_its_turn(row["question"], layout, row["layouts"]))
    return [(row, pipeline.ask(row["question"]).steps.kb_lambda) for row in own if row["answers"]]


def has_its_turn(question, layout, layouts):
    """These engines are slow, so each is asked a question in just one of its layouts."""
    return IS_FULL or layout == list(layouts)[len(question) % len(layouts)]


@pytest.mark.parametrize("kb", examples.KBS)
def test_every_example_has_the_same_answers(kb_on_engine, kb):
    pipeline = tempqa.Pipeline(kb_on_engine(kb), as_of=examples.AS_OF)
    for example in map(examples.read_example, examples.EXAMPLES):
        if not has_its_turn(example["question"], kb, examples.KBS):
            continue
        result = pipeline.execute(example[kb]["kb_lambda"])
        assert (shown(result), result.warnings) == (examples.answers_on(example, kb), ())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_answer_is_right_or_warns_of_the_engines_bug(kb_on_engine, layout):
    pipeline = tempqa.Pipeline(kb_on_engine(layout), as_of=AS_OF)
    assert shown(pipeline.ask(IN_1962)) == ["Maren Oskel"]  # linking has queries of its own
    for row, expression in linked_cases(layout):
        result = pipeline.execute(expression)
        if "ashkar" in row["question"]:
            assert "BCE" in result.warnings[0]
        else:
            assert is_right(result, row) and not result.warnings, row["question"]


def test_the_command_line_shows_that_warning(urls):
    done = cli("ask", "who was king of ashkar in 43 bc?", "--kb", urls["wikidata"])
    assert "Warning: Virtuoso compares dates BCE wrongly" in done.stderr


def test_virtuoso_keeps_a_deprecated_term_out_of_a_count(urls):
    assert shown(tempqa.ask("valdoria's sixth president", urls["wikidata"])) == ["Tobias Quill"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_name_index_of_an_endpoint(urls, layout, tmp_path):
    built = tempqa.load(urls[layout], tmp_path / "names")
    assert (built.schema, built.triples) == (layout, 0)
    result = tempqa.ask("when was zoe marqez lindt born?", tmp_path / "names")
    assert shown(result) == ["1967-10-28"] and result.requests > 0


def test_freebase_with_virtuosos_zones(server, tmp_path):
    text = world("freebase").read_text(encoding="utf-8").replace('"^^xsd:', '-08:00"^^xsd:')
    (zoned := tmp_path / "zoned.ttl").write_text(text, encoding="utf-8")
    for kb in (server.load("zoned", zoned), zoned):
        assert shown(tempqa.ask("when was before the thaw released?", kb)) == ["1998"]
        assert shown(tempqa.ask("when did marco tessaly die?", kb)) == ["1910-07"]
        assert shown(tempqa.ask(IN_1962, kb)) == ["Maren Oskel"]


def test_a_silent_row_cap_is_noticed_and_read_past(tmp_path):
    virtuoso.require()
    with Virtuoso(tmp_path, max_rows=25) as capped:
        url = capped.load("world", WORLD)
        engine = EndpointEngine(connect(url), Budget(60))
        count = sum(quad.predicate.value.endswith("#label") for quad in ox.parse(path=WORLD))
        assert len({tuple(row.items()) for row in engine.select(LABELS)}) == count > 75
        assert len(list(engine.select(LABELS + " LIMIT 60"))) == 60
        with pytest.raises(tempqa.KBError, match=r"at most 25 rows.*ResultSetMaxRows"):
            list(engine.select("SELECT * WHERE { ?s ?p ?o }"))
        assert (
            tempqa.load(url, tmp_path / "names").names == tempqa.load(WORLD, tmp_path / "a").names
        )


def test_the_partial_result_of_an_anytime_query_is_a_fault(urls):
    slow = """SELECT (COUNT(*) AS ?n) WHERE { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i
              FILTER(STRLEN(CONCAT(STR(?c), STR(?f), STR(?i))) > 50) }"""
    engine = EndpointEngine(connect(urls["wikidata"] + "&timeout=1000"), Budget(60))
    with pytest.raises(tempqa.KBError, match="only a part of the result"):
        list(engine.select(slow))


def test_digest_authentication(server, urls, monkeypatch):
    server.sql("USER_CREATE('reader', 'open-sesame'); GRANT SPARQL_SELECT TO \"reader\";")
    url = urls["plain"].replace("/sparql", "/sparql-auth")
    assert "TEMPQA_ENDPOINT_USER" in cli("ask", IN_1962, "--kb", url).stderr
    monkeypatch.setenv("TEMPQA_ENDPOINT_HOST", "127.0.0.1")
    monkeypatch.setenv("TEMPQA_ENDPOINT_USER", "reader")
    monkeypatch.setenv("TEMPQA_ENDPOINT_PASSWORD", "open-barley")
    refused = cli("ask", IN_1962, "--kb", url)
    assert refused.returncode == 3 and "barley" not in refused.stderr
    monkeypatch.setenv("TEMPQA_ENDPOINT_PASSWORD", "open-sesame")
    done = cli("ask", IN_1962, "--kb", url, "--json")
    assert "Maren Oskel" in done.stdout and "sesame" not in done.stdout + done.stderr
