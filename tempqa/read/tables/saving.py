"""A table as JSON, for stores. Equal cells and equal terms are written once, and then numbered."""

from collections.abc import Hashable, Iterable
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from tempqa.read.tables.model import Cell, Column, Table, Term
from tempqa.temporal import Date, Day, Period, Precision

_Item = TypeVar("_Item", bound=Hashable)
_TEXTS = ("name", "title", "caption", "description")
_LISTS = ("lines", "remarks", "warnings")


def to_json(table: Table) -> dict[str, Any]:
    terms, rows = _numbered(table.terms)
    return {
        **{field: getattr(table, field) for field in _TEXTS},
        **{field: list(getattr(table, field)) for field in _LISTS},
        "encoding": table.encoding,
        "hidden": list(table.hidden),
        "columns": [_column_to_json(column) for column in table.columns],
        "terms": [[_term_to_json(term) for term in of_row] for of_row in terms],
        "rows": rows,
    }


def from_json(value: Any) -> Table:
    """The table that `to_json` was given."""
    date = cache(_date)
    terms = [
        tuple(
            Term(Period(date(start), date(end), end_inferred), is_over)
            for start, end, end_inferred, is_over in of_row
        )
        for of_row in value["terms"]
    ]
    columns = []
    for column in value["columns"]:
        cells = [
            Cell(text, None if number is None else Decimal(number), date(day))
            for text, number, day in column["cells"]
        ]
        in_rows = tuple(cells[index] for index in column["rows"])
        described = (column[field] for field in ("role", "reading"))
        columns.append(
            Column(tuple(column["levels"]), column["name"], column["kind"], in_rows, *described)
        )
    return Table(
        columns=tuple(columns),
        terms=tuple(terms[index] for index in value["rows"]),
        **{field: value[field] for field in _TEXTS},
        lines=tuple(value["lines"]),
        remarks=tuple(value["remarks"]),
        warnings=tuple(value["warnings"]),
        encoding=value.get("encoding", ""),  # both are optional in format 1
        hidden=tuple(value.get("hidden", ())),
    )


def _numbered(items: Iterable[_Item]) -> tuple[list[_Item], list[int]]:
    """The distinct items, and for each item its place among them."""
    places: dict[_Item, int] = {}
    numbers = [places.setdefault(item, len(places)) for item in items]
    return list(places), numbers


def _column_to_json(column: Column) -> dict[str, Any]:
    cells, rows = _numbered(column.cells)
    return {
        **{field: getattr(column, field) for field in ("name", "kind", "role", "reading")},
        "levels": list(column.levels),
        "cells": [
            [text, None if number is None else str(number), _code(date)]
            for text, number, date in cells
        ],
        "rows": rows,
    }


def _term_to_json(term: Term) -> list[Any]:
    period = term.period
    return [_code(period.start), _code(period.end), period.end_inferred, term.is_over]


def _code(date: Date | None) -> int | None:
    """The year, and then two digits each for the month, the day and the precision."""
    if date is None:
        return None
    year, month, day = date.first
    return ((year * 100 + month) * 100 + day) * 100 + date.precision


def _date(code: int | None) -> Date | None:
    if code is None:
        return None
    year, rest = divmod(code, 1_000_000)
    return Date(Day(year, rest // 10_000, rest // 100 % 100), Precision(rest % 100))
