"""The offices that a question means without naming them: "president", "leader of X"."""

from collections.abc import Mapping

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link import thesaurus
from tempqa.link.frames import Frame
from tempqa.link.mentions import (
    PER_SPAN,
    Mention,
    Span,
    is_title,
    is_whole,
    likeliest,
    mention_of,
    with_features,
)
from tempqa.link.weights import combined
from tempqa.text import fold, stem, stems, word_set
from tempqa.weights import Features

_SECONDS = word_set("vice deputy lieutenant acting")


def bare_titles(
    kb: KnowledgeBase, frame: Frame, phrase: str, hits: list[Hit], held: set[str | None]
) -> list[Mention]:
    """A bare title is short for a post: one that somebody in the question held, or a famous one."""
    entries = kb.lexicon.entries({hit.entity for hit in hits})
    posts = {
        hit.entity: hit._replace(quality=1 - (1 - hit.quality) / 3)
        for hit in hits
        if hit.quality > 0.62 and set(stems(phrase)) <= set(stems(entries[hit.entity].label))
    }
    best = max(posts.values(), key=lambda hit: (hit.entity in held, hit.popularity), default=None)
    mentions = [
        with_features(
            mention_of(frame, frame.role, phrase, hit, best), out_of_context=hit.entity not in held
        )
        for hit in posts.values()
    ]
    return sorted(mentions, key=lambda mention: (-mention.score, mention.entities))[:PER_SPAN]


def _leader_words(frame: Frame) -> Span:
    words = {frame.tokens[i].word for i in frame.role}
    is_vague = words & thesaurus.LEADING and words <= thesaurus.LEADING | {"state", "government"}
    return frame.role if is_vague else frozenset()


def asks_for_leader(frame: Frame) -> bool:
    return frame.verb == "lead" or bool(_leader_words(frame))


def leaders(
    kb: KnowledgeBase,
    frame: Frame,
    spans: Mapping[Span, str],
    places: list[Mention],
    hits: Mapping[str, list[Hit]],
) -> list[Mention]:
    """The offices that "leader of X" may mean: those that the KB says head X, or "King of X"."""
    if not asks_for_leader(frame):
        return []
    role = _leader_words(frame)
    sense = {stem(frame.tokens[i].word) for i in role} & {"state", "govern"}
    offices: list[tuple[Span, str, str, Features]] = []
    features: dict[str, float]
    for span, phrase in spans.items():
        for title in thesaurus.HEADS_OF[min(sense)] if sense else thesaurus.LEADERS:
            for hit in hits.get(f"{title} of {phrase}", [])[:2]:
                if hit.quality >= 0.8 and not span & role:
                    features = {"name_mismatch": 1 - hit.quality, "implied": 0.5 + len(sense)}
                    offices.append((span, phrase, hit.entity, features))
    places = likeliest([place for place in places if not place.span & role])
    outgoing = kb.glance((place.entities[0] for place in places), kb.schema.landmarks.head_offices)
    heads = kb.lexicon.entries(kb.schema.landmarks.head_offices)
    for place in places:
        for edge in outgoing[place.entities[0]]:
            head = heads.get(edge.relation)
            if head and edge.entity and sense <= set(stems(head.label)):
                features = combined(place.features, {"names": -1})
                features.pop("obscurity", None)
                offices.append((place.span, place.words, edge.entity, features))
    entries = kb.lexicon.entries({office for _, _, office, _ in offices})
    found = []
    for span, phrase, office, named in offices:
        if entry := entries.get(office):
            unusual = [
                far for title, far in thesaurus.LEADERS.items() if title in entry.label.lower()
            ]
            own = {
                "names": 1,
                "obscurity": 2 * (1 - entry.popularity),
                "implied": min(unusual or [0]),
            }
            found.append(Mention(span | role, phrase, (office,), combined(named, own), "role"))
    return found


def titled_offices(kb: KnowledgeBase, frame: Frame, mentions: list[Mention]) -> list[Mention]:
    """A title with its place's own label: "prime minister of Britain" is the United Kingdom's."""
    owner = frozenset(i for i in frame.content if frame.tokens[i].part == "owner")
    places = [m for m in mentions if m.span == owner and is_whole(m)] if is_title(frame) else []
    labels, title = kb.labels([m.entities[0] for m in places]), " ".join(frame.words(frame.role))
    phrases = {place: f"{title} of {labels[place.entities[0]]}" for place in places}
    hits = kb.lexicon.find(
        [p for place, p in phrases.items() if fold(p) != fold(f"{title} of {place.words}")]
    )
    return [
        with_features(
            mention_of(frame, frame.role | owner, f"{title} of {place.words}", hit),
            namesake=place.features.get("namesake", 0),
            implied=0.5,
        )
        for place, phrase in phrases.items()
        for hit in hits.get(phrase, [])[:1]
        if hit.quality >= WHOLE
    ]


def offices_held(kb: KnowledgeBase, frame: Frame, held: list[str]) -> list[Mention]:
    """For "took office", the best-known offices of those whom the question names."""
    if not frame.role or any(frame.tokens[i].word not in thesaurus.ANY_OFFICE for i in frame.role):
        return []
    hits = [
        Hit(office, 1.0, entry.popularity) for office, entry in kb.lexicon.entries(held).items()
    ]
    labels = kb.labels(held)
    is_second = {office: bool(_SECONDS.intersection(fold(labels[office]))) for office in held}
    hits.sort(key=lambda hit: (is_second[hit.entity], -hit.popularity, hit.entity))
    return [
        Mention(
            m.span, m.words, m.entities, combined(m.features, {"implied": 1 + 2 * (i > 0)}), "role"
        )
        for i, hit in enumerate(hits[:PER_SPAN])
        for m in [mention_of(frame, frame.role, "office", hit, hits[0])]
    ]
