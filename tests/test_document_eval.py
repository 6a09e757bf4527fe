"""Data sets on documents: their gold, ResPubliQA's measures, BM25, and the commands for them."""

import json
import shutil
import subprocess
import sys
import tarfile

import pytest
from support import cli, rows, shared, write_rows

from tempqa.api.opening import open_source
from tempqa.cli.reports import changes, compared_on_documents, scores
from tempqa.common.errors import InputError
from tempqa.evaluation.questions.datasets import load_dataset
from tempqa.evaluation.running.runs import read_run
from tempqa.evaluation.scores.baseline import baseline_on
from tempqa.evaluation.scores.bm25 import best_texts
from tempqa.evaluation.scores.scoring import difference, score

TOWN = (
    "The harbour of Port Selm was built by Ada Brook in 1902.",
    "The lighthouse was painted red, so that ships could see it in the snow.",
    "Maren Oskel founded the library in 1931.",
)


def asked(id_, question, *numbers, **more):
    paragraphs = [f"town.txt#{number}" for number in numbers]
    return {"id": id_, "question": question, "paragraphs": paragraphs, **more}


GOLD = [
    asked("a#1", "Who built the harbour of Port Selm?", 1, answers=["Ada Brook"], tags=["who"]),
    asked("a#2", "Why was the lighthouse painted red?", 2, tags=["why"]),
    asked("a#3", "When did Maren Oskel found the library?", 3, answers=["1931"]),
    asked("a#4", "Which zebra won the <b>marathon</b>?", tags=["none"]),
]


def row(id_, given=None, withheld=None, *, label="", shown=(), kb="gone", **more):
    def listed(number):
        return [{"kind": "paragraph", "value": f"town.txt#{number}", "label": label}] * bool(number)

    return {
        "id": id_,
        "status": "answered" if given else "declined" if withheld else "no_answer",
        "answers": listed(given),
        "withheld": listed(withheld),
        "steps": {"candidates": [{"gloss": f"town.txt#{number}: text"} for number in shown]},
        "provenance": {"kb": str(kb), "schema": "documents"},
        **more,
    }


@pytest.fixture
def scored(tmp_path):
    def scored(gold, predictions):
        dataset = load_dataset(write_rows(tmp_path / "gold.jsonl", gold))
        return score(dataset, read_run(write_rows(tmp_path / "run.jsonl", predictions)))

    return scored


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "set/docs"
    folder.mkdir(parents=True)
    (folder / "town.txt").write_text("\n\n".join(TOWN), encoding="utf-8")
    return folder


@pytest.fixture
def gold(tmp_path):
    return write_rows(tmp_path / "questions.jsonl", GOLD)


def test_spans_are_kept_as_written(tmp_path):
    spans, warnings = ["2 September 1945", "02/09/1945"], []
    lines = [asked("1", "When?", 1, answers=spans), {**asked("2", "?"), "paragraphs": ["C#.md#2"]}]
    dataset = load_dataset(write_rows(tmp_path / "q.jsonl", lines), None, warnings.append)
    assert dataset.has_paragraphs and not warnings
    assert [(e.paragraphs, e.answers) for e in dataset.examples] == [
        (("town.txt#1",), tuple(spans)),
        (("C#.md#2",), ()),
    ]


@pytest.mark.parametrize("paragraphs", ["town.txt#1", ["town.txt"], [3], None])
def test_bad_gold_names_its_row(tmp_path, paragraphs):
    lines = [GOLD[0], {"id": "odd", "question": "?", "answers": [], "paragraphs": paragraphs}]
    with pytest.raises(InputError, match="the id 'odd'"):
        load_dataset(write_rows(tmp_path / "q.jsonl", lines))


def test_ids_may_have_hashes_and_commas(tmp_path):
    ids = ["/wiki/A#P1#0", "/wiki/A#P1#1", "/wiki/B,_C#P2#0"]
    path = write_rows(tmp_path / "q.jsonl", [asked(id_, "?", 1) for id_ in ids])
    (listed := tmp_path / "ids.txt").write_text("# some\n" + "\n".join(ids[1:]))
    for option, wanted in ((ids[2], ids[2:]), (",".join(ids[:2]), ids[:2]), (str(listed), ids[1:])):
        assert [example.id for example in load_dataset(path, option).examples] == wanted
    with pytest.raises(InputError, match="lacks 1 of the ids"):
        load_dataset(path, "/wiki/A#P9#0")


