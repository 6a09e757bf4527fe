"""How a paragraph's dates stand to the time that a question asks about."""

import re
from collections.abc import Sequence
from typing import Literal

from tempqa.common.text import stems
from tempqa.passages.question import Question, When
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.periods import Mentioned
from tempqa.temporal import Date, Day, Span

#: "open": something began earlier, or its dates lie on both sides, and it may have held then.
Verdict = Literal["holds", "open", "undated", "other time"]

_BEGINNINGS = frozenset(
    stems(
        """become became appointed elected named joined signed moved married began begin started
        founded established formed renamed succeeded replaced took promoted transferred returned
        entered acquired bought purchased assigned hired opened enrolled graduated until since
        wurde ernannt gewählt nombrado elegido numit ales devenit"""
    )
)
_PREPOSITIONS = {"until", "sinc"}
_PAST = re.compile(r"\b(?:was|were|had|[a-z]{3,}ed)\b")
_NO_LIMIT = Day(9999, 12, 31), Day(-9999, 1, 1)
#: How well a period fits, by where it lies. These only shape a feature, which is then weighed.
_HOLDS, _ENDS_THEN, _SAME_YEAR, _WITHIN, _AT_THE_END = 0.9, 0.8, 0.6, 0.5, 0.4
_YEAR_BEFORE, _TOUCHES, _YEAR_AFTER = 0.4, 0.2, 0.1
_HALVING_YEARS, _PART_OF_A_YEAR = 4, 0.3


def bounds(when: When) -> tuple[Day, Day]:
    """The first and the last day that the question allows."""
    first, last = when.span.start.first, when.span.end.last
    latest, earliest = _NO_LIMIT
    return {
        "before": (earliest, first.plus_days(-1)),
        "after": (last.plus_days(1), latest),
        "by": (earliest, last),
        "since": (first, latest),
    }.get(when.relation, (first, last))


def holds(period: Mentioned, when: When) -> bool:
    first, last = bounds(when)
    has_begun = period.span.start.first <= last
    return has_begun and (period.role == "since" or period.span.end.last >= first)


def verdict(passage: Passage, when: When) -> Verdict:
    periods = passage.periods or passage.heading_periods
    found = _by_periods(periods, passage.tokens.terms, when) if periods else "undated"
    is_headed_so = any(holds(period, when) for period in passage.heading_periods)
    return "open" if found == "other time" and is_headed_so else found


def verdict_on(sentence: range, passage: Passage, question: Question) -> Verdict:
    """By its own dates; or else by when it was written; or else by its paragraph's."""
    if not (when := question.when):
        return "holds"
    terms = passage.tokens.terms[sentence.start : sentence.stop]
    # "Who was elected in 2005" is not answered by an election of 2001, though its term goes on.
    asks_for_a_state = _BEGINNINGS.isdisjoint(set(question.terms) - _PREPOSITIONS)
    if own := [period for period in passage.periods if period.at in sentence]:
        found = _by_periods(own, terms, when)
        # What was decided in 2019 may name a later day, on which it takes effect.
        is_of_then = passage.written and holds(_written(passage.written), when)
        if found == "other time" and is_of_then and _PAST.search(passage.said(sentence)):
            is_planned = all(one.span.start.first > bounds(when)[1] for one in own)
            return "open" if is_planned and not _is_of_a_state(question) else found
        return "other time" if found == "open" and not asks_for_a_state else found
    if not passage.written:
        return verdict(passage, when)
    if any(holds(one, when) for one in (_written(passage.written), *passage.title_periods)):
        return "holds"
    is_a_state = not (_PAST.search(passage.said(sentence)) and _BEGINNINGS.isdisjoint(terms))
    is_earlier = passage.written.last < bounds(when)[0] and when.relation == "overlap"
    return "open" if is_earlier and is_a_state and asks_for_a_state else "other time"


