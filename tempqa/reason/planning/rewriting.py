"""Rewrites a conjunction so that each atom does one thing, and takes only variables."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count

from tempqa.common.errors import InputError
from tempqa.logic import Call, Node, Number, Text, Var, call, is_query, is_stated
from tempqa.logic.operators import CONNECTIVES, DATE_PARTS, OPERATORS
from tempqa.logic.scopes import is_dependent, plainly_used, shared_by, with_own_handles
from tempqa.logic.types import Slot, Type
from tempqa.settings import Settings

#: The relations of time, each with its converse.
CONVERSES = {
    **{"overlap": "overlap", "before": "after", "after": "before"},
    **{"no_later": "no_earlier", "no_earlier": "no_later"},
}
#: The comparisons of values, each with its operator in SPARQL.
SYMBOLS = {
    **{"greater": ">", "less": "<", "at_least": ">=", "at_most": "<="},
    **{"equal": "=", "unequal": "!="},
}
#: Atoms that no λ can have. `life(t, x)` is an `interval` that begins with a birth, if it can;
#: `anchor(v, f)` is an `among` whose query has to find something.
LIFE, ANCHOR = "#life", "#anchor"
_MAX_ATOMS = 60


class Rewriter:
    """Serves one λ, so that the variables which it makes are all different."""

    def __init__(self, settings: Settings, row_number: str | None) -> None:
        self._settings, self._row_number, self._numbers = settings, row_number, count(1)

    def fresh(self) -> Var:
        return Var(f"#{next(self._numbers)}")

    def rewritten(
        self,
        atoms: Iterable[Call],
        wanted: Collection[Var],
        named: Collection[Var],
        times: Collection[Var],
    ) -> list[Call]:
        """`wanted` are read from it, `named` are seen by nested queries, and `times` are given."""
        own = list(dict.fromkeys(atoms))
        if len(own) > _MAX_ATOMS:
            raise InputError(f"The λ-expression joins more than the limit of {_MAX_ATOMS} atoms.")
        own = _with_the_present(with_own_handles(own))
        known = {*times, *(atom.args[0] for atom in own if defined_type(atom) == Type.TIME)}
        simple = [part for atom in own for part in self._simple(atom, named, known)]
        return without_the_unread(simple, wanted, named)

    def _simple(self, atom: Call, named: Collection[Var], times: set[Node]) -> Iterator[Call]:
        match atom:
            case Call("old", (age, who, *rest)):
                life = who if who in times or is_stated(who) else self.fresh()
                yield from () if life is who else self._simple(call(LIFE, life, who), named, times)
                yield from self._with_variables(call("old", age, life, *(rest or [call("now")])))
            case Call("child" | "teenager" | "aged" as stage, (time, who, *bounds)):
                ages = bounds or map(Number, getattr(self._settings, stage))
                life = who if who in times or is_stated(who) else self.fresh()
                yield from () if life is who else self._simple(call(LIFE, life, who), named, times)
                yield call("aged", time, life, *ages)
            case Call("row_number", (number, fact)):
                if not self._row_number:
                    raise InputError("row_number needs a table: this KB's facts have no order.")
                yield call(self._row_number, fact, number)
            case Call("interval", (_, *ends)) if all(map(is_stated, ends)):
                yield atom
            case Call(name, args) if atom.is_relation or name in _OF_THINGS:
                if len(args) == 3 and name == "interval":
                    yield from self._with_variables(atom)
                else:
                    yield from self._without_dependent_queries(atom, named)
            case Call("among", (Var(), _)):
                yield atom
            case Call("among", (member, members)):
                yield call(ANCHOR, sought := self.fresh(), member)
                yield call("among", sought, members)
            case Call("exists" | "exceeds" as name, args):
                yield from self._simple(_as_a_test(name, args), named, times)
            case Call(name) if name in (*CONNECTIVES, *SYMBOLS, ANCHOR):
                yield atom
            case _:
                yield from self._with_variables(atom)

    def _with_variables(self, atom: Call) -> Iterator[Call]:
        """Each term in it gets a variable of its own."""
        form = max(
            OPERATORS[atom.name].forms_for(len(atom.args)),
            key=lambda form: isinstance(form[-1], Slot) != isinstance(atom.args[-1], Text),
        )
        args = []
        for slot, arg in zip(form, atom.args, strict=True):
            if isinstance(slot, Slot) and not isinstance(arg, Var):
                definition = "interval" if is_stated(arg) else ANCHOR
                yield call(definition, var := self.fresh(), arg)
                arg = var
            args.append(arg)
        yield Call(atom.name, tuple(args), at=atom.at)

    def _without_dependent_queries(self, atom: Call, named: Collection[Var]) -> Iterator[Call]:
        """A query that depends on an outer variable cannot run first, as a first hop does."""
        args = []
        for arg in atom.args:
            if is_query(arg) and is_dependent(arg, named):
                yield call("among", var := self.fresh(), arg)
                arg = var
            args.append(arg)
        yield Call(atom.name, tuple(args), at=atom.at)


_OF_THINGS = ("interval", LIFE, "within", "subclass")


def _as_a_test(name: str, args: tuple[Node, ...]) -> Call:
    return call("greater", *args) if name == "exceeds" else call("or", *args)


def _with_the_present(atoms: list[Call]) -> list[Call]:
    """A stated date wins over "now": the current president in 2011 is 2011's."""
    compared = {atom.args[0] for atom in atoms if atom.name in CONVERSES}
    return [
        call("overlap", atom.args[0], call("now")) if atom.name == "current" else atom
        for atom in atoms
        if atom.name != "current" or atom.args[0] not in compared
    ]


def defined_type(atom: Call) -> Type | None:
    """That of the variable in its first place, if the atom says what that is."""
    if atom.name == LIFE:
        return Type.TIME
    if atom.name not in OPERATORS or not OPERATORS[atom.name].defines:
        return None
    slot = OPERATORS[atom.name].forms[0][0]
    assert isinstance(slot, Slot)
    if atom.name == "date_part":
        return DATE_PARTS[str(getattr(atom.args[2], "value", ""))]
    return slot.accepts


def without_the_unread(
    atoms: list[Call], wanted: Collection[Node], named: Collection[Var]
) -> list[Call]:
    """A definition that nothing reads would only drop the rows for which it has no value."""
    beside = plainly_used(atoms) | {var for var in wanted if isinstance(var, Var)}
    uses = [(atom, shared_by(atom, beside, named)) for atom in atoms]
    kept = [
        atom
        for atom in atoms
        if not defined_type(atom)
        or atom.args[0] in wanted
        or any(atom.args[0] in used for other, used in uses if other is not atom)
    ]
    return atoms if len(kept) == len(atoms) else without_the_unread(kept, wanted, named)
