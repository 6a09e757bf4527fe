"""How many of a data set's questions the weights were trained on."""

from pathlib import Path

from tempqa.errors import InputError
from tempqa.evaluate.datasets import Dataset
from tempqa.evaluate.runs import Run
from tempqa.weights import fingerprint, load_weights
from tempqa.weights.tables import TableWeights


def trained_on(dataset: Dataset, file: Path | None, *, is_cross_validated: bool) -> int:
    """`file` has the weights; None is the shipped ones."""
    if dataset.has_tables or dataset.has_paragraphs:
        folds = {} if is_cross_validated else _folds(dataset, file)
        return sum(fingerprint(example.question) in folds for example in dataset.examples)
    weights = load_weights(file)
    seen = weights.wordings.questions | (frozenset() if is_cross_validated else weights.questions)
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
        weights = load_weights(file)
    except InputError:
        return None
    is_held_out = bool(provenance.get("cross_validated"))
    return (
        trained_on(dataset, file, is_cross_validated=is_held_out) if weights.name == name else None
    )
