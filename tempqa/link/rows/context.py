"""One question beside one sheet: what the makers of filters, picks and outputs share."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property

from tempqa.link.rows import cues
from tempqa.link.rows.mentions import Mentions
from tempqa.link.rows.parts import Part
from tempqa.link.rows.view import Col, Series, View
from tempqa.link.rows.wording import Wording, first_of, gap


class Context:
    def __init__(self, wording: Wording, view: View, mentions: Mentions) -> None:
        self.wording, self.view, self.sheet = wording, view, view.sheet
        self.mentions, self.headings = mentions.cells, mentions.headings
        self.in_whole_cells = self.in_cells = self.in_headers = self.in_dates = 0
        #: The tokens of names, which are no cue to anything: "Best Actor", "First Blood".
        self.named = 0
        for mention in self.mentions:
            self.in_cells |= mention.tokens
            self.in_whole_cells |= mention.tokens * mention.is_whole
            self.named |= mention.tokens * (mention.is_whole and mention.tokens.bit_count() > 1)
        for heading in self.headings.values():
            self.in_headers |= heading.tokens
        for date in wording.dates:
            self.in_dates |= date.tokens
        plain = (t for at, t in enumerate(wording.tokens) if not self.named >> at & 1)
        #: What features are crossed with.
        self.words = sorted({t.piece for t in plain if t.piece.isalpha()} - {"the", "of", "a"})
        self.content_words = [word for word in self.words if word not in cues.GRAMMAR]
        self.head = wording.at(first_of(wording.head))
        self._parts: dict[Hashable, Part] = {}

    def cue(self, words: Collection[str]) -> int:
        return self.wording.find(words) & ~self.named

    def shared(self, key: Hashable, features: Callable[[], Sequence[str]]) -> Part:
        if key not in self._parts:
            self._parts[key] = Part(features())
        return self._parts[key]

    def crossed(self, tag: str) -> list[str]:
        """The tag by itself, with what is asked, and with each word."""
        return [tag, f"{tag}|asks {self.wording.asks}", *(f"{tag}|{w}" for w in self.words)]

    def around(self, tag: str, tokens: int, skipping: int = 0) -> list[str]:
        wording = self.wording
        before, after = wording.word_before(tokens, skipping), wording.at(tokens.bit_length())
        return [f"{tag}|after {before}", f"{tag}|before {after}"]

    def spoken(self, tag: str, col: Col, near: int = 0) -> list[str]:
        """How the question speaks of a column, and how far from the tokens `near`."""
        tokens, fit = self.headings[col]
        found = [f"{tag}|header {fit}", f"{tag}|kind {col.kind}"]
        found += [f"{tag}|headed {word}" for word in col.header[:3]]
        if tokens and near:
            found.append(f"{tag}|header at {gap(tokens, near)}")
        if any(h.tokens & tokens == tokens != h.tokens for h in self.headings.values() if tokens):
            found.append(f"{tag}|another header fits more")
        if tokens and fit != "all" and (tokens, "all") in self.headings.values():
            found.append(f"{tag}|another header fits more")
        if tokens and sum(heading == (tokens, fit) for heading in self.headings.values()) > 1:
            found.append(f"{tag}|another header fits as well")
        return found

    def numeric(self, most: int = 6) -> list[Col]:
        """The columns of numbers that the question may mean."""
        cols = [col for col in self.view.cols if col.has_numbers]
        return self.likeliest(cols, most)

    def likeliest(self, cols: Iterable[Col], most: int) -> list[Col]:
        def merit(col: Col) -> tuple[int, bool, bool, bool]:
            tokens, fit = self.headings[col]
            return tokens.bit_count(), fit == "all", col.is_key, col.kind != "figured"

        return sorted(cols, key=merit, reverse=True)[:most]

    @cached_property
    def series(self) -> list[Series]:
        """A dated table goes by its dates, unless the question speaks of its rows."""
        view = self.view
        if not self.sheet.is_dated:
            names_dates = any(h.tokens for c, h in self.headings.items() if c.field.kind == "date")
            is_by_date = names_dates and self.cue(cues.TOPICS) and not self.cue(cues.OF_ROWS)
            return [] if self.sheet.is_unfolded or is_by_date else [view.as_listed]
        is_same = bool((view.in_time.places == view.as_listed.places).all())
        return [view.in_time, *[view.as_listed] * bool(self.cue(cues.OF_ROWS) and not is_same)]
