"""The rows of a log: from delimited files, or from the numbered files of temporal-KG papers."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from tempqa.common.decoding import decoded, encoding_of
from tempqa.common.errors import InputError
from tempqa.common.files import read_bytes, read_opening
from tempqa.kb.events.columns import Cells, columns_of, is_a_log
from tempqa.read.tables.delimited import separator_of
from tempqa.read.tables.sources import is_delimited

MAX_LOG_BYTES = 1_000_000_000
_SAMPLED_BYTES, SAMPLED_ROWS = 60_000, 200
_ENTITIES, _RELATIONS = "entity2id.txt", "relation2id.txt"
_TIMES = ("time2id.txt", "ts2id.txt", "timestamp2id.txt")
_SPLITS = ("train.txt", "valid.txt", "dev.txt", "test.txt")


class Written(NamedTuple):
    """An event in its file's words."""

    line: int
    subject: str
    relation: str
    object: str
    #: A date; or a start and an end.
    dates: tuple[str, ...]


class LogFile(NamedTuple):
    name: str
    events: list[Written]
    unread_columns: tuple[str, ...] = ()


def are_logs(sources: Sequence[Path], schema: object, encoding: str | None = None) -> bool:
    if schema is not None:
        return schema == "events"
    return bool(sources) and all(is_numbered(one) or _looks_so(one, encoding) for one in sources)


def read_logs(sources: Sequence[Path], encoding: str | None = None) -> Iterator[LogFile]:
    for source in sources:
        if is_numbered(source):
            yield from _numbered(source, encoding)
        elif source.is_dir():
            raise InputError(f"{source} has no {_ENTITIES} and {_RELATIONS}. Name its files.")
        else:
            yield _delimited(source, encoding)


def is_numbered(folder: Path) -> bool:
    return folder.is_dir() and (folder / _ENTITIES).is_file() and (folder / _RELATIONS).is_file()


def _looks_so(path: Path, encoding: str | None) -> bool:
    if not (is_delimited(path) and path.is_file()):
        return False
    raw = read_opening(path, _SAMPLED_BYTES)
    text = raw.decode(encoding or encoding_of(raw) or "ascii", "ignore").removeprefix("\ufeff")
    whole_lines = text.rpartition("\n")[0] if len(raw) == _SAMPLED_BYTES else text
    try:
        return is_a_log([cells for _, cells in islice(_rows(path, whole_lines), SAMPLED_ROWS)])
    except InputError:  # the reader of tables has the better message
        return False


def _read(path: Path, encoding: str | None) -> Iterator[tuple[int, Cells]]:
    return _rows(path, decoded(read_bytes(path, MAX_LOG_BYTES), str(path), encoding).text)


def _rows(path: Path, text: str) -> Iterator[tuple[int, Cells]]:
    """Those that are not empty, with their numbers. Between tabs, a name may hold a bare quote."""
    lines = io.StringIO(text, newline=None)
    try:
        separator = separator_of(text[:_SAMPLED_BYTES].replace("\r", "\n"))
        quote = None if separator == "\t" else '"'
        reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
        for row in reader:
            cells = [_unquoted(cell) if '"' in cell else cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as rows of cells: {error}.") from None


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _delimited(path: Path, encoding: str | None) -> LogFile:
    rows = _read(path, encoding)
    top = list(islice(rows, SAMPLED_ROWS))
    if not (columns := columns_of([cells for _, cells in top])):
        raise InputError(
            f"{path} is not a log of events. That has a subject, a relation, an object and a date "
            "(or a start and an end), in that order or under those headers."
        )
    header = top[columns.skipped - 1][1] if columns.skipped else None
    width = max(*columns[:3], *columns.dates) + 1
    events = []
    for line, cells in chain(top[columns.skipped :], rows):
        if cells == header:
            continue
        if len(cells) < width:
            cells = [*cells, *[""] * width]
        elif not columns.others and any(cells[width:]):
            raise InputError(f"{path}: row {line} has more than {width} cells.")
        parts = cells[columns.subject], cells[columns.relation], cells[columns.object]
        if not all(parts):
            raise InputError(
                f"{path}: row {line} lacks its subject, its relation or its object. To read the "
                "file as an ordinary table, give --schema table."
            )
        events.append(Written(line, *parts, tuple(cells[at] for at in columns.dates)))
    return LogFile(path.name, events, columns.others)


def _numbered(folder: Path, encoding: str | None) -> Iterator[LogFile]:
    def names_in(name: str) -> dict[str, str]:
        """By their numbers. A first line may only count them."""
        lines = decoded(read_bytes(folder / name), name, encoding).text.split("\n")
        rows = (line.split("\t") if "\t" in line else line.rsplit(maxsplit=1) for line in lines)
        return {row[1].strip(): row[0].strip() for row in rows if len(row) > 1}

    entities, relations = names_in(_ENTITIES), names_in(_RELATIONS)
    times = next((names_in(name) for name in _TIMES if (folder / name).is_file()), {})
    if not (splits := [folder / name for name in _SPLITS if (folder / name).is_file()]):
        raise InputError(f"{folder} has no events: none of {', '.join(_SPLITS)}.")
    for path in splits:
        lines = decoded(read_bytes(path, MAX_LOG_BYTES), str(path), encoding).text.split("\n")
        rows = [(n, cells) for n, line in enumerate(lines, 1) if len(cells := line.split()) > 1]
        # Some sets pad each row with a 0 or a -1.
        width = 4 if all(cells[4:] in ([], ["0"], ["-1"]) for _, cells in rows) else 5
        if not times and any(cells[3:4] == ["0"] for _, cells in rows):
            raise InputError(
                f"{path} counts time in steps from 0. Put their dates in {_TIMES[0]}, as lines of "
                "a date, a tab and a step."
            )
        events = []
        for line, cells in rows:
            try:
                parts = entities[cells[0]], relations[cells[1]], entities[cells[2]]
                dates = tuple(times[cell] if times else cell for cell in cells[3:width]) or ("",)
            except LookupError:
                raise InputError(f"{path}: row {line} has a number that nothing names.") from None
            events.append(Written(line, *parts, dates))
        yield LogFile(path.name, events)
