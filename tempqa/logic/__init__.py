"""λ-expressions in TempQA-WD's notation: nodes that print and parse as the same text."""

from tempqa.logic.checker import check
from tempqa.logic.dates import date_term, read_date
from tempqa.logic.nodes import (
    Amount,
    And,
    Call,
    Lambda,
    Name,
    Node,
    Number,
    Text,
    Var,
    Words,
    atoms_of,
    call,
    conjoin,
    conjuncts,
    is_query,
    variables,
    walk,
)
from tempqa.logic.parser import parse
from tempqa.logic.stated import is_stated, stated_span

__all__ = [
    "Amount",
    "And",
    "Call",
    "Lambda",
    "Name",
    "Node",
    "Number",
    "Text",
    "Var",
    "Words",
    "atoms_of",
    "call",
    "check",
    "conjoin",
    "conjuncts",
    "date_term",
    "is_query",
    "is_stated",
    "parse",
    "read_date",
    "stated_span",
    "variables",
    "walk",
]
