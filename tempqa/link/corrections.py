"""Links that the user has put right. The linker finds the others, as ever."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.matching import WHOLE
from tempqa.link.candidates import Candidate
from tempqa.link.frames import Frame, all_frames
from tempqa.link.hints import mentions_of
from tempqa.link.mentions import Mention, is_whole
from tempqa.result import Link
from tempqa.text import fold, stems
from tempqa.understand import Reading
from tempqa.understand.verbs import frame_of

MOST_CORRECTIONS = 10
_LONGEST = 300


class Corrections(NamedTuple):
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()

    @classmethod
    def read(
        cls, kb: KnowledgeBase, entities: Mapping[str, str], relations: Mapping[str, str]
    ) -> "Corrections":
        """Each maps words of the question to an identifier, or to a name in the KB."""
        pairs = [*entities.items(), *relations.items()]
        if len(pairs) > MOST_CORRECTIONS:
            raise InputError(f"There are more corrections than the limit of {MOST_CORRECTIONS}.")
        for text in (text for pair in pairs for text in pair):
            if not (isinstance(text, str) and stems(text) and len(text) <= _LONGEST):
                raise InputError(
                    "A correction pairs some words of the question with an identifier or a name, "
                    f"each of up to {_LONGEST} characters."
                )
        return cls(
            tuple(_link(kb, *pair, "entity") for pair in entities.items()),
            tuple(_link(kb, *pair, "relation") for pair in relations.items()),
        )

    def mentions(self, kb: KnowledgeBase, frame: Frame, found: list[Mention]) -> list[Mention]:
        """The corrected entities displace whatever else was found for any of their words."""
        if not self.entities:
            return found
        said = _stems_of(frame, frame.content)
        fitting = [link for link in self.entities if said.issuperset(stems(link.words))]
        own = list(mentions_of(kb, frame, fitting, by_names=False))
        taken = frozenset().union(*(m.span for m in own if not m.features["implied"]))
        # "Vice president" is not touched by what is said of "president".
        return own + [m for m in found if not m.span & taken or (m.span > taken and is_whole(m))]

    def relation(self, frame: Frame) -> Link | None:
        """Outside a gist, only a verb, a role or a kind speaks of the relation."""
        own = _stems_of(frame, frame.content if frame.is_gist else frame.role)
        return next((link for link in self.relations if _said(link.words) <= own), None)

    def unheeded_by(self, candidate: Candidate) -> list[Link]:
        used = {link.iri for link in (*candidate.entities, *candidate.relations)}
        return [link for link in (*self.entities, *self.relations) if link.iri not in used]

    def check_words(self, question: str, readings: Sequence[Reading]) -> None:
        for link in (*self.entities, *self.relations):
            frames = (frame for one in readings for frame in all_frames(one.expression))
            known = _said(question).union(*(_stems_of(frame, frame.content) for frame in frames))
            if not _said(link.words) <= known:
                raise InputError(f'The question has no words "{link.words}" to correct.')


def _said(text: str) -> frozenset[str]:
    """As λ has them, which writes "born" as "bear"."""
    return frozenset(stems(" ".join(frame_of(word) or word for word in fold(text))))


def _stems_of(frame: Frame, positions: Collection[int]) -> frozenset[str]:
    words = [*(frame.tokens[i].word for i in positions), *frame.words(positions)]
    text = " ".join((*words, frame.verb or "", frame.kind))
    return _said(text).union(stems(text))


def _link(kb: KnowledgeBase, words: str, name: str, what: str) -> Link:
    name = name.strip()
    iris = [] if " " in name else [kb.schema.resolve(name.strip("<>"))]
    iris = [kb.current(iri) for iri in iris if ":" in iri]
    if not (entries := kb.lexicon.entries(iris)):
        if what == "relation":
            iris = kb.lexicon.relations([name])
        else:
            kb.lexicon.look_closer([name], [])
            iris = [hit.entity for hit in kb.lexicon.find([name])[name] if hit.quality >= WHOLE]
        entries = kb.lexicon.entries(iris[:1])
    for iri, entry in entries.items():
        if (iri in kb.lexicon.relations(entry.names[:1])) == (what == "relation"):
            return Link(words.strip(), iri, entry.label, 1.0)
    raise InputError(f"The KB has no {what} {name!r}.")
