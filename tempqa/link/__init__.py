"""KB-neutral λ to KB-specific λ: which entities the names are, and which facts the words mean."""

from tempqa.link.linker import Candidate, Linker, Unlinked
from tempqa.link.weights import WEIGHTS

__all__ = ["WEIGHTS", "Candidate", "Linker", "Unlinked"]
