"""Adds a speech recogniser's errors to transcripts, to train on more noise than they have.

python -m tempqa.train.garbling FOLDER NEW_FOLDER SHARE
"""

import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from rapidfuzz import fuzz, process

from tempqa.passages.text.tokens import sound_of

_COMMON = 4_000  # words, from which a recogniser that is unsure picks
_DROPPED, _SPLIT = 0.2, 0.25
_LONG = 6  # letters


def garble(source: Path, target: Path, share: float) -> None:
    """That share of the words is dropped, or heard as one or two words that sound like it."""
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(source.iterdir())}
    counts = Counter(word for text in texts.values() for word in text.split() if word.isalpha())
    common = [word for word, _ in counts.most_common(_COMMON)]
    sounds, chance = list(map(sound_of, common)), random.Random(0)

    @cache
    def alike(word: str) -> list[str]:
        near = process.extract(sound_of(word), sounds, scorer=fuzz.ratio, limit=8)
        return [common[at] for _, _, at in near if common[at][:4] != word[:4]] or common[:5]

    def heard(word: str) -> str:
        if not word.isalpha() or chance.random() >= share:
            return word
        lot, half = chance.random(), len(word) // 2
        parts = [word[:half], word[half:]] if lot > 1 - _SPLIT and len(word) >= _LONG else [word]
        return "" if lot < _DROPPED else " ".join(chance.choice(alike(part)) for part in parts)

    target.mkdir(parents=True)
    for name, text in texts.items():
        lines = (" ".join(filter(None, map(heard, line.split()))) for line in text.split("\n"))
        (target / name).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    garble(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
