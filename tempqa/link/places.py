"""Links the frames that a place brings: its name, "born in", and a kind with no other frame."""

import re
from collections.abc import Iterator, Sequence

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link.demonyms import place_names, recorded_places
from tempqa.link.frames import WITHIN, Frame
from tempqa.link.kinds import Kinds
from tempqa.link.links import FrameLink
from tempqa.link.mentions import Mention, mention_of
from tempqa.link.thesaurus import CLASS_NAMES
from tempqa.link.venues import places_around
from tempqa.logic import Name, Var, call
from tempqa.text import content, fold, stem
from tempqa.understand.vocabulary import singular

_AREAS = [
    "country",
    "continent",
    "state",
    "province",
    "region",
    "canton",
    "county",
    "district",
    "department",
    "territory",
    "municipality",
    "city",
    "town",
    "village",
    "island",
    "kingdom",
    "republic",
]
_BODIES = ("organization", "university", "company", "club", "team", "band")
_TITLED = re.compile(rf"(?:{'|'.join(_AREAS)}) of (.+)")
_BY_ALIAS = WHOLE - 0.02
_TRIED = 6
_LONGEST_NAME = 3
_BYGONE = 0.2  # "Bavarian" is of Bavaria sooner than of its former kingdom


def placed_links(kb: KnowledgeBase, frame: Frame) -> list[FrameLink] | None:
    """None for a frame that is linked as any other."""
    if frame.verb == WITHIN:
        return place_links(kb, frame)
    if frame.place:
        return list(_event_links(kb, frame))
    is_a_class = frame.is_placed and frame.verb == "type" and frame.tokens
    return list(_class_links(kb, frame)) if is_a_class else None


def name_of(frame: Frame) -> str:
    return " ".join(token.word for token in frame.tokens).removeprefix("the ")


def is_a_name(kb: KnowledgeBase, frame: Frame) -> bool:
    return bool(_named(kb, [name_of(frame)]))


def place_links(kb: KnowledgeBase, frame: Frame) -> list[FrameLink]:
    """The likeliest place of that name or demonym, and its namesake if it has one."""
    if not (kb.has_rdf and kb.schema.landmarks.containment):
        return []
    name = name_of(frame)
    places = next(filter(None, (_places(kb, hits) for hits in _searches(kb, name))), [])
    labels = kb.labels([hit.entity for hit in places])
    namesakes = [hit for hit in places if labels[hit.entity] == labels[places[0].entity]][:2]
    # A demonym is no misspelling of its place.
    exact = [hit._replace(quality=1.0) for hit in namesakes]
    mentions = (mention_of(frame, frame.content, name, hit, exact[0]) for hit in exact)
    return [FrameLink((), Name(kb.shorten(m.entities[0])), m.features, (m,)) for m in mentions]


def _event_links(kb: KnowledgeBase, frame: Frame) -> Iterator[FrameLink]:
    """A birth or a death has its place in one fact, and its date in another."""
    marks = kb.schema.landmarks
    known = {"bear": (marks.birthplace, marks.birth), "die": (marks.deathplace, marks.death)}
    where, when = known.get(frame.verb or "", (None, None))
    if not (where and frame.handle and frame.target and frame.place) or (frame.time and not when):
        return
    atoms, relations = [call(kb.shorten(where), frame.handle, frame.target, frame.place)], [where]
    date = Var(f"{frame.handle}_date")
    if frame.time and when:
        atoms.append(call(kb.shorten(when), Var(f"{frame.handle}_time"), frame.target, date))
        relations.append(when)
    said = tuple((frame.verb or "", relation, 1.0) for relation in relations)
    yield FrameLink(tuple(atoms), date if frame.time else None, {}, (), said)


