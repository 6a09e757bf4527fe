"""A first glance at cells, which is enough to tell a header from the rows under it."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from tempqa.read.tables.cleaning import value_of
from tempqa.read.tables.numbers import figure_in
from tempqa.read.tables.ranges import Style, is_open, is_unknown, stretches

Shape = Literal["", "text", "date", "integer", "decimal", "percentage"]
NUMERIC: tuple[Shape, ...] = ("integer", "decimal", "percentage")
_Item = TypeVar("_Item")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [text for text in self.cells if text]


def shape_of(text: str) -> Shape:
    if not value_of(text) or is_open(text) or is_unknown(text):
        return ""
    if not (text.isdigit() and not "1000" <= text <= "2100") and (
        stretches(text, Style()) or stretches(text, Style(is_month_first=True, has_seasons=False))
    ):
        return "date"
    if not (figure := figure_in(text)) or not figure.is_whole_cell:
        return "text"
    return "percentage" if "%" in text else "decimal" if figure.mark else "integer"


def column_shapes(rows: Sequence[Row]) -> list[Shape]:
    """The commonest shape in each column."""
    shapes: list[Shape] = []
    for texts in zip(*(row.cells for row in sample(rows, 30)), strict=True):
        counts = Counter(filter(None, map(shape_of, texts)))
        shapes.append(counts.most_common(1)[0][0] if counts else "")
    return shapes


def sample(items: Sequence[_Item], size: int) -> Sequence[_Item]:
    """About `size` items, from all over."""
    return items[:: max(1, len(items) // size)]
