"""Entity linking: the entities that each stretch of a frame's words may name."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import dropwhile, groupby

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link import thesaurus
from tempqa.link.frames import Frame
from tempqa.link.mentions import (
    PER_SPAN,
    Mention,
    Span,
    by_merit,
    is_common,
    is_title,
    is_whole,
    likeliest,
    mention_of,
    with_features,
)
from tempqa.link.name_forms import other_forms
from tempqa.link.offices import asks_for_leader, bare_titles, leaders, offices_held, titled_offices
from tempqa.result import Link
from tempqa.text import fold
from tempqa.understand.verbs import lemma
from tempqa.understand.vocabulary import NOUNS, TITLES, singular

_LONGEST_NAME = 12
_PER_FRAME = 10
_MARGIN = 2.0  # how far below a span's best mention another may score
_BUSY = 400  # an entity with more facts than this lends no context


def link_entities(
    kb: KnowledgeBase, frames: Iterable[Frame], settled: Iterable[Link] = ()
) -> dict[Frame, list[Mention]]:
    """The best few mentions in each frame. All frames share each call to the KB."""
    spans = {frame: dict(_spans(frame)) for frame in frames}
    phrases = {phrase for found in spans.values() for phrase in found.values()}
    titled = {
        f"{title} of {phrase}"
        for frame, found in spans.items()
        for span, phrase in found.items()
        if asks_for_leader(frame) and not is_common(frame, span)
        for title in thesaurus.LEADERS
    }
    kb.lexicon.look_closer(
        [name for frame in spans for name in _likely_names(frame)],
        [" ".join(frame.words(frame.role)) for frame in spans if _is_bare_title(frame)],
    )
    hits = kb.lexicon.find(phrases | titled)
    unnamed = [phrase for phrase in phrases if all(hit.quality < WHOLE for hit in hits[phrase])]
    for phrase, more in other_forms(kb, unnamed).items():
        hits[phrase] = hits[phrase] + more
    hits |= {" ".join(fold(link.words)): [Hit(link.iri, 1.0, 1.0)] for link in settled}
    named = {frame: _mentions(frame, found, hits) for frame, found in spans.items()}

    # A part of a name ("Lakers", "president") is looked for again near the other entities.
    marks = kb.schema.landmarks
    likely = [(frame, mention) for frame, found in named.items() for mention in likeliest(found)]
    # The owner of a post is often a country, which has thousands of facts and lends only its heads.
    owners = {m.entities[0] for frame, m in likely if _owns_a_post(frame, m)}
    facts = list(kb.outgoing(sorted({m.entities[0] for _, m in likely} - owners)).values())
    facts += kb.glance(sorted(owners), marks.head_offices).values()
    nearby = {e.entity for edges in facts for e in edges if e.entity and len(edges) < _BUSY}
    posts = {m.entities[0] for frame, m in likely if m.span & frame.role}
    holders = kb.incoming((post, None) for post in sorted(posts))
    nearby |= {edge.subject for edges in holders.values() for edge in edges}
    partial = {
        phrase
        for frame, found in spans.items()
        for span, phrase in found.items()
        if _is_plausible(frame, span)
        and not any(span <= m.span and is_whole(m) and len(m.span) > 1 for m in named[frame])
    }
    near_hits = kb.lexicon.find(partial, among=nearby) if partial else {}
    held = {e.entity for edges in facts for e in edges if e.relation == marks.holds_office}

    found = {}
    for frame, mentions in named.items():
        mentions = mentions + _mentions(frame, spans[frame], hits, near_hits)
        titles = (m for m in mentions if m.span > frame.role and not _has_holder(frame, m.span))
        is_named = any(is_whole(post) and post.score > -1 for post in titles)
        if is_named and frame.role:
            mentions = [mention for mention in mentions if mention.span != frame.role]
        elif (title := spans[frame].get(frame.role)) and is_title(frame):
            found_titles = bare_titles(
                kb, frame, title, hits[title] + near_hits.get(title, []), held
            )
            mentions = [
                m for m in mentions if m.span != frame.role or not found_titles
            ] + found_titles
        if offices := leaders(kb, frame, spans[frame], mentions, hits):
            mentions = [with_features(m, within_a_name=0.7) for m in mentions] + offices
        mentions += titled_offices(kb, frame, mentions)
        mentions += offices_held(kb, frame, sorted(filter(None, held)))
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
                    # An "a" before an initial is one too.
                    is_initial = words[start - 1 : start] == ["a"] and len(words[start]) == 1
                    yield span, " ".join(words[start - is_initial : end])
        offset += len(run)


def _likely_names(frame: Frame) -> Iterator[str]:
    """Each argument, from the first of its words that is not an everyday one."""

    def is_inflected(position: int) -> bool:
        return lemma(word := frame.tokens[position].word) not in (None, word)

    for part, group in groupby(sorted(frame.content), key=lambda i: frame.tokens[i].part):
        own = list(dropwhile(lambda i: is_common(frame, [i]) or is_inflected(i), group))
        if own and part != "role":
            yield " ".join(token.word for token in frame.tokens[own[0] : own[-1] + 1])


def _is_bare_title(frame: Frame) -> bool:
    return is_title(frame) and all(token.part != "owner" for token in frame.tokens)


def _owns_a_post(frame: Frame, mention: Mention) -> bool:
    is_post = frame.verb == "lead" or not TITLES.isdisjoint(frame.words(frame.role))
    return is_post and not mention.span & frame.role and mention.part != "holder"


def _has_holder(frame: Frame, span: Span) -> bool:
    return frame.tokens[min(span)].part == "holder"


def _is_plausible(frame: Frame, span: Span) -> bool:
    """Everyday words name something only as a title, or as the whole of an argument."""
    if not is_common(frame, span):
        return True
    parts = {frame.tokens[i].part for i in span}
    if "role" in parts:
        return span >= frame.role and is_title(frame)
    return span == {i for i in frame.content if frame.tokens[i].part in parts}


def _by_article(frame: Frame, span: Span, hits: list[Hit], found: list[Mention]) -> list[Mention]:
    """Mark the mentions whose titles lack the question's article, or have one that it lacks."""
    has_article = min(span) > 0 and frame.tokens[min(span) - 1].word == "the"
    fitting = {h.entity for h in hits if h.quality >= WHOLE and h.has_article == has_article}
    return [
        m if not fitting or m.entities[0] in fitting else with_features(m, article=1) for m in found
    ]


