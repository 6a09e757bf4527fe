"""Answers a file of questions, writing each row as soon as it is ready."""

import json
import multiprocessing
import signal
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.errors import InputError, KBError
from tempqa.evaluate.records import Record, field, read_records, record_id
from tempqa.pipeline import Pipeline
from tempqa.result import Result

_KB_FAILURES = 3  # in a row, after which the run stops


class Question(NamedTuple):
    """A question, and nothing of its gold."""

    id: str
    text: str
    fault: str | None = None


class _Row(NamedTuple):
    result: Result
    kb_failed: bool = False


def read_questions(path: Path) -> list[Question]:
    questions = [_question(record) for record in read_records(path)]
    if not questions:
        raise InputError(f"{path} has no questions.")
    return questions


def run_questions(
    questions: Sequence[Question],
    out: Path,
    open_pipeline: Callable[[], Pipeline],
    *,
    jobs: int = 1,
    resume: bool = False,
    progress: Callable[[str, float | None], None] = lambda *_: None,
) -> Counter[str]:
    """Write a row for each question, in order, and return the count of each status.

    With `resume`, the rows already in `out` are kept, except for errors, which are tried again.
    With several `jobs`, `open_pipeline` is pickled and called in each process.
    """
    pipeline = open_pipeline()  # before `out` is touched
    kept = _finished_rows(out) if resume and out.exists() else {}
    statuses = Counter(str(row.get("status")) for row in kept.values())
    left = [question for question in questions if question.id not in kept]
    failures = 0
    try:
        if kept:
            draft = out.with_name(out.name + ".part")
            draft.write_text("".join(map(_line, kept.values())), encoding="utf-8")
            draft.replace(out)
        rows = (
            (_answer(pipeline, q) for q in left)
            if jobs == 1
            else _in_parallel(left, open_pipeline, jobs)
        )
        with out.open("a" if kept else "w", encoding="utf-8") as file, closing(rows):
            for done, (result, kb_failed) in enumerate(rows, 1):
                file.write(_line(result.to_dict()))
                file.flush()
                statuses[result.status] += 1
                progress(f"Asked {done:,} of {len(left):,}", done / len(left))
                failures = failures + 1 if kb_failed else 0
                if failures >= min(_KB_FAILURES, len(left)):
                    raise KBError(
                        f"{result.message} The KB keeps failing; go on later with --resume."
                    )
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror or error}.") from None
    return statuses


def _question(record: Record) -> Question:
    value = record.value
    # Complex-CronQuestions has ids in place of names in its "question".
    text = (
        value
        if isinstance(value, str)
        else field(value, "paraphrases", "question", "text", "utterance")
    )
    text = text[0] if isinstance(text, list) and text else text
    if not isinstance(text, str):
        return Question(
            record_id(record), "", record.fault or 'The row has no "question" that is text.'
        )
    if field(value, "table"):
        return Question(
            record_id(record), text, "The row names a table, and tempqa reads only RDF."
        )
    return Question(record_id(record), text)


def _answer(pipeline: Pipeline, question: Question) -> _Row:
    def failed(message: str) -> Result:
        return Result(question.text, "error", message=message, id=question.id)

    if question.fault:
        return _Row(failed(question.fault))
    try:
        return _Row(replace(pipeline.ask(question.text), id=question.id))
    except (InputError, KBError) as error:
        return _Row(failed(str(error)), kb_failed=isinstance(error, KBError))
    except Exception as error:  # a bug that one question meets must not cost the others
        return _Row(failed(f"A bug in tempqa: {error!r}"))


def _line(row: dict[str, Any]) -> str:
    return json.dumps(row) + "\n"


def _finished_rows(out: Path) -> dict[str, dict[str, Any]]:
    rows = {record_id(r): r.value for r in read_records(out) if not r.fault}
    if not all(field(row, "status") for row in rows.values()):
        raise InputError(f"{out} was not written by `tempqa run`, so it cannot be resumed.")
    return {id_: row for id_, row in rows.items() if row["status"] != "error"}


_worker: list[Pipeline] = []


def _start_worker(open_pipeline: Callable[[], Pipeline]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it
    _worker.append(open_pipeline())


def _answer_in_worker(question: Question) -> _Row:
    return _answer(_worker[0], question)


def _in_parallel(
    questions: Sequence[Question], open_pipeline: Callable[[], Pipeline], jobs: int
) -> Generator[_Row, None, None]:
    context = multiprocessing.get_context("spawn")  # an open store does not survive a fork
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (open_pipeline,))
    try:
        yield from pool.map(_answer_in_worker, questions)
    except BrokenExecutor:
        raise KBError("A worker process died. Go on with --resume.") from None
    finally:
        pool.shutdown(cancel_futures=True)
