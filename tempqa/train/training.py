"""The steps of `tempqa train`, in order."""

import json
from typing import NamedTuple

from tempqa.api.setup import Setup
from tempqa.common.errors import InputError
from tempqa.evaluation.scores.calibration import Band, bands
from tempqa.store.folder import Progress
from tempqa.train.decision import learn_decisions
from tempqa.train.passages import learn_passages
from tempqa.train.plan import Plan


class Learned(NamedTuple):
    """The text of a file of weights, and what to tell of it."""

    text: str
    questions: int
    threshold: float
    calibration: list[Band]


def learn(plan: Plan, setup: Setup, folds: int, jobs: int, progress: Progress) -> Learned:
    """For graphs and tables, or for documents. The file leaves the other to the shipped weights."""
    examples = (example for source in plan.sources for example in source.dataset.examples)
    are_on_documents = {example.paragraphs is not None for example in examples}
    if len(are_on_documents) > 1:
        raise InputError("Some questions are on documents and some are not. Train on them apart.")
    if any(are_on_documents):
        weights, guesses = learn_passages(plan.sources, setup, folds, jobs, progress)
        text = json.dumps(weights.to_json(), indent=1, sort_keys=True) + "\n"
        return Learned(text, len(weights.folds), weights.threshold, bands(guesses))
    own, guesses = learn_decisions(plan.sources, setup, folds, jobs, progress)
    return Learned(own.to_text(), len(own.questions), own.model.threshold, bands(guesses))
