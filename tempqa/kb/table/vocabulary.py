"""The IRIs of a table's triples. They are part of a store's format."""

import hashlib
import re
from urllib.parse import quote

from tempqa.common.text import fold

#: A row's cell; the number in it; the date in it.
COLUMN, NUMBER, DATE = (f"urn:tempqa:{part}:" for part in ("column", "number", "date"))
#: A cell of a column of text, which is a name; a cell of any other column; a word in a cell.
CELL, VALUE, WORD = (f"urn:tempqa:{part}:" for part in ("cell", "value", "word"))
#: A column as a relation of the thing that the row is about.
PAIR = "urn:tempqa:pair:"
#: What all of these begin with.
OWN = "urn:tempqa:"
TAB, ROW = "urn:tempqa:table:", "urn:tempqa:row:"

PREFIXES = {
    **{"tab": TAB, "row": ROW, "col": COLUMN, "num": NUMBER, "dated": DATE},
    **{"cell": CELL, "val": VALUE, "word": WORD, "of": PAIR},
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

IN, HAS_WORD, OFFICE = TAB + "in", TAB + "word", TAB + "office"
#: A row's place in time and the row that comes next; its place in the file and the row below.
ORDER, NEXT, POSITION, BELOW = (TAB + name for name in ("order", "next", "position", "below"))
START, END, MOMENT, ENDED = (TAB + name for name in ("start", "end", "moment", "ended"))

LABELS = {
    **{IN: "is a row of", HAS_WORD: "has the word", OFFICE: "office"},
    **{ORDER: "place in time", NEXT: "is followed by"},
    **{POSITION: "place in row order", BELOW: "stands above"},
}
SCAFFOLDING = frozenset({IN, HAS_WORD, ORDER, NEXT})

_PLAIN_NAME = re.compile(r"[^\W\d_](?:[^\W_]|[ .,'’]|(?<=\w)-(?=\w))*")
_WHICH_TERM = re.compile(r"(?i)(?<=\w) \(\w+ (?:term|time|spell|stint|reign)\)$")


def precision_of(date_link: str) -> str:
    return date_link + "Precision"


def slug(text: str) -> str:
    return "_".join(fold(text))


def cell_iri(text: str, *, is_name: bool) -> str:
    """Spellings of one name share an IRI. "+RC" and "-RC", "1.5" and "15" do not."""
    text = _WHICH_TERM.sub("", text) if is_name else text
    if is_name and _PLAIN_NAME.fullmatch(text) and not re.search(r"\d[.,]\d", text):
        return CELL + quote(slug(text))
    return (CELL if is_name else VALUE) + quote(text.replace("_", "__").replace(" ", "_"), safe="")


def hashed(iri: str) -> str:
    """For a long cell. Its IRI is written again with each of its words."""
    space = CELL if iri.startswith(CELL) else VALUE
    return f"{space}long-{hashlib.sha256(iri.encode()).hexdigest()[:32]}"


def word_iri(word: str) -> str:
    return WORD + quote(word)
