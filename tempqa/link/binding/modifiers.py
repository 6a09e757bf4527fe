"""Whether the words before a noun are borne out: a "rugby club" is not just any club."""

from tempqa.common.text import STOPWORDS, fold, stems
from tempqa.link.binding.bindings import Binding, merged
from tempqa.link.binding.classes import is_a_type
from tempqa.link.binding.context import READ
from tempqa.link.binding.site import Site
from tempqa.logic import Text


def with_its_modifiers_checked(site: Site, binding: Binding) -> Binding:
    context, fact = site.context, site.fact
    words = fold(fact.words)
    if not fact.is_a_noun or len(words) < 2 or not STOPWORDS.isdisjoint(words) or binding.ignored:
        return binding
    said = {link.iri for link in binding.relations}
    said.update(entity for value in binding.values for entity in value.entities)
    for slot in fact.filling("subject"):
        if sample := binding.samples.get(slot.node) or site.bound.samples.get(slot.node):
            kinds = context.glance(sample.entities[:READ])
            said.update(e.entity for e in kinds if e.entity and is_a_type(context, e.relation))
            said.update(filter(None, [sample.via]))
    entries = context.kb.lexicon.entries(said).values()
    owners = (slot.node.value for slot in fact.slots if isinstance(slot.node, Text))
    names = (*(name for entry in entries for name in entry.names), *owners)
    unmet = set(stems(fact.words)[:-1]).difference(*map(stems, names))
    return merged(binding, Binding(features={"modifier_unmet": bool(unmet and said)}))
