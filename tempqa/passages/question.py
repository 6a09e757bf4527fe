"""A question as it is put to documents: its language, its kind, its terms and its time."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tempqa.errors import InputError
from tempqa.passages.kinds import kind_of
from tempqa.passages.languages import FUNCTION_WORDS, detect
from tempqa.passages.periods import periods_in
from tempqa.passages.stated.times import stated_times
from tempqa.passages.tokens import Tokens, tokens_of
from tempqa.temporal import Date, Day, Span
from tempqa.text import word_set

MAX_CHARACTERS = 2_000
# Without one of these, a year is part of a name: "the 1973 oil crisis", "the Finance Act 2015".
_PREPOSITIONS = word_set(
    """in on during from between around throughout circa im am um jahr jahre von zwischen en
    entre durante año de în din între anul la"""
)
_SIGNALS = {
    **dict.fromkeys(word_set("vor antes înainte"), "before"),
    **dict.fromkeys(word_set("nach después după"), "after"),
    **dict.fromkeys(word_set("seit desde"), "since"),
    **dict.fromkeys(word_set("bis hasta până"), "by"),
}
_NOW = word_set("current currently now today derzeit heute actual actualmente acum")


class When(NamedTuple):
    span: Span
    #: "overlap", "before", "after", "by" or "since".
    relation: str
    #: The places of its words in the question.
    words: range

    def __str__(self) -> str:
        return f"{self.relation.replace('overlap', 'during')} {self.span}"


class Question(NamedTuple):
    text: str
    language: str
    kind: str
    tokens: Tokens
    #: Those of its terms that are not function words, each once.
    terms: tuple[str, ...]
    when: When | None
    as_of: Day

    @property
    def names(self) -> dict[str, str]:
        """The capitalised words after the first, by their terms."""
        places = zip(
            self.tokens.terms[1:], self.tokens.starts[1:], self.tokens.ends[1:], strict=True
        )
        words = {term: self.text[a:b] for term, a, b in places if self.text[a].isupper()}
        return {term: words[term] for term in sorted(words) if term in self.terms and term != "i"}

    @property
    def time_terms(self) -> set[str]:
        return {self.tokens.terms[at] for at in self.when.words} if self.when else set()


def read_question(text: str, languages: Collection[str], as_of: Day) -> Question:
    """`languages` are those of the documents."""
    if not text.strip():
        raise InputError("The question is empty.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The question is longer than the limit of {MAX_CHARACTERS:,} characters.")
    language = detect(text, languages)
    tokens = tokens_of(text, language)
    pairs = zip(tokens.words, tokens.terms, strict=True)
    terms = dict.fromkeys(term for word, term in pairs if word not in FUNCTION_WORDS[language])
    kind = kind_of(tokens.words)
    when = _in_english(text, tokens, as_of) if language == "english" else None
    when = when or _in_any_language(text, tokens, language) or _now(tokens, kind, as_of)
    return Question(text, language, kind, tokens, tuple(terms), when, as_of)


def _in_english(text: str, tokens: Tokens, as_of: Day) -> When | None:
    stated = stated_times(text, as_of)
    for start, _ in stated.impossible:
        if re.search(r"(?i)\b(?:on|before|after|since|until) $", text[:start]):
            raise InputError("The question's date does not exist, or could be either of two days.")
    for one in stated.times:
        start, end = one.place
        own = [at for at, begins in enumerate(tokens.starts) if start <= begins < end]
        if not own or (one.is_relative and _NOW.intersection(tokens.words)):
            continue
        is_introduced = _PREPOSITIONS.intersection(tokens.words[max(0, own[0] - 1) : own[0] + 1])
        if is_introduced or one.signal != "overlap" or one.is_relative:
            return When(Span(one.first, one.last), one.signal, range(own[0], own[-1] + 1))
    return None


def _in_any_language(text: str, tokens: Tokens, language: str) -> When | None:
    for one in periods_in(text, tokens):
        before = tokens.words[max(0, one.at - 2) : one.at]
        signal = next((_SIGNALS[word] for word in before if word in _SIGNALS), None)
        # German needs no preposition: "Wer leitete 1970 den Hafen?", but "die Saison 2015 der NFL".
        is_after_noun = one.at > 0 and text[tokens.starts[one.at - 1]].isupper()
        is_bare = language == "german" and (not is_after_noun or one.end == len(tokens.words))
        if signal or is_bare or _PREPOSITIONS.intersection(before[-1:]):
            return When(one.span, signal or "overlap", range(one.at, one.end))
    return None


def _now(tokens: Tokens, kind: str, as_of: Day) -> When | None:
    places = [at for at, word in enumerate(tokens.words) if word in _NOW and kind == "person"]
    today = Date.around(as_of)
    return When(Span(today, today), "overlap", range(places[0], places[0] + 1)) if places else None
