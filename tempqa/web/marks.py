"""Which stretches of a question were linked, and to what."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from tempqa.text import STOPWORDS, fold, stems
from tempqa.understand.verbs import frame_of
from tempqa.understand.vocabulary import singular

_WORD = re.compile(r"\w+(?:['’.&-]\w+)*")


class Stretch(NamedTuple):
    text: str
    #: "entity", "relation", "ignored" or "".
    kind: str = ""
    label: str = ""


def marked(question: str, steps: Mapping[str, Any]) -> Iterator[Stretch]:
    """The whole question. A link's words are folded and may be reordered, so stems find them."""
    links = [
        (set(stems(link["words"])), (kind, link["label"]))
        for kind, stage in (("entity", "entities"), ("relation", "relations"))
        for link in steps.get(stage, ())
    ]
    links.append((set(stems(" ".join(steps.get("ignored", ())))), ("ignored", "left out")))
    words = list(_WORD.finditer(question))
    meanings = [
        next((own for said, own in links if said & _forms(word[0])), None) for word in words
    ]
    solid = [at for at, word in enumerate(words) if word[0].lower() not in STOPWORDS]
    for before, after in pairwise(solid):  # "president of the United States"
        if meanings[before] == meanings[after]:
            meanings[before:after] = [meanings[before]] * (after - before)
    done = 0
    for meaning, group in groupby(zip(meanings, words, strict=True), key=lambda pair: pair[0]):
        own = [word for _, word in group]
        if meaning:
            yield Stretch(question[done : own[0].start()])
            yield Stretch(question[own[0].start() : (done := own[-1].end())], *meaning)
    yield Stretch(question[done:])


def _forms(text: str) -> set[str]:
    words = fold(re.sub(r"['’]s$", "", text))
    forms = (*words, *map(singular, words), *filter(None, map(frame_of, words)))
    return {stem for form in forms for stem in stems(form)}
