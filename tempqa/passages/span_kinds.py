"""Which stretches of a sentence are of the kind that a question asks for."""

import re
from collections.abc import Iterator

from tempqa.passages.languages import FUNCTION_WORDS
from tempqa.passages.passage import Passage
from tempqa.passages.question import Question
from tempqa.temporal.spellings import month_number
from tempqa.text import word_set

BREAK = re.compile(r"[,;:()\[\]\"“”„«»—]")
SCALES = word_set("million billion thousand hundred percent millionen millones milioane prozent")
_LONGEST_NAME, _LONGEST_OTHER = 7, 3  # words
#: English ones are figures by now.
_NUMBERS = word_set(
    """zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig hundert tausend hälfte
    dos tres cuatro cinco seis siete ocho nueve diez once doce catorce quince veinte cien mitad
    doi două trei patru cinci șase șapte opt nouă zece douăzeci jumătate
    none half dozen hundreds thousands millions"""
)
_TIME_UNITS = re.compile(
    r"(?:centur(?:y|ies)|(?:year|month|week|day|hour)s?|ago|bce?|ad|ce|[ap]m|jahr\w*|monate?n?"
    r"|wochen?|tage?n?|siglos?|años?|mes(?:es)?|días?|secol\w*|ani?|luni|zile)"
)
_ASKS_YEAR = word_set("year jahr año an")
_ASKS_AMOUNT = word_set("long much far large big old lange hoch alt cuánto cât")
_WITHIN_NAMES = word_set("of the for de del la von van der den du da di al bin y")
#: No span begins or ends with one of these.
_NO_NOUNS = word_set(
    """shall must since after before until while although however also not only any all each
    between during under over within without per about around upon against through because both
    later today now still okay ok well yes um uh er i me my him us own other just very"""
)
_TO = word_set("to bis a")


class Words:
    """A paragraph's words, each with what one question makes of it."""

    def __init__(self, question: Question, passage: Passage) -> None:
        self.question, self.passage = question, passage
        text, tokens, language = passage.text, passage.tokens, passage.stored.language
        self.words, self.dates = tokens.words, [range(p.at, p.end) for p in passage.periods]
        self.dated = {at for span in self.dates for at in span}
        self.is_function = [w in FUNCTION_WORDS[language] or w in _NO_NOUNS for w in tokens.words]
        self.is_asked = [term in question.terms for term in tokens.terms]
        self.is_capital = [text[start].isupper() for start in tokens.starts]
        self.is_figure = [word[0].isdigit() or word in _NUMBERS for word in tokens.words]
        #: What stands before each word, and after the last.
        ends, starts = [0, *tokens.ends], [*tokens.starts, len(text)]
        self.gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
        self.asks_amount = not _ASKS_AMOUNT.isdisjoint(question.tokens.words)

    def spans(self, sentence: range) -> list[range]:
        find = {"time": self._times, "count": self._amounts}.get(self.question.kind, self._names)
        found = dict.fromkeys(find(sentence))
        return [s for s in found if not all(self.is_asked[at] or self.is_function[at] for at in s)]

    def _stretches(self, start: int, sentence: range, most: int) -> Iterator[range]:
        """Those that cross no punctuation and end on a word that says something."""
        for end in range(start + 1, min(start + most, sentence.stop) + 1):
            if not self.is_function[end - 1]:
                yield range(start, end)
            if BREAK.search(self.gaps[end]) and self.gaps[end] != ":":
                return

    def _times(self, sentence: range) -> Iterator[range]:
        years = [at for at in sentence if re.fullmatch(r"\d{3,4}", self.words[at])]
        if years and not _ASKS_YEAR.isdisjoint(self.question.tokens.words):
            yield from (range(at, at + 1) for at in years)
            return
        yield from (span for span in self.dates if span.start in sentence)
        for start in (at for at in sentence if at not in self.dated):
            for span in self._stretches(start, sentence, 4):
                ends = (span[0], span[-1])
                is_unit = [self._is_unit_of_time(at) for at in ends]
                pairs = zip(ends, is_unit, strict=True)
                is_time = any(is_unit) and all(unit or self.is_figure[at] for at, unit in pairs)
                is_bare = len(span) == 1 and not month_number(self.words[start])
                if (start in years and is_bare) or (is_time and not is_bare):
                    yield span

    def _is_unit_of_time(self, at: int) -> bool:
        word = self.words[at]
        is_month = month_number(word) and (word != "may" or self.is_capital[at])
        return bool(is_month or _TIME_UNITS.fullmatch(word))

    def _amounts(self, sentence: range) -> Iterator[range]:
        if self.asks_amount:  # "how long?"
            yield from (span for span in self.dates if span.start in sentence and len(span) > 1)
        for start in (at for at in sentence if self.is_figure[at] and not self._is_in_date(at)):
            end = start + 1
            while end < sentence.stop and self._goes_on(end):
                end += 1
            units = self._stretches(end - 1, sentence, 3 if self.asks_amount else 2)
            yield from (range(start, unit.stop) for unit in units)

    def _is_in_date(self, at: int) -> bool:
        """A lone "1500" may count the thing that is asked about."""
        is_counting = range(at, at + 1) in self.dates and any(self.is_asked[at + 1 : at + 2])
        return at in self.dated and not is_counting

    def _goes_on(self, at: int) -> bool:
        """Whether the word belongs to the amount before it: "30 to 50 thousand", "3:08"."""
        if self.words[at] in _TO:
            return any(self.is_figure[at + 1 : at + 2])
        is_joined = self.gaps[at] in ("-", "–", ":", "/") or self.words[at - 1] in _TO
        return (self.is_figure[at] and is_joined) or self.words[at] in SCALES

    def _names(self, sentence: range) -> Iterator[range]:
        for start in (at for at in sentence if not self.is_function[at] or self._is_initial(at)):
            for span in self._stretches(start, sentence, _LONGEST_NAME):
                if any(self.is_figure[at] or at in self.dated for at in (span[0], span[-1])):
                    break
                if self._is_name(span) or self._is_description(span):
                    yield span

    def _is_name(self, span: range) -> bool:
        is_whole = all(self.is_capital[at] or self.words[at] in _WITHIN_NAMES for at in span)
        return is_whole and self.is_capital[span[0]] and self.is_capital[span[-1]]

    def _is_description(self, span: range) -> bool:
        is_plain = not any(self.is_capital[at] for at in span)
        return len(span) <= _LONGEST_OTHER and (is_plain or self.question.language == "german")

    def _is_initial(self, at: int) -> bool:
        return self.is_capital[at] and self.gaps[at + 1].strip() == "."
