"""Questions for a count, a number, or a figure that is computed from some."""

from tempqa.copying import replace
from tempqa.logic import Lambda, Node, Var, call, conjoin
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.ask_lengths import ask_age, ask_length
from tempqa.understand.composer.asked import ANSWER, as_one_noun, events_of
from tempqa.understand.composer.draft import Unsayable
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.spans.tree import FIGURES, THINGS, VERBS, Branch

_FORMULAS = {"difference": "difference", "ratio": "ratio", "percent": "percentage"}


def ask_count(own: Conjunction, root: Branch) -> Node:
    figures = own.draft.take(root, FIGURES)
    if figures and figures[0].tag != "sum":
        return ask_figure(own, replace(shape.without(root, figures), tag=figures[0].tag))
    root = shape.without(root, figures)
    counted = [one for one in root.tagged((*THINGS, "who")) if not one.is_object][:1]
    if not counted:
        return call("count", own.members(replace(root, tag="who"), ANSWER))
    thing = shape.along_with(counted[0], shape.without(root, counted).children)
    if thing.tag == "name":  # "how many Oscars did she win"
        verbs = thing.tagged(VERBS)
        if not verbs:
            raise Unsayable(thing)
        prize = replace(shape.without(thing, verbs), is_object=verbs[0].is_object)
        return ask_times(
            own, Branch(root.words, "times", False, (shape.along_with(verbs[0], [prize]),))
        )
    match own.draft.choose("count", root, ("things", "amount", "total")):
        case "amount":
            return _amounts(own, thing)
        case "total":
            return call("sum", _amounts(own, thing))
    return call("count", own.members(thing, ANSWER))


def _amounts(own: Conjunction, noun: Branch) -> Node:
    own.draft.sorts[ANSWER] = "amount"
    return own.members(as_one_noun(own, noun), ANSWER)


def ask_times(own: Conjunction, root: Branch) -> Node:
    events = events_of(root)
    clauses = own.clauses(events[0]) if len(events) == 1 and events[0].tag != "name" else []
    if len(clauses) != 1 or own.modifiers.order:
        raise Unsayable(root)
    counted = clauses[0].time if clauses[0].aspect == "end" else clauses[0].handle
    if not isinstance(counted, Var):
        raise Unsayable(root)
    return call("count", Lambda(counted, conjoin(own.atoms)))


def ask_figure(own: Conjunction, root: Branch) -> Node:
    for inner in root.tagged(("length", "age", "count"))[:1]:
        own.draft.use(inner)
        mark = Branch(root.words, root.tag)
        whole = shape.along_with(inner, [mark, *shape.without(root, [inner]).children])
        return {"length": ask_length, "age": ask_age, "count": ask_count}[inner.tag](own, whole)
    nouns = root.tagged("noun")
    if not nouns:
        raise Unsayable(root)
    loose = [replace(c, is_object=True) if c.tag == "name" else c for c in root.children]
    nouns = [shape.along_with(noun, (c for c in loose if c.tag != "noun")) for noun in nouns]
    is_of_two = root.tag in _FORMULAS
    parts = [
        part
        for noun in nouns
        for part in shape.copies(own.draft, as_one_noun(own, noun), wants_two=is_of_two)
    ]
    if is_of_two and len(parts) != 2:
        raise Unsayable(root)
    if own.draft.choose("figure", root, ("amount", "things")) == "things":
        sizes: list[Node] = [call("count", own.members(part, ANSWER)) for part in parts]
    else:
        sizes = [_amounts(own, part) for part in parts]
    return call(_FORMULAS.get(root.tag, root.tag), *sizes)
