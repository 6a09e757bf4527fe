"""Facts that are the same but for one argument: "who was mayor before Ada" has Ada's own term."""

from collections.abc import Iterator

from tempqa.copying import replace
from tempqa.link.binding.bindings import Binding, Bound, Sample
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact, Parts
from tempqa.link.binding.writing import substituted
from tempqa.logic import Name, Node, Var, walk


def model_for(fact: Fact, bound: Bound, parts: Parts) -> tuple[Fact, Node, Node] | None:
    """A fact that is bound already, with its argument and the variable that `fact` has there."""
    for other in bound.facts:
        if (other.words, other.source) != (fact.words, fact.source):
            continue
        if [slot.role for slot in other.slots] != [slot.role for slot in fact.slots]:
            continue
        pairs = zip(other.slots, fact.slots, strict=True)
        changed = [(theirs.node, own.node) for theirs, own in pairs if theirs != own]
        if not changed:
            return other, other.handle, fact.handle
        if len(changed) == 1 and isinstance(changed[0][1], Var):
            return other, *changed[0]
    return None


def like(
    context: Context, fact: Fact, bound: Bound, model: Fact, old: Node, new: Node
) -> Iterator[Binding]:
    binding = bound.facts[model]
    own = {
        var: Var(str(var).replace(str(model.handle), str(fact.handle), 1))
        for atom in binding.atoms
        for var in walk(atom)
        if isinstance(var, Var)
        and var.name.partition("_")[0] == model.handle.name.partition("_")[0]
        and var.name.startswith(model.handle.name)
    }
    changes: dict[Node, Node] = {**own, old: new}
    if "unnamed_end" in binding.features and model.is_read:  # "coach before X": of the same club
        changes.pop(Var(f"{model.handle}_value"), None)
    atoms = tuple(substituted(atom, changes) for atom in binding.atoms)
    time = binding.time and substituted(binding.time, changes)
    sample = _sample(context, bound, binding, old)
    if atoms or time or not binding.features:
        yield replace(binding, atoms=atoms, time=time, features={}, names={}, samples={new: sample})


def _sample(context: Context, bound: Bound, binding: Binding, old: Node) -> Sample:
    """Those who stand where `old` does."""

    def entities(node: Node) -> tuple[str, ...]:
        if isinstance(node, Name):
            return (context.kb.expand(node.value),)
        return bound.names[node].entities if node in bound.names else ()

    for atom in binding.atoms:
        if atom.is_relation and len(atom.args) == 3 and old in atom.args[1:]:
            relation, (_, subject, value) = context.kb.expand(atom.name), atom.args
            if subject == old and (values := entities(value)):
                held = context.kb.incoming((one, relation) for one in values)
                found = (edge.subject for edges in held.values() for edge in edges)
                return Sample(
                    tuple(dict.fromkeys(found)), values[0] if binding.values else relation
                )
            if value == old and (subjects := entities(subject)):
                edges = (e for e in context.facts_of(subjects) if e.relation == relation)
                return Sample(tuple(dict.fromkeys(e.entity for e in edges if e.entity)), relation)
    return bound.samples.get(old) or Sample(entities(old))
