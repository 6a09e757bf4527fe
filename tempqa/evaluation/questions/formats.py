"""Each benchmark's own fields, read as one kind of example."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.common.errors import InputError
from tempqa.evaluation.questions.records import check_ids, field, read_records, record_ids
from tempqa.evaluation.questions.temporal import is_temporal
from tempqa.evaluation.scores.matching import (
    DateRule,
    Guess,
    Overlap,
    overlap,
    overlap_of_paragraphs,
)
from tempqa.read.tables.sources import Grid

_SLIPS = {"overpal": "overlap"}  # in TempQA-WD's signals
_PARAGRAPH = re.compile(r".+#[0-9]+")  # a file's name may have a # too


@dataclass(frozen=True)
class Example:
    """A question with its gold. Only its id and its text reach the stages unasked."""

    id: str
    question: str
    answers: tuple[str, ...]
    #: The values that it is counted under, for "category", "signal", "type" and "tag".
    groups: Mapping[str, tuple[str, ...]]
    #: The gold of each stage that has any, as `--given` takes it.
    steps: Mapping[str, Any]
    as_of: str | None = None
    #: Its answers on Freebase, as names, if it has those too.
    freebase_answers: tuple[str, ...] | None = None
    #: The KB for this question, if it has its own.
    table: Path | Grid | None = None
    #: On documents, "FILE#N" of each paragraph that is right; none, if it is unanswerable.
    #: `answers` are then spans. None: it is not a question on documents.
    paragraphs: tuple[str, ...] | None = None
    #: Whether it is about time, by its own labels, its gold query or its words.
    is_temporal: bool = True

    @property
    def gold(self) -> tuple[str, ...]:
        """What an answer's value is held against."""
        return self.answers if self.paragraphs is None else self.paragraphs

    def overlap(self, guesses: Sequence[Guess], rule: DateRule) -> Overlap:
        """`rule` is the data set's. Answers from a table or from documents have their own."""
        if self.paragraphs is not None:
            return overlap_of_paragraphs(self.paragraphs, guesses)
        return overlap(self.answers, guesses, "cells" if self.table else rule)


class Format(NamedTuple):
    name: str
    #: A field that only this format's rows have.
    sign: str
    answers: Callable[[Any], list[str] | None]
    pipeline: str = "default"
    dates: DateRule = "timestamp"


def question_of(row: Any) -> str | None:
    # Complex-CronQuestions has ids in place of names in its "question".
    text = field(row, "paraphrases", "question", "text", "utterance", "ques")
    if isinstance(text, list):  # QALD has one for each language
        english = (field(one, "string") for one in text if field(one, "language") == "en")
        text = next(english, None) or next((one for one in text if isinstance(one, str)), None)
    paraphrase = field(row, "paraphrased_question")  # LC-QuAD 2.0 may have only that
    if isinstance(paraphrase, str) and len(str(text).split()) < 2:
        return paraphrase
    return text if isinstance(text, str) else None


def table_of(row: Any, folder: Path) -> Path | Grid | None:
    table = field(row, "table")
    if not table or isinstance(table, Grid):
        return table or None
    if not isinstance(table, str):
        raise InputError('A row\'s "table" must be the path of a file.')
    return folder / table


def example_of(id_: str, row: Any, answers: list[str], table: Path | Grid | None = None) -> Example:
    groups = {
        "category": _labels(field(row, "category")),
        "signal": _labels(field(row, "temporal_signal", "temporal signal", "signal")),
        "type": _labels(
            field(row, "type", "temporal question type", "qtype", "answertype", "complexitytype")
        ),
        "tag": _labels(field(row, "tags")),
    }
    on_freebase = field(row, "freebase_answers")
    return Example(
        id_,
        question_of(row) or "",
        tuple(answers),
        {name: values for name, values in groups.items() if values},
        steps_of(row),
        field(row, "question creation date"),
        tuple(map(text_of, on_freebase)) if isinstance(on_freebase, list) else None,
        table,
        paragraphs_of(id_, row),
        is_temporal(question_of(row) or "", row, steps_of(row).get("sparql")),
    )


def paragraphs_of(id_: str, row: Any) -> tuple[str, ...] | None:
    if (listed := field(row, "paragraphs")) is None:
        return None
    if not isinstance(listed, list) or not all(
        isinstance(one, str) and _PARAGRAPH.fullmatch(one) for one in listed
    ):
        raise InputError(f'The "paragraphs" of the id {id_!r} must be a list, as ["FILE#3"].')
    return tuple(dict.fromkeys(listed))


def steps_of(row: Any) -> dict[str, Any]:
    steps = {
        "amr": field(row, "amr"),
        "lambda": field(row, "lambda"),
        "entities": field(row, "entities") or _mintaka_entities(row),
        "relations": field(row, "relations"),
        "kb-lambda": field(row, "lambda_kbspecific", "kb_lambda", "kb-lambda"),
        "sparql": field(row, "sparql", "sparql_wikidata") or field(field(row, "query"), "sparql"),
    }
    return {stage: value for stage, value in steps.items() if value}


