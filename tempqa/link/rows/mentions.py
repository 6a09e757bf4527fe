"""Which of a question's tokens may name cells of a table, and which its columns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tempqa.link.rows import cues
from tempqa.link.rows.view import Col, View
from tempqa.link.rows.wording import Wording, each, first_of
from tempqa.result import Link

_PER_COLUMN, _IN_ALL = 5, 10
_SHORT_CELL = 8  # words, which a question may have in any order
_SPANNING = ("between", "from", "to", "through", "until")
_OPERATING = cues.EARLY | cues.LATE | cues.COMPARATIVE | cues.BEFORE | cues.AFTER | cues.COUNT


class Heading(NamedTuple):
    """How a column is spoken of."""

    tokens: int = 0
    #: "all", "most", "some" or "none" of its header's words; after "~", only by similar words.
    fit: str = "none"


class Mention(NamedTuple):
    col: Col
    tokens: int
    codes: tuple[int, ...]
    #: The words that these cells have, and no others.
    words: tuple[str, ...]
    is_whole: bool
    is_exact: bool
    merit: float


class Mentions:
    def __init__(
        self,
        wording: Wording,
        view: View,
        entities: Sequence[Link] = (),
        relations: Sequence[Link] = (),
    ) -> None:
        """`entities` and `relations` are the user's corrections."""
        self._wording, self._view = wording, view
        known = set(view.vocabulary)
        self._forms = [self._forms_of(at, known) for at in range(len(wording.tokens))]
        self.headings = {col: self._heading(col) for col in view.cols}
        found = [m for col in view.cols for m in _best(self._in(col), _PER_COLUMN)]
        # A name that is a row's own does not mean the rows whose notes speak of it.
        own = {m.tokens for m in found if m.is_whole and m.col.is_key and len(m.words) > 1}
        kept = (m for m in found if m.is_whole or m.col.is_key or m.tokens not in own)
        self.cells = _best(kept, _IN_ALL)
        self._correct(entities, relations)

    def _forms_of(self, at: int, known: set[str]) -> list[str]:
        """The table's pieces that a token may be, its own first."""
        token, view = self._wording.tokens[at], self._view
        piece = token.piece
        forms = [piece, *sorted(view.glossary.get(piece, ()))]
        forms += [str(token.value)] if token.value else []
        if piece in cues.RESULTS or piece in ("victori", "beat", "defeat", "propos"):
            forms += sorted(cues.RESULTS.intersection(cues.RELATED.get(piece, ())))
        if piece not in known and piece.isalpha() and piece not in cues.GRAMMAR | _OPERATING:
            forms += [short for short in sorted(view.headers) if _abbreviates(short, token.text)]
            forms += _near(piece, view.vocabulary)
        return list(dict.fromkeys(forms))

    def _heading(self, col: Col) -> Heading:
        exact, near = defaultdict[str, int](int), defaultdict[str, int](int)
        for at, forms in enumerate(self._forms):
            for word in col.header:
                if word == forms[0]:
                    exact[word] |= 1 << at
                elif word in forms or word in cues.RELATED.get(forms[0], ()):
                    near[word] |= 1 << at
        tokens = 0
        for own in ({**near, **exact}).values():
            tokens |= own
        share = len({*exact, *near}) / len(col.header) if col.header else 0
        fit = "all" if share == 1 else "most" if share >= 0.5 else "some" if share else "none"
        return Heading(tokens, "~" * bool(near and not exact) + fit)

    def _in(self, col: Col) -> Iterator[Mention]:
        wording = self._wording
        words: dict[int, str] = {}
        matched: dict[int, int] = defaultdict(int)
        for at, forms in enumerate(self._forms):
            if word := next((form for form in forms if form in col.postings), None):
                words[at] = word
                for code in col.postings[word]:
                    matched[code] |= 1 << at
        groups = defaultdict(list)
        for code, tokens in matched.items():
            groups[tokens].append(code)
        spans = {run for tokens in groups for run in _runs(tokens)}
        for tokens, codes in groups.items():
            if len(col.field.words[col.things[codes[0]]]) <= _SHORT_CELL:
                spans.add(tokens & wording.content)
        for span in sorted({span & wording.content for span in spans} - {0}):
            having = sorted(c for own, codes in groups.items() if own & span == span for c in codes)
            said = tuple(dict.fromkeys(words[at] for at in each(span)))
            whole = [code for code in having if col.core(code) <= set(said)]
            whole = [code for code in whole if _in_order(col, code, said)] or whole
            if col.field.kind == "date" and not self._may_name_a_date(span):
                continue
            is_exact = all(words[at] == wording.at(at) for at in each(span))
            merit = sum(self._weight(at) for at in each(span)) + 0.3 * is_exact
            merit += 0.5 * bool(self.headings[col].tokens) - 0.7 * (col.kind == "prose")
            if whole:
                yield Mention(col, span, tuple(whole), said, True, is_exact, merit + 1)
            is_vague = self._view.offices.issuperset(said) or self._is_cut_short(span)
            if len(whole) < len(having) and not is_vague:
                yield Mention(col, span, tuple(having), said, False, is_exact, merit)

    def _may_name_a_date(self, span: int) -> bool:
        """A stated date goes by the rules of time, unless it is a season, or has no year."""
        wording = self._wording
        if wording.find(["q"]) & span:  # a quarter
            return True
        if stated := [date for date in wording.dates if date.tokens & span]:
            return span.bit_count() > 1 and len(stated[0].terms) > 1 and not wording.find(_SPANNING)
        return any(wording.at(at).isalpha() or len(wording.at(at)) == 3 for at in each(span))

    def _is_cut_short(self, span: int) -> bool:
        """The "Q" of "Q2" names no quarter."""
        last, *following = self._wording.tokens[span.bit_length() - 1 :][:2]
        return span.bit_count() == 1 and any(token.start == last.end for token in following)

    def _weight(self, at: int) -> float:
        piece = self._wording.at(at)
        is_common = piece in _OPERATING or (piece in self._view.headers and piece.isalpha())
        return 0.3 if is_common and not self._view.sheet.is_unfolded else 1.0

    def _correct(self, entities: Sequence[Link], relations: Sequence[Link]) -> None:
        for link in entities:
            tokens = self._wording.find(Wording(link.words, self._wording.as_of).pieces)
            self.cells = [mention for mention in self.cells if not mention.tokens & tokens]
            for col in (col for col in self._view.cols if link.iri in col.field.texts):
                codes = (col.things.index(link.iri),)
                self.cells.insert(0, Mention(col, tokens, codes, (), True, True, 9.0))
        for link in relations:
            tokens = self._wording.find(Wording(link.words, self._wording.as_of).pieces)
            for col, own in self.headings.items():
                if link.iri.endswith(":" + col.field.slug):
                    self.headings[col] = Heading(tokens, "all")
                elif own.tokens & tokens:
                    self.headings[col] = Heading()


