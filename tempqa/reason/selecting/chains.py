"""Follows containment, or "subclass of", one level with each query.

A property path would not say which facts it took, and engines differ on its cycles.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from tempqa.common.batching import batches
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.reason.outcome import Witness
from tempqa.reason.plan import Enclosure, Fact
from tempqa.reason.selecting.clocks import Dial, fact_dial
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Iri, Select, Var

_PER_QUERY = 400
_INNER, _OUTER, _NODE, _WAY = map(Var, ("inner", "outer", "statement", "way"))


class Chain(NamedTuple):
    """The facts that lead from a thing up to a place or a class."""

    facts: tuple[Witness, ...] = ()
    certain: bool = True


class _Step(NamedTuple):
    outer: str
    fact: Witness


class _Path(NamedTuple):
    """What bears on how a chain may go on."""

    at: str
    #: The kinds of region, such as the country, that something nearer has stated for itself.
    settled: frozenset[str] = frozenset()
    #: It went by way of a river or the like, which may reach into other districts.
    has_strayed: bool = False
    certain: bool = True
    #: The thing lies somewhere in `at`, and so need not be wherever `at` reaches.
    is_inside: bool = False


class Chains:
    """Serves one question."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._marks = kb, kb.schema.core_terms
        self._steps: dict[tuple[str, str], list[_Step]] = {}
        self._below: dict[tuple[Enclosure, int], list[str] | None] = {}
        self._usable = cache(self._find_usable)

    def up(self, things: Collection[str], enclosure: Enclosure) -> dict[str, Chain]:
        """The chain of each thing that has one."""
        whole, relations = enclosure.whole.value, self._relations(enclosure)
        self._climb(things, relations, {whole})
        is_bygone = any(self._kb.glance([whole], [*filter(None, [self._marks.dissolution])])[whole])
        chains = {thing: self._chains(thing, relations, is_bygone) for thing in things}
        return {thing: own[whole] for thing, own in chains.items() if whole in own}

    def around(self, things: Collection[str]) -> dict[tuple[str, str], Chain]:
        """Each thing paired with itself, and with every place that it lies in."""
        self._climb(things, relations := self._marks.containment, set())
        return {
            (thing, outer): chain
            for thing in things
            for outer, chain in self._chains(thing, relations, is_bygone=False).items()
        }

    def down(self, enclosure: Enclosure, most: int) -> list[str] | None:
        """All that may lie within, or None as soon as there prove to be more than `most`."""
        if (key := (enclosure, most)) not in self._below:
            self._below[key] = self._descend(enclosure, most)
        return self._below[key]

    def _climb(self, things: Collection[str], relations: Sequence[str], seen: set[str]) -> None:
        level = set(things)
        while level:
            self._fetch(level, relations)
            seen = seen | level
            level = {s.outer for x in level for r in relations for s in self._steps[x, r]} - seen
            relations = [relation for relation in relations if relation not in self._marks.origins]

    def _relations(self, enclosure: Enclosure) -> Sequence[str]:
        marks = self._marks
        if enclosure.is_class:
            return [marks.subclass_of] if marks.subclass_of else []
        return (*marks.containment, *(marks.origins if enclosure.is_answer else ()))

    def _descend(self, enclosure: Enclosure, most: int) -> list[str] | None:
        found, level = {enclosure.whole.value}, [enclosure.whole.value]
        while level:
            inner: set[str] = set()
            for batch in batches(level if self._relations(enclosure) else [], _PER_QUERY):
                branches = (
                    Select((_INNER,), self._match(relation, _OUTER, batch), limit=most)
                    for relation in self._relations(enclosure)
                )
                rows = list(islice(self._kb.run(t.united((_INNER,), branches)), most))
                inner |= {row["inner"].value for row in rows if isinstance(row["inner"], Iri)}
                if max(len(rows), len(found | inner)) >= most:
                    return None
            level = sorted(inner - found)
            found |= inner
        return sorted(found)

    def _fact(self, relation: str) -> Fact:
        ends = (_OUTER, _INNER) if relation in self._marks.contents else (_INNER, _OUTER)
        return Fact(relation, *ends, _NODE)

    def _match(self, relation: str, known: Var, things: Sequence[str]) -> tuple[t.Pattern, ...]:
        fact = self._fact(relation)
        patterns = self._kb.schema.fact(relation, fact.subject, fact.value, _NODE)
        return t.one_of(known, things), *patterns

    def _fetch(self, things: Collection[str], relations: Sequence[str]) -> None:
        missing = sorted(x for x in things if any((x, r) not in self._steps for r in relations))
        self._steps |= {(thing, relation): [] for thing in missing for relation in relations}
        dials = [fact_dial(self._kb, self._fact(relation), "", (), None) for relation in relations]
        for batch in batches(missing, _PER_QUERY):
            branches = (
                Select(
                    (Bind(t.integer(way), _WAY), *_columns(dial)),
                    (*self._match(relation, _INNER, batch), *dial.patterns),
                )
                for way, (relation, dial) in enumerate(zip(relations, dials, strict=True))
            )
            for row in self._kb.run(t.united((_WAY, *_columns(dials[0])), branches)):
                way = int(row["way"].value)
                self._keep(row, self._fact(relations[way]), dials[way])

    def _keep(self, row: t.Row, fact: Fact, dial: Dial) -> None:
        inner, outer, node = row["inner"], row["outer"], row.get("statement")
        # A country that is its own country has settled the matter, whatever its continent says.
        is_idle = outer == inner and fact.relation not in self._marks.regions
        if isinstance(outer, Iri) and not is_idle and self._kb.schema.is_known(outer):
            subject, value = (inner, outer) if fact.subject == _INNER else (outer, inner)
            source = node.value if isinstance(node, Iri) else None
            period = dial.period(self._kb.schema, row)
            witness = Witness(subject.value, fact.relation, value, period, source)
            self._steps[inner.value, fact.relation].append(_Step(outer.value, witness))

    def _chains(self, thing: str, relations: Sequence[str], is_bygone: bool) -> dict[str, Chain]:
        """The shortest chain to all that is above the thing: a certain one, if there is."""
        chains = {_Path(thing): Chain()}
        queue, best = deque(chains), dict[str, Chain]()
        while queue:
            chain = chains[path := queue.popleft()]
            if path.at not in best or chain.certain > best[path.at].certain:
                best[path.at] = chain
            own = [r for r in relations if not chain.facts or r not in self._marks.origins]
            for onward, fact in self._onward(path, own, is_bygone):
                if onward not in chains:
                    chains[onward] = Chain((*chain.facts, fact), onward.certain)
                    queue.append(onward)
        return best

    def _onward(
        self, path: _Path, relations: Sequence[str], is_bygone: bool
    ) -> Iterator[tuple[_Path, Witness]]:
        marks = self._marks
        steps: dict[str, list[_Step]] = {}
        for relation in relations:
            if self._steps.get((path.at, relation)):
                steps[relation] = self._usable(path.at, relation, is_bygone)
        is_sited = any(relation not in marks.parts for relation in steps)
        settled = path.settled.union(r for r in steps if r in marks.regions)
        for relation, own in steps.items():
            is_loose = relation in marks.parts
            if relation in path.settled or (path.has_strayed and not is_loose):
                continue
            # Of a sea with several shores, nothing says off which a given battle was.
            straddles = relation in marks.regions and len({step.outer for step in own}) > 1
            is_sure = path.certain and not (straddles and path.is_inside and not is_bygone)
            has_strayed = path.has_strayed or (is_loose and is_sited)
            is_inside = relation not in marks.origins
            for outer, fact in own:
                if outer != path.at:
                    yield _Path(outer, settled, has_strayed, is_sure, is_inside), fact

    def _find_usable(self, thing: str, relation: str, is_bygone: bool) -> list[_Step]:
        steps = self._steps[thing, relation]
        return sorted(steps if is_bygone else self._present(steps), key=str)

    def _present(self, steps: list[_Step]) -> list[_Step]:
        """Those that have not ended, and of several regions the dated and the preferred."""
        steps = [s for s in steps if not (s.fact.period and s.fact.period.end)] or steps
        thing, relation = steps[0].fact.subject, steps[0].fact.relation
        if len(steps) == 1 or relation not in self._marks.regions:
            return steps
        steps = [step for step in steps if step.fact.period] or steps
        preferred = {edge.entity for edge in self._kb.glance([thing], self._marks.regions)[thing]}
        return [step for step in steps if step.outer in preferred] or steps


def _columns(dial: Dial) -> list[Var]:
    return list(dict.fromkeys((_INNER, _OUTER, _NODE, *dial.columns)))
