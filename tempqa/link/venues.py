"""What took place in a stadium took place in its city, and in its country too."""

from collections.abc import Sequence
from itertools import chain

from tempqa.kb.knowledge_base import KnowledgeBase

_LEVELS = 6


def places_around(kb: KnowledgeBase, things: Sequence[str]) -> set[str]:
    """All that they may lie in. It guides linking; the reasoner's own chains are stricter."""
    marks = kb.schema.landmarks
    upward = [relation for relation in marks.containment if relation not in marks.contents]
    level, around = things, set[str]()
    for _ in range(_LEVELS):
        outer = {edge.entity for edge in chain(*kb.glance(level, upward).values()) if edge.entity}
        holders = kb.incoming((one, relation) for one in level for relation in marks.contents)
        outer |= {edge.subject for edge in chain(*holders.values())}
        level = sorted(outer - around)
        around |= outer
    return around
