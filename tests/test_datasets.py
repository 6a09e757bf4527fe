"""Data sets in their own formats, lists of ids, and downloads."""

import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import ROOT, shared, write_rows

import tempqa
from tempqa import InputError
from tempqa.evaluation.questions.datasets import load_dataset, read_ids


def test_tempqa_wd_dev():
    dataset = load_dataset(shared("questions/tempqa-wd/dev.json"))
    examples = dataset.examples
    assert (dataset.format.pipeline, len(examples)) == ("tempqa-wd", 175)
    assert sum(not example.answers for example in examples) == 19
    assert {s for e in examples for s in e.groups["signal"]} == {
        *("overlap", "before", "after", "ordinal", "no signal")
    }
    assert all(len(example.steps) == 6 for example in examples)


def test_timequestions():
    dataset = load_dataset(shared("questions/timequestions/dev.json.gz"), "9713")
    (example,) = dataset.examples
    assert (example.answers, example.as_of) == (("Q14213",), "2019-01-23")
    assert dataset.format.dates == "year-if-1-january"


def test_complex_cronquestions_has_several_wordings_for_one_id():
    path = shared("questions/complex-cronquestions/valid.json.gz")
    first, second = load_dataset(path, "18250").examples
    assert (first.id, second.id, first.answers) == ("18250", "18250#2", ("1924",))
    assert "Q" not in first.question
    covered = f"{shared('wikidata/dev-coverage.json')}#complex-cronquestions"
    assert len(load_dataset(path, covered).examples) == 841


def test_a_real_qald_file():
    path = ROOT.parent / "shared/services/samples/qald-10-excerpt.json"
    if not path.exists():
        pytest.skip("../shared/services is absent")
    first = load_dataset(path).examples[0]
    assert (first.id, first.answers) == ("0", ("http://www.wikidata.org/entity/Q42299",))
    assert first.question.startswith("After whom") and "SELECT" in first.steps["sparql"]


def test_qalds_ways_to_write_an_answer(tmp_path):
    results = [
        {"head": {}, "boolean": False},
        {"head": {}, "results": {"bindings": [{"a": {"value": "1"}, "b": {"value": "2"}}]}},
        {"head": {}, "results": {"bindings": [{}]}},
        {"head": {}, "results": {}},
    ]
    text = [{"language": "de", "string": "Wer?"}, {"language": "en", "string": "Who?"}]
    questions = [{"id": n, "question": text, "answers": [r]} for n, r in enumerate(results)]
    (tmp_path / "q.json").write_text(json.dumps({"questions": questions}, indent=2))
    examples = load_dataset(tmp_path / "q.json").examples
    assert [example.answers for example in examples] == [("false",), ("1", "2"), (), ()]
    assert examples[0].question == "Who?"


@pytest.mark.parametrize(
    ("rows", "ids", "cause"),
    [
        ([{"id": 1, "question": "x"}], None, "no list of"),
        ([{"id": 1, "answers": []}] * 2, None, "twice"),
        ([{"id": 1, "answers": []}], "1,2", "lacks 1 of the ids"),
        ([{"id": 1, "answers": []}], "ids.txt", "no file of ids"),
    ],
)
def test_faults_are_named(tmp_path, rows, ids, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(write_rows(tmp_path / "gold.jsonl", rows), ids)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("\ufeffid\r\n1\r\n\r\n7\r\n", ""),
        ("# covered, by the snapshot\n1, 7", ""),
        ("My list\nnote;ID\ngood;1\nbad;7", ""),
        ('[1, "7"]', ""),
        ('{"a": {"b": [1, 7]}}', "#a/b"),
    ],
)
def test_ids_as_people_list_them(tmp_path, text, keys):
    (tmp_path / "ids").write_text(text, encoding="utf-8")
    assert read_ids(f"{tmp_path / 'ids'}{keys}") == ["1", "7"]


