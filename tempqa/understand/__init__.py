"""Text to KB-neutral λ: words, then marks, then constraints, then a tree, then λ."""

from tempqa.understand.reader import Reading, understand

__all__ = ["Reading", "understand"]
