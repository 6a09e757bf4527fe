"""How words are compared, in questions and in a KB's names alike."""

import re
import threading
import unicodedata
from functools import cache, lru_cache

import Stemmer


def word_set(words: str) -> frozenset[str]:
    """A list of words, written as running text."""
    return frozenset(words.split())


STOPWORDS = word_set("a an and as at by for from in of on the to with")

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
)
_ABBREVIATION_DOT = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_APOSTROPHE = re.compile(r"['’ʻ`]")
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WORD = re.compile(r"[^\W_]+")

_stemmer = cache(Stemmer.Stemmer)
_stemmer_lock = threading.Lock()


@lru_cache(maxsize=50_000)
def fold(text: str) -> tuple[str, ...]:
    """The words of `text` without case, accents or punctuation: "U.S." is ("us",)."""
    text = text.casefold()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.translate(_PLAIN_LETTERS))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if "." in text:
        text = _ABBREVIATION_DOT.sub("", text)
    return tuple(_WORD.findall(_APOSTROPHE.sub("", text.replace("&", " and "))))


@lru_cache(maxsize=50_000)
def content(words: tuple[str, ...]) -> tuple[str, ...]:
    """`words` less the stopwords, unless those are all there is."""
    return tuple(word for word in words if word not in STOPWORDS) or words


@lru_cache(maxsize=50_000)
def stem(word: str, language: str = "english") -> str:
    with _stemmer_lock:
        return str(_stemmer(language).stemWord(word))


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    """The stems of the content words of `text`."""
    return tuple(stem(word) for word in content(fold(text)))


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def visible(text: str) -> str:
    """For a page: without the control characters, and those that reverse what follows them."""
    return _UNSEEN.sub("", text)


def initials(words: tuple[str, ...]) -> str:
    return "".join(word[0] for word in words)


def unhumped(name: str) -> str:
    """ "startDate" is "start Date"."""
    return _CAMEL_HUMP.sub(" ", name)
