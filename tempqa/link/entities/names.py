"""The entities that a name may stand for."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from rapidfuzz.distance import JaroWinkler

from tempqa.common.copying import replace
from tempqa.common.text import fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.names.matching import AS_AN_ALIAS, WHOLE, acronym
from tempqa.link.binding.bindings import Mention
from tempqa.link.binding.settled import links_for
from tempqa.link.entities.demonyms import recorded_places
from tempqa.link.entities.name_forms import Form, other_forms, unstyled
from tempqa.result.records import Link

_KEPT = 5
_LEAST_QUALITY = 0.55
BY_ALIAS = WHOLE - AS_AN_ALIAS
_MISFIT = 6.0  # turns a match's quality into the scale of the other features
_RESPELLED = 0.85
_NEARLY = 0.2  # of two namesakes' merits, on that scale
_LIKE_A_SLIP = 0.89


class Names:
    def __init__(self, kb: KnowledgeBase, settled: tuple[Link, ...], question: str) -> None:
        """`settled` are the user's own links, which displace the KB's for their words.

        The question says which names follow an article.
        """
        self._kb, self._settled = kb, settled
        self._found: dict[str, list[Mention]] = {}
        self._question = " ".join(fold(question))

    def look_up(self, phrases: Collection[str]) -> None:
        """In one batch."""
        phrases = [phrase for phrase in phrases if phrase not in self._found and fold(phrase)]
        keys = {phrase: " ".join(fold(phrase)) for phrase in phrases}
        self._kb.lexicon.look_closer(list(keys.values()))
        hits = self._kb.lexicon.find(keys.values())
        unnamed = [p for p in phrases if all(hit.quality < BY_ALIAS for hit in hits[keys[p]])]
        in_other_forms = self._in_other_forms(unnamed)
        slips = self._respelled(unnamed)
        for phrase in phrases:
            has_article = f" the {keys[phrase]}" in f" {self._question}"
            found = mentions(phrase, slips.get(phrase, []) + hits[keys[phrase]], has_article)
            found += in_other_forms.get(phrase, [])
            self._found[phrase] = self._own(phrase) or _distinct(found)

    def of(self, phrase: str) -> list[Mention]:
        if phrase not in self._found:
            self.look_up([phrase])
        return self._found.get(phrase, [])

    def of_a_place(self, phrase: str) -> list[Mention]:
        """With the places whose demonym it is."""
        found = self.of(phrase)
        if self._own(phrase) or len(fold(phrase)) > 2 or not self._kb.schema.core_terms.demonym:
            return found
        key = f"{phrase}\0"
        if key not in self._found:
            entries = self._kb.lexicon.entries(recorded_places(self._kb, phrase.lower()))
            hits = [Hit(iri, 1.0, entry.popularity) for iri, entry in entries.items()]
            self._found[key] = _distinct([*mentions(phrase, hits)[:2], *found])
        return self._found[key]

    def among(self, phrase: str, entities: Collection[str]) -> list[Mention]:
        """Those of `entities` that it names. They fit the question, so their fame counts less."""
        if own := self._own(phrase):
            return [one for one in own if one.entities[0] in entities]
        key = " ".join(fold(phrase))
        known = [one for one in self.of(phrase) if one.entities[0] in entities]
        if not (key and entities) or any(not one.features.get("name_partial") for one in known):
            return known
        hits = self._kb.lexicon.find([key], among=entities)[key]
        hits = [hit for hit in hits if hit.quality >= _LEAST_QUALITY]
        is_outdone = any(not one.features.get("name_partial") for one in self.of(phrase))
        found = _distinct([*mentions(phrase, hits, name_outdone=is_outdone), *known])
        if not (hits or known):
            found += self._in_other_forms([phrase], entities)[phrase]
        is_initials = any(key == acronym(fold(name)) for name in self._names_of(hits))
        if len(hits) > 1 and not is_initials and all(hit.quality < BY_ALIAS for hit in hits):
            family = Mention(phrase, tuple(hit.entity for hit in hits), {"name_family": 1.0})
            return [family, *_as_one_of_many(found)]
        return found

    def _in_other_forms(
        self, phrases: Sequence[str], among: Collection[str] | None = None
    ) -> dict[str, list[Mention]]:
        lexicon, birth = self._kb.lexicon, self._kb.schema.core_terms.birth
        forms = {phrase: other_forms(phrase) for phrase in phrases}
        hits = lexicon.find({form.phrase for own in forms.values() for form in own}, among)
        entries = lexicon.entries({hit.entity for own in hits.values() for hit in own[:_KEPT]})

        def fitting(form: Form) -> Iterator[Hit]:
            for hit in hits[form.phrase][:_KEPT]:
                names = entries[hit.entity].names if hit.entity in entries else ()
                if form.phrase in map(unstyled, names):
                    yield hit._replace(quality=max(hit.quality, WHOLE), cut_short=False)
                elif hit.quality >= BY_ALIAS or " " not in form.phrase:  # "Mr Orlo" is "Orlo"
                    yield hit

        found = {form: list(fitting(form)) for own in forms.values() for form in own}
        doubted = {h.entity for f, own in found.items() if f.is_personal is not None for h in own}
        births = self._kb.glance(sorted(doubted), [birth]) if birth and doubted else {}

        def meant(phrase: str, form: Form) -> Iterator[Mention]:
            for one in mentions(phrase, found[form], name_shortened=form.loss)[:3]:
                is_born = bool(births.get(one.entities[0]))
                if form.is_personal and not is_born:
                    yield replace(one, features={**one.features, "name_shortened_thing": 1.0})
                elif not (is_born and form.is_personal is False):  # "Ada Orlo Trust" is not her
                    yield one

        return {p: [one for form in own for one in meant(p, form)] for p, own in forms.items()}

    def _names_of(self, hits: Sequence[Hit]) -> list[str]:
        entries = self._kb.lexicon.entries({hit.entity for hit in hits})
        return [name for entry in entries.values() for name in entry.names]

    def _respelled(self, phrases: Sequence[str]) -> dict[str, list[Hit]]:
        """Names with a slip that is itself a word, which the lexicon therefore takes as it is."""
        lexicon = self._kb.lexicon
        words = {phrase: fold(phrase) for phrase in phrases if 2 <= len(fold(phrase)) <= 3}
        hits = lexicon.find({word for own in words.values() for word in own})
        entries = lexicon.entries({hit.entity for own in hits.values() for hit in own})
        return {
            phrase: [
                hit._replace(quality=_RESPELLED, cut_short=False)
                for hit in dict.fromkeys(hit for word in own for hit in hits[word])
                if hit.entity in entries
                and any(_is_a_slip(own, fold(name)) for name in entries[hit.entity].names)
            ]
            for phrase, own in words.items()
        }

    def _own(self, phrase: str) -> list[Mention]:
        return [Mention(phrase, (link.iri,), {}) for link in links_for(phrase, self._settled)]


def lag(hit: Hit, best_merit: float) -> float:
    return _MISFIT * (best_merit - hit.merit)


def misfit(hit: Hit) -> float:
    return _MISFIT * (1 - hit.quality)


def mentions(
    phrase: str, hits: Sequence[Hit], follows_article: bool = False, /, **more: float
) -> list[Mention]:
    good = [hit for hit in hits if hit.quality >= _LEAST_QUALITY]
    famous = sorted(good, key=lambda hit: -hit.popularity)[:2]  # a bare surname is mostly theirs
    has_article = follows_article or fold(phrase)[:1] == ("the",)

    def behind(hit: Hit, rivals: Iterable[Hit]) -> float:
        return lag(hit, max((one.merit for one in rivals), default=0.0))

    def features(hit: Hit) -> dict[str, float]:
        is_partial = hit.quality < BY_ALIAS
        # A surname is as usual a way to name someone as a town's whole name is to name that.
        alike = (one for one in good if (one.quality < BY_ALIAS) == is_partial)
        among_its_like = behind(hit, alike if len(fold(phrase)) == 1 else good)
        # "The Beatles" may be written bare, so an article tells only between two such names.
        agreeing = (one for one in good if one.has_article == has_article)
        differs = hit.has_article != has_article and behind(hit, agreeing) > -_NEARLY
        return {
            "name_misfit": misfit(hit),
            "name_partial": is_partial,
            "name=a last word": is_partial and not hit.cut_short,
            "name_cut_short": hit.cut_short,
            "name_article" if has_article else "name_article_unsaid": differs,
            "obscurity": 1 - hit.popularity,
            "namesake": among_its_like,
            "namesake_of_a_whole": behind(hit, good) - among_its_like,
            **more,
        }

    kept = dict.fromkeys([*good[:_KEPT], *famous])
    return [Mention(phrase, (hit.entity,), features(hit)) for hit in kept]


def _is_a_slip(words: Sequence[str], name: Sequence[str]) -> bool:
    changed = [(a, b) for a, b in zip(words, name, strict=False) if a != b]
    *initials, surname = words
    if all(len(one) == 1 for one in initials) and name[-1:] == (surname,) and len(name) > 1:
        return all(word[0] == one for one, word in zip(initials, name[:-1], strict=False))
    return (
        len(words) == len(name)
        and len(changed) == 1
        and all(
            a.isalpha() and a[:3] == b[:3] and JaroWinkler.similarity(a, b) > _LIKE_A_SLIP
            for a, b in changed
        )
    )


def _as_one_of_many(found: list[Mention]) -> list[Mention]:
    return [Mention(m.words, m.entities, {**m.features, "name_one_of_many": 1.0}) for m in found]


def _distinct(found: Sequence[Mention]) -> list[Mention]:
    first: dict[tuple[str, ...], Mention] = {}
    for mention in found:
        first.setdefault(mention.entities, mention)
    return list(first.values())[: _KEPT + 3]
