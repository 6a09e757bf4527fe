"""One `replace` for both kinds of record, as `copy.replace` is from Python 3.13 on.

Most of what every question needs is a `msgspec.Struct`, which is quick to define and to make. The
rest, and all that is public, is a dataclass.
"""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # mypy checks its fields, for a Struct too
else:

    def replace(record, /, **changes):
        copy = structs.replace if isinstance(record, Struct) else dataclasses.replace
        return copy(record, **changes)
