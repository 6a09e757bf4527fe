"""AMR to KB-neutral λ. The graph becomes the tree that the grammar would build from the words."""

from tempqa.logic import And, walk
from tempqa.understand.amr.graph import parse_penman
from tempqa.understand.amr.rules import question_of
from tempqa.understand.compose import Unsayable, compose
from tempqa.understand.reader import Reading


def read_amr(penman: str) -> list[Reading]:
    """None if it asks nothing that λ can say. Raises InputError if it is malformed."""
    concepts = parse_penman(penman)
    try:
        expression = compose(question_of(concepts), about_now=False)
    except Unsayable:
        return []
    # An order by the time of something that is no event has nothing to say.
    is_hollow = any(isinstance(node, And) and not node.parts for node in walk(expression))
    return [] if is_hollow else [Reading(expression)]
