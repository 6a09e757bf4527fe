"""A table of figures with one row for each figure, beside its row's labels and its heading.

"The highest score of all" and "on which data set is X best" are then questions about rows.
"""

from tempqa.read.tables.model import Cell, Column, Table

_MOST_FIGURES = 3_000
_MOST_LABELS = 4
HEADING, FIGURE = "Column heading", "Figure"


def unfolded(table: Table) -> Table | None:
    """None unless the table is undated, small, and mostly figures."""
    first, *others = table.columns
    figures = [column for column in others if column.kind == "number"]
    labels = [first, *(column for column in others if column.kind != "number")]
    is_small = len(figures) * len(table.lines) <= _MOST_FIGURES and len(labels) <= _MOST_LABELS
    if any(table.terms) or not is_small or len(figures) < max(2, len(labels)):
        return None
    places = [
        (row, column)
        for row in range(len(table.lines))
        for column in figures
        if column.cells[row].text
    ]
    columns = [
        Column(one.levels, one.name, one.kind, tuple(one.cells[row] for row, _ in places))
        for one in labels
    ]
    columns.append(Column((), HEADING, "text", tuple(Cell(own.name) for _, own in places)))
    depths = {len(column.levels) for column in figures}
    for level in range(max(depths) if max(depths) > 1 else 0):
        parts = tuple(Cell("".join(own.levels[level : level + 1])) for _, own in places)
        if len(set(parts)) > 1:
            columns.append(Column((), f"{HEADING} {level + 1}", "text", parts))
    columns.append(Column((), FIGURE, "number", tuple(own.cells[row] for row, own in places)))
    lines = tuple(table.lines[row] for row, _ in places)
    about = table.title, table.caption, table.description
    return Table(
        table.name, tuple(columns), lines, ((),) * len(places), *about, hidden=table.hidden
    )
