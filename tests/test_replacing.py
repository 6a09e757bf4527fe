"""A command replaces only what it would itself have written, unless it is forced."""

import json
import shutil

import pytest
from support import ROOT, WORLD, cases, cli, invoke, rows, shown, world, write_rows

import tempqa
from tempqa import InputError
from tempqa.api.setup import Setup
from tempqa.evaluation.running.batch import Question, run_questions

QUESTION = "who was president of valdoria in 1962"
LEADERS = "President,From,To\nAda Finch,1950,1965\nRolf Ames,1965,1970\n"
OTHERS_FILES = {
    "notes": "My notes\n",
    "gold": '{"id": "1", "question": "who?", "answers": ["Ada"], "status": "checked"}\n',
    "page": "<!doctype html><title>My report</title>",
    "qald": '{"dataset": {"id": "x"}, "questions": []}',
}
COMMANDS = {
    "run --out": ("run", "q.jsonl", "--kb", WORLD, "--out", "gold.json"),
    "run --resume": ("run", "q.jsonl", "--kb", WORLD, "--out", "gold.json", "--resume"),
    "eval --out": ("eval", "q.jsonl", "--kb", WORLD, "--out", "gold.json"),
    "eval --report": ("eval", "q.jsonl", "--kb", WORLD, "--report", "gold.json"),
    "eval --qald": ("eval", "q.jsonl", "--kb", WORLD, "--qald", "."),
    "score --qald": ("score", "q.jsonl", "q.jsonl", "--qald", "."),
    "train --out": ("train", "many.jsonl", "--kb", WORLD, "--out", "gold.json", "--folds", 2),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "q.jsonl", [{"question": QUESTION, "answers": ["Maren Oskel"]}])
    return tmp_path


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_of_somebody_elses_is_refused(folder, name):
    write_rows(folder / "many.jsonl", cases("wikidata")[:30])
    for text in OTHERS_FILES.values():
        (target := folder / "gold.json").write_text(text)
        with pytest.raises(InputError, match="--force"):
            invoke(*COMMANDS[name])
        assert target.read_text() == text
    assert invoke(*COMMANDS[name], "--force")[0] == 0 and target.read_text() != text
    assert invoke(*COMMANDS[name])[0] == 0  # now it is the command's own


def test_rows_that_a_user_has_added_to_are_hers(folder):
    invoke(*COMMANDS["run --out"])
    (row,) = rows(out := folder / "gold.json")
    for text in (json.dumps(row | {"verdict": "right"}), f"{json.dumps(row)}\nMy remark"):
        out.write_text(text)
        with pytest.raises(InputError, match="--force"):
            invoke(*COMMANDS["run --resume"])


def test_the_other_files_of_an_ablation_are_checked_first(folder):
    write_rows(folder / "q.jsonl", [{"question": QUESTION, "answers": ["A"], "sparql": "ASK {}"}])
    (folder / "out.sparql.jsonl").write_text("My notes")
    done = cli("eval", "q.jsonl", "--gold", "all", "--out", "out.jsonl")
    assert done.returncode == 2 and "--force" in done.stderr and not (folder / "out.jsonl").exists()


def test_a_document_of_the_kb_is_refused_and_an_input_even_with_force(folder):
    shutil.copytree(ROOT / "tests/documents/valdoria", "docs")
    with pytest.raises(InputError, match="--force"):
        invoke("run", "q.jsonl", "--kb", "docs", "--out", "docs/history.md")
    with pytest.raises(InputError, match="an input"):
        invoke("run", "q.jsonl", "--out", "q.jsonl", "--force")


def test_a_load_drops_no_other_source(folder):
    (folder / "data").mkdir()
    (first := folder / "data/a.csv").write_text(LEADERS)
    (second := folder / "data/b.csv").write_text("Mayor,From,To\nBo Renn,1960,1970\n")
    tempqa.load(first, "kb")
    for other in (second, world("plain"), ROOT / "tests/documents/valdoria"):
        with pytest.raises(InputError, match=r"loaded from a\.csv.*--force"):
            tempqa.load(other, "kb")
    first.write_text(LEADERS.replace("Ada Finch", "Eva Finch"))
    for same_or_more in ("data/../data/a.csv", [second, first], "data"):
        tempqa.load(same_or_more, "kb")
        assert shown(tempqa.ask("who was president in 1962", "kb")) == ["Eva Finch"]
    assert invoke("load", WORLD, "--into", "kb", "--force")[0] == 0
    assert shown(tempqa.ask(QUESTION, "kb")) == ["Maren Oskel"]


