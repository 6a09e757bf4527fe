"""A question's language, and that language's words for numbers and months."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from functools import cache
from importlib import import_module

from babel.dates import get_month_names
from unicode_rbnf import FormatPurpose, RbnfEngine

from tempqa.common.text import fold
from tempqa.understand.interrogatives import opening_language
from tempqa.understand.spans.spacy_import import import_spacy

#: By script. A tie goes to the first.
_LANGUAGES = {
    "LATIN": "en es de fr it pt nl pl ro sv cs tr da fi hu ca id hr",
    **{"CYRILLIC": "ru uk bg", "ARABIC": "ar fa", "GREEK": "el", "HEBREW": "he", "THAI": "th"},
    **{"HIRAGANA": "ja", "KATAKANA": "ja", "CJK": "zh", "HANGUL": "ko", "DEVANAGARI": "hi"},
}
#: But for a possessive's "s", and initials.
_WORD = re.compile(r"(?<![\w.])(?!(?<=['’])s\b)[^\W\d_]+(?!\w|\.\w)|[\u2e80-\ud7ff]+")
_MOST_SPELLED = 100
#: The endings of a month after "in", which the calendar data lacks: "в мае".
_CASES = {"ru": "е", "uk": "і", "pl": "u", "cs": "u", "hr": "u"}


def language_of(question: str) -> str:
    """By its small words. English, unless they say otherwise: a name may be in any language."""
    if language := opening_language(question):
        return language
    words = _WORD.findall(question)
    small = [word.lower() for at, word in enumerate(words) if not at or not word[0].isupper()]
    scripts = Counter(unicodedata.name(x, " ").split(" ")[0] for word in small for x in word)
    foreign = next((name for name in list(_LANGUAGES)[1:] if name in scripts), "LATIN")
    codes = _LANGUAGES[foreign].split()
    hits = {code: [word in stop_words(code) for word in small] for code in ("en", *codes)}
    best = max(codes, key=lambda code: sum(hits[code]))
    if foreign != "LATIN":
        return best if sum(hits["en"]) < 2 else "en"
    opens_so = any(hits[best][:1]) and not "".join(words[1:2]).istitle()  # unlike "Die Hard"
    is_clear = sum(hits[best]) > 1 or opens_so  # "de" alone may be of a name
    return best if is_clear else "en"


@cache
def stop_words(language: str) -> frozenset[str]:
    import_spacy()
    return frozenset(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)


@cache
def spelled_numbers(language: str) -> dict[tuple[str, ...], int]:
    """Cardinals and ordinals, in every inflection, as folded words."""
    engine, found = RbnfEngine.for_language(language), dict[tuple[str, ...], int]()
    for number in range(1, _MOST_SPELLED + 1):
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            with suppress(Exception):  # it raises one of many kinds where a language has no rule
                spellings = engine.format_number(number, purpose).text_by_ruleset.values()
                found |= {fold(text.replace("\N{SOFT HYPHEN}", "")): number for text in spellings}
    return found


@cache
def months(language: str) -> dict[str, int]:
    return {
        word: number
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
        for own in fold(name)[-1:]
        for word in (own, own + _CASES.get(language, ""), own[:-1] + _CASES.get(language, own[-1]))
    }
