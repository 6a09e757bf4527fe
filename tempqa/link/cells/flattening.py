"""Rewrites a KB-neutral λ so that each query is one conjunction, and each name is in a fact."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from msgspec import Struct

from tempqa.link.binding.facts import answer_of
from tempqa.logic import (
    Amount,
    And,
    Call,
    Lambda,
    Node,
    Number,
    Text,
    Var,
    call,
    conjuncts,
    is_query,
    walk,
)
from tempqa.logic.scopes import as_a_set, keyed, parameters

EDGES = ("start", "end")
#: `#is(a, t)`: the answer is that time, unless a cell is given in its place.
IS = "#is"
#: Beside a fact's own roles: what its subject is one of, what it is not, and its number.
AMONG, UNLIKE, EQUAL = "among", "unlike", "equal"
#: And what a cell has to say, in all of those words.
SAYS = "says"


class Order(Struct, frozen=True):
    key: Var
    is_descending: bool
    offset: Node
    limit: Node


class Query(Node):
    """Stands in a λ in the place of a `lambda`, an order, or the body of a claim."""

    def __init__(self, head: Sequence[Var], atoms: Sequence[Call], order: Order | None) -> None:
        self.head, self.atoms, self.order = tuple(head), list(atoms), order

    __eq__, __hash__ = object.__eq__, object.__hash__


def renamed(node: Node, names: Mapping[Node, Node]) -> Node:
    """Bound variables too."""
    match node:
        case Var():
            return names.get(node, node)
        case Lambda(var, body):
            new = names.get(var, var)
            return Lambda(new if isinstance(new, Var) else var, renamed(body, names))
        case And(parts):
            return And(tuple(renamed_atom(part, names) for part in parts))
        case Call():
            return renamed_atom(node, names)
    return node


def renamed_atom(atom: Call, names: Mapping[Node, Node]) -> Call:
    return call(atom.name, *(renamed(arg, names) for arg in atom.args), words=atom.words)


def within(node: Node) -> set[Node]:
    """Its variables, bound or not."""
    return {one for one in walk(node) if isinstance(one, Var)}


def connected(atoms: Sequence[Call], var: Node) -> list[Call]:
    """Those that are tied to the variable, by way of any others."""
    uses = {atom: within(atom) for atom in atoms}
    reached, size = {var}, 0
    while len(reached) > size:
        size = len(reached)
        reached.update(*[own for own in uses.values() if own & reached])
    return [atom for atom in atoms if uses[atom] & reached]


def is_named(node: Node) -> bool:
    return isinstance(node, Text) or (isinstance(node, Call) and node.name == "any")


class Flattener:
    """Serves one λ, in which it leaves no two variables with one name."""

    def __init__(self, sorts: Mapping[Node, str]) -> None:
        self.sorts, self._numbers = dict(sorts), count(1)
        #: The pairs of facts that are the same, within a nested query and outside it.
        self.twins: dict[Node, Node] = {}

    def flattened(self, node: Node) -> Node:
        match node:
            case Call("among", (member, members)):
                return self.flattened(call("exists", self._joining(member, members)))
            case Call("exists" | "not" | "or" as name, bodies):
                return call(name, *(Query((), self._atoms(conjuncts(b)), None) for b in bodies))
            case Lambda() | Call("argmin" | "argmax" | "min" | "max"):
                return self._query(node)
            case Call(name, args):
                return call(name, *map(self.flattened, args), words=node.words)
        return node

    def _fresh(self, stem: str) -> Var:
        return Var(f"{stem}_{next(self._numbers)}")

    def _apart(self, query: Node) -> Node:
        """A nested query of the question shares no variable with what is around it."""
        own = dict.fromkeys(node for node in walk(query) if isinstance(node, Var))
        names: dict[Node, Node] = {var: self._fresh(var.name.partition("_")[0]) for var in own}
        self.sorts |= {names[var]: self.sorts[var] for var in own if var in self.sorts}
        return renamed(query, names)

    def _query(self, node: Node) -> Query:
        node, order = self._apart(node), None
        head, atoms = parameters(node), conjuncts(node)
        if isinstance(node, Call):
            members, *key, offset, limit = node.args
            if key and isinstance(key[0], Lambda):
                head, by, atoms = keyed(as_a_set(members, key[0].var), key[0])
            else:
                listed = as_a_set(members, self._fresh("a"))
                head, by, atoms = parameters(listed), parameters(listed)[-1], conjuncts(listed)
            for alias in [one for one in atoms if one.name == "equal" and one.args[0] == by]:
                if isinstance(other := alias.args[1], Var):
                    by, atoms = other, tuple(one for one in atoms if one != alias)
            order = Order(by, node.name.endswith("max"), offset, limit)
        query = Query(head, self._atoms(atoms), order)
        for var in head:
            self._set_apart(query, var)
        return query

    def _set_apart(self, query: Query, answer: Var) -> None:
        """An answer that is a time becomes the copy of one."""
        if any(one.name in ("interval", *EDGES) and one.args[0] == answer for one in query.atoms):
            time = self._fresh("i")
            atoms = [renamed_atom(atom, {answer: time}) for atom in query.atoms]
            for inner in (arg for atom in atoms for arg in atom.args if isinstance(arg, Query)):
                inner.atoms = [renamed_atom(atom, {answer: time}) for atom in inner.atoms]
            query.atoms = [*atoms, call(IS, answer, time)]
            if (order := query.order) and order.key == answer:
                query.order = Order(time, order.is_descending, order.offset, order.limit)
        elif all(atom.name == "not" for atom in query.atoms):
            query.atoms.insert(0, self._joining(answer))

    def _joining(self, subject: Node, *others: Node, role: str = "object") -> Call:
        roles = call("subject", subject), *(call(role, other) for other in others)
        return call("fact", self._fresh("e"), Text(""), *roles)

    def _atoms(self, atoms: Sequence[Call]) -> list[Call]:
        handles = {atom.args[0] for atom in atoms if atom.name == "fact"}
        times = {atom.args[0] for atom in atoms if atom.name in ("interval", *EDGES)}
        bound = {arg for atom in atoms if atom.is_relation for arg in atom.args}
        return [own for atom in atoms for own in self._atom(atom, handles | times | bound)]

    def _atom(self, atom: Call, timed: set[Node]) -> Iterator[Call]:
        match atom:
            case Call("fact"):
                yield from self._fact(atom)
            case Call("among" | "equal", (thing, named)) if is_named(named):
                yield from self._fact(self._joining(thing, named, role=AMONG))
            case Call("among", (thing, members)):
                yield from self._fact(self._joining(thing, members))
            case Call("unequal", (thing, Text() as named)):
                yield self._joining(thing, named, role=UNLIKE)
            case Call("equal", (thing, Number() | Amount() as value)) if thing in self.sorts:
                del self.sorts[thing]  # if it is asked for, it is what has that number
                yield self._joining(thing, value, role=EQUAL)
            case Call("interval", (time, order)) if _gives_times(order):
                yield from self._time_of_a_row(time, self._query(order))
            case Call("interval" | "old" | "tally" as name, (value, thing, *rest)) if (
                thing not in timed
            ):
                if not _is_a_thing(thing) or (name == "interval" and rest):
                    yield atom
                else:
                    yield from self._fact(about := self._joining(thing))
                    yield call(name, value, about.args[0], *rest)
            case _:
                flat = self.flattened(atom)
                assert isinstance(flat, Call)
                yield flat

    def _fact(self, fact: Call) -> Iterator[Call]:
        """A set that picks nothing only says more about the same row."""
        roles = []
        for role in fact.args[2:]:
            assert isinstance(role, Call)
            if isinstance(filler := role.args[0], Lambda):
                inner = self._query(filler)
                yield from inner.atoms
                filler = inner.head[0]
            roles.append(call(role.name, self.flattened(filler)))
        yield call("fact", *fact.args[:2], *roles)

    def _time_of_a_row(self, time: Node, query: Query) -> Iterator[Call]:
        """The earliest of some facts' times is the time of the earliest fact."""
        steps = (atom for atom in query.atoms if atom.name in (IS, "interval", *EDGES))
        sources = {atom.args[0]: atom for atom in steps}
        copy = sources.get(query.head[0])
        edge = sources.get(copy.args[1]) if copy else None
        whole = sources.get(edge.args[1]) if edge and edge.name in EDGES else edge
        handles = [atom.args[0] for atom in query.atoms if atom.name == "fact"]
        handle = whole.args[1] if whole else None
        if not (copy and edge and isinstance(handle, Var) and handle in handles):
            yield call("interval", time, query)
            return
        query.head = (handle,)
        query.atoms.remove(copy)
        yield (about := self._joining(query))
        self.twins[about.args[0]] = handle
        period = self._fresh("i") if edge.name in EDGES else time
        yield call("interval", period, about.args[0])
        if edge.name in EDGES:
            yield call(edge.name, time, period)


def _gives_times(query: Node) -> bool:
    steps = (
        one for one in walk(query) if isinstance(one, Call) and one.name in ("interval", *EDGES)
    )
    return is_query(query) and any(step.args[0] == answer_of(query) for step in steps)


def _is_a_thing(node: Node) -> bool:
    return isinstance(node, Var | Text) or is_query(node)
