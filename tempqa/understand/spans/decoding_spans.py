"""The likeliest ways to cut a question into tagged spans and filler."""

import heapq
from collections.abc import Collection, Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tempqa.understand.spans.tree import TAGS

#: Tokens from the first up to, but without, the second.
Stretch = tuple[int, int]

#: The column of a token's tag scores that follows those of TAGS.
FILLER = len(TAGS)
#: What a name of several words gains, in nats, by being a whole name in the KB.
WHOLE_NAME_BONUS = 3.0

_NAME = TAGS.index("name")
_MOST_TOKENS_IN_SPAN = 20
_MOST_PROPOSALS = 200


class Segment(Struct, frozen=True, order=True):
    start: int
    end: int
    tag: str


class Segmentation(Struct, frozen=True):
    segments: tuple[Segment, ...]
    cost: float


class Lattice:
    """The cost of every stretch with every tag, and the cheapest ways to it and on from it.

    Each token pays for being filler, a span's first token or a later one. A span pays for its
    tag once, by the mean of its tokens: they err together, so a sum would bury second choices.
    """

    def __init__(
        self,
        tags: NDArray[np.float32],
        begins: NDArray[np.float32],
        names: Collection[Stretch] = (),
    ) -> None:
        self._size = len(tags)
        self._filler: list[float] = (-tags[:, FILLER]).tolist()
        #: By the first token, the number of further tokens, and the tag.
        self._costs = _span_costs(tags, begins)
        for start, end in names:
            at = (start, end - start - 1, _NAME)
            self._costs[at] = max(0.0, self._costs[at] - WHOLE_NAME_BONUS)
        self._cheapest: list[list[float]] = self._costs.min(axis=2).tolist()
        self._before = self._costs_before()
        self._after = self._costs_after()
        self.least = self._after[0]

    def best_first(self, margin: float) -> Iterator[Segmentation]:
        """The segmentations that cost at most `margin` more than the best."""
        ceiling = self.least + margin
        proposals = self._proposals(ceiling)
        queue: list[tuple[float, int, float, tuple[Segment, ...]]]
        queue = [(self.least, self._size, 0.0, ())]
        while queue:
            _, left, cost, segments = heapq.heappop(queue)
            if not left:
                yield Segmentation(segments, cost)
                continue
            at = self._size - left
            steps = [(at + 1, cost + self._filler[at], segments)]
            steps += [(one.end, cost + own, (*segments, one)) for one, own in proposals[at]]
            for end, spent, longer in steps:
                # Rounding makes ties exact, and of ties the nearest to the end goes first.
                if (total := round(spent + self._after[end], 6)) <= ceiling:
                    heapq.heappush(queue, (total, self._size - end, spent, longer))

    def possible_names(self, margin: float) -> list[Stretch]:
        """The stretches that can be a name for at most `margin` more, likeliest first."""
        totals = self._around() + self._costs[:, :, _NAME]
        starts, further = np.nonzero(totals <= self.least + margin)
        order = np.argsort(totals[starts, further], kind="stable")
        return [(int(starts[i]), int(starts[i] + further[i] + 1)) for i in order]

    def with_name(self, stretch: Stretch) -> Segmentation:
        """The best segmentation in which this stretch is one name."""
        start, end = stretch
        segments = (*self._path_to(start), Segment(start, end, "name"), *self._path_from(end))
        own = float(self._costs[start, end - start - 1, _NAME])
        return Segmentation(segments, self._before[start] + own + self._after[end])

    def _proposals(self, ceiling: float) -> list[list[tuple[Segment, float]]]:
        """For each token, the spans from it that are part of some cheap enough segmentation."""
        totals = self._around()[:, :, np.newaxis] + self._costs
        places = np.argwhere(totals <= ceiling)
        order = np.argsort(totals[tuple(places.T)], kind="stable")[:_MOST_PROPOSALS]
        proposals: list[list[tuple[Segment, float]]] = [[] for _ in range(self._size)]
        for start, further, tag in places[order].tolist():
            segment = Segment(start, start + further + 1, TAGS[tag])
            proposals[start].append((segment, float(self._costs[start, further, tag])))
        return proposals

    def _around(self) -> NDArray[np.float64]:
        """The least cost of the rest of the question, for each stretch."""
        ends = np.minimum(_ends(self._size), self._size)
        around: NDArray[np.float64] = (
            np.array(self._before)[:-1, None] + np.array(self._after)[ends]
        )
        return around

    def _costs_before(self) -> list[float]:
        before = [0.0]
        for end in range(1, self._size + 1):
            before.append(self._last_step(end, before)[0])
        return before

    def _costs_after(self) -> list[float]:
        after = [0.0] * (self._size + 1)
        for start in reversed(range(self._size)):
            after[start] = self._first_step(start, after)[0]
        return after

    def _last_step(self, end: int, before: list[float]) -> tuple[float, int]:
        """The least cost up to a token, and the length of the span that ends there, or 0."""
        best = (before[end - 1] + self._filler[end - 1], 0)
        for length in range(1, min(end, _MOST_TOKENS_IN_SPAN) + 1):
            cost = before[end - length] + self._cheapest[end - length][length - 1]
            if cost < best[0]:
                best = (cost, length)
        return best

    def _first_step(self, start: int, after: list[float]) -> tuple[float, int]:
        """The least cost from a token on, and the length of the span that starts there, or 0."""
        best = (self._filler[start] + after[start + 1], 0)
        for length in range(1, min(self._size - start, _MOST_TOKENS_IN_SPAN) + 1):
            cost = self._cheapest[start][length - 1] + after[start + length]
            if cost < best[0]:
                best = (cost, length)
        return best

    def _path_to(self, end: int) -> list[Segment]:
        segments = []
        while end > 0:
            _, length = self._last_step(end, self._before)
            if length:
                segments.append(self._best_segment(end - length, length))
            end -= max(length, 1)
        return segments[::-1]

    def _path_from(self, start: int) -> list[Segment]:
        segments = []
        while start < self._size:
            _, length = self._first_step(start, self._after)
            if length:
                segments.append(self._best_segment(start, length))
            start += max(length, 1)
        return segments

    def _best_segment(self, start: int, length: int) -> Segment:
        return Segment(start, start + length, TAGS[self._costs[start, length - 1].argmin()])


def _span_costs(tags: NDArray[np.float32], begins: NDArray[np.float32]) -> NDArray[np.float64]:
    size = len(tags)
    tagged = tags[:, :FILLER].astype(np.float64)
    in_span = np.log(np.exp(tagged).sum(axis=1))
    as_first = np.logaddexp(0, -begins) - in_span
    as_later = _running_sums(np.logaddexp(0, begins) - in_span)
    as_tag = _running_sums(in_span[:, None] - tagged)

    starts = np.arange(size)[:, None]
    ends = np.minimum(_ends(size), size)
    extent = as_first[starts] + as_later[ends] - as_later[starts + 1]
    extent[_ends(size) > size] = np.inf
    tag = (as_tag[ends] - as_tag[starts]) / (ends - starts)[:, :, None]
    costs: NDArray[np.float64] = extent[:, :, None] + tag
    return costs


def _ends(size: int) -> NDArray[np.int64]:
    """Where each stretch ends, by its first token and its number of further tokens."""
    return np.arange(size)[:, None] + np.arange(1, min(size, _MOST_TOKENS_IN_SPAN) + 1)


def _running_sums(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.concatenate([np.zeros_like(values[:1]), values.cumsum(axis=0)])
