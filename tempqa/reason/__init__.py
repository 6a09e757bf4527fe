"""KB-specific λ to a plan, the plan to SPARQL, and its rows to what the operators make of them."""

from tempqa.reason.outcome import Grounds, Item, Match, Outcome, Witness
from tempqa.reason.reasoner import Reasoner

__all__ = ["Grounds", "Item", "Match", "Outcome", "Reasoner", "Witness"]
