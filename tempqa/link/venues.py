"""What took place in a stadium was hosted by its city, and by its country too."""

from collections.abc import Sequence
from itertools import chain

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.kinds import Kinds
from tempqa.text import stem, stems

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


def hosts_around(kb: KnowledgeBase, venues: Sequence[str], noun: str) -> list[str]:
    """The places of that kind around those of the venues that are not of it themselves."""
    around = places_around(kb, [one for one in venues if not Kinds(kb, [one]).is_a(noun)])
    types = Kinds(kb, sorted(around)).values(kb.schema.landmarks.instance_of)
    # A "country" may be called a state, but not where the KB has both.
    named = [types[one] for one, label in kb.labels(types).items() if stems(label) == (stem(noun),)]
    return sorted(set().union(*named)) or [x for x in sorted(around) if Kinds(kb, [x]).is_a(noun)]
