"""A name as people write it, and the forms in which a KB may have it."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import Hit
from tempqa.kb.matching import WHOLE
from tempqa.link.kinds import Kinds
from tempqa.text import STOPWORDS, fold, word_set
from tempqa.understand.verbs import lemma
from tempqa.understand.vocabulary import NOUNS, singular

_HONORIFICS = word_set(
    "sir dame lord dr mr mrs ms miss prof professor rt right hon honourable rev captain pandit"
)
_STYLED = re.compile(
    r" (?:(?:\d+(?:st|nd|rd|th) (?:and last )?)?"
    r"(?:baron(?:et|ess)?|earl|viscount(?:ess)?|count(?:ess)?|marqu[ie]ss?|duke|duchess)\b.*"
    r"|jr|sr|[ko]?[bc]e|mp|phd)$"
)
_ABBREVIATIONS = {
    **{"us": "united states", "usa": "united states", "uk": "united kingdom", "ny": "new york"},
    **{"un": "united nations", "eu": "european union", "ussr": "soviet union", "nz": "new zealand"},
    **dict.fromkeys(("ww1", "wwi"), "world war i"),
    **dict.fromkeys(("ww2", "wwii"), "world war ii"),
    **{"nyc": "new york city", "la": "los angeles", "mvp": "most valuable player"},
}
_PARTICLES = word_set("van von de der di du da la le")
_MOST_INITIALS = 3
_MOST_WORDS = 5  # in a person's name, less its titles


class _Form(NamedTuple):
    phrase: str
    quality: float
    #: The letters that the given names must begin with, if the phrase is only the surname.
    initials: str = ""
    needs_all_initials: bool = False
    of_a_person: bool = True
    #: Words that were dropped from the front. Unless they are given names, they say something.
    dropped: tuple[str, ...] = ()


def other_forms(kb: KnowledgeBase, phrases: Collection[str]) -> dict[str, list[Hit]]:
    """What the phrases name once they are spelled out, or lose their titles and middle names."""
    forms = {phrase: list(_forms(phrase)) for phrase in phrases}
    hits = kb.lexicon.find({form.phrase for found in forms.values() for form in found})
    entries = kb.lexicon.entries({hit.entity for found in hits.values() for hit in found})
    fitting = [
        (phrase, form, hit._replace(quality=form.quality * fit, cut_short=False))
        for phrase, found in forms.items()
        for form in found
        for hit in hits[form.phrase]
        if (fit := _fit(form, hit, entries[hit.entity].names))
    ]
    given = _given_names(kb, {word for _, form, _ in fitting for word in form.dropped})
    Kinds.prefetch(kb, [hit.entity for _, form, hit in fitting if form.of_a_person])
    found: dict[str, list[Hit]] = {phrase: [] for phrase in phrases}
    for phrase, form, hit in fitting:
        is_person = form.of_a_person and Kinds(kb, [hit.entity]).may_be_people()
        if is_person == form.of_a_person and given.issuperset(form.dropped):
            found[phrase].append(hit)
    return found


def _fit(form: _Form, hit: Hit, names: Sequence[str]) -> float:
    bare = [_STYLED.sub("", " ".join(fold(name))) for name in names]
    if form.initials:
        return float(any(_has_initials(name.split(), form) for name in bare if name))
    return hit.quality if hit.quality >= WHOLE else float(form.of_a_person and form.phrase in bare)


def _given_names(kb: KnowledgeBase, words: Collection[str]) -> set[str]:
    """Those that some person's name begins with."""
    hits = kb.lexicon.find(words)
    labels = kb.labels({hit.entity for found in hits.values() for hit in found})
    bearers = {w: [h.entity for h in hits[w] if fold(labels[h.entity])[:1] == (w,)] for w in words}
    Kinds.prefetch(kb, [entity for found in bearers.values() for entity in found])
    return {word for word, found in bearers.items() if Kinds(kb, found).are_people()}


def _forms(phrase: str) -> Iterator[_Form]:
    words = phrase.split()
    if not _ABBREVIATIONS.keys().isdisjoint(words):
        yield _Form(" ".join(_ABBREVIATIONS.get(w, w) for w in words), 0.97, of_a_person=False)
    names = _STYLED.sub("", phrase).split()
    while names and names[0] in _HONORIFICS:
        names.pop(0)
    if not 2 <= len(names) <= _MOST_WORDS or any(map(_is_no_name, names[1:-1])):
        return
    if _is_no_name(names[0]) or (lemma(names[-1]) or names[-1]) != names[-1]:
        return
    if names != words:
        yield _Form(" ".join(names), 0.95)
    *given, surname = names[::-1] if len(names) == 2 and len(names[1]) == 1 else names
    if len(given) > 1 and given[-1] in _PARTICLES:
        surname = f"{given.pop()} {surname}"
    if all(len(name) == 1 for name in given):
        yield _Form(surname, 0.88, "".join(given))
    elif len(given) == 1 and len(given[0]) <= _MOST_INITIALS:
        yield _Form(surname, 0.88, given[0], needs_all_initials=True)  # "A.J." is folded to "aj"
    elif len(given) > 1:
        for at, name in enumerate(given):
            yield _Form(f"{name} {surname}", 0.84 if at else 0.88, dropped=tuple(given[:at]))


def _is_no_name(word: str) -> bool:
    is_inflected_verb = lemma(word) not in (None, word)
    is_common = word in STOPWORDS or singular(word) in NOUNS or is_inflected_verb
    return not word.isalpha() or (len(word) > 1 and is_common)


def _has_initials(name: Sequence[str], form: _Form) -> bool:
    """Whether it ends in the surname, and the shorter run of initials begins the longer."""
    own = "".join(word[0] for word in name[: -len(form.phrase.split())])
    agree = own.startswith(form.initials) or (
        form.initials.startswith(own) and not form.needs_all_initials
    )
    return bool(own) and agree and " ".join(name).endswith(f" {form.phrase}")
