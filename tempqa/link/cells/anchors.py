"""An anchor that no row dates may be dated by the RDF beside the table."""

from collections.abc import Iterator

from tempqa.common.copying import replace
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import parts_of
from tempqa.link.binding.search import Stuck, bind
from tempqa.link.candidates import Candidate
from tempqa.link.cells.flattening import connected, renamed, within
from tempqa.link.cells.layout import RELATIONS
from tempqa.link.cells.variants import replaced
from tempqa.logic import And, Call, Lambda, Node, Var, conjoin, conjuncts, is_stated, walk
from tempqa.understand.parser import Parse

_MOST_BOUND = 2


def with_anchors_bound(
    context: Context, parse: Parse, floor: float
) -> Iterator[tuple[Node, Candidate]]:
    """The reading with one anchor in the KB's terms, and the graph linker's account of that."""
    for atoms, time in _anchors(parse.expression):
        bound = bind(context, parts_of(Lambda(time, conjoin(atoms)), parse.sorts), floor)
        for anchor in [] if isinstance(bound, Stuck) else bound[:_MOST_BOUND]:
            # The graph linker's own variables must not meet those of the rows.
            own = {v: Var(f"{v}_graph") for v in within(anchor.expression) if v != time}
            stated = conjuncts(renamed(anchor.expression, own))
            changes = dict.fromkeys(atoms, tuple[Call, ...]()) | {atoms[0]: stated}
            features = {**anchor.features, "row anchor=graph": 1.0}
            yield replaced(parse.expression, changes), replace(anchor, features=features)


def _anchors(expression: Node) -> Iterator[tuple[list[Call], Var]]:
    """The atoms that give the time of each, if they have no other tie to the rest."""
    for conjunction in (node for node in walk(expression) if isinstance(node, And)):
        for signal in (atom for atom in conjunction.parts if atom.name in RELATIONS):
            rest = [atom for atom in conjunction.parts if atom != signal]
            own, time = signal.args
            atoms = connected(rest, time)
            is_a_date = any(is_stated(atom.args[-1]) for atom in atoms if atom.name == "interval")
            is_apart = not any(own in within(atom) for atom in atoms)
            if atoms and isinstance(time, Var) and is_apart and not is_a_date:
                yield atoms, time
