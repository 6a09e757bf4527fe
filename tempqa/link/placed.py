"""Chooses between the readings that have a place and those that take its words otherwise."""

from collections.abc import Callable, Sequence

from tempqa.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.candidates import Candidate
from tempqa.link.failures import NO_SUCH_NAME, Unlinked
from tempqa.link.frames import WITHIN, Frame, frames_of
from tempqa.link.places import is_a_name, name_of, place_links
from tempqa.logic import Call, Name, Node, walk
from tempqa.understand import Reading

Link = Callable[[Sequence[Reading]], list[Candidate]]


class PlacesFirst:
    """Serves one question, and remembers its places for when it is linked loosely."""

    def __init__(self, kb: KnowledgeBase, has_answers: Callable[[Node], bool]) -> None:
        self._kb, self._has_answers = kb, has_answers
        self._places: dict[str, set[str]] = {}
        self._unknown: dict[str, Node] = {}
        self._is_linked = False

    def link(self, readings: Sequence[Reading], link: Link, *, loosely: bool) -> list[Candidate]:
        """Raises Unlinked if there are no candidates."""
        if loosely and self._is_linked:
            return []
        placed = [] if loosely else self._with_known_places(readings)
        found, failure = _attempt(link, placed)
        self._is_linked = bool(found)
        if found and self._has_answers(found[0].expression):
            return found
        # With no answer there, "which Chicago album" may be about the band.
        others, other_failure = _attempt(link, readings)
        found += filter(self._heeds_places, others)
        if found:
            return sorted(found, key=lambda candidate: -candidate.score)
        if self._unknown and not self._places:
            name = min(self._unknown, key=len)
            raise Unlinked(f'{NO_SUCH_NAME} "{name}".', self._unknown[name])
        raise failure or other_failure or Unlinked("The question was not understood.", None)

    def _with_known_places(self, readings: Sequence[Reading]) -> list[Reading]:
        self._places, self._unknown = {}, {}
        if not (self._kb.has_rdf and self._kb.schema.landmarks.containment):
            return []
        placed = {
            replace(reading, expression=query, placed=()): _place_frames(query)
            for reading in readings
            for query in reading.placed
        }
        firsts = {frame: one for one, frames in reversed(placed.items()) for frame in frames}
        for frame, reading in firsts.items():
            if links := place_links(self._kb, frame):
                self._places[name_of(frame)] = {x.mentions[0].entities[0] for x in links}
            elif reading.cost <= readings[0].cost and not is_a_name(self._kb, frame):
                self._unknown[name_of(frame)] = reading.expression
        self._kb.settle()
        return [one for one, own in placed.items() if all(name_of(f) in self._places for f in own)]

    def _heeds_places(self, candidate: Candidate) -> bool:
        """False if it leaves a place out, takes it for a time, or does less well by it."""
        if any(
            set(name.split()) <= set(candidate.ignored) for name in self._places | self._unknown
        ):
            return False
        named = {link.iri for link in candidate.entities if link.words in self._places}
        if self._is_linked and any(named & own for own in self._places.values()):
            return False
        calls = (node for node in walk(candidate.expression) if isinstance(node, Call))
        times = {one.args[-1] for one in calls if one.name == "interval" and one.args}
        return times.isdisjoint(Name(self._kb.shorten(iri)) for iri in named)


def _place_frames(query: Node) -> list[Frame]:
    return [frame for frame in frames_of(query).values() if frame.verb == WITHIN]


def _attempt(link: Link, readings: Sequence[Reading]) -> tuple[list[Candidate], Unlinked | None]:
    try:
        return link(readings) if readings else [], None
    except Unlinked as failure:
        return [], failure
