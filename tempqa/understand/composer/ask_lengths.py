"""Questions for a length of time, a gap or an age."""

from collections.abc import Sequence

from tempqa.logic import Lambda, Node, Text, Var, call, conjoin
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.asked import events_of, unit_of
from tempqa.understand.composer.clause import Clause
from tempqa.understand.composer.draft import ANSWER, Unsayable
from tempqa.understand.composer.links import EVENTS, MODIFIERS, NEIGHBOURS
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.composer.signals import NOW
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import FIGURES, ORDERS, THINGS, Branch

_SIDES = ("before", "after", "since", "between", "until", *NEIGHBOURS)
#: With one time, the other is now: "how many years since the war".
_FROM_NOW = ("since", "until")


def ask_length(own: Conjunction, root: Branch) -> Node:
    root = _with_limits_placed(root)
    unit, anchors = unit_of(own, root), own.modifiers.anchors
    figure = next((one.tag for one in own.draft.take(root, FIGURES)), None)
    by_birth = own.draft.take(root, ("oldest", "youngest"))
    to_now = root.tagged("now")
    sides = [one for one in root.tagged(_SIDES) if one.children]
    own.draft.use(*to_now, *sides)
    rest = shape.without(root, [*by_birth, *to_now, *sides])
    others = [child for one in (*by_birth, *sides) for child in one.children]
    dates = [one for one in (*rest.tagged("date"), *others) if one.tag == "date"]
    if not (events := events_of(rest)) or others:
        events = events_of(shape.without(rest, dates)) + [x for x in others if x not in dates]
    else:
        dates = []

    if values.compares_lengths(root.words.text):
        return _difference_in_length(own, root, events, unit)
    if figure == "average" and len(events) == 1:
        clause = own.clause(noun := shape.inverted(events[0]))
        if noun.tagged("exist") and clause.subject:
            clause = Clause(own.draft, own.atoms, noun, clause.subject, clause.subject)
        if isinstance(clause.subject, Var):
            length = clause.define("duration", clause.whole, *unit, letter="n")
            return call("average", Lambda(clause.subject, Lambda(length, conjoin(own.atoms))))
        length = clause.define("duration", clause.whole, *unit, letter="n")
        if not isinstance(clause.handle, Var):
            raise Unsayable(root)
        return call("average", Lambda(clause.handle, Lambda(length, conjoin(own.atoms))))
    if len(events) == 1 and events[0].tagged("same"):
        if not (clauses := own.clauses(events[0])):
            raise Unsayable(root)
        own.atoms.append(call("duration", ANSWER, clauses[0].whole, *unit))
        return own.query(ANSWER)
    is_open = len(events) + len(dates) == 1 and any(one.tag in _FROM_NOW for one in sides)
    events = shape.with_one_person(own.draft, events)
    is_alone = len(events) == 1 and not (to_now or dates or is_open)
    if is_alone and events[0].tag != "name":
        events = _with_its_pair(own, events[0], is_a_gap=bool(sides))
    times = [time for event in events for time in anchors.events(event, wants_two=is_alone)]
    times += [*map(anchors.stated, dates), *([NOW] if to_now or is_open else [])]
    if by_birth or (to_now and not any(map(_has_an_aspect, events))):
        times = [t if t == NOW else _start(own, t) for t in times]
    if not 1 <= len(times) <= 2:
        raise Unsayable(root)
    own.atoms.append(call("duration", ANSWER, *times, *unit))
    return own.query(ANSWER)


def _difference_in_length(
    own: Conjunction, root: Branch, events: list[Branch], unit: Sequence[Node]
) -> Node:
    """ "How much longer" compares two lengths. It is not the gap between the two."""
    parts = [part for one in events for part in shape.copies(own.draft, one, wants_two=True)]
    lengths = []
    for part in parts:
        each = own.nested()
        times = each.modifiers.anchors.events(part)
        if len(parts) != 2 or len(times) != 1:
            raise Unsayable(root)
        each.atoms.append(call("duration", ANSWER, times[0], *unit))
        lengths.append(each.query(ANSWER))
    if not lengths:
        raise Unsayable(root)
    return call("difference", *lengths[:: values.compares_lengths(root.words.text)])


