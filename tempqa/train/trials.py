"""Asks a question with the hand-set weights, and marks each candidate against the gold."""

from collections.abc import Callable
from typing import NamedTuple

from tempqa.answer import Ranked
from tempqa.copying import replace
from tempqa.errors import InputError, LimitError
from tempqa.evaluate.batch import Setup
from tempqa.evaluate.formats import Example
from tempqa.evaluate.matching import DateRule, Guess, Overlap, overlap
from tempqa.kb.opening import open_kb
from tempqa.link import Unlinked
from tempqa.link.weights import WEIGHTS
from tempqa.pipeline import candidates
from tempqa.search import Search
from tempqa.settings import load_settings
from tempqa.supplied import Supplied
from tempqa.weights import Model, Wordings

_CANDIDATES = 10


class Trial(NamedTuple):
    question: str
    has_gold: bool
    #: Those that were run come first, and each of them has its mark.
    candidates: tuple[Ranked, ...] = ()
    marks: tuple[Overlap, ...] = ()
    weight: float = 1.0


def examiner(setup: Setup, rule: DateRule, wordings: Wordings) -> Callable[[Example], Trial]:
    kb, prior = open_kb(setup.kb, setup.schema), Model(WEIGHTS, {}, 0.0)
    settings, is_dated = replace(setup.settings(), candidates=_CANDIDATES), setup.overrides_dates()

    def examine(example: Example) -> Trial:
        question = example.question
        try:
            own = load_settings(settings, None if is_dated else example.as_of)
            view = kb.for_question(question, own.budget())
            supplied = Supplied(question, {}, {}, view, own)
            found = candidates(Search(question, supplied, view, own, wordings, prior, run_all=True))
        except (InputError, LimitError):
            return Trial(question, bool(example.answers))
        ranked = [] if isinstance(found, Unlinked) else found
        guesses = ([Guess(a.value, a.label) for a in one.answers] for one in ranked if one.outcome)
        marks = tuple(overlap(example.answers, guessed, rule) for guessed in guesses)
        bare = tuple(replace(one, outcome=None, answers=()) for one in ranked)
        return Trial(question, bool(example.answers), bare, marks)

    return examine
