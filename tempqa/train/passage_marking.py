"""Asks questions of documents, and marks the paragraphs and spans that come up against the gold."""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tempqa.documents.model import Document
from tempqa.errors import InputError
from tempqa.evaluate.batch import Setup
from tempqa.evaluate.cells import token_f1
from tempqa.evaluate.formats import Example
from tempqa.evaluate.matching import Guess
from tempqa.passages.collection import Collection
from tempqa.passages.encoder import load_encoder
from tempqa.passages.features import Contender
from tempqa.passages.index import Index, write_index
from tempqa.passages.kinds import WITH_SPANS
from tempqa.passages.meaning import meaning_features
from tempqa.passages.question import Question, read_question
from tempqa.passages.ranking import shortlist
from tempqa.passages.spans import span_text, spans_of
from tempqa.sources.opening import open_documents
from tempqa.train.networks import Rivals
from tempqa.weights.network import Network

_LEAST_F1 = 0.6  # of a span that counts as right


class Asked(NamedTuple):
    example: Example
    #: Asked without what answers it, it teaches when to decline.
    is_bereft: bool = False
    #: If not 0, it is asked of so many paragraphs from around its answer, as of a small file.
    among: int = 0


class Marked(NamedTuple):
    #: The document that it is about.
    group: str
    paragraphs: Rivals
    spans: Rivals | None


class Marker:
    def __init__(self, setup: Setup, rankers: Sequence[Network] = ()) -> None:
        self._collection, self._settings = open_documents(setup.kb or ""), setup.settings()
        self._rankers = rankers

    def __call__(self, job: Asked | tuple[Asked, int]) -> Marked | Rivals | None:
        return self.by_words(job) if isinstance(job, Asked) else self.by_meaning(*job)

    def by_words(self, asked: Asked) -> Marked | None:
        if not (found := self._candidates(asked)):
            return None
        (question, candidates), example = found, asked.example
        right = [one.passage.stored.source in (example.paragraphs or ()) for one in candidates]
        nearest = max(candidates, key=lambda one: one.features["bm25"]).passage.stored.name
        return Marked(
            min(_documents(example), default=nearest),
            Rivals.of([one.features for one in candidates], right),
            _spans(question, candidates[right.index(True)], example) if any(right) else None,
        )

    def by_meaning(self, asked: Asked, fold: int) -> Rivals | None:
        """The shortlist of a ranker that has not seen the question."""
        if isinstance(encoder := load_encoder(self._settings.encoder), str):
            raise InputError(f"Training on documents needs the encoder. {encoder}")
        if not (found := self._candidates(asked)) or found[0].language != "english":
            return None
        question, candidates = found
        scores = self._rankers[fold]([one.features for one in candidates])
        listed = [candidates[at] for at in shortlist(scores)]
        right = [one.passage.stored.source in (asked.example.paragraphs or ()) for one in listed]
        rivals = Rivals.of(meaning_features(question, listed, encoder), right)
        return rivals._replace(head_start=scores[shortlist(scores)])

    def _candidates(self, asked: Asked) -> tuple[Question, list[Contender]] | None:
        collection, example = self._collection, asked.example
        try:
            languages = collection.index.languages
            question = read_question(example.question, languages, self._settings.today)
        except InputError:
            return None
        if asked.among:
            found = _handful(collection, self._places, asked).candidates(question)
        else:
            found = collection.candidates(
                question, _documents(example) if asked.is_bereft else set()
            )
        return (question, found) if found else None

    @cached_property
    def _places(self) -> dict[str, int]:
        return {one.source: at for at, one in enumerate(self._collection.index)}


def _handful(collection: Collection, places: dict[str, int], asked: Asked) -> Collection:
    gold = [places[source] for source in asked.example.paragraphs or () if source in places]
    near = (gold[0] + step for step in (0, 1, -1, 2, -2, 3, -3, 4, -4) if gold)
    kept = [at for at in near if 0 <= at < len(places) and not (asked.is_bereft and at in gold)]
    stored = map(collection.index.paragraph, sorted(kept[: asked.among]))
    documents = (
        Document(name, title, tuple(one.paragraph for one in own))
        for (name, title), own in groupby(stored, key=lambda one: (one.name, one.title))
    )
    write_index(database := sqlite3.connect(":memory:"), documents)
    return Collection("", Index("", database))


def _documents(example: Example) -> set[str]:
    return {source.rpartition("#")[0] for source in example.paragraphs or ()}


def _spans(question: Question, candidate: Contender, example: Example) -> Rivals | None:
    if question.kind not in WITH_SPANS or not example.answers:
        return None
    if not (spans := list(spans_of(question, candidate))):
        return None
    guesses = [Guess(span_text(candidate, span)) for span, _ in spans]
    marks = np.array([max(token_f1([a], [one]) for a in example.answers) for one in guesses])
    return Rivals.of([own for _, own in spans], list(marks >= max(_LEAST_F1, marks.max())))
