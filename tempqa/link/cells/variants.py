"""What a reading may mean of a table, besides what it says of any KB."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from tempqa.link.cells.choices import Cues
from tempqa.link.cells.flattening import SAYS
from tempqa.logic import (
    And,
    Call,
    Lambda,
    Node,
    Number,
    Text,
    Var,
    call,
    conjoin,
    conjuncts,
    is_stated,
    walk,
)
from tempqa.understand.parser import Parse

_ANSWER, _JOINT = Var("amount"), Var("joint")
_FIRST = Number(0), Number(1)


def variants(parse: Parse, cues: Cues) -> Iterator[Parse]:
    """The reading itself, and then the others, each with a feature that names it."""
    yield Parse(parse.expression, {}, parse.sorts)
    rules: tuple[Callable[[Node], Iterator[tuple[str, Node]]], ...] = (
        _subtracted_the_other_way,
        _count_as_a_number,
        _share_as_a_number,
        _length_over_rows,
        _in_the_same_row,
        _in_either_period,
        _under_as_a_cell,
        lambda expression: _denial_as_a_cell(expression, cues),
    )
    for rule in rules:
        for name, expression in rule(parse.expression):
            features = {f"row variant={name}": 1.0}
            yield Parse(expression, features, {**parse.sorts, _ANSWER: "amount"})


def replaced(node: Node, changes: Mapping[Call, Sequence[Call]]) -> Node:
    """With other atoms, or none, in the place of some."""
    if isinstance(node, Lambda):
        return Lambda(node.var, replaced(node.body, changes))
    if not isinstance(node, And | Call):
        return node
    atoms: list[Call] = []
    for atom in conjuncts(node):
        args = (replaced(arg, changes) for arg in atom.args)
        atoms += changes[atom] if atom in changes else [call(atom.name, *args, words=atom.words)]
    return conjoin(atoms)


def _calls(expression: Node, name: str) -> list[Call]:
    return [node for node in walk(expression) if isinstance(node, Call) and node.name == name]


def _timed(expression: Node) -> dict[Node, Call]:
    """The atom that defines each time which is that of one thing."""
    return {one.args[0]: one for one in _calls(expression, "interval") if len(one.args) == 2}


def _subtracted_the_other_way(expression: Node) -> Iterator[tuple[str, Node]]:
    if isinstance(expression, Call) and expression.name == "difference":
        yield "reversed", call("difference", *reversed(expression.args))


def _count_as_a_number(expression: Node) -> Iterator[tuple[str, Node]]:
    """How often a team won may be in a column."""
    match expression:
        case Call("count", (Lambda(var, body),)):
            for fact in (one for one in _calls(body, "fact") if one.args[0] == var):
                with_amount = call("fact", *fact.args, call("object", _ANSWER))
                amounts = Lambda(_ANSWER, replaced(body, {fact: [with_amount]}))
                yield "number", amounts
                yield "total", call("sum", amounts)


def _share_as_a_number(expression: Node) -> Iterator[tuple[str, Node]]:
    """The percentage may be in a cell."""
    match expression:
        case Call("percentage", (Lambda() as part, _)):
            yield "share", part


def _length_over_rows(expression: Node) -> Iterator[tuple[str, Node]]:
    """Where each row is a year, a length is how many there are, or from the first to the last."""
    if not isinstance(expression, Lambda):
        return
    atoms, timed = conjuncts(expression), _timed(expression)
    handles = [fact.args[0] for fact in _calls(expression, "fact")]
    for length in (a for a in atoms if a.name == "duration" and a.args[0] == expression.var):
        _, time, *unit = length.args
        if not (time in timed and isinstance(time, Var) and all(isinstance(u, Text) for u in unit)):
            continue
        rest = [atom for atom in atoms if atom != length]
        if (handle := timed[time].args[1]) not in handles:
            handle = Var("listed")
            about = call("fact", handle, Text(""), call("subject", timed[time].args[1]))
            rest = [about, call("interval", time, handle), *(a for a in rest if a != timed[time])]
        assert isinstance(handle, Var)
        yield f"rows {bool(unit)}", call("count", Lambda(handle, conjoin(rest)))
        if unit == [Text("year")]:
            years = conjoin([*rest, call("year", year := Var("year"), time)])
            yield "years", call("count", Lambda(year, years))
        ends = {Var("first"): "min", Var("last"): "max"}
        times = Lambda(time, conjoin(rest))
        edges = [call("interval", end, call(order, times, *_FIRST)) for end, order in ends.items()]
        span = call("duration", expression.var, *ends, *unit)
        yield "span", Lambda(expression.var, conjoin([*edges, span]))


def _in_the_same_row(expression: Node) -> Iterator[tuple[str, Node]]:
    """ "When they played Leeds" is that game, and not all that overlaps it."""
    timed = _timed(expression)
    for overlap in _calls(expression, "overlap"):
        if all(time in timed for time in overlap.args):
            own, other = (timed[time] for time in overlap.args)
            if isinstance(other.args[1], Var | Text):
                roles = call("subject", own.args[1]), call("object", other.args[1])
                joint = call("fact", _JOINT, Text(""), *roles)
                yield "same row", replaced(expression, {overlap: [joint], other: []})


def _in_either_period(expression: Node) -> Iterator[tuple[str, Node]]:
    """A game is in one year only, so those "in 1990 and 1991" are in either."""
    timed, facts = _timed(expression), {one.args[0]: one for one in _calls(expression, "fact")}
    match [one for one in _calls(expression, "overlap") if is_stated(one.args[1])]:
        case [one, other] if one.args[0] in timed and other.args[0] in timed:
            first, second = (facts.get(timed[own.args[0]].args[1]) for own in (one, other))
            if first and second and first != second and first.args[1:] == second.args[1:]:
                either = call("or", one, call("overlap", one.args[0], other.args[1]))
                gone = dict.fromkeys((other, second, timed[other.args[0]]), ())
                yield "either", replaced(expression, {**gone, one: [either]})


def _under_as_a_cell(expression: Node) -> Iterator[tuple[str, Node]]:
    """A row may name the head whom its holder served under."""
    for under in _calls(expression, "under"):
        handle, head = under.args
        for fact in (one for one in _calls(expression, "fact") if one.args[0] == handle):
            stated = call("fact", *fact.args, call("object", head))
            yield "under", replaced(expression, {under: [], fact: [stated]})


def _denial_as_a_cell(expression: Node, cues: Cues) -> Iterator[tuple[str, Node]]:
    """A cell may say "did not qualify"."""
    for denial, said in zip(_calls(expression, "not"), cues.tagged("not"), strict=False):
        for fact in _calls(denial, "fact")[-1:]:
            handle, words, *roles = fact.args
            if isinstance(words, Text) and words.value:
                cell = call(SAYS, Text(f"{said} {words.value}"))
                stated = replaced(
                    denial.args[0], {fact: [call("fact", handle, Text(""), *roles, cell)]}
                )
                yield "denial", replaced(expression, {denial: conjuncts(stated)})
