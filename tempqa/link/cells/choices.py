"""One decision about a reading, and all that a decision may go by."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, reduce

import numpy as np
from msgspec import Struct

from tempqa.encoder.phrases import phrase, words_of
from tempqa.encoder.similarity import fit
from tempqa.kb.table.words import pieces
from tempqa.link.binding.bindings import Features
from tempqa.link.binding.context import Context
from tempqa.link.binding.settled import links_for
from tempqa.link.cells.index import Column, Index
from tempqa.link.cells.layout import Layout, Row
from tempqa.link.cells.matching import Cells, Forms
from tempqa.logic import Node
from tempqa.understand.spans.tree import Tree

_MOST_COMPARED = 16  # columns, by the encoder


class Choice(Struct, frozen=True):
    features: Features = {}
    #: The question's words that it is about.
    words: str = ""
    #: Where a value is read. With none, a variable is its row, and a time is its row's period.
    column: Column | None = None
    #: What a row has to have.
    cells: tuple[Cells, ...] = ()
    #: Of its words, those that are still to be accounted for.
    left: tuple[str, ...] = ()
    #: Which kind of option it is, where the step has several: "denied", "header", "period".
    way: str = ""
    ignored: tuple[str, ...] = ()


Chosen = Mapping[Hashable, Choice]


class Naming(Struct, frozen=True):
    """How far some words name a column."""

    #: Those of them that its header has.
    said: tuple[str, ...]
    #: "all", "head", "some" or "none" of them.
    extent: str
    #: How much of the header they are.
    share: float
    fit: float


class Cues:
    """The question's own words, for the features that are learned of them."""

    def __init__(self, tree: Tree | None) -> None:
        self.question, self._spans = (tree.question, tree.spans) if tree else ("", ())
        self.asking, self.asks = (tree.root.words.text, tree.root.tag) if tree else ("", "")
        outside = list(self.question)
        for span in self._spans:
            outside[span.words.start : span.words.end] = " " * (span.words.end - span.words.start)
        self.filler = tuple(dict.fromkeys(pieces("".join(outside))))

    def tagged(self, *tags: str) -> list[str]:
        return [span.words.text for span in self._spans if span.tag in tags]

    def words(self, *tags: str) -> list[str]:
        return [word for text in self.tagged(*tags) for word in pieces(text)]

    def before(self, text: str) -> str:
        """The word before those."""
        return "".join(pieces(self.question.partition(text)[0])[-1:])


class Site:
    """One reading, on one sheet."""

    def __init__(self, context: Context, index: Index, layout: Layout, cues: Cues) -> None:
        self.context, self.index, self.layout, self.cues = context, index, layout, cues
        self.columns = [one for one in index.columns if self._is_allowed(one)]
        self._namings: dict[tuple[str, Column], Naming] = {}
        self._keys: dict[Row, list[Hashable]] = {}
        self._nearness: dict[str, dict[Column, float]] = {}
        self.spoken: dict[Hashable, dict[str, float]] = {}
        self.matched: dict[Hashable, list[Choice]] = {}

    def forms(self, text: str) -> Forms:
        return self.index.spelling.in_phrase(text)

    def naming(self, text: str, column: Column) -> Naming:
        if (text, column) not in self._namings:
            self._namings[text, column] = self._naming(text, column)
        return self._namings[text, column]

    def forbids(self, text: str, column: Column) -> bool:
        """Whether the user has said that the words mean another column."""
        links = links_for(text, self.context.settled.relations)
        return bool(links) and not any(_is_of(link.iri, column) for link in links)

    def said_share(self, column: Column) -> float:
        """How much of its header is anywhere in the question."""
        return len(self.said.intersection(column.header)) / max(1, len(column.header))

    def keys_in(self, row: Row) -> list[Hashable]:
        """Of the choices that may say which cells the row has."""
        if row not in self._keys:
            dates = (atom for atom in self.layout.dates_of(row) if atom.name == "overlap")
            self._keys[row] = [*row.names, *row.phrases, *map(self.layout.date_key, dates)]
        return self._keys[row]

    def cells_of(self, row: Row, chosen: Chosen) -> list[Cells]:
        """Two values of one column cannot both hold, so "A and B" is either."""
        found: list[Cells] = []
        for key in self.keys_in(row):
            if key not in chosen or chosen[key].way in ("denied", "anywhere"):
                continue
            for cells in chosen[key].cells:
                rival = next((one for one in found if _exclude(one, cells)), None)
                if rival and key in row.names and self.layout.purpose_of(row) != "exists":
                    found[found.index(rival)] = Cells(cells.column, rival.codes + cells.codes)
                else:
                    found.append(cells)
        return found

    def size_of(self, row: Row, chosen: Chosen) -> int:
        """How many records have its cells."""
        masks = [cells.mask for cells in self.cells_of(row, chosen)]
        spread = (chosen[n] for n in row.names if n in chosen and chosen[n].way == "anywhere")
        masks += [reduce(np.logical_or, (cells.mask for cells in one.cells)) for one in spread]
        return int(np.count_nonzero(reduce(np.logical_and, masks))) if masks else self.index.size

    def nearness(self, text: str, column: Column) -> float:
        """Of the words to a column's header and cells: 0 for the nearest column, and else less."""
        if not words_of(text):
            return 0.0
        if text not in self._nearness:
            meaning, compared = phrase(words_of(text)).meaning, self.columns[:_MOST_COMPARED]
            own = {one: float(meaning @ one.meaning) for one in compared}
            self._nearness[text] = {one: value - max(own.values()) for one, value in own.items()}
        return self._nearness[text].get(column, 0.0)

    def phrases_near(self, handles: Iterable[Node]) -> list[str]:
        """The words of those facts, or else of their rows."""
        facts = [self.layout.speaking_for(handle) for handle in handles]
        own = [fact.phrase for fact in facts if fact.phrase]
        rows = (self.layout.row_of[fact.handle] for fact in facts)
        return [said.text for said in own or (one for row in rows for one in row.phrases)]

    @cached_property
    def said(self) -> set[str]:
        """The table's words that the question may have."""
        texts = [self.cues.question, *(one.text for r in self.layout.rows for one in r.phrases)]
        return {form for text in texts for forms in self.forms(text).values() for form in forms}

    def _is_allowed(self, column: Column) -> bool:
        field = column.field
        return any(map(self.context.allows, (field.relation, field.numbers, field.dates)))

    def _naming(self, text: str, column: Column) -> Naming:
        forms = self.forms(text)
        if any(
            _is_of(link.iri, column) for link in links_for(text, self.context.settled.relations)
        ):
            return Naming(tuple(forms), "all", 1.0, 1.0)
        if not column.header or not forms:
            return Naming((), "none", 0.0, 0.0)
        said = tuple(word for word, own in forms.items() if not {*own}.isdisjoint(column.header))
        met = {form for word in said for form in forms[word]}.intersection(column.header)
        extent = "head" if [*forms][-1] in said else "some" if said else "none"
        extent = "all" if len(said) == len(forms) else extent
        same = max(fit(text, (name,)).same for name in column.names)
        return Naming(said, extent, len(met) / len(column.header), same)


def columns_used(chosen: Chosen) -> list[Column]:
    read = (one.column for one in chosen.values() if one.column)
    tested = (cells.column for one in chosen.values() for cells in one.cells)
    return list(dict.fromkeys([*read, *tested]))


def _exclude(one: Cells, other: Cells) -> bool:
    return one.column is other.column and {*one.codes}.isdisjoint(other.codes)


def _is_of(iri: str, column: Column) -> bool:
    return iri.endswith(f":{column.field.slug}")
