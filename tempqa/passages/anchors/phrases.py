"""The words of a question to documents that give its time by an event, as the tagger reads them."""

from msgspec import Struct

from tempqa.passages.anchors.described import Anchor, described
from tempqa.passages.anchors.verbs import WORDS
from tempqa.understand.composer import allows
from tempqa.understand.spans import tagger
from tempqa.understand.spans.tree import Branch

#: What each tag of a signal comes to, on documents.
_SIGNALS = {
    **{tag: tag for tag in ("during", "before", "after", "since")},
    "previous": "before",
    "next": "after",
}


class AnchorPhrase(Struct, frozen=True):
    anchor: Anchor
    #: "during", "before", "after" or "since".
    signal: str
    #: Where it stands in the question, with its signal, in characters.
    start: int
    end: int


def anchor_phrase(question: str) -> AnchorPhrase | None:
    """The first of the likeliest tree. One at a distance, as "two years after" is, is none."""
    trees = tagger.trees(question, lambda _: set(), allows)
    signals = [one for tree in trees[:1] for one in tree.root.walk() if one.tag in _SIGNALS]
    for signal in sorted(signals, key=lambda one: one.words.start):
        anchor = described(question, signal)
        if anchor and not signal.tagged("number") and _is_surely_of_time(signal, anchor):
            spans = [one.words for one in signal.walk()]
            start, end = min(one.start for one in spans), max(one.end for one in spans)
            return AnchorPhrase(anchor, _SIGNALS[signal.tag], start, end)
    return None


def _is_surely_of_time(signal: Branch, anchor: Anchor) -> bool:
    is_weak = signal.words.text.lower() in WORDS["before_a_place"].split()
    return not is_weak or anchor.part != "whole"
