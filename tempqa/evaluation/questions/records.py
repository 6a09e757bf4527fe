"""Reads a file of records: a JSON array, JSON Lines, lines of text, or a benchmark's layout."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.common.errors import InputError
from tempqa.common.files import read_text
from tempqa.evaluation.questions.scitabqa import is_scitabqa, scitabqa_rows
from tempqa.evaluation.questions.wtq import is_wtq, wtq_rows


class Record(NamedTuple):
    #: Its line, or its place in the array, from 1.
    number: int
    #: A JSON value, or a line of text.
    value: Any = None
    fault: str | None = None


def read_records(path: Path) -> list[Record]:
    """A broken line is a record with a fault, so that the others can still be used."""
    text = read_text(path)
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if is_wtq(text):
        return [
            Record(n, row, None if row else f"Line {n} has too few columns.")
            for n, row in wtq_rows(path, text)
        ]
    if text.lstrip().startswith("[") and suffix != ".txt":
        try:
            values = json.loads(text)
        except (ValueError, RecursionError) as error:
            if suffix != ".jsonl":
                raise InputError(f"{path} is not valid JSON: {error}.") from None
        else:
            rows = scitabqa_rows(path, values) if is_scitabqa(values) else values
            return [Record(n, value) for n, value in enumerate(rows, 1)]
    if text.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            if isinstance(questions := field(json.loads(text), "questions"), list):
                return [Record(n, value) for n, value in enumerate(questions, 1)]
    if suffix in (".csv", ".tsv", ".xlsx", ".xls"):
        raise InputError(f"{path} is a table. Give JSON Lines, or one question on each line.")
    is_json = sum(line.startswith("{") for _, line in lines) * 2 > len(lines)
    if suffix not in (".json", ".jsonl") and not is_json:
        return [Record(n, line) for n, line in lines]
    records = [_json_line(n, line) for n, line in lines]
    if records and not any(isinstance(record.value, dict) for record in records):
        raise InputError(
            f"{path} is not valid JSON: give an array, QALD JSON, or an object on each line."
        )
    return records


def field(value: Any, *names: str) -> Any:
    """The first of these fields that a record has, in any case of letters."""
    if not isinstance(value, dict):
        return None
    lowered = {key.lower(): item for key, item in value.items()}
    return next((lowered[name] for name in names if lowered.get(name) is not None), None)


def record_ids(records: Iterable[Record]) -> list[str]:
    """Complex-CronQuestions has one uniq_id for several wordings. They become 7, 7#2, 7#3."""
    ids, seen = [], Counter[str]()
    for record in records:
        if (own := field(record.value, "id", "quid", "uid")) is not None:
            ids.append(str(own))
        elif (shared := field(record.value, "uniq_id")) is not None:
            seen[id_ := str(shared)] += 1
            ids.append(id_ if seen[id_] == 1 else f"{id_}#{seen[id_]}")
        else:
            ids.append(f"line {record.number}" if record.fault else str(record.number))
    return ids


def check_ids(path: Path, ids: list[str]) -> None:
    seen = set()
    for id_ in ids:
        if id_ in seen:
            raise InputError(f"{path} has the id {id_!r} twice.")
        seen.add(id_)


def _json_line(number: int, line: str) -> Record:
    try:
        return Record(number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return Record(
            number, line, fault=f"Line {number} is not valid JSON: {getattr(error, 'msg', error)}."
        )
