"""Which of a table's words a word of the question may be: misspelt, cut short or explained."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from itertools import takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tempqa.common.text import STOPWORDS, fold, stem
from tempqa.kb.table.words import PIECE, piece_of, pieces
from tempqa.understand.spans import values

_REMEMBERED = 4096
_SHORTEST_MISSPELT, _TWO_SLIPS = 4, 7  # letters
_SAME_OPENING, _SHORTEST_OPENING = 4, 3
_LONGEST_ABBREVIATION, _LONGEST_ENDING = 5, 3
_NEAR = 6  # words, between an abbreviation and what it stands for
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERALS = {"x" * (n // 10) + _UNITS[n % 10]: n for n in range(1, 40)}
_EQUATION = re.compile(r"(?<![\w-])(?P<short>[A-Z#][\w#]{0,4}) ?[=:] (?P<long>(?:[\w-]+ ?){1,3})")


def keywords(text: str) -> tuple[str, ...]:
    """Its pieces less the stopwords, unless those are all there is."""
    own = tuple(dict.fromkeys(pieces(text)))
    return tuple(word for word in own if word not in STOPWORDS) or own


class Spelling:
    def __init__(self, in_headers: Collection[str], in_cells: Collection[str], about: str) -> None:
        """`about` is the caption and the description, which may explain abbreviations."""
        self._headers = sorted(in_headers)
        self._known = {*in_headers, *in_cells}
        self._words = sorted(word for word in self._known if word.isalpha())
        self._explained = _glossary(about, self._words, self._headers)
        self.forms = lru_cache(_REMEMBERED)(self._forms)
        self.in_phrase = lru_cache(_REMEMBERED)(self._in_phrase)

    def _forms(self, word: str) -> tuple[str, ...]:
        """Its own first."""
        forms = [word, *sorted(self._explained.get(word, ()))]
        if word.isalpha() and word not in self._headers:
            forms += [short for short in self._headers if _abbreviates(short, word)]
            forms += [long for long in self._headers if _is_derived(long, word)]
        if word.isalpha() and word not in self._known:
            forms += self._near(word)
            openings = (word[:size] for size in range(len(word) - 1, _SHORTEST_OPENING - 1, -1))
            forms += [opening for opening in openings if opening in self._known][:1]
        return tuple(dict.fromkeys(forms))

    def _in_phrase(self, text: str) -> dict[str, tuple[str, ...]]:
        """The forms of each keyword. Neighbours may be written as one, or by their initials."""
        words = keywords(text)
        forms = {word: self.forms(word) for word in words}
        for word in (word for word in fold(text) if word.isalpha() and stem(word) in forms):
            amount = values.quantity(word)
            figure = values.ordinal(word) or (amount.value if amount and not amount.unit else 0)
            figure = figure or (_NUMERALS.get(word, 0) if word != words[0] else 0)  # "Christian IV"
            forms[stem(word)] += (str(figure),) if figure > 0 else ()
        for found in (one for one in PIECE.finditer(text) if one["initials"]):
            if (joined := piece_of(found)) in forms:  # "B.L." for "B. L."
                forms[joined] += (joined[0],)
        for start in range(len(words)):
            for end in range(start + 2, min(len(words), start + _LONGEST_ABBREVIATION) + 1):
                run = words[start:end]
                for joined in ("".join(run), "".join(word[0] for word in run)):
                    if joined.isalpha() and joined in self._known and joined not in STOPWORDS:
                        forms |= {word: (*forms[word], joined) for word in run}
        return forms

    def _near(self, word: str) -> list[str]:
        """A slip of the keys, or another ending: "Canadian" for Canada."""
        if len(word) < _SHORTEST_MISSPELT:
            return []
        slips = 2 if len(word) >= _TWO_SLIPS else 1
        found = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=slips + 1)
        opening = word[:_SAME_OPENING]
        return [
            other
            for other, distance, _ in found
            if (distance == 1 and (len(word) > _SHORTEST_MISSPELT or other.startswith(word)))
            or (other.startswith(opening) and (distance <= slips or word.startswith(other[:-1])))
        ][:2]


def _is_derived(long: str, word: str) -> bool:
    """ "Winner" from win, "director" from direct."""
    is_an_ending = 0 < len(long) - len(word) <= _LONGEST_ENDING
    return len(word) >= _SHORTEST_OPENING and is_an_ending and long.startswith(word)


def _abbreviates(short: str, word: str) -> bool:
    """ "Acc" for accuracy, "pts" for points."""
    if not (2 <= len(short) < len(word) and short.isalpha() and short[0] == word[0]):
        return False
    if word.startswith(short) and (len(short) > 2 or len(word) >= _LONGEST_ABBREVIATION):
        return True
    letters = iter(word)
    is_skeleton = len(short) < _LONGEST_ABBREVIATION and not re.search("[aeiou]", short[1:])
    return is_skeleton and all(letter in letters for letter in short.removesuffix("s"))


def _glossary(
    text: str, vocabulary: Collection[str], headers: Collection[str]
) -> dict[str, set[str]]:
    """For a word of the text, the table's abbreviations that it explains: "exact match (EM)"."""
    short = {word for word in vocabulary if len(word) <= _LONGEST_ABBREVIATION}
    explains: dict[str, set[str]] = defaultdict(set)
    for equation in _EQUATION.finditer(text):
        for word in keywords(equation["long"]):
            explains[word] |= short.intersection(pieces(equation["short"]))
    found = list(PIECE.finditer(text))
    words = list(map(piece_of, found))
    for at, word in enumerate(words):
        if not found[at][0].isupper() or word in STOPWORDS:
            continue
        if word not in short:
            explains[word] |= short.intersection(word[:1])  # "BLEU" for a column "B"
            continue
        if len(word) == 1 and word in headers:  # "C denotes recall"
            for other in takewhile(lambda one: one not in STOPWORDS, words[at + 1 : at + 3]):
                explains[other].add(word)
        around = words[max(0, at - _NEAR) : at] + words[at + 1 : at + 1 + _NEAR]
        near = [other for other in around if other not in STOPWORDS and len(other) > 2]
        for start in range(len(near)):
            run = near[start : start + len(word)]
            if "".join(other[0] for other in run) == word:
                for other in run:
                    explains[other].add(word)
    return dict(explains)
