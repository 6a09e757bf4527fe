"""How large a table may be. A larger one is refused before it can fill the memory."""

from pathlib import Path

from tempqa.common.errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_UNZIPPED_BYTES = 200_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_CELL_LETTERS = 131_072  # as for the csv module
MAX_TABLES = 100  # on one sheet


def check_file(path: Path) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")


def check_shape(name: str, rows: int, columns: int) -> None:
    """Short rows are padded, so the cells that count are those of the whole rectangle."""
    if rows > MAX_ROWS:
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells.")
