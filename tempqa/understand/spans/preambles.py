"""A question that follows a story: "She emigrated in 1885. Who was king then?"."""

from collections.abc import Sequence

from tempqa.logic import Words
from tempqa.understand.spans.patterns import CLASSES
from tempqa.understand.spans.tree import Tree

_STOPS = (".", ";", ":", "!")
_LEAST_TOKENS = 3


def without_preamble(tokens: Sequence[Words], tree: Tree) -> list[Words]:
    """The last sentence, after the date or the name that it points back to; or else nothing."""
    names = [span.words for span in tree.spans if span.tag in ("name", "date")]
    stops = [
        at
        for at, token in enumerate(tokens[:-_LEAST_TOKENS])
        if token.text in _STOPS and not any(x.start <= token.start < x.end for x in names)
    ]
    if not stops or stops[-1] < _LEAST_TOKENS:
        return []
    stop, asked = tokens[stops[-1]], tokens[stops[-1] + 1 :]

    def told(tag: str) -> list[Words]:
        return [x.words for x in tree.spans if x.tag == tag and x.words.end <= stop.start]

    pointers, meant = _pointers_to_a_time(asked), list[Words]()
    if pointers:
        if len(told("date")) != 1:
            return []
        meant += told("date")
    has_a_name = any(x.tag == "name" and x.words.start > stop.start for x in tree.spans)
    if not has_a_name and any(one.text.lower() in CLASSES["PRONOUN"] for one in asked):
        meant += told("name")[-1:]
    kept = [one for one in tokens if any(x.start <= one.start < x.end for x in meant)]
    return [*kept, stop, *(one for one in asked if one not in pointers)] if kept else []


def _pointers_to_a_time(tokens: Sequence[Words]) -> list[Words]:
    """The words of "then" or of "that day"."""
    said = [token.text.lower() for token in tokens]
    for at, word in enumerate(said):
        if word in CLASSES["THEN"]:
            return [tokens[at]]
        if at and said[at - 1] == "that" and word in CLASSES["MOMENT"]:
            return list(tokens[at - 1 : at + 1])
    return []
