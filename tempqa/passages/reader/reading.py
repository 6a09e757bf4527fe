"""Has the best few paragraphs read, and says what speaks for each after that."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.ranking import Rated
from tempqa.passages.rank.timing import Verdict, verdict_on
from tempqa.passages.reader.excerpt import Excerpt, as_the_paragraph_has_it, excerpt_of
from tempqa.passages.reader.succession import Handover, handover, leavers
from tempqa.passages.reader.support import mismatches
from tempqa.passages.text.kinds import wants_a_paragraph
from tempqa.passages.text.tokens import tokens_of

if TYPE_CHECKING:
    from tempqa.passages.reader.model import Reader

_MOST_READ = 3
_WITHIN_REACH = 3.0  # of the best score
#: A margin past which the reader is as sure as it gets.
_SURE = 15.0
#: The same, of the ranker's scores.
_FAR = 12.0
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|without|neither|cannot)\b|n['’]t\b")
_FROM_THE_RANKER = (
    *("unmet names", "unmet words", "unknown words", "covered, with context", "rare words"),
    *("sentence", "question's length", "is spoken", "is a heading", "time", "time: best fit"),
    *("meaning of the least met word", "only its title's words"),
    *(
        "explains: in the paragraph",
        "explains: in the sentence",
        "unmet words' rarest",
        "phrases",
        "near pairs",
        "window 25",
    ),
)


class Read(NamedTuple):
    candidate: Contender
    #: The ranker's.
    score: float
    #: The reader's best, however unlikely; "" if the question wants a paragraph or none may be it.
    span: str
    #: How much likelier the reader finds that than "not here", as a logit.
    margin: float
    sentence: range
    verdict: Verdict
    features: dict[str, float]
    #: Why the sentence that the reader liked best is no answer.
    objection: str = ""


def read_best(question: Question, ranked: Sequence[Rated], reader: "Reader") -> list[Read]:
    near = (one for one in ranked[:_MOST_READ] if one.score > ranked[0].score - _WITHIN_REACH)
    return [read(question, one, reader) for one in near]


def read(question: Question, rated: Rated, reader: "Reader") -> Read:
    contender, passage = rated.candidate, rated.candidate.passage
    excerpt = excerpt_of(question, contender)
    reading = reader.read(as_the_paragraph_has_it(question, passage), excerpt.text)
    passing = handover(question.text, excerpt.text)
    objections = dict(_objections(question, contender, excerpt, passing))
    liked = reading.best([excerpt.context])
    found = reading.best([excerpt.context, *objections])
    if names := [
        x for x in (passing.names if passing else ()) if not _is_within(x.start, objections)
    ]:
        found = reading.best_of(names)._replace(margin=_SURE)
    places = (words for words, own in excerpt.sentences.items() if found and found.start in own)
    sentence = next(places, contender.sentence)
    span = excerpt.text[found.start : found.end].strip(" ,;:") if found else ""
    margin, verdict = found.margin if found else -_SURE, verdict_on(sentence, passage, question)
    objection = _is_within(liked.start, objections) if liked and not names else None
    is_whole = wants_a_paragraph(question.kind, question.tokens.words, passage.lower)
    features = {name: float(contender.features.get(name, 0)) for name in _FROM_THE_RANKER}
    features |= _of_the_span(question, span) | _of_the_sentence(question, contender, sentence)
    features |= {
        "ranked": float(np.clip(rated.score, -_FAR, _FAR)) / 4,
        "ranked, roughly": math.tanh(rated.score / 3),
        "margin": float(np.clip(margin / _SURE, -1, 1)),
        "found": math.tanh(margin / 3),
        "share": found.share if found else 0,
        "objected to": bool(objection and liked and liked.margin > 0),
        "names who came or went": bool(names),
        "wants a paragraph": is_whole,
        "asks why": question.kind == "reason",
        "is its document's date": bool(found and found.start in excerpt.date),
        f"the sentence is {verdict}": bool(question.when),
        "a figure of an earlier time": verdict == "open" and question.kind == "count",
    }
    span = "" if is_whole else span
    return Read(contender, rated.score, span, margin, sentence, verdict, features, objection or "")


def objection_to(sentence: range, question: Question, contender: Contender) -> str:
    passage, source = contender.passage, contender.passage.stored.source
    if verdict_on(sentence, passage, question) == "other time":
        return f"{source} says that of another time."
    others = (one.asked for one in mismatches(question, passage, sentence) if one.is_named)
    return next((f'{source} speaks of another than "{asked}".' for asked in others), "")


def _objections(
    question: Question, contender: Contender, excerpt: Excerpt, passing: Handover | None
) -> Iterator[tuple[range, str]]:
    """The characters in which the answer cannot lie, each with why."""
    source = contender.passage.stored.source
    for sentence, letters in excerpt.sentences.items():
        if objection := objection_to(sentence, question, contender):
            yield letters, objection
    if passing:
        if passing.is_reversed:
            yield range(len(excerpt.text)), f"{source} has them the other way round."
    elif question.kind == "person" and question.is_of_the_present:
        for name in leavers(excerpt.text):
            yield name, f"{source} says that {excerpt.text[name.start : name.stop]} has left."


def _is_within(place: int, objections: Mapping[range, str]) -> str | None:
    return next((why for letters, why in objections.items() if place in letters), None)


def _of_the_span(question: Question, span: str) -> dict[str, float]:
    terms = tokens_of(span, "english").terms
    is_a_figure = any(term[0].isdigit() for term in terms)
    fits = {"count": is_a_figure, "time": is_a_figure, "person": bool(re.search("[A-Z]", span))}
    return {
        "span's length": math.log1p(len(terms)) / 3,
        "span is asked": len({*terms} & {*question.terms}) / max(1, len(terms)),
        "span is of the kind": fits.get(question.kind, False),
        "span is of another kind": not fits.get(question.kind, True),
    }


def _of_the_sentence(question: Question, contender: Contender, sentence: range) -> dict[str, float]:
    passage, topic = contender.passage, {*question.terms} - question.time_terms
    said = {*passage.tokens.terms[sentence.start : sentence.stop], *passage.context_terms}
    is_asked_denied = bool(_DENIAL.search(question.text))
    is_denied = bool(_DENIAL.search(passage.said(sentence)))
    when, day = question.when, passage.written
    age = max(0, when.span.start.first.year - day.first.year) if when and day else 0
    return {
        "asked terms in the sentence": len(topic & said) / max(1, len(topic)),
        "a figure is lacking": any(x[0].isdigit() and x not in passage.places for x in topic),
        "a name is not in the sentence": not said.issuperset(question.names),
        "only the question denies": is_asked_denied and not is_denied,
        "only the sentence denies": is_denied and not is_asked_denied,
        "another of its kind": any(mismatches(question, passage, sentence)),
        "is dated": bool(day),
        "its age": math.log1p(age),
    }
