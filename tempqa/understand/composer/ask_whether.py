"""Questions for a yes or a no."""

from itertools import permutations

from tempqa.common.copying import replace
from tempqa.logic import Node, call, conjoin
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.asked import events_of
from tempqa.understand.composer.draft import ANSWER, Unsayable
from tempqa.understand.composer.links import COMPARISONS, EVENTS, NEIGHBOURS
from tempqa.understand.composer.orders import TESTS
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.composer.signals import NOW
from tempqa.understand.spans.tree import ORDERS, THINGS, Branch


def ask_whether(own: Conjunction, root: Branch) -> Node:
    if compared := _at_two_dates(own, root):
        return compared
    things = root.tagged(THINGS)
    named = [one for one in things if one.tag == "name" or len(root.tagged(EVENTS)) > 1]
    if len(named) == 1 and not shape.subjects(named[0]):  # said of one thing: "is Ada older"
        about = shape.along_with(named[0], shape.without(root, named).children)
        if about.tag == "name" and about.tagged(NEIGHBOURS) and not about.tagged(EVENTS):
            members = own.members(replace(about, tag="who", words=root.words), ANSWER)
            return call("among", own.thing(replace(about, children=())), members)
        if about.tag == "name":
            own.describe(about, own.thing(replace(about, children=())))
            return _claim(own, root)
    events = events_of(root)
    if not events:
        raise Unsayable(root)
    events = _with_their_overlap(events)
    for event in events:
        picks = [o for o in event.tagged(ORDERS) if not any(c.is_object for c in o.children)]
        holders = shape.subjects(event)
        if (picks or event.tagged(("nth", *NEIGHBOURS))) and len(holders) == len(events) == 1:
            others = shape.without(event, holders)
            if event.tag != "noun":
                others = Branch(root.words, "who", False, (others,))
            members = own.members(others, ANSWER)
            claim = call("among", own.thing(holders[0]), members)
            return call("exists", conjoin([*own.atoms, claim])) if own.atoms else claim
        for clause in own.clauses(event):
            if event.tagged("since") and not clause.aspect and event.tag == "noun":
                own.atoms.append(call("overlap", clause.whole, NOW))
    return _claim(own, root)


def _at_two_dates(own: Conjunction, root: Branch) -> Node | None:
    """ "Were sales higher in 2020 than in 2018" compares one number with itself."""
    for host in (root, *root.tagged(("noun", "verb"))):
        for order in host.tagged(("more", "less")):
            other = [one for one in order.tagged("date") if one.is_object]
            said = [*shape.without(host, [order]).children, *shape.without(order, other).children]
            said += shape.without(root, [host]).children if host is not root else ()
            dates = [one for one in said if one.tag == "date"]
            if len(other) != 1 or not dates:
                continue
            own.draft.use(host, order)
            measure = shape.as_a_noun(
                Branch((order if host is root else host).words, "noun", False, (*said,))
            )
            sizes = own.draft.var("n"), own.draft.var("n")
            earlier = shape.along_with(shape.without(measure, dates[-1:]), other)
            for noun, size in zip((measure, earlier), sizes, strict=True):
                own.draft.sorts[size] = "amount"
                own.describe(noun, size)
            own.atoms.append(call(TESTS[order.tag], *sizes))
            return _claim(own, root)
    return None


def _with_their_overlap(events: list[Branch]) -> list[Branch]:
    """Of two things that are said, a lone "overlap" on the one is relative to the other."""
    for one, other in permutations(events, 2) if len(events) == 2 else ():
        for same in (mark for mark in one.tagged("same") if not mark.children):
            if len(shape.subjects(one)) == 1:
                signal = shape.along_with(same, [other])
                return [shape.along_with(shape.without(one, [same]), [signal])]
    return events


def _claim(own: Conjunction, root: Branch) -> Node:
    if own.modifiers.order or not own.atoms:
        raise Unsayable(*root.tagged(COMPARISONS) or [root])
    return call("exists", conjoin(own.finished()))
