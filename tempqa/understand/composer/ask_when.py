"""Questions for a date, or a part of one."""

from tempqa.common.copying import replace
from tempqa.logic import Lambda, Node, Text, Var, call, conjoin, conjuncts
from tempqa.logic.scopes import renamed
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.asked import as_one_noun, events_of
from tempqa.understand.composer.draft import ANSWER, Unsayable
from tempqa.understand.composer.links import COMPARISONS, EVENTS
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import THINGS, VERBS, Branch

#: The edge of a period that each of these signals speaks of.
_EDGES = {"since": "start", "until": "end"}


def ask_when(own: Conjunction, root: Branch) -> Node:
    is_unusual = any(one.tag in ("not", "same", "except") for one in root.walk())
    may_be_a_column = is_unusual or root.tagged(("noun", *COMPARISONS)) or not root.tagged(EVENTS)
    if may_be_a_column and own.draft.choose("when", root, ("time", "column")) == "column":
        return own.members(_as_a_column(root), ANSWER)  # "the top year"
    part = values.date_part_of(root.words.text)
    if part and (orders := (root := _with_its_order(root)).tagged(("more", "less"))):
        return _busiest(own, root, orders[0], part)
    events = events_of(_with_its_edge(_with_names_joined(own, root)))
    if len(marks := [one for one in root.children if shape.is_a_mark(one)]) > 1:
        events = [shape.along_with(event, [mark]) for event in events for mark in marks]
    if not events:
        raise Unsayable(root)
    for also in (one for host in (root, events[0]) for one in own.draft.take(host, "also")):
        events[0] = shape.without(events[0], [also])
        events += [_as_well(own, events[0], other) for other in also.children]
    if len({event.words for event in events}) > 1 and any(one.tag == "noun" for one in events):
        raise Unsayable(*events)
    events = [each for event in events for each in shape.copies(own.draft, event)]
    if len(events) > 1:
        bodies = (_dated(own.nested(), event, part) for event in events)
        return Lambda(ANSWER, call("or", *(conjoin(body.atoms) for body in bodies)))
    return _dated(own, events[0], part).query(ANSWER)


def _with_its_order(root: Branch) -> Branch:
    """In "which year did she win the most times", it is the years that are compared."""
    for verb in root.tagged(VERBS):
        if orders := [x for x in verb.tagged(("more", "less")) if not x.children]:
            rest = shape.without(root, [verb])
            return shape.along_with(rest, [shape.without(verb, orders), *orders])
    return root


def _with_names_joined(own: Conjunction, root: Branch) -> Branch:
    """ "Ada Nobel Prize, what year" asks for one date, and "the war and the treaty" for two."""
    names = root.tagged("name")
    if len(names) != 2 or root.tagged(("noun", "verb", "exist")) or names[1].tagged(("name", "or")):
        return root
    if own.draft.choose("names", root, ("apart", "joined")) == "apart":
        return root
    return shape.along_with(shape.without(root, names), [shape.along_with(names[1], names[:1])])


def _with_its_edge(root: Branch) -> Branch:
    """A lone mark on a name is a verb, so that its words have to fit: a wedding is no birth."""
    marks, names = list(filter(shape.is_a_mark, root.children)), root.tagged("name")
    if len(marks) == len(names) == 1 and len(root.tagged(EVENTS)) == 2:
        verb = shape.along_with(marks[0], [replace(names[0], is_object=False)])
        return shape.along_with(shape.without(root, [*marks, *names]), [verb])
    said = root.words.text.lower().split()
    side = _EDGES.get("".join(said[:1])) if _EDGES.keys().isdisjoint(said[1:]) else None
    if side and not any(one.tag in ("start", "end") for one in root.walk()):  # "until when"
        return shape.along_with(root, [Branch(replace(root.words, text=side), side)])
    return root


def _as_a_column(root: Branch) -> Branch:
    """In a table, years are things as any other: "other than 1977", "the same as 1964"."""

    def as_things(branch: Branch) -> Branch:
        children = (
            replace(child, tag="name", is_object=True)
            if child.tag == "date" and _is_like_a_thing(child, branch)
            else as_things(child)
            for child in branch.children
        )
        return replace(branch, children=tuple(children))

    owners = [replace(one, is_object=True) for one in root.tagged("name")]
    return replace(as_things(shape.along_with(shape.without(root, owners), owners)), tag="noun")


def _is_like_a_thing(date: Branch, host: Branch) -> bool:
    return host.tag in ("except", "same") or (date.is_object and host.tag in ("more", "less"))


def _as_well(own: Conjunction, first: Branch, other: Branch) -> Branch:
    """In "when was X born and when did he die", the second has the first one's arguments."""
    if other.tag == "when" and len(other.children) == 1:
        own.draft.use(other)
        other = other.children[0]
    if other.tag not in VERBS:
        raise Unsayable(other)
    if shape.is_a_mark(other) and (marks := list(filter(shape.is_a_mark, first.children))):
        return shape.along_with(shape.without(first, marks), [other])
    return other if other.tagged(THINGS) else shape.along_with(other, first.tagged(THINGS))


def _dated(own: Conjunction, event: Branch, part: str | None) -> Conjunction:
    own.draft.asked_marks.update(one.words for one in event.children if shape.is_a_mark(one))
    (time, *_) = own.modifiers.anchors.events(event, picks_a_day=True)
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