def test_a_day_in_another_spelling_is_that_day(tmp_path):
    days = ["2 September 1945", "Sep 2, 1945", "2.9.1945", "1945/09/02", "2-Sep-1945"]
    others = ["02/09/1945", "12 Monkeys 1995", "September 1945"]
    path, warnings = write_rows(tmp_path / "g.jsonl", [{"answers": days + others}]), []
    (example,) = load_dataset(path, warn=warnings.append).examples
    assert list(example.answers) == ["1945-09-02"] * len(days) + others
    assert len(warnings) == 1 and "ambiguous" in warnings[0]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (served := tmp_path / "served").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("TEMPQA_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield served
    server.shutdown()
    server.server_close()


def test_a_download_is_checked_and_kept(mirror):
    (mirror / "dev.json").write_bytes(shared("questions/tempqa-wd/dev.json").read_bytes())
    kept = load_dataset("tempqa-wd-dev").path
    kept.write_text("[]")  # a damaged copy is fetched again
    assert len(load_dataset("tempqa-wd-dev").examples) == 175
    (mirror / "dev.json").unlink()
    assert len(load_dataset("tempqa-wd").examples) == 175


def test_a_download_that_fails_keeps_nothing(mirror, tmp_path):
    with pytest.raises(InputError, match="HTTP 404"):
        load_dataset("tempqa-wd-dev")
    (mirror / "dev.json").write_text('[{"ID": "1", "TEXT": "x", "ANSWERS": []}]')
    with pytest.raises(InputError, match="checksum"):
        load_dataset("tempqa-wd-dev")
    assert not (tmp_path / "cache").exists()


def test_the_test_split_needs_no_annotations_and_warns_that_it_is_unchecked(mirror):
    row = {
        "ID": "1",
        "TEXT": "x",
        "ANSWERS": ["(-0043-03-15T00:00:00Z, wd:Q1)"],
        "SPARQL": "ASK {}",
    }
    (mirror / "test.json").write_text(json.dumps([row]))
    warnings = []
    (example,) = load_dataset("tempqa-wd-test", warn=warnings.append).examples
    assert list(example.steps) == ["sparql"]
    assert "No checksum" in warnings[0]


def mintaka(id_, question, kind, values, mention=""):
    answer = {"answerType": kind, "answer": values, "mention": mention}
    return {"id": id_, "question": question, "answer": answer, "complexityType": "generic"}


BORN = "SELECT ?x { wd:Q76 wdt:P569 ?x }"
DIRECTED = "SELECT ?x ?xLabel { ?f rdfs:label 'Jaws'@en ; wdt:P57 ?x . ?x rdfs:label ?xLabel }"
GENERAL_SETS = {
    "Mintaka": [
        mintaka("a", "When was Barack Obama born?", "date", ["1961-08-04"]),
        mintaka("b", "Who directed Jaws?", "entity", None, "Steven Spielberg"),
        mintaka("c", "Who was US president in 2010?", "entity", [{"name": "Q76", "label": "B"}]),
    ],
    "LC-QuAD 2.0": [
        {
            "uid": 1,
            "question": "n/a",
            "paraphrased_question": "When was Barack Obama born?",
            "sparql_wikidata": BORN,
        },
        {
            "uid": 2,
            "question": "Who directed Jaws?",
            "paraphrased_question": [],
            "sparql_wikidata": DIRECTED,
        },
        {"uid": 3, "question": "When did it rain?", "sparql_wikidata": "SELECT ?x {"},
    ],
    "WikiWebQuestions": [
        {"id": "a", "utterance": "what is barack obama's date of birth?", "sparql": BORN},
        {
            "id": "b",
            "utterance": "who directed jaws?",
            "sparql": "ASK {}",
            "results": [{"x": {"type": "literal", "value": "Steven Spielberg"}}],
        },
    ],
}


@pytest.mark.parametrize("name", GENERAL_SETS)
def test_general_benchmarks_and_their_temporal_part(tmp_path, name):
    whole = tempqa.evaluate(GENERAL_SETS[name], "sample", progress=False)
    assert (whole.report["format"], whole.f1) == (name, 1)
    part = tempqa.evaluate(GENERAL_SETS[name], "sample", temporal=True, progress=False)
    assert part.report["questions"] == whole.report["questions"] - 1 > 0


def test_queries_without_answers_need_a_kb():
    with pytest.raises(InputError, match="--kb"):
        tempqa.evaluate(GENERAL_SETS["LC-QuAD 2.0"])


@pytest.mark.parametrize(
    ("file", "name", "count"),
    [
        ("mintaka/mintaka_dev.json.gz", "Mintaka", 1992),
        ("wikiwebquestions/dev.json", "WikiWebQuestions", 409),
        ("tiq/dev.json.gz", "TIQ", 2000),
    ],
)
def test_the_general_benchmarks_own_files(file, name, count):
    dataset = load_dataset(shared(f"questions/{file}"))
    assert (dataset.format.name, len(dataset.examples)) == (name, count)
    assert sum(bool(example.answers) for example in dataset.examples) > 0.9 * count
