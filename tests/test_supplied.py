"""Stages whose values come from outside."""

import pytest
from support import AS_OF, WORLD, shown

import tempqa
from tempqa import InputError
from tempqa.kb.wikidata.vocabulary import WD

IN_1962 = "who was president of valdoria in 1962"


@pytest.fixture(scope="module")
def ids(valdoria):
    """The IRI of each of the two posts."""
    posts = {"president": IN_1962, "king": "who was the first king of ashkar"}
    return {name: valdoria.ask(text).steps.entities[0].iri for name, text in posts.items()}


def test_given_entities_replace_the_linkers(valdoria, ids):
    words = {"words": "grand poobah of nowhere", "iri": ids["president"].replace(WD, "wd:")}
    question = "who was grand poobah of nowhere in 1962"
    assert shown(valdoria.ask(question)) == []
    assert shown(valdoria.ask(question, given={"entities": [words]})) == ["Maren Oskel"]
    assert shown(valdoria.ask(IN_1962, given={"entities": [ids["president"]]})) == ["Maren Oskel"]
    assert shown(valdoria.ask(IN_1962, given={"entities": [ids["king"]]})) == []
    assert shown(valdoria.ask(IN_1962, given={"entities": []})) == []


def test_given_relations_replace_the_linkers(valdoria):
    assert shown(valdoria.ask(IN_1962, given={"relations": ["wdt:P39"]})) == ["Maren Oskel"]
    assert shown(valdoria.ask(IN_1962, given={"relations": ["P26"]})) == []
    question = "whom did marco tessaly grace in 2017"
    assert shown(valdoria.ask(question)) == []
    assert shown(valdoria.ask(question, given={"relations": ["P54"]}))[-1] == "Eastwick Albion"


def test_a_given_lambda_is_shown_as_it_was_written(valdoria):
    written = (
        'lambda a. head-01(h, a, "Valdoria") ^ interval(i, h) ^ interval(d, now()) ^ overlap(i, d)'
    )
    result = valdoria.ask("", given={"lambda": written})
    assert result.steps.lambda_ == written
    assert shown(result) == ["Davor Lenz"]
    assert result.provenance.given == ("lambda",)


def test_a_given_query_runs_with_the_kbs_prefixes_and_the_as_of_date(valdoria, ids):
    query = f"""SELECT ?a ?s {{ ?a p:P39 ?e. ?e ps:P39 <{ids["president"]}>; pq:P580 ?s
        FILTER(?s < now()) SERVICE wikibase:label {{ bd:serviceParam wikibase:language "en" }}
        }} ORDER BY DESC(?s) LIMIT 1"""
    assert shown(valdoria.ask("", as_of="1925", given={"sparql": query})) == ["Aldous Renwick"]
    assert shown(valdoria.ask("", given={"sparql": 'ASK { ?s ?p "service" }'})) == ["false"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"lambda": "lambda a. ("}, "Malformed λ"),
        ({"lambda": 7}, "not a text"),
        ({"entities": [{"words": "x"}]}, "has no IRI"),
        ({"entities": ["a> } #"]}, "has no IRI"),
        ({"entities": ["Valdoria"]}, "has no IRI"),
        ({"sparql": "SELECT {"}, "Malformed SPARQL"),
        ({"sparql": "DROP ALL"}, "Malformed SPARQL"),
        ({"sparql": "CONSTRUCT WHERE { ?s ?p ?o }"}, "only SELECT and ASK"),
        ({"sparql": "ASK { SERVICE <urn:x> { ?s ?p ?o } }"}, "SERVICE"),
        ({"sparql": "ASK { FILTER(1<2)SERVICE?x{?s?p?o}FILTER(2>1) }"}, "SERVICE"),
        ({"sparql": "ASK " + "{" * 100 + "}" * 100}, "limit"),
        ({"linker": []}, "no stage"),
    ],
)
def test_a_fault_is_named(valdoria, given, cause):
    with pytest.raises(InputError, match=cause):
        valdoria.ask(IN_1962, given=given)


def swapped(tmp_path, stage, value):
    code = f"class Mine:\n    def __call__(self, question, steps, kb):\n        return {value}\n"
    (tmp_path / "mine.py").write_text(code)
    (tmp_path / "p.toml").write_text(f'[stages]\n{stage} = "mine.py:Mine"')
    return tempqa.Pipeline(WORLD, as_of=AS_OF, pipeline=tmp_path / "p.toml")


@pytest.mark.parametrize(
    ("stage", "value", "expected"),
    [
        ("lambda", "None", ["Maren Oskel"]),
        ("lambda", "'lambda a. interval(a, \"amber war\")'", ["1939-09-01", "1945-05-08"]),
        ("amr", "'(a / amr-unknown)'", []),
        ("entities", "kb.find('king of ashkar')", []),
        ("relations", "['P39'] * len(steps.entities)", ["Maren Oskel"]),
        (
            "kb-lambda",
            "f'argmin(lambda a. wdt:P39(h, a, <{steps.entities[0].iri}>), '"
            "'lambda a. lambda i. interval(i, h), 0, 1)'",
            ["Aldous Renwick"],
        ),
        ("sparql", "steps.sparql.replace('196', '198')", ["Tobias Quill"]),
        ("confidence", "0.0", []),
        ("confidence", "float(len(kb.select('SELECT ?s { ?s ?p ?o } LIMIT 1')))", ["Maren Oskel"]),
    ],
)
def test_a_stage_is_swapped_by_naming_a_class(tmp_path, stage, value, expected):
    assert shown(swapped(tmp_path, stage, value).ask(IN_1962)) == expected


def test_a_swapped_ranker_picks_the_candidate(tmp_path, valdoria):
    given = {
        "lambda": [valdoria.ask(IN_1962).steps.lambda_.replace("1962", y) for y in ("1962", "1925")]
    }
    ranker = swapped(tmp_path, "rank", "[-c.score for c in steps.candidates]")
    assert shown(valdoria.ask("", given=given)) == ["Maren Oskel"]
    assert shown(ranker.ask("", given=given)) == ["Aldous Renwick"]


@pytest.mark.parametrize(
    ("stage", "value", "cause"),
    [("lambda", "1 / 0", "raised ZeroDivisionError"), ("confidence", "2", "from 0 to 1"),
     ("rank", "'x'", "has to return"), ("lambda", "(", "cannot be made"), ("x", "1", "no stage")],
)  # fmt: skip
def test_a_fault_in_a_swapped_stage_is_named(tmp_path, stage, value, cause):
    with pytest.raises(InputError, match=cause):
        swapped(tmp_path, stage, value).ask(IN_1962)


def test_words_that_are_given_as_one_thing_are_read_as_one(sample):
    given = {"entities": [{"words": "big cheese of France", "iri": "wd:Q191954"}]}
    result = sample.ask("who was the big cheese of France in 1962?", given=given)
    assert [one.label for one in result.answers] == ["Charles de Gaulle"]
