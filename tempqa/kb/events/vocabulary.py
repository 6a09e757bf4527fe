"""The IRIs of a log's triples, and what a store keeps beside them. Both are part of its format.

An event is `subject did:R event`, `event to:R object` and its dates. `subject rel:R object` says
that there is at least one.
"""

from unicodedata import normalize
from urllib.parse import quote

from msgspec import Struct

from tempqa.sparql.terms import XSD

PARTY, EVENT, RELATION, DID, TO, LOG = (
    f"urn:tempqa:{part}:" for part in ("party", "event", "relation", "did", "to", "log")
)
PREFIXES = {
    **{"party": PARTY, "event": EVENT, "rel": RELATION, "did": DID, "to": TO, "log": LOG},
    "xsd": XSD,
}
ON, START, END, NAME = (LOG + name for name in ("on", "start", "end", "name"))


class Relation(Struct, frozen=True):
    label: str
    events: int


class Summary(Struct, frozen=True):
    relations: dict[str, Relation]
    #: The names of its files. An event's IRI has the place of its file here, and its row.
    files: tuple[str, ...]
    #: Whether its events last; and if not, whether each is dated to the day.
    has_periods: bool
    has_only_days: bool
    warnings: tuple[str, ...] = ()
    #: For `info`: how each file's first event was read.
    readings: tuple[str, ...] = ()


def label_of(written: str) -> str:
    bare = written[1:-1] if written[:1] + written[-1:] == "<>" else written
    return " ".join(bare.replace("_", " ").split()) or "_"


def iri_of(space: str, label: str) -> str:
    key = normalize("NFKC", label).casefold().removesuffix(".") or label
    return space + quote(key.replace(" ", "_"), safe="")


def form(space: str, relation: str) -> str:
    return space + relation.removeprefix(RELATION)


def precision_of(date_link: str) -> str:
    return date_link + "Precision"


def event_iri(file: int, row: int) -> str:
    return f"{EVENT}{file}-{row}"


def place_of(event: str) -> tuple[int, int] | None:
    """Its file and its row."""
    file, _, row = event.removeprefix(EVENT).partition("-")
    return (int(file), int(row)) if event.startswith(EVENT) and (file + row).isdecimal() else None
