"""Mends slips in the words that the grammar depends on. Slips in names are the lexicon's job."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tempqa.copying import replace
from tempqa.temporal import MONTHS
from tempqa.text import word_set
from tempqa.understand import vocabulary as v
from tempqa.understand.verbs import lemma
from tempqa.understand.words import Word

_KEYWORDS = sorted(
    word_set(
        """the who was did what when which where how many long old year years times before after
        during while between since first second third last current currently became become born
        died married released directed played starring won teenager started ended began received
        direct release marry play succeeded preceded replaced followed elected served"""
    )
    | {month.lower() for month in MONTHS}
    | {noun for noun in v.NOUNS if len(noun) > 3}
)
_KNOWN = frozenset(_KEYWORDS).union(
    v.BE, v.AUXILIARIES, v.PREPOSITIONS, v.PRONOUNS, v.RELATIVES, v.FILLERS, v.EVENT_NOUNS,
    v.MODIFIERS, word_set("and how now ago age us new old one two ten may ad bc"),
)  # fmt: skip


def corrections(words: list[Word]) -> list[list[Word]]:
    """The question with each word that is a slip from a keyword mended in turn; then with all."""
    mended = {}
    for at, word in enumerate(words):
        text = word.shape
        if len(text) > 2 and text.isalpha() and v.singular(text) not in _KNOWN and not lemma(text):
            near = process.extract(text, _KEYWORDS, scorer=OSA.distance, score_cutoff=1, limit=2)
            mended[at] = [replace(word, text=keyword) for keyword, _, _ in near]
    found = [[*words[:at], fix, *words[at + 1 :]] for at, fixes in mended.items() for fix in fixes]
    if sum(map(bool, mended.values())) > 1:
        found.append([(mended.get(at) or [word])[0] for at, word in enumerate(words)])
    return found
