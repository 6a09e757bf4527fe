"""Which files are documents."""

from pathlib import Path

FORMATS = {
    ".txt": "plain",
    ".text": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".vtt": "captions",
    ".srt": "captions",
    ".tei": "tei",
    ".xml": "tei",
    ".pdf": "pdf",
    ".docx": "word",
}


def is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in FORMATS and not (suffix == ".xml" and _is_rdf(path))


def _is_rdf(path: Path) -> bool:
    try:
        if not path.is_file():  # to open a pipe would block
            return False
        with path.open("rb") as file:
            start = file.read(8192).replace(b"\0", b"")  # so that UTF-16 reads as ASCII
    except OSError:
        return False
    # A TEI header may hold RDF too.
    before_tei = start.partition(b"<TEI")[0]
    return b"rdf:RDF" in before_tei or (before_tei == start and b"22-rdf-syntax-ns" in start)
