"""First, oldest, longest, most: a set in the order of a key, and the places picked from it."""

from collections.abc import Sequence

from msgspec import Struct

from tempqa.logic import Call, Lambda, Node, Number, Var, call, conjoin, walk
from tempqa.understand.composer.draft import Draft, Unsayable
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import Branch

#: Those that want the greatest key.
GREATEST = ("last", "previous", "oldest", "longest", "more")
#: How the key compares with what follows "than".
TESTS = {
    **dict.fromkeys(("oldest", "longest", "more"), "greater"),
    **dict.fromkeys(("youngest", "shortest", "less"), "less"),
    **{"first": "before", "last": "after", "atleast": "at_least", "atmost": "at_most"},
}


class Order(Struct, frozen=True):
    key: Var
    is_descending: bool
    offset: int = 0
    limit: int = 1


def placed(draft: Draft, key: Var, is_descending: bool, marks: Sequence[Branch], /) -> Order:
    """`marks` are its ordinal and its number: "second longest", "last two"."""
    offset, limit = 0, 1
    for mark in marks:
        draft.use(mark)
        if mark.tag == "number":
            limit = draft.whole_number(mark)
        elif place := values.ordinal(mark.words.text):
            offset, is_descending = abs(place) - 1, is_descending or place < 0
        else:
            raise Unsayable(mark)
    return Order(key, is_descending, offset, limit)


def picked(var: Var, atoms: Sequence[Call], order: Order | None, among: Node | None = None) -> Node:
    """The values of `var`. `among` are the things that the question names to choose from."""
    if order is None:
        return Lambda(var, conjoin([call("among", var, among), *atoms] if among else atoms))
    extreme, places = "max" if order.is_descending else "min", (order.offset, order.limit)
    if order.key == var:
        return call(extreme, picked(var, atoms, None, among), *map(Number, places))
    of_key = list(atoms) if among else _bearing_on(order.key, var, atoms)
    rest = [atom for atom in atoms if atom not in of_key]
    if not (among or any(var in walk(atom) for atom in rest)):
        of_key, rest = [call("equal", alias := Var(f"{order.key}_key"), order.key)], list(atoms)
        order = Order(alias, order.is_descending)
    members = among or Lambda(var, conjoin(rest))
    key = Lambda(var, Lambda(order.key, conjoin(of_key)))
    return call("arg" + extreme, members, key, *map(Number, places))


def _bearing_on(key: Var, var: Var, atoms: Sequence[Call]) -> list[Call]:
    """The atoms that give the key, as far as the facts that find the members."""
    uses = {atom: {node for node in walk(atom) if isinstance(node, Var)} for atom in atoms}
    finding = [
        a for a in atoms if a.name in ("fact", "or") and var in uses[a] and key not in uses[a]
    ]
    shared = {var}.union(*(uses[atom] for atom in finding))
    reached, size = {key}, 0
    while len(reached) > size:
        size = len(reached)
        reached.update(*(own - shared for own in uses.values() if own & reached))
    return [atom for atom in atoms if uses[atom] & reached]
