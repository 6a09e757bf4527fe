"""AMR to KB-neutral λ. The graph becomes the tree that the grammar would build from the words."""

from tempqa.understand.amr.graph import parse_penman
from tempqa.understand.amr.rules import question_of
from tempqa.understand.compose import Unsayable, compose
from tempqa.understand.reader import Reading


def read_amr(penman: str) -> list[Reading]:
    """None if it asks nothing that λ can say. Raises InputError if it is malformed."""
    concepts = parse_penman(penman)
    try:
        return [Reading(compose(question_of(concepts), about_now=False))]
    except Unsayable:
        return []
