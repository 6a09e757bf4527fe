"""KB-neutral λ to KB-specific λ: which entities the names are, and which facts the words mean."""

from tempqa.link.candidates import Candidate
from tempqa.link.failures import Unlinked

__all__ = ["Candidate", "Unlinked"]
