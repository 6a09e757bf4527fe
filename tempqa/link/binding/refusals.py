"""Why a reading could not be bound: a name that is not found, or a fact that the KB lacks."""

from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Fact
from tempqa.link.binding.search import Stuck
from tempqa.link.failures import NO_SUCH_NAME, Unlinked
from tempqa.logic import Text
from tempqa.result import Link
from tempqa.text import content, fold
from tempqa.understand.parser import Parse

_NEAR_NAMES = 3


def refusal(context: Context, parse: Parse, stuck: Stuck | None) -> Unlinked:
    if stuck is None:
        return Unlinked("The question asks nothing of the KB.", parse.expression)
    part = stuck.part
    nodes = [slot.node for slot in part.slots] if isinstance(part, Fact) else [part]
    names = [node.value for node in nodes if isinstance(node, Text)]
    found = {name: own[0] for name in names if (own := context.names.of(name))}
    found |= {mention.words: mention for mention in stuck.bound.names.values()}
    labels = context.kb.labels({mention.entities[0] for mention in found.values()})
    links = tuple(Link(n, m.entities[0], labels[m.entities[0]], 0.0) for n, m in found.items())
    if unknown := [name for name in names if name not in found]:
        message = f'{NO_SUCH_NAME} "{unknown[0]}".{_near(context, unknown[0])}'
    else:
        about = " and ".join(labels[found[name].entities[0]] for name in names)
        what = "date" if isinstance(part, Text) or (part.time and len(part.slots) == 1) else "facts"
        words = f' for "{part.words}"' if isinstance(part, Fact) and part.words else ""
        message = f"The KB has no {what}{words}{f' about {about}' if about else ''}."
    return Unlinked(message, parse.expression, entities=links)


def _near(context: Context, name: str) -> str:
    """Names that share a word with it, the last word first."""
    words = content(fold(name))[::-1][:_NEAR_NAMES]
    hits = context.kb.lexicon.find(words)
    near = list(dict.fromkeys(hit.entity for word in words for hit in hits[word][:2]))[:_NEAR_NAMES]
    labels = context.kb.labels(near)
    return f" Near names: {', '.join(labels[iri] for iri in near)}." if near else ""