@pytest.mark.parametrize(
    ("counts", "c_at_1"), [((260, 84, 20, 100, 36), 0.68), ((186, 221, 0, 0, 93), 0.44)]
)
def test_c_at_1_is_the_campaigns(scored, counts, c_at_1):
    kinds = ((1, None), (2, None), (None, 1), (None, 2), (None, None))
    each = [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]
    report = scored(
        [*(asked(str(at), "?", 1, 3) for at in range(500)), asked("none", "?")],
        [row(str(at), *kind) for at, kind in enumerate(each)],
    )
    own, accuracy = report["documents"], pytest.approx(counts[0] / 500)
    assert round(own["c_at_1"], 2) == round(report["c_at_1"], 2) == c_at_1
    assert own["intervals"]["c_at_1"][0] < c_at_1 < own["intervals"]["c_at_1"][1]
    assert tuple(own["counts"].values()) == counts
    assert own["accuracy_with_withheld"] == (counts[0] + counts[2]) / 500
    assert [own["accuracy"], *map(report.get, ("macro_precision", "macro_recall", "f1"))] == [
        accuracy
    ] * 4


def test_an_error_is_no_way_to_decline(scored):
    lines = [row("0", 1), row("1", None, 1), row("2"), row("3", status="error")]
    report = scored([asked(str(at), "?") for at in range(5)], lines)
    assert report["documents"]["unanswerable"] == {"questions": 5, "unanswered": 2, "share": 0.4}
    assert report["documents"]["c_at_1"] is None
    assert "0.400 (2 of 5)" in "\n".join(scores(report, False))


def test_spans_count_where_the_paragraph_is_right(scored):
    spans = ["Brook", "the engineer Ada Brook"]
    report = scored(
        [*(asked(id_, "?", 1, answers=spans) for id_ in "abc"), asked("d", "?", 1)],
        [row("a", 1, label="brook."), row("b", 1, label="Ada Brook"), row("c", 2), row("d", 1)],
    )
    assert report["documents"]["spans"] == {
        "questions": 2,
        "exact_match": 0.5,
        "token_f1": pytest.approx(0.9),
    }


@pytest.mark.parametrize(
    ("own", "stage"),
    [
        (row("1", 12, shown=(12, 10)), "retrieval"),
        (row("1"), "retrieval"),
        (row("1", 2, shown=(2, 1)), "ranking"),
        (row("1", None, 2, shown=(2, 1)), "ranking"),
        (row("1", None, 1, shown=(1, 2)), "declining"),
        ({"id": "1", "answers": ["town.txt#2"]}, "unknown"),
    ],
)
def test_blame(scored, own, stage):
    assert scored([asked("1", "?", 1)], [own])["lost_by_stage"] == {stage: 1}


def test_predictions_may_be_laid_out_as_the_gold(scored):
    own = scored(GOLD, GOLD)["documents"]
    assert (own["c_at_1"], own["spans"]["exact_match"], own["unanswerable"]["share"]) == (1, 1, 1)
    assert own["why_no_bm25"] == "The rows name no KB."


def test_score_runs_bm25_on_the_kb_that_the_rows_name(scored, docs):
    report = scored(GOLD, [row("a#1", 1, kb=docs), row("a#2", 3, kb=docs), row("a#3", kb=docs)])
    own, text = report["documents"], "\n".join(scores(report, False))
    assert (own["bm25_accuracy"], own["above_bm25"]) == (1, pytest.approx(4 / 9 - 1))
    assert own["breakdown"]["tag"]["who"]["c_at_1"] == 1
    assert (report["lost"][0]["bm25"], report["lost"][0]["gold_text"]) == ("town.txt#2", TOWN[1])
    assert "-0.556" in text and "By tag" in text and "GERBIL" not in text and "λ" not in text


def test_score_says_why_it_has_no_baseline(scored, docs):
    cases = {
        "cannot be found": [row("a#1", 1, kb="http://127.0.0.1:1/sparql")],
        "several KBs": [row("a#1", 1, kb=docs), row("a#2", 1)],
        "has changed since the run": [row("a#1", 9, kb=docs)],
        "holds no documents": [row("a#1", provenance={"kb": "sample", "schema": "wikidata"})],
    }
    for why, lines in cases.items():
        report = scored(GOLD, lines)
        assert report["documents"]["bm25_accuracy"] is None
        assert why in "\n".join(scores(report, False))


def test_gold_that_the_kb_lacks_is_named(scored, docs, caplog):
    report = scored(
        [GOLD[0], asked("far", "?", 7)], [row(id_, 1, kb=docs) for id_ in ("a#1", "far")]
    )
    assert report["lost_by_stage"] == {"the KB lacks it": 1}
    assert "lacks 1 of the 2 gold" in caplog.text and "ends with town.txt#3" in caplog.text
    scored(GOLD, [{"id": "a#1", "answers": ["docs/town.txt#1"]}])
    assert "No answer is in a file of the gold" in caplog.text


