"""What frames.toml says of PropBank's senses and AMR's concepts."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

_SENSE_NUMBER = re.compile(r"-(?:\d\d|yy)$")
_ROLE_FRAME = re.compile(r"have-(?:org|rel)-role(?:-\w+)?-91")


class Concepts(Struct, frozen=True):
    now: frozenset[str]
    any_time: frozenset[str]
    pronouns: frozenset[str]
    empty_nouns: frozenset[str]
    kinds: frozenset[str]
    namings: frozenset[str]
    ages: frozenset[str]
    places: Mapping[str, int]
    signals: Mapping[str, str]
    wordings: Mapping[str, str]


class Senses(Struct, frozen=True):
    starts: frozenset[str]
    ends: frozenset[str]
    copulas: frozenset[str]
    own_time: frozenset[str]
    placed: frozenset[str]
    words: Mapping[str, str]
    amr: Concepts

    def aspect(self, lemma: str) -> str | None:
        return "start" if lemma in self.starts else "end" if lemma in self.ends else None

    def worded(self, lemma: str) -> str:
        return self.words.get(lemma, lemma)


@cache
def senses() -> Senses:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Senses)


def lemma_of(frame: str) -> str:
    """ "swear in", for swear-in-06."""
    return re.sub(r"[-_]", " ", _SENSE_NUMBER.sub("", frame))


def is_a_role(frame: str) -> bool:
    """Whether its arguments are a holder, an owner and a title."""
    return bool(_ROLE_FRAME.fullmatch(frame))
