"""One question, with all that came with it."""

import datetime
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from tempqa.common.errors import InputError


class Request(Struct, frozen=True):
    """The arguments of `Pipeline.ask`."""

    question: str
    as_of: str | datetime.date | None = None
    given: Mapping[str, Any] = {}
    entities: Mapping[str, str] = {}
    relations: Mapping[str, str] = {}
    explain: bool | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.question, str):
            raise InputError(f"A question is a text, not {str(self.question)[:40]!r}.")
        if not all(isinstance(own, Mapping) for own in (self.entities, self.relations)):
            raise InputError('A correction maps words to an identifier: {"washington": "wd:Q61"}.')

    @property
    def is_explained(self) -> bool:
        return "ipykernel" in sys.modules if self.explain is None else self.explain

    @property
    def from_outside(self) -> dict[str, Any]:
        """By stage, what tempqa did not find by itself."""
        corrected = {"entities": self.entities, "relations": self.relations}
        return {stage: dict(own) for stage, own in corrected.items() if own} | dict(self.given)


def corrections(texts: Iterable[str]) -> dict[str, str]:
    """From WORDS=TARGET, as the command line and a URL have them. The last for some words wins."""
    pairs = [text.partition("=") for text in texts]
    for words, sign, target in pairs:
        if not (words.strip() and target.strip()):
            raise InputError(
                f"The correction {(words + sign + target)[:80]!r} is not written as "
                'WORDS=TARGET, such as "washington=Q61".'
            )
    return {words.strip(): target.strip() for words, _, target in pairs}
