"""Python as a notebook's user expects it, and CSV."""

import csv
import subprocess
import sys
from functools import partial

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from support import AS_OF, ROOT, cli, invoke, write_rows

import tempqa

FRANCE = "who was president of France in 1962?"
GOLD = [
    {"id": "a", "question": FRANCE, "answers": ["Q2042"]},
    {"id": "b", "question": "when was Zorb born?", "answers": ["1961-08-04"]},
    {"id": "c", "question": '=HYPERLINK("x")', "answers": ["-5", "@home"]},
]


@pytest.fixture(scope="module")
def sample():
    return tempqa.Pipeline("sample", as_of=AS_OF)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert all(name in shown for name in ("Mitterrand", "Steven Spielberg", "Bo Marsh"))


def test_many_questions_go_on_past_a_bad_one(sample, capsys):
    results = sample.ask_many(pd.Series({"x": FRANCE, "y": None, "z": "who led Zorbland?"}))
    assert "3/3" in capsys.readouterr().err
    frame = results.to_frame()
    assert list(frame["id"]) == ["x", "y", "z"] and frame["answers"][0] == ["Charles de Gaulle"]
    assert list(frame["status"]) == ["answered", "error", "no_answer"]
    assert repr(results) == "<Results: 1 answered, 1 error, 1 no_answer>"
    with pytest.raises(tempqa.InputError, match="a list"):
        sample.ask_many(FRANCE)


def test_a_result_is_short_and_a_frame(sample):
    result = sample.ask("who were the presidents of the United States?")
    assert len(repr(result)) < 300 and "more" in repr(result)
    assert len(result.to_frame()) >= len(result.answers) > 5
    assert sample.ask("who led Zorbland?").to_frame().empty


def test_pandas_is_optional():
    code = (
        "import sys, tempqa; sys.modules['pandas'] = None; tempqa.ask('who led France?').to_frame()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "InputError: to_frame() needs pandas" in done.stderr


TERMS = pd.DataFrame(
    {
        "CEO": ["Ada Quill", "Bo Marsh", "Cy Lund"],
        "From": [2001, 2008, 2016],
        "To": [2008, 2016, None],
        "Margin": [1.125, 2.25, 0.1 + 0.2],
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        TERMS,
        TERMS.set_index("CEO"),
        TERMS.convert_dtypes().iloc[::-1],
        TERMS.assign(
            From=pd.to_datetime(["2001-02-03 10:00", "2008-01-01 00:00", "2016-01-01 00:00"])
        ),
    ],
)
def test_a_dataframe_is_a_kb(frame):
    pipeline = tempqa.Pipeline(frame, as_of=AS_OF)
    questions = ["who was CEO in 2010?", "who is the current CEO?", "what is the total margin?"]
    answers = pipeline.ask_many(questions, progress=False).to_frame()["answers"]
    assert list(answers) == [["Bo Marsh"], ["Cy Lund"], ["3.675"]]


def test_a_dataframe_of_events_is_a_log():
    events = [("Oman", "visit", "Peru", "2005-01-02"), ("Chad", "visit", "Peru", "2006-01-02")]
    frame = pd.DataFrame(events, columns=["subject", "relation", "object", "date"])
    result = tempqa.ask("who visited Peru in 2006?", frame)
    assert result.provenance.schema == "events" and result.answers[0].label == "Chad"


def nicknames(question, steps, kb, means):
    return [{"words": "Zorb", "iri": kb.find(means)[0].iri}] if "Zorb" in question else None


def test_an_evaluation_with_a_stage_of_ones_own():
    plain = tempqa.evaluate(pd.DataFrame(GOLD), "sample", ids=["a", "b"], progress=False)
    assert plain.hits_at_1 == 0.5 and len(repr(plain)) < 100
    assert list(plain.to_frame()["lost_at"].fillna("")) == ["", "entities"]
    stages = {"entities": partial(nicknames, means="Barack Obama")}
    swapped = tempqa.evaluate(GOLD[:2], "sample", stages=stages, progress=False)
    assert swapped.f1 == 1 and swapped.report["provenance"]["pipeline"].endswith("+entities")


@pytest.mark.parametrize("stages", [{"linker": print}, {"entities": "mine.py:X"}, {"rank": dict}])
def test_a_stage_that_is_none_is_refused(stages):
    with pytest.raises(tempqa.InputError, match="stage"):
        tempqa.Pipeline(stages=stages)


def test_a_pipeline_file_gives_a_stage_its_arguments(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        '[stages.entities]\ncall = "test_notebook:nicknames"\nmeans = "Barack Obama"'
    )
    assert tempqa.ask("when was Zorb born?", pipeline=file).answers[0].value == "1961-08-04"


def test_a_supplied_query_has_no_confidence(sample):
    result = sample.ask("", given={"sparql": "SELECT ?x { wd:Q76 wdt:P26 ?x }"})
    assert result.answers and result.confidence is None and result._repr_html_()


def test_csv_keeps_text_as_text(tmp_path):
    gold, out = write_rows(tmp_path / "gold.jsonl", GOLD), tmp_path / "out.csv"
    invoke("run", gold, "--out", out)
    first, _, last = read_csv(out)
    assert first["answers"] == "Charles de Gaulle" and "1959-01-08" in first["evidence"]
    assert last["question"] == '\'=HYPERLINK("x")'
    invoke("eval", gold, "--kb", "sample", "--csv", out)
    assert [row["gold"] for row in read_csv(out)] == ["Q2042", "1961-08-04", "'-5; @home"]
    (own := tmp_path / "own.csv").write_text("name,age\n")
    assert cli("run", gold, "--csv", own).returncode == 2 and own.read_text() == "name,age\n"


def test_a_stages_errors_are_listed_and_exported(tmp_path):
    gold, out = write_rows(tmp_path / "gold.jsonl", GOLD[:2]), tmp_path / "out.csv"
    _, text = invoke("eval", gold, "--kb", "sample", "--lost-at", "entities", "--csv", out)
    assert "Zorb" in text and [row["id"] for row in read_csv(out)] == ["b"]
    assert "Zorb" not in invoke("eval", gold, "--kb", "sample", "--lost-at", "lambda")[1]
    assert "entities" in cli("eval", gold, "--lost-at", "linker").stderr


def test_an_index_of_years_is_kept_and_a_float32_reads_as_written():
    frame = pd.DataFrame(
        {"Rainfall": [0.1, 0.7, float("inf")]}, [1990, 1991, 1992], dtype="float32"
    )
    assert tempqa.ask("what was the rainfall in 1991?", frame).answers[0].label == "0.7"
