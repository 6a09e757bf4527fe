"""The words of a frame that are left once a name is taken out, and what may account for them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.matching import CONTRASTS, variants
from tempqa.link.cues import Cues
from tempqa.link.frame_words import FrameWords
from tempqa.link.mentions import Span
from tempqa.text import stem, stems
from tempqa.understand.verbs import LIGHT, SENSES, lemma
from tempqa.understand.vocabulary import EVENT_NOUNS, TITLES, singular

_CONTRASTS = frozenset(map(stem, CONTRASTS))
_LEAST_FOR_A_SLIP = 5  # letters


#: To leave one of these out would be to drop a time constraint. Only its very name explains it.
OF_TIME = frozenset(
    {noun for noun, verb in EVENT_NOUNS.items() if verb not in ("serve", "win", "be married")}
    | {
        phrase[0]
        for phrase, sense in SENSES.items()
        if sense.frame in ("succeed", "precede", "die", "bear") and len(phrase) == 1
    }
    | {"over", "successor", "predecessor"}
)


class Cover(NamedTuple):
    """The words that are in one of a thing's names, and how much of that name they are."""

    span: Span
    share: float


class Speaks(NamedTuple):
    """How surely the words speak of a relation: by its names, and as people word it."""

    named: float
    learned: float
    span: Span

    @property
    def best(self) -> float:
        return max(self.named, self.learned)


def _stems_of(word: str) -> tuple[str, ...]:
    """As written, in its plain form, and as the verb that says the same: "induct" is "win"."""
    plain = lemma(word) or singular(word)
    sense = SENSES.get(tuple(EVENT_NOUNS.get(plain, plain).split()))
    return tuple(
        map(stem, (word, plain, *([sense.frame] if sense and sense.frame not in LIGHT else [])))
    )


class Leftovers:
    def __init__(self, kb: KnowledgeBase, vocabulary: FrameWords, taken: Span) -> None:
        self._kb, self.vocabulary = kb, vocabulary
        self.words = {i: word for i, word in vocabulary.words.items() if i not in taken}
        self._stems = {i: _stems_of(word) for i, word in self.words.items()}
        self.cues = self.cues_apart_from(frozenset())

    def cues_apart_from(self, span: Span) -> Cues:
        return Cues(frozenset().union(*(own for i, own in self._stems.items() if i not in span)))

    def with_stems(self, wanted: Collection[str]) -> Span:
        return frozenset(i for i, own in self._stems.items() if any(s in wanted for s in own))

    def shortlist(self) -> list[str]:
        """The relations to probe a hub for."""
        likely = [label for i in self.words for label, p in self.chances(i).items() if p > 0.3]
        return list(
            dict.fromkeys(self.cues.shortlist(self._kb) + self._kb.lexicon.relations(likely))
        )

    def speaks_of(self, relation: str) -> Speaks:
        entry = self._kb.lexicon.entries([relation]).get(relation)
        if entry is None:
            return Speaks(0.0, 0.0, frozenset())
        fit = self.cues.fit(self._kb, relation, {relation: entry.names})
        chances = {i: p for i in self.words if (p := self.chances(i).get(entry.names[0]))}
        hinted = self.with_stems({s for name in entry.names for s in stems(name)})
        loose = (hinted & self.vocabulary.everyday).union(chances)
        loose -= {i for i in loose if {self.words[i], lemma(self.words[i])} & OF_TIME}
        span = self.with_stems(fit.explained) | loose
        return Speaks(fit.quality, max(chances.values(), default=0.0), span)

    def covers(self, things: Collection[str]) -> dict[str, Cover]:
        """Those of the things that the words name, whole or in part."""
        entries = self._kb.lexicon.entries(things)
        known = {s for entry in entries.values() for name in entry.names for s in stems(name)}
        places = defaultdict(set)
        for i, word in self.words.items():
            for form in self._forms(i, word, known):
                places[form].add(i)
        found = {}
        for thing, entry in entries.items():
            covers = (self._cover(set(stems(name)), places) for name in entry.names)
            if best := max(
                filter(None, covers), key=lambda c: (len(c.span), c.share), default=None
            ):
                found[thing] = best
        return found

    def said(self, span: Collection[int]) -> str:
        return " ".join(self.words[i] for i in sorted(span))

    def chances(self, position: int) -> Mapping[str, float]:
        learned = self.vocabulary.wordings.relations
        return next((learned[own] for own in self._stems[position] if own in learned), {})

    def _forms(self, position: int, word: str, known: set[str]) -> set[str]:
        forms = set(map(stem, variants(word))) & known
        if forms or len(word) < _LEAST_FOR_A_SLIP or position in self.vocabulary.everyday:
            return forms
        near = process.extract(stem(word), sorted(known), scorer=OSA.distance, score_cutoff=1)
        return {form for form, _, _ in near if form.isalpha()}

    def _cover(self, name: set[str], places: Mapping[str, set[int]]) -> Cover | None:
        shared = name & places.keys()
        span = frozenset().union(*(places[form] for form in shared))
        is_telling = len(shared) > 1 or shared == name or span - self.vocabulary.everyday
        is_titled = any(singular(self.words[i]) in TITLES for i in span)
        if not (shared and (is_telling or is_titled)) or (name - shared) & _CONTRASTS:
            return None
        return Cover(span, len(shared) / len(name))
