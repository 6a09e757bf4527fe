"""Why a reading could not be bound: a name that is not found, or a fact that the KB lacks."""

from itertools import chain

from tempqa.common.text import content, fold
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact, parts_of
from tempqa.link.binding.places import places_named
from tempqa.link.binding.search import Stuck
from tempqa.link.failures import NO_SUCH_NAME, Unlinked
from tempqa.logic import Call, Node, Text
from tempqa.result.records import Link
from tempqa.understand.parser import Parse

_NEAR_NAMES = 3


def refusal(context: Context, parse: Parse, stuck: Stuck | None) -> Unlinked:
    if stuck is None:
        return Unlinked("The question asks nothing of the KB.", parse.expression, step="reading")
    part, bound, parts = stuck.part, stuck.bound, parts_of(parse.expression, parse.sorts)
    names = _names_in(part)
    # A name that is not found is the cause, though the search gave up before it came to that.
    later = [n for fact in parts.facts if fact not in bound.facts for n in _names_in(fact)]
    later += [name for choice in parts.domains.values() for name in _names_in(choice)]
    sought = [n for n in dict.fromkeys(names + later) if parts.sorts.get(Text(n)) != "date"]
    found = {name: own[0] for name in sought if (own := context.names.of_a_place(name))}
    found |= {mention.words: mention for mention in bound.names.values()}
    labels = context.kb.labels({mention.entities[0] for mention in found.values()})
    links = tuple(Link(n, m.entities[0], labels[m.entities[0]], 0.0) for n, m in found.items())
    about = " and ".join(
        labels[found[name].entities[0]] if name in found else name for name in names
    )
    if unknown := [name for name in sought if name not in found]:
        near = _near(context, unknown[0])
        listed = f" Near names: {', '.join(one.label for one in near)}." if near else ""
        message = f'{NO_SUCH_NAME} "{unknown[0]}".{listed}'
        return Unlinked(message, parse.expression, links, "entities", unknown[0], near)
    if _denies_a_place(context, part):
        message = f"The KB says what lies in {about}, but not what lies outside it."
    else:
        what = "date" if isinstance(part, Text) or (part.time and len(part.slots) == 1) else "facts"
        words = f' for "{part.words}"' if isinstance(part, Fact) and part.words else ""
        message = f"The KB has no {what}{words}{f' about {about}' if about else ''}."
    said = (part.words if isinstance(part, Fact) else "") or next(iter(names), "")
    return Unlinked(message, parse.expression, links, words=said)


def _names_in(part: Fact | Node) -> list[str]:
    nodes = [slot.node for slot in part.slots] if isinstance(part, Fact) else [part]
    choices = (x.args if isinstance(x, Call) and x.name == "any" else (x,) for x in nodes)
    return [node.value for node in chain(*choices) if isinstance(node, Text)]


def _denies_a_place(context: Context, part: Fact | Text) -> bool:
    if isinstance(part, Text) or part.words or not part.may_fail:
        return False
    names = _names_in(part)
    return len(names) == 1 and bool(places_named(context, Text(names[0])))


def _near(context: Context, name: str) -> tuple[Link, ...]:
    """Names that share a word with it, the last word first."""
    words = content(fold(name))[::-1][:_NEAR_NAMES]
    hits = context.kb.lexicon.find(words)
    near = list(dict.fromkeys(hit.entity for word in words for hit in hits[word][:2]))[:_NEAR_NAMES]
    labels = context.kb.labels(near)
    return tuple(Link(name, iri, labels[iri], 0.0) for iri in near)
