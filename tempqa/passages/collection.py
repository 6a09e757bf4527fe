"""Documents that can be asked."""

from collections.abc import Sequence, Set
from functools import cached_property, lru_cache

import numpy as np

from tempqa.passages.index import Index
from tempqa.passages.question import Question, read_question
from tempqa.passages.rank.features import Contender, candidates
from tempqa.passages.rank.retrieval import retrieve
from tempqa.passages.text.passage import Passage
from tempqa.temporal import Day

_KEPT = 4_000  # paragraphs, as they were worked out
#: The share of a rulebook's paragraphs that say what must be, and the words in a short question.
_RULES, _SHORT = 0.25, 13


class Collection:
    def __init__(self, name: str, index: Index, warnings: Sequence[str] = ()) -> None:
        self.name, self.index, self.warnings = name, index, tuple(warnings)
        self.passage = lru_cache(_KEPT)(lambda at: Passage(at, index.paragraph(at)))

    def read(self, question: str, as_of: Day) -> Question:
        read = read_question(question, self.index.languages, as_of, are_dated=self._is_dated)
        is_long = len(read.tokens.words) > _SHORT
        return read._replace(is_to_a_rulebook=is_long and self._is_a_rulebook)

    @cached_property
    def _is_dated(self) -> bool:
        return 2 * sum(map(bool, self.index.dates)) > len(self.index.dates)

    @cached_property
    def _is_a_rulebook(self) -> bool:
        rules = sum(len(self.index.postings(word)[0]) for word in ("must", "shall", "should"))
        return rules > _RULES * len(self.index.lengths)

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
