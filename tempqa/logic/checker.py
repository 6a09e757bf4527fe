"""Checks a λ against the table of operators, and points at the first fault."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.logic import nodes as n
from tempqa.logic.nodes import Call, Lambda, Node, Text, Var, conjuncts, is_query
from tempqa.logic.operators import CONNECTIVES, DATE_PARTS, OPERATORS, ROLES, STATED
from tempqa.logic.scopes import (
    arguments,
    as_a_set,
    defined_by,
    keyed,
    parameters,
    plainly_used,
    with_own_handles,
)
from tempqa.logic.stated import stated_span
from tempqa.logic.types import ANYTHING, VALUE, Constant, Operator, Slot, Type
from tempqa.temporal import Day

_SENSE = re.compile(r"-\d+$")
_SHOWN = 70  # characters of the part at fault
_CHOICES_SHOWN = 16
_A_SLIP = 0.9  # how alike two names are, if one is the other mistyped
_ANY_DAY = Day(2000, 1, 1)


class _Scope(Struct, frozen=True):
    """The types that each variable in sight may still have; and those that a `lambda` binds."""

    types: dict[Var, Type]
    named: frozenset[Var]
    #: Those that have values before the atoms are met.
    given: frozenset[Var]


def check(query: Node) -> None:
    """Raises InputError unless this is a well-typed query."""
    if isinstance(query, Call) and query.is_frame and any(map(is_query, query.args)):
        raise _unknown(query)
    if not is_query(query):
        raise _fault(
            query,
            "this is not a query. A query is `lambda x. ...`, argmin(f, key, offset, limit), "
            "count(f), exists(...) or the like",
        )
    _term(query, _Scope({}, frozenset(), frozenset()))
    if isinstance(query, Call) and query.name != "among" and (loose := arguments(query)):
        raise _unbound(loose[0])


def _fault(node: Node, cause: str) -> InputError:
    text = str(node)
    shown = text if len(text) <= _SHOWN else text[: _SHOWN - 3] + "..."
    place = "" if node.at is None else f" at character {node.at + 1}"
    return InputError(f"In the λ{place}, {shown}: {cause}{'' if cause[-1] == '?' else '.'}")


def _unknown(call: Call) -> InputError:
    (nearest,) = get_close_matches(call.name.lower(), OPERATORS, 1, 0.0)
    return _fault(call, f"there is no operator {call.name}. Did you mean {nearest}?")


def _term(node: Node, scope: _Scope) -> Type:
    """The types that it may have. A set has those of its members as well."""
    match node:
        case Var():
            return scope.types.setdefault(node, ANYTHING)
        case n.Name() | Text():
            return Type.ENTITY
        case n.Number() | n.Amount():
            return Type.AMOUNT
        case Lambda():
            return Type.SET | _abstraction(parameters(node), conjuncts(node), node, scope)[-1]
        case Call("argmin" | "argmax"):
            return Type.SET | _order(node, scope)
        case Call("exists", (body,)):
            _abstraction((), conjuncts(body), body, scope)
            return Type.TRUTH
        case Call("exists"):
            _form(node, OPERATORS[node.name])  # which says what it takes
        case Call("among"):
            _abstraction((), (node,), node, scope)
            return Type.TRUTH
        case Call(name) if name in OPERATORS and (name == "exceeds" or not _is_atom(name)):
            return _applied(node, OPERATORS[name], scope)
        case Call() if node.is_frame and not _SENSE.search(node.name):
            raise _unknown(node)
    return Type.TRUTH


def _is_atom(name: str) -> bool:
    return OPERATORS[name].gives == Type.TRUTH


def _abstraction(
    head: Sequence[Var], atoms: Sequence[Call], whole: Node, outer: _Scope, key: Var | None = None
) -> list[Type]:
    """The types of the variables that a nested query gives."""
    if not atoms:
        raise _fault(whole, "this needs atoms, joined by ^")
    seen = outer.named - {*head, *defined_by(atoms)}
    types = {var: outer.types.get(var, ANYTHING) for var in seen}
    scope, head = _Scope(types, seen | set(head), seen), [*head, *filter(None, [key])]
    bound = _conjunction(atoms, scope, head)
    for var in head:
        if var not in bound:
            raise _unbound(var)
    return [scope.types.get(var, ANYTHING) for var in head]


def _order(call: Call, scope: _Scope) -> Type:
    _form(call, OPERATORS[call.name])
    members, key, *places = call.args
    _places(call, places)
    if not isinstance(key, Lambda) or len(parameters(key)) < 2:
        raise _fault(key, f"the key of {call.name} reads `lambda a. lambda k. ...`")
    head, by, atoms = keyed(as_a_set(members, key.var), key)
    *types, size = _abstraction(head, atoms, call, scope, by)
    if not size & (Type.TIME | Type.AMOUNT):
        raise _fault(by, f"a key is a time or an amount, and this is {size.with_article}")
    return types[-1]


def _places(call: Call, places: Sequence[Node]) -> None:
    offset, limit = (place.value for place in places if isinstance(place, n.Number))
    if offset < 0 or limit < 1:
        raise _fault(call, f"{call.name} needs an offset of 0 or more and a limit of 1 or more")


def _conjunction(atoms: Sequence[Call], scope: _Scope, wanted: Sequence[Var] = ()) -> set[Var]:
    """Returns the variables that have values once it is met."""
    for role in (atom for atom in atoms if atom.name in ROLES):
        raise _fault(role, f"{role.name}(x) is a role, and belongs within a fact(…)")
    known = [atom for atom in atoms if not atom.is_frame and atom.name not in CONNECTIVES]
    for atom in sorted(with_own_handles(known), key=lambda atom: not _defines(atom)):
        _atom(atom, scope)  # definitions go first, so that it is a misuse that is blamed
    for atom in (atom for atom in atoms if atom.is_frame):
        _frame(atom, scope)
    bound = {*scope.given, *(var for atom in atoms for var in _bound_by(atom, scope))}
    in_sight = plainly_used(atoms) | scope.named | scope.given | {*wanted}
    for atom in sorted(atoms, key=lambda atom: atom.name == "not"):
        if atom.name in CONNECTIVES:
            _form(atom, OPERATORS[atom.name])
            met = [_branch(branch, scope, in_sight, bound) for branch in atom.args]
            bound |= set.intersection(*met) & in_sight if atom.name == "or" else set()
    for var in (var for atom in known for var in arguments(atom)):
        if var not in bound:
            raise _unbound(var)
    return bound


def _branch(body: Node, outer: _Scope, in_sight: set[Var], bound: set[Var]) -> set[Var]:
    if not isinstance(body, n.And | Call):
        raise _fault(body, "a truth is needed here: atoms, joined by ^")
    types = {var: kind for var, kind in outer.types.items() if var in in_sight}
    met = _conjunction(conjuncts(body), _Scope(types, outer.named, frozenset(bound)))
    outer.types.update({var: kind for var, kind in types.items() if var in in_sight})
    return met


def _unbound(var: Var) -> InputError:
    return _fault(var, f"the variable {var} is unbound: no fact or definition gives it a value")


def _defines(atom: Call) -> bool:
    return atom.is_relation or OPERATORS[atom.name].defines


def _bound_by(atom: Call, scope: _Scope) -> list[Var]:
    if atom.name not in OPERATORS or atom.name == "fact":
        return arguments(atom)
    if atom.name in CONNECTIVES or (atom.name == "equal" and len(set(atom.args)) == 1):
        return []
    pairs = zip(_form(atom, OPERATORS[atom.name]), atom.args, strict=True)
    bound = [arg for slot, arg in pairs if isinstance(slot, Slot) and slot.binds]
    if atom.name == "interval":  # "what happened in 1933" has nothing else to go by
        bound += [arg for arg in atom.args[1:] if arg in scope.named]
    return [arg for arg in bound if isinstance(arg, Var)]


def _atom(atom: Call, scope: _Scope) -> None:
    if atom.is_relation:
        _relation(atom, scope)
    elif not _is_atom(atom.name):
        gives = OPERATORS[atom.name].gives.with_article
        raise _fault(atom, f"this is {gives}, and what ^ joins is a truth")
    elif atom.name == "exists":
        _form(atom, OPERATORS[atom.name])
        _term(atom, scope)
    else:
        _applied(atom, OPERATORS[atom.name], scope)


def _relation(atom: Call, scope: _Scope) -> None:
    if len(atom.args) not in (2, 3) or not isinstance(atom.args[0], Var):
        cause = "a fact reads relation(e, subject, value), and its qualifier relation(e, value)"
        raise _fault(atom, cause)
    expected = (Type.FACT, Type.ENTITY, VALUE) if len(atom.args) == 3 else (Type.FACT, VALUE)
    for arg, accepts in zip(atom.args, expected, strict=True):
        _argument(arg, Slot("", accepts), atom, scope)


def _frame(atom: Call, scope: _Scope) -> None:
    """A word with no sense is an operator gone wrong, if it has what no frame takes."""
    for arg in atom.args:
        if not isinstance(arg, Var):
            _term(arg, scope)
    types = [scope.types.setdefault(var, ANYTHING) for var in n.variables(atom)]
    if _SENSE.search(atom.name) or atom.name == "type":
        return
    is_measured = any(not kind & (Type.ENTITY | Type.FACT) for kind in types)
    has_numbers = any(isinstance(arg, n.Number | n.Amount) for arg in atom.args)
    has_handle = bool(atom.args) and isinstance(atom.args[0], Var)
    defines = len(atom.args) > 1 and (atom.args[0] in scope.named or not types[0] & Type.FACT)
    near = get_close_matches(atom.name, OPERATORS, 1, _A_SLIP)
    is_a_slip = len(types) == len(atom.args) > 1 and any(
        OPERATORS[x].forms_for(len(types)) for x in near
    )
    if is_measured or has_numbers or not has_handle or defines or is_a_slip:
        raise _unknown(atom)


def _applied(call: Call, operator: Operator, scope: _Scope) -> Type:
    found = []
    for slot, arg in zip(_form(call, operator), call.args, strict=True):
        if isinstance(slot, Slot):
            found.append(_argument(arg, slot, call, scope))
        elif isinstance(arg, Call):
            _term(arg.args[0], scope)
    if call.name in STATED:
        try:
            stated_span(call, _ANY_DAY)
        except InputError as error:
            raise _fault(call, str(error).removesuffix(".")) from None
    if call.name == "date_part" and isinstance(part := call.args[0], Var):
        scope.types[part] = DATE_PARTS[str(getattr(call.args[2], "value", ""))]
    if call.name in ("min", "max"):
        _places(call, call.args[1:])
    if call.name in _ALIKE:
        _make_alike(call, found, scope)
    return Type.SET | found[0] if operator.gives == Type.SET else operator.gives


#: Those whose two sides are of one type.
_ALIKE = ("among", "equal", "unequal", "greater", "less", "at_least", "at_most")


def _make_alike(call: Call, sides: Sequence[Type], scope: _Scope) -> None:
    one, other = (side & ~Type.SET for side in sides)
    if not one & other:
        raise _fault(call, f"{one.with_article} cannot be compared with {other.with_article}")
    scope.types.update(dict.fromkeys(n.variables(call), one & other))


def _argument(arg: Node, slot: Slot, of: Call, scope: _Scope) -> Type:
    if slot.binds == "defines" and not isinstance(arg, Var):
        raise _fault(arg, f"{of.name} takes a variable first")
    found = _term(arg, scope)
    is_a_set = slot.accepts == Type.SET
    fitting = found & (slot.members if is_a_set else slot.accepts)
    if is_a_set and not (Type.SET in found or (of.name == "among" and is_query(arg))):
        raise _fault(arg, f"{of.name} needs a set here, such as `lambda x. ...`")
    if not fitting:
        needed = (slot.members if is_a_set else slot.accepts).with_article
        cause = f"{of.name} needs {needed} here, and this is {(found & ~Type.SET).with_article}"
        raise _fault(arg, cause)
    if slot.is_stated and not (isinstance(arg, Call) and arg.name in STATED):
        raise _fault(arg, f'{of.name} needs a stated time here, such as date("1998") or now()')
    if isinstance(arg, Var):
        scope.types[arg] = fitting
    return fitting


def _form(call: Call, operator: Operator) -> tuple[Slot | Constant, ...]:
    """The signature that the call is written by."""
    forms = operator.forms_for(len(call.args))
    if not forms:
        counts = " or ".join(map(str, sorted({len(form) for form in operator.forms})))
        counts += " or more" if operator.repeats else ""
        usage = "; ".join(operator.signatures)
        raise _fault(
            call, f"{call.name} takes {counts} argument{'s' if counts != '1' else ''}: {usage}"
        )

    def misfits(form: tuple[Slot | Constant, ...]) -> int:
        pairs = zip(form, call.args, strict=True)
        return sum(isinstance(slot, Constant) != isinstance(arg, Text) for slot, arg in pairs)

    form = min(forms, key=misfits)
    for slot, arg in zip(form, call.args, strict=True):
        if isinstance(slot, Constant):
            _constant(arg, slot, call)
    return form


def _constant(arg: Node, slot: Constant, of: Call) -> None:
    if slot.form == "role":
        if not (isinstance(arg, Call) and arg.name in ROLES and len(arg.args) == 1):
            raise _fault(arg, f"a role is one of {', '.join(f'{role}(x)' for role in ROLES)}")
    elif slot.form == "integer":
        if not isinstance(arg, n.Number):
            raise _fault(arg, f"the {slot.name} of {of.name} is a whole number")
    elif not isinstance(arg, Text):
        raise _fault(arg, f"the {slot.name} of {of.name} is a string")
    elif slot.choices and arg.value not in slot.choices:
        listed = ", ".join(slot.choices[:_CHOICES_SHOWN])
        more = ", ..." if len(slot.choices) > _CHOICES_SHOWN else ""
        raise _fault(arg, f"the {slot.name} of {of.name} is one of {listed}{more}")
