"""λ-expressions in TempQA-WD's notation: nodes that print and parse as the same text."""

from tempqa.logic.dates import date_term, read_date
from tempqa.logic.nodes import (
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

__all__ = [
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
    "parse",
    "read_date",
    "variables",
    "walk",
]
