"""Which things in two KBs are the same: by a map of identifiers, or else by their names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tempqa.common.errors import InputError
from tempqa.common.files import read_text
from tempqa.common.text import content, fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.names.matching import WHOLE

_NAMESAKES = 5
_IDENTIFIER = re.compile(r"[^\s<>\"{}|^`\\]+")


class Thing(NamedTuple):
    iri: str
    label: str
    kb: KnowledgeBase


def read_id_map(path: Path) -> dict[str, set[str]]:
    """Each row lists the identifiers of one thing. Its other cells are passed over."""
    same = defaultdict(set)
    for line in read_text(path).splitlines():
        separator = next((mark for mark in "\t;|," if mark in line), None)
        cells = (cell.strip().strip("\"'<>") for cell in line.split(separator))
        ids = [cell for cell in cells if _IDENTIFIER.fullmatch(cell) and not cell.isdigit()]
        for id_ in ids if len(ids) > 1 and not line.startswith("#") else ():
            same[_key(id_)].update(ids)
    if not same:
        raise InputError(f"{path} has no row with two identifiers, such as m.02mjmr and Q76.")
    return dict(same)


class Identities:
    def __init__(self, id_map: Mapping[str, set[str]]) -> None:
        self._map = id_map

    def are_same(self, one: Thing, other: Thing) -> bool:
        keys = _key(one.iri), _key(other.iri)
        if one.iri == other.iri or keys[1] in map(_key, self._map.get(keys[0], ())):
            return True
        if all(key in self._map for key in keys) or _share_identifiers(one.kb, other.kb):
            return False
        return _plain(one.label) in _names(other) or _plain(other.label) in _names(one)

    def counterparts(self, thing: Thing, kb: KnowledgeBase) -> list[str]:
        """What in `kb` the thing may be."""
        own = [thing.iri] if thing.kb.schema.name == kb.schema.name else []
        mapped = (kb.schema.resolve(id_) for id_ in sorted(self._map.get(_key(thing.iri), ())))
        spaces = tuple(kb.schema.prefixes.values())
        if known := list(kb.lexicon.entries([*own, *(i for i in mapped if i.startswith(spaces))])):
            return known
        kb.lexicon.look_closer([thing.label])
        names = [thing.label, *_entry_names(thing)]
        found = kb.lexicon.find(names)
        hits = dict.fromkeys(h.entity for name in names for h in found[name] if h.quality >= WHOLE)
        things = (Thing(iri, label, kb) for iri, label in kb.labels(list(hits)).items())
        return [other.iri for other in things if self.are_same(thing, other)][:_NAMESAKES]


def _share_identifiers(one: KnowledgeBase, other: KnowledgeBase) -> bool:
    """Then two identifiers are two things, though they be namesakes. The sample has its own."""
    is_one_scheme = one.schema.name == other.schema.name not in ("plain", "table")
    return is_one_scheme and not (one.caveat or other.caveat)


def _key(identifier: str) -> str:
    """The same for /m/02mjmr, ns:m.02mjmr and its IRI."""
    return re.split("[/#:]", re.sub(r"^/([mg])/", r"\1.", identifier))[-1]


def _entry_names(thing: Thing) -> tuple[str, ...]:
    entry = thing.kb.lexicon.entries([thing.iri]).get(thing.iri)
    return entry.names[:10] if entry else ()


def _names(thing: Thing) -> set[tuple[str, ...]]:
    entry = thing.kb.lexicon.entries([thing.iri]).get(thing.iri)
    return set(map(_plain, (thing.label, *(entry.names if entry else ()))))


def _plain(name: str) -> tuple[str, ...]:
    return content(fold(name))
