"""Names that come with a place or a kind: "Paris, Texas", "the canton of Grisons"."""

from collections.abc import Collection
from itertools import takewhile

from tempqa.common.text import content, fold, stems
from tempqa.link.binding.bindings import Mention
from tempqa.link.entities.names import BY_ALIAS, Names
from tempqa.link.entities.venues import is_a_place, places_around


class PlacedNames(Names):
    def of(self, phrase: str) -> list[Mention]:
        return self._in_place(super().of(phrase)) or self._after_its_kind(phrase)

    def among(self, phrase: str, entities: Collection[str]) -> list[Mention]:
        return self._in_place(super().among(phrase, entities))

    def _in_place(self, found: list[Mention]) -> list[Mention]:
        return [m for m in found if not (m.features.get("name_shortened") and self._strays(m))]

    def _strays(self, mention: Mention) -> bool:
        """Whether the words that were cut off name a place that is not the thing's."""
        kb, thing = self._kb, mention.entities[0]
        marks, entry = kb.schema.core_terms, kb.lexicon.entries([thing]).get(thing)
        if not entry or (marks.birth and kb.glance([thing], [marks.birth])[thing]):
            return False
        own = {word for name in entry.names for word in fold(name)}
        if not (cut := " ".join(word for word in content(fold(mention.words)) if word not in own)):
            return False
        # "The Games in Narnia" are only some of the editions, though the KB knows no such place.
        is_a_series = any(kb.incoming((thing, relation) for relation in marks.series).values())
        tail = tuple(takewhile(lambda word: word not in own, reversed(fold(mention.words))))
        if is_a_series and content(tail) != tail:
            return True
        named = [hit.entity for hit in kb.lexicon.find([cut])[cut] if hit.quality >= BY_ALIAS]
        if not any(is_a_place(kb, one) for one in named[:2]):
            return False
        around = places_around(kb, [thing], or_of=True)
        return is_a_series or (bool(around) and around.isdisjoint(named))

    def _after_its_kind(self, phrase: str) -> list[Mention]:
        kb, (kind, *rest) = self._kb, content(fold(phrase)) or ("",)
        if not (rest and (typed_by := kb.schema.core_terms.instance_of)):
            return []
        whole = [m for m in super().of(" ".join(rest)) if not m.features.get("name_partial")]
        types = kb.glance([one.entities[0] for one in whole], [typed_by])
        labels = kb.labels({e.entity for edges in types.values() for e in edges if e.entity})
        fitting = {one for one, label in labels.items() if set(stems(kind)) <= set(stems(label))}
        return [
            Mention(phrase, one.entities, one.features)
            for one in whole
            if any(edge.entity in fitting for edge in types[one.entities[0]])
        ]