def _best(mentions: Iterator[Mention], most: int) -> list[Mention]:
    return sorted(mentions, key=lambda m: (-m.merit, m.col.place, first_of(m.tokens)))[:most]


def _in_order(col: Col, code: int, said: Sequence[str]) -> bool:
    """ "En-De" is not "De-En"."""
    own = dict.fromkeys(word for word in col.field.words[col.things[code]] if word in said)
    return tuple(own) == tuple(said)


def _runs(tokens: int) -> Iterator[int]:
    """The stretches of neighbouring tokens."""
    while tokens:
        run = tokens & ~(tokens + (tokens & -tokens))
        yield run
        tokens ^= run


def _abbreviates(short: str, word: str) -> bool:
    """ "Acc" for accuracy, "pts" for points."""
    if not (2 <= len(short) < len(word) - 1 and short.isalpha() and short[0] == word[0]):
        return False
    is_skeleton = not re.search("[aeiou]", short[1:]) and re.match(".*".join(short[:6]), word[:20])
    return (len(short) > 2 and word.startswith(short)) or bool(is_skeleton and len(short) <= 4)


def _near(piece: str, vocabulary: Sequence[str]) -> list[str]:
    """A slip of the keys, or another ending: "Canadian" for Canada."""
    if len(piece) < 5:
        return []
    edits = 1 + (len(piece) >= 7)
    found = process.extract(piece, vocabulary, scorer=OSA.distance, score_cutoff=edits, limit=2)
    return [other for other, distance, _ in found if distance < 2 or other[:4] == piece[:4]]
