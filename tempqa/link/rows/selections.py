"""The sets of rows that a question may be about: some filters, and perhaps a pick."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from tempqa.link.rows.context import Context
from tempqa.link.rows.parts import Filter, Pick, Selection, tokens_of
from tempqa.link.rows.picks import nearest, picks

_MOST_FILTERS = 22
_MOST_SETS = 60


def filtered(context: Context, found: Sequence[Filter]) -> list[Selection]:
    """Those that account for the most come first."""
    best = sorted(found, key=lambda one: -one.merit)[:_MOST_FILTERS]
    fits = {pair for pair in combinations(best, 2) if _go_together(*pair)}
    sets: list[tuple[Filter, ...]] = [(one,) for one in best]
    grown = sets
    for _ in range(2 if context.sheet.is_dated else 3):
        grown = [
            (*own, other)
            for own in grown
            if np.logical_and.reduce([one.mask for one in own]).any()
            for other in best[best.index(own[-1]) + 1 :]
            if all((one, other) in fits for one in own)
        ]
        grown = sorted(grown, key=lambda own: -sum(one.merit for one in own))[:_MOST_SETS]
        sets += grown
    selections = [selection_of(context, own) for own in sets]
    selections.sort(key=lambda s: (len(s.filters) > 1, not len(s.rows), -s.tokens.bit_count()))
    return [selection_of(context, ()), *selections[:_MOST_SETS]]


def _go_together(one: Filter, other: Filter) -> bool:
    if one.own & other.own:
        return False
    kinds = {one.kind, other.kind}
    if one.side and other.side:
        return one.side[1] != other.side[1]
    return one.col is not other.col or not kinds <= {"cell", "either", "equal"}


def selection_of(context: Context, filters: tuple[Filter, ...]) -> Selection:
    mask = context.view.everything
    for one in filters:
        mask = mask & one.mask
    rows, kinds = np.flatnonzero(mask), " + ".join(sorted(one.kind for one in filters))
    idle = len(filters) > 1 and any(int(one.mask.sum()) == len(rows) for one in filters)
    shape = context.shared(
        ("filters", kinds, idle), lambda: [f"filters|{kinds}", f"filters|{len(filters)} {idle}"]
    )
    parts = (shape, *(one.part for one in filters))
    return Selection(filters, rows, None, len(rows), parts, tokens_of(parts))


def with_picks(context: Context, selections: Sequence[Selection]) -> Iterator[Selection]:
    allowed = picks(context)
    adjacent = {
        (series.name, is_before): nearest(context, series, is_before)
        for series in context.series
        for is_before in (True, False)
    }
    for selection in selections:
        yield selection
        taken = 0
        for one in selection.filters:
            taken |= one.own
        sides = [adjacent[one.side] for one in selection.filters if one.side in adjacent]
        own = [pick for pick in allowed if not pick.part.tokens & taken]
        for pick in (*own, *sides[:1]) if len(selection.rows) else sides[:1]:
            yield picked(context, selection, pick)


def picked(context: Context, selection: Selection, pick: Pick) -> Selection:
    pool = len(selection.rows)
    kinds = [one.kind for one in selection.filters]
    is_own = any(one.col is pick.col for one in selection.filters if pick.col)
    key = (pick.kind.split()[0], *kinds, min(pool, 3), is_own)
    joint = context.shared(
        ("picked", *key),
        lambda: [
            f"pick|among {min(pool, 3)} {is_own}",
            *(f"pick {key[0]}|with {kind}" for kind in kinds or ["nothing"]),
        ],
    )
    parts = (*selection.parts, pick.part, joint)
    rows, tokens = pick.choose(selection.rows), selection.tokens | pick.part.tokens
    return Selection(selection.filters, rows, pick, pool, parts, tokens)
