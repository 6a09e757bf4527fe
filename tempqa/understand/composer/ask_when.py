"""Questions for a date, or a part of one."""

from tempqa.copying import replace
from tempqa.logic import Lambda, Node, Text, Var, call, conjoin, conjuncts
from tempqa.logic.scopes import renamed
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.asked import ANSWER, as_one_noun, events_of
from tempqa.understand.composer.draft import Unsayable
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import THINGS, VERBS, Branch


def ask_when(own: Conjunction, root: Branch) -> Node:
    part = values.date_part_of(root.words.text)
    if part and (orders := [one for one in root.tagged(("more", "less"))]):
        return _busiest(own, root, orders[0], part)
    events = events_of(root)
    if len(marks := [one for one in root.children if shape.is_a_mark(one)]) > 1:
        events = [shape.along_with(event, [mark]) for event in events for mark in marks]
    events += [one for also in own.draft.take(root, "also") for one in also.children]
    if not events:
        raise Unsayable(root)
    if len(events) > 1:
        bodies = (_dated(own.nested(), event, part) for event in events)
        return Lambda(ANSWER, call("or", *(conjoin(body.atoms) for body in bodies)))
    return _dated(own, events[0], part).query(ANSWER)


def _dated(own: Conjunction, event: Branch, part: str | None) -> Conjunction:
    (time, *_) = own.modifiers.anchors.events(event)
    if part == "year":
        own.atoms.append(call("year", ANSWER, time))
    elif part:
        own.atoms.append(call("date_part", ANSWER, time, Text(part)))
    else:
        assert isinstance(time, Var)
        own.atoms[:] = conjuncts(renamed(conjoin(own.atoms), time, ANSWER))
    return own


def _busiest(own: Conjunction, root: Branch, order: Branch, part: str) -> Node:
    """ "The year with the most", of facts or of a number."""
    measures = order.tagged((*THINGS, *VERBS))
    events = events_of(shape.along_with(shape.without(root, [order]), measures))
    if not events:
        raise Unsayable(order)
    verbs = [event for event in events if event.tag in VERBS]
    main = (verbs or events)[0]
    if verbs and measures and main != measures[0]:
        if own.draft.choose("measure", order, ("object", "amount")) == "object":
            main = shape.along_with(main, [replace(measures[0], is_object=True)])
        else:
            main = as_one_noun(own, shape.along_with(measures[0], [main]))
    clause = own.clause(shape.along_with(main, [shape.without(order, measures)]))
    own.atoms.append(call("date_part", ANSWER, clause.time, Text(part)))
    return own.query(ANSWER)
