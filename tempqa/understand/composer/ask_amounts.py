"""Questions for a count, a number, or a figure that is computed from some."""

from collections.abc import Iterator
from itertools import combinations

from tempqa.common.copying import replace
from tempqa.logic import Lambda, Node, Var, call, conjoin
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.ask_lengths import ask_age, ask_length
from tempqa.understand.composer.asked import as_one_noun, events_of
from tempqa.understand.composer.draft import ANSWER, Unsayable
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import FIGURES, ORDERS, THINGS, VERBS, Branch

_FORMULAS = {"difference": "difference", "ratio": "ratio", "percent": "percentage"}
_MOST_PAIRS = 6


def ask_count(own: Conjunction, root: Branch) -> Node:
    figures = own.draft.take(root, FIGURES)
    if figures and figures[0].tag != "sum":
        return ask_figure(own, replace(shape.without(root, figures), tag=figures[0].tag))
    root = shape.without(root, figures)
    counted = [one for one in root.tagged((*THINGS, "who")) if not one.is_object][:1]
    if not counted:
        if own.draft.choose("count", root, ("things", "amount")) == "things":
            return call("count", own.members(replace(root, tag="who"), ANSWER))
        own.draft.sorts[ANSWER] = "amount"  # "how much did she score"
        return own.members(replace(root, tag="who"), ANSWER)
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
    if len(events) == 1 and events[0].tag in VERBS and events[0].tagged("not"):
        unnamed = replace(root.words, text="")
        occasions = Branch(unnamed, "noun", False, (replace(events[0], is_object=True),))
        return call("count", own.members(occasions, ANSWER))
    clauses = own.clauses(events[0]) if len(events) == 1 and events[0].tag != "name" else []
    if len(clauses) != 1 or own.modifiers.order:
        raise Unsayable(root)
    counted = clauses[0].time if clauses[0].aspect == "end" else clauses[0].handle
    if not isinstance(counted, Var):
        raise Unsayable(root)
    return call("count", Lambda(counted, conjoin(own.atoms)))


def ask_figure(own: Conjunction, root: Branch) -> Node:
    is_of_lengths = root.tag == "difference" and values.compares_lengths(root.words.text)
    if is_of_lengths and own.draft.choose("longer", root, ("time", "figure")) == "time":
        return ask_length(own, replace(root, tag="length"))
    for inner in root.tagged(("length", "age", "count"))[:1]:
        own.draft.use(inner)
        mark = Branch(root.words, root.tag)
        whole = shape.along_with(inner, [mark, *shape.without(root, [inner]).children])
        return {"length": ask_length, "age": ask_age, "count": ask_count}[inner.tag](own, whole)
    root = _without_comparatives(own, root)
    nouns = _measures(root)
    if root.tag not in _FORMULAS:
        parts = [part for noun in nouns for part in _each_of(own, noun)]
    elif len(nouns) == 2:
        parts = nouns
    elif len(nouns) == 1 and (pairs := [*_shares(nouns[0], root.tag), *_pairs(nouns[0])]):
        options = [str(place) for place in range(min(len(pairs), _MOST_PAIRS))]
        parts = list(pairs[int(own.draft.choose("pair", root, options))])
    else:
        raise Unsayable(root)
    ways = ("amount", "things", "total")[: 3 if root.tag in _FORMULAS else 2]
    way = own.draft.choose("figure", root, ways)
    if way == "things":
        sizes: list[Node] = [call("count", own.members(part, ANSWER)) for part in parts]
    else:
        sizes = [_amounts(own, part) for part in parts]
    if way == "total":
        sizes = [call("sum", size) for size in sizes]
    return call(_FORMULAS.get(root.tag, root.tag), *sizes)


def _without_comparatives(own: Conjunction, root: Branch) -> Branch:
    """The "better" of "how much better is A than B" only joins the two."""
    orders = root.tagged(("more", "less"))
    if root.tag != "difference" or len(orders) != 1:
        return root
    own.draft.use(*orders)
    return shape.along_with(shape.without(root, orders), orders[0].children)


def _measures(root: Branch) -> list[Branch]:
    """Each with what is said of them all. With no noun or verb, it is whatever the names have."""
    nouns = [one for one in root.tagged("noun") if not one.is_object] or root.tagged("noun")
    nouns = nouns or [shape.as_a_noun(verb) for verb in root.tagged(VERBS)]
    loose = shape.as_a_noun(shape.without(root, nouns)).children
    if not nouns and not root.tagged("name"):
        raise Unsayable(root)
    nouns = nouns or [Branch(replace(root.words, text=""), "noun")]
    # In "wins to losses in 1979", the one date is that of both.
    shared = [one for noun in nouns for one in noun.tagged(("date", "name"))]
    return [shape.along_with(noun, (*loose, *(() if noun.children else shared))) for noun in nouns]


def _each_of(own: Conjunction, noun: Branch) -> list[Branch]:
    orders = noun.tagged(ORDERS)
    if len(orders) == 2:  # "the highest and the lowest"
        return [shape.without(noun, [other]) for other in reversed(orders)]
    if any(verb.tagged(THINGS)[1:] for verb in noun.tagged(VERBS)):
        noun = as_one_noun(own, noun)
    return shape.copies(own.draft, noun)


def _shares(noun: Branch, tag: str) -> Iterator[tuple[Branch, Branch]]:
    """A part, and its whole: what is left with none of its restrictions, or less one."""
    if tag == "percent" and noun.children:
        yield noun, replace(noun, children=())
        yield from (
            (noun, shape.without(noun, [one])) for one in noun.children if noun.children[1:]
        )


def _pairs(branch: Branch) -> Iterator[tuple[Branch, Branch]]:
    """The ways to read it as two, which differ in a name, a date or a place in an order."""
    for tags in ("date", THINGS, (*ORDERS, "nth"), "number", VERBS):
        for one, other in combinations(branch.tagged(tags), 2):
            yield shape.without(branch, [other]), shape.without(branch, [one])
    for child in branch.children:
        rest = shape.without(branch, [child])
        for one, other in _pairs(child):
            yield shape.along_with(rest, [one]), shape.along_with(rest, [other])
