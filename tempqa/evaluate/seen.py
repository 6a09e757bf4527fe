"""How many of a data set's questions the weights were trained on."""

from pathlib import Path

from tempqa.errors import InputError
from tempqa.evaluate.datasets import Dataset
from tempqa.evaluate.runs import Run
from tempqa.weights import Weights, fingerprint, load_weights


def trained_on(dataset: Dataset, weights: Weights, *, is_cross_validated: bool) -> int:
    seen = weights.wordings.questions | (frozenset() if is_cross_validated else weights.questions)
    return sum(fingerprint(example.question) in seen for example in dataset.examples)


def trained_on_by_run(dataset: Dataset, run: Run) -> int | None:
    """None if the rows name no weights, or ones that are no longer there."""
    provenance = next((own.provenance for own in run.values() if own.provenance), {})
    name = str(provenance.get("weights"))
    file = name.rpartition("@")[0]
    try:
        weights = load_weights(None if file == "shipped" else Path(file))
    except InputError:
        return None
    is_held_out = bool(provenance.get("cross_validated"))
    return (
        trained_on(dataset, weights, is_cross_validated=is_held_out)
        if weights.name == name
        else None
    )
