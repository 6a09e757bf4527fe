"""A table's rows as arrays. They are to its triples what an index is to a database."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tempqa.read.tables.model import Term
from tempqa.temporal import Day

#: One truth for each record.
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Places = NDArray[np.intp]


class Coded(NamedTuple):
    """A column of things."""

    things: Sequence[str]
    code_of: dict[str, int]
    #: For each record, its thing's place in `things`; -1 if the cell is empty.
    codes: Places

    def having(self, codes: Sequence[int]) -> Mask:
        if len(codes) == 1:
            return np.equal(self.codes, codes[0])
        is_wanted = np.zeros(len(self.things) + 1, bool)
        is_wanted[np.asarray(codes, np.intp)] = True
        return is_wanted[self.codes]


class Days(NamedTuple):
    """Dates as their first and last days, each as `day_number` has it. NaN is no date."""

    first: Floats
    last: Floats


class Timed(NamedTuple):
    """A column of times."""

    terms: Sequence[Term]
    #: For each record, its place in `terms`; -1 if it has none.
    codes: Places
    #: Of each of `terms`, and then of none.
    starts: Days
    ends: Days
    #: It is known to be over but not since when, or is dated more coarsely than by the year.
    is_vague: Mask


class RowArrays(Protocol):
    size: int

    def iri(self, record: int) -> str: ...

    def record_of(self, iri: str) -> int | None: ...

    def arms(self, relation: str) -> tuple[str | None, str] | None:
        """The columns of such a fact's subject, unless that is the row, and of its value."""
        ...

    def things(self, column: str) -> Coded | None: ...

    def numbers(self, column: str) -> Floats | None:
        """NaN is none."""
        ...

    def amounts(self, column: str, records: Places) -> Sequence[Decimal]:
        """Exactly, for records that have one."""
        ...

    def times(self, column: str | None) -> Timed | None:
        """With no column, the rows' own."""
        ...

    def with_word(self, column: str, relation: str, word: str) -> Sequence[int] | None:
        """The codes of the cells that have it. None if the relation is not that of words."""
        ...


def day_number(day: Day) -> int:
    return day.year * 10_000 + day.month * 100 + day.day
