"""What counts against a sketch for the words that it leaves out, and which it may not."""

from tempqa.kb.table.holders import is_post
from tempqa.link.rows import cues
from tempqa.link.rows.context import Context
from tempqa.link.rows.parts import Part
from tempqa.link.rows.wording import each, first_of

_CLASSES = {
    **{"edge": cues.EARLY | cues.LATE, "extreme": cues.COMPARATIVE},
    **{"side": cues.BEFORE | cues.AFTER, "qualifier": cues.QUALIFIERS},
    **{"office": cues.OFFICES, "kin": cues.KIN},
}
_FORMULAS = ("difference", "sum", "ratio")


def _word_class(piece: str) -> str:
    return piece if piece in cues.GRAMMAR or piece == "|" else "office" * (piece in cues.OFFICES)


class Leftovers:
    def __init__(self, context: Context) -> None:
        self._context, wording = context, context.wording
        self._content = wording.content & ~wording.asking
        self._features = {at: self._of(at) for at in each(self._content)}
        self._parts: dict[int, Part] = {}
        heading = wording.find(context.view.heading)
        #: A time constraint is never dropped, unless it is the whole table's.
        self._required = context.cue(cues.MUST_BE_USED) & ~heading
        self._required |= wording.misdated
        formulas = sum(1 << at for at, t in enumerate(wording.tokens) if t.text in _FORMULAS)
        self._required |= formulas & ~context.in_headers & ~context.in_cells
        for date in wording.dates:
            figures = date.tokens & wording.content & ~heading
            figures &= sum(1 << at for at, t in enumerate(wording.tokens) if t.piece.isdigit())
            self._required |= figures
        strange = sum(1 << at for at in self._features if self._source(at) == "strange")
        self._required |= strange & self._changing_the_subject()
        self._strange = strange

    def at_fault(self, unmatched: int) -> int:
        """The tokens to blame if there is no sketch: those that must be used, and what follows."""
        wording = self._context.wording
        dates = self._context.in_dates * self._context.sheet.is_dated
        signals = wording.find(cues.MUST_BE_USED)
        anchor = self._strange & -(signals & -signals) & ~dates
        return (self._required & unmatched & ~dates & ~signals) or (anchor and anchor | signals)

    def _changing_the_subject(self) -> int:
        """Words such as "vice", "wife", another office, and the "flood" of "during the flood"."""
        wording, key = self._context.wording, self._context.sheet.key
        tokens = wording.find(cues.TOPICS)
        offices = wording.find(cues.OFFICES)
        tokens |= wording.find(cues.QUALIFIERS) & offices >> 1
        if key and is_post(key.name):
            tokens |= offices & ~wording.find(cues.ANY_LEADER)
        for at in each(wording.find(("dure", "while"))):
            later = wording.content >> at + 1 << at + 1
            if not wording.find(cues.WHOLE_TIMES) & later & 15 << at + 1:
                tokens |= later & -later
        return tokens

    def part(self, used: int) -> Part | None:
        """None if the sketch is ruled out."""
        if self._required & ~used:
            return None
        if (left := self._content & ~used) not in self._parts:
            features = [feature for at in each(left) for feature in self._features[at]]
            self._parts[left] = Part(features)
        return self._parts[left]

    def _source(self, at: int) -> str:
        context, piece = self._context, self._context.wording.at(at)
        sources = {
            "caption": piece in context.view.heading,
            "whole cell": context.in_whole_cells >> at & 1,
            "header": context.in_headers >> at & 1,
            "cell": context.in_cells >> at & 1,
            "description": piece in context.view.described,
        }
        return next((source for source, has in sources.items() if has), "strange")

    def _of(self, at: int) -> list[str]:
        wording, source = self._context.wording, self._source(at)
        token = wording.tokens[at]
        kind = "ordinal" if token.is_ordinal else "figure" if token.piece[0].isdigit() else "word"
        kind = next((name for name, words in _CLASSES.items() if token.piece in words), kind)
        features = [f"left|{source}", f"left|{source} {kind}", f"left|{token.piece}"]
        features.append(f"left|{source} after {wording.word_before(1 << at)}")
        features.append(f"left|{source} before {_word_class(wording.at(at + 1))}")
        if source == "strange":
            features.append(f"left|strange {token.piece}")
        if at == first_of(wording.head):
            features += [f"left|{source} head", f"left|{source} head of {wording.asks}"]
        if at and wording.question[token.start].isupper():
            features.append(f"left|{source} capital")
        if (self._context.in_cells | self._context.in_headers) & (5 << at >> 1):
            features.append(f"left|{source} beside a match")
        return features
