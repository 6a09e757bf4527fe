""" "What replaced X", with no post or owner named: what the KB records as following X."""

from collections.abc import Iterator, Mapping, Sequence

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import thesaurus
from tempqa.link.candidates import Candidate
from tempqa.link.frames import Frame, frames_of
from tempqa.link.kinds import Kinds
from tempqa.link.links import term_for
from tempqa.link.mentions import Mention, is_title, is_whole
from tempqa.link.routes import Step, find_routes
from tempqa.link.weights import combined
from tempqa.logic import Call, Lambda, Node, Number, Var, atoms_of, call
from tempqa.result import Link
from tempqa.text import stem


def recorded_neighbours(
    kb: KnowledgeBase, query: Node, mentions: Mapping[Frame, Sequence[Mention]]
) -> Iterator[Candidate]:
    match query:
        case Call("argmin" | "argmax" as name, (Lambda(answer), _, Number(0), Number(1))):
            sides = [a.name for a in atoms_of(query) if a.name in ("before", "after", "overlap")]
        case _:
            return
    frames = sorted(frames_of(query).values(), key=lambda frame: frame.target is None)
    if sides != ["after" if name == "argmin" else "before"] or len(frames) != 2:
        return
    host, rival = frames
    if host.content - host.role or host.given or is_title(host) or host.verb != rival.verb:
        return
    marks = kb.schema.landmarks
    onwards, back = (marks.successors, marks.predecessors)[:: 1 if name == "argmin" else -1]
    steps = [*(Step(r, True) for r in onwards), *(Step(r, False) for r in back)]
    nouns = [*host.words(host.role), *host.kind.split()]
    nouns = [noun for noun in nouns if stem(noun) not in thesaurus.SLIGHT]
    named = [mention for mention in mentions[rival] if mention.span == rival.content - rival.role]
    for mention in list(filter(is_whole, named)) or named:  # a sequel's name holds the original's
        for route in find_routes(kb, mention.entities, back, ()):
            if route.middles or route.last not in steps:
                continue
            relation, forward = route.last
            ends = (term_for(kb, mention), answer)[:: 1 if forward else -1]
            is_unlike = bool(nouns) and not Kinds(kb, route.ends).traits(nouns)
            own = {"backwards": float(not forward), "type_mismatch": float(is_unlike)}
            labels = kb.labels([mention.entities[0], relation])
            yield Candidate(
                query,
                Lambda(answer, call(kb.shorten(relation), Var("next"), *ends)),
                combined(mention.features, own, {"implied": 1}),
                (Link(mention.words, mention.entities[0], labels[mention.entities[0]], 0.0),),
                (Link(sides[0], relation, labels[relation], 1.0),),
            )
