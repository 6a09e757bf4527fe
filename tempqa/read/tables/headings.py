"""What a column's name says about its values, in English and the common European languages."""

import re
from functools import lru_cache
from typing import Literal

from tempqa.common.text import fold, unhumped, word_set

#: "opening" and "closing" are events, which bound a period only if the table has both.
Meaning = Literal[
    "", "birth", "death", "quantity", "start", "end", "opening", "closing", "date", "year", "span"
]

#: The first meaning to fit is taken: "Date of birth" is a birth, and "Start year" a start.
_WORDS: dict[Meaning, frozenset[str]] = {
    "quantity": word_set(
        """age attendance crowd number numbers nr num id code serial points pts score rating votes
        count total capacity population price cost amount value sales revenue salary height weight
        length distance elevation area size goals runs yards days months rank seats pages edad"""
    ),
    "birth": word_set(
        """birth born dob birthdate birthday birthyear lifespan life lived geboren geburt
        geburtsdatum geburtstag geburtsjahr naissance nacimiento nascimento nascita foedt fodt"""
    ),
    "death": word_set(
        """death died dod deathdate deceased gestorben tod todestag sterbedatum mort deces muerte
        fallecimiento morte overleden doed dode"""
    ),
    "start": word_set(
        """start started starts starting begin began begun beginning from since took assumed
        ascended accession von ab seit beginn anfang debut depuis desde inicio comienzo toma inizio
        dal van vanaf fra fran od poczatek"""
    ),
    "end": word_set(
        """end ended ends ending to until till through left finish finished stop expires expiry bis
        ende fin hasta termino fim ate fine al tot einde eind slut slutt til koniec"""
    ),
    "opening": word_set(
        """first opened opening appointed appointment elected joined join entered hired hire founded
        established formed built created commissioned introduced inaugurated inauguration crowned
        arrived arrival signed launched installed married"""
    ),
    "closing": word_set(
        """last final closed closing closure departed departure leave leaving exit resigned retired
        terminated termination dissolved disbanded abolished abandoned demolished discontinued
        withdrawn decommissioned scrapped deposed abdicated divorced"""
    ),
    "date": word_set(
        "date dates datum fecha data dato when time timestamp day aired premiere release broadcast"
    ),
    "year": word_set(
        "year yr yyyy fy season jahr saison annee ano temporada anno jaar aar ar rok vuosi"
    ),
    "span": word_set(
        """years seasons term tenure reign period span career served service office active jahre
        amtszeit zeitraum annees periode mandat anos periodo mandato"""
    ),
}
#: The last part of a compound: "Amtsantritt", "periodestart", "startdate".
_COMPOUNDS: dict[Meaning, re.Pattern[str]] = {
    "start": re.compile(r"\w+(?:start|beginn|antritt)|(?:start|begin)(?:dat[eou]m?|year|jahr)"),
    "end": re.compile(r"\w+(?:sende|slut)|(?:end|eind|slut)(?:dat[eou]m?|year|jahr)"),
}
_OF_A_STATE = word_set("from since to until till through start end married")
_TIME_WORDS = word_set("date year birth born")


@lru_cache(maxsize=2_000)
def meaning_of(name: str) -> Meaning:
    words = set(words_of(name))
    if words >= {"from", "to"} or words >= {"start", "end"} or words >= {"von", "bis"}:
        return "span"
    for meaning, known in _WORDS.items():
        if meaning == "quantity" and words & _TIME_WORDS:
            continue  # "Date of birth (age)"
        compound = _COMPOUNDS.get(meaning)
        if words & known or (compound and any(map(compound.fullmatch, words))):
            return meaning
    return "quantity" if "#" in name or words & {"no"} else ""


def bounds_a_state(name: str) -> bool:
    """ "Employed since" and "Married" name what lasts. "Launched" names only its own day."""
    return not _OF_A_STATE.isdisjoint(words_of(name))


def words_of(name: str) -> tuple[str, ...]:
    return fold(unhumped(name[:200]))
