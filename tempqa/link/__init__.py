"""KB-neutral λ to KB-specific λ: which entities the names are, and which facts the words mean."""

from tempqa.link.candidates import Candidate
from tempqa.link.corrections import Corrections
from tempqa.link.failures import Unlinked
from tempqa.link.hints import Hints
from tempqa.link.linker import Linker

__all__ = ["Candidate", "Corrections", "Hints", "Linker", "Unlinked"]
