"""Entity linking: the entities that each stretch of a frame's words may name."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link import thesaurus
from tempqa.link.frames import Frame
from tempqa.link.weights import Features, combined, score
from tempqa.logic import Node
from tempqa.text import STOPWORDS, stem, stems
from tempqa.understand.verbs import lemma
from tempqa.understand.vocabulary import MODIFIERS, NOUNS, TITLES, singular

_LONGEST_NAME = 12
_PER_SPAN = 4
_PER_FRAME = 10
_MARGIN = 2.0  # how far below a span's best mention another may score
_BUSY = 400  # an entity with more facts than this lends no context

Span = frozenset[int]


@dataclass(frozen=True)
class Mention:
    """Some of a frame's words, taken for an entity; or a nested query, with its answers."""

    span: Span
    words: str
    entities: tuple[str, ...]
    features: Features = field(compare=False)
    part: str = ""
    query: Node | None = None

    @cached_property
    def score(self) -> float:
        return score(self.features)


def link_entities(kb: KnowledgeBase, frames: Iterable[Frame]) -> dict[Frame, list[Mention]]:
    """The best few mentions in each frame. All frames share each call to the KB."""
    spans = {frame: dict(_spans(frame)) for frame in frames}
    phrases = {phrase for found in spans.values() for phrase in found.values()}
    titled = {
        f"{title} of {phrase}"
        for frame, found in spans.items()
        for span, phrase in found.items()
        if _asks_for_leader(frame) and not _is_common(frame, span)
        for title in thesaurus.LEADERS
    }
    hits = kb.lexicon.find(phrases | titled)
    named = {frame: _mentions(frame, found, hits) for frame, found in spans.items()}

    # A part of a name ("Lakers", "president") is looked for again near the other entities.
    marks = kb.schema.landmarks
    known = sorted({m.entities[0] for found in named.values() for m in _likeliest(found)})
    facts = list(kb.outgoing(known).values())
    nearby = {
        edge.entity
        for edges in facts
        for edge in edges
        if edge.entity and (len(edges) < _BUSY or edge.relation in marks.head_offices)
    }
    posts = {m.entities[0] for f, ms in named.items() for m in _likeliest(ms) if m.span & f.role}
    holders = kb.incoming((post, None) for post in sorted(posts))
    nearby |= {edge.subject for edges in holders.values() for edge in edges}
    partial = {
        phrase
        for frame, found in spans.items()
        for span, phrase in found.items()
        if _is_plausible(frame, span)
        and not any(span <= m.span and _is_whole(m) and len(m.span) > 1 for m in named[frame])
    }
    near_hits = kb.lexicon.find(partial, among=nearby) if partial else {}
    held = {e.entity for edges in facts for e in edges if e.relation == marks.holds_office}

    found = {}
    for frame, mentions in named.items():
        mentions = mentions + _mentions(frame, spans[frame], hits, near_hits)
        is_named = any(m.span > frame.role and _is_whole(m) and m.score > -1 for m in mentions)
        if is_named and frame.role:
            mentions = [mention for mention in mentions if mention.span != frame.role]
        elif (title := spans[frame].get(frame.role)) and _is_title(frame):
            found_titles = _bare_titles(
                kb, frame, title, hits[title] + near_hits.get(title, []), held
            )
            mentions = [
                m for m in mentions if m.span != frame.role or not found_titles
            ] + found_titles
        if leaders := _leaders(kb, frame, spans[frame], mentions, hits):
            mentions = [_with(m, within_a_name=0.5) for m in mentions] + leaders
        mentions += _offices_held(kb, frame, sorted(filter(None, held)))
        best = {(m.span, m.entities): m for m in sorted(mentions, key=lambda m: m.score)}
        found[frame] = list(best.values())
    return found


def _spans(frame: Frame) -> Iterator[tuple[Span, str]]:
    offset = 0
    for run in frame.runs:
        words = [token.word for token in run]
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + _LONGEST_NAME) + 1):
                span = frozenset(range(offset + start, offset + end)) & frame.content
                if offset + start in span and offset + end - 1 in span:
                    yield span, " ".join(words[start:end])
        offset += len(run)


def _is_common(frame: Frame, span: Iterable[int]) -> bool:
    """Whether these are everyday words, which more often describe a thing than name it."""
    return all(
        singular(word) in NOUNS or word in MODIFIERS | STOPWORDS or stem(word) in thesaurus.SLIGHT
        for word in (frame.tokens[i].word for i in span)
    )


def _likeliest(mentions: list[Mention]) -> list[Mention]:
    """The mentions that others are looked for near. A bare title is too vague to be one."""
    names = [mention for mention in mentions if mention.part != "role" or len(mention.span) > 1]
    best = {m.span: m.score for m in sorted(names, key=lambda mention: mention.score)}
    return [m for m in names if m.score > max(best[m.span] - 0.6, -1.6)][: _PER_SPAN + 2]