def text_of(answer: Any) -> str:
    if isinstance(answer, dict):
        return str(field(answer, "value", "wikidataqid", "answerargument", "label"))
    if isinstance(answer, list):
        return f"({', '.join(map(text_of, answer))})"
    return str(answer).lower() if isinstance(answer, bool) else str(answer).strip()


def _labels(value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    plain = (str(one).strip(" :").lower() for one in values if one)
    return tuple(dict.fromkeys(_SLIPS.get(label, label) for label in plain))


def _listed(row: Any) -> list[str] | None:
    answers = field(row, "answers", "answer")
    if answers is None and (field(row, "paragraphs") is not None or has_only_a_query(row)):
        return []
    return list(map(text_of, answers)) if isinstance(answers, list) else None


def has_only_a_query(row: Any) -> bool:
    return field(row, "answers", "answer", "results") is None and "sparql" in steps_of(row)


def _mintaka_answers(row: Any) -> list[str] | None:
    """Its words stand in for an answer that has no entity."""
    answer = field(row, "answer")
    if (count := field(answer, "answernum")) is not None:  # its `answer` lists what was counted
        return [text_of(count)]
    values = field(answer, "answer") or [field(answer, "mention")]
    if not isinstance(answer, dict) or not isinstance(values, list):
        return None
    return [text_of(field(one, "name") or one) for one in values if one is not None]


def _mintaka_entities(row: Any) -> list[dict[str, Any]]:
    listed = field(row, "questionentity")
    named = (one for one in (listed if isinstance(listed, list) else ()) if field(one, "name"))
    own = (one for one in named if field(one, "entitytype") == "entity")
    return [{"words": field(one, "mention"), "iri": field(one, "name")} for one in own]


def _bindings(row: Any) -> list[str] | None:
    """WikiWebQuestions keeps them for its dev split only."""
    results = field(row, "results")
    if not isinstance(results, list):
        return [text_of(results)] if isinstance(results, bool) else _listed(row)
    solutions = (one.values() if isinstance(one, dict) else [one] for one in results)
    return list(dict.fromkeys(text_of(value) for solution in solutions for value in solution))


def _bound_values(row: Any) -> list[str] | None:
    """As GERBIL reads them: the value of every variable in every row."""
    results = field(row, "answers")
    if not isinstance(results, list):
        return None
    found = [text_of(truth) for one in results if (truth := field(one, "boolean")) is not None]
    for bindings in (field(field(one, "results"), "bindings") for one in results):
        for solution in bindings if isinstance(bindings, list) else ():
            found += map(text_of, solution.values()) if isinstance(solution, dict) else ()
    return found


_QALD = Format("QALD JSON", "", _bound_values)
_PLAIN = Format("JSON Lines", "", _listed)
_BENCHMARKS = (
    Format("TempQA-WD", "TEXT", _listed, "tempqa-wd"),
    Format("TimeQuestions", "Temporal signal", _listed, "timequestions", "year-if-1-january"),
    Format("Complex-CronQuestions", "uniq_id", _listed, "complex-cronquestions", "year"),
    Format("MultiTQ", "quid", _listed),
    Format("SciTabQA", "ques", _listed),
    Format("WikiTableQuestions", "targetValue", _listed),
    Format("Mintaka", "complexityType", _mintaka_answers, dates="year-if-1-january"),
    Format("LC-QuAD 2.0", "sparql_wikidata", _listed),
    Format("WikiWebQuestions", "utterance", _bindings),
)
_TIQ = Format("TIQ", "", _listed, "timequestions", "year-if-1-january")


def format_of(rows: Iterable[Any]) -> Format:
    first = next((row for row in rows if isinstance(row, dict)), {})
    answers = field(first, "answers")
    has_results = isinstance(answers, list) and any(field(a, "head") is not None for a in answers)
    if has_results or isinstance(field(first, "question"), list):
        return _QALD
    if field(first, "data source") == _TIQ.name:  # it is laid out as TimeQuestions is
        return _TIQ
    return next((one for one in _BENCHMARKS if one.sign in first), _PLAIN)


def read_answered(path: Path) -> tuple[Format, list[tuple[str, Any, list[str]]]]:
    """The format of a file of gold or predictions, and the id, row and answers of each record."""
    records = read_records(path)
    ids, layout = record_ids(records), format_of(record.value for record in records)
    rows = []
    for id_, (number, row, fault) in zip(ids, records, strict=True):
        if fault:
            raise InputError(f"{path}: {fault}")
        if (answers := layout.answers(row)) is None:
            raise InputError(f'{path}: record {number} has no list of "answers".')
        rows.append((id_, row, answers))
    check_ids(path, ids)
    return layout, rows
