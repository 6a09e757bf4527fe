"""Whom or what a table's rows are about, going by its header."""

import re
from pathlib import Path

from tempqa.common.text import fold, word_set
from tempqa.kb.titles import TITLES
from tempqa.read.tables.model import Column, Table

_NO_POST = word_set("office throne power member general head chief")
_NAMES = word_set("name holder officeholder incumbent appointee person player athlete employee")
_ROLES = word_set("office position post role title portfolio job ministry")
_BODIES = word_set("company firm organization organisation club team country city town body")
_EVENTS = word_set("event war battle conflict strike crisis expedition campaign era period")
_LONGEST_NAME = 60
_SAMPLE = 2_000
#: Added to a column's share of distinct names: for its header, and for each text to its left.
_HEADED, _PER_TEXT_BEFORE = 0.5, -0.1


def is_post(name: str) -> bool:
    """ "Prime minister", "Mayor of Leeds"; but not "Coach's salary"."""
    head = fold(re.split(r"(?i) of |\(", name)[0])[-1:]
    return bool(head) and head[0] in TITLES - _NO_POST and not name.lower().endswith("by")


def is_role(column: Column) -> bool:
    return _is_called(column, _ROLES)


def is_body(column: Column) -> bool:
    return _is_called(column, _BODIES) and len(fold(column.name)) == 1


def is_event(column: Column) -> bool:
    return _is_called(column, _EVENTS)


def key_column(table: Table) -> int | None:
    """Of the columns of names: one whose cells differ, far to the left, or headed as a holder's."""

    def merit(at: int) -> float:
        column = table.columns[at]
        texts = [cell.text for cell in column.cells[:_SAMPLE]]
        names = {
            text
            for text in texts
            if len(text) <= _LONGEST_NAME and 2 * sum(map(str.isalpha, text)) > len(text)
        }
        is_holder = is_post(column.name) or _is_called(column, _NAMES)
        merit = len(names) / max(1, len(texts)) + (_HEADED if is_holder else 0)
        return merit + _PER_TEXT_BEFORE * texts_before(at)

    def texts_before(at: int) -> int:
        return sum(column.kind == "text" for column in table.columns[:at])

    places = [at for at, column in enumerate(table.columns) if column.kind == "text"]
    return max(places, key=merit, default=None)


def office_names(table: Table, key: Column) -> list[str]:
    """Of the one office that all rows are terms of, fullest first: "President of Valdoria"."""
    own = [key.name] if is_post(key.name) else []
    if not (own or _is_called(key, _NAMES)):
        return []
    headings = (table.title, table.caption, Path(table.name).stem.replace("-", " "))
    for heading in headings:
        bare = re.sub(r"(?i)^(?:list of )?(?:the )?", "", heading.replace("_", " ").strip(" ."))
        title, of, body = bare.partition(" of ")
        title = title.removesuffix("s")
        if (
            is_post(title)
            and len(bare) <= _LONGEST_NAME
            and not re.search(r"\d", bare)
            and set(fold(" ".join(own))) <= {*fold(title)}
        ):
            return list(dict.fromkeys([title + of + body, *own, title]))
    return own


def _is_called(column: Column, nouns: frozenset[str]) -> bool:
    return column.kind == "text" and not nouns.isdisjoint(fold(column.name)[-1:])
