"""Links that come from the user, and displace the linker's own."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.common.text import stems
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link.binding.bindings import Sample
from tempqa.link.binding.facts import Fact, Parts, Slot
from tempqa.link.candidates import Candidate
from tempqa.logic import Call, Name, Node, Text, Var, walk
from tempqa.result.records import Link

#: How many of one variable's things are followed to find those of the next.
_FOLLOWED = 12


class Settled(Struct, frozen=True):
    #: The words of each are a whole phrase of the λ: a name, a noun, or a noun with its owner.
    entities: tuple[Link, ...] = ()
    relations: tuple[Link, ...] = ()
    #: If there are any, no other relation is used.
    only_relations: frozenset[str] | None = None
    #: Those that a candidate has to use.
    corrections: tuple[Link, ...] = ()

    def unheeded_by(self, candidate: Candidate) -> list[Link]:
        used = {link.iri for link in (*candidate.entities, *candidate.relations)}
        # A table's column is several relations with one label.
        labels = {link.label for link in candidate.relations}
        used.update(link.iri for link in self.relations if link.label in labels)
        return [link for link in self.corrections if link.iri not in used]

    def posts_for(self, fact: Fact) -> Iterator[tuple[str, Slot | None]]:
        """What its noun is settled to be, and the owner whose name is part of that."""
        for slot in fact.slots:
            if title := _title(fact, slot):
                yield from ((link.iri, slot) for link in links_for(title, self.entities))
        yield from ((link.iri, None) for link in links_for(fact.words, self.entities))


def links_for(words: str, links: Sequence[Link]) -> list[Link]:
    said = _said(words)
    return [link for link in links if said and _said(link.words) == said]


def names_in(parts: Parts) -> list[str]:
    in_facts = (slot.node for fact in parts.facts for slot in fact.slots)
    return [name.value for name in (*in_facts, *parts.names) if isinstance(name, Text)]


def titles_in(parts: Parts) -> dict[str, str]:
    """Each noun joined to the name of its owner, with that name."""
    return {
        title: slot.node.value
        for fact in parts.facts
        for slot in fact.slots
        if isinstance(slot.node, Text) and (title := _title(fact, slot))
    }


def placed(link: Link, phrases: Collection[str], names: Sequence[str] = ()) -> list[Link]:
    """The link once for each phrase that it takes, by its words or else by one of its `names`.

    Only the closest are taken: "president" is not touched by what is said of "vice president".
    """
    own, called = _said(link.words), [_said(name) for name in names]
    said = {phrase: words for phrase in phrases if (words := _said(phrase))}
    within = {p: words for p, words in said.items() if words <= own}
    in_a_name = {p: words for p, words in said.items() if any(words <= own | n for n in called)}
    around = {p: words for p, words in said.items() if own and own < words}
    if own not in said.values() and (fitting := {**within, **in_a_name}):
        taken = [p for p, words in fitting.items() if not any(words < x for x in fitting.values())]
    else:
        fewest = min(map(len, around.values()), default=0)
        exact = [p for p, words in within.items() if words == own]
        taken = exact or [p for p, words in around.items() if len(words) == fewest]
    return [replace(link, words=phrase) for phrase in taken]


def samples_of_linked(kb: KnowledgeBase, expression: Node) -> dict[Node, Sample]:
    """What the atoms that a written λ has in the KB's own terms say of their variables."""
    samples: dict[Node, Sample] = {}

    def entities(node: Node) -> tuple[str, ...]:
        if isinstance(node, Var):
            return samples[node].entities[:_FOLLOWED] if node in samples else ()
        options = node.args if isinstance(node, Call) and node.name == "any" else (node,)
        return tuple(kb.expand(one.value) for one in options if isinstance(one, Name))

    calls = (node for node in walk(expression) if isinstance(node, Call))
    atoms = [atom for atom in calls if atom.is_relation and len(atom.args) == 3]
    for atom in atoms * len(atoms):  # one may be tied to an entity only through a later one
        relation, (_, subject, value) = kb.expand(atom.name), atom.args
        if isinstance(subject, Var) and subject not in samples and (ends := entities(value)):
            held = kb.incoming((end, relation) for end in ends).values()
            found = dict.fromkeys(edge.subject for edges in held for edge in edges)
            samples[subject] = Sample(tuple(found), ends[0])
        elif isinstance(value, Var) and value not in samples and (ends := entities(subject)):
            facts = (edge for edges in kb.outgoing(ends).values() for edge in edges)
            found = dict.fromkeys(e.entity for e in facts if e.relation == relation and e.entity)
            samples[value] = Sample(tuple(found), relation, is_literal=not found)
    return samples


def _title(fact: Fact, slot: Slot) -> str | None:
    is_an_owner = fact.words and slot.role != "subject"
    return (
        f"{fact.words} {slot.node.value}" if is_an_owner and isinstance(slot.node, Text) else None
    )


def _said(text: str) -> frozenset[str]:
    return frozenset(stems(text))
