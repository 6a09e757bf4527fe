"""A mention: some of a frame's words, taken for an entity."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from tempqa.copying import replace
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link import thesaurus
from tempqa.link.frames import Frame
from tempqa.link.weights import score
from tempqa.logic import Node
from tempqa.text import STOPWORDS, stem
from tempqa.understand.vocabulary import MODIFIERS, NOUNS, TITLES, singular
from tempqa.weights import Features

PER_SPAN = 4
_PERFECT = 0.95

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


def mention_of(frame: Frame, span: Span, phrase: str, hit: Hit, best: Hit | None = None) -> Mention:
    # A full name that is written just so seldom stands for a better-known one that is not.
    is_letter_perfect = best and len(span) > 1 and hit.quality == 1 and best.quality < _PERFECT
    best = None if is_letter_perfect else best
    # Nor does a well-known one stand for a longer, unless it names a kind: "a Nobel Prize".
    is_taken = best and len(span) > 1 and best.quality == 1 and hit.quality < WHOLE
    is_taken = is_taken and not is_common(frame, [max(span)])
    fame = best.popularity - hit.popularity if best else 0
    features = {
        "names": 1,
        "name_mismatch": 1 - hit.quality,
        "obscurity": 1 - hit.popularity,
        "namesake": 1 if is_taken and fame >= 0 else max(0, fame),
        "vague": hit.quality < WHOLE and not span & frame.role and is_common(frame, span),
    }
    return Mention(span, phrase, (hit.entity,), features, frame.tokens[max(span)].part)


def with_features(mention: Mention, **features: float) -> Mention:
    return replace(mention, features={**mention.features, **features})


def is_common(frame: Frame, span: Iterable[int]) -> bool:
    """Whether these are everyday words, which more often describe a thing than name it."""
    return all(
        singular(word) in NOUNS or word in MODIFIERS | STOPWORDS or stem(word) in thesaurus.SLIGHT
        for word in (frame.tokens[i].word for i in span)
    )


def likeliest(mentions: list[Mention]) -> list[Mention]:
    """The mentions that others are looked for near. A bare title is too vague to be one."""
    names = [mention for mention in mentions if mention.part != "role" or len(mention.span) > 1]
    best = {m.span: m.score for m in sorted(names, key=lambda mention: mention.score)}
    return [m for m in names if m.score > max(best[m.span] - 0.6, -1.6)][: PER_SPAN + 2]


def by_merit(mentions: Iterable[Mention]) -> list[Mention]:
    """Best first, with each word that a mention covers in its favour."""
    return sorted(mentions, key=lambda mention: -mention.score - 0.7 * len(mention.span))


def apart(mentions: Iterable[Mention]) -> list[Mention]:
    """The best of the mentions that share no word, the longer before the better."""
    kept: list[Mention] = []
    for mention in by_merit(mentions):
        if mention.score > -1.6 and not any(mention.span & other.span for other in kept):
            kept.append(mention)
    return kept


def is_title(frame: Frame) -> bool:
    words = {frame.tokens[i].word for i in frame.role}
    return is_common(frame, frame.role) and bool(words & TITLES - thesaurus.LEADING)


def is_whole(mention: Mention) -> bool:
    return mention.features.get("name_mismatch", 0) <= 1 - WHOLE
