"""The local lexicon: a SQLite full-text index, searched exactly, by word, then fuzzily."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice, product
from pathlib import Path
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tempqa.common.errors import KBError
from tempqa.common.text import content, fold
from tempqa.kb.lexicon import Entry, Hit
from tempqa.kb.names import matching
from tempqa.kb.names.tables import build_tables, entity_key, relation_key
from tempqa.kb.schema import ALIAS, USUAL, Naming

_HITS = 24
_NAMES_READ = 80  # for a phrase, most popular first
_RESPELLINGS = 24
_CACHED_ENTRIES = 100_000
_CACHED_PHRASES = 2_000
_LONGEST = 30  # words of a phrase whose beginnings are looked up first
_RARE = 3  # a word in fewer names than this may itself be a slip
_MAY_SLIP, _LONG, _TWO_SLIPS = 4, 7, 10  # letters
_IN = "IN (SELECT value FROM json_each(?))"
_COLUMNS = "iri, text, rank, popularity"
_IF_A_WORD = 0.1  # a word that some name has is less likely to be a slip

_NameRow = tuple[str, str, int, float]


class NameIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._entries: dict[str, Entry | None] = {}
        self._relations = lru_cache(maxsize=5_000)(self._find_relations)
        # A question's readings, and its stages, look the same phrases up many times over.
        self._hits = lru_cache(_CACHED_PHRASES)(self._find_hits)
        self._named_exactly = lru_cache(_CACHED_PHRASES)(self._find_exactly)
        self._named_with = lru_cache(_CACHED_PHRASES)(self._find_with)
        self._spellings = lru_cache(maxsize=20_000)(self._find_spellings)

    @classmethod
    def read(cls, path: Path) -> "NameIndex":
        try:
            address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            return cls(sqlite3.connect(address, uri=True, check_same_thread=False))
        except sqlite3.Error as error:
            raise KBError(f"The name index {path} cannot be opened: {error}") from error

    @classmethod
    def of(cls, namings: Iterable[Naming], links: Iterable[tuple[str, int]]) -> "NameIndex":
        """An index in memory. `links` say how much each entity is referred to."""
        database = sqlite3.connect(":memory:", check_same_thread=False)
        build_tables(database, namings, links)
        return cls(database)

    def find(
        self, phrases: Collection[str], among: Collection[str] | None = None
    ) -> dict[str, list[Hit]]:
        if among is None:
            return {phrase: list(self._hits(fold(phrase))) for phrase in phrases}
        forms = {phrase: self._forms_among(fold(phrase)) for phrase in phrases}
        sought = {form for own in forms.values() if own for form in own[0]}
        by_word = defaultdict(list)
        for iri, (_, names, popularity) in self.entries(among if sought else ()).items():
            for rank, name in enumerate(names):
                for word in sought.intersection((*(own := fold(name)), matching.acronym(own))):
                    by_word[word].append((iri, name, ALIAS if rank else 0, popularity))
        return {
            phrase: _best_hits(fold(phrase), own, (r for f in own[0] for r in by_word[f]))
            if own
            else []
            for phrase, own in forms.items()
        }

    def whole_names(self, phrases: Collection[str]) -> set[str]:
        def is_whole(words: tuple[str, ...]) -> bool:
            names = (fold(text) for _, text, _, _ in self._named_exactly(content(words)))
            return any(self._same_words(words, name) for name in names)

        return {phrase for phrase in phrases if is_whole(fold(phrase))}

    def look_closer(self, phrases: Sequence[str]) -> None:
        """`find` searches every name as it is."""

    def entries(self, iris: Collection[str]) -> dict[str, Entry]:
        if len(self._entries) > _CACHED_ENTRIES:
            self._entries = {}
        known = self._entries
        if missing := [iri for iri in iris if iri not in known]:
            rows = defaultdict(list)
            for row in sorted(self._names_of(missing), key=lambda row: row[2]):
                rows[row[0]].append(row)
            for iri in missing:
                names = tuple(text for _, text, _, _ in rows[iri])
                label = next((text for _, text, rank, _ in rows[iri] if rank != USUAL), None)
                known[iri] = Entry(label, names, rows[iri][0][3]) if label is not None else None
        return {iri: entry for iri in iris if (entry := known[iri])}

    def relations(self, phrases: Collection[str]) -> list[str]:
        return list(self._relations(tuple(phrases)))

    def size(self) -> tuple[int, int]:
        """How many things have a name, and how many names they have."""
        sql = "SELECT count(DISTINCT iri), count(*) FROM names WHERE key NOT LIKE ':%'"
        ((things, names),) = self._query(sql)
        return things, names

    def _find_relations(self, phrases: tuple[str, ...]) -> list[str]:
        keys = json.dumps([relation_key(phrase) for phrase in phrases])
        sql = f"SELECT iri FROM names WHERE key {_IN} GROUP BY iri ORDER BY min(rank), length(iri)"
        return [iri for (iri,) in self._query(sql, keys)]

    def _same_words(self, words: tuple[str, ...], name: tuple[str, ...]) -> bool:
        words, name = map(matching.without_article, (words, name))
        if len(words) != len(name):
            return False
        changed = [(word, other) for word, other in zip(words, name, strict=True) if word != other]
        allowed = int(len(words) > 1)
        return len(changed) <= allowed and all(b in self._spellings(a) for a, b in changed)

    def _names_of(self, iris: Collection[str]) -> list[_NameRow]:
        return self._query(f"SELECT {_COLUMNS} FROM names WHERE iri {_IN}", json.dumps(list(iris)))

    def _forms(self, words: tuple[str, ...]) -> list[dict[str, float]]:
        """The spellings of each word. Nothing, if one of them is in no name."""
        spellings = list(map(self._spellings, words))
        return spellings if all(spellings) else []

    def _forms_among(self, words: tuple[str, ...]) -> list[dict[str, float]]:
        # A word that is in no name may be the initials of one.
        return self._forms(content(words)) or ([{words[0]: 1.0}] if len(words) == 1 else [])

    def _find_hits(self, words: tuple[str, ...]) -> list[Hit]:
        own = content(words)
        if not (rows := self._named_with(own)):
            return []
        return _best_hits(words, self._forms(own), self._named_exactly(own) + rows)

    def _find_exactly(self, words: tuple[str, ...]) -> list[_NameRow]:
        if not (spellings := self._forms(words)):
            return []
        keys = [entity_key(respelled) for respelled in islice(product(*spellings), _RESPELLINGS)]
        sql = f"SELECT {_COLUMNS} FROM names WHERE key {_IN} ORDER BY id LIMIT {_NAMES_READ}"
        return self._query(sql, json.dumps(keys))

    def _find_with(self, words: tuple[str, ...]) -> list[_NameRow]:
        # If no name has all of a phrase's words, none has those of a longer one.
        is_hopeless = 2 < len(words) < _LONGEST and not self._named_with(words[:-1])
        if is_hopeless or not (spellings := self._forms(words)):
            return []
        # Folded words hold only letters and digits, so quoting them is enough.
        groups = (" OR ".join(f'"{form}"' for form in forms) for forms in spellings)
        matches = f"SELECT rowid FROM search WHERE search MATCH ? LIMIT {_NAMES_READ}"
        sql = f"SELECT {_COLUMNS} FROM names WHERE id IN ({matches})"
        return self._query(sql, " AND ".join(f"({group})" for group in groups))

    def _find_spellings(self, word: str) -> dict[str, float]:
        """The forms of `word` that occur in some name, best first."""
        forms = matching.variants(word)
        sql = f"SELECT word, names FROM words WHERE word {_IN}"
        counts = dict(self._query(sql, json.dumps(list(forms))))
        found = {form: forms[form] for form in counts}
        shortest = _MAY_SLIP + 1 if counts else _MAY_SLIP
        if sum(counts.values()) < _RARE and len(word) >= shortest and word.isalpha():
            fit = matching.TYPO - (_IF_A_WORD if counts else 0)
            found = {near: fit**edits for near, edits in self._near_misses(word)} | found
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def _near_misses(self, word: str) -> list[tuple[str, int]]:
        # One slip leaves either the first letters or the last as they were.
        sql = """SELECT word, names FROM words
                 WHERE word BETWEEN ?1 AND ?1 || '~' AND size BETWEEN ?4 AND ?5
                 UNION SELECT word, names FROM words
                 WHERE tail = ?2 AND size BETWEEN ?4 AND ?5 AND word LIKE '%' || ?3
                 ORDER BY names DESC, word"""
        edits, kept = 2 if len(word) >= _TWO_SLIPS else 1, 3 if len(word) >= _LONG else 2
        sizes = len(word) - edits, len(word) + edits
        rows = self._query(sql, word[:kept], word[-2:], word[-kept:], *sizes)
        near = process.extract(
            word, [other for other, _ in rows], scorer=OSA.distance, score_cutoff=edits, limit=5
        )
        return [(other, int(distance)) for other, distance, _ in near if distance]

    def _query(self, sql: str, *parameters: str | int) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise KBError(f"The name index is damaged ({error}). Load the KB again.") from error


def _best_hits(
    words: tuple[str, ...], spellings: list[dict[str, float]], rows: Iterable[_NameRow]
) -> list[Hit]:
    best: dict[str, tuple[float, float, str]] = {}
    for iri, text, rank, popularity in dict.fromkeys(rows):
        quality = matching.quality(words, spellings, fold(text))
        quality -= matching.AS_AN_ALIAS if rank >= ALIAS else 0
        if quality > (best[iri][0] if iri in best else 0):
            best[iri] = quality, popularity, text
    hits = (
        Hit(iri, quality, popularity, matching.is_cut_short(spellings, name), name[0] == "the")
        for iri, (quality, popularity, text) in best.items()
        if (name := fold(text))
    )
    return sorted(hits, key=lambda hit: (-hit.merit, hit.entity))[:_HITS]
