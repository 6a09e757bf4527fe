""" "X's vice president", "under X": a post in the same country or body, while X held theirs."""

from collections.abc import Iterable, Sequence

from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.arithmetic import Verdict
from tempqa.reason.comparisons import relate
from tempqa.reason.outcome import Grounds, Match, Selected
from tempqa.reason.plan import Fact, Plan
from tempqa.reason.selecting.rows import event_of
from tempqa.reason.selecting.selector import Selector
from tempqa.reason.values import Datum, Event, Triple
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, Var

_HOLDER, _POST, _NODE = map(Var, ("holder", "post", "statement"))


class Superiors:
    """For pairs of a term and a person, whether the term was served under that person."""

    def __init__(
        self,
        kb: KnowledgeBase,
        settings: Settings,
        selector: Selector,
        pairs: Sequence[tuple[Datum, Datum]],
    ) -> None:
        self._kb, self._settings, self._pairs = kb, settings, pairs
        self._marks = marks = kb.schema.core_terms
        self.selections: list[Selected] = []
        self._terms: list[tuple[Event, Match]] = []
        self._selector = selector
        people = tuple(sorted({person.value for _, person in pairs if isinstance(person, Iri)}))
        held = [
            Fact(one, _HOLDER, _POST, _NODE) for one in marks.posts if marks.posts[one] == "value"
        ]
        self._read(held, people, is_thorough=False)
        asked = (term.triple for term, _ in pairs if isinstance(term, Event))
        bodies = {body for triple in asked for body in self._bodies.get(triple, ())}
        heads = {
            x.triple[0] for x, _ in self._terms if any(self._leads(x.triple, b) for b in bodies)
        }
        if others := tuple(person for person in people if person not in heads):
            self._read(self._posts_of_bodies(others), others, is_thorough=True)

    def _read(self, facts: Iterable[Fact], people: tuple[str, ...], *, is_thorough: bool) -> None:
        """Their terms, with the bodies of those and of the terms in question."""
        for fact in facts:
            selected = self._selector.select(Plan(facts=(fact,)), ((_HOLDER, people),))
            self.selections.append(selected)
            self._terms += [(event_of(fact, match), match) for match in selected.matches]
        events = (*(term for term, _ in self._terms), *(term for term, _ in self._pairs))
        triples = {event.triple for event in events if isinstance(event, Event)}
        asked = {term.triple for term, _ in self._pairs if isinstance(term, Event)}
        terms = {one for one in triples if one[1] in self._marks.posts}
        self._bodies = self._bodies_of(terms, terms if is_thorough else terms & asked)
        every = sorted({body for own in self._bodies.values() for body in own})
        edges = self._kb.glance(every, self._marks.head_offices).items()
        self._heads = {(body, edge.entity) for body, own in edges for edge in own}

    def verdicts(self) -> tuple[list[Verdict | None], list[Grounds]]:
        found = [self._verdict(*pair) for pair in self._pairs]
        return [verdict for verdict, _ in found], [Grounds(beside=own) for _, own in found]

    def _verdict(self, term: Datum, person: Datum) -> tuple[Verdict | None, tuple[Match, ...]]:
        if not (
            isinstance(term, Event) and term.triple in self._bodies and isinstance(person, Iri)
        ):
            return None, ()
        holder, post = self._sides(term.triple)
        bodies = self._bodies[term.triple]
        others = [
            (own, match)
            for own, match in self._terms
            if self._sides(own.triple)[0] == person.value != holder
            if (own.triple[1], self._sides(own.triple)[1]) != (term.triple[1], post)
        ]
        leading = [pair for pair in others if any(self._leads(pair[0].triple, b) for b in bodies)]
        # Of other posts the KB does not say which is above which, nor always whose they are.
        lesser = [
            (own, match)
            for own, match in others
            if bodies & self._bodies[own.triple] or not (bodies or self._bodies[own.triple])
        ]
        rivals = leading or lesser
        verdicts = [
            (relate("overlap", term.when, own.when, self._settings), m) for own, m in rivals
        ]
        met = [(verdict, match) for verdict, match in verdicts if verdict and verdict.holds]
        if met:
            is_a_head = any(self._leads(term.triple, body) for body in bodies)
            is_sure = bool(leading or is_a_head) and any(verdict.certain for verdict, _ in met)
            return Verdict(True, is_sure), tuple(match for _, match in met)
        is_known = any(verdict for verdict, _ in verdicts)
        return Verdict(False) if is_known else None, tuple(match for _, match in rivals)

    def _posts_of_bodies(self, people: Sequence[str]) -> list[Fact]:
        """The relations, such as "chief executive", by which a body has one of them."""
        relations = [one for one, side in self._marks.posts.items() if side == "subject"]
        edges = self._kb.incoming((person, one) for person in people for one in relations)
        used = {relation for (_, relation), own in edges.items() if own}
        return [Fact(one, _POST, _HOLDER, _NODE) for one in relations if one in used]

    def _sides(self, triple: Triple) -> tuple[str, str]:
        """Its holder, and its post or the body whose post it is."""
        subject, relation, value = triple
        return (subject, value) if self._marks.posts[relation] == "value" else (value, subject)

    def _names_its_post(self, triple: Triple) -> bool:
        return self._marks.posts[triple[1]] == "value" or triple[1] == self._marks.has_holder

    def _leads(self, triple: Triple, body: str) -> bool:
        post = self._sides(triple)[1]
        return (body, post) in self._heads if self._names_its_post(triple) else post == body

    def _bodies_of(self, triples: set[Triple], qualified: set[Triple]) -> dict[Triple, set[str]]:
        """Those of each post. Where it has none, a term that is `qualified` may name its own."""
        named, relations = set(filter(self._names_its_post, triples)), self._marks.bodies
        of_posts = self._kb.glance(sorted({self._sides(one)[1] for one in named}), relations)
        placeless = sorted(
            {one[0] for one in named & qualified if not of_posts[self._sides(one)[1]]}
        )
        of_holders = self._kb.outgoing(placeless if relations else [])
        # A KB that has no such relations may still say it: "President of Valdoria".
        labels = self._kb.labels(of_posts) if not relations else dict.fromkeys(of_posts, "")
        bodies = {triple: {triple[0]} for triple in triples - named}
        for triple in named:
            own = (e for e in of_holders.get(triple[0], ()) if (e.relation, e.entity) == triple[1:])
            pairs = [pair for edge in own for pair in edge.qualifiers]
            pairs += [(e.relation, e.entity) for e in of_posts[self._sides(triple)[1]] if e.entity]
            kinds = ({body for said, body in pairs if said == one} for one in relations)
            by_name = {labels[self._sides(triple)[1]].casefold().partition(" of ")[2]} - {""}
            bodies[triple] = next(filter(None, kinds), set()) if relations else by_name
        return bodies
