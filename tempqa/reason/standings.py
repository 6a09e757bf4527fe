"""Places in an order whose keys may be known only within bounds. Ties share a place."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from tempqa.reason.amounts import Range
from tempqa.temporal import Date

#: The share of a series that may lack a key before what is picked from the rest is no longer sure.
MOSTLY = 0.75


class Standing(Struct, frozen=True):
    """From 0. `ahead` and `level` go by the keys as the facts give them."""

    ahead: int
    level: int
    best: int
    worst: int
    #: All that could take its place have exactly its key.
    is_firm: bool

    def is_at(self, places: range) -> bool:
        return self.ahead < places.stop and self.ahead + self.level > places.start

    def may_be_at(self, places: range) -> bool:
        return self.best < places.stop and self.worst >= places.start

    def is_surely_at(self, places: range) -> bool:
        return self.is_firm or (self.best in places and self.worst in places)


def standings(keys: Sequence[Range], *, descending: bool) -> list[Standing]:
    keys = [-key for key in keys] if descending else keys
    values, uses = sorted(key.value for key in keys), Counter(keys)
    lows, highs = sorted(key.low for key in keys), sorted(key.high for key in keys)
    found = []
    for key in keys:
        ahead = bisect_left(values, key.value)
        best, worst = bisect_left(highs, key.low), bisect_right(lows, key.high) - 1
        is_firm = key.is_exact and uses[key] == worst - best + 1
        found.append(Standing(ahead, bisect_right(values, key.value) - ahead, best, worst, is_firm))
    return found


def days_of(date: Date) -> Range:
    first, last = Range.exactly(date.first.number), Range.exactly(date.last.number)
    return Range(first.value, first.value, last.value)
