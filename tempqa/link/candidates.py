"""A whole candidate: a reading with all its parts bound, as KB-specific λ."""

from msgspec import Struct

from tempqa.logic import Node
from tempqa.result.records import Link
from tempqa.understand.spans.tree import Tree
from tempqa.weights.decision import Features


class Candidate(Struct, frozen=True):
    neutral: Node
    expression: Node
    features: Features
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()
    ignored: tuple[str, ...] = ()
    #: The spans that it was read from.
    tree: Tree | None = None
