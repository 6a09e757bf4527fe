"""A pandas DataFrame as a table's cells."""

import datetime
import math
import sys
from typing import TYPE_CHECKING, Any

from tempqa.read.tables.limits import check_shape
from tempqa.read.tables.sources import Grid

if TYPE_CHECKING:
    from pandas import DataFrame
    from typing_extensions import TypeIs

_YEARS = range(1700, 2100)
_SIGNIFICANT = 15  # digits, beyond which a float has only noise


def is_frame(source: object) -> "TypeIs[DataFrame]":
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def grid_of(frame: "DataFrame") -> Grid:
    """Its index is a column too, unless that only numbers the rows."""
    from pandas.api.types import is_integer_dtype

    name = str(frame.attrs.get("name", "DataFrame"))
    check_shape(name, *frame.shape)
    index = frame.index
    is_numbered = is_integer_dtype(index) and not any(index.names)
    if is_numbered and len(index) and _are_years(index):
        frame, is_numbered = frame.rename_axis("Year"), False
    if not is_numbered:
        frame = frame.reset_index(allow_duplicates=True)
    header = (" ".join(map(str, x)).strip() if isinstance(x, tuple) else str(x) for x in frame)
    frame = frame.replace([math.inf, -math.inf], math.nan).apply(_as_written)
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    decimals = frozenset(_text(x) for row in values for x in row if isinstance(x, float))
    return Grid(name, (tuple(header), *(tuple(map(_text, x)) for x in values)), decimals=decimals)


def _as_written(column: Any) -> Any:
    """Widened as it is, the 0.1 of a float32 would be 0.10000000149."""
    return column.astype(str).astype(float) if column.dtype == "float32" else column


def _are_years(index: Any) -> bool:
    return bool(index.min() in _YEARS and index.max() in _YEARS)


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, float):  # a column of years has those, if one of them is missing
        from numpy import format_float_positional

        return format_float_positional(value, _SIGNIFICANT, fractional=False, trim="-")
    return "" if value is None else str(value)
