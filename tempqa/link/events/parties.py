"""Names in a log: "the Danish defence ministry" is "Defense / Security Ministry (Denmark)"."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tempqa.common.text import content, fold
from tempqa.encoder.overlap import word_matches
from tempqa.encoder.phrases import Words, phrase, static_vector, words_of
from tempqa.kb.names.matching import variants
from tempqa.link.binding.bindings import Mention
from tempqa.link.entities.name_forms import unabbreviated
from tempqa.link.entities.names import Names
from tempqa.link.events.vocabulary import Qualified, vocabulary_of

_KEPT, _ENCODED = 6, 14
#: Of a word to a qualifier that it is no spelling of: "American" to "United States".
_LEAST_FOR_A_QUALIFIER = 0.5
_LEAST_FOR_A_HEAD = 0.35
_MOST_UNMET, _MOST_MISFIT = 0.25, 1.0


class Parties(Names):
    def of(self, phrase: str) -> list[Mention]:
        """A whole name is never taken for a part of another: Peru is not its navy."""
        if (key := f"{phrase}\0party") not in self._found:
            spelled = super().of(phrase)
            whole = [one for one in spelled if not _is_loose(one)] or self._by_initials(phrase)
            described = [] if whole else list(self._described(phrase))
            taken = {one.entities for one in described}
            others = (one for one in spelled if one.entities not in taken and self._keeps(one))
            self._found[key] = whole or [*described, *others]
        return self._found[key]

    def has(self, phrase: str) -> bool:
        """Whether all its words are a party's, by spelling or by meaning."""
        return any(
            one.features["party_words_unmet"] < _MOST_UNMET
            if "party_words_unmet" in one.features
            else not _is_loose(one) and one.features.get("name_misfit", 0) < _MOST_MISFIT
            for one in self.of(phrase)
        )

    def _by_initials(self, phrase: str) -> list[Mention]:
        """A log has no aliases. Of several with those initials, the best known comes first."""
        if not phrase.isupper():
            return []
        parties = vocabulary_of(self._kb).by_initials.get("".join(fold(phrase)), [])
        entries = self._kb.lexicon.entries(parties)
        found = (Mention(phrase, (x,), {"obscurity": 1 - entries[x].popularity}) for x in entries)
        return sorted(found, key=lambda one: one.features["obscurity"])[:_KEPT]

    def _keeps(self, mention: Mention) -> bool:
        """Whether it has the qualifier that the words have, if they have any."""
        if not mention.features.get("name_shortened"):
            return True
        label = self._kb.labels(mention.entities)[mention.entities[0]]
        said = {qualifier for qualifier, _, _ in self._qualifiers(mention.words)}
        return not said or (label.endswith(")") and any({*x} <= {*fold(label)} for x in said))

    def _described(self, words: str) -> Iterator[Mention]:
        qualified, found = vocabulary_of(self._kb).qualified, []
        for qualifier, rest, doubt in self._qualifiers(words):
            vector = static_vector(rest)
            nearest = sorted(qualified[qualifier], key=lambda one: -vector @ _static(one.head))[
                :_ENCODED
            ]
            found += [(_likeness(rest, one), one, doubt) for one in nearest]
        found.sort(key=lambda one: -sum(one[0]))
        entries = self._kb.lexicon.entries([one.party for _, one, _ in found[:_KEPT]])
        for (meaning, said, named), one, doubt in found[:_KEPT]:
            if max(meaning, said) >= _LEAST_FOR_A_HEAD:
                features = {
                    "party_unlike": 1 - meaning,
                    "party_words_unmet": 1 - said,
                    "party_name_unsaid": 1 - named,
                    "party_outdone": sum(found[0][0]) - meaning - said - named,
                    "party_qualifier_doubt": doubt,
                    "obscurity": 1 - entries[one.party].popularity,
                }
                yield Mention(words, (one.party,), features)

    def _qualifiers(self, words: str) -> list[tuple[Words, Words, float]]:
        """Each that the words may have, with the other words, and the doubt that they do."""
        vocabulary = vocabulary_of(self._kb)
        own = content(fold(unabbreviated(words.replace("'s", "").replace("’s", ""))))
        forms = [variants(word).keys() for word in own]
        found = []
        for qualifier in vocabulary.qualified if len(own) > 1 else ():
            used = [at for at, its in enumerate(forms) if not its.isdisjoint(qualifier)]
            if len(qualifier) <= len(used) < len(own):
                found.append(
                    (qualifier, tuple(w for at, w in enumerate(own) if at not in used), 0.0)
                )
        if found or len(own) < 2 or not vocabulary.qualified:
            longest = max((len(qualifier) for qualifier, _, _ in found), default=0)
            return [one for one in found if len(one[0]) == longest]
        # Only its first word, as an adjective: a place that is named and not listed is another.
        cosines = vocabulary.qualifier_vectors @ static_vector(own[:1])
        best, is_a_party = int(np.argmax(cosines)), self._kb.lexicon.whole_names(own[:1])
        if cosines[best] < _LEAST_FOR_A_QUALIFIER or is_a_party:
            return []
        return [(list(vocabulary.qualified)[best], own[1:], 1 - float(cosines[best]))]


def _is_loose(mention: Mention) -> bool:
    return bool(mention.features.get("name_partial") or mention.features.get("name_shortened"))


@lru_cache(maxsize=20_000)
def _static(head: str) -> np.ndarray:
    return static_vector(words_of(head))


def _likeness(words: Words, name: Qualified) -> tuple[float, float, float]:
    """In meaning; in how well each of the words is met; and each of the name's."""
    one, other = phrase(words), phrase(words_of(name.head))
    cosines = word_matches(one, other)
    return (
        float(one.meaning @ other.meaning),
        float(cosines.max(axis=1).mean()),
        float(cosines.max(axis=0).mean()),
    )
