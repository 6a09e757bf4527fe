"""Answers a file of questions, writing each row as soon as it is ready."""

import datetime
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.api.asking import Pipeline, provenance_of
from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError, KBError, LimitError
from tempqa.common.files import cannot_write
from tempqa.common.workers import in_order
from tempqa.evaluation.questions.formats import question_of, table_of
from tempqa.evaluation.questions.records import Record, read_records, record_ids
from tempqa.evaluation.running.contents import contents_checksum
from tempqa.evaluation.running.pipelines import Opener, Pipelines
from tempqa.evaluation.running.row_file import RowFile, row_file
from tempqa.kb.opening import or_default
from tempqa.read.tables.sources import Grid
from tempqa.result.records import Provenance, Result
from tempqa.store.folder import Progress

_KB_FAILURES = 3  # in a row, after which the run stops


class Question(NamedTuple):
    """A question, and of its gold only what the user has asked to feed in."""

    id: str
    text: str
    fault: str | None = None
    #: Values that stand in for stages' own.
    given: Mapping[str, Any] | None = None
    #: The day on which it was asked, if that is to be its "now".
    as_of: str | None = None
    explain: bool = False
    #: Its own KB, in place of the batch's.
    table: Path | Grid | None = None


_DEFAULTS = Setup()


class _Row(NamedTuple):
    result: Result
    kb_failed: bool = False


def read_questions(path: Path) -> list[Question]:
    records = read_records(path)
    questions = list(map(partial(_question, path.parent), record_ids(records), records))
    if not questions:
        raise InputError(f"{path} has no questions.")
    return questions


def run_questions(
    questions: Sequence[Question],
    out: Path,
    open_pipeline: Opener,
    setup: Setup = _DEFAULTS,
    *,
    jobs: int = 1,
    resume: bool = False,
    force: bool = False,
    is_kept: bool = True,
    progress: Progress = lambda *_: None,
) -> Counter[str]:
    """Write a row for each question, in order, and return the count of each status.

    With `resume`, the rows already in `out` are kept, except for errors, which are tried again.
    With several `jobs`, `open_pipeline` is pickled and called in each process.
    """
    needs_kb = not have_own_tables(questions)
    pipelines, recorder = Pipelines(open_pipeline, needs_kb=needs_kb), _Recorder(setup)
    afresh = partial(Pipelines, open_pipeline, needs_kb=needs_kb)
    answerer = partial(_answerer, afresh if jobs > 1 else lambda: pipelines)
    with row_file(out, resume=resume, force=force) as file:
        _check_same_run(file, questions, pipelines.common, recorder)
        statuses = Counter(str(row.get("status")) for row in file.kept.values())
        left = [question for question in questions if question.id not in file.kept]
        as_it_was = f" {out} is as it was." if file.is_rerun else ""
        go_on = " Go on later with --resume." if is_kept else ""
        try:
            with closing(in_order(answerer, left, jobs)) as rows:
                for question, result in _until_the_kb_fails(left, rows, progress):
                    provenance = recorder.recorded(result.provenance, question)
                    file.add(result.to_dict() | {"provenance": provenance})
                    statuses[result.status] += 1
            file.finish()
        except KBError as error:
            raise KBError(f"{error}{as_it_was}{go_on}") from None
        except OSError as error:
            raise InputError(
                cannot_write(out, error) + as_it_was + (go_on if statuses else "")
            ) from None
    return statuses


def _until_the_kb_fails(
    questions: Sequence[Question], rows: Iterable[_Row], progress: Progress
) -> Iterator[tuple[Question, Result]]:
    """It also passes on the rows' warnings."""
    warn, failures, warned = logging.getLogger("tempqa").warning, 0, 0
    for done, (question, (result, kb_failed)) in enumerate(zip(questions, rows, strict=True), 1):
        yield question, result
        if question.table:  # hundreds of tables would bury the rest
            warned += bool(result.warnings)
        else:
            for warning in result.warnings:
                warn("Warning: %s", warning)
        progress(f"Asked {done:,} of {len(questions):,}", done / len(questions))
        failures = failures + 1 if kb_failed else 0
        if failures >= min(_KB_FAILURES, len(questions)):
            raise KBError(f"{result.message} The KB keeps failing.")
    if warned:
        warn('Answers from tables whose rows have "warnings": %d.', warned)


