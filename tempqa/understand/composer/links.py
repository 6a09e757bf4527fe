"""Which spans may depend on which. The tagger proposes no other tree."""

from tempqa.understand.spans.tree import ASKING, BOUNDS, FIGURES, ORDERS, SIGNALS, THINGS, VERBS

#: With no noun, "X's successor" stands for a thing by itself.
NEIGHBOURS = ("previous", "next")
ARGUMENTS = (*THINGS, *NEIGHBOURS)
EVENTS = (*THINGS, *VERBS)
COMPARISONS = (*ORDERS, *BOUNDS)
#: What says when, how often or in which place.
MODIFIERS = ("date", "now", "number", "nth", "age", *SIGNALS, *COMPARISONS)
_SAID_OF_THINGS = (*EVENTS, *MODIFIERS, "not", "except", "or", "also")

#: For each tag, those that may depend on it. "" stands above the root.
_DEPENDENTS: dict[str, tuple[str, ...]] = {
    "": (*ASKING, "noun", *VERBS, *NEIGHBOURS, "other"),
    **dict.fromkeys((*EVENTS, "who", "where"), _SAID_OF_THINGS),
    **dict.fromkeys(("when", "times", "whether"), _SAID_OF_THINGS),
    **dict.fromkeys(("count", "length", "age"), (*_SAID_OF_THINGS, *FIGURES, "unit", "who")),
    **dict.fromkeys(FIGURES, (*_SAID_OF_THINGS, "count", "length", "unit")),
    **dict.fromkeys(SIGNALS, (*EVENTS, *NEIGHBOURS, "date", "now", "number", "not", "or")),
    "during": (*EVENTS, *NEIGHBOURS, "date", "not", "or", "teens", "childhood", "age"),
    **dict.fromkeys(NEIGHBOURS, (*EVENTS, *MODIFIERS)),
    **dict.fromkeys(COMPARISONS, (*EVENTS, "date", "number", "nth", "during", "times", "not")),
    **dict.fromkeys(("date", "number", "nth"), ("not", "or")),
    "except": (*ARGUMENTS, "date"),
    "also": ("noun", "count", "who", "when", "length", "where", *VERBS),
}
_NEVER_OBJECTS = ("not", "or", "unit", "also", "except", "nth", *FIGURES)


def allows(head: str, dependent: str, is_object: bool) -> bool:
    if "other" in (head, dependent):
        return True
    if is_object and (not head or dependent in _NEVER_OBJECTS):
        return False
    return dependent in _DEPENDENTS.get(head, ())
