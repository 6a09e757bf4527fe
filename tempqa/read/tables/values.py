"""Reads the columns that hold no dates: which are numbers, and what their commas mean."""

from collections import Counter

from tempqa.common.errors import InputError
from tempqa.read.tables.cleaning import quoted
from tempqa.read.tables.layout import TextColumn
from tempqa.read.tables.model import Cell, Column
from tempqa.read.tables.numbers import Figure, figure_in
from tempqa.read.tables.sources import Grid, TableOptions

#: A column's figures, by the text of their cells.
_Figures = dict[str, Figure]
_MARKS = {"point": ".", "comma": ","}
_MOST_LOSSES = 0.4  # of a column's figures


def numbers_and_texts(
    columns: list[TextColumn], grid: Grid, options: TableOptions
) -> tuple[dict[str, Column], list[str]]:
    """The columns by name, and warnings."""
    figures = {
        column.name: {text: f for text in dict.fromkeys(column.texts) if (f := figure_in(text))}
        for column in columns
    }
    for found in figures.values():
        found |= {text: found[text]._replace(mark=".") for text in found if text in grid.decimals}
    numeric = {column.name for column in columns if _is_numeric(column, figures[column.name])}
    shown = {name: _mark_shown_by(found) for name, found in figures.items()}
    elsewhere = {shown[name] for name in numeric} - {"", "?"}
    read, warnings = {}, []
    for column in columns:
        name = column.name
        if options.decimal:
            mark = _MARKS[options.decimal]
        elif shown[name] in _MARKS.values():
            mark = shown[name]
            if name in numeric:
                warnings += _mixed_marks(name, figures[name], mark)
        elif len(elsewhere) == 1 and grid.separator:  # a workbook's numbers all have a point
            (mark,) = elsewhere
        elif shown[name] and name in numeric and grid.separator == ";":
            # Semicolons hint at a decimal comma, but too faintly for a factor of a thousand.
            raise _ambiguity(f"{grid.name}, column {name!r}", figures[name])
        else:
            mark = "."
        read[name] = _column(column, figures[name], mark, name in numeric)
    return read, warnings


def _is_numeric(column: TextColumn, figures: _Figures) -> bool:
    plain = {text for text, figure in figures.items() if figure.is_whole_cell}
    return 2 * sum(map(plain.__contains__, column.texts)) > sum(map(bool, column.texts))


def _mark_shown_by(figures: _Figures) -> str:
    """The decimal mark of most figures that show one. "?" if it matters, and none does."""
    marks = Counter(figure.mark for figure in figures.values() if figure.is_whole_cell)
    if marks["."] or marks[","]:
        return max(".,", key=marks.__getitem__)
    return "?" if marks["?"] else ""


def _mixed_marks(name: str, figures: _Figures, mark: str) -> list[str]:
    examples = {figure.mark: text for text, figure in figures.items() if figure.is_whole_cell}
    if not examples.keys() >= {".", ",", "?"}:
        return []
    text = examples["?"]
    return [
        f"{name!r} has both decimal points and decimal commas, and {quoted(text)} was read as "
        f"{figures[text].value(mark)}. --decimal point or --decimal comma settles it."
    ]


def _ambiguity(where: str, figures: _Figures) -> InputError:
    text, figure = next(item for item in figures.items() if item[1].mark == "?")
    return InputError(
        f"{where}: {quoted(text)} may be {figure.value('.')} or {figure.value(',')}, and the "
        "other numbers do not settle which. Say --decimal point or --decimal comma."
    )


def _column(column: TextColumn, figures: _Figures, mark: str, is_numeric: bool) -> Column:
    numbers = {text: figure.value(mark) for text, figure in figures.items()}
    losses = _losses(figures) if is_numeric else []
    numbers |= {text: -numbers[text] for text in losses}
    shared = {text: Cell(text, numbers.get(text)) for text in set(column.texts)}
    cells = tuple(map(shared.__getitem__, column.texts))
    if not is_numeric:
        return Column(column.levels, column.name, "text", cells, reading="text")
    reading = "numbers"
    if mark == "," and any(figure.mark for figure in figures.values()):
        reading += ", decimal comma"
    if losses:
        reading += ", negative in brackets"
    return Column(column.levels, column.name, "number", cells, reading=reading)


def _losses(figures: _Figures) -> list[str]:
    """Accountants bracket a loss. Scientists bracket an error, but under every value."""
    bracketed = [text for text, figure in figures.items() if figure.is_bracketed]
    if len(bracketed) > _MOST_LOSSES * len(figures) or any(f.is_negative for f in figures.values()):
        return []
    return [text for text in bracketed if figures[text].value(".")]
