"""Reads a number from an environment variable."""

import math
import os

from tempqa.common.errors import InputError


def number(name: str, default: float, *, may_be_zero: bool = False) -> float:
    text = os.environ.get(name, "").strip()
    try:
        value = float(text or default)
    except ValueError:
        value = math.nan
    if not (0 < value < 1e7 or (may_be_zero and value == 0)):
        least = "0 or more" if may_be_zero else "above 0"
        raise InputError(f"{name} must be a number {least}, not {text[:40]!r}.")
    return value
