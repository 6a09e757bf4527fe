"""The formats of a file of weights. For what a file lacks, the shipped weights serve."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.common.files import read_text

#: Of a file for documents; and of one for a KB or tables, from before there was a decision.
FIRST_FORMAT = 1
DECISION_FORMAT = 2
SHIPPED_PASSAGES = Path(__file__).parent / "passages.json"


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    """Whatever goes wrong in taking its JSON apart is the file's fault."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged, or is not a file that `tempqa train` wrote: {error!r:.200}. "
            "Train again, or use the shipped weights."
        ) from None


def has_a_decision(table: Mapping[str, Any]) -> bool:
    is_known = table.get("format", DECISION_FORMAT) == DECISION_FORMAT
    return is_known and "none" in table.get("model", ())


def is_weights_file(path: Path) -> bool:
    with suppress(InputError, ValueError, RecursionError, AttributeError, TypeError):
        if has_a_decision(table := json.loads(read_text(path, "utf-8"))):
            return True
        keys = table.keys()
        parts = ({"model", "wordings"}, {"tables"}, {"passages"})
        return "format" in keys and any(part <= keys for part in parts)
    return False
