"""Which questions a model has seen, without keeping the questions."""

import hashlib

from tempqa.common.text import fold


def fingerprint(question: str) -> str:
    """The same for two questions that differ only in case, accents or punctuation."""
    return hashlib.sha256(" ".join(fold(question)).encode()).hexdigest()[:10]


def fold_of(question: str, folds: int) -> int:
    """By its text, since data sets share questions and not ids."""
    return int(fingerprint(question), 16) % folds
