"""A user's own links, for some of the question's words."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.common.text import stems
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.names.matching import WHOLE
from tempqa.result.records import Link
from tempqa.understand.parser import Parse

MOST_CORRECTIONS = 10
_LONGEST = 300


class Corrections(Struct, frozen=True):
    """The linker finds the other links, as ever."""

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
            tuple(_resolved(kb, *pair, "entity") for pair in entities.items()),
            tuple(_resolved(kb, *pair, "relation") for pair in relations.items()),
        )

    def check_words(self, question: str, parses: Sequence[Parse]) -> None:
        known = set(stems(question)).union(*(stems(str(one.expression)) for one in parses))
        for one in (*self.entities, *self.relations):
            if not known.issuperset(stems(one.words)):
                raise InputError(f'The question has no words "{one.words}" to correct.')


def _resolved(kb: KnowledgeBase, words: str, name: str, what: str) -> Link:
    name = name.strip()
    iris = [] if " " in name else [kb.schema.resolve(name.strip("<>"))]
    iris = [kb.current(iri) for iri in iris if ":" in iri]
    if not (entries := kb.lexicon.entries(iris)):
        if what == "relation":
            iris = kb.lexicon.relations([name])
        else:
            kb.lexicon.look_closer([name])
            iris = [hit.entity for hit in kb.lexicon.find([name])[name] if hit.quality >= WHOLE]
        entries = kb.lexicon.entries(iris[:1])
    for iri, entry in entries.items():
        if (iri in kb.lexicon.relations(entry.names[:1])) == (what == "relation"):
            return Link(words.strip(), iri, entry.label, 1.0)
    raise InputError(f"The KB has no {what} {name!r}.")
