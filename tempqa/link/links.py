"""A linked frame, and how it is written as KB-specific atoms."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.castings import Casting
from tempqa.link.frames import Frame
from tempqa.link.kinds import Trait
from tempqa.link.mentions import Mention
from tempqa.link.routes import Route
from tempqa.link.timing import Timing
from tempqa.link.weights import score
from tempqa.logic import Call, Name, Node, Var, call
from tempqa.weights import Features

_KEPT = 5


class FrameLink(Struct, frozen=True):
    """A frame in the KB's terms. For a bare name, `time` is the entity and there are no atoms."""

    atoms: tuple[Call, ...]
    #: What replaces the frame's variable in `interval`.
    time: Node | None
    features: Features
    mentions: tuple[Mention, ...] = ()
    #: (words, relation, how well they fit)
    relations: tuple[tuple[str, str, float], ...] = ()
    #: The words that it does not account for.
    ignored: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        return score(self.features)


def best_links(found: Sequence[FrameLink]) -> list[FrameLink]:
    """Best first. Of those that say the same, only the best is kept."""
    best = {(link.atoms, link.time): link for link in sorted(found, key=lambda x: x.score)}
    return sorted(best.values(), key=lambda link: -link.score)[:_KEPT]


def term_for(kb: KnowledgeBase, mention: Mention) -> Node:
    return mention.query or Name(kb.shorten(mention.entities[0]))


def write_atoms(
    kb: KnowledgeBase,
    frame: Frame,
    casting: Casting,
    route: Route,
    timing: Timing,
    filters: Sequence[Trait],
    *,
    by_venue: bool = False,
) -> tuple[tuple[Call, ...], Node]:
    """The atoms, and the term whose time is the frame's.

    With `by_venue`, the route ends at something that lies in the target.
    """

    def var(purpose: str) -> Var:
        return Var(f"{frame.handle}_{purpose}")

    assert frame.handle is not None
    unnamed = var("date" if route.last.relation in kb.date_relations else "value")
    origin, middle = term_for(kb, casting.origin), var("edition")
    end = term_for(kb, casting.other) if casting.other else frame.target or unnamed
    last = var("venue") if by_venue else end
    nodes = [origin, last] if len(route.steps) == 1 else [origin, middle, last]
    handles = [var("of"), frame.handle][-len(route.steps) :]
    atoms = [
        call(kb.shorten(step.relation), handle, *(ends if step.forward else ends[::-1]))
        for step, handle, ends in zip(route.steps, handles, pairwise(nodes), strict=True)
    ]
    atoms += [call("within", last, end)] * by_venue
    time = {"fact": frame.handle, "origin": origin, "middle": middle, "end": last}[timing.of]
    if timing.relation:
        atoms.append(call(kb.shorten(timing.relation), var("time"), time, var("date")))
        time = var("date")
    for number, trait in enumerate(filters):
        values = [Name(kb.shorten(value)) for value in trait.values]
        value = values[0] if len(values) == 1 else call("any", *values)
        atoms.append(call(kb.shorten(trait.relation), var(f"kind{number or ''}"), end, value))
    return tuple(atoms), time
