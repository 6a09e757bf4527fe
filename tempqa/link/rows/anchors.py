"""The filters that compare a row with another: before it, after it, more than it, the same."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.filters import COMPARISONS, write_unlike
from tempqa.link.rows.parts import ANSWER, Filter, Part, Scope
from tempqa.link.rows.picks import directions
from tempqa.link.rows.times import clocks
from tempqa.link.rows.view import Col, Series
from tempqa.link.rows.wording import each, first_of, gap
from tempqa.logic import Lambda, Node, Number, call, conjoin

_MOST_ANCHORS = 4


def by_anchors(context: Context, found: Sequence[Filter]) -> Iterator[Filter]:
    usable = (
        one for one in found if one.kind in ("cell", "equal") and 0 < one.mask.sum() < len(one.mask)
    )
    for anchor in sorted(usable, key=lambda one: -one.merit)[:_MOST_ANCHORS]:
        yield from _beside(context, anchor)
        yield from _by_own_dates(context, anchor)
        yield from _compared(context, anchor)
        yield from _alike(context, anchor)


def _derived(anchor: Filter, features: list[str], tokens: int, col: Col | None = None) -> Part:
    own = [feature for feature in anchor.part.features if "|after " not in feature]
    columns = anchor.part.columns + (((0, col.field.relation),) if col else ())
    return Part(own + features, anchor.part.tokens | tokens, anchor.part.cells, columns)


def _of_anchor(anchor: Filter, relation: str, scope: Scope) -> Node:
    inner = scope.beside()
    anchor.write(inner)
    inner.has(relation, ANSWER)
    return Lambda(ANSWER, conjoin(inner.atoms))


def _beside(context: Context, anchor: Filter) -> Iterator[Filter]:
    wording = context.wording
    for is_before, words in ((True, cues.BEFORE), (False, cues.AFTER)):
        cue = context.cue(words | cues.EITHER_WAY) & ~anchor.own
        for series in context.series if cue else ():
            places = series.places[anchor.mask]
            if not len(places := np.sort(places[~np.isnan(places)])):
                continue
            tag = f"{'before' if is_before else 'after'} {series.name}"
            side = tag.split()[0]
            features = [
                f"{tag}|runs {context.sheet.direction}",
                f"beside|{anchor.kind} of {min(len(places), 3)} rows",
                f"beside|cue at {gap(cue, anchor.own)}",
                *(f"{side}|{wording.at(at)} {at < first_of(anchor.own)}" for at in each(cue)),
                *(f"{tag}|{wording.at(at)}" for at in each(cue | context.cue(cues.OF_ROWS))),
                *context.around(side, anchor.own, anchor.part.tokens),
            ]
            part = _derived(anchor, features, cue)
            mask = series.places < places[0] if is_before else series.places > places[-1]
            write = partial(_write_side, anchor, series, is_before)
            merit = anchor.merit + 1
            is_split = bool(len(anchor.part.cells) == 1 and (np.diff(places) > 1).any())
            # One who has had several terms has a neighbour for each, and no one nearest.
            near = None if is_split and context.sheet.has_ranges else (series.name, is_before)
            yield Filter(part, side, mask, write, anchor.col, anchor.own, near, merit)
            if anchor.col and is_split:
                mask = np.isin(series.places, places + (-1 if is_before else 1)) & ~anchor.mask
                write = partial(_write_neighbours, anchor, series, is_before)
                mask &= anchor.col.codes >= 0
                yield Filter(part, "neighbours", mask, write, anchor.col, anchor.own, None, merit)


def _write_side(anchor: Filter, series: Series, is_before: bool, scope: Scope) -> None:
    places = _of_anchor(anchor, series.relation, scope)
    edge = call("min" if is_before else "max", places, Number(0), Number(1))
    scope.add("less" if is_before else "greater", scope.has(series.relation, "place"), edge)


def _write_neighbours(anchor: Filter, series: Series, is_before: bool, scope: Scope) -> None:
    """One for each of the anchor's terms."""
    theirs = scope.beside()
    anchor.write(theirs)
    scope.atoms += theirs.atoms
    earlier, later = (scope.row, theirs.row) if is_before else (theirs.row, scope.row)
    scope.has(series.step, later, earlier)
    write_unlike(anchor, scope)


