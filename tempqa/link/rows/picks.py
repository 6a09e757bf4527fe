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
    """Ties are kept, as `reason.standings` keeps them."""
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
        is_of_time = word in cues.COMPARATIVE and wording.at(at + 1) in ("year", "date")
        for descending, words in ((False, cues.EARLY), (True, cues.LATE)):
            is_edge = word in cues.EDGE - cues.OF_AGE - (cues.STARTS if descending else cues.ENDS)
            if word in words or is_edge or (is_of_time and word not in ("most", "more")):
                asked += [(descending, place) for place in places_at(context, at)]
        if token.is_ordinal and token.value and 1 <= token.value <= _LAST_PLACE and word != "first":
            asked.append((False, Place(1 << at, "nth", int(token.value) - 1)))
        if word in ("penultim", "previous"):
            asked.append((True, Place(1 << at, word, 1)))
    for descending, place in asked:
        for series in context.series:
            if place.word in cues.OF_AGE and series.name == "rows":
                continue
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


def directions(context: Context, word: str, col: Col | None) -> tuple[bool, ...]:
    """Whether a word asks for the highest. A higher place may be a smaller number."""
    table = context.view.heading if context.sheet.is_unfolded or not col else ()
    is_cost = not cues.COSTS.isdisjoint((*(col.header if col else ()), *context.words, *table))
    may_be_cost = (
        is_cost
        or not cues.COSTS.isdisjoint(context.view.heading)
        or not col
        or col.kind != "number"
    )
    if word in cues.GOOD | cues.BAD and not word.startswith(("fast", "slow", "quick")):
        return (True, False) if may_be_cost else (word in cues.GOOD,)
    if word in cues.HIGH | cues.LOW and not (may_be_cost and word.startswith(("high", "low"))):
        return (word in cues.HIGH,)
    if col and not col.has_numbers and word in cues.EARLY | cues.LATE:
        return (word in cues.LATE,)
    return True, False


def polarity(word: str) -> str:
    groups = {"high": cues.HIGH, "low": cues.LOW, "good": cues.GOOD, "bad": cues.BAD}
    groups |= {"early": cues.EARLY, "late": cues.LATE}
    return next((name for name, words in groups.items() if word in words), "other")


def _by_value(context: Context) -> Iterator[Pick]:
    wording, numeric = context.wording, context.numeric(5)
    dates = (c for c in context.view.cols if c.field.kind == "date")
    by_date = context.likeliest((c for c in dates if c.field.column.role in ("", "end")), 2)
    named = [col for col in numeric if context.headings[col].tokens or not col.header][:2]
    for at in each(context.cue(cues.COMPARATIVE | cues.EARLY | cues.LATE | cues.EDGE)):
        word = wording.at(at)
        for col in numeric if word in cues.COMPARATIVE else named + by_date:
            for descending in directions(context, word, col):
                yield from (_extreme(context, col, descending, p) for p in places_at(context, at))
    for at, token in enumerate(wording.tokens):  # "which ranks third in goals"
        if token.is_ordinal and token.value and 1 < token.value <= _LAST_PLACE:
            place = Place(1 << at | context.cue(cues.RANK), "nth", int(token.value) - 1)
            yield from (_extreme(context, col, True, place) for col in named)


def _extreme(context: Context, col: Col, descending: bool, place: Place) -> Pick:
    header, word = context.headings[col].tokens, place.word
    tag = f"{'highest' if descending else 'lowest'} as {polarity(word)}"
    is_cost = not cues.COSTS.isdisjoint(col.header or context.words)
    features = [
        f"{tag}|{place.offset > 0} {place.limit > 1}",
        f"{tag}|{col.kind}",
        f"{tag}|cost {is_cost} {not cues.COSTS.isdisjoint(context.view.heading)}",
        f"extreme|says {word}",
        *(f"{tag}|headed {own}" for own in col.header[:3]),
        *(f"extreme|{word} headed {own}" for own in col.header[:3]),
        *context.spoken("extreme", col, place.tokens),
        *context.around("extreme", place.tokens),
        *["extreme|in a header"] * bool(place.tokens & context.in_headers),
    ]
    part = Part(features, place.tokens | header, (), ((header, col.field.relation),))
    return extreme(col, descending, part, place)
