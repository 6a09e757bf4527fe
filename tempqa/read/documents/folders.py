"""Which of the files that a user names are documents, and the name that each goes by."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tempqa.common.errors import InputError
from tempqa.read.documents.kinds import is_document
from tempqa.store.folder import is_store

#: A user would expect these to be read, so each is named as it is skipped.
UNREAD = (".doc", ".odt", ".rtf", ".epub")
#: Beside RDF or a table, these only describe it.
_ABOUT_DATA = re.compile(r"readme|sources|licen[cs]e|copying|notice|changelog|.*\.caption\.", re.I)

#: By name.
Files = dict[str, Path]


def document_files(
    sources: Sequence[Path], schema: object, is_data: Callable[[Path], bool]
) -> Files:
    """Nothing, if the sources are a KB of facts. A folder with both goes by the commoner kind."""
    if schema not in (None, "documents"):
        return {}
    for source in (source for source in sources if not os.path.exists(source)):
        raise InputError(f"There is no file or folder {source}.")
    found = [(source, path) for source in sources for path in _files_in(source)]
    own = {path: source for source, path in found if is_document(path)}
    if schema is None:
        data = [path for _, path in found if path not in own and is_data(path)]
        texts = [path for path in own if not (data and _is_about(path, data))]
        if set(texts).intersection(sources) and set(data).intersection(sources):
            raise InputError(
                "A store holds facts or documents, not both. Load them apart, and give the "
                "documents to --docs."
            )
        is_mostly_text = len(texts) > len(data)
        _say_what_is_left(data if is_mostly_text else texts, is_mostly_text)
        if not is_mostly_text:
            return {}
    elif not own:
        kinds = "text, Markdown, HTML, TEI, captions, PDF or DOCX"
        raise InputError(f"{sources[0]} holds no documents: {kinds}.")
    own |= {p: source for source, p in found if p == source or p.suffix.lower() in UNREAD}
    return _named(own)


def _files_in(source: Path) -> Iterator[Path]:
    if not source.is_dir():
        yield source

    def complain(error: OSError) -> None:
        logging.getLogger("tempqa").warning("Skipped %s: %s.", error.filename, error.strerror)

    for folder, inner, names in os.walk(source, onerror=complain if source.is_dir() else None):
        inner[:] = sorted(n for n in inner if _is_shown(n) and not is_store(Path(folder, n)))
        yield from (Path(folder, name) for name in sorted(filter(_is_shown, names)))


def _is_shown(name: str) -> bool:
    return not name.startswith((".", "__MACOSX", "~$", "tempqa-data-"))


def _is_about(path: Path, data: Sequence[Path]) -> bool:
    beside = (other.with_suffix(path.suffix) for other in data)
    return bool(_ABOUT_DATA.match(path.name)) or path in beside


def _say_what_is_left(left: Sequence[Path], are_data: bool) -> None:
    if left:
        kind = "RDF and tables" if are_data else "documents"
        logging.getLogger("tempqa").warning(
            "Left out the %s (%d, such as %s): a store holds facts or documents. --schema chooses.",
            *(kind, len(left), left[0]),
        )


def _named(sources: dict[Path, Path]) -> Files:
    """A name that two sources share begins with the source."""
    names = {p: p.name if p == own else p.relative_to(own).as_posix() for p, own in sources.items()}
    uses = Counter(names.values())
    unique = ((name if uses[name] == 1 else p.as_posix(), p) for p, name in names.items())
    # A file's name need not be valid Unicode.
    return {os.fsencode(name).decode(errors="backslashreplace"): path for name, path in unique}
