"""Rewords the few phrases whose parts stand apart, or that hide a word of time."""

from tempqa.copying import replace
from tempqa.understand.vocabulary import PARTNERS
from tempqa.understand.words import Word, match_at

_PLAIN = {
    "(?:start(?:ed)?|beg[ia]n) (?:her|(?:he|they) 's) career|debut(?:ed)?$": "first have",
    "no longer": "stopped being",
    "legal tender": "the currency",
}


def plainer(words: list[Word]) -> list[Word]:
    for at, word in enumerate(words):
        before = words[:at]
        if match_at(f"whose (?:{'|'.join(PARTNERS)}) (?:is|was)", words, at):
            return before + _as(word, f"who {words[at + 2].text} spouse of") + words[at + 3 :]
        if shoes := match_at(r"(step(?:ped)? into|fill(?:ed)?) .+? 's (?:shoes|boots)", words, at):
            name = words[at + len(shoes[0][1].split()) : shoes[1] - 2]
            return before + _as(word, "succeeded") + name + words[shoes[1] :]
        if match_at("from (?:whom?|which)", words) and match_at("(?:take|took) over", words, at):
            return [*words[1 : at + 2], words[0], *words[at + 2 :]]
        if pair := match_at("(marriage|wedding|divorce|relationship) between .+? and", words, at):
            names = words[at + 2 : pair[1] - 1]
            return [*before, word, *_as(word, "of"), *names, *_as(word, "to"), *words[pair[1] :]]
        if at and match_at("under (?:which|what)", words, at):
            return _as(word, "who was") + words[at + 2 :] + _as(word, "when") + before
        for pattern, text in _PLAIN.items():
            if (found := match_at(pattern, words, at)) and at and before[-1].shape != "'s":
                return before + _as(word, text) + words[found[1] :]
    return words


def _as(word: Word, text: str) -> list[Word]:
    """Other words, in the place of `word`."""
    return [replace(word, text=part) for part in text.split()]
