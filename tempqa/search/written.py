"""The readings of a question whose λ or AMR comes from outside."""

from collections.abc import Sequence

from tempqa.errors import InputError
from tempqa.logic import check, parse
from tempqa.result import Steps
from tempqa.supplied import Supplied
from tempqa.understand import Reading
from tempqa.understand.foreign import in_own_frames

_NEXT_BEST = 0.3  # the cost of each step down a list of supplied λs


def supplied_readings(supplied: Supplied) -> list[Reading] | None:
    if "lambda" not in supplied.given and (graphs := supplied.texts("amr", Steps())):
        from tempqa.understand.amr import read_amr  # penman is slow to import

        return read_amr(graphs[0])
    texts = supplied.texts("lambda", Steps())
    return parsed(texts) if texts else None


def written_beside(supplied: Supplied) -> list[Reading]:
    """With a KB-specific λ given, the other is only for show, and a fault in it costs nothing."""
    try:
        texts = supplied.texts("lambda", Steps()) if "lambda" in supplied.given else None
        return [Reading(one := parse(text), 0.0, one) for text in texts or ()]
    except InputError:
        return []


def parsed(texts: Sequence[str]) -> list[Reading]:
    """Raises InputError only if every one is malformed."""
    readings, faults = [], []
    for place, text in enumerate(texts):
        try:
            check(one := parse(text))
            readings.append(Reading(in_own_frames(one), _NEXT_BEST * place, one))
        except InputError as fault:
            faults.append(fault)
    if faults and not readings:
        raise faults[0]
    return readings
