"""Asks a question, and marks each of its candidates against the gold."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from tempqa.answer import Ranked
from tempqa.answer.decision import run_candidates
from tempqa.api.opening import open_source
from tempqa.api.setup import Setup
from tempqa.common.errors import InputError, LimitError
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.scores.matching import DateRule, Guess, overlap
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Unlinked
from tempqa.link.binding.readings import bind_readings
from tempqa.read.tables.sources import Grid
from tempqa.reason import Reasoner
from tempqa.settings import load_settings
from tempqa.understand.parser import NotUnderstood, Parse, parse_question
from tempqa.weights.decision import Decision, Features

#: More are run than for an answer, so that the model meets those that it now ranks too low.
_CANDIDATES, _MARGIN = 8, 3.0


class Tried(Struct, frozen=True):
    features: Features
    #: Empty, if it found nothing.
    answers: frozenset[str]
    #: From 0 to 1; and 0 unless its first answer is right.
    merit: float


class Trial(Struct, frozen=True):
    question: str
    #: What is held out together: a table, or else the question.
    group: str
    candidates: tuple[Tried, ...] = ()
    weight: float = 1.0


Parser = Callable[[str, KnowledgeBase], Sequence[Parse]]


def _parsed(question: str, kb: KnowledgeBase) -> list[Parse]:
    return parse_question(question, kb.lexicon.whole_names)


class Examiner:
    def __init__(self, setup: Setup, rule: DateRule, model: Decision, parser: Parser = _parsed):
        self._setup, self._rule, self._model, self._parser = setup, rule, model, parser
        self._settings, self._is_dated = setup.settings(), setup.overrides_dates()
        self._opened = lru_cache(maxsize=4)(self._open)

    def __call__(self, example: Example) -> Trial:
        return self.marked(example, self.attempted(example))

    def attempted(self, example: Example, model: Decision | None = None) -> list[Ranked]:
        """No candidates, if the question fails."""
        try:
            return self.ranked(example, model)
        except (InputError, LimitError, Unlinked, NotUnderstood):
            return []

    def ranked(self, example: Example, model: Decision | None = None) -> list[Ranked]:
        model = model or self._model
        settings = load_settings(self._settings, None if self._is_dated else example.as_of)
        kb = self._opened(example.table).for_question(example.question, settings.budget())
        found = bind_readings(kb, self._parser(example.question, kb), model)
        return run_candidates(found, Reasoner(kb, settings), kb, model, _CANDIDATES, _MARGIN)

    def marked(self, example: Example, ranked: Sequence[Ranked]) -> Trial:
        tried = []
        for one in (one for one in ranked if one.outcome):
            rule = "cells" if example.table else self._rule
            met = overlap(example.answers, [Guess(a.value, a.label) for a in one.answers], rule)
            is_right = met.f1 == 1 if rule == "cells" else met.rank == 1
            values = frozenset(answer.value for answer in one.answers)
            tried.append(Tried(one.features, values, met.f1 if is_right and values else 0.0))
        table = example.table
        return Trial(example.question, str(getattr(table, "name", example.question)), tuple(tried))

    def _open(self, table: Path | Grid | None) -> KnowledgeBase:
        setup = self._setup
        kb = open_source(table or setup.kb, None if table else setup.schema, setup.table)
        if not isinstance(kb, KnowledgeBase):
            raise InputError("These questions are on a graph or a table, and the KB is documents.")
        return kb
