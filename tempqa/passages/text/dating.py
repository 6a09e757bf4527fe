"""When a document was written, and what its "last month" or "today" then means."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tempqa.common.errors import InputError
from tempqa.logic import stated_span
from tempqa.passages.text.periods import Mentioned, periods_in
from tempqa.passages.text.tokens import Tokens, tokens_of
from tempqa.read.documents.model import Paragraph
from tempqa.temporal import Date, Precision, Span
from tempqa.understand.spans import values

#: The paragraphs at a document's top among which its date may stand.
OPENING = 5
_LONGEST_DATELINE = 14  # words
_LABELLED = re.compile(
    r"(?i)\b(?:dated?|datum|fecha|data|held|issued|published|effective|sent|posted|updated|revised)\b"
)
_IN_A_HEADER = re.compile(r"(?i)\b(?:date|sent):|^(?:minutes|meeting|held)\b")
_SENTENCE = re.compile(r"(?i)\b(?:is|was|were|are|born|died|had|has)\b|\w{3}ed\b")
_NUMBERED = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:[-_. ]?(0[1-9]|1[012])(?:[-_. ]?([0-3]\d))?)?(?!\d)"
)
_RELATIVE = re.compile(
    r"(?i)\b(?:(?:earlier |later )?(?<!\bthe )(?:last|this|next) [a-z]+|today|yesterday|tomorrow"
    r"|tonight|\w+ (?:day|week|month|year)s? ago)\b"
)
_WITHIN_TODAY = re.compile(r"(?i)tonight|this (?:morning|afternoon|evening)")


def date_of(name: str, title: str, opening: Sequence[Paragraph], language: str) -> Date | None:
    """By a line at its top, its title or its file's name. The finest of those that agree counts."""
    lines = (one.text for one in opening if _is_a_dateline(one))
    of_lines = [date for line in lines for date in _dates(line, language)[:1] if _is_fine(date)]
    named = [*_dates(title, language)[-1:], *_of_a_name(name)]
    within = (x for x in (*of_lines, *named) if not named or _may_be_of(x, named[0]))
    return max(within, key=lambda date: date.precision, default=None)


def relative_periods(text: str, tokens: Tokens, written: Date) -> Iterator[Mentioned]:
    """None that would be finer than the document's own date allows."""
    for found in _RELATIVE.finditer(text):
        phrase = "today" if _WITHIN_TODAY.fullmatch(found[0]) else found[0]
        phrase = re.sub(r"(?i)^(?:earlier|later) ", "", phrase)
        own = [at for at, start in enumerate(tokens.starts) if found.start() <= start < found.end()]
        with suppress(InputError, IndexError):
            term = values.stated_times(phrase)[-1].terms[0]
            spans = {stated_span(term, day) for day in (written.first, written.last)}
            if len(spans) == 1:
                yield Mentioned(_named(spans.pop()), "point", own[0], own[-1] + 1)
            elif term.name == "now":
                yield Mentioned(Span(written, written), "point", own[0], own[-1] + 1)


def _named(span: Span) -> Span:
    """As one month or year, if it is just that."""
    for date in (
        span.start.coarsened(precision) for precision in (Precision.MONTH, Precision.YEAR)
    ):
        if (date.first, date.last) == (span.start.first, span.end.last):
            return Span(date, date)
    return span


def _is_a_dateline(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if len(text.split()) <= _LONGEST_DATELINE:
        return bool(_LABELLED.search(text) or not _SENTENCE.search(text))
    return bool(_IN_A_HEADER.search(text))


def _dates(text: str, language: str) -> list[Date]:
    periods = periods_in(text, tokens_of(text, language))
    return [one.span.start for one in periods if one.role != "range"]


def _is_fine(date: Date) -> bool:
    return date.precision > Precision.YEAR


def _may_be_of(date: Date, named: Date) -> bool:
    """The report on one year is written in the next."""
    is_a_year_on = not _is_fine(named) and abs(date.first.year - named.first.year) == 1
    return is_a_year_on or date.coarsened(named.precision) == named


def _of_a_name(name: str) -> Iterator[Date]:
    for found in list(_NUMBERED.finditer(name))[-1:]:
        with suppress(ValueError):
            yield Date.of(*(int(part) for part in found.groups() if part))
