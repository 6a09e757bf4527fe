"""What the rules for the kinds of question share."""

from tempqa.common.copying import replace
from tempqa.logic import Text
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.links import EVENTS, MODIFIERS, NEIGHBOURS
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import THINGS, VERBS, Branch


def events_of(root: Branch) -> list[Branch]:
    """What a "when" or a "how long" is asked of, with the modifiers that were hung on the root."""
    events = root.tagged((*EVENTS, *NEIGHBOURS))
    marks = [one for one in events if shape.is_a_mark(one)]
    if rest := [one for one in events if one not in marks]:
        events, marks = rest, marks if len(marks) == 1 else []
    else:
        marks = []
    loose = [*marks, *(one for one in root.tagged(MODIFIERS) if one not in events)]
    if not (events and loose):
        return events
    first = events[0]
    if all(one.tag == "name" for one in events):
        named = tuple(replace(one, is_object=False) for one in events)
        return [Branch(root.words, "exist", False, (*named, *loose))]
    return [shape.along_with(first, loose), *events[1:]]


def as_one_noun(own: Conjunction, noun: Branch) -> Branch:
    """ "People lived in X" as the one number that X has."""
    for verb in noun.tagged(VERBS)[:1]:
        own.draft.use(noun, verb)
        children = [replace(c, is_object=True) if c.tag in THINGS else c for c in verb.children]
        noun = shape.along_with(shape.without(noun, [verb]), children)
        return replace(noun, tag="noun", words=shape.joined(noun.words, verb.words))
    return noun


def unit_of(own: Conjunction, root: Branch) -> list[Text]:
    units = (values.unit_of(one.words.text) for one in (*own.draft.take(root, "unit"), root))
    return [Text(unit) for unit in units if unit][:1]
