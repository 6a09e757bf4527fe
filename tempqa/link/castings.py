"""The ways to cast a frame's words: one or two names, and the words left to speak of a relation."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from msgspec import Struct

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import thesaurus
from tempqa.link.frames import Frame
from tempqa.link.kinds import Kinds
from tempqa.link.mentions import Mention
from tempqa.link.weights import combined
from tempqa.text import stem
from tempqa.understand.verbs import lemma
from tempqa.understand.vocabulary import KINDS, MODIFIERS, NOUNS, ROLES, TITLES, singular
from tempqa.weights import Features

_HOPELESS = -4.5
_EVERYDAY = thesaurus.SLIGHT.union(thesaurus.RELATION_NAMES, thesaurus.CLASS_NAMES)
_ACTING = frozenset({"play", "portray", "voice"})


class Casting(Struct, frozen=True):
    origin: Mention
    #: The far end of the fact, if the frame names both.
    other: Mention | None
    left: tuple[str, ...]
    features: Features

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return (self.origin, self.other) if self.other else (self.origin,)


class Caster:
    def __init__(self, kb: KnowledgeBase, frame: Frame, mentions: Sequence[Mention]) -> None:
        self._kb, self._frame, self._mentions = kb, frame, mentions
        self._cues = {i for i in frame.content if self._may_be_a_cue(i)}

    @cached_property
    def pairs(self) -> list[tuple[float, Mention, Mention | None]]:
        """(the most it could score, origin, other), best first. This asks nothing of the KB."""
        frame, found = self._frame, []
        for origin in self._mentions:
            if origin.part == "holder":  # a role is looked for from its post or its owner
                continue
            others = [] if frame.target or frame.is_name else self._mentions
            for other in (
                None,
                *(m for m in others if m is not origin and not m.span & origin.span),
            ):
                used = (origin, other) if other else (origin,)
                if sum(mention.query is not None for mention in used) < len(frame.given):
                    continue
                left = frame.content.difference(*(mention.span for mention in used))
                stray = left.difference(*(self._beside(mention) for mention in used))
                most = sum(m.score for m in used) - sum(
                    0.1 if i in self._cues else 0.5 for i in left
                )
                if stray <= self._cues and most > _HOPELESS:
                    found.append((most, origin, other))
        return sorted(found, key=lambda pair: -pair[0])

    def cast(self, origin: Mention, other: Mention | None) -> Casting | None:
        """Account for the words that describe the names. None if some other word is a name too."""
        used = (origin, other) if other else (origin,)
        left = set(self._frame.content).difference(*(mention.span for mention in used))
        features = [mention.features for mention in used]
        for mention in used:
            if beside := left & self._beside(mention):
                described, more = self._describe(mention, beside)
                left -= described
                features += more
        # What follows a post is its owner, and cannot be a description of its holders.
        tokens, is_post = self._frame.tokens, origin.span & self._frame.role
        owner = [tokens[i].word for i in left if is_post and tokens[i].part == "owner"]
        if not left <= self._cues or any(stem(word) not in thesaurus.SLIGHT for word in owner):
            return None
        return Casting(origin, other, tuple(self._frame.words(left)), combined(*features))

    def _beside(self, mention: Mention) -> set[int]:
        """The words that could describe a mention: those of its own argument."""
        tokens = self._frame.tokens
        parts = {tokens[i].part for i in mention.span}
        parts = parts - {"role"} | ({"owner"} if "role" in parts else set())
        beside = {i for i in self._frame.content - mention.span if tokens[i].part in parts}
        if self._frame.is_name:  # in "when was Bush president", the title is what is asked about
            return {i for i in beside if i < min(mention.span) or tokens[i].word in KINDS}
        return beside

    def _describe(self, mention: Mention, beside: set[int]) -> tuple[set[int], list[Features]]:
        left, features = set(beside), list[Features]()
        is_title = bool(mention.span & self._frame.role)
        is_joined = self._is_owner if is_title else self.are_adjacent
        # A part "in" a film narrows the fact, and describes neither name.
        words = [token.word for token in self._frame.tokens]
        is_a_part = "in" in words and not _ACTING.isdisjoint((self._frame.verb, *map(lemma, words)))
        # "Nadia Ferrow's film X", "prime minister" of "Great Britain"
        for other in sorted(self._mentions, key=lambda m: -len(m.span)):
            if other.span and other.span <= left and not is_a_part and is_joined(mention, other):
                left -= other.span
                features.append(other.features)
                if is_title:  # the owner completes a bare title
                    own = mention.features
                    undone = {"out_of_context": 1.0, "namesake": 1.0, "name_mismatch": 0.7}
                    features.append(
                        {name: -share * own.get(name, 0) for name, share in undone.items()}
                    )
        # "the footballer X"
        if everyday := [i for i in sorted(left) if not self._is_a_name(i)]:
            traits = Kinds(self._kb, mention.entities).traits(self._frame.words(everyday))
            stems = frozenset().union(*(trait.explained for trait in traits))
            left -= {i for i in everyday if stem(self._frame.words([i])[0]) in stems}
            features.append({"loose_words": 0.5 * len(stems)})
        return beside - left, features

    def _is_a_name(self, position: int) -> bool:
        return any(position in m.span and len(m.span) > 1 and m.score > -1 for m in self._mentions)

    def _may_be_a_cue(self, position: int) -> bool:
        word, part = self._frame.tokens[position]
        if word.isdigit() or part == "holder":
            return False
        if self._frame.is_name:
            return stem(word) in thesaurus.SLIGHT
        # "The director of Jaws", as what a verb speaks of, is somebody who has to be found first.
        before = [token.word for token in self._frame.tokens[:position][-1:]]
        if part != "role" and singular(word) in TITLES | ROLES and before != ["as"]:
            return False
        if singular(word) in NOUNS or stem(word) in _EVERYDAY:
            return True
        if part != "role":
            return bool(self._kb.lexicon.relations([word]))
        # A role is a relation's name, or has words that describe its holders: "French wife".
        role = " ".join(self._frame.words(self._frame.role))
        describes = word in MODIFIERS or any(m.span == {position} for m in self._mentions)
        return describes or bool(self._kb.lexicon.relations([word, role]))

    def are_adjacent(self, one: Mention, other: Mention) -> bool:
        pair = {one.entities[0], other.entities[0]}
        edges = chain(*self._kb.outgoing(sorted(pair)).values())
        return any({edge.subject, edge.entity} == pair for edge in edges)

    def _is_owner(self, post: Mention, other: Mention) -> bool:
        """Whether a post names `other`, though not as its holder, or is the head of `other`."""
        marks, office, owner = self._kb.schema.landmarks, post.entities[0], other.entities[0]
        own = self._kb.outgoing([office])[office]
        if any(edge.entity == owner and edge.relation not in marks.posts for edge in own):
            return True
        heads = self._kb.glance([owner], marks.head_offices).values()
        return any(edge.entity == office for edge in chain(*heads))
