"""Which stretches of a question were tagged or linked, and as what."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from tempqa.common.text import STOPWORDS, stems
from tempqa.understand.spans.tree import SIGNALS, VERBS

_WORD = re.compile(r"\w+(?:['’.&-]\w+)*")

#: The colour of each tag. The others are operators.
_KINDS = {
    "name": "entity",
    **dict.fromkeys(("noun", *VERBS), "relation"),
    **dict.fromkeys(("date", "now", *SIGNALS), "time"),
}


class Stretch(NamedTuple):
    text: str
    #: "entity", "relation", "time", "operator", "asked", "ignored" or "".
    kind: str = ""
    label: str = ""


def tagged(question: str, spans: Sequence[Mapping[str, Any]]) -> Iterator[Stretch]:
    """The whole question, each span with its tag and its head."""
    done = 0
    for span in spans:
        yield Stretch(question[done : span["start"]])
        if span["head"] is None:
            yield Stretch(span["words"], "asked", span["tag"])
        else:
            label = f"{span['tag']} {span['link']} {spans[span['head']]['words']}"
            yield Stretch(span["words"], _KINDS.get(span["tag"], "operator"), label)
        done = span["end"]
    yield Stretch(question[done:])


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
        next((own for said, own in links if said & _stems_of(word[0])), None) for word in words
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


def _stems_of(text: str) -> set[str]:
    return set(stems(re.sub(r"['’]s$", "", text)))