def _is_title(frame: Frame) -> bool:
    words = {frame.tokens[i].word for i in frame.role}
    return _is_common(frame, frame.role) and bool(words & TITLES - thesaurus.LEADING)


def _is_whole(mention: Mention) -> bool:
    return mention.features["name_mismatch"] <= 1 - WHOLE


def _is_plausible(frame: Frame, span: Span) -> bool:
    """Everyday words name something only as a title, or as the whole of an argument."""
    if not _is_common(frame, span):
        return True
    parts = {frame.tokens[i].part for i in span}
    if "role" in parts:
        return span >= frame.role and _is_title(frame)
    return span == {i for i in frame.content if frame.tokens[i].part in parts}


def _mentions(
    frame: Frame,
    spans: Mapping[Span, str],
    hits: Mapping[str, list[Hit]],
    near_hits: Mapping[str, list[Hit]] | None = None,
) -> list[Mention]:
    quality = {span: max((h.quality for h in hits[p]), default=0) for span, p in spans.items()}
    found = []
    for span, phrase in spans.items():
        is_within_a_name = any(
            span < other
            and good > max(0.7, quality[span] - 0.2)
            and not _is_common(frame, other - span)
            for other, good in quality.items()
        )
        if is_within_a_name or not _is_plausible(frame, span):
            continue
        pool = hits[phrase] if near_hits is None else near_hits.get(phrase, [])
        if lemma(phrase):  # a verb is no slip for a name
            pool = [hit for hit in pool if hit.quality > WHOLE]
        # "Dunmere City" is not "Dunmere United", though "Dunmere" may be.
        last, following = frame.tokens[max(span)], frame.tokens[max(span) + 1 :][:1]
        if any(t.part == last.part != "role" and singular(t.word) in NOUNS for t in following):
            pool = [hit for hit in pool if not hit.cut_short]
        best = max(
            [*hits[phrase], *pool], key=lambda h: h.quality + 0.3 * h.popularity, default=None
        )
        ranked = [_mention(frame, span, phrase, hit, best) for hit in pool if best]
        ranked.sort(key=lambda mention: -mention.score)
        kept = [m for m in ranked[:_PER_SPAN] if m.score > max(ranked[0].score - _MARGIN, -3.2)]
        if any(span < other and good >= WHOLE for other, good in quality.items()):
            kept = [_with(m, within_a_name=1) for m in kept[:2]]
        found += kept
    return sorted(found, key=lambda m: -m.score - 0.7 * len(m.span))[:_PER_FRAME]


def _mention(frame: Frame, span: Span, phrase: str, hit: Hit, best: Hit | None = None) -> Mention:
    features = {
        "names": 1,
        "name_mismatch": 1 - hit.quality,
        "obscurity": 1 - hit.popularity,
        "namesake": max(0, best.popularity - hit.popularity) if best else 0,
    }
    return Mention(span, phrase, (hit.entity,), features, frame.tokens[max(span)].part)


def _with(mention: Mention, **features: float) -> Mention:
    return replace(mention, features={**mention.features, **features})


def _bare_titles(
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
        _with(_mention(frame, frame.role, phrase, hit, best), out_of_context=hit.entity not in held)
        for hit in posts.values()
    ]
    return sorted(mentions, key=lambda mention: (-mention.score, mention.entities))[:_PER_SPAN]


def _leader_words(frame: Frame) -> Span:
    words = {frame.tokens[i].word for i in frame.role}
    is_vague = words & thesaurus.LEADING and words <= thesaurus.LEADING | {"state", "government"}
    return frame.role if is_vague else frozenset()


def _asks_for_leader(frame: Frame) -> bool:
    return frame.verb == "lead" or bool(_leader_words(frame))


def _leaders(
    kb: KnowledgeBase,
    frame: Frame,
    spans: Mapping[Span, str],
    places: list[Mention],
    hits: Mapping[str, list[Hit]],
) -> list[Mention]:
    """The offices that "leader of X" may mean: those that the KB says head X, or "King of X"."""
    if not _asks_for_leader(frame):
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
    places = _likeliest([place for place in places if not place.span & role])
    outgoing = kb.outgoing(place.entities[0] for place in places)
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


def _offices_held(kb: KnowledgeBase, frame: Frame, held: list[str]) -> list[Mention]:
    """For "took office", the best-known offices of those whom the question names."""
    if not frame.role or any(frame.tokens[i].word not in thesaurus.ANY_OFFICE for i in frame.role):
        return []
    hits = [
        Hit(office, 1.0, entry.popularity) for office, entry in kb.lexicon.entries(held).items()
    ]
    hits.sort(key=lambda hit: (-hit.popularity, hit.entity))
    return [
        Mention(
            m.span, m.words, m.entities, combined(m.features, {"implied": 1 + 2 * (i > 0)}), "role"
        )
        for i, hit in enumerate(hits[:_PER_SPAN])
        for m in [_mention(frame, frame.role, "office", hit, hits[0])]
    ]
