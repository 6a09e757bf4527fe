"""Reads the relations that similarity is trained on: see `training/relations/README.md`."""

import json
import re
from pathlib import Path

import msgspec

from tempqa.common.errors import InputError
from tempqa.common.text import content, stem
from tempqa.encoder.phrases import Words, words_of
from tempqa.encoder.pieces import pieces

_LISTS = "shared.txt"
_VERBS = "verbs.txt"
_FIELDS = 4
_PROPERTY = re.compile(r"(P\d+) ")
_ASKED_DATATYPES = ("WikibaseItem", "Quantity", "Time")
_MOST_ALIASES = 7


class Relation(msgspec.Struct, frozen=True):
    """A relation, column, class or post. Its names may hold slots, such as "{place}"."""

    names: tuple[str, ...]
    wikidata_names: tuple[str, ...] = ()
    forward: tuple[str, ...] = ()
    backward: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()

    @property
    def wordings(self) -> tuple[str, ...]:
        """Every fair way to ask for it, its own names among them."""
        plain_names = (name for name in self.names if "{" not in name)
        return tuple(dict.fromkeys([*self.forward, *self.backward, *plain_names]))


class Sources(msgspec.Struct, frozen=True):
    written: list[Relation]
    properties: list[Relation]
    lists: dict[str, tuple[str, ...]]
    irregular: dict[str, list[str]]


def read_sources(folder: Path, properties_file: Path) -> Sources:
    """The relations written in `folder`, and those of Wikidata's properties that they leave out."""
    for needed in (folder / _LISTS, folder / _VERBS, properties_file):
        if not needed.is_file():
            raise InputError(f"There is no file {needed}.")
    lists: dict[str, tuple[str, ...]] = {}
    for line in _lines(folder / _LISTS):
        name, _, members = line.partition(" = ")
        lists[name] = _items(members, lists)
    verbs = [line.split() for line in _lines(folder / _VERBS)]
    properties = {
        entry["id"]: tuple(name for name in (entry["label"], *entry["aliases"]) if words_of(name))
        for entry in json.loads(properties_file.read_bytes())
        if entry["datatype"] in _ASKED_DATATYPES and entry["label"]
    }
    files = sorted(path for path in folder.glob("*.txt") if path.name not in (_LISTS, _VERBS))
    lines = [line for path in files for line in _lines(path)]
    covered = {found[1] for line in lines if (found := _PROPERTY.match(line))}
    return Sources(
        written=[_relation(line, lists, properties) for line in lines],
        properties=[
            Relation(names[: 1 + _MOST_ALIASES])
            for identifier, names in properties.items()
            if identifier not in covered and len(names) > 1
        ],
        lists=lists,
        irregular={past: others for past, *others in verbs},
    )


def inflections(wording: str, irregular: dict[str, list[str]]) -> list[Words]:
    """The wording, then its other tenses if it starts with a past verb, or else its plural."""
    words = words_of(wording)
    first, rest = words[0], words[1:]
    if first in irregular:
        return [words, *((form, *rest) for form in irregular[first])]
    if first.endswith("ed"):
        roots = (first[:-1], first[:-2], first[:-3], first[:-3] + "y")
        forms = [root + ending for root in roots for ending in ("", "s", "ing")]
        known = [form for form in dict.fromkeys(forms) if _is_form_of(form, first)]
        return [words, *((form, *rest) for form in known)]
    if content(words) != words:
        return [words]
    last = words[-1]
    plurals = (last + ("es" if last.endswith(("s", "x", "h")) else "s"), last[:-1] + "ies")
    return [words, *((*words[:-1], form) for form in plurals if _is_form_of(form, last))]


def _is_form_of(form: str, word: str) -> bool:
    """The vocabulary of pieces stands in for a dictionary."""
    return stem(form) == stem(word) and len(pieces().ids(form)) == 1


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def _items(text: str, lists: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    items: list[str] = []
    for item in (part.strip() for part in text.split(",")):
        if item.startswith("@") and item not in lists:
            raise InputError(f"{_LISTS} has no list {item}.")
        if item:
            items.extend(lists[item] if item.startswith("@") else [item])
    return tuple(dict.fromkeys(items))


def _relation(
    line: str, lists: dict[str, tuple[str, ...]], properties: dict[str, tuple[str, ...]]
) -> Relation:
    found = _PROPERTY.match(line)
    fields = line[found.end() if found else 0 :].split("|")
    if len(fields) != _FIELDS:
        raise InputError(f"A relation has {_FIELDS} fields between bars, unlike {line[:60]!r}.")
    names, forward, backward, misses = (_items(field, lists) for field in fields)
    wikidata_names = properties.get(found[1], ()) if found else ()
    return Relation(names, wikidata_names, forward, backward, misses)
