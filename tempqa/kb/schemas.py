"""Which schema a KB has: the one that the user names, or the one that its triples show.

The layouts are imported late, since a KB in Wikidata's schema needs none of them.
"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from tempqa.common.errors import InputError
from tempqa.kb.engine import Engine, runner
from tempqa.kb.schema import Schema
from tempqa.kb.wikidata import WikidataSchema, is_wikidata

if TYPE_CHECKING:
    from tempqa.kb.layout.mapping import LayoutFile

SCHEMAS = ("wikidata", "freebase", "plain", "table", "events", "documents")

#: One of SCHEMAS, or a mapping file. None leaves it to be detected.
SchemaChoice = str | os.PathLike[str] | None


def check_choice(choice: SchemaChoice) -> "LayoutFile | None":
    """The mapping, if one is chosen. Raises InputError if there is no such schema."""
    if choice is None or choice in SCHEMAS:
        return None
    if not os.path.isfile(choice):
        raise InputError(
            f"There is no schema {os.fspath(choice)!r}. "
            f"Name a mapping file, or one of: {', '.join(SCHEMAS)}."
        )
    from tempqa.kb.layout.mapping import LayoutFile

    return LayoutFile(Path(choice))


def find_schema(
    engine: Engine, source: str, choice: SchemaChoice, own_copy: ox.Store | None = None
) -> Schema:
    """`own_copy` is the store behind the engine, if tempqa may write to it."""
    mapping, run = check_choice(choice), runner(engine)
    if choice == "table":
        raise InputError(f"{source} is not a table.")
    if choice == "events":
        raise InputError(f"{source} is not a log of events.")
    if choice == "documents":
        raise InputError(f"{source} is not a folder of documents.")
    if choice == "wikidata" or (choice is None and is_wikidata(run, source)):
        return WikidataSchema()
    from tempqa.kb.freebase import FreebaseSchema, freebase_layout, is_freebase
    from tempqa.kb.layout import PlainSchema
    from tempqa.kb.layout.mending import mend
    from tempqa.kb.layout.survey import survey
    from tempqa.kb.layout.vocabularies import Vocabulary

    if choice == "freebase" or (choice is None and is_freebase(run)):
        schema: PlainSchema = FreebaseSchema(freebase_layout(run))
    else:
        if own_copy is not None:
            mend(own_copy, mapping or Vocabulary(), source)
        schema = PlainSchema(mapping.layout(run) if mapping else survey(run, Vocabulary()))
    if not schema.layout.relations:
        raise InputError(f"{source} holds no facts in the layout {schema.name!r}.")
    return schema


def stored_schema(name: str, layout_file: Path) -> Schema:
    if name in ("wikidata", "table"):
        return WikidataSchema()
    from tempqa.kb.freebase import FreebaseSchema
    from tempqa.kb.layout import PlainSchema
    from tempqa.kb.layout.model import Layout

    layout = Layout.from_json(json.loads(layout_file.read_text(encoding="utf-8")))
    return FreebaseSchema(layout) if name == "freebase" else PlainSchema(layout)
