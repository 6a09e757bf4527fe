"""Builds the tables that `NameIndex` searches. They are part of a store's format."""

import math
import sqlite3
from collections.abc import Iterable
from functools import cache

from tempqa.common.batching import read_ahead
from tempqa.common.text import content, fold, stems
from tempqa.kb.engine import Engine, runner
from tempqa.kb.schema import Naming, Schema

LINKS_PER_SITELINK = 5
_MOST_LINKS = 3_000  # at which popularity reaches 1

# Names are numbered by falling popularity, so a search that stops early has the best-known ones.
# FTS5 takes them in that order too: it writes a new segment whenever the ids step back.
_BUILD = """
CREATE TEMP TABLE fame AS SELECT iri, sum(links) AS links FROM links GROUP BY iri;
CREATE UNIQUE INDEX temp.fame_by_iri ON fame (iri);
CREATE TABLE names (
    id INTEGER PRIMARY KEY, iri TEXT, text TEXT, rank INTEGER, key TEXT, popularity REAL
);
INSERT INTO names (iri, text, rank, key, popularity)
    SELECT iri, text, rank, key, popularity(links) FROM namings LEFT JOIN fame USING (iri)
    ORDER BY links DESC, iri, rank, text;
CREATE INDEX names_by_iri ON names (iri);
CREATE INDEX names_by_key ON names (key);

CREATE VIRTUAL TABLE search USING fts5 (key, content='', detail=none, tokenize=ascii);
INSERT INTO search (rowid, key) SELECT id, key FROM names WHERE key NOT LIKE ':%' ORDER BY id;
INSERT INTO search (search) VALUES ('optimize');

CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab (main, search, row);
CREATE TABLE words (
    word TEXT PRIMARY KEY, names INTEGER, tail TEXT, size INTEGER
) WITHOUT ROWID;
INSERT INTO words
    SELECT term, doc, substr(term, -2), length(term) FROM vocabulary;
CREATE INDEX words_by_tail ON words (tail, size, names);

DROP TABLE namings;
DROP TABLE links;
DROP TABLE fame;
"""


def entity_key(words: Iterable[str]) -> str:
    """The same for any order of the words, so that "US president" is "President of the US"."""
    return " ".join(sorted(words))


def relation_key(name: str) -> str:
    return ":" + " ".join(sorted(stems(name)))


def index_names(database: sqlite3.Connection, engine: Engine, schema: Schema) -> int:
    run = runner(engine, schema.prefixes)
    return build_tables(database, schema.namings(run), schema.prominence(run))


def build_tables(
    database: sqlite3.Connection, namings: Iterable[Naming], links: Iterable[tuple[str, int]]
) -> int:
    """Fill an empty database, and return the number of names in it."""
    database.create_function("popularity", 1, cache(popularity), deterministic=True)
    database.executescript(
        """PRAGMA journal_mode = OFF;
        PRAGMA cache_size = -40000;
        PRAGMA threads = 2;
        CREATE TEMP TABLE namings (iri TEXT, text TEXT, rank INTEGER, key TEXT);
        CREATE TEMP TABLE links (iri TEXT, links INTEGER);"""
    )
    # Links come first: a store is being compacted meanwhile, and until then its texts read slowly.
    database.executemany("INSERT INTO links VALUES (?, ?)", read_ahead(links))
    rows = ((naming.iri, naming.text, naming.rank, _key(naming)) for naming in read_ahead(namings))
    inserted = database.executemany("INSERT INTO namings VALUES (?, ?, ?, ?)", read_ahead(rows))
    database.executescript(_BUILD)
    return inserted.rowcount


def _key(naming: Naming) -> str:
    if naming.is_relation:
        return relation_key(naming.text)
    return entity_key(content.__wrapped__(fold.__wrapped__(naming.text)))  # past their caches


def popularity(links: int | None) -> float:
    return round(min(1.0, math.log1p(links or 0) / math.log1p(_MOST_LINKS)), 3)
