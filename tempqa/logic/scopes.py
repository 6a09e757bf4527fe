"""Which variables the parts of a λ share.

A nested query sees the variables of the `lambda`s around it, unless it defines them anew. A `not`
or an `or` also sees those of the atoms beside it, and so do the arguments of a formula such as
`ratio`. Any other variable is its own.
"""

from collections.abc import Collection, Iterable, Sequence

from tempqa.logic.nodes import (
    And,
    Call,
    Lambda,
    Node,
    Var,
    atoms_of,
    conjuncts,
    is_query,
    variables,
)
from tempqa.logic.operators import CONNECTIVES, FORMULAS, OPERATORS


def parameters(node: Node) -> tuple[Var, ...]:
    """The variables of the `lambda`s that open it."""
    return (node.var, *parameters(node.body)) if isinstance(node, Lambda) else ()


def free_variables(node: Node) -> list[Var]:
    """Those that are not its own, in the order in which they are written."""
    match node:
        case Var():
            return [node]
        case Lambda(var, body):
            inner = [one for one in free_variables(body) if one != var]
        case Call(args=parts) | And(parts):
            inner = list(dict.fromkeys(var for part in parts for var in free_variables(part)))
        case _:
            return []
    own = defined_by(atoms_of(node)) if is_query(node) else set()
    return [var for var in inner if var not in own]


def defined_by(atoms: Iterable[Call]) -> set[Node]:
    definitions = (atom for atom in atoms if atom.name in OPERATORS and atom.args)
    return {atom.args[0] for atom in definitions if OPERATORS[atom.name].defines}


def plainly_used(atoms: Iterable[Call]) -> set[Var]:
    """The variables of a conjunction, but for those within a `not`, an `or` or a nested query."""
    return {var for atom in atoms if atom.name not in CONNECTIVES for var in arguments(atom)}


def arguments(atom: Call) -> list[Var]:
    """The variables that are an atom's arguments, or those of its roles and its formulas."""
    calls = (arg for arg in atom.args if isinstance(arg, Call))
    inner = (one for one in calls if one.name in FORMULAS or atom.name == "fact")
    return [*variables(atom), *(var for one in inner for var in arguments(one))]


def is_dependent(query: Node, named: Collection[Var]) -> bool:
    """Whether a nested query has other answers for other values of the outer variables."""
    is_of_variables = isinstance(query, Call) and query.name in FORMULAS and arguments(query)
    return bool(is_of_variables) or any(var in named for var in free_variables(query))


def shared_by(atom: Call, beside: Collection[Var], named: Collection[Var]) -> list[Var]:
    """The atom's variables that others can see. `named` are those of the `lambda`s around it."""
    if atom.name not in CONNECTIVES:
        own = arguments(atom)
        return [var for var in free_variables(atom) if var in own or var in named]
    inner = (one for branch in atom.args for one in conjuncts(branch))
    used = (var for one in inner for var in shared_by(one, beside, named))
    return [var for var in dict.fromkeys(used) if var in beside or var in named]


def with_own_handles(atoms: Sequence[Call]) -> list[Call]:
    """TempQA-WD may use one variable for a fact, and for the value of another: these are two."""
    values = {
        arg for atom in atoms if atom.is_relation for arg in atom.args[1:] if isinstance(arg, Var)
    }

    def apart(atom: Call) -> Call:
        if not (atom.is_relation and atom.args and atom.args[0] in values):
            return atom
        return Call(atom.name, (Var(f"#{atom.args[0]}"), *atom.args[1:]), at=atom.at)

    return list(map(apart, atoms))


def renamed(node: Node, old: Var, new: Var) -> Node:
    match node:
        case Var():
            return new if node == old else node
        case Lambda(var, body) if var != old:
            return Lambda(var, renamed(body, old, new))
        case Call(name, args):
            return Call(
                name, tuple(renamed(arg, old, new) for arg in args), at=node.at, words=node.words
            )
        case And(parts):
            return And(tuple(conjuncts(renamed(part, old, new))[0] for part in parts))
    return node


def as_a_set(node: Node, var: Var) -> Lambda:
    return node if isinstance(node, Lambda) else Lambda(var, Call("among", (var, node)))


def keyed(members: Lambda, key: Lambda) -> tuple[tuple[Var, ...], Var, tuple[Call, ...]]:
    """An order as one conjunction: the answer's variables, the key's, and the atoms of both."""
    head, (*aliases, by) = parameters(members), parameters(key)
    atoms, taken = conjuncts(key), free_variables(And(conjuncts(members)))
    for alias, var in zip(aliases, head, strict=False):
        if alias not in taken:
            atoms, by = conjuncts(renamed(And(atoms), alias, var)), var if by == alias else by
    return head, by, (*conjuncts(members), *atoms)