def _is_of_a_state(question: Question) -> bool:
    return not (question.tree and any(span.tag == "verb" for span in question.tree.spans))


def _written(day: Date) -> Mentioned:
    return Mentioned(Span(day, day), "point", 0, 0)


def _by_periods(periods: Sequence[Mentioned], terms: Sequence[str], when: When) -> Verdict:
    if any(holds(period, when) for period in periods):
        return "holds"
    first, last = bounds(when)
    earlier = [one for one in periods if one.role == "point" and one.span.start.first < first]
    later = [one for one in periods if one.role != "range" and one.span.start.first > last]
    has_begun = earlier and not _BEGINNINGS.isdisjoint(terms)
    is_open = has_begun or (earlier and later) or any(one.role == "until" for one in later)
    return "open" if is_open else "other time"


def fit(period: Mentioned, when: When) -> float:
    """From 0 to 1: how likely it is that the question is about this very date or period."""
    first, last = when.span.start.first.year, when.span.end.last.year
    start, end = period.years
    if when.relation in ("before", "after"):
        gap = first - end if when.relation == "before" else start - last
        return 1 / (1 + max(0, gap) / _HALVING_YEARS) if holds(period, when) else 0.0
    if period.role in ("range", "since") and holds(period, when):
        end = end if period.role == "range" else max(last, end)
        shared = min(end, last) - max(start, first)
        share = (shared + _PART_OF_A_YEAR) / (last - first + _PART_OF_A_YEAR)
        return _TOUCHES + (1 - _TOUCHES) * share
    if period.role == "until":
        return _ENDS_THEN if end == last else (_TOUCHES if end > first else 0)
    if start <= first <= end:
        return _HOLDS if holds(period, when) else _SAME_YEAR
    if first < start <= last:
        return _WITHIN if start < last else _AT_THE_END
    return _YEAR_BEFORE / (first - end) ** 0.5 if end < first else _YEAR_AFTER / (start - last)


def time_features(passage: Passage, when: When) -> dict[str, float]:
    first, last = when.span.start.first.year, when.span.end.last.year
    periods, found = passage.periods, verdict(passage, when)
    starts = [one.years[0] for one in periods if one.role != "until"]
    ends = [one.years[1] for one in periods if one.role != "since"]
    ranges = [one for one in periods if one.role == "range"]
    years = sorted(starts + ends)
    earlier = [year for year in starts if year <= first]
    return {
        f"time: {found}": 1,
        "time: best fit": max((fit(one, when) for one in periods), default=0),
        "time: fit of a range": max((fit(one, when) for one in ranges), default=0),
        "time: fit of the heading": max((fit(p, when) for p in passage.heading_periods), default=0),
        "time: same range": any(one.years == (first, last) for one in ranges),
        "time: same start": first in starts,
        "time: same end": last in ends and last != first,
        "time: same month": any(_is_same_month(one, when) for one in periods),
        "time: within": min(3, sum(first < year < last for year in set(years))) / 3,
        "time: begun lately": 1 / (1 + first - max(earlier)) if earlier else 0,
        "time: opens with it": 1 / (1 + abs(periods[0].years[0] - first)) if periods else 0,
        "time: closes with it": 1 / (1 + abs(periods[-1].years[1] - last)) if periods else 0,
        "time: all within": sum(first <= year <= last for year in years) / max(1, len(years)),
        "time: spans it": _share(years, first, last),
        "time: dates": min(len(periods), 10) / 10,
    }


def _is_same_month(period: Mentioned, when: When) -> bool:
    pairs = ((period.span.start, when.span.start), (period.span.end, when.span.end))
    return any(a.precision > 9 < b.precision and a.first[:2] == b.first[:2] for a, b in pairs)


def _share(years: Sequence[int], first: int, last: int) -> float:
    shared = min(years[-1], last) - max(years[0], first) + 1 if years else 0
    return max(0, shared) / (last - first + 1)
