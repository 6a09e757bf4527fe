"""What else each linked word could have been taken for."""

from itertools import chain

from tempqa.answer.explain.entities import describe
from tempqa.common.copying import replace
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason import Reasoner
from tempqa.result.records import Link, Steps

_ENTITIES, _RELATIONS = 8, 30


def with_alternatives(steps: Steps, kb: KnowledgeBase, reasoner: Reasoner) -> Steps:
    relations = kb.in_rounds(lambda: _relations(steps, kb))
    about = describe([one.iri for one in steps.near_names], kb, reasoner)
    near = tuple(replace(one, about=about[one.iri]) for one in steps.near_names)
    entities = _entities(steps, kb, reasoner)
    return replace(steps, entities=entities, relations=relations, near_names=near)


def _entities(steps: Steps, kb: KnowledgeBase, reasoner: Reasoner) -> tuple[Link, ...]:
    hits = kb.in_rounds(lambda: kb.lexicon.find({x.words for x in steps.entities if x.words}))
    others = {
        link: [hit for hit in hits.get(link.words, ()) if hit.entity != link.iri][:_ENTITIES]
        for link in steps.entities
    }
    iris = {link.iri for link in others} | {hit.entity for hit in chain(*others.values())}
    labels, about = kb.in_rounds(lambda: kb.labels(iris)), describe(iris, kb, reasoner)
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
        own = (
            Link(link.words, iri, labels[iri], 0.0, "dated" if iri in dated else "")
            for iri in others
        )
        return replace(link, alternatives=tuple(own))

    return tuple(map(offered, steps.relations))
