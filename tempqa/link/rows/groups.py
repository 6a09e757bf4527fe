"""Outputs that rank a column's distinct cells: by how many rows each has, their sum, their time."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.outputs import Output, asked_for, distinct, foreseen_cells
from tempqa.link.rows.parts import ANSWER, Part, Scope, Selection, ordered
from tempqa.link.rows.picks import Place, at_places, places_at
from tempqa.link.rows.view import Col, Figures, Rows
from tempqa.link.rows.wording import each
from tempqa.logic import Node
from tempqa.temporal import Precision


def ranked_groups(context: Context) -> Iterator[Output]:
    wording, size = context.wording, context.sheet.size
    for at in each(context.cue(cues.HIGH | cues.LOW | {"top"})):
        word = wording.at(at)
        repeating = [col for col in context.view.cols if len(col.things) < col.filled]
        ways: list[tuple[str, Col, Col | None, Figures]] = []
        for col in context.likeliest(repeating, 4):
            ways.append(("tally", col, None, np.ones(size)))
            named = (c for c in context.numeric(1) if c is not col and context.headings[c].tokens)
            ways += [("total", col, own, own.numbers) for own in named if col.kind == "text"]
        if context.sheet.has_ranges and context.cue(cues.LENGTH):
            texts = (col for col in context.view.cols if col.field.kind == "text")
            ways += [
                ("length", col, None, _lengths(context)) for col in context.likeliest(texts, 3)
            ]
        for by, col, summed, sizes in ways:
            for place in places_at(context, at):
                own = asked_for(context, col)
                features = [*own.features, *context.crossed(by), f"{by}|says {word}"]
                features += [f"{by}|{col.kind}", f"group|{place.offset > 0} {place.limit > 1}"]
                features += context.around(by, place.tokens)
                tokens = own.tokens | place.tokens | context.cue(cues.LENGTH) * (by == "length")
                if summed:
                    features += context.spoken("total", summed, place.tokens)
                    tokens |= context.headings[summed].tokens
                descending = word not in cues.LOW
                best = partial(_best_rows, col, sizes, descending, place)
                yield Output(
                    Part(features, tokens, (), own.columns),
                    by,
                    partial(lambda col, best, rows: foreseen_cells(col, best(rows)), col, best),
                    partial(_write, by, col, summed, descending, place),
                    col,
                    partial(lambda col, best, rows: distinct(col, best(rows)), col, best),
                    gathers=True,
                )


def _lengths(context: Context) -> Figures:
    """In days, as `reason.amounts` measures them."""
    lengths = np.full(context.sheet.size, np.nan)
    for record, term in enumerate(context.sheet.terms):
        if term and term.period.start and not term.is_over:
            span = term.period.span(context.wording.as_of)
            first, last = span.start.first, span.end.first
            is_coarse = min(span.start.precision, span.end.precision) <= Precision.YEAR
            lengths[record] = (
                (last.year - first.year) * 365.25 if is_coarse else last.number - first.number
            )
    return lengths


def _best_rows(col: Col, sizes: Figures, descending: bool, place: Place, rows: Rows) -> Rows:
    rows = rows[(col.codes[rows] >= 0) & ~np.isnan(sizes[rows])]
    codes = col.codes[rows]
    totals = np.bincount(codes, sizes[rows]).astype(float)
    return rows[np.isin(codes, at_places(totals, descending, place, np.unique(codes)))]


def _write(
    by: str,
    col: Col,
    summed: Col | None,
    descending: bool,
    place: Place,
    selection: Selection,
    scope: Scope,
) -> Node:
    def key(own: Scope) -> Node:
        if by == "length":
            own.add("duration", size := own.fresh("n"), own.time())
        else:
            of = own.has(summed.field.numbers, "number") if summed else own.row
            own.add(by, size := own.fresh("n"), of)
        return size

    for one in selection.filters:
        one.write(scope)
    scope.has(col.field.relation, ANSWER)
    return ordered(scope, ANSWER, key, descending, place.offset, place.limit)
