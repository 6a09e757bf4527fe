"""λ-expressions in TempQA-WD's notation: nodes that print and parse as the same text."""

from tempqa.logic.dates import date_term, read_date
from tempqa.logic.nodes import (
    FORMULAS,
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
from tempqa.logic.stated import is_stated, stated_date

__all__ = [
    "FORMULAS",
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
    "conjoin",
    "conjuncts",
    "date_term",
    "is_query",
    "is_stated",
    "parse",
    "read_date",
    "stated_date",
    "variables",
    "walk",
]
