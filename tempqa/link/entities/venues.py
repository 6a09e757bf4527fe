"""What lies around a place and inside it, as a guide. The reasoner's own chains are stricter."""

from collections.abc import Sequence
from itertools import chain

from tempqa.kb.knowledge_base import KnowledgeBase

_LEVELS = 6
_LEVELS_DOWN, _FOLLOWED_DOWN = 3, 12


def places_around(kb: KnowledgeBase, things: Sequence[str], *, or_of: bool = False) -> set[str]:
    """All that they may lie in; with `or_of`, also where they are from."""
    marks = kb.schema.core_terms
    level, around = things, set[str]()
    for depth in range(_LEVELS):
        upward = _upward(kb) + list(marks.origins if or_of and not depth else ())
        outer = {edge.entity for edge in chain(*kb.glance(level, upward).values()) if edge.entity}
        holders = kb.incoming((one, relation) for one in level for relation in marks.contents)
        outer |= {edge.subject for edge in chain(*holders.values())}
        level = sorted(outer - around)
        around |= outer
    return around


def some_inside(kb: KnowledgeBase, place: str) -> list[str]:
    """A few from each of the first levels below it."""
    level, inside = [place], list[str]()
    for _ in range(_LEVELS_DOWN):
        level = [x for x in _just_inside(kb, level) if x not in inside][:_FOLLOWED_DOWN]
        inside += level
    return inside


def is_a_place(kb: KnowledgeBase, thing: str) -> bool:
    """By what lies in it. A war and a band have parts too, and are none."""
    marks = kb.schema.core_terms
    dates = [one for one in (marks.start, marks.moment, marks.release, marks.birth) if one]
    return bool(_just_inside(kb, [thing])) and not kb.glance([thing], dates)[thing]


def _just_inside(kb: KnowledgeBase, places: Sequence[str]) -> list[str]:
    marks = kb.schema.core_terms
    # Parts count only in a KB that has no better way to say what lies where.
    has_a_better_way = marks.regions or marks.contents or len(marks.containers) > 1
    upward = [one for one in _upward(kb) if not (has_a_better_way and one in marks.parts)]
    below = kb.incoming((one, relation) for one in places for relation in upward)
    inner = [edge.subject for edge in chain(*below.values())]
    inner += [e.entity for e in chain(*kb.glance(places, marks.contents).values()) if e.entity]
    return [one for one in dict.fromkeys(inner) if one not in places]


def _upward(kb: KnowledgeBase) -> list[str]:
    marks = kb.schema.core_terms
    return [relation for relation in marks.containment if relation not in marks.contents]
