"""Which questions the tagger was trained on. No fold leaves them out."""

from collections.abc import Iterable
from pathlib import Path

from tempqa.common.files import read_text, write_text
from tempqa.weights.folds import fingerprint

_TAGGER = Path(__file__).parent / "encoder" / "tagger.onnx"


def record_tagged(questions: Iterable[str], tagger: Path, parent: Path | None = None) -> None:
    """Writes their fingerprints beside the model, with those of the one that it went on from."""
    marks = sorted({*map(fingerprint, questions), *(tagged_questions(parent) if parent else ())})
    write_text(_beside(tagger), "".join(f"{mark}\n" for mark in marks))


def tagged_questions(tagger: Path = _TAGGER) -> frozenset[str]:
    """Their fingerprints, if they were recorded."""
    record = _beside(tagger)
    return frozenset(read_text(record, "utf-8").split() if record.is_file() else ())


def _beside(tagger: Path) -> Path:
    return tagger.with_suffix(".seen.txt")
