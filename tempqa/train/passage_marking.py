"""Asks questions of documents, and marks the paragraphs and spans that come up against the gold."""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, groupby
from typing import Literal, NamedTuple

from tempqa.api.opening import open_documents
from tempqa.api.setup import Setup
from tempqa.common.errors import InputError
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.scores.cells import token_f1
from tempqa.evaluation.scores.matching import Guess
from tempqa.passages.choosing import reads_of
from tempqa.passages.collection import Collection
from tempqa.passages.index import Index, write_index
from tempqa.passages.question import Question
from tempqa.passages.rank.features import Contender
from tempqa.passages.rank.meaning import meaning_features
from tempqa.passages.rank.ranking import rank, shortlist
from tempqa.passages.rank.weighing import row_of
from tempqa.passages.reader.loading import load_reader
from tempqa.passages.validation import on_topic
from tempqa.read.documents.model import Document
from tempqa.train.networks import Rivals
from tempqa.weights.passages import PassageModel

Part = Literal["words", "meaning", "reading"]
_LEAST_F1 = 0.5  # of a span that counts as right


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


class Reads(NamedTuple):
    paragraphs: Rivals
    #: The reader's span in the right paragraph, alone.
    span: Rivals | None


class Marker:
    """Marks for one of the networks. Those before it come from the question's fold of `models`."""

    def __init__(self, setup: Setup, part: Part, models: Sequence[PassageModel]) -> None:
        self._collection, self._settings = open_documents(str(setup.kb)), setup.settings()
        self._part, self._models = part, models

    def __call__(self, job: tuple[Asked, int]) -> Marked | Rivals | Reads | None:
        asked, fold = job
        if self._part == "words":
            return self._by_words(asked)
        marker = self._by_meaning if self._part == "meaning" else self._by_reading
        return marker(asked, self._models[fold])

    def _by_words(self, asked: Asked) -> Marked | None:
        if not (found := self._candidates(asked)):
            return None
        (_, candidates), example = found, asked.example
        right = [one.passage.stored.source in (example.paragraphs or ()) for one in candidates]
        nearest = max(candidates, key=lambda one: one.features["bm25"]).passage.stored.name
        return Marked(
            min(_documents(example), default=nearest),
            Rivals.of([one.features for one in candidates], right),
        )

    def _by_meaning(self, asked: Asked, model: PassageModel) -> Rivals | None:
        """The shortlist of a ranker that has not seen the question."""
        if not (found := self._candidates(asked)) or found[0].language != "english":
            return None
        question, candidates = found
        scores = model.words([one.features for one in candidates])
        listed = [candidates[at] for at in shortlist(scores)]
        right = [one.passage.stored.source in (asked.example.paragraphs or ()) for one in listed]
        rivals = Rivals.of(meaning_features(question, listed), right)
        return rivals._replace(head_start=scores[shortlist(scores)])

    def _by_reading(self, asked: Asked, model: PassageModel) -> Reads | None:
        if not (candidates := self._candidates(asked)) or candidates[0].language != "english":
            return None
        if isinstance(reader := load_reader(self._settings.encoder), str):
            raise InputError(f"Training on English documents needs the reader. {reader}")
        question, found, example = candidates[0], on_topic(*candidates), asked.example
        if not (reads := reads_of(question, rank(question, found, model), found, reader)):
            return None
        right = [x.candidate.passage.stored.source in (example.paragraphs or ()) for x in reads]
        paragraphs = Rivals.of([row_of(one.features) for one in reads], right)
        for read in (one for one in compress(reads, right) if one.span and example.answers):
            fits = (token_f1([answer], [Guess(read.span)]) for answer in example.answers)
            return Reads(paragraphs, Rivals.of([row_of(read.features)], [max(fits) >= _LEAST_F1]))
        return Reads(paragraphs, None)

    def _candidates(self, asked: Asked) -> tuple[Question, list[Contender]] | None:
        collection, example = self._collection, asked.example
        try:
            question = collection.read(example.question, self._settings.today)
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
