"""Scores a question's sketches, and writes the best as candidates."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table.sheet import Sheet
from tempqa.link.candidates import Candidate
from tempqa.link.corrections import Corrections
from tempqa.link.rows.context import Context
from tempqa.link.rows.mentions import Mentions
from tempqa.link.rows.parts import Foreseen, Part, Scope, Sketch, tokens_of
from tempqa.link.rows.sketches import sketches
from tempqa.link.rows.view import view_of
from tempqa.link.rows.wording import Wording
from tempqa.result import Link
from tempqa.temporal import Day
from tempqa.understand.reader import MAX_WORDS
from tempqa.weights.tables import TableModel

#: How many of the best sketches the confidence is computed from.
CONSIDERED = 60
_WRITTEN = 5
_NONE = Corrections()
_LEFT_OUT = ("left|strange", "left|strange head", "left|whole cell", "left|header")


class Sketched(NamedTuple):
    sketch: Sketch
    context: Context


class Weighed(NamedTuple):
    """A sketch as the confidence sees it."""

    score: float
    answers: Foreseen
    features: Callable[[], Sequence[str]]


def all_sketches(
    question: str, sheets: Sequence[Sheet], as_of: Day, corrections: Corrections = _NONE
) -> Iterator[Sketched]:
    wording = Wording(question, as_of)
    for sheet in sheets if len(wording.tokens) <= MAX_WORDS else ():
        view = view_of(sheet)
        context = Context(wording, view, Mentions(wording, view, *corrections))
        yield from (Sketched(sketch, context) for sketch in sketches(context))


def link_rows(
    question: str, kb: KnowledgeBase, as_of: Day, model: TableModel, corrections: Corrections
) -> list[Candidate]:
    """The best sketch for each of the likeliest answers, best first."""
    scores: dict[Part, float] = {}

    def score(sketch: Sketch) -> float:
        for part in (part for part in sketch.parts if part not in scores):
            scores[part] = sum(model.weights.get(feature, 0.0) for feature in part.features)
        return sum(scores[part] for part in sketch.parts)

    found = (
        (score(one.sketch), one) for one in all_sketches(question, kb.sheets, as_of, corrections)
    )
    best = heapq.nlargest(CONSIDERED, found, key=lambda pair: pair[0])
    weighed = [Weighed(own, one.sketch.foresee(), one.sketch.features) for own, one in best]
    return [_candidate(best[at][1], features, kb) for at, features in doubts(weighed)[:_WRITTEN]]


def doubts(weighed: Sequence[Weighed]) -> list[tuple[int, dict[str, float]]]:
    """For each answer, likeliest first: its best sketch, and what its confidence is computed from.

    Sketches that agree add up. That the table cannot answer is one more choice, which scores 0.
    """
    top = max([0.0, *(one.score for one in weighed)])
    mass: dict[frozenset[str], float] = defaultdict(float)
    best: dict[frozenset[str], int] = {}
    for at, one in enumerate(weighed):
        values = frozenset(value for value, _ in one.answers)
        mass[values] += math.exp(max(one.score - top, -50))
        best.setdefault(values, at)
    whole, most = sum(mass.values()) + math.exp(-top), max(mass.values(), default=0)

    def features(values: frozenset[str]) -> dict[str, float]:
        one, share = weighed[best[values]], mass[values] / whole
        own = one.features()
        found = {
            "misfit": math.log(most / mass[values]),
            "log_share": math.log(share),
            "share": share,
            "against_none": max(-8.0, min(one.score, 8.0)) / 4,
            **{
                name.replace("|", "_").replace(" ", "_"): min(own.count(name), 3)
                for name in _LEFT_OUT
            },
        }
        return {name: round(value, 4) for name, value in found.items() if value}

    return [(best[values], features(values)) for values in sorted(mass, key=lambda v: -mass[v])]


def _candidate(found: Sketched, features: dict[str, float], kb: KnowledgeBase) -> Candidate:
    sketch, context = found
    wording, expression = context.wording, sketch.write(Scope(context.sheet.iri))

    def links(pairs: Iterator[tuple[int, str]]) -> tuple[Link, ...]:
        words = {iri: wording.said(tokens) for tokens, iri in sorted(pairs, key=lambda p: p[0] > 0)}
        labels = kb.labels(words)
        return tuple(Link(said, iri, labels[iri], 1.0) for iri, said in words.items())

    left = wording.content & ~wording.asking & ~wording.head & ~tokens_of(sketch.parts)
    return Candidate(
        expression,
        expression,
        features,
        links(pair for part in sketch.parts for pair in part.cells),
        links(pair for part in sketch.parts for pair in part.columns),
        tuple(wording.said(left & (context.in_cells | context.in_headers)).split()),
    )