def test_diff_prefers_no_answer_to_a_wrong_one(tmp_path, gold):
    before = [row("a#1", 1), row("a#2", 1, shown=(1, 2)), row("a#3", 1), row("a#4", 1)]
    after = [row("a#1", None, 1), row("a#2", None, 1), row("a#3", 2), row("a#4")]
    runs = (read_run(write_rows(tmp_path / "run.jsonl", lines)) for lines in (before, after))
    report = difference(load_dataset(gold), *runs)
    assert [[(one["id"], one["stage"]) for one in report[side]] for side in ("won", "lost")] == [
        [("a#2", "ranking"), ("a#4", "declining")],
        [("a#1", "declining")],
    ]
    assert "c@1" in list(changes(report))[1]


def test_bm25_never_abstains():
    assert best_texts(["a cat", "dogs", "dogs"], ["dog?", "the", "zebra"], "english") == [1, 0, 0]
    assert best_texts(["a", "?"], ["dog"], "romanian") == [0]


@pytest.mark.parametrize(
    ("name", "right", "answerable"),
    [
        ("obliqa/obliqa", 1645, 2788),
        ("spoken-squad/spoken-wer23", 1840, 2915),
        ("squad2/squad2", 1137, 1408),
        ("timeqa/timeqa", 127, 975),
        ("xquad/xquad-de", 582, 632),
        ("xquad/xquad-en", 585, 632),
        ("xquad/xquad-es", 587, 632),
        ("xquad/xquad-ro", 599, 632),
    ],
)
def test_bm25_on_the_public_sets(tmp_path, name, right, answerable):
    with tarfile.open(shared(f"text/{name}-plain.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    dataset = load_dataset(path := next(tmp_path.rglob("questions.jsonl")))
    baseline = baseline_on(dataset, open_source(path.with_name("docs")))
    marks = [baseline.choices[e.id] in e.gold for e in dataset.examples if e.gold]
    assert (sum(marks), len(marks), baseline.warnings) == (right, answerable, ())


def test_only_the_baseline_imports_bm25s(tmp_path, gold):
    run = write_rows(tmp_path / "run.jsonl", [row("a#1", 1)])
    command = [sys.executable, "-X", "importtime", "-m", "tempqa", "score", gold, run]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert " bm25s" not in done.stderr and "passages.collection" not in done.stderr


def test_eval_and_score_agree(tmp_path, gold, docs):
    out, page = tmp_path / "rows.jsonl", tmp_path / "report.html"
    done = cli("eval", gold, "--kb", docs, "--out", out, "--report", page, "--json")
    own = json.loads(done.stdout)["documents"]
    assert (own["bm25_accuracy"], own["accuracy_with_withheld"]) == (1, 1)
    assert own["unanswerable"]["share"] == 1 and len(rows(out)) == 4
    assert json.loads(cli("score", gold, out, "--json").stdout)["documents"] == own
    html = page.read_text(encoding="utf-8")
    assert "Plain BM25" in html and TOWN[1] in html and "rightly unanswered" in html
    assert "GERBIL" not in html and "<b>marathon" not in html


def test_eval_refuses_before_it_runs(tmp_path, gold, docs):
    cases = {
        "which is docs/town.txt there": ["--kb", docs.parent],
        "sample holds no documents": ["--kb", "sample"],
        "Paragraphs have one rule": ["--kb", docs, "--exact"],
    }
    for why, options in cases.items():
        done = cli("eval", gold, *options, "--out", tmp_path / "rows.jsonl")
        assert done.returncode == 2 and why in done.stderr
        assert not (tmp_path / "rows.jsonl").exists()


def test_compare(tmp_path, gold, docs):
    other = shutil.copytree(docs, tmp_path / "other")
    (other / "town.txt").write_text("\n\n".join([*TOWN[:2], "It rained."]), encoding="utf-8")
    report = json.loads(cli("compare", gold, "--kb", docs, "--kb", other, "--json").stdout)
    assert [own["documents"]["bm25_accuracy"] for own in report["scores"]] == [1, 2 / 3]
    assert compared_on_documents(report["scores"])[0][0] == "c@1 (95% interval)"
    (lack,) = report["questions"][2]["disagreements"]
    assert (lack["answer"], lack["lacking_in"]) == ("1931 (town.txt#3)", str(other))
    assert cli("compare", gold, "--kb", docs, "--kb", "sample").returncode == 2
    assert (
        "town.txt#3" in cli("compare", GOLD[2]["question"], "--kb", docs, "--kb", "sample").stdout
    )
