"""`tempqa load`: from files, folders or an endpoint to a store."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from tempqa.common.addresses import checked_url, is_url, shown_url
from tempqa.common.errors import InputError
from tempqa.kb.events.files import are_logs
from tempqa.kb.loading.building import Filler
from tempqa.kb.loading.rdf_files import LANGUAGES, checked_languages, is_data_file, rdf_files
from tempqa.kb.schemas import SchemaChoice, check_choice
from tempqa.read.documents.folders import document_files
from tempqa.read.tables.sources import TableOptions
from tempqa.store.folder import Manifest, Progress, write_store


def load(
    sources: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    into: str | os.PathLike[str],
    *,
    schema: SchemaChoice = None,
    languages: str | Sequence[str] = LANGUAGES,
    progress: Progress | None = None,
    table: TableOptions | None = None,
    force: bool = False,
) -> Manifest:
    """Build a store from files and folders, or a name index from the URL of an endpoint.

    Once it is whole, it replaces a store at `into` whose sources are among these; with `force`,
    any store. `languages` are those whose names are kept from a dump of Wikidata or Freebase.
    Tables are read as `table` says, and joined to the rest by name. A document that cannot be read
    is logged and skipped.
    """
    sources = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    paths, folder, progress = list(map(Path, sources)), Path(into), progress or (lambda *_: None)
    check_choice(schema)
    filler = Filler(schema, checked_languages(languages), progress, table)
    if any(map(is_url, sources)):
        if len(sources) > 1:
            raise InputError("An endpoint is indexed by itself, with no other source beside it.")
        url = checked_url(str(sources[0]))
        return write_store(folder, partial(filler.index, url), [shown_url(url)], force=force)
    if are_logs(paths, schema, table.encoding if table else None):
        fill = partial(filler.fill_log, paths)
    elif documents := document_files(paths, schema, is_data_file):
        from tempqa.passages.store import fill_store  # numpy is slow to import

        fill = partial(fill_store, documents, table.encoding if table else None, progress)
    else:
        fill = partial(filler.fill, rdf_files(paths, with_tables=True))
    return write_store(folder, fill, paths, force=force)
