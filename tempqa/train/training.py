"""The steps of `tempqa train`, in order."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tempqa.answer.confidence import doubts
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.evaluate.batch import Setup
from tempqa.evaluate.calibration import Band, Guessed, bands
from tempqa.evaluate.datasets import load_dataset
from tempqa.evaluate.formats import Example
from tempqa.kb.opening import open_kb
from tempqa.store import Progress
from tempqa.tables.sources import is_table_file
from tempqa.train.decision import learn_decisions
from tempqa.train.fitting import best_of, fit
from tempqa.train.marking import marker
from tempqa.train.passages import learn_passages
from tempqa.train.plan import Plan, Source
from tempqa.train.tables import fit_tables
from tempqa.train.trials import Trial, examiner
from tempqa.train.wordings import learn_wordings, read_worded
from tempqa.weights import Weights, Wordings, fingerprint, fold_of, load_weights
from tempqa.workers import in_order


class Trained(NamedTuple):
    weights: Weights
    calibration: list[Band]


class Learned(NamedTuple):
    """The text of a file of weights, and what to tell of it."""

    text: str
    questions: int
    threshold: float
    calibration: list[Band]


def learn(plan: Plan, setup: Setup, folds: int, jobs: int, progress: Progress) -> Learned:
    """For KBs, tables or documents. The file leaves the other kinds to the shipped weights."""
    kinds = {
        _kind(example, source.kb or setup.kb or "")
        for source in plan.sources
        for example in source.dataset.examples
    }
    is_learned = setup.settings().parser == "learned"
    if is_learned and "documents" not in kinds:
        return _learn_decisions(plan, setup, folds, jobs, progress)
    if len(kinds) > 1:
        some = "tables" if "tables" in kinds and not is_learned else "documents"
        raise InputError(f"Some questions are on {some} and some are not. Train on them apart.")
    if kinds == {"documents"}:
        learned, guesses = learn_passages(plan.sources, setup, folds, jobs, progress)
        text = _text(learned.to_json())
        return Learned(text, len(learned.folds), learned.threshold, bands(guesses))
    if kinds == {"tables"}:
        return _learn_tables(plan, setup, folds, jobs, progress)
    weights, calibration = train(plan, setup, folds, jobs, progress)
    text = _text(weights.to_json())
    return Learned(text, len(weights.questions), weights.model.threshold, calibration)


def _kind(example: Example, kb: str) -> str:
    if example.paragraphs is not None:
        return "documents"
    return "tables" if example.table or is_table_file(kb) else "facts"


def _text(table: dict[str, Any]) -> str:
    return json.dumps(table, indent=1, sort_keys=True) + "\n"


def _learn_decisions(
    plan: Plan, setup: Setup, folds: int, jobs: int, progress: Progress
) -> Learned:
    if plan.wordings:
        raise InputError(
            'With parser = "learned", wordings are learned from the questions and their answers. '
            "Take the list of wordings out of the plan."
        )
    own, guesses = learn_decisions(plan.sources, setup, folds, jobs, progress)
    return Learned(own.to_text(), len(own.questions), own.model.threshold, bands(guesses))


def _learn_tables(plan: Plan, setup: Setup, folds: int, jobs: int, progress: Progress) -> Learned:
    marked = []
    for dataset, kb, as_of in ((s.dataset, s.kb, s.as_of) for s in plan.sources):
        own = replace(setup, kb=kb or setup.kb, as_of=as_of or setup.as_of)
        examples = sorted(dataset.examples, key=lambda example: str(example.table))
        for done, found in enumerate(in_order(partial(marker, own), examples, jobs), 1):
            said = f"Asked {done:,} of {len(examples):,} from {dataset.path.name}"
            progress(said, done / len(examples))
            marked += found
    if not any(one.right[:-1].any() for one in marked):
        raise InputError("No sketch gives a gold answer, so there is nothing to learn.")
    progress("Fitting", None)
    weights, guesses = fit_tables(marked, folds)
    text = _text(weights.to_json())
    return Learned(text, len(weights.folds), weights.model().threshold, bands(guesses))


def train(plan: Plan, setup: Setup, folds: int, jobs: int, progress: Progress) -> Trained:
    wordings = _wordings(plan, setup, progress)
    trials = [
        t for source in plan.sources for t in _trials(source, setup, wordings, jobs, progress)
    ]
    if not any(mark.rank for trial in trials for mark in trial.marks):
        raise InputError(
            "No candidate gives a gold answer, so there is nothing to learn. Is --kb the right KB?"
        )
    progress("Fitting", None)
    return fit_weights(trials, wordings, folds)


def fit_weights(trials: Sequence[Trial], wordings: Wordings, folds: int) -> Trained:
    parts = ([t for t in trials if fold_of(t.question, folds) != fold] for fold in range(folds))
    questions = frozenset(fingerprint(trial.question) for trial in trials)
    weights = Weights(fit(trials), wordings, tuple(map(fit, parts)), questions)
    return Trained(weights, bands(_held_out(trials, weights)))


def _wordings(plan: Plan, setup: Setup, progress: Progress) -> Wordings:
    if not plan.wordings:
        return load_weights(setup.settings().weights).wordings
    progress("Counting wordings", None)
    rows = [row for path in plan.wordings for row in read_worded(path)]
    # No fold could leave these out, so they learn from no question that may be evaluated.
    wholes = map(load_dataset, {source.dataset.path for source in plan.sources})
    barred = {fingerprint(example.question) for whole in wholes for example in whole.examples}
    return learn_wordings(rows, open_kb(setup.kb, setup.schema), barred)


def _trials(
    source: Source, setup: Setup, wordings: Wordings, jobs: int, progress: Progress
) -> Iterator[Trial]:
    dataset, as_of = source.dataset, source.as_of or setup.as_of
    setup = replace(setup, kb=source.kb or setup.kb, as_of=as_of, base=dataset.format.pipeline)
    make = partial(examiner, setup, dataset.format.dates, wordings)
    if jobs > 1:
        make()  # so that a KB that cannot be opened gives its own error
    for done, trial in enumerate(in_order(make, dataset.examples, jobs), 1):
        count = len(dataset.examples)
        progress(f"Asked {done:,} of {count:,} from {dataset.path.name}", done / count)
        yield trial._replace(weight=source.weight)


def _held_out(trials: Sequence[Trial], weights: Weights) -> Iterator[Guessed]:
    for trial in trials:
        model = weights.held_out(trial.question)
        if (at := best_of(trial, model)) is not None:
            sure = model.probability(doubts(trial.candidates[at], trial.candidates, model))
            yield Guessed(sure, trial.marks[at].rank == 1)
