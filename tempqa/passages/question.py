"""A question as it is put to documents: its language, its kind, its terms and its time."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tempqa.common.errors import InputError
from tempqa.common.text import word_set
from tempqa.logic import stated_span
from tempqa.passages.text.kinds import kind_of
from tempqa.passages.text.languages import FUNCTION_WORDS, detect
from tempqa.passages.text.periods import periods_in
from tempqa.passages.text.tokens import Tokens, tokens_of
from tempqa.temporal import Date, Day, Span
from tempqa.understand.parser import check_length, likeliest_tree
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import Tree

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
#: By the tag of an English signal.
_RELATIONS = {
    **{"before": "before", "previous": "before", "after": "after", "next": "after"},
    **{"since": "since", "by": "by", "until": "by", "during": "overlap"},
}
_PAST = re.compile(
    r"\b(?:was|were|did|had)\b|^(?:who|what|which \w+) (?:\w+ed|won|took|gave|made)\b"
)
_LATEST = re.compile(r"\b(?:most recent|latest|end(?:ed)? up|in the end)\b")
FORMER = re.compile(
    r"(?i)\b(?:previously|formerly|originally)\b"
    r"|\bbefore (?:it|they|we|the \w+) (?:was |were )?"
    r"(?:changed?|moved?|rose|raised|increased?|went (?:up|down))\b"
)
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
    #: The tagger's likeliest, if it is in English.
    tree: Tree | None = None
    #: It is a long one, to documents that mostly lay down rules.
    is_to_a_rulebook: bool = False

    @property
    def is_of_the_present(self) -> bool:
        if self.when:
            return self.when.span.start == self.when.span.end == Date.around(self.as_of)
        said = " ".join(self.tokens.words)
        return bool(_LATEST.search(said)) or not (_PAST.search(said) or FORMER.search(said))

    @property
    def is_of_a_former_state(self) -> bool:
        return not self.when and bool(FORMER.search(" ".join(self.tokens.words)))

    @property
    def names(self) -> dict[str, str]:
        """The capitalised words after the first, by their terms."""
        places = zip(
            self.tokens.terms[1:], self.tokens.starts[1:], self.tokens.ends[1:], strict=True
        )
        words = {term: self.text[a:b] for term, a, b in places if self.text[a].isupper()}
        kept = {*self.terms} - self.time_terms - {"i"}
        return {term: words[term] for term in sorted(words) if term in kept}

    @property
    def time_terms(self) -> set[str]:
        if former := self.is_of_a_former_state and FORMER.search(" ".join(self.tokens.words)):
            return {*tokens_of(former[0], self.language).terms}
        return {self.tokens.terms[at] for at in self.when.words} if self.when else set()


def read_question(
    text: str, languages: Collection[str], as_of: Day, *, are_dated: bool = False
) -> Question:
    """`languages` are those of the documents. If they `are_dated`, any year or "now" is a time."""
    check_length(text)
    language = detect(text, languages)
    tokens = tokens_of(text, language)
    pairs = zip(tokens.words, tokens.terms, strict=True)
    terms = dict.fromkeys(term for word, term in pairs if word not in FUNCTION_WORDS[language])
    kind = kind_of(tokens.words)
    tree = likeliest_tree(text) if language == "english" else None
    when = _in_english(tokens, tree, as_of) if tree else None
    when = when or _in_any_language(text, tokens, language, takes_any=are_dated)
    when = when or (_now(tokens, tree, as_of) if are_dated or kind == "person" else None)
    return Question(text, language, kind, tokens, tuple(terms), when, as_of, tree)


def _in_english(tokens: Tokens, tree: Tree, as_of: Day) -> When | None:
    for span in (span for span in tree.spans if span.tag == "date"):
        head = tree.spans[span.head] if span.head is not None else span
        signal, words = _RELATIONS.get(head.tag), span.words
        own = [at for at, begins in enumerate(tokens.starts) if words.start <= begins < words.end]
        nearby = tokens.words[max(0, own[0] - 1) : own[0] + 1] if own else []
        is_introduced = bool(signal or _PREPOSITIONS.intersection(nearby))
        try:
            readings = values.stated_times(words.text)
        except InputError:
            if signal or "on" in nearby:
                raise
            continue  # it may be a score, or a code
        if readings and own:
            is_relative = any(term.name != "date" for term in readings[0].terms)
            terms = readings[-1 if readings[0].terms[0].name == "ago" else 0].terms
            first, last = stated_span(terms[0], as_of).start, stated_span(terms[-1], as_of).end
            if is_introduced or is_relative or own[-1] == len(tokens.words) - 1:
                return When(Span(first, last), signal or "overlap", range(own[0], own[-1] + 1))
    return None


def _in_any_language(text: str, tokens: Tokens, language: str, *, takes_any: bool) -> When | None:
    for one in periods_in(text, tokens):
        before = tokens.words[max(0, one.at - 2) : one.at]
        signal = next((_SIGNALS[word] for word in before if word in _SIGNALS), None)
        # German needs no preposition: "Wer leitete 1970 den Hafen?", but "die Saison 2015 der NFL".
        is_after_noun = one.at > 0 and text[tokens.starts[one.at - 1]].isupper()
        is_bare = language == "german" and (not is_after_noun or one.end == len(tokens.words))
        if takes_any or signal or is_bare or _PREPOSITIONS.intersection(before[-1:]):
            return When(one.span, signal or "overlap", range(one.at, one.end))
    return None


def _now(tokens: Tokens, tree: Tree | None, as_of: Day) -> When | None:
    tagged = [span.words for span in tree.spans if span.tag == "now"] if tree else []
    places = [
        at
        for at, (word, start) in enumerate(zip(tokens.words, tokens.starts, strict=True))
        if any(one.start <= start < one.end for one in tagged[:1]) or (not tagged and word in _NOW)
    ]
    today = Date.around(as_of)
    words = range(places[0], places[-1 if tagged else 0] + 1) if places else None
    return When(Span(today, today), "overlap", words) if words else None
