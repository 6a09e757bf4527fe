"""Scores answers by TempQA-WD's recipe."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from statistics import fmean
from typing import Any

from tempqa.errors import InputError
from tempqa.evaluate.records import check_ids, field, read_records, record_id
from tempqa.temporal import Date

_TIMESTAMP = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)T[\d:.]+Z?", re.ASCII)
_WIKIDATA_ID = re.compile(r"(?:wd:|https?://www\.wikidata\.org/entity/)?(Q\d+)")


@dataclass(frozen=True)
class Prediction:
    value: str
    label: str = ""


@dataclass(frozen=True)
class Score:
    macro_precision: float
    macro_recall: float
    f1: float
    #: Questions that were scored; those among them with an answer, and with no row at all.
    questions: int
    answered: int
    missing: int
    #: Questions that were skipped because their gold is empty.
    skipped: int


def score(
    gold: Mapping[str, Sequence[str]], predicted: Mapping[str, Sequence[Prediction]]
) -> Score:
    """Empty gold is skipped, an empty prediction has precision 0, and F1 is that of the means."""
    scored = {id_: set(answers) for id_, answers in gold.items() if answers}
    if not scored:
        raise InputError("No question has a gold answer.")
    precisions, recalls = [], []
    for id_, answers in scored.items():
        given = set(predicted.get(id_, ()))
        pairs = [(answer, guess) for answer in answers for guess in given if matches(answer, guess)]
        precisions.append(len({guess for _, guess in pairs}) / len(given) if given else 0.0)
        recalls.append(len({answer for answer, _ in pairs}) / len(answers))
    precision, recall = fmean(precisions), fmean(recalls)
    return Score(
        precision,
        recall,
        2 * precision * recall / (precision + recall) if precision + recall else 0.0,
        questions=len(scored),
        answered=sum(bool(predicted.get(id_)) for id_ in scored),
        missing=sum(id_ not in predicted for id_ in scored),
        skipped=len(gold) - len(scored),
    )


def matches(gold: str, guess: Prediction) -> bool:
    if entity := _WIKIDATA_ID.fullmatch(gold):
        other = _WIKIDATA_ID.fullmatch(guess.value)
        return other is not None and other[1] == entity[1]
    # A timestamp has no precision, so it matches any date that it falls within.
    if stamp := _TIMESTAMP.fullmatch(gold):
        with suppress(ValueError):
            date = Date.parse(guess.value.partition("T")[0])
            year, month, day = map(int, stamp.groups())
            return date.first <= (year, month or 1, day or 1) <= date.last
    with suppress(InvalidOperation):
        return Decimal(gold) == Decimal(guess.value)
    return _plain(gold) in (_plain(guess.value), _plain(guess.label))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def score_files(gold_path: Path, predictions_path: Path) -> Score:
    gold = {id_: [p.value for p in found] for id_, found in _answers(gold_path).items()}
    predicted = _answers(predictions_path)
    if not gold.keys() & predicted.keys():
        raise InputError(f"{gold_path} and {predictions_path} have no question id in common.")
    return score(gold, predicted)


def _answers(path: Path) -> dict[str, list[Prediction]]:
    records = read_records(path)
    found = {}
    for record in records:
        answers = field(record.value, "answers")
        if record.fault:
            raise InputError(f"{path}: {record.fault}")
        if not isinstance(answers, list):
            raise InputError(f'{path}: record {record.number} has no list of "answers".')
        found[record_id(record)] = [_prediction(answer) for answer in answers]
    check_ids(path, [record_id(record) for record in records])
    return found


def _prediction(answer: Any) -> Prediction:
    if isinstance(answer, dict):
        return Prediction(str(answer.get("value", "")), str(answer.get("label", "")))
    return Prediction(str(answer).lower() if isinstance(answer, bool) else str(answer).strip())
