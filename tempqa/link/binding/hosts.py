"""What took place in a stadium took place in its city, and in its country too."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

from tempqa.common.text import stems
from tempqa.link.binding.classes import class_fit, look_above
from tempqa.link.binding.context import GLANCED, GOOD_FIT, Context
from tempqa.link.entities.venues import places_around
from tempqa.link.routes import Route

#: A class that fits so well is another word for the noun.
_SYNONYM = 0.9


class Hosts(NamedTuple):
    places: tuple[str, ...]
    classes: tuple[str, ...]


def leads_to_a_place(context: Context, route: Route) -> bool:
    marks = context.marks
    sites = (marks.birthplace, marks.deathplace, *marks.containers)
    return route.last.forward and route.last.relation in sites


def hosts_of(context: Context, route: Route, noun: str) -> Hosts | None:
    """The places of that kind at or around its ends, unless its ends will do as they are."""
    kb, typed_by, said = context.kb, context.marks.instance_of, set(stems(noun))
    if not (typed_by and said and leads_to_a_place(context, route)):
        return None
    if said <= set(stems(kb.labels([route.last.relation])[route.last.relation])):
        return None

    def members(things: Sequence[str]) -> dict[str, set[str]]:
        edges = chain(*kb.glance(things, [typed_by]).values())
        return {kind: held for (_, kind), held in context.holders(edges).items()}

    def spelled(classes: Collection[str]) -> set[str]:
        return {kind for kind, label in kb.labels(classes).items() if said <= set(stems(label))}

    venues = route.ends[:GLANCED]
    look_above(context, sorted(own := members(venues)))
    fitting = spelled(own) | {kind for kind in own if class_fit(context, noun, kind) >= _SYNONYM}
    if not spelled(own) and fitting:  # a city is much like a canton, but may lie in one
        above = members(sorted(places_around(kb, venues)))
        if any(said == set(stems(label)) for label in kb.labels(above).values()):
            fitting = set()
    others = [venue for venue in venues if not any(venue in own[kind] for kind in fitting)]
    around = members(sorted(places_around(kb, others)))
    # A "country" may be called a state, but not where the KB has both.
    if around and not (classes := spelled(around)):
        fits = {kind: context.fit(noun, kind).same for kind in sorted(around)}
        best = max(fits, key=fits.__getitem__)
        classes = {best} if fits[best] >= (_SYNONYM if fitting else GOOD_FIT) else set()
    if not (around and classes):
        return None
    # All that a host lies in is tested too, so a looser word serves only where nothing else does.
    classes |= spelled(fitting)
    covered = set().union(*(own.get(kind, ()) for kind in classes))
    classes |= {kind for kind in fitting if own[kind] - covered and kind not in around}
    places = {one for kind in classes for one in (*own.get(kind, ()), *around.get(kind, ()))}
    return Hosts(tuple(sorted(places)), tuple(sorted(classes)))
