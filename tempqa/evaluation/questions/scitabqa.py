"""SciTabQA's JSON: a list of tables, each with its questions."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.read.tables.sources import Grid


def is_scitabqa(entries: list[Any]) -> bool:
    return any(isinstance(entry, dict) and {"qa", "table"} <= entry.keys() for entry in entries[:1])


def scitabqa_rows(path: Path, entries: list[Any]) -> Iterator[dict[str, Any]]:
    """A row for each question. An entry's own id names the paper, so its place is added."""
    for place, entry in enumerate(entries, 1):
        if not (isinstance(entry, dict) and _is_list_of(entry.get("qa"), dict)):
            raise InputError(f'{path}: table {place} has no list of questions under "qa".')
        name = f"{entry.get('id', 'table')}-{place}"
        table = _grid(name, entry)
        for number, pair in enumerate(entry["qa"], 1):
            answer = pair.get("ans")
            answers = answer if isinstance(answer, list) else [answer]
            yield {
                "id": f"{name}-{number}",
                "ques": pair.get("ques"),
                "answers": [one for one in answers if _text(one).strip()],
                "tags": _tags(pair.get("tag")),
                "table": table,
            }


def _grid(name: str, entry: dict[str, Any]) -> Grid:
    """A broken table has no rows, and so fails only when it is asked."""
    header, body = entry.get("table_header"), entry.get("table")
    rows: list[Any] = [*([header] if header else []), *body] if isinstance(body, list) else []
    cells = tuple(tuple(map(_text, row)) for row in rows) if _is_list_of(rows, list) else ()
    return Grid(name, cells, _text(entry.get("caption")), _text(entry.get("description")))


def _tags(written: Any) -> list[str]:
    """ "Cell Selection (II), Logical Operations" is cell selection(ii) and logical operation."""
    text = ",".join(map(_text, written)) if isinstance(written, list) else _text(written)
    tags = (" ".join(tag.split()).replace(" (", "(") for tag in text.lower().split(","))
    return [re.sub(r"operations$", "operation", tag) for tag in tags if tag]


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(one, kind) for one in value)


def _text(value: Any) -> str:
    return "" if value is None else str(value)
