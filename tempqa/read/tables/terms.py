"""The times for which each row held."""

from collections.abc import Sequence
from itertools import pairwise

from tempqa.read.tables.model import Term
from tempqa.read.tables.ranges import Ending, Stretch, is_open
from tempqa.read.tables.roles import Pair
from tempqa.temporal import Day, Period

#: The share of terms that may overlap the next, in a post that one holds at a time.
_CO_RULERS = 0.1
_ENDED = 0.7  # of the terms in a succession


def stretches_between(pairs: list[Pair]) -> list[tuple[Stretch, ...]]:
    """For each row, one stretch for each pair of columns in which it has a date."""
    rows: list[tuple[Stretch, ...]] = [()] * len(pairs[0][0].times)
    for starts, ends in pairs:
        for n, first in enumerate(starts.times):
            last, text = (ends.times[n], ends.source.texts[n]) if ends else ((), "")
            if len(first) == len(last) > 1:  # "1885; 1893" to "1889; 1897"
                rows[n] += tuple(Stretch(a.start, b.end) for a, b in zip(first, last, strict=True))
                continue
            start, end = first[0].start if first else None, last[-1].end if last else None
            if start or end:
                rows[n] += (Stretch(start, end, "dated" if end else _ending(text)),)
    return rows


def until_death(row: tuple[Stretch, ...], died: tuple[Stretch, ...]) -> tuple[Stretch, ...]:
    """Whoever has no end but has died does not still hold the post."""
    if not (row and died and row[-1].ending == "blank"):
        return row
    start, death = row[-1].start, died[0].start
    return (
        (*row[:-1], Stretch(start, death)) if start and death and start.first <= death.last else row
    )


def terms_of(rows: Sequence[tuple[Stretch, ...]]) -> tuple[tuple[Term, ...], ...]:
    has_blanks = any(stretch.ending == "blank" for row in rows for stretch in row)
    latest = _latest_successor([stretch for row in rows for stretch in row]) if has_blanks else None

    def term(stretch: Stretch) -> Term:
        start, end, ending = stretch
        is_succeeded = bool(ending == "blank" and latest and start and start.last < latest)
        return Term(Period(start, end), is_over=ending == "unknown" or is_succeeded)

    return tuple(tuple(map(term, row)) for row in rows)


def _ending(text: str) -> Ending:
    return "blank" if not text else "open" if is_open(text) else "unknown"


def _latest_successor(stretches: list[Stretch]) -> Day | None:
    """The last start, if the rows follow one another. Staff or players overlap, and do not."""
    closed = sorted((start.last, end.first) for start, end, _ in stretches if start and end)
    overlaps = sum(start < end for (_, end), (start, _) in pairwise(closed))
    # Where many have no end, many are there at once, whatever the few who left suggest.
    if len(closed) < max(2, _ENDED * len(stretches)) or overlaps > _CO_RULERS * len(closed):
        return None
    return max(start.first for start, _, _ in stretches if start)
