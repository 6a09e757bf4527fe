"""What else each linked word could have been taken for."""

from collections.abc import Collection
from itertools import chain

from tempqa.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.result import Link, Steps

_ENTITIES, _RELATIONS = 8, 30


def with_alternatives(steps: Steps, kb: KnowledgeBase) -> Steps:
    return kb.in_rounds(
        lambda: replace(steps, entities=_entities(steps, kb), relations=_relations(steps, kb))
    )


def _entities(steps: Steps, kb: KnowledgeBase) -> tuple[Link, ...]:
    hits = kb.lexicon.find({link.words for link in steps.entities if link.words})
    others = {
        link: [hit for hit in hits.get(link.words, ()) if hit.entity != link.iri][:_ENTITIES]
        for link in steps.entities
    }
    iris = {link.iri for link in others} | {hit.entity for hit in chain(*others.values())}
    labels, about = kb.labels(iris), _kinds(iris, kb)
    return tuple(
        replace(
            link,
            about=about[link.iri],
            alternatives=tuple(
                Link(link.words, iri, labels[iri], round(quality, 2), about[iri])
                for iri, quality, *_ in own
            ),
        )
        for link, own in others.items()
    )


def _kinds(iris: Collection[str], kb: KnowledgeBase) -> dict[str, str]:
    """What tells namesakes apart: their types and occupations."""
    traits = kb.schema.landmarks.traits[:2]
    kinds = {
        iri: [edge.entity for edge in edges if edge.entity][:3]
        for iri, edges in kb.glance(sorted(iris), traits).items()
    }
    entries = kb.lexicon.entries(set(chain(*kinds.values())))
    return {
        iri: ", ".join(dict.fromkeys(entries[k].label for k in kinds.get(iri, ()) if k in entries))
        for iri in iris
    }


def _relations(steps: Steps, kb: KnowledgeBase) -> tuple[Link, ...]:
    """Those that the linked entities have, the dated ones first."""
    things = sorted(link.iri for link in steps.entities)
    samples = (kb.outgoing(things), kb.incoming((thing, None) for thing in things))
    edges = [edge for sample in samples for edge in chain(*sample.values())]
    dated = {edge.relation for edge in edges if edge.dated} | kb.date_relations
    labels = kb.labels({edge.relation for edge in edges})
    best = sorted(labels, key=lambda iri: (iri not in dated, labels[iri], iri))[:_RELATIONS]

    def offered(link: Link) -> Link:
        others = (iri for iri in best if link.words and iri != link.iri)
        own = (Link(link.words, iri, labels[iri], 0.0, "dated" * (iri in dated)) for iri in others)
        return replace(link, alternatives=tuple(own))

    return tuple(map(offered, steps.relations))
