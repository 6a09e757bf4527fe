"""Reads a KB-specific λ as a plan: its facts in join order, its conditions, and their anchors."""

from collections.abc import Iterable
from typing import cast

from tempqa import logic
from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table import vocabulary as tab
from tempqa.logic import (
    FORMULAS,
    Call,
    Lambda,
    Name,
    Node,
    Number,
    atoms_of,
    is_query,
    is_stated,
    stated_date,
)
from tempqa.logic.stated import read_occasion
from tempqa.reason import plan as p
from tempqa.reason.atoms import ENCLOSING, Atoms
from tempqa.reason.measures import LIMITS, formula_plan, quantity
from tempqa.reason.naming import Naming
from tempqa.reason.plan import Anchor, Condition, Fact, OwnTime, Plan, Term, Time, Trait
from tempqa.reason.stars import Stars
from tempqa.settings import Settings
from tempqa.sparql.terms import Iri, Var
from tempqa.temporal import Span

_MAX_FACTS, _MAX_UNKNOWNS = 12, 3
_CUTS = ("start", "end", "year")
_STAGES = ("teenager", "child", "aged")


def make_plan(query: Node, kb: KnowledgeBase, settings: Settings) -> Plan:
    """Raises InputError if the λ has no meaning, or one that tempqa cannot compute."""

    def within(node: Node, answer: logic.Var | None) -> _Planner:
        return _Planner(atoms_of(node), answer, kb, settings)

    def entity(node: Node) -> str:
        if not isinstance(node, Name):
            raise InputError(f"{node} is not an entity.")
        return kb.expand(node.value)

    match query:
        case Call(name) if name in FORMULAS:
            return formula_plan(query, lambda part: make_plan(part, kb, settings), entity)
        case Lambda(answer, logic.And() | Call()) if not is_query(query.body):
            return within(query, answer).plan()
        case Call("exists", (logic.And() | Call(),)):
            return within(query, None).plan()
        case Call("count", (counted,)):
            return replace(make_plan(counted, kb, settings), counts=True, reads_all=True)
        case Call("among", (member, members)):
            sought = Iri(kb.expand(member.value)) if isinstance(member, Name) else None
            return replace(
                make_plan(members, kb, settings), member=sought or make_plan(member, kb, settings)
            )
        case Call("min" | "max", (Lambda(answer), Number(offset), Number(limit))):
            key = answer
        case Call(
            "argmin" | "argmax",
            (Lambda(answer), Lambda(_, Lambda(key)), Number(offset), Number(limit)),
        ):
            pass
        case _:
            raise InputError(
                f"This is not a query: {str(query)[:80]}. A query is `lambda x. ...`, "
                "argmin(f, g, offset, limit), min(f, offset, limit), count(f) or exists(...)."
            )
    if offset < 0 or limit < 1:
        raise InputError(f"{query.name} needs an offset of 0 or more and a limit of 1 or more.")
    planner = within(query, answer)
    place = query.name.endswith("max"), offset, limit
    if ranking := planner.ranking(key, *place):
        return planner.plan(ranking=ranking)
    return planner.plan(p.Order(planner.time(key), *place))


