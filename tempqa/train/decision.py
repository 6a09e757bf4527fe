"""The steps of training the decision: ask, learn wordings, ask again with them, and fit."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from tempqa.api.opening import open_source
from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.workers import in_order
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.scores.calibration import Guessed
from tempqa.store.folder import Progress
from tempqa.train.deciding import fit_decisions, folds_of, guess_of
from tempqa.train.own_words import Student, Study, is_affected, learned_wordings
from tempqa.train.plan import Source
from tempqa.train.trying import Examiner, Trial
from tempqa.weights import fingerprint
from tempqa.weights.decision import Decision, Decisions, load_decisions

T = TypeVar("T")


def learn_decisions(
    sources: Sequence[Source], setup: Setup, folds: int, jobs: int, progress: Progress
) -> tuple[Decisions, list[Guessed]]:
    """With the first answers of the models that had not seen the questions."""
    in_use = load_decisions(setup.settings().weights).decisions
    start = in_use.model
    askers = [_Asker(source, setup, jobs, progress) for source in sources]
    studied = [asker.studies(start) for asker in askers]
    studies = [study for own in studied for study in own]
    fold_by_mark = folds_of([study.trial for study in studies], folds)

    def fold(study: Study) -> int:
        return fold_by_mark[fingerprint(study.trial.question)]

    # A question is asked again with the wordings of the other folds, as a new one would be.
    without = [learned_wordings([s for s in studies if fold(s) != n]) for n in range(folds)]
    trials = []
    for asker, own in zip(askers, studied, strict=True):
        again: list[list[Example]] = [[] for _ in without]
        for example, study in zip(asker.examples, own, strict=True):
            if is_affected(study, without[fold(study)]):
                again[fold(study)].append(example)
            else:
                trials.append(study.trial)
        for examples, wordings in zip(again, without, strict=True):
            trials += asker.trials(examples, start.knowing(wordings))

    learned = learned_wordings(studies)
    if not (learned or any(one.merit for trial in trials for one in trial.candidates)):
        raise InputError(
            "No candidate gives a gold answer, so there is nothing to learn. Is --kb the right KB?"
        )
    progress("Fitting", None)
    fitted = fit_decisions(trials, start, folds)
    decisions = Decisions(
        fitted.model.knowing(learned),
        tuple(model.knowing(own) for model, own in zip(fitted.folds, without, strict=True)),
        fitted.questions,
        in_use.seen(),
    )
    guesses = (guess_of(trial, decisions.held_out(trial.question)) for trial in trials)
    return decisions, [guess for guess in guesses if guess]


class _Asker:
    """Of one source's questions."""

    def __init__(self, source: Source, setup: Setup, jobs: int, progress: Progress) -> None:
        self._source, self._jobs, self._progress = source, jobs, progress
        kb, as_of = source.kb or setup.kb, source.as_of or setup.as_of
        self._setup = replace(setup, kb=kb, as_of=as_of, base=source.dataset.format.pipeline)
        #: Those on one table are together, so that it is opened once.
        self.examples = sorted(source.dataset.examples, key=lambda example: str(example.table))
        if not all(example.table for example in self.examples):
            open_source(kb, setup.schema, setup.table)  # or its fault would pass for a miss

    def studies(self, model: Decision) -> list[Study]:
        make = partial(Student, self._setup, self._source.dataset.format.dates, model)
        return [replace(s, trial=self._weighed(s.trial)) for s in self._asked(make, self.examples)]

    def trials(self, examples: Sequence[Example], model: Decision) -> list[Trial]:
        make = partial(Examiner, self._setup, self._source.dataset.format.dates, model)
        return list(map(self._weighed, self._asked(make, examples))) if examples else []

    def _weighed(self, trial: Trial) -> Trial:
        return replace(trial, weight=self._source.weight)

    def _asked(
        self, make: Callable[[], Callable[[Example], T]], examples: Sequence[Example]
    ) -> Iterator[T]:
        count, name = len(examples), self._source.dataset.path.name
        for done, found in enumerate(in_order(make, examples, min(self._jobs, count) or 1), 1):
            self._progress(f"Asked {done:,} of {count:,} from {name}", done / count)
            yield found
