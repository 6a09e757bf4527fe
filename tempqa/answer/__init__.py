"""Runs the best candidates, and turns the winner into answers, evidence and a confidence."""

from tempqa.answer.ranking import Ranked, rank
from tempqa.answer.validation import validate

__all__ = ["Ranked", "rank", "validate"]