def have_own_tables(questions: Sequence[Question]) -> bool:
    """Whether the batch's KB would be asked nothing."""
    return any(q.table for q in questions) and all(q.table or q.fault for q in questions)


def _question(folder: Path, id_: str, record: Record) -> Question:
    value = None if record.fault else record.value
    text = value if isinstance(value, str) else question_of(value)
    if text is None:
        return Question(id_, "", record.fault or 'The row has no "question" that is text.')
    try:
        return Question(id_, text, table=table_of(value, folder))
    except InputError as error:
        return Question(id_, text, str(error))


def _answerer(open_pipelines: Callable[[], Pipelines]) -> Callable[[Question], _Row]:
    return partial(_answer, open_pipelines())


def _answer(pipelines: Pipelines, question: Question) -> _Row:
    def failed(message: str) -> Result:
        provenance = _provenance(pipelines.common, question)
        return Result(
            question.text, "error", message=message, id=question.id, provenance=provenance
        )

    if question.fault:
        return _Row(failed(question.fault))
    try:
        result = pipelines.of(question.table).ask(
            question.text, given=question.given, as_of=question.as_of, explain=question.explain
        )
        return _Row(replace(result, id=question.id))
    except (InputError, KBError) as error:
        is_the_questions = isinstance(error, InputError | LimitError) or bool(question.table)
        return _Row(failed(str(error)), kb_failed=not is_the_questions)
    except Exception as error:  # a bug that one question meets must not cost the others
        return _Row(failed(f"A bug in tempqa: {error!r}"))


def _provenance(common: Pipeline, question: Question, as_of: str | None = None) -> Provenance:
    """Without opening the question's table."""
    provenance, table = provenance_of(common, question.given, as_of), question.table
    if not table:
        return provenance
    return replace(
        provenance, kb=table.name if isinstance(table, Grid) else str(table), schema="table"
    )


class _Recorder:
    """Adds to a row's provenance what else --resume must not mix."""

    def __init__(self, setup: Setup) -> None:
        self._table, self._checksum = setup.table, cache(contents_checksum)
        kb, schema = setup.kb or or_default(None), setup.schema and str(setup.schema)
        self._kb = contents_checksum(str(kb), schema or None)
        self._docs = contents_checksum(str(setup.docs)) if setup.docs else ""

    def recorded(self, provenance: Provenance | None, question: Question) -> dict[str, Any] | None:
        if provenance is None:
            return None
        options = asdict(self._table) if provenance.schema == "table" else {}
        options["encoding"] = self._table.encoding
        options["kb_checksum"] = self._checksum(question.table) if question.table else self._kb
        options["docs_checksum"] = self._docs
        return asdict(provenance) | {name: value or "" for name, value in options.items()}


def _check_same_run(
    file: RowFile, questions: Sequence[Question], pipeline: Pipeline, recorder: _Recorder
) -> None:
    for question in (question for question in questions if question.id in file.kept):
        row, now = file.kept[question.id], _provenance(pipeline, question, question.as_of)
        then = {"question": row.get("question"), **(row.get("provenance") or {})}
        recorded = json.loads(json.dumps(recorder.recorded(now, question)))
        wanted = {"question": question.text, **recorded}
        if now.as_of == str(datetime.date.today()):  # a long run may pass midnight
            del wanted["as_of"]
        for name in (name for name in wanted if then.get(name, wanted[name]) != wanted[name]):
            changed = {"kb_checksum": now.kb, "docs_checksum": now.docs}.get(name)
            cause = f"its {name} is {then[name]!r}, and this run's is {wanted[name]!r}"
            cause = f"{changed} has changed since it was asked" if changed else cause
            raise InputError(
                f"{file.current} cannot be resumed: for the id {question.id} {cause}. "
                "Without --resume, every question is asked again."
            )
