"""Where a frame gets its time: from the fact, or from one of the things that the fact joins."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.cues import Cues, Fit
from tempqa.link.frames import Frame
from tempqa.link.kinds import Kinds
from tempqa.link.routes import Route

Holder = Literal["fact", "origin", "middle", "end"]


class Timing(NamedTuple):
    of: Holder
    #: The relation that gives the date; without one, the thing's own time is used.
    relation: str | None = None
    mismatch: float = 0.0
    explained: frozenset[str] = frozenset()


def cued_date(kb: KnowledgeBase, cues: Cues) -> str | None:
    """The date relation that the words speak of: "born", "released"."""
    found = [relation for relation in cues.shortlist(kb) if relation in kb.date_relations]
    own = [relation for relation in found if relation in kb.schema.landmarks.other_dates]
    return max(found[:1] + own, key=lambda one: date_fit(kb, cues, one).quality, default=None)


def date_fit(kb: KnowledgeBase, cues: Cues, relation: str) -> Fit:
    entries = kb.lexicon.entries({relation}.intersection(kb.schema.landmarks.other_dates))
    return cues.fit(kb, relation, {iri: entry.names for iri, entry in entries.items()})


def route_timing(
    kb: KnowledgeBase,
    frame: Frame,
    route: Route,
    origins: Sequence[str],
    ends: Kinds,
    cues: Cues,
) -> Timing:
    if route.last.relation in kb.date_relations:
        return Timing("end")
    if not frame.time:
        return Timing("fact")
    marks = kb.schema.landmarks
    is_dated = any(edge.dated for edge in route.edges)
    is_state = route.last.relation in marks.posts or route.last.relation in marks.partnerships
    holders: dict[Holder, Kinds] = {"end": ends, "origin": Kinds(kb, origins)}
    if route.middles:
        holders = {"middle": Kinds(kb, route.middles), **holders}

    cued = cued_date(kb, cues)
    sides: tuple[Holder, Holder] = ("origin", "end")
    subject, value = sides if route.last.forward else sides[::-1]
    for holder, kinds in holders.items():
        # What a shipyard built is not dated by the yard's own founding.
        if holder == value and cued == marks.founding and not holders[subject].are_people():
            continue
        if cued and not is_state and frame.time != "now" and kinds.share_with(cued):
            return Timing(holder, cued, explained=date_fit(kb, cues, cued).explained)
    if frame.time == "now" or is_state:
        return Timing("fact", mismatch=float(not is_dated and frame.time != "now"))
    dated_share = sum(edge.dated for edge in route.edges) / len(route.edges)
    for holder, kinds in holders.items():
        released = kinds.share_with(marks.release)
        # A series or a prize that began once does not date each of its hosts or winners.
        if frame.target:
            is_lasting = holder == "origin"
        else:
            is_lasting = holder != "middle" and not kinds.share_with(marks.end)
        began = 0.0 if is_lasting else kinds.share_with(marks.start)
        happened = max(kinds.share_with(marks.moment), began)
        if max(released, happened) > 5 * dated_share:
            return Timing(holder, marks.release if released >= happened else None)
    works = holders[subject]
    own = max(marks.other_dates, key=works.share_with, default=None)
    if own and not is_dated and works.share_with(own) == 1 and not works.are_people():
        return Timing(subject, own, mismatch=0.3)
    return Timing("fact", mismatch=float(not is_dated))


def name_time_mismatch(kb: KnowledgeBase, entity: str, wanted: str) -> float | None:
    """How unlikely the entity's dates make it for this use of its name; None rules it out."""
    marks = kb.schema.landmarks
    has = {edge.relation for edge in kb.outgoing([entity])[entity]}
    if not wanted:
        return 0.0
    if wanted == "birth":
        return 0.0 if marks.birth in has else 0.7 if has & kb.date_relations else 1.5
    if has & {marks.start, marks.end, marks.moment}:
        return 0.0
    if marks.release in has:
        return 1.2
    # "After Nixon" and "before Chelsea" are about a series, never about a lifetime.
    if wanted == "boundary" and marks.dissolution not in has and has & kb.date_relations:
        return None
    return 1.0 if has & kb.date_relations else 1.5
