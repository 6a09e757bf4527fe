"""`tempqa pull`: a local slice of live Wikidata, around the linker's candidates for some questions.

It is given the questions' texts and nothing else, so no gold can shape the slice.
"""

import gzip
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyoxigraph as ox

from tempqa.api.loading import load
from tempqa.common.errors import InputError, KBError
from tempqa.common.files import write_bytes
from tempqa.kb.opening import open_kb
from tempqa.kb.remote.knowledge_base import RemoteKB
from tempqa.kb.remote.slices import property_triples, triples_around
from tempqa.logic import Call, Name, parse, walk
from tempqa.pipeline import Equipment, answer
from tempqa.request import Request
from tempqa.settings import Settings
from tempqa.store.folder import (
    PULLED,
    Manifest,
    Progress,
    check_destination,
    check_nothing_is_dropped,
)
from tempqa.store.sources import SOURCES


def pull(
    questions: Sequence[str],
    into: Path,
    source: str,
    settings: Settings,
    progress: Progress,
    *,
    force: bool = False,
) -> Manifest:
    """Each question's triples are kept in a file of their own, and are not fetched again."""
    check_destination(into)
    parts = into / PULLED
    if not force and not _is_pulled(into):
        check_nothing_is_dropped(into, [parts])
    files = {
        text: parts / f"{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:24]}.nt.gz"
        for text in questions
    }
    left = [text for text, file in files.items() if not file.exists()]
    if left:
        kb = open_kb(source)
        if not (isinstance(kb, RemoteKB) and kb.schema.name == "wikidata"):
            raise InputError(f"{kb.name} is not Wikidata, nor an endpoint in Wikidata's layout.")
        equipment = Equipment.load(settings, {})
        try:
            _save(parts / "properties.nt.gz", property_triples(kb.remote))
            for done, text in enumerate(left, len(files) - len(left) + 1):
                view = kb.for_question(text, settings.budget())
                _save(files[text], _around(text, view, settings, equipment))
                progress(f"Pulled {done:,} of {len(files):,}", done / len(files))
        except KBError as error:
            raise KBError(f"{error} The same command goes on from where this stopped.") from None
    try:
        return load(parts, into, schema="wikidata", progress=progress, force=True)
    except InputError as error:
        advice = " Delete that file, and pull again." if ".nt.gz" in str(error) else ""
        raise InputError(f"{error}{advice}") from None


def _is_pulled(store: Path) -> bool:
    """For a store that has no record of its sources."""
    return (store / PULLED).is_dir() and not any(store.glob(f"*/{SOURCES}"))


def _around(
    question: str, kb: RemoteKB, settings: Settings, equipment: Equipment
) -> Iterator[ox.Quad]:
    try:
        candidates = answer(
            Request(question, explain=False), kb, settings, equipment
        ).steps.candidates
    except InputError:  # such a question has no answer offline either
        return iter(())
    nodes = (node for candidate in candidates for node in walk(parse(candidate.kb_lambda)))
    facts = [node for node in nodes if isinstance(node, Call) and node.is_relation]
    relations = {kb.expand(fact.name) for fact in facts}
    targets = {
        (kb.expand(value.value), kb.expand(fact.name))
        for fact in facts
        for subject, value in zip(fact.args[1:2], fact.args[2:], strict=False)
        if isinstance(value, Name) and not isinstance(subject, Name)
        if kb.expand(fact.name) not in kb.schema.core_terms.traits or len(relations) == 1
    }
    return triples_around(kb, relations, targets)


def _save(file: Path, triples: Iterable[ox.Quad]) -> None:
    lines = "".join(sorted({f"{triple} .\n" for triple in triples}))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{file.parent} cannot be written: {error.strerror}.") from None
    write_bytes(file, gzip.compress(lines.encode(), mtime=0))