def _by_own_dates(context: Context, anchor: Filter) -> Iterator[Filter]:
    """ "Born before Ada Okafor" goes by a column that is not the time of the rows."""
    for col in (own for _, own in clocks(context) if own):
        header, days = context.headings[col].tokens, col.days.first
        if not header or len(own := np.unique(days[anchor.mask])) != 1 or np.isnan(own[0]):
            continue
        for side, words in (("before", cues.BEFORE), ("after", cues.AFTER)):
            if cue := context.cue(words) & ~anchor.own:
                features = context.spoken("clock", col, cue)
                features += [f"{side}|{context.wording.at(at)} True" for at in each(cue)]
                part = _derived(anchor, features, cue | header, col)
                mask = days < own[0] if side == "before" else days > own[0]
                write = partial(_write_dates, anchor, col, side)
                yield Filter(
                    part, side, mask, write, anchor.col, anchor.own, None, anchor.merit + 2
                )


def _write_dates(anchor: Filter, col: Col, side: str, scope: Scope) -> None:
    theirs = scope.beside()
    anchor.write(theirs)
    time = theirs.time(col=col)
    scope.atoms += theirs.atoms
    scope.add(side, scope.time(col=col), time)


def _compared(context: Context, anchor: Filter) -> Iterator[Filter]:
    cue = context.cue(cues.COMPARATIVE | cues.OVER | cues.UNDER) & ~context.cue(cues.MUST_BE_USED)
    than = context.cue(("than", "outperform", "exceed"))
    if not (cue and 0 <= first_of(than) < anchor.own.bit_length()):
        return
    word = context.wording.at((cue & (2 << first_of(than)) - 1).bit_length() - 1)
    for col in context.numeric(3):
        if len(own := np.unique(col.numbers[anchor.mask])) != 1 or np.isnan(own[0]):
            continue
        header = context.headings[col].tokens
        for descending in directions(context, word, col):
            test = "greater" if descending else "less"
            features = [f"{test} than|{context.wording.at(at)}" for at in each(cue)]
            features += context.spoken("than", col, cue) + context.around("than", anchor.own)
            part = _derived(anchor, features, cue | header, col)
            mask, write = (
                COMPARISONS[test](col.numbers, own[0]),
                partial(_write_than, anchor, col, test),
            )
            yield Filter(
                part, "than", mask, write, anchor.col, anchor.own, merit=anchor.merit + 0.5
            )


def _write_than(anchor: Filter, col: Col, test: str, scope: Scope) -> None:
    theirs = _of_anchor(anchor, col.field.numbers, scope)
    scope.add(test, scope.has(col.field.numbers, "number"), theirs)


def _alike(context: Context, anchor: Filter) -> Iterator[Filter]:
    cue = context.cue(cues.SAME)
    if not (cue and anchor.col and len(anchor.part.cells) == 1):
        return
    for col in context.likeliest((c for c in context.view.cols if c is not anchor.col), 2):
        mask = np.isin(col.codes, col.codes[anchor.mask]) & (col.codes >= 0) & ~anchor.mask
        features = [f"same|{context.wording.said(cue)}", *context.spoken("same", col, cue)]
        part = _derived(anchor, features, cue | context.headings[col].tokens, col)
        write = partial(_write_alike, anchor, col)
        mask &= anchor.col.codes >= 0
        yield Filter(part, "same", mask, write, anchor.col, anchor.own, merit=anchor.merit + 1)


def _write_alike(anchor: Filter, col: Col, scope: Scope) -> None:
    scope.has(col.field.relation, _of_anchor(anchor, col.field.relation, scope))
    write_unlike(anchor, scope)