def _mentions(
    frame: Frame,
    spans: Mapping[Span, str],
    hits: Mapping[str, list[Hit]],
    near_hits: Mapping[str, list[Hit]] | None = None,
) -> list[Mention]:
    quality = {span: max((h.quality for h in hits[p]), default=0) for span, p in spans.items()}
    # "Obama | president" may be a name, but that is no reason to doubt either part.
    quality |= {span: 0 for span in spans if span & frame.role and _has_holder(frame, span)}
    found = []
    for span, phrase in spans.items():
        is_within_a_name = any(
            span < other
            and good > max(0.7, quality[span] - 0.2)
            and not is_common(frame, other - span)
            for other, good in quality.items()
        )
        if is_within_a_name or not _is_plausible(frame, span):
            continue
        pool = hits[phrase] if near_hits is None else near_hits.get(phrase, [])
        tail = phrase.split()[-1] if frame.is_gist else phrase
        if lemma(phrase) or (lemma(tail) and singular(tail) not in NOUNS):
            # A verb is no slip for a name, nor for the end of one.
            pool = [hit for hit in pool if hit.quality > WHOLE]
        # "Dunmere City" is not "Dunmere United", though "Dunmere" may be.
        last, following = frame.tokens[max(span)], frame.tokens[max(span) + 1 :][:1]
        if any(t.part == last.part != "role" and singular(t.word) in NOUNS for t in following):
            pool = [hit for hit in pool if not hit.cut_short]
        best = max([*hits[phrase], *pool], key=lambda hit: hit.merit, default=None)
        ranked = [mention_of(frame, span, phrase, hit, best) for hit in pool if best]
        if frame.verb == "release":  # "The Room" and "Room" are two films
            ranked = _by_article(frame, span, pool, ranked)
        ranked.sort(key=lambda mention: -mention.score)
        kept = [m for m in ranked[:PER_SPAN] if m.score > max(ranked[0].score - _MARGIN, -3.2)]
        if any(span < other and good >= WHOLE for other, good in quality.items()):
            kept = [with_features(m, within_a_name=1) for m in kept[:2]]
        found += kept
    return by_merit(found)[: _PER_FRAME * (1 + frame.is_gist)]
