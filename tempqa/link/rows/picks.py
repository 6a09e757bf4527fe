"""The picks that a question allows: the first, the last, the highest, the second lowest."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.parts import Part, Pick, Scope
from tempqa.link.rows.view import Col, Figures, Rows, Series
from tempqa.link.rows.wording import each
from tempqa.logic import Node

_LAST_PLACE = 500


class Place(NamedTuple):
    """Which places of an order some tokens ask for."""

    tokens: int
    word: str
    offset: int = 0
    limit: int = 1


def places_at(context: Context, at: int) -> Iterator[Place]:
    """For a word such as "highest": by itself, as the "second highest", or the "highest three"."""
    wording = context.wording
    word = wording.at(at)
    yield Place(1 << at, word)
    for before in (at - 1, at - 2) if wording.at(at - 1) in ("to", "most", "from") else (at - 1,):
        token = wording.tokens[max(before, 0)]
        place = 2 if token.piece == "next" else int(token.value or 0) * token.is_ordinal
        if before >= 0 and 1 < place <= _LAST_PLACE:
            yield Place((2 << at) - (1 << before), word, place - 1)
    for other in (at - 1, at + 1):
        if 0 <= other < len(wording.tokens) and not (token := wording.tokens[other]).is_ordinal:
            yield from [Place(1 << at | 1 << other, word, 0, int(token.value or 0))] * (
                token.value in range(2, 11)
            )


def at_places(keys: Figures, descending: bool, place: Place, rows: Rows) -> Rows:
    """Ties are kept, as `reason.arithmetic.ranked` keeps them."""
    own = -keys[rows] if descending else keys[rows]
    in_order = np.sort(own[~np.isnan(own)])[place.offset : place.offset + place.limit]
    return rows[(own >= in_order[0]) & (own <= in_order[-1])] if len(in_order) else rows[:0]


def picks(context: Context) -> list[Pick]:
    return [*_in_series(context), *_by_value(context)]


def edge(series: Series, descending: bool, part: Part, place: Place | None = None) -> Pick:
    place = place or Place(0, "")
    choose = partial(at_places, series.places, descending, place)
    kind = f"{'last' if descending else 'first'} {series.name}"
    return Pick(part, kind, choose, _key(series.relation, "place"), descending, *place[2:])


def extreme(col: Col, descending: bool, part: Part, place: Place | None = None) -> Pick:
    place = place or Place(0, "")
    is_date = not col.has_numbers
    choose = partial(at_places, col.days.first if is_date else col.numbers, descending, place)
    key = partial(Scope.time, col=col) if is_date else _key(col.field.numbers, "number")
    return Pick(
        part, "highest" if descending else "lowest", choose, key, descending, *place[2:], col
    )


def _key(relation: str, stem: str) -> Callable[[Scope], Node]:
    return lambda scope: scope.has(relation, stem)


def _in_series(context: Context) -> Iterator[Pick]:
    wording = context.wording
    asked: list[tuple[bool, Place]] = []
    for at, token in enumerate(wording.tokens):
        if context.named >> at & 1:
            continue
        word = token.piece
        for descending, words in ((False, cues.EARLY), (True, cues.LATE)):
            if word in words | cues.EDGE | cues.HIGH | cues.LOW and word not in ("most", "more"):
                is_loose = word not in words
                if (
                    not (
                        is_loose
                        and word in cues.COMPARATIVE
                        and wording.at(at + 1) not in ("year", "date")
                    )
                    or word in cues.EDGE
                ):
                    asked += [(descending, place) for place in places_at(context, at)]
        if token.is_ordinal and token.value and 1 <= token.value <= _LAST_PLACE and word != "first":
            asked.append((False, Place(1 << at, "nth", int(token.value) - 1)))
        if word in ("penultim", "previous"):
            asked.append((True, Place(1 << at, word, 1)))
    for descending, place in asked:
        for series in context.series:
            end = "last" if descending else "first"
            tag = f"{end} {series.name}"
            recent = context.cue(["most"]) & place.tokens >> 1
            features = [
                f"{end}|says {place.word} {place.offset > 0} {place.limit > 1}",
                f"{tag}|runs {context.sheet.direction}",
                *context.crossed(f"in {series.name}"),
                *context.around("edge", place.tokens),
                *["edge|in a cell"] * bool(place.tokens & context.in_whole_cells),
                *["edge|in a header"] * bool(place.tokens & context.in_headers),
            ]
            yield edge(series, descending, Part(features, place.tokens | recent), place)


def nearest(context: Context, series: Series, is_before: bool) -> Pick:
    """Of the rows before or after something, the one next to it."""
    part = Part(context.crossed("nearest"), context.cue(cues.BEFORE if is_before else cues.AFTER))
    return edge(series, is_before, part)._replace(kind="nearest")


def directions(word: str) -> tuple[bool, ...]:
    """Whether a word asks for the highest. A higher place is a smaller number."""
    if word in cues.HIGH | cues.LOW and not word.startswith(("high", "low")):
        return (word in cues.HIGH,)
    return True, False


def polarity(word: str) -> str:
    groups = {"high": cues.HIGH, "low": cues.LOW, "good": cues.GOOD, "bad": cues.BAD}
    groups |= {"early": cues.EARLY, "late": cues.LATE}
    return next((name for name, words in groups.items() if word in words), "other")


def _by_value(context: Context) -> Iterator[Pick]:
    dates = (
        c
        for c in context.view.cols
        if c.field.kind == "date" and c.field.column.role in ("", "end")
    )
    by_date = context.likeliest(dates, 2)
    for at in each(context.cue(cues.COMPARATIVE | cues.EARLY | cues.LATE | cues.EDGE)):
        word = context.wording.at(at)
        numeric = context.numeric(5)
        if word not in cues.COMPARATIVE:
            numeric = [col for col in numeric if context.headings[col].tokens][:2] + by_date
        for col in numeric:
            header = context.headings[col].tokens
            for descending in directions(word):
                tag = f"{'highest' if descending else 'lowest'} as {polarity(word)}"
                for place in places_at(context, at):
                    features = [
                        f"{tag}|{place.offset > 0} {place.limit > 1}",
                        f"{tag}|{col.kind}",
                        f"extreme|says {word}",
                        *(f"{tag}|headed {own}" for own in col.header[:3]),
                        *(
                            f"{tag}|{own}"
                            for own in context.content_words
                            if polarity(word) in ("good", "bad")
                        ),
                        *(f"extreme|{word} headed {own}" for own in col.header[:3]),
                        *context.spoken("extreme", col, 1 << at),
                        *context.around("extreme", place.tokens),
                        *["extreme|in a header"] * bool(place.tokens & context.in_headers),
                    ]
                    part = Part(
                        features, place.tokens | header, (), ((header, col.field.relation),)
                    )
                    yield extreme(col, descending, part, place)
