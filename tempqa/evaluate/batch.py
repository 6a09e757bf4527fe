"""Answers a file of questions, writing each row as soon as it is ready."""

import datetime
import json
import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.errors import InputError, KBError
from tempqa.evaluate.formats import question_of
from tempqa.evaluate.records import Record, field, read_records, record_ids
from tempqa.evaluate.workers import in_order
from tempqa.kb.building import Progress
from tempqa.pipeline import Pipeline
from tempqa.result import Result
from tempqa.settings import Settings, load_settings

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


@dataclass(frozen=True)
class Setup:
    """The options that choose a KB and a pipeline. None is a default, or a data set's choice."""

    kb: str | None = None
    as_of: str | None = None
    pipeline: str | None = None
    schema: str | None = None
    weights: str | None = None
    cross_validate: bool = False
    #: The data set's own pipeline. A file changes only the settings that it has.
    base: str = "default"

    def settings(self) -> Settings:
        settings = load_settings(self.pipeline or self.base, self.as_of, self.weights, self.base)
        return replace(settings, cross_validate=settings.cross_validate or self.cross_validate)

    def overrides_dates(self) -> bool:
        """Whether the user has chosen an as-of date, in place of the data set's."""
        return bool(self.as_of) or self.settings().as_of != load_settings(self.base).as_of

    def open(self) -> Pipeline:
        return Pipeline(self.kb, pipeline=self.settings(), schema=self.schema)


class _Row(NamedTuple):
    result: Result
    kb_failed: bool = False


def read_questions(path: Path) -> list[Question]:
    records = read_records(path)
    questions = list(map(_question, record_ids(records), records))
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
    is_kept: bool = True,
    progress: Progress = lambda *_: None,
) -> Counter[str]:
    """Write a row for each question, in order, and return the count of each status.

    With `resume`, the rows already in `out` are kept, except for errors, which are tried again.
    With several `jobs`, `open_pipeline` is pickled and called in each process.
    """
    pipeline = open_pipeline()  # before `out` is touched
    kept = _finished_rows(out) if resume and out.exists() else {}
    _check_same_run(out, kept, questions, pipeline)
    statuses = Counter(str(row.get("status")) for row in kept.values())
    left = [question for question in questions if question.id not in kept]
    failures = 0
    try:
        if kept:
            draft = out.with_name(out.name + ".part")
            draft.write_text("".join(map(_line, kept.values())), encoding="utf-8")
            draft.replace(out)
        opener = open_pipeline if jobs > 1 else lambda: pipeline
        rows = in_order(partial(_answerer, opener), left, jobs)
        with out.open("a" if kept else "w", encoding="utf-8") as file, closing(rows):
            for done, (result, kb_failed) in enumerate(rows, 1):
                file.write(_line(result.to_dict()))
                file.flush()
                statuses[result.status] += 1
                for warning in result.warnings:
                    logging.getLogger("tempqa").warning("Warning: %s", warning)
                progress(f"Asked {done:,} of {len(left):,}", done / len(left))
                failures = failures + 1 if kb_failed else 0
                if failures >= min(_KB_FAILURES, len(left)):
                    raise KBError(f"{result.message} The KB keeps failing.")
    except KBError as error:
        raise KBError(str(error) + " Go on later with --resume." * is_kept) from None
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror or error}.") from None
    return statuses


def _question(id_: str, record: Record) -> Question:
    value = None if record.fault else record.value
    text = value if isinstance(value, str) else question_of(value)
    if text is None:
        return Question(id_, "", record.fault or 'The row has no "question" that is text.')
    if field(value, "table"):
        return Question(id_, text, "The row names a table, and tempqa reads only RDF.")
    return Question(id_, text)


def _answerer(open_pipeline: Callable[[], Pipeline]) -> Callable[[Question], _Row]:
    return partial(_answer, open_pipeline())


def _answer(pipeline: Pipeline, question: Question) -> _Row:
    def failed(message: str) -> Result:
        provenance = pipeline._provenance(question.given)
        return Result(
            question.text, "error", message=message, id=question.id, provenance=provenance
        )

    if question.fault:
        return _Row(failed(question.fault))
    try:
        result = pipeline.ask(
            question.text, given=question.given, as_of=question.as_of, explain=question.explain
        )
        return _Row(replace(result, id=question.id))
    except (InputError, KBError) as error:
        return _Row(failed(str(error)), kb_failed=isinstance(error, KBError))
    except Exception as error:  # a bug that one question meets must not cost the others
        return _Row(failed(f"A bug in tempqa: {error!r}"))


def _line(row: dict[str, Any]) -> str:
    return json.dumps(row) + "\n"


def _finished_rows(out: Path) -> dict[str, dict[str, Any]]:
    records = [record for record in read_records(out) if not record.fault]
    rows = dict(zip(record_ids(records), (record.value for record in records), strict=True))
    if not all(field(row, "status") for row in rows.values()):
        raise InputError(f"{out} was not written by `tempqa run`, so it cannot be resumed.")
    return {id_: row for id_, row in rows.items() if row["status"] != "error"}


def _check_same_run(
    out: Path, kept: Mapping[str, Any], questions: Sequence[Question], pipeline: Pipeline
) -> None:
    for question in (question for question in questions if question.id in kept):
        row, now = kept[question.id], pipeline._provenance(question.given, question.as_of)
        then = {"question": row.get("question"), **(row.get("provenance") or {})}
        wanted = {"question": question.text, **json.loads(json.dumps(asdict(now)))}
        if now.as_of == str(datetime.date.today()):  # a long run may pass midnight
            del wanted["as_of"]
        for name in (name for name in wanted if then.get(name, wanted[name]) != wanted[name]):
            raise InputError(
                f"{out} cannot be resumed: for the id {question.id} its {name} is "
                f"{then[name]!r}, and this run's is {wanted[name]!r}."
            )
