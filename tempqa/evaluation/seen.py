"""How many of a data set's questions the weights were trained on."""

from collections.abc import Collection
from pathlib import Path

from tempqa.common.errors import InputError
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.running.runs import Run
from tempqa.settings import Settings
from tempqa.weights import fingerprint
from tempqa.weights.decision import load_decisions
from tempqa.weights.tagged import tagged_questions


def trained_on_with(dataset: Dataset, settings: Settings) -> int:
    """Raises InputError if the weights are to be cross-validated, and cannot be."""
    file, is_held_out = settings.weights, settings.cross_validate
    own = load_decisions(file)
    if is_held_out and not (own.decisions.folds or dataset.has_paragraphs):
        raise InputError(f"{own.name} has no folds. Train again, with --folds 5.")
    return trained_on(dataset, file, is_cross_validated=is_held_out)


def trained_on(dataset: Dataset, file: Path | None, *, is_cross_validated: bool) -> int:
    """`file` has the weights; None is the shipped ones."""
    seen: Collection[str]
    if dataset.has_paragraphs:
        from tempqa.weights.passages import PassageWeights  # numpy is slow to import

        seen = () if is_cross_validated else PassageWeights.load(file).folds
    else:
        decisions = load_decisions(file).decisions
        seen = decisions.seen(is_cross_validated=is_cross_validated) | tagged_questions()
    return sum(fingerprint(example.question) in seen for example in dataset.examples)


def trained_on_by_run(dataset: Dataset, run: Run) -> int | None:
    """None if the rows name no weights, or ones that are no longer there."""
    provenance = next((own.provenance for own in run.values() if own.provenance), {})
    name = str(provenance.get("weights"))
    file = None if name.startswith("shipped@") else Path(name.rpartition("@")[0])
    try:
        if load_decisions(file).name != name:
            return None
    except InputError:
        return None
    is_held_out = bool(provenance.get("cross_validated"))
    return trained_on(dataset, file, is_cross_validated=is_held_out)
