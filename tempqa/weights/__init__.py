"""What `tempqa train` learns, for KBs and for documents, and the shipped files of each."""

from tempqa.weights.folds import fingerprint, fold_of

__all__ = ["fingerprint", "fold_of"]
