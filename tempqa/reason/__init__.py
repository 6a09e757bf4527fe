"""KB-specific λ to a plan, the plan to SPARQL, and its rows to the matches that the rules keep."""

from tempqa.reason.outcome import Match, Outcome, Witness
from tempqa.reason.reasoner import Reasoner

__all__ = ["Match", "Outcome", "Reasoner", "Witness"]