def _class_links(kb: KnowledgeBase, frame: Frame) -> Iterator[FrameLink]:
    """The members of a class, an occupation or a series, with those of the classes below it."""
    marks, name = kb.schema.landmarks, name_of(frame)
    ways = (*marks.traits, marks.holds_office, *marks.editions, marks.subclass_of)
    relations = list(dict.fromkeys(filter(None, ways)))
    *modifiers, head = name.split()
    synonyms = [" ".join((*modifiers, other)) for other in CLASS_NAMES.get(stem(head), ())]
    assert frame.handle and frame.target
    for names in ([name, " ".join((*modifiers, singular(head)))], synonyms):
        hits = _named(kb, names)
        uses = kb.incoming((hit.entity, relation) for hit in hits for relation in relations)
        for hit in hits:
            if used := [relation for relation in relations if uses[hit.entity, relation]]:
                own = [one for one in used if one != marks.subclass_of] or relations[:1]
                relation = max(own, key=lambda one: len(uses[hit.entity, one]))
                kind, top = Var(f"{frame.handle}_class"), Name(kb.shorten(hit.entity))
                atoms = (
                    call(kb.shorten(relation), frame.handle, frame.target, kind),
                    call("subclass", kind, top),
                )
                mention = Mention(frame.content, name, (hit.entity,), {"names": 1})
                yield FrameLink(atoms, None, mention.features, (mention,), (("", relation, 1.0),))
                return


def _searches(kb: KnowledgeBase, name: str) -> Iterator[list[Hit]]:
    """Surest first. Each is tried only if those before it gave no place."""
    entries = kb.lexicon.entries(recorded_places(kb, name))
    recorded = [Hit(iri, 1.0, entry.popularity) for iri, entry in entries.items()]
    yield recorded + _named(kb, [name])
    titled = _TITLED.fullmatch(name)
    yield _named(kb, [titled[1]] if titled else list(place_names(name)), exactly=True)
    yield from _qualified(kb, name.split())


def _qualified(kb: KnowledgeBase, words: Sequence[str]) -> Iterator[list[Hit]]:
    """For "Paris, Texas": those of the first name that lie in one of the second."""
    for at in range(1, min(len(words), _LONGEST_NAME + 1)):
        inner, outer = " ".join(words[:at]), " ".join(words[at:]).removeprefix("in ")
        if wholes := {hit.entity for hit in _named(kb, [outer])}:
            yield [hit for hit in _named(kb, [inner]) if wholes & places_around(kb, [hit.entity])]


def _named(kb: KnowledgeBase, names: Sequence[str], *, exactly: bool = False) -> list[Hit]:
    """With `exactly`, for names that are guesses already, no slip is allowed for."""
    found = kb.lexicon.find(names) if names else {}
    hits = [hit for own in found.values() for hit in own if hit.quality >= _BY_ALIAS]
    if exactly:
        wanted = {content(fold(name)) for name in names}
        entries = kb.lexicon.entries([hit.entity for hit in hits])
        spelled = {i for i, e in entries.items() if wanted & {content(fold(n)) for n in e.names}}
        hits = [hit for hit in hits if hit.entity in spelled]
    return sorted(hits, key=lambda hit: -hit.merit)[:_TRIED]


def _places(kb: KnowledgeBase, hits: Sequence[Hit]) -> list[Hit]:
    Kinds.prefetch(kb, [hit.entity for hit in hits])

    def merit(hit: Hit) -> float:
        is_over = Kinds(kb, [hit.entity]).share_with(kb.schema.landmarks.dissolution)
        return hit.merit - _BYGONE * is_over

    best = {hit.entity: hit for hit in sorted(hits, key=merit) if _is_a_place(kb, hit.entity)}
    return sorted(best.values(), key=merit, reverse=True)


def _is_a_place(kb: KnowledgeBase, entity: str) -> bool:
    """By its type, or by what lies in it. A war and a band have parts too, and are none."""
    marks, kinds = kb.schema.landmarks, Kinds(kb, [entity])
    if any(map(kinds.is_a, _AREAS)):
        return True
    dates = (marks.start, marks.moment, marks.release, marks.birth)
    if any(map(kinds.share_with, dates)) or any(map(kinds.is_a, _BODIES)):
        return False
    if any(kb.glance([entity], marks.contents).values()):
        return True
    signs = [*marks.containers, *marks.regions, *filter(None, [marks.birthplace])]
    if not (marks.containers and kinds.values(marks.instance_of)):
        signs += marks.parts
    return any(kb.incoming((entity, relation) for relation in signs).values())
