"""Whether a sentence is about the very thing that is asked, or about another of its kind."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from tempqa.common.text import word_set
from tempqa.passages.question import Question
from tempqa.passages.text.languages import FUNCTION_WORDS
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.tokens import Tokens

_SMALL = FUNCTION_WORDS["english"] | word_set(
    "mr mrs ms miss dr prof cllr sir new old former current my i not no any all first last"
)
_NEAR = 3  # words
_MISSPELT = 82  # in 100: so alike, two spellings are one word


class Mismatch(NamedTuple):
    #: The question's words: "Marketing Director", where the sentence has a Finance Director.
    asked: str
    #: The sentence's own are a name or a title, so they are no mere other wording.
    is_named: bool


def mismatches(question: Question, passage: Passage, sentence: range) -> Iterator[Mismatch]:
    """Of two words that go together, the sentence has one, and with some other word."""
    asked, own = question.tokens, passage.tokens
    topic = {*question.terms} - question.time_terms
    for at, pair in enumerate(pairwise(asked.terms)):
        if not ({*pair} <= topic and _is_a_pair(at, asked, question.text)):
            continue
        for shared, lacking, step in ((pair[1], pair[0], -1), (pair[0], pair[1], 1)):
            places = passage.places.get(shared, [])
            nearby = (own.terms[max(0, p - _NEAR) : p + _NEAR + 1] for p in places)
            is_said = any(fuzz.ratio(lacking, x) >= _MISSPELT for terms in nearby for x in terms)
            is_said |= lacking in passage.context_terms
            is_said |= step > 0 and lacking in passage.places
            firsts = [min(place, place + step) for place in places if place in sentence]
            if firsts and not is_said and all(_is_a_pair(x, own, passage.text) for x in firsts):
                words = question.text[asked.starts[at] : asked.ends[at + 1]]
                is_titled = all(passage.said(range(x, x + 2)).istitle() for x in firsts)
                is_a_post = question.kind == "person" and words.islower()
                yield Mismatch(words, is_titled and (words.istitle() or is_a_post))


def _is_a_pair(at: int, tokens: Tokens, text: str) -> bool:
    if not 0 <= at < len(tokens.words) - 1:
        return False
    is_joined, words = (
        text[tokens.ends[at] : tokens.starts[at + 1]] == " ",
        tokens.words[at : at + 2],
    )
    return is_joined and words[0].isalpha() and all(len(x) > 1 and x not in _SMALL for x in words)
