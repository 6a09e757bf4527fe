"""Plans the atoms that one SPARQL query can match: facts, their times, and tests of those."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import cast

import networkx as nx

from tempqa import logic
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Call, Lambda, Name, Node, conjuncts, is_query, variables
from tempqa.reason import plan as p
from tempqa.reason.plan import Condition, Fact, OwnTime, Plan, Time, Trait
from tempqa.reason.planning.naming import Naming
from tempqa.reason.planning.rewriting import CONVERSES, LIFE, SYMBOLS
from tempqa.reason.queries import Query, Select, bare_plan
from tempqa.sparql.terms import Iri, Var

ENCLOSING = ("within", "subclass")
_MAX_FACTS, _MAX_UNKNOWNS = 12, 3


def is_date(atom: Call, kb: KnowledgeBase) -> bool:
    has_a_value = atom.is_relation and len(atom.args) == 3 and isinstance(atom.args[2], logic.Var)
    return has_a_value and kb.expand(atom.name) in kb.date_relations


class Selection:
    """`read` are the variables that other atoms use, and `given` those that have values already."""

    def __init__(
        self,
        atoms: Sequence[Call],
        answer: logic.Var | None,
        read: Collection[logic.Var],
        given: Collection[logic.Var],
        anchors: Mapping[logic.Var, Lambda],
        kb: KnowledgeBase,
        plan_query: Callable[[Node], Query],
    ) -> None:
        self._atoms, self._anchors, self._kb, self._plan_query = atoms, anchors, kb, plan_query
        self._dates = [atom for atom in atoms if is_date(atom, kb)]
        self._times = {a.args[0]: a for a in atoms if a.name in ("interval", LIFE, "start", "end")}
        handles = {atom.args[0] for atom in atoms if atom.is_relation}
        used = dict.fromkeys(var for atom in atoms for var in variables(atom))
        timed = {*self._times, *anchors, *(atom.args[2] for atom in self._dates)}
        self._things = [var for var in used if var not in handles and var not in timed]
        self._read = [var for var in used if var in read or var in given if var not in anchors]
        self._given = [var for var in self._things if var in given]
        self._answer = answer if answer in self._things else None
        self._naming = Naming(self._answer, kb, plan_query)
        self._traits = [atom for atom in atoms if self._is_trait(atom)]
        statements = (atom for atom in atoms if atom.is_relation and len(atom.args) == 3)
        others = {*self._dates, *self._traits}
        self._facts = {atom: self._fact(atom) for atom in statements if atom not in others}

    def select(self, time: Time | None) -> Select:
        """`time` is the one that the answer is computed from."""
        reads = tuple((var.name, self._source(var)) for var in self._read)
        conditions = tuple(self._condition(a) for a in self._atoms if a.name in CONVERSES)
        enclosing = [self._enclosure(atom) for atom in self._atoms if atom.name in ENCLOSING]
        clocks = [s.clock if isinstance(s, Time) else s for _, s in reads if not isinstance(s, Var)]
        plan = Plan(
            answer=Var("answer") if self._answer else None,
            time=None if self._answer else time,
            facts=tuple(self._facts.values()),
            traits=tuple(map(self._trait, self._traits)),
            dates=tuple(map(self._date, self._dates)),
            conditions=conditions,
            also_dated=tuple(dict.fromkeys(clocks)),
            limits=tuple(self._limit(atom) for atom in self._atoms if atom.name in SYMBOLS),
            enclosures=tuple(one for one in enclosing if isinstance(one, p.Enclosure)),
            surroundings=tuple(one for one in enclosing if isinstance(one, p.Surrounding)),
            is_plain=self._read == [self._answer],
            looks_ahead=any(atom.name == "ahead" for atom in self._atoms),
        )
        given = tuple((var.name, self._naming.var(var)) for var in self._given)
        plan = replace(plan, inputs=tuple(self._naming.inputs.items()))
        return Select(self._started(plan, [var for _, var in given]), reads, given)

    def time(self, var: Node) -> Time | None:
        """The time, within this query, that a variable stands for."""
        match self._times.get(var):
            case Call("start" | "end" as part, (_, whole)):
                time = self.time(whole)
                is_whole = time and time.part == "whole"
                return Time(time.clock, cast(p.Part, part)) if time and is_whole else time
            case Call(name, (_, source)):
                return Time(self._clock(source, from_birth=name == LIFE))
        return next((Time(self._date(a)) for a in self._dates if var in a.args[::2]), None)

    def _source(self, var: logic.Var) -> Var | Fact | Time:
        if var in self._things:
            return self._naming.var(var)
        facts = (fact for atom, fact in self._facts.items() if atom.args[0] == var)
        source = next(facts, None) or self.time(var)
        if source is None:
            raise InputError(f"{var} qualifies no fact. A fact reads relation(e, subject, value).")
        return source

    def _clock(self, source: Node, *, from_birth: bool) -> p.Clock:
        for atom in self._dates:
            if atom.args[2] == source:
                return self._date(atom)
        for atom in self._atoms:
            if atom.is_relation and len(atom.args) == 3 and atom.args[0] == source:
                if atom in self._traits:
                    raise InputError(f"{atom} is only a filter, and has no time.")
                return self._date(atom) if atom in self._dates else self._facts[atom]
        return OwnTime(self._naming.term(source), from_birth=from_birth)

    def _is_trait(self, atom: Call) -> bool:
        """An undated type or the like, of something that another fact finds, is only a filter."""
        if not (atom.is_relation and len(atom.args) == 3) or isinstance(atom.args[2], logic.Var):
            return False
        handle, _, value = atom.args
        uses = (one.args[-1] if one.name == "interval" else one.args[0] for one in self._atoms)
        is_used = handle in self._read or list(uses).count(handle) > self._sharing(handle)
        starts = [one for one in self._atoms if one.is_relation and _has_a_constant(one)]
        if _is_a_choice(value):
            return not is_used and any(not _is_a_choice(one.args[-1]) for one in starts)
        traits = self._kb.schema.core_terms.traits
        if is_used or is_query(value) or self._kb.expand(atom.name) not in traits:
            return False
        reached = self._joined_to(atom)
        joined = [one for one in starts if one in reached]
        ordinary = [one for one in joined if self._kb.expand(one.name) not in traits]
        # "Cities in Europe" are far more than the editions that they hosted.
        placed = {arg for one in self._atoms if one.name == "within" for arg in one.args}
        unplaced = [one for one in joined if one.args[1] not in placed]
        return atom != (ordinary or unplaced or joined)[0]

    def _sharing(self, handle: Node) -> int:
        """TempQA-WD gives several facts one variable."""
        return sum(a.is_relation and len(a.args) == 3 and a.args[0] == handle for a in self._atoms)

    def _joined_to(self, atom: Call) -> set[Node]:
        graph: nx.Graph[Node] = nx.Graph()
        for one in (one for one in self._atoms if one.name not in CONVERSES):
            nx.add_star(graph, [one, *variables(one)])
        return nx.node_connected_component(graph, atom)

    def _fact(self, atom: Call) -> Fact:
        handle, subject, value = atom.args
        details = tuple(
            (self._kb.expand(other.name), self._naming.term(other.args[1]))
            for other in self._atoms
            if other.is_relation and len(other.args) == 2 and other.args[0] == handle
        )
        relation, holder = self._kb.expand(atom.name), self._naming.term(subject)
        is_own_record = isinstance(holder, Var) and self._kb.is_of_a_row(relation)
        node = self._naming.var(subject) if is_own_record else self._naming.fresh(atom, "statement")
        return Fact(relation, holder, self._naming.term(value), node, details)

    def _trait(self, atom: Call) -> Trait:
        _, subject, value = atom.args
        values = value.args if isinstance(value, Call) and _is_a_choice(value) else (value,)
        terms = tuple(map(self._naming.term, values))
        return Trait(self._kb.expand(atom.name), self._naming.term(subject), terms)

    def _date(self, atom: Call) -> OwnTime:
        return OwnTime(self._naming.term(atom.args[1]), self._kb.expand(atom.name))

    def _limit(self, atom: Call) -> p.Limit:
        value, bound, symbol = self._naming.var(atom.args[0]), atom.args[1], SYMBOLS[atom.name]
        if isinstance(bound, Name):
            return p.Limit(value, symbol, Iri(self._kb.expand(bound.value)))
        if isinstance(bound, logic.Number | logic.Amount):
            return p.Limit(value, symbol, Decimal(bound.value))
        return p.Limit(value, symbol, self._plan_query(bound))

    def _enclosure(self, atom: Call) -> p.Enclosure | p.Surrounding:
        thing, whole = atom.args
        if atom.name == "within" and isinstance(whole, logic.Var) and whole != thing:
            return p.Surrounding(self._naming.var(thing), self._naming.var(whole))
        if not isinstance(place := self._naming.term(whole), Iri):
            raise InputError(f"The second argument of {atom.name} has to be an entity.")
        is_class = atom.name == "subclass"
        return p.Enclosure(self._naming.var(thing), place, is_class, thing == self._answer)

    def _condition(self, atom: Call) -> Condition:
        time, written = self.time(atom.args[0]), self._anchors[cast(logic.Var, atom.args[1])]
        assert time is not None
        anchor, relation = self._plan_query(written), cast(p.Relation, atom.name)
        plan = bare_plan(anchor)
        is_a_term = plan is not None and plan.time is not None and plan.time.part == "whole"
        is_in_series = is_a_term and relation in ("before", "after")
        return Condition(time, relation, anchor, self._rival(written) if is_in_series else None)

    def _rival(self, anchor: Lambda) -> p.Term | None:
        """Who stands in the answer's place, if the anchor is the query's own fact about another."""
        for mine in self._facts:
            for other in (a for a in conjuncts(anchor) if (a.name, len(a.args)) == (mine.name, 3)):
                for asked, fixed in ((1, 2), (2, 1)):
                    sides = mine.args[fixed], other.args[fixed]
                    is_parallel = sides[0] == sides[1] or all(map(_is_open, sides))
                    member = other.args[asked]
                    if mine.args[asked] == self._answer and is_parallel and not _is_open(member):
                        return self._naming.term(member)
        return None

    def _started(self, plan: Plan, given: Sequence[Var]) -> Plan:
        """With its facts in join order: outwards from what is known, so that none scans the KB."""
        known = [*self._naming.inputs, *given]
        clocks = (*plan.dates, *plan.also_dated, *(c.time.clock for c in plan.conditions))
        owns = [clock for clock in clocks if isinstance(clock, OwnTime)]

        def is_tied(terms: Iterable[p.Term]) -> bool:
            return any(isinstance(term, Iri) or term in known for term in terms)

        things = [own.thing for own in owns]
        if plan.enclosures and not is_tied(plan.terms):
            plan = replace(plan, needs_a_start=True)
            known += [one.var for one in plan.enclosures]
        elif things and isinstance(things[0], Var) and not is_tied((*plan.terms, *things)):
            plan, known = replace(plan, unnamed=owns[0]), [*known, things[0]]
        graph: nx.Graph[Fact | p.Term | str] = nx.Graph()
        graph.add_node("known")
        for fact in plan.facts:
            ends = (t if isinstance(t, Var) and t not in known else "known" for t in fact.terms)
            nx.add_star(graph, [fact, *ends])
        return self._checked(plan, _facts_of(nx.bfs_tree(graph, "known")), known, owns)

    def _checked(
        self, plan: Plan, facts: tuple[Fact, ...], known: Sequence[Var], owns: Sequence[OwnTime]
    ) -> Plan:
        for atom, fact in self._facts.items():
            if fact not in facts:
                raise InputError(
                    f"{atom} is not tied to any entity, so it would read the whole KB."
                )
        handles = {atom.args[0] for atom in self._facts}
        for atom in self._atoms:
            if atom.is_relation and len(atom.args) == 2 and atom.args[0] not in handles:
                raise InputError(
                    f"{atom} qualifies no fact. A fact reads relation(e, subject, value)."
                )
        bound = {*plan.terms, *known}
        if any(one.inner not in bound or plan.needs_a_start for one in plan.surroundings):
            raise InputError("within(x, y) with no entity needs a fact that ties x to one.")
        bound |= {one.outer for one in plan.surroundings}
        for var in self._things:
            if self._naming.var(var) not in bound:
                raise InputError(f"No fact ties the variable {var} to an entity.")
        if not (facts or owns or plan.enclosures):
            raise InputError("The λ-expression asks nothing of the KB.")
        # Each fact multiplies the rows. A cell of a row that is at hand adds none.
        joined = [fact for fact in facts if not self._kb.is_of_a_row(fact.relation)]
        unknowns = {t for f in joined for t in (f.subject, f.value) if isinstance(t, Var)}
        if len(joined) > _MAX_FACTS or len(unknowns - {*known}) > _MAX_UNKNOWNS:
            raise InputError(
                f"The λ-expression joins more than the limit of {_MAX_FACTS} facts or "
                f"{_MAX_UNKNOWNS} unknowns in one query. Nest a part of it as a query of its own."
            )
        return replace(plan, facts=facts)


def _facts_of(nodes: Iterable[object]) -> tuple[Fact, ...]:
    return tuple(node for node in nodes if isinstance(node, Fact))


def _is_open(node: Node) -> bool:
    return isinstance(node, logic.Var)


def _is_a_choice(node: Node) -> bool:
    return isinstance(node, Call) and node.name == "any"


def _has_a_constant(atom: Call) -> bool:
    return not all(map(_is_open, atom.args))