def _with_limits_placed(root: Branch) -> Branch:
    """ "How long was she mayor after 1990" limits her term. "How long after 1990" is a gap."""
    events = root.tagged(EVENTS)
    if [one.tag for one in events] != ["noun"] or _has_an_aspect(term := events[0]):
        return root
    sides = root.tagged(("before", "after", "since"))
    limits = [one for one in sides if one.children and one.words.start > term.words.start]
    if not (limits and shape.subjects(term)):
        return root
    return shape.along_with(shape.without(root, [term, *limits]), [shape.along_with(term, limits)])


def _with_its_pair(own: Conjunction, event: Branch, *, is_a_gap: bool) -> list[Branch]:
    """In "between her two terms", one noun or verb stands for both."""
    for mark in event.tagged("number"):
        if (amount := values.quantity(mark.words.text)) and amount.value == 2:
            own.draft.use(mark)
            return [shape.without(event, [mark])] * 2
    is_single = len(shape.copies(own.draft, event, wants_two=True)) == 1
    return [event] * (2 if is_a_gap and is_single else 1)


def _has_an_aspect(event: Branch) -> bool:
    return event.tag in ("start", "end") or any(map(shape.is_a_mark, event.children))


def _start(own: Conjunction, time: Node) -> Var:
    own.atoms.append(call("start", start := own.draft.var("t"), time))
    return start


def ask_age(own: Conjunction, root: Branch) -> Node:
    unit, anchors = unit_of(own, root), own.modifiers.anchors
    is_average = any(one.tag == "average" for one in own.draft.take(root, FIGURES))
    own.draft.take(root, "now")
    things = root.tagged((*THINGS, *NEIGHBOURS))
    people = [one for one in things if one.tag == "name" or not shape.subjects(one)]
    events = [one for one in root.tagged(EVENTS) if one not in people]
    if len(people) > 1 and people[0].tag == "name":  # "how old was Ada as mayor"
        people, events = people[:1], [*events, *people[1:]]
    whens = root.tagged(("during", "date"))
    host = None
    if not people and events and (named := shape.subjects(events[0]) or shape.objects(events[0])):
        person: Node = own.thing(named[0])  # "at what age did Ada marry"
    elif len(people) != 1:
        raise Unsayable(root)
    elif people[0].tag == "name":
        person = own.thing(people[0])
    else:
        noun = shape.with_neighbours_as_nouns(people[0])
        whens += noun.tagged(("during", "date")) if not whens and not events else []
        noun = shape.without(noun, whens)
        if noun.tagged((*ORDERS, "nth", *NEIGHBOURS)):
            person = own.thing(noun)
        else:
            person = own.draft.var("x")
            host = next(iter(own.describe(noun, person)), None)

    times: list[Node] = [host.time] if host and host.aspect else []
    signals = [Branch(root.words, "during", False, (one,)) for one in (*events, *whens)]
    for signal in (one.children[0] if one.children[0].tag == "during" else one for one in signals):
        own.draft.use(signal)
        times += anchors.of(signal, host, person=person)
        is_of_another = any(one.tag in ("name", "date") for one in signal.walk())
        if host and is_of_another and not host.branch.tagged(MODIFIERS):
            own.atoms.append(call("overlap", host.whole, times[-1]))
    if len(times) > 1:
        raise Unsayable(root)
    if unit == [Text("year")]:
        unit = []
    own.atoms.append(call("old", ANSWER, person, *(times or ([NOW] if unit else [])), *unit))
    if is_average and isinstance(person, Var):
        return call("average", Lambda(person, Lambda(ANSWER, conjoin(own.atoms))))
    return own.query(ANSWER)
