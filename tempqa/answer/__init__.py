"""Runs the best candidates, and turns the winner into answers, evidence and a confidence."""

from tempqa.answer.evidence import notes_on_order
from tempqa.answer.foreign import answer_by_query
from tempqa.answer.ranking import Ranked, rank
from tempqa.answer.rivals import reranked
from tempqa.answer.validation import validate

__all__ = ["Ranked", "answer_by_query", "notes_on_order", "rank", "reranked", "validate"]
