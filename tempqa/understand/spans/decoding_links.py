"""The likeliest ways to join tagged spans into a tree."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempqa.understand.spans.decoding_spans import Segment

#: Whether a head's tag ("" for the root) may have a dependent's tag, as its object or not.
Allows = Callable[[str, str, bool], bool]

_MOST_COST_OF_LINK = 16.0
_MOST_STEPS = 200


class Link(NamedTuple):
    cost: float
    head: int | None
    is_object: bool


class Linker:
    """A span's chance of a link is the mean of its tokens' chances of any token of the head."""

    def __init__(
        self, heads: NDArray[np.float32], objects: NDArray[np.float32], allows: Allows
    ) -> None:
        chances = np.exp(heads.astype(np.float64))
        as_object = chances[:, 1:] * np.exp(-np.logaddexp(0, -objects))
        as_other = chances[:, 1:] * np.exp(-np.logaddexp(0, objects))
        self._roots = chances[:, 0]
        self._chances = np.stack([as_other, as_object])
        self._allows = cache(allows)

    def best_first(
        self, segments: Sequence[Segment], ceiling: float
    ) -> Iterator[tuple[float, list[Link]]]:
        """Each span's link in the trees that cost at most `ceiling`, with that cost.

        Every span starts with its best link. Where those make no tree, one of the spans at
        fault must take its next best.
        """
        options = self._options(segments, ceiling) if segments else []
        if not options or not all(options):
            return
        first = (0,) * len(options)
        queue = [(sum(own[0].cost for own in options), first)]
        seen = {first}
        for _ in range(_MOST_STEPS):
            if not queue or queue[0][0] > ceiling:
                return
            cost, choices = heapq.heappop(queue)
            links = [own[choice] for own, choice in zip(options, choices, strict=True)]
            at_fault = _at_fault([link.head for link in links])
            if not at_fault:
                yield cost, links
            for at in at_fault or range(len(options)):
                choice = choices[at] + 1
                changed = (*choices[:at], choice, *choices[at + 1 :])
                if choice < len(options[at]) and changed not in seen:
                    seen.add(changed)
                    more = options[at][choice].cost - links[at].cost
                    heapq.heappush(queue, (cost + more, changed))

    def _options(self, segments: Sequence[Segment], ceiling: float) -> list[list[Link]]:
        """The links that each span may have, best first."""
        members = np.zeros((len(segments), len(self._roots)))
        for at, segment in enumerate(segments):
            members[at, segment.start : segment.end] = 1
        shares = members / members.sum(axis=1, keepdims=True)
        with np.errstate(divide="ignore"):
            roots = -np.log(shares @ self._roots)
            costs = -np.log(shares @ self._chances @ members.T)

        # What a span can afford, if all the others have their best links.
        least = np.minimum(roots, costs.min(axis=(0, 2))).clip(max=_MOST_COST_OF_LINK)
        most = (ceiling - least.sum() + least).clip(max=_MOST_COST_OF_LINK)

        options: list[list[Link]] = [[] for _ in segments]
        for at, cost in enumerate(roots.tolist()):
            if cost <= most[at] and self._allows("", segments[at].tag, False):
                options[at].append(Link(cost, None, False))
        cheap = costs <= most[:, np.newaxis]
        places = np.argwhere(cheap).tolist()
        for (kind, at, head), cost in zip(places, costs[cheap].tolist(), strict=True):
            is_object = bool(kind)
            if at != head and self._allows(segments[head].tag, segments[at].tag, is_object):
                options[at].append(Link(cost, head, is_object))
        return [sorted(own, key=lambda link: link.cost) for own in options]


def _at_fault(heads: Sequence[int | None]) -> list[int]:
    """Two roots, or the spans of a circle. None, if the heads make a tree."""
    roots = [at for at, head in enumerate(heads) if head is None]
    if len(roots) > 1:
        return roots[:2]
    rooted = set(roots)
    for start in range(len(heads)):
        path: list[int] = []
        at: int | None = start
        while at is not None and at not in rooted:
            if at in path:
                return path[path.index(at) :]
            path.append(at)
            at = heads[at]
        rooted.update(path)
    return []