def test_a_store_that_was_moved_is_still_refreshed_and_names_no_folder(folder):
    (folder / "private").mkdir()
    (folder / "private/a.csv").write_text(LEADERS)
    tempqa.load("private/a.csv", "private/kb")
    assert "private" not in next(folder.rglob("sources.json")).read_text()
    (folder / "private").rename("moved")
    tempqa.load("moved/a.csv", "moved/kb")
    (folder / "moved/kb").rename("kb")
    assert tempqa.load("moved/a.csv", "kb").names


def test_a_store_with_no_record_of_its_sources_is_kept(folder):
    tempqa.load(WORLD, "kb")
    next(folder.rglob("sources.json")).unlink()
    with pytest.raises(InputError, match="does not say what it was loaded from"):
        tempqa.load(world("plain"), "kb")
    assert shown(tempqa.ask(QUESTION, "kb")) == ["Maren Oskel"]


def test_a_pull_and_a_load_do_not_drop_each_other(folder, wikidata):
    wikidata()
    invoke("pull", "q.jsonl", "--into", "kb")
    with pytest.raises(InputError, match="--force"):
        tempqa.load(WORLD, "kb")
    tempqa.load(WORLD, "kb", force=True)
    with pytest.raises(InputError, match="--force"):
        invoke("pull", "q.jsonl", "--into", "kb")
    assert invoke("pull", "q.jsonl", "--into", "kb", "--force")[0] == 0


def run(out, text, valdoria, **options):
    questions = [Question(str(n), text) for n in range(5)]
    return run_questions(questions, out, lambda: valdoria, Setup(), **options)


def test_an_interrupted_rerun_leaves_the_earlier_rows_and_can_be_resumed(tmp_path, valdoria):
    def interrupt(_, share):
        if share > 0.3:
            raise KeyboardInterrupt

    run(out := tmp_path / "out.jsonl", QUESTION, valdoria)
    earlier, other, asked = out.read_bytes(), "when did marco tessaly die", []
    with pytest.raises(KeyboardInterrupt):
        run(out, other, valdoria, progress=interrupt)
    assert out.read_bytes() == earlier
    run(out, other, valdoria, resume=True, progress=lambda *told: asked.append(told))
    assert [row["question"] for row in rows(out)] == [other] * 5 and len(asked) == 3
    assert list(tmp_path.iterdir()) == [out]


def test_a_second_run_into_the_same_file_is_refused(folder, valdoria):
    seconds = []

    def start_another(*_):
        seconds[:] = seconds or [cli("run", "q.jsonl", "--out", "out.jsonl", "--force")]

    run(folder / "out.jsonl", QUESTION, valdoria, progress=start_another)
    assert seconds[0].returncode == 2 and "Another run" in seconds[0].stderr
    assert [row["id"] for row in rows(folder / "out.jsonl")] == list("01234")


@pytest.mark.parametrize("kind", ["file", "store", "own table", "documents", "docs"])
def test_a_run_is_not_resumed_on_a_kb_that_has_changed(folder, kind):
    (folder / "texts").mkdir()
    (folder / "words.toml").write_text('encoder = "none"')

    def write(name):
        (folder / "t.csv").write_text(LEADERS.replace("Ada", name))
        (folder / "texts/a.md").write_text(f"In 1962 the president was {name} Finch.")
        if kind == "store":
            tempqa.load("t.csv", "kb")

    if kind == "own table":
        write_rows(folder / "q.jsonl", [{"question": QUESTION, "table": "t.csv"}])
    kbs = {"file": "t.csv", "store": "kb", "documents": "texts"}
    command = ["run", "q.jsonl", "--out", "out.jsonl", "--resume", "--pipeline", "words.toml"]
    command += ["--docs", "texts"] if kind == "docs" else ["--kb", kbs.get(kind, "sample")]
    write("Ada")
    assert invoke(*command)[0] == invoke(*command)[0] == 0
    write("Eva")
    with pytest.raises(InputError, match="has changed since"):
        invoke(*command)
