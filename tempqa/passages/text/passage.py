"""A paragraph with all that is worked out about it before any question."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

from tempqa.passages.index import Stored
from tempqa.passages.text.dating import relative_periods
from tempqa.passages.text.languages import lowered
from tempqa.passages.text.periods import Mentioned, periods_in
from tempqa.passages.text.tokens import is_spoken, sound_of, tokens_of
from tempqa.temporal import Date, Precision, Span

#: Of a longer paragraph, the rest can be found, but does not help to rank it.
MOST_READ = 20_000
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\b[A-Z] )(?<!\b(?:Mr|Dr|St|No|Jr|Nr))(?<!\b(?:Mrs|Art))"
    r"(?<!\b\d)(?<!\b\d\d(?=\. [A-ZÄ]\w+ \d))"
    r"[.!?][\"”’)]? (?=[^a-z])|; "
)
_SPOKEN_END = re.compile(r"(?<!\b[a-z])\. ")
_LONGEST_SENTENCE, _PIECE = 70, 30  # words


class Passage:
    def __init__(self, at: int, stored: Stored) -> None:
        self.at, self.stored = at, stored
        self.text = stored.paragraph.text[:MOST_READ]
        self.is_spoken = bool(stored.paragraph.spoken_at) or is_spoken(self.text)
        self.tokens = tokens_of(self.text, stored.language)
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, term in enumerate(self.tokens.terms):
            self.places[term].append(place)
        self.places = dict(self.places)

    @cached_property
    def sentences(self) -> list[range]:
        """As places of words. Text with no punctuation is cut into even pieces."""
        pattern, size = _SPOKEN_END if self.is_spoken else _SENTENCE_END, len(self.tokens.words)
        cuts = (bisect_left(self.tokens.starts, end.end()) for end in pattern.finditer(self.text))
        found, start = [], 0
        for end in sorted({*cuts, size} - {0}):
            step = _PIECE if end - start > _LONGEST_SENTENCE else end - start
            found += [range(at, min(at + step, end)) for at in range(start, end, step)]
            start = end
        return found or [range(0)]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [sentence.start for sentence in self.sentences]

    def sentence_of(self, place: int) -> int:
        return bisect_right(self._sentence_starts, place) - 1

    def said(self, words: range) -> str:
        return (
            self.text[self.tokens.starts[words[0]] : self.tokens.ends[words[-1]]] if words else ""
        )

    def whole_sentence(self, words: range) -> str:
        """With the punctuation at its end."""
        starts = self.tokens.starts
        end = starts[words.stop] if words.stop < len(starts) else len(self.text)
        return self.text[starts[words.start] if words.start else 0 : end].rstrip(' (["“„«¿¡')

    @cached_property
    def lower(self) -> str:
        return lowered(self.text)

    @cached_property
    def sound(self) -> str:
        return "".join(map(sound_of, self.tokens.words))

    @cached_property
    def periods(self) -> list[Mentioned]:
        return sorted([*periods_in(self.text, self.tokens), *self.relative], key=lambda x: x.at)

    @cached_property
    def relative(self) -> list[Mentioned]:
        """Those that are given from its own date, as "last month" is."""
        day = self.written if self.stored.language == "english" else None
        return list(relative_periods(self.text, self.tokens, day)) if day else []

    @cached_property
    def written(self) -> Date | None:
        """By a heading that gives a day, as in a file of several meetings; or by its document."""
        text = " ".join(self.stored.paragraph.headings)
        above = periods_in(text, tokens_of(text, self.stored.language))
        days = (x.span.start for x in above if x.span.is_point and x.role == "point")
        return next((day for day in days if day.precision == Precision.DAY), self.stored.date)

    @cached_property
    def heading_periods(self) -> list[Mentioned]:
        text = " ".join(self.stored.paragraph.headings[-1:])
        own = [Mentioned(Span(day, day), "point", 0, 0)] if (day := self.written) else []
        return periods_in(text, tokens_of(text, self.stored.language)) or own

    @cached_property
    def title_periods(self) -> list[Mentioned]:
        return periods_in(self.stored.title, tokens_of(self.stored.title, self.stored.language))

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return frozenset(tokens_of(self.stored.title, self.stored.language).terms)

    @cached_property
    def context_terms(self) -> frozenset[str]:
        headings = " ".join(self.stored.paragraph.headings)
        return self.title_terms.union(tokens_of(headings, self.stored.language).terms)

    @cached_property
    def capitals(self) -> list[int]:
        """The places of capitalised words that do not open a sentence."""
        opening = set(self._sentence_starts)
        starts = enumerate(self.tokens.starts)
        return [at for at, start in starts if self.text[start].isupper() and at not in opening]
