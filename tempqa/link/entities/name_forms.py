"""A name as people write it, and the forms in which a KB may have it."""

import re
import tomllib
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from tempqa.common.text import content, fold, word_set

_CUSTOMS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_HONORIFICS, _PARTICLES = word_set(_CUSTOMS["honorifics"]), word_set(_CUSTOMS["particles"])
_STYLE = re.compile(rf"\ (?:{_CUSTOMS['styles']})$", re.VERBOSE)
_INSERTED = re.compile(r'["“][^"”]*["”]|\([^)]*\)')
_MOST_WORDS = 9
#: What a name loses without its trimmings, its middle names, its first word, or more.
_TRIMMINGS, _MIDDLE, _FIRST, _MUCH = 0.5, 1.0, 1.5, 2.0


class Form(NamedTuple):
    phrase: str
    #: How much of the name it loses.
    loss: float
    #: Whether it is how a person's name is shortened, or a thing's; None, if either.
    is_personal: bool | None = None


def unstyled(name: str) -> str:
    """Folded, and without "Sir", "Jr." or "1st Earl of Leeds"."""
    words = dropwhile(_HONORIFICS.__contains__, fold(name))
    return _STYLE.sub("", " ".join(words))


def unabbreviated(name: str) -> str:
    return " ".join(_CUSTOMS["abbreviations"].get(word, word) for word in fold(name))


def other_forms(phrase: str) -> list[Form]:
    """Those that lose least come first."""
    first: dict[str, Form] = {}
    for form in sorted(_forms(phrase), key=lambda form: form.loss):
        first.setdefault(form.phrase, form)
    return [form for form in first.values() if form.phrase not in ("", " ".join(fold(phrase)))]


def _forms(phrase: str) -> Iterator[Form]:
    yield Form(unabbreviated(phrase), 0.0)
    yield Form(" ".join(fold(phrase.replace("-", ""))), 0.0)
    plain = _INSERTED.sub(" ", phrase).partition(",")[0]
    yield Form(" ".join(fold(plain)), _TRIMMINGS)
    yield Form(unstyled(plain), _TRIMMINGS)
    if not 3 <= len(words := content(tuple(unstyled(plain).split()))) <= _MOST_WORDS:
        return
    *given, surname = words
    if len(given) > 2 and given[-1] in _PARTICLES:
        surname = f"{given.pop()} {surname}"
    yield Form(f"{given[0]} {surname}", _MIDDLE, True)
    yield Form(f"{given[0]} {given[-1]} {surname}", _FIRST if len(given) > 3 else _TRIMMINGS, True)
    yield Form(" ".join(words[1:]), _FIRST)
    yield Form(" ".join(words[:-1]), _MUCH, False)
    for name in given[1:]:
        yield Form(f"{name} {surname}", _MUCH, True)
