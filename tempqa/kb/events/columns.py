"""Tells a log of events from any other table, and finds its columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tempqa.common.text import fold, unhumped, word_set

Cells = Sequence[str]

_HEADERS = {
    "subject": word_set("subject subj s head source actor actor1 agent user who"),
    "relation": word_set("relation rel r p predicate action event verb activity operation"),
    "object": word_set("object obj o tail target actor2 resource recipient whom"),
    "start": word_set("start begin began from since"),
    "end": word_set("end ended to until"),
    "date": word_set("date day time timestamp datetime year when t ts"),
}
_ANY_COLUMN = word_set("name entity type text id")
_ROWS_ABOVE = 10  # a title and notes
_FIGURES = re.compile(r"\d\d|##")
_LIKE_A_VERB = re.compile(r"_|^[a-z<]|ed\b")
_MOSTLY = 0.8


class Columns(NamedTuple):
    """Places in a row."""

    subject: int
    relation: int
    object: int
    #: A date; or a start and an end.
    dates: tuple[int, ...]
    #: How many rows stand above the first event.
    skipped: int = 0
    #: The headers of those that have no part in an event.
    others: tuple[str, ...] = ()


def columns_of(rows: Sequence[Cells]) -> Columns | None:
    """By their header, or else by their order."""
    for at, row in enumerate(rows[:_ROWS_ABOVE]):
        if named := _by_header(row, at + 1):
            return named
        if len(row) in (4, 5) and all(row[:3]) and _FIGURES.search(row[3]):
            return Columns(0, 1, 2, (3, 4) if any(len(x) == 5 for x in rows[at:]) else (3,), at)
    return None


def is_a_log(rows: Sequence[Cells]) -> bool:
    """Beyond doubt, by its first rows: "Ada, Mayor, Leeds, 1990" is a row of an ordinary table."""
    if not (columns := columns_of(rows)) or columns.others:
        return False
    above, events = rows[: columns.skipped], rows[columns.skipped :]
    if not events or not all(len(row) > max(columns[:3]) for row in events):
        return False
    subjects, relations, objects = ([row[at] for row in events] for at in columns[:3])
    if not all(map(all, (subjects, relations, objects))):
        return False
    if above and _by_header(above[-1], 0):
        return True
    if any(len(row) > max(columns[:3]) for row in above):  # a header that says something else
        return False
    if not all(any(map(str.isalpha, "".join(own))) for own in (subjects, relations, objects)):
        return False
    are_verbs = sum(bool(_LIKE_A_VERB.search(one)) for one in relations) > _MOSTLY * len(events)
    parties = {*subjects, *objects}
    are_alike = len(parties) < len({*subjects}) + len({*objects}) and parties.isdisjoint(relations)
    return len({*relations}) < len(events) and (are_verbs or are_alike)


def _by_header(row: Cells, skipped: int) -> Columns | None:
    places: dict[str, int] = {}
    for at, cell in enumerate(row):
        words = set(fold(unhumped(cell))) - _ANY_COLUMN
        for role, usual in _HEADERS.items():
            beside = _HEADERS["date"] if role in ("start", "end") else _HEADERS["relation"]
            if role not in places and words & usual and words <= usual | beside:
                places[role] = at
                break
    sides = ("start", "end") if "start" in places and "end" in places else ("date",)
    if not places.keys() >= {"subject", "relation", "object", *sides}:
        return None
    parts = places["subject"], places["relation"], places["object"]
    dates = tuple(places[side] for side in sides)
    others = (cell for at, cell in enumerate(row) if cell and at not in (*parts, *dates))
    return Columns(*parts, dates, skipped, tuple(others))
