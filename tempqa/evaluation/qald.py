"""Gold and predictions as two QALD JSON files, for upload to GERBIL."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.common.files import read_text, write_text
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.running.runs import Prediction, Run
from tempqa.evaluation.scores.matching import as_strings
from tempqa.kb.engines.foreign import declared
from tempqa.kb.wikidata.vocabulary import PREFIXES

FILES = ("gold.json", "predictions.json")

_KEYS = {"id", "answertype", "question", "query", "answers"}
_ANSWER_TYPES = {
    "boolean": r"true|false",
    "resource": r"(?:https?|urn):\S+",
    "date": r"-?\d+-\d\d-\d\dT00:00:00Z",
    "number": r"[+-]?\d+(?:\.\d+)?",
    "string": r"(?s:.*)",
}


def export_qald(dataset: Dataset, run: Run, folder: Path) -> None:
    """Both have every question, under the same id. GERBIL's loader fails on fields of our own."""
    gold, predicted = [], []
    for example in dataset.examples:
        own = run.get(example.id, Prediction())
        answers, guesses = as_strings(example.gold, own.answers)
        gold.append(
            qald_question(example.id, example.question, answers, example.steps.get("sparql"))
        )
        predicted.append(
            qald_question(example.id, example.question, guesses, own.steps.get("sparql"))
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    for name, questions in zip(FILES, (gold, predicted), strict=True):
        table = {"dataset": {"id": dataset.path.name.partition(".")[0]}, "questions": questions}
        write_text(folder / name, json.dumps(table, indent=1))


def is_export(path: Path) -> bool:
    """The format has no room for a mark of ours, but nobody else lays it out just so."""
    with suppress(InputError, ValueError, RecursionError, LookupError, TypeError):
        table = json.loads(text := read_text(path, "utf-8"))
        keys = {key for question in table["questions"] for key in question}
        return keys <= _KEYS and text == json.dumps(table, indent=1)
    return False


def qald_question(id_: str, text: str, values: Sequence[str], sparql: Any) -> dict[str, Any]:
    kind = _type_of(values[0]) if values else None
    result: dict[str, Any] = {"head": {}, "boolean": values[:1] == ["true"]}
    if kind != "boolean":
        terms = (
            {"type": "uri" if _type_of(value) == "resource" else "literal", "value": value}
            for value in values
        )
        result = {
            "head": {"vars": ["answer"]},
            "results": {"bindings": [{"answer": t} for t in terms]},
        }
    return {
        "id": id_,
        **({"answertype": kind} if kind else {}),
        "question": [{"language": "en", "string": text}],
        "query": {"sparql": declared(sparql, PREFIXES)} if isinstance(sparql, str) else {},
        "answers": [result],
    }


def _type_of(value: str) -> str:
    return next(kind for kind, pattern in _ANSWER_TYPES.items() if re.fullmatch(pattern, value))
