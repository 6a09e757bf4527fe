"""Binds a verb to the fact that found its subject: mayors who "served" in 1990 did so as mayors."""

from tempqa.encoder.similarity import fit as fit_of
from tempqa.link.binding.bindings import Binding, surprise
from tempqa.link.binding.context import PLAUSIBLE
from tempqa.link.binding.facts import answer_of
from tempqa.link.binding.site import Site
from tempqa.link.binding.writing import substituted
from tempqa.logic import Node, Var, walk


def by_restating(site: Site) -> list[Binding]:
    context, fact = site.context, site.fact
    if len(fact.slots) != 1 or fact.is_a_noun or not fact.is_read:
        return []
    thing = fact.slots[0].node
    var = answer_of(thing)
    finding = next(((f, own) for f, own in site.bound.facts.items() if var in own.samples), None)
    if not finding or not (links := finding[1].relations) or links[-1].iri in context.marks.traits:
        return []
    model, binding = finding
    relation, holds = links[-1].iri, context.marks.holds_office
    names = [relation, holds] if holds and relation in context.marks.posts else [relation]
    fit = max(context.fit(fact.words, one).same for one in names)
    if fact.time in ("start", "end"):
        fit = max(fit, fit_of(fact.words, (fact.time,)).same)
    if fit < PLAUSIBLE:
        return []
    features = {
        "way=restating": 1.0,
        "relation_misfit": surprise(fit),
        "undated": binding.features.get("untimed_undated") == 1,
    }
    if thing == var:
        return [Binding(features=features, time=binding.time or model.handle)]
    # A nested query keeps its variables to itself, so the fact is stated again.
    own = {x for atom in binding.atoms for x in walk(atom) if isinstance(x, Var)}
    changes: dict[Node, Node] = {x: Var(f"{fact.handle}_{x}") for x in own}
    changes |= {model.handle: fact.handle, var: thing}
    return [Binding(tuple(substituted(atom, changes) for atom in binding.atoms), features)]
