"""Runs the best candidates, and turns the winner into answers, evidence and a confidence."""

from tempqa.answer.evidence import notes_on_order
from tempqa.answer.foreign import answer_by_query
from tempqa.answer.ranked import Ranked
from tempqa.answer.rivals import reranked

__all__ = ["Ranked", "answer_by_query", "notes_on_order", "reranked"]
