"""How well a noun describes things, by their types."""

from collections.abc import Sequence

from tempqa.link.binding.context import GOOD_FIT, Context

_PARENTS, _BY_A_PARENT = 4, 0.9


def is_a_type(context: Context, relation: str) -> bool:
    return relation == context.marks.instance_of


def look_above(context: Context, classes: Sequence[str]) -> dict[str, list[str]]:
    above = context.kb.glance(classes, list(filter(None, [context.marks.subclass_of])))
    parents = {
        own: [e.entity for e in edges if e.entity][:_PARENTS] for own, edges in above.items()
    }
    context.kb.lexicon.entries({*classes, *(one for own in parents.values() for one in own)})
    return parents


def class_fit(context: Context, words: str, value: str) -> float:
    """A class also has the names of those just above it."""
    if (fit := context.fit(words, value).same) >= GOOD_FIT:
        return fit
    parents = look_above(context, [value])[value]
    return max([fit, *(_BY_A_PARENT * context.fit(words, parent).same for parent in parents)])
