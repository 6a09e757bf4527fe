"""What earlier releases wrote must go on working. The files in tests/stores/ are never rebuilt."""

import json
import zipfile

import pytest
from support import AS_OF, ROOT, invoke, rows, shown, write_rows

import tempqa

FORMAT_1 = ROOT / "tests/stores/format-1"
QUESTIONS = FORMAT_1 / "sources/questions.jsonl"
ANSWERS = {
    "wikidata": {
        "who was mayor of Elmsby in 1992?": "Ada Okafor",
        "who was mayor of Elmsby after Ada Okafor?": "Rolf Amesbury",
        "when was Rolf Amesbruy born?": "1950",
    },
    "joined": {
        "who was mayor of Elmsby in 1992?": "Ada Okafor",
        "who was chair when Ada Okafor was born?": "Rolf Amesbury",
        "when was Ada Okafro born?": "1961-04-02",
    },
    "documents": {
        "Who was harbour master in 2005?": "harbour.md#3",
        "When was Rolf Amesberry harbour master?": "harbour.md#3",
    },
}


def unpacked(name, folder):
    with zipfile.ZipFile(FORMAT_1 / f"{name}.zip") as archive:
        archive.extractall(folder / "store")
    return folder / "store"


@pytest.mark.parametrize("name", ANSWERS)
def test_a_store_of_format_1_answers(tmp_path, name):
    (settings := tmp_path / "words.toml").write_text('encoder = "none"')
    store = unpacked(name, tmp_path)
    pipeline = tempqa.Pipeline(store, as_of=AS_OF, pipeline=settings)
    found = {question: shown(pipeline.ask(question)) for question in ANSWERS[name]}
    assert found == {question: [answer] for question, answer in ANSWERS[name].items()}
    assert invoke("info", store)[0] == 0


def test_weights_of_format_1_answer(tmp_path):
    store, weights = unpacked("wikidata", tmp_path), FORMAT_1 / "weights.json"
    result = tempqa.ask("who was mayor of Elmsby in 1992?", store, weights=weights)
    assert shown(result) == ["Ada Okafor"]
    assert "weights.json@" in result.provenance.weights


def test_rows_of_format_1_are_scored():
    assert json.loads(invoke("score", QUESTIONS, FORMAT_1 / "run.jsonl", "--json")[1])["f1"] == 1


def test_rows_of_format_1_are_resumed(tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked("wikidata", tmp_path).parent)
    # A run is resumed only with the version, weights and pipeline that began it.
    today = tempqa.ask("who was mayor?", "store").to_dict()["provenance"]
    same = {key: today[key] for key in ("version", "weights", "pipeline")}
    old = [row | {"provenance": row["provenance"] | same} for row in rows(FORMAT_1 / "run.jsonl")]
    out = write_rows(tmp_path / "run.jsonl", old[:2])
    invoke("run", QUESTIONS, "--kb", "store", "--as-of", AS_OF, "--out", out, "--resume")
    assert rows(out)[:2] == old[:2]
    assert len(rows(out)) == len(old)
