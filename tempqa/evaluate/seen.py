"""How many of a data set's questions the weights were trained on."""

from collections.abc import Collection
from pathlib import Path

from tempqa.errors import InputError
from tempqa.evaluate.datasets import Dataset
from tempqa.evaluate.runs import Run
from tempqa.settings import Settings
from tempqa.weights import fingerprint, load_weights
from tempqa.weights.decision import load_decisions
from tempqa.weights.tables import TableWeights
from tempqa.weights.tagged import tagged_questions


def trained_on_with(dataset: Dataset, settings: Settings) -> int:
    """Raises InputError if the weights are to be cross-validated, and cannot be."""
    file, is_held_out = settings.weights, settings.cross_validate
    is_learned = settings.parser == "learned"
    if is_learned:
        own = load_decisions(file)
        name, has_folds = own.name, bool(own.decisions.folds) or dataset.has_paragraphs
    else:
        weights = load_weights(file)
        name, has_folds = weights.name, bool(weights.folds)
    if is_held_out and not has_folds:
        raise InputError(f"{name} has no folds. Train again, with --folds 5.")
    return trained_on(dataset, file, is_cross_validated=is_held_out, is_learned=is_learned)


def trained_on(
    dataset: Dataset, file: Path | None, *, is_cross_validated: bool, is_learned: bool = False
) -> int:
    """`file` has the weights; None is the shipped ones. `is_learned` is said of the parser."""
    seen: Collection[str]
    if is_learned and not dataset.has_paragraphs:
        decisions = load_decisions(file).decisions
        seen = decisions.seen(is_cross_validated=is_cross_validated) | tagged_questions()
    elif dataset.has_tables or dataset.has_paragraphs:
        seen = () if is_cross_validated else _folds(dataset, file)
    else:
        weights = load_weights(file)
        seen = weights.wordings.questions.union(() if is_cross_validated else weights.questions)
    return sum(fingerprint(example.question) in seen for example in dataset.examples)


def _folds(dataset: Dataset, file: Path | None) -> dict[str, int]:
    if dataset.has_tables:
        return TableWeights.load(file).folds
    from tempqa.weights.passages import PassageWeights  # numpy is slow to import

    return PassageWeights.load(file).folds


def trained_on_by_run(dataset: Dataset, run: Run) -> int | None:
    """None if the rows name no weights, or ones that are no longer there."""
    provenance = next((own.provenance for own in run.values() if own.provenance), {})
    name = str(provenance.get("weights"))
    file = None if name.startswith("shipped@") else Path(name.rpartition("@")[0])
    try:
        is_learned = load_decisions(file).name == name  # each parser has its own checksum
        if not is_learned and load_weights(file).name != name:
            return None
    except InputError:
        return None
    is_held_out = bool(provenance.get("cross_validated"))
    return trained_on(dataset, file, is_cross_validated=is_held_out, is_learned=is_learned)