class _Planner:
    def __init__(
        self, atoms: Iterable[Call], answer: logic.Var | None, kb: KnowledgeBase, settings: Settings
    ) -> None:
        self._kb, self._settings, self._answer = kb, settings, answer
        self._atoms = Atoms(atoms, answer, kb)
        self._naming = Naming(answer, kb, lambda query: make_plan(query, kb, settings))
        self._facts = {a: self._fact(a) for a in self._atoms.own if self._atoms.is_fact(a)}

    def plan(self, order: p.Order | None = None, ranking: p.Ranking | None = None) -> Plan:
        match self._answer and self._atoms.definitions.get(self._answer):
            case Call("duration", (_, of, *other)) if chosen := self._chosen(of):
                at = self._anchor(other[0]) if other else None
                return replace(chosen, output="duration", at=at)
            case Call("old", (_, of)) if chosen := self._chosen(of):
                return replace(chosen, output="age", at=self._stated([Call("now", ())]))
        output, time, at = self._output()
        enclosing = [self._enclosure(atom) for atom in self._atoms.own if atom.name in ENCLOSING]
        enclosures = tuple(one for one in enclosing if isinstance(one, p.Enclosure))
        surroundings = tuple(one for one in enclosing if isinstance(one, p.Surrounding))
        ends = (term for fact in self._facts.values() for term in _terms(fact))
        is_tied = any(isinstance(term, Iri) or term in self._naming.inputs for term in ends)
        starts = [] if is_tied else [one.var for one in enclosures]
        facts = self._in_join_order(starts)
        conditions = tuple(
            self._condition(atom)
            for atom in self._atoms.comparisons
            if atom.args[0] not in self._atoms.anchored
        )
        traits = tuple(self._trait(atom) for atom in self._atoms.own if self._atoms.is_trait(atom))
        dates = tuple(self._date(atom) for atom in self._atoms.own if self._atoms.is_date(atom))
        limits = tuple(self._limit(atom) for atom in self._atoms.own if atom.name in LIMITS)
        key = ranking and ranking.key
        answer = Var("answer") if output == "value" else None
        inputs = tuple(self._naming.inputs.items())
        bound = {term for fact in facts for term in _terms(fact)} | {*self._naming.inputs, *starts}
        if any(one.inner not in bound or starts for one in surroundings):
            raise InputError("within(x, y) with no entity needs a fact that ties x to one.")
        bound |= {one.outer for one in surroundings}
        times = (time, order and order.time, *(condition.time for condition in conditions))
        clocks = [found.clock for found in (*times, key) if isinstance(found, Time)]
        things = [own.thing for own in (*dates, *clocks) if isinstance(own, OwnTime)]
        tested = (key, *(trait.subject for trait in traits), *(limit.value for limit in limits))
        for term in (answer, *things, *tested, *(one.var for one in enclosures)):
            if isinstance(term, Var) and term not in bound:
                name = self._naming.origin(term)
                raise InputError(f"No fact ties the variable {name} to an entity.")
        if not (facts or things or starts):
            raise InputError("The λ-expression asks nothing of the KB.")
        plan = Plan(output, answer, time, facts, traits, dates, inputs, conditions, order, at=at)
        return replace(
            plan,
            limits=limits,
            ranking=ranking,
            also_dated=(key.clock,) if isinstance(key, Time) else (),
            reads_all=bool(ranking and ranking.by != "value"),
            enclosures=enclosures,
            surroundings=surroundings,
            needs_a_start=bool(starts),
        )

    def ranking(self, key: Node, descending: bool, offset: int, limit: int) -> p.Ranking | None:
        """None if the key is a time."""
        place = descending, offset, limit
        match self._atoms.definitions.get(key):
            case Call("tally" | "total" as by, (_, logic.Var() as of)):
                return p.Ranking(
                    "tally" if by == "tally" else "total", self._naming.var(of), *place
                )
            case Call("duration", (_, time)):
                return p.Ranking("length", self.time(time), *place)
            case None if any(atom.args[2] == key for atom in self._facts):
                return p.Ranking("value", self._naming.var(key), *place)
        return None

    def _limit(self, atom: Call) -> p.Limit:
        value, bound = self._naming.var(atom.args[0]), atom.args[1]
        if isinstance(bound, Name) and atom.name in ("equal", "unequal"):
            return p.Limit(value, LIMITS[atom.name], Iri(self._kb.expand(bound.value)))
        number = quantity(bound, lambda query: make_plan(query, self._kb, self._settings))
        return p.Limit(value, LIMITS[atom.name], number)

    def _enclosure(self, atom: Call) -> p.Enclosure | p.Surrounding:
        thing, whole = atom.args
        if atom.name == "within" and isinstance(whole, logic.Var) and whole != thing:
            return p.Surrounding(self._naming.var(thing), self._naming.var(whole))
        if not isinstance(place := self._naming.term(whole), Iri):
            raise InputError(f"The second argument of {atom.name} has to be an entity.")
        return p.Enclosure(
            self._naming.var(thing), place, atom.name == "subclass", thing == self._answer
        )

    def time(self, var: Node, depth: int = 0) -> Time:
        """The time, within this query, that a variable stands for."""
        match self._atoms.definitions.get(var) if depth <= len(self._atoms.definitions) else None:
            case Call("interval", (_, source)) if not is_stated(source):
                return Time(self._clock(source))
            case Call("start" | "end" as part, (_, whole)):
                time = self.time(whole, depth + 1)
                return time if time.part != "whole" else Time(time.clock, cast(p.Part, part))
            case Call("year", (_, whole)):
                return self.time(whole, depth + 1)
            case None if any(self._atoms.is_date(a) and a.args[2] == var for a in self._atoms.own):
                return Time(self._clock(var))
        raise InputError(f"{var} is not the time of a fact. Define it with interval({var}, ...).")

    def _output(self) -> tuple[p.Output, Time | None, Anchor | None]:
        answer = self._answer
        if answer is None:
            return "truth", None, None
        match self._atoms.definitions.get(answer):
            case Call("duration", (_, time, *other)):
                return "duration", self.time(time), self._anchor(other[0]) if other else None
            case Call("old", (_, who, *when)):
                at = self._anchor(when[0]) if when else self._stated([Call("now", ())])
                is_time = who in self._atoms.definitions
                return "age", self.time(who) if is_time else Time(self._clock(who, True)), at
            case Call("year"):
                return "year", self.time(answer), None
            case None if not any(
                self._atoms.is_date(a) and a.args[2] == answer for a in self._atoms.own
            ):
                return "value", None, None
        return "date", self.time(answer), None

    def _chosen(self, time: Node) -> Plan | None:
        """The plan of `interval(time, min(...))`: one of several times, picked by its order."""
        match self._atoms.definitions.get(time):
            case Call("interval", (_, source)) if is_query(source):
                plan = make_plan(source, self._kb, self._settings)
                return plan if plan.output == "date" else None
        return None

    def _clock(self, source: Node, from_birth: bool = False) -> p.Clock:
        for atom in self._atoms.own:
            if self._atoms.is_date(atom) and atom.args[2] == source:
                return self._date(atom)
        for atom in self._atoms.own:
            if atom.is_relation and len(atom.args) == 3 and atom.args[0] == source:
                if self._atoms.is_trait(atom):
                    raise InputError(f"{atom} is only a filter, and has no time.")
                return self._date(atom) if self._atoms.is_date(atom) else self._facts[atom]
        return OwnTime(self._naming.term(source), from_birth=from_birth)

    def _condition(self, atom: Call) -> Condition:
        time, anchor = self.time(atom.args[0]), self._anchor(atom.args[1])
        rival = None if atom.name == "overlap" or anchor.cuts else self._rival(atom.args[1], anchor)
        return Condition(time, cast(p.Relation, atom.name), anchor, rival)

    def _rival(self, time: Node, anchor: Anchor) -> Term | None:
        """Who stands in the answer's place, if the anchor is the query's own fact about another."""
        source = anchor.source
        if (
            not isinstance(source, Plan)
            or anchor.ages
            or (source.time and source.time.part != "whole")
        ):
            return None
        theirs = [
            node for node in self._atoms.all if node in self._atoms.group(time) and node.is_relation
        ]
        for mine in self._facts:
            for other in (
                atom for atom in theirs if atom.name == mine.name and len(atom.args) == 3
            ):
                for asked, fixed in ((1, 2), (2, 1)):
                    is_parallel = mine.args[fixed] == other.args[fixed] or all(
                        isinstance(atom.args[fixed], logic.Var) for atom in (mine, other)
                    )
                    member = other.args[asked]
                    if (
                        mine.args[asked] == self._answer
                        and is_parallel
                        and not isinstance(member, logic.Var)
                    ):
                        return self._naming.term(member)
        return None

    def _anchor(self, time: Node, depth: int = 0) -> Anchor:
        if depth > len(self._atoms.definitions):
            raise InputError(f"{time} is defined by way of itself.")
        if (chosen := self._chosen(time)) is not None:
            return Anchor(chosen)
        match self._atoms.definitions.get(time):
            case Call("interval", (_, *terms)) if all(map(is_stated, terms)):
                return self._stated(terms)
            case Call("interval", (_, Call("occasion") as term)):
                name, span = read_occasion(term, self._settings.today)
                return Anchor(span, name=name)
            case Call("year", (_, whole, Number(years))):
                anchor = self._anchor(whole, depth + 1)
                side: p.Cut = "end" if years > 0 else "start"
                return replace(anchor, cuts=(*anchor.cuts, side, years), is_now=False)
            case Call(cut, (_, whole)) if cut in _CUTS:
                anchor = self._anchor(whole, depth + 1)
                return replace(anchor, cuts=(*anchor.cuts, cast(p.Cut, cut)), is_now=False)
            case Call(stage, (_, who, *bounds)) if stage in _STAGES:
                ages = [bound.value for bound in bounds if isinstance(bound, Number)]
                first, last = ages if len(ages) == 2 else getattr(self._settings, stage, (0, -1))
                if not 0 <= first <= last < 1000:
                    raise InputError("aged needs two ages, the lesser first.")
                birth = self._anchor_plan(time, Call("old", (time, who)))
                return Anchor(replace(birth, output="date", at=None), (first, last))
        return Anchor(self._anchor_plan(time))

    def _anchor_plan(self, time: Node, definition: Call | None = None) -> Plan:
        atoms, comparisons = self._atoms.behind(time)
        if definition:
            atoms = [
                definition if atom == self._atoms.definitions[time] else atom for atom in atoms
            ]
        if not isinstance(time, logic.Var) or len(atoms) + len(comparisons) >= len(self._atoms.all):
            raise InputError(f"{time} is not a time. Define it with interval({time}, ...).")
        plan = _Planner([*atoms, *comparisons], time, self._kb, self._settings).plan()
        if plan.time is None:
            raise InputError(f"{time} is not a time. Define it with interval({time}, ...).")
        return plan

    def _stated(self, terms: list[Node]) -> Anchor:
        first, last = (stated_date(term, self._settings.today) for term in (terms[0], terms[-1]))
        return Anchor(Span.covering(first.first, last.last), is_now=terms == [Call("now", ())])

    def _fact(self, atom: Call) -> Fact:
        handle, subject, value = atom.args
        details = tuple(
            (self._kb.expand(other.name), self._naming.term(other.args[1]))
            for other in self._atoms.own
            if other.is_relation and len(other.args) == 2 and other.args[0] == handle
        )
        relation, holder = self._kb.expand(atom.name), self._naming.term(subject)
        is_own_record = isinstance(holder, Var) and self._kb.is_of_a_row(relation)
        node = self._naming.var(subject) if is_own_record else self._naming.fresh(atom, "statement")
        return Fact(relation, holder, self._naming.term(value), node, details)

    def _trait(self, atom: Call) -> Trait:
        _, subject, value = atom.args
        values = value.args if isinstance(value, Call) and value.args else (value,)
        return Trait(
            self._kb.expand(atom.name),
            self._naming.term(subject),
            tuple(map(self._naming.term, values)),
        )

    def _date(self, atom: Call) -> OwnTime:
        return OwnTime(self._naming.term(atom.args[1]), self._kb.expand(atom.name))

    def _in_join_order(self, starts: list[Var]) -> tuple[Fact, ...]:
        """Outwards from the entities that are known, so that no pattern ranges over the KB."""
        graph: Stars[Fact | Term | str] = Stars()
        for fact in self._facts.values():
            known = (*self._naming.inputs, *starts)
            ends = (t if isinstance(t, Var) and t not in known else "known" for t in _terms(fact))
            graph.add(fact, ends)
        ordered = tuple(node for node in graph.reached_from("known") if isinstance(node, Fact))
        for atom, fact in self._facts.items():
            if fact not in ordered:
                raise InputError(
                    f"{atom} is not tied to any entity, so it would read the whole KB."
                )
        handles = {atom.args[0] for atom in self._facts}
        for atom in self._atoms.own:
            if atom.is_relation and len(atom.args) == 2 and atom.args[0] not in handles:
                raise InputError(
                    f"{atom} qualifies no fact. A fact reads relation(e, subject, value)."
                )
        self._check_size(ordered)
        return ordered

    def _check_size(self, facts: Iterable[Fact]) -> None:
        """Each fact multiplies the rows, and a local query cannot be stopped. A cell adds none."""
        joined = [fact for fact in facts if not fact.relation.startswith(tab.OWN)]
        unknowns = {t for f in joined for t in (f.subject, f.value) if isinstance(t, Var)}
        if len(joined) > _MAX_FACTS or len(unknowns - {*self._naming.inputs}) > _MAX_UNKNOWNS:
            raise InputError(
                f"The λ-expression joins more than the limit of {_MAX_FACTS} facts or "
                f"{_MAX_UNKNOWNS} unknowns in one query. Nest a part of it as a query of its own."
            )


def _terms(fact: Fact) -> list[Term]:
    return [fact.subject, fact.value, *(value for _, value in fact.details)]
