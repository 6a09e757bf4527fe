"""What `tempqa train` learns, for facts, tables and documents, and the shipped files of each."""

from tempqa.weights.facts import Features, Model, Weights, Wordings, load_weights
from tempqa.weights.folds import fingerprint, fold_of

__all__ = ["Features", "Model", "Weights", "Wordings", "fingerprint", "fold_of", "load_weights"]
