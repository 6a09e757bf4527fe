"""Documents that can be asked."""

from collections.abc import Sequence, Set
from functools import lru_cache

import numpy as np

from tempqa.passages.features import Contender, candidates
from tempqa.passages.index import Index
from tempqa.passages.passage import Passage
from tempqa.passages.question import Question
from tempqa.passages.retrieval import retrieve

_KEPT = 4_000  # paragraphs, as they were worked out


class Collection:
    def __init__(self, name: str, index: Index, warnings: Sequence[str] = ()) -> None:
        self.name, self.index, self.warnings = name, index, tuple(warnings)
        self.passage = lru_cache(_KEPT)(lambda at: Passage(at, index.paragraph(at)))

    def rename(self, name: str) -> None:
        self.name = name

    @np.errstate(invalid="ignore")  # some builds of BLAS raise that flag on finite numbers
    def candidates(self, question: Question, without: Set[str] = frozenset()) -> list[Contender]:
        """`without` names documents to pass over."""
        found = (
            retrieve(self.index, question, without)
            if question.terms and self.index.documents
            else None
        )
        if found is None or not len(found.ids):
            return []
        return candidates(question, found, list(map(self.passage, found.ids.tolist())))
