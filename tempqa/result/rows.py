"""Results as flat rows, for a spreadsheet or a DataFrame."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tempqa.common.errors import InputError
from tempqa.common.files import read_opening

if TYPE_CHECKING:
    from pandas import DataFrame

Row = Mapping[str, Any]

_OF_A_FACT = ("subject", "relation", "object", "start", "end", "source")
FACT_COLUMNS = (*_OF_A_FACT, "end_inferred", "subject_iri", "relation_iri", "object_iri")
ANSWER_COLUMNS = ("answer", "kind", "value", "certain", *_OF_A_FACT, "anchor")
RESULT_COLUMNS = (
    "id",
    "question",
    "status",
    "answers",
    "values",
    "withheld",
    "confidence",
    "message",
    "evidence",
    "lambda",
    "kb_lambda",
    "sparql",
    "read_by",
    "seconds",
)
SCORED_COLUMNS = (*RESULT_COLUMNS, "gold", "f1", "hit_at_1", "lost_at", "why")

_FACTS_SHOWN = 3
#: A spreadsheet would run it, unless it is a plain number.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def its_row(subject: str, source: str | None) -> str:
    """Where a reader finds a fact of a table or a log, unless its subject says so."""
    file, is_a_row, number = (source or "").rpartition("#row=")
    is_said = subject.startswith(f"row {number}")
    return f" ({file}, row {number})" if is_a_row and not is_said else ""


def row_of_result(result: Row) -> dict[str, Any]:
    answers, steps = result.get("answers") or [], result.get("steps") or {}
    facts = [fact for answer in answers for fact in answer["evidence"]][:_FACTS_SHOWN]
    said = (
        " | ".join(filter(None, (fact[name] for name in _OF_A_FACT[:-1])))
        + its_row(fact["subject"], fact["source"])
        for fact in facts
    )
    own = {
        "answers": [answer["label"] for answer in answers],
        "values": [answer["value"] for answer in answers],
        "withheld": [answer["label"] for answer in result.get("withheld") or ()],
        "evidence": list(said),
    }
    return {name: {**steps, **result, **own}.get(name) for name in RESULT_COLUMNS}


def rows_of_answers(result: Row) -> Iterator[Row]:
    for answer in result["answers"]:
        for fact in answer["evidence"] or [{}]:
            yield {**answer, **fact, "answer": answer["label"]}


def rows_of_facts(history: Row) -> Iterator[Row]:
    return (fact for relation in history["relations"] for fact in relation["facts"])


def frame(rows: Iterable[Row], columns: Sequence[str]) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ImportError:
        raise InputError("to_frame() needs pandas. Install it: pip install pandas") from None
    return DataFrame([[row.get(name) for name in columns] for row in rows], columns=list(columns))


def as_csv(rows: Iterable[Row], columns: Sequence[str]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(columns)
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def is_our_csv(path: Path) -> bool:
    """One to which a column has been added is no longer ours."""
    headers = tuple(as_csv([], columns) for columns in (RESULT_COLUMNS, SCORED_COLUMNS))
    return read_opening(path, 1_000).startswith(headers)


def _cell(value: object) -> str:
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f"'{text}" if _FORMULA.match(text) else text
