"""Every query that `ask`, `eval` and `pull` send to an endpoint suits Blazegraph and QLever."""

import pyoxigraph as ox
import pytest
import test_containment as geography
import test_queries as examples
from query_rules import broken_rules, problems
from servers import Server, sparql_reply
from support import AS_OF, WORLD, World, cases, invoke, is_right, shown, world, write_rows

import tempqa
from tempqa.kb.remote import knowledge_base, name_list
from tempqa.kb.sample import SAMPLES
from tempqa.reason.selecting import enclosures

LAYOUTS = ["wikidata", "freebase", "plain"]
PLACED = {
    geography.HOSTED.format("cities", "Kharim"): "Farzan",
    """lambda a. fact(e, "Harvest Games", subject(a)) ^ fact(f, "held", object(a), object("Europe"))
    ^ interval(i, f) ^ after(i, date("1960"))""": "1964 Harvest Games",
}


def sent(server, since=0):
    return [request.form["query"] for request in server.requests[since:]]


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        ("SELECT ?e { { SELECT ?s { ?s <urn:p> <urn:o> } } ?e ?p ?s }", "Blazegraph reads every"),
        ("SELECT ?v { <urn:s> ?p ?v FILTER(sameTerm(?v, STR(?v))) }", "sameTerm"),
        ("SELECT (SAMPLE(?v) AS ?v) { <urn:s> ?p ?v }", "also an alias"),
        ('SELECT ?v { <urn:s> ?p ?v FILTER(REGEX(?v, "a(?!b)")) }', "RE2"),
    ],
)
def test_the_rules_can_be_broken(query, fault):
    assert fault in " ".join(problems(query))
    assert broken_rules([query])


def test_eval_and_pull_on_live_wikidata(wikidata, tmp_path):
    service, _ = wikidata()
    questions = write_rows(tmp_path / "q.jsonl", cases("wikidata")[::7])
    options = ("--kb", "wikidata", "--as-of", AS_OF)
    assert invoke("eval", questions, *options, "--report", tmp_path / "report.html")[0] == 0
    some = write_rows(tmp_path / "some.jsonl", cases("wikidata")[3::20])
    assert invoke("pull", some, *options, "--into", tmp_path / "kb")[0] == 0
    assert len(service.requests) > 50 and broken_rules(sent(service)) == {}


def test_every_kind_of_query_by_url(tmp_path):
    ox.serialize(SAMPLES["sample"](), file := tmp_path / "sample.nt")
    with Server(sparql_reply(file)) as server:
        pipeline = tempqa.Pipeline(server.url, as_of=examples.AS_OF)
        for example in map(examples.read_example, examples.EXAMPLES):
            result = pipeline.execute(example["sample"]["kb_lambda"])
            assert shown(result) == examples.answers_on(example, "sample")
    assert broken_rules(sent(server)) == {}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_after_the_names_are_indexed(layout, tmp_path):
    with Server(sparql_reply(world(layout))) as server:
        tempqa.load(server.url, tmp_path / "names")
        indexing = len(server.requests)
        pipeline = tempqa.Pipeline(tmp_path / "names", as_of=AS_OF)
        some = cases(layout)[LAYOUTS.index(layout) :: 9]  # each layout has other questions
        results = [(pipeline.ask(row["question"]), row) for row in some]
    missed = [result for result, row in results if not is_right(result, row)]
    assert not any(result.answers for result in missed) and len(missed) <= len(some) / 4
    assert broken_rules(sent(server, indexing)) == {}


@pytest.mark.parametrize("layout", ["wikidata", "plain"])
def test_places_and_classes(layout, tmp_path):
    file = tmp_path / "places.ttl"
    if layout == "wikidata":
        geography.in_wikidata().save(file)
    else:
        file.write_text(geography.in_plain_rdf(geography.INSIDE[0]))
    with Server(sparql_reply(file)) as server:
        pipeline = tempqa.Pipeline(server.url, as_of=AS_OF)
        survey = len(server.requests) if layout == "plain" else 0
        assert geography.wrong_answers(pipeline.execute, geography.SHAPES | PLACED) == {}
    assert broken_rules(sent(server, survey)) == {}


def test_no_query_starts_at_a_class_with_too_many_members(wikidata, monkeypatch, tmp_path):
    service, _ = wikidata(geography.in_wikidata().save(tmp_path / "places.ttl"))
    pipeline = tempqa.Pipeline("wikidata", as_of=AS_OF)
    monkeypatch.setattr(enclosures, "_BOUNDS", (4,))  # so that Europe is too large a start
    asked = geography.FOUNDED.format("European", 1700)
    assert shown(pipeline.execute(asked)) == ["Dunmere Hall", "Aldbach Academy"]
    monkeypatch.setattr(knowledge_base, "MOST_INCOMING", 3)
    monkeypatch.setenv("TEMPQA_CACHE_HOURS", "0")
    before = len(service.requests)
    with pytest.raises(tempqa.KBError, match="Too many things"):
        tempqa.Pipeline("wikidata").execute(asked)
    assert not any("?founded" in query for query in sent(service, before))


def test_a_part_of_a_name_is_found_only_where_the_names_are_few(monkeypatch):
    with Server(sparql_reply(WORLD)) as server:
        question = "who was president of valdoria after marchetti?"
        assert shown(tempqa.ask(question, server.url)) == ["Davor Lenz"]
        monkeypatch.setattr(name_list, "MOST_NAMES", 10)
        before = len(server.requests)
        result = tempqa.ask("when was ferrow born?", server.url)
    assert not result.answers and "tempqa load URL" in result.warnings[0]
    listings = [query for query in sent(server, before) if query.endswith("LIMIT 1000")]
    assert not any("?name" in query for query in listings)


def test_terms_that_a_successor_or_a_death_closes(tmp_path):
    facts = World().add("Ada", "P39", "Duke of Orlen", "1900", "1910").add("Cleo", "P570", "1960")
    facts.add("Bram", "P39", "Duke of Orlen", "1910").add("Cleo", "P39", "Duke of Orlen", "1930")
    with Server(sparql_reply(facts.save(tmp_path / "dukes.ttl"))) as server:
        tempqa.load(server.url, tmp_path / "names")
        indexing = len(server.requests)
        result = tempqa.ask("who was duke of orlen in 1950", tmp_path / "names")
    assert shown(result) == ["Cleo"] and "?next" in result.steps.sparql
    assert broken_rules(sent(server, indexing)) == {}
