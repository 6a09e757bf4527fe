"""Entities and relations that the user supplies, in place of those that the linker would find."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.matching import variants
from tempqa.link.frames import Frame
from tempqa.link.mentions import Mention
from tempqa.result import Link
from tempqa.text import stem, stems


class Hints(NamedTuple):
    """None leaves a stage to the linker."""

    entities: tuple[Link, ...] | None = None
    relations: frozenset[str] | None = None


def mentions_of(
    kb: KnowledgeBase, frame: Frame, entities: Sequence[Link], *, by_names: bool = True
) -> Iterator[Mention]:
    """Each entity takes the frame's words that are among its own, or in one of its names."""
    entries = kb.lexicon.entries({entity.iri for entity in entities if by_names})
    forms = {i: set(map(stem, variants(frame.tokens[i].word))) for i in frame.content}
    spans = {}
    for entity in entities:
        names = entries[entity.iri].names if entity.iri in entries else ()
        said, called = set(stems(entity.words)), {s for name in names for s in stems(name)}
        for own in (said, said | called):
            span = frozenset(i for i in forms if forms[i] & own)
            if span and (not said or any(forms[i] & said for i in span)):
                matched = len(said.intersection(s for i in span for s in forms[i]))
                spans[span, entity.iri] = 1 - matched / len(said) if said else 0.0
    for (span, iri), missing in spans.items():
        # A post may be given by its owner's name alone: "Britain", for "the British leader".
        is_owner = frame.role and not span & frame.role and frame.tokens[min(span)].part != "holder"
        for wide in (span, span | frame.role) if is_owner else (span,):
            words = " ".join(frame.tokens[i].word for i in sorted(wide))
            features = {"names": 1, "partial_name": missing, "implied": float(wide != span)}
            yield Mention(wide, words, (iri,), features, frame.tokens[max(wide)].part)
            if frame.verb == "lead":
                yield Mention(wide, words, (iri,), {**features, "implied": 0.5}, "role")
