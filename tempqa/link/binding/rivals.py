"""Facts that are the same but for one argument: "who was mayor before Ada" has Ada's own term."""

from collections.abc import Sequence

from tempqa.common.copying import replace
from tempqa.link.binding.bindings import Binding, Bound, Sample, merged
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact
from tempqa.link.binding.site import Site
from tempqa.link.binding.writing import substituted
from tempqa.logic import Name, Node, Var, walk


def model_for(site: Site) -> tuple[Fact, Node, Node] | None:
    """A fact that is bound already, with its argument and the variable that `fact` has there."""
    fact = site.fact
    for other in site.bound.facts:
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


def like(site: Site, model: Fact, old: Node, new: Node) -> list[Binding]:
    binding, theirs, own = site.bound.facts[model], model.handle.name, site.fact.handle.name
    changes: dict[Node, Node] = {
        var: Var(own + var.name.removeprefix(theirs))
        for atom in binding.atoms
        for var in walk(atom)
        if isinstance(var, Var) and (var.name == theirs or var.name.startswith(f"{theirs}_"))
    }
    changes[old] = new
    if binding.features.get("unnamed_end") and model.is_read:  # "coach before X": of that club
        changes.pop(Var(f"{theirs}_value"), None)
    atoms = tuple(substituted(atom, changes) for atom in binding.atoms)
    time = binding.time and substituted(binding.time, changes)
    sample = Sample(()) if site.context.kb.log else _sample(site.context, site.bound, binding, old)
    same = replace(binding, atoms=atoms, time=time, features={}, names={}, samples={new: sample})
    return with_its_series(site, same) if atoms else [same]


def with_its_series(site: Site, binding: Binding) -> list[Binding]:
    """If another fact names one of the values that this one seeks, also those like that one."""
    if not (binding.atoms and site.fact.is_read and site.parts.has_sides):
        return [binding]
    own = binding.atoms[0]
    for other in (one.atoms[0] for one in site.bound.facts.values() if one.atoms):
        is_parallel = (other.name, other.args[1:2]) == (own.name, own.args[1:2])
        if is_parallel and other.args[-1] in site.bound.names and own.args[-1] in binding.samples:
            rival, var = site.bound.names[other.args[-1]].entities, own.args[-1]
            if series := _same_series(site, binding.samples[var], rival, var):
                return [binding, merged(binding, series)]
    return [binding]


def _same_series(site: Site, sample: Sample, rival: Sequence[str], var: Node) -> Binding | None:
    """A national team is not in the series of a player's clubs: it shares no type with them."""
    context, relation = site.context, site.context.marks.instance_of
    edges = context.glance(list(dict.fromkeys((*rival, *sample.entities))))
    typed = context.holders(edge for edge in edges if edge.relation == relation)
    alike = set(rival).union(*(held for held in typed.values() if not held.isdisjoint(rival)))
    kinds = sorted(kind for (_, kind), held in typed.items() if held <= alike)
    if not (relation and kinds and any(held - alike for held in typed.values())):
        return None
    atom = context.atom(relation, Var(f"{site.fact.handle}_series"), var, context.term(kinds))
    return Binding((atom,), {"series=of its kind": 1.0})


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
                edges = context.facts_by(subjects, relation)
                return Sample(tuple(dict.fromkeys(e.entity for e in edges if e.entity)), relation)
    return bound.samples.get(old) or Sample(entities(old))
