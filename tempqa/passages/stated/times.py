"""The dates that a question states, each with the word that says how it is meant."""

import re
from typing import NamedTuple

from tempqa.errors import InputError
from tempqa.logic import Call, stated_span
from tempqa.passages.stated.dates import date_at
from tempqa.passages.stated.words import split_words
from tempqa.temporal import Date, Day

_SIGNALS = [
    ("by", r"(?:\b(?:in|on) or before|\bby|\buntil|\btill|\bup to|\bthrough)"),
    ("since", r"(?:\b(?:in|on) or after|\bsince|\bstarting(?: in| from)?)"),
    ("before", r"(?:\bbefore|\b(?:prior|previous) to|\b(?:earlier|older) than|\bpre|\bpreceding)"),
    ("after", r"(?:\bafter|\bfollowing|\b(?:later|newer) than|\bpost|\bpast)"),
]

#: Offsets in the question.
Place = tuple[int, int]


class StatedTime(NamedTuple):
    place: Place
    terms: tuple[Call, ...]
    first: Date
    last: Date
    #: "overlap", or one of the signals.
    signal: str

    @property
    def is_relative(self) -> bool:
        return any(term.name != "date" for term in self.terms)


class StatedTimes(NamedTuple):
    times: list[StatedTime]
    #: What looks like a date and cannot be one. It may be a score, or a code.
    impossible: list[Place]


def stated_times(question: str, as_of: Day) -> StatedTimes:
    words, at, stated = split_words(question), 0, StatedTimes([], [])
    while at < len(words):
        try:
            found = date_at(words, at)
        except InputError:
            found = None
            stated.impossible.append((words[at].start, words[at].end))
        if found is None:
            at += 1
            continue
        dates, at = found
        terms = dates.looser if dates.looser and dates.terms[0].name == "ago" else dates.terms
        first, last = stated_span(terms[0], as_of).start, stated_span(terms[-1], as_of).end
        before = question[: dates.words.start].lower()
        signals = (name for name, p in _SIGNALS if re.search(p + r"[ -]*$", before))
        place = dates.words.start, dates.words.end
        stated.times.append(StatedTime(place, terms, first, last, next(signals, "overlap")))
    return stated
