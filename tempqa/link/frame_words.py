"""A frame's words, sorted into those of everyday use and those that belong to names."""

from collections.abc import Sequence

from tempqa.link import thesaurus
from tempqa.link.frames import Frame
from tempqa.link.mentions import Mention, is_whole
from tempqa.text import STOPWORDS, fold, stem, word_set
from tempqa.understand.verbs import lemma
from tempqa.understand.vocabulary import EVENT_NOUNS, NOUNS, singular
from tempqa.weights import Wordings

_FREE = thesaurus.SLIGHT | frozenset(map(stem, word_set("point period year day moment ceremony")))


class FrameWords:
    """The words of its verb and its kind are numbered after its tokens."""

    def __init__(self, frame: Frame, mentions: Sequence[Mention], wordings: Wordings) -> None:
        self.frame, self.wordings = frame, wordings
        extra = fold(frame.kind) + (() if frame.is_gist else fold(frame.verb or ""))
        self.words = {i: frame.tokens[i].word for i in sorted(frame.content)}
        self.words |= {i: w for i, w in enumerate(extra, len(frame.tokens)) if w not in STOPWORDS}
        #: Those that say nothing.
        self.free = frozenset(i for i, word in self.words.items() if stem(word) in _FREE)
        self.everyday = self.free | {i for i, word in self.words.items() if self._is_everyday(word)}
        whole = {m.span for m in mentions if m.span and is_whole(m) and m.span - self.everyday}
        #: The spans that are somebody's whole name.
        self.names = [span for span in whole if not any(span < other for other in whole)]

    def clause(self, position: int) -> str:
        """Which run of a gist a word is in. Any other frame is one clause."""
        return self.frame.tokens[position].part if self.frame.is_gist and self.frame.tokens else ""

    def _is_everyday(self, word: str) -> bool:
        is_listed = singular(word) in NOUNS or word in EVENT_NOUNS or lemma(word) is not None
        known = (self.wordings.everyday, thesaurus.RELATION_NAMES)
        return is_listed or any(stem(word) in table for table in known)
