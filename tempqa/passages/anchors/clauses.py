"""A paragraph in English as clauses, each with its own dates, their years filled in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tempqa.common.text import word_set
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.periods import Mentioned, Role
from tempqa.temporal import Date, Precision, Span
from tempqa.temporal.date import MONTHS

JOINERS = word_set(
    """and but while whereas when after before because although though which who whom whose where
    so then since until till"""
)
_MONTHS = {name.lower(): number for number, name in enumerate(MONTHS, 1)}
_BEFORE_A_MONTH = word_set("in from to until till through between and since of early late mid that")
_TO = word_set("to until till through")
_FILLERS = word_set("the of early late mid following next")
_BREAK = re.compile(r"[,;:()\[\]—]|\s[-–]\s")


class Stamp(NamedTuple):
    span: Span
    role: Role
    #: The places of its words.
    words: range
    #: Its year is not written beside it.
    is_inferred: bool = False


class Clause(NamedTuple):
    sentence: int
    #: The places of its words, less those of its dates.
    places: list[int]
    stamps: list[Stamp]


def clauses_of(passage: Passage) -> list[Clause]:
    tokens, stamps = passage.tokens, _stamps(passage)
    dated = {at for stamp in stamps for at in stamp.words}
    inner = {at for stamp in stamps for at in stamp.words[1:]}
    # Speech with no full stops is cut into even pieces, which are no sentences.
    sentences = [range(len(tokens.words))] if "." not in passage.text else passage.sentences

    def opens(at: int) -> bool:
        if at in inner:
            return False
        if _BREAK.search(passage.text, tokens.ends[at - 1], tokens.starts[at]):
            return True
        following = next((p for p in range(at + 1, at + 4) if _word(passage, p) not in _FILLERS), 0)
        is_a_preposition = following in dated and tokens.words[at] in ("since", "until", "till")
        return (
            tokens.words[at] in JOINERS
            and tokens.words[at - 1] not in JOINERS
            and not is_a_preposition
        )

    found = []
    for number, sentence in enumerate(sentences):
        cuts = [sentence.start, *filter(opens, sentence[1:]), sentence.stop]
        for start, end in pairwise(cuts):
            own = [stamp for stamp in stamps if start <= stamp.words.start < end]
            found.append(Clause(number, [at for at in range(start, end) if at not in dated], own))
    return found


def _word(passage: Passage, at: int) -> str:
    return passage.tokens.words[at] if 0 <= at < len(passage.tokens.words) else ""


def _word_before(passage: Passage, at: int) -> str:
    earlier = (_word(passage, place) for place in range(at - 1, at - 5, -1))
    return next((word for word in earlier if word not in _FILLERS), "")


def _stamps(passage: Passage) -> list[Stamp]:
    written = list(_written(passage))
    taken = {at for stamp in written for at in stamp.words}
    found = list(written)
    for words, month, day in _yearless(passage, taken):
        with suppress(ValueError):
            if year := _year_of(passage, words, (month, day or 1), found):
                date, before = Date.of(year, month, day), _word_before(passage, words.start)
                role: Role = "since" if before in ("from", "since") else "point"
                found.append(
                    Stamp(Span(date, date), "until" if before in _TO else role, words, True)
                )
    return list(_joined(passage, sorted(found, key=lambda stamp: stamp.words.start)))


def _written(passage: Passage) -> Iterator[Stamp]:
    by_place: dict[int, list[Mentioned]] = {}
    for one in passage.periods:
        by_place.setdefault(one.at, []).append(one)
    for first, *others in by_place.values():
        words, start = range(first.at, first.end), first.span.start
        years = [at for at in words if re.fullmatch(r"\d{4}", _word(passage, at))]
        if others and len(years) == 1 and start > others[0].span.end:  # "November to May 1935"
            earlier = Date.around(start.first.plus_months(-12), start.precision)
            yield Stamp(Span(earlier, others[0].span.end), "range", words)
        else:
            yield from (Stamp(one.span, one.role, words) for one in (first, *others))


def _yearless(passage: Passage, taken: set[int]) -> Iterator[tuple[range, int, int | None]]:
    def day_at(at: int) -> int | None:
        found = at not in taken and re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?", _word(passage, at))
        return int(found[1]) if found else None

    for at, word in enumerate(passage.tokens.words):
        if word not in _MONTHS or at in taken:
            continue
        if not (passage.is_spoken or passage.text[passage.tokens.starts[at]].isupper()):
            continue
        before = at - 2 if _word(passage, at - 1) == "of" else at - 1
        if day := day_at(before):
            yield range(before, at + 1), _MONTHS[word], day
        elif day := day_at(at + 1):
            yield range(at, at + 2), _MONTHS[word], day
        elif _word(passage, at - 1) in _BEFORE_A_MONTH | _FILLERS - {"the"}:
            yield range(at, at + 1), _MONTHS[word], None


def _year_of(
    passage: Passage, words: range, in_year: tuple[int, int], known: list[Stamp]
) -> int | None:
    """A story runs forwards: from the date before it, or up to the next one in its sentence."""
    sentence = passage.sentence_of(words.start)
    earlier = max((s for s in known if s.words.start < words.start), key=_place, default=None)
    later = min((s for s in known if s.words.start > words.start), key=_place, default=None)

    def is_near(stamp: Stamp | None) -> bool:
        return stamp is not None and passage.sentence_of(stamp.words.start) == sentence

    if (
        later
        and is_near(later)
        and not is_near(earlier)
        and later.span.start.precision > Precision.YEAR
    ):
        last = later.span.start.last
        return last.year - 1 if in_year > last[1:] else last.year
    if earlier:
        first, around = earlier.span.end.first, (words.start - 1, words.stop + 1, words.stop + 2)
        is_next = any(_word(passage, at) in ("following", "next") for at in around)
        is_of_a_year = (
            earlier.span.end.precision < Precision.MONTH
            or _word(passage, around[0]) not in _FILLERS
        )
        return first.year + (in_year < (first.month, 1) or (is_next and is_of_a_year))
    years = {year for one in passage.heading_periods for year in one.years}
    return years.pop() if len(years) == 1 else None


def _place(stamp: Stamp) -> int:
    return stamp.words.start


def _joined(passage: Passage, stamps: list[Stamp]) -> Iterator[Stamp]:
    """Two dates with "to" between them are one period."""
    while stamps:
        one, *stamps = stamps
        if stamps and one.role != "range":
            other = stamps[0]
            link = set(passage.tokens.words[one.words.stop : other.words.start]) - _FILLERS
            is_between = link == {"and"} and _word_before(passage, one.words.start) == "between"
            if (
                (link and link <= _TO) or is_between
            ) and one.span.start.first <= other.span.end.last:
                words = range(one.words.start, other.words.stop)
                is_inferred = one.is_inferred and other.is_inferred
                one = Stamp(Span(one.span.start, other.span.end), "range", words, is_inferred)
                stamps = stamps[1:]
        yield one
