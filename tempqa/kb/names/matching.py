"""How well a phrase matches a name: whole, in part, or in another spelling."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import prod

from tempqa.common.text import content, initials, word_set

#: The spellings that a word of the question may have in a name, each with its quality.
Spellings = Mapping[str, float]

WHOLE = 0.9  # the least quality of a match, in a right spelling, that leaves none of the name out
TYPO = 0.9
AS_AN_ALIAS = 0.02  # is taken off
_ACRONYM = 0.8
#: The quality of a word in another form.
_NUMERAL, _SINGULAR, _LISTED, _BY_RULE, _NICKNAME = 0.96, 0.95, 0.94, 0.92, 0.91
#: Of a whole name: with other stopwords, and in another order.
_RESHAPED, _REORDERED = 0.97, 0.95
#: Of a part of a name: the least, and what each of these adds.
_PART, _FOR_ITS_SHARE, _FOR_THE_LAST, _FOR_THE_FIRST, _FOR_DISORDER = 0.58, 0.22, 0.06, 0.04, -0.03
#: What an initial or a filler counts for, as a word that is left out.
_SLIGHT = 0.2
_CONTRASTED = 0.7

# A name that has one of these words is about something else than the name without it.
CONTRASTS = word_set(
    """vice deputy assistant associate shadow acting lieutenant under lady spouse elect
    supporting junior jr reserves youth womens election list pro"""
)
_FILLERS = word_set("fc cf afc sc ac sir de la van von inc")

_NUMERALS = [
    numerals.split()
    for numerals in (
        *("1 i one", "2 ii two", "3 iii three", "4 iv four", "5 v five"),
        *("6 vi six", "7 vii seven", "8 viii eight", "9 ix nine", "10 x ten"),
    )
]
_SHORT_FORMS = {
    **{"st": "saint", "mt": "mount", "utd": "united", "oscar": "academy", "oscars": "academy"},
    **{"pres": "president", "gov": "governor", "defence": "defense", "harbor": "harbour"},
    **{"defense": "defence", "harbour": "harbor", "award": "prize", "prize": "award"},
}
_GIVEN_NAMES = """alexander alex; alfred alf; andrew andy; anthony tony; benjamin ben; charles
    charlie chuck; christopher chris; daniel dan danny; david dave; donald don; douglas doug;
    edward ed eddie ted; elizabeth liz beth betty; frederick fred; gerald gerry; gregory greg;
    henry harry; james jim jimmy; jennifer jenny; john jack johnny; joseph joe; katherine kate;
    kenneth ken; lawrence larry; margaret maggie; matthew matt; michael mike mick; nicholas
    nick; patrick pat; peter pete; philip phil; richard dick rick; robert bob bobby rob; ronald
    ron; samuel sam; stephen steve; steven steve; susan sue; theodore teddy; thomas tom; timothy
    tim; abraham abe; william bill billy"""
#: Other ways to write a sound: "Juergen" and "Jurgen", "Vasili" and "Vasily".
_RESPELLINGS = [
    *((r"(?<=[^q][aou])e(?=[b-z].)", ""), (r"(?<=...)(?:i[iyj]?|yi)$", "y")),
    *((r"(?<=...)(?:y|i[iyj])$", "i"), (r"(?<=[aeo])ks", "x")),
]
_DEMONYM_ENDINGS = [
    *(("n", ""), ("an", ""), ("ian", ""), ("ian", "y"), ("ian", "a"), ("an", "o"), ("an", "y")),
    *(("ese", ""), ("ese", "a"), ("i", ""), ("ish", "en"), ("ish", "ey"), ("ian", "e")),
]
_IRREGULAR_DEMONYMS = dict(
    pair.split(":")
    for pair in word_set(
        """british:britain english:england scottish:scotland welsh:wales irish:ireland
        french:france spanish:spain dutch:netherlands swiss:switzerland danish:denmark
        finnish:finland polish:poland greek:greece portuguese:portugal norwegian:norway
        belgian:belgium thai:thailand filipino:philippines peruvian:peru argentine:argentina"""
    )
)


@cache
def _nicknames() -> dict[str, list[str]]:
    """A full name's short forms, and a short form's full names."""
    found: dict[str, list[str]] = {}
    for full, *shorts in map(str.split, _GIVEN_NAMES.split(";")):
        for short in shorts:
            found.setdefault(full, []).append(short)
            found.setdefault(short, []).append(full)
    return found


def variants(word: str) -> dict[str, float]:
    """What else `word` may stand for: its singular, its country, the same number."""
    found: dict[str, float] = {}
    for ending, base in _DEMONYM_ENDINGS:
        if word.endswith(ending) and len(word) >= len(ending) + 4:
            found[word.removesuffix(ending) + base] = _BY_RULE
    if word in _IRREGULAR_DEMONYMS:
        found[_IRREGULAR_DEMONYMS[word]] = _LISTED
    if word in _SHORT_FORMS:
        found[_SHORT_FORMS[word]] = _LISTED
    if word.endswith("s") and len(word) > 3:
        found[word[:-3] + "y" if word.endswith("ies") else word[:-1]] = _SINGULAR
    if word.endswith("men"):
        found[word[:-3] + "man"] = _SINGULAR
    found |= dict.fromkeys(_nicknames().get(word, ()), _NICKNAME)
    for pattern, spelling in _RESPELLINGS:
        found.setdefault(re.sub(pattern, spelling, word), _BY_RULE)
    for numerals in _NUMERALS:
        if word in numerals:
            found |= dict.fromkeys(numerals, _NUMERAL)
    return found | {word: 1.0}


def quality(words: tuple[str, ...], spellings: Sequence[Spellings], name: tuple[str, ...]) -> float:
    """From 1, for the very name, to 0, if one of the content words is not in it.

    `spellings` has an item for each of `content(words)`.
    """
    if len(words) == 1 and words[0] == acronym(name):
        return _ACRONYM
    name_words = content(name)
    places: list[int] = []
    fits = []
    for forms in spellings:
        free = [(forms[w], -i) for i, w in enumerate(name_words) if w in forms and i not in places]
        if not free:
            return 0.0
        fit, place = max(free)
        fits.append(fit)
        places.append(-place)
    in_order = places == sorted(places)
    left_out = [word for i, word in enumerate(name_words) if i not in places]
    if not left_out:
        same_shape = len(without_article(words)) == len(without_article(name))
        if not in_order:
            return prod(fits) * _REORDERED
        return prod(fits) * (1.0 if same_shape else _RESHAPED)
    missing = sum(_SLIGHT if len(word) == 1 or word in _FILLERS else 1.0 for word in left_out)
    score = _PART + _FOR_ITS_SHARE * len(places) / (len(places) + missing)
    score += (
        (_FOR_THE_LAST if len(name_words) - 1 in places else 0)
        + (_FOR_THE_FIRST if 0 in places else 0)
        + (0 if in_order else _FOR_DISORDER)
    )
    return prod(fits) * score * (_CONTRASTED if CONTRASTS.intersection(left_out) else 1.0)


def without_article(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[1:] if words[0] == "the" else words


@lru_cache(maxsize=50_000)
def acronym(name: tuple[str, ...]) -> str:
    """ "fdr" for Franklin Delano Roosevelt. Two letters say too little."""
    return initials(content(name)) if len(content(name)) > 2 else ""


def is_cut_short(spellings: Sequence[Spellings], name: tuple[str, ...]) -> bool:
    last = next((word for word in reversed(name) if word not in _FILLERS), name[-1])
    return not any(last in forms for forms in spellings)
