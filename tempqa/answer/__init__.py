"""Runs the best candidates, and turns the winner into answers, evidence and a confidence."""

from tempqa.answer.foreign import answer_by_query
from tempqa.answer.ranking import Ranked, rank
from tempqa.answer.validation import rivals, validate

__all__ = ["Ranked", "answer_by_query", "rank", "rivals", "validate"]
