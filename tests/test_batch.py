import gzip
import json

import pytest
from support import AS_OF, WORLD, rows

from tempqa import InputError, KBError, Pipeline
from tempqa.evaluation.running.batch import Question, read_questions, run_questions

TEXT = "who was zoë márquez-lindt married to in 2010?"
LINE = json.dumps({"id": 1, "question": TEXT}, ensure_ascii=False)
FILES = {
    "plain.jsonl": LINE.encode(),
    "bom.jsonl": f"{LINE}\r\n\r\n".encode("utf-8-sig"),
    "notepad.txt": TEXT.encode("utf-16"),
    "latin.txt": TEXT.encode("cp1252"),
    "benchmark.json": json.dumps([{"ID": "1", "TEXT": TEXT, "ANSWERS": ["x"]}], indent=1).encode(),
    "packed.json.gz": gzip.compress(json.dumps([{"Id": 1, "Question": TEXT}]).encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert read_questions(tmp_path / name) == [Question("1", TEXT)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl", b"", "no questions"),
        ("a.json", b"[{", "not valid JSON"),
        ("a.txt", b"\0\1", "not a text"),
    ],
)
def test_a_file_that_has_no_questions_is_refused(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_questions(tmp_path / name)


def test_a_bad_question_costs_only_its_row(tmp_path, valdoria):
    lines = ["{broken", '{"id": "e", "question": ""}', '{"id": "n", "question": 5}', LINE]
    (tmp_path / "q.jsonl").write_text("\n".join(lines), encoding="utf-8")
    run_questions(read_questions(tmp_path / "q.jsonl"), tmp_path / "out", lambda: valdoria)
    found = [(row["id"], row["status"]) for row in rows(tmp_path / "out")]
    assert found == [("line 1", "error"), ("e", "error"), ("n", "error"), ("1", "answered")]


def test_rows_are_written_as_they_finish_and_a_failing_kb_can_be_resumed(tmp_path, valdoria):
    out, written = tmp_path / "out.jsonl", []

    class Failing:
        _provenance = valdoria._provenance

        def ask(self, text, **_):
            written.append(len(rows(out)) if out.exists() else 0)
            if len(written) > 2:
                raise KBError("The disk is gone.")
            return valdoria.ask(text)

    questions = [Question(str(number), TEXT) for number in range(8)]
    with pytest.raises(KBError, match="--resume"):
        run_questions(questions, out, Failing)
    assert written == [0, 1, 2, 3, 4]
    kept = rows(out)[:2]
    assert run_questions(questions, out, lambda: valdoria, resume=True) == {"answered": 8}
    assert rows(out)[:2] == kept
    assert [row["id"] for row in rows(out)] == list("01234567")


def test_another_runs_rows_are_not_resumed(tmp_path, valdoria):
    out, questions = tmp_path / "out.jsonl", [Question("1", TEXT)]
    run_questions(questions, out, lambda: valdoria)
    written = out.read_text()
    others = [
        (questions, Pipeline("sample", as_of=AS_OF), "kb"),
        (questions, Pipeline(WORLD, as_of="1990"), "as_of"),
        ([Question("1", "who?")], valdoria, "question"),
        ([Question("1", TEXT, given={"entities": []})], valdoria, "given"),
    ]
    for asked, pipeline, differs in others:
        with pytest.raises(InputError, match=f"its {differs} is"):
            run_questions(asked, out, lambda pipeline=pipeline: pipeline, resume=True)
    assert out.read_text() == written
