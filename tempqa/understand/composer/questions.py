"""One rule for each thing that can be asked."""

from collections.abc import Callable

from tempqa.copying import replace
from tempqa.logic import Lambda, Node, Text, Var, call, conjoin, conjuncts
from tempqa.logic.scopes import renamed
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.clause import Clause, text
from tempqa.understand.composer.draft import Composed, Draft, Unsayable, every_reading
from tempqa.understand.composer.links import COMPARISONS, EVENTS, MODIFIERS, NEIGHBOURS
from tempqa.understand.composer.orders import Order, picked
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.composer.signals import NOW
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import FIGURES, ORDERS, THINGS, VERBS, Branch, Tree

ANSWER = Var("a")
_FORMULAS = {"difference": "difference", "ratio": "ratio", "percent": "percentage"}
_SIDES = ("before", "after", "since", "between", "until", *NEIGHBOURS)


def compose(tree: Tree) -> list[Composed]:
    """The readings of a tree, the plainest first. Raises Unsayable if it has none."""
    if unknown := [branch for branch in tree.root.walk() if branch.tag == "other"]:
        raise Unsayable(*unknown)
    return every_reading(tree, _question)


def _question(draft: Draft, root: Branch) -> Node:
    draft.use(root)
    if root.tag not in _RULES:
        raise Unsayable(root)
    return _RULES[root.tag](Conjunction(draft), root)


def _things(own: Conjunction, root: Branch) -> Node:
    if root.tag in ("who", "where"):
        own.draft.sorts[ANSWER] = root.tag
    if root.tag == "where" and not root.tagged(VERBS):  # "where is Ada now"
        named = tuple(replace(one, is_object=False) for one in root.tagged(THINGS))
        verb = Branch(root.words, "verb", True, named)
        root = shape.along_with(shape.without(root, named), [verb])
    options = [one for one in root.tagged(EVENTS) if one.tag == "name" or one.tagged("name")]
    if shape.are_alternatives(options) and any(one.tag in VERBS for one in options):
        if order := root.tagged(("first", "last")):
            return _earliest_of(own, order[0], options)
    alsos = own.draft.take(root, "also")
    clauses = own.describe(shape.without(root, alsos), ANSWER)
    if not alsos:
        return own.query(ANSWER)
    if own.modifiers.order or not clauses:
        raise Unsayable(*alsos)
    more = [_beside(own, root, clauses[-1], one) for also in alsos for one in also.children]
    body = conjoin(own.atoms)
    for var in reversed([ANSWER, *more]):
        body = Lambda(var, body)
    return body


def _earliest_of(own: Conjunction, order: Branch, options: list[Branch]) -> Node:
    """ "The war, or the opening of the museum": each has its date in its own way."""
    time, bodies = own.draft.var("j"), []
    for option in options:
        own.draft.take(option, "or")
        branch = own.nested()
        (own_time, *_) = branch.modifiers.anchors.events(option)
        name = next(one for one in option.walk() if one.tag == "name")
        assert isinstance(own_time, Var)
        body = conjoin([call("equal", ANSWER, text(name.words)), *branch.atoms])
        bodies.append(renamed(body, own_time, time))
    own.draft.use(order)
    atoms = [call("or", *bodies), call("start", start := own.draft.var("k"), time)]
    return picked(ANSWER, atoms, Order(start, order.tag == "last"))


def _beside(own: Conjunction, root: Branch, clause: Clause, other: Branch) -> Var:
    """A second value of each answer: "apps and goals", "who, and when"."""
    own.draft.use(other)
    if other.tag == "when":
        return clause.time
    if other.tag == "length":
        return clause.define("duration", clause.whole, *_unit(own, other), letter="n")
    shared = [*shape.objects(root), *root.tagged((*VERBS, *MODIFIERS))]
    own.describe(shape.along_with(other, shared), var := own.draft.var("b"))
    return var


def _of_a_verb(own: Conjunction, root: Branch) -> Node:
    """It chooses between alternatives, or else asks when."""
    for group in (shape.subjects(root), shape.objects(root)):
        if shape.are_alternatives(group):
            options = tuple(replace(one, is_object=False) for one in group)
            verb = replace(shape.without(root, group), is_object=group[0].is_object)
            return own.members(Branch(root.words, "who", False, (*options, verb)), ANSWER)
    return _when(own, Branch(replace(root.words, text=""), "when", False, (root,)))


def _event_of(root: Branch) -> list[Branch]:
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
    if first.tag == "name":
        first = Branch(root.words, "exist", False, (replace(first, is_object=False),))
    return [shape.along_with(first, loose), *events[1:]]


def _when(own: Conjunction, root: Branch) -> Node:
    part = values.date_part_of(root.words.text)
    if part and (orders := [one for one in root.tagged(("more", "less"))]):
        return _busiest(own, root, orders[0], part)
    events = _event_of(root)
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
    events = _event_of(shape.along_with(shape.without(root, [order]), measures))
    if not events:
        raise Unsayable(order)
    verbs = [event for event in events if event.tag in VERBS]
    main = (verbs or events)[0]
    if verbs and measures and main != measures[0]:
        if own.draft.choose("measure", order, ("object", "amount")) == "object":
            main = shape.along_with(main, [replace(measures[0], is_object=True)])
        else:
            main = _as_one_noun(own, shape.along_with(measures[0], [main]))
    clause = own.clause(shape.along_with(main, [shape.without(order, measures)]))
    own.atoms.append(call("date_part", ANSWER, clause.time, Text(part)))
    return own.query(ANSWER)


def _count(own: Conjunction, root: Branch) -> Node:
    figures = own.draft.take(root, FIGURES)
    if figures and figures[0].tag != "sum":
        return _figure(own, replace(shape.without(root, figures), tag=figures[0].tag))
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
        return _times(
            own, Branch(root.words, "times", False, (shape.along_with(verbs[0], [prize]),))
        )
    match own.draft.choose("count", root, ("things", "amount", "total")):
        case "amount":
            return _amounts(own, thing)
        case "total":
            return call("sum", _amounts(own, thing))
    return call("count", own.members(thing, ANSWER))


def _as_one_noun(own: Conjunction, noun: Branch) -> Branch:
    """ "People lived in X" as the one number that X has."""
    for verb in noun.tagged(VERBS)[:1]:
        own.draft.use(noun, verb)
        children = [replace(c, is_object=True) if c.tag in THINGS else c for c in verb.children]
        noun = shape.along_with(shape.without(noun, [verb]), children)
        return replace(noun, tag="noun", words=shape.joined(noun.words, verb.words))
    return noun


def _amounts(own: Conjunction, noun: Branch) -> Node:
    own.draft.sorts[ANSWER] = "amount"
    return own.members(_as_one_noun(own, noun), ANSWER)


def _times(own: Conjunction, root: Branch) -> Node:
    events = _event_of(root)
    clauses = own.clauses(events[0]) if len(events) == 1 and events[0].tag != "name" else []
    if len(clauses) != 1 or own.modifiers.order:
        raise Unsayable(root)
    counted = clauses[0].time if clauses[0].aspect == "end" else clauses[0].handle
    if not isinstance(counted, Var):
        raise Unsayable(root)
    return call("count", Lambda(counted, conjoin(own.atoms)))


def _unit(own: Conjunction, root: Branch) -> list[Text]:
    units = (values.unit_of(one.words.text) for one in (*own.draft.take(root, "unit"), root))
    return [Text(unit) for unit in units if unit][:1]


def _length(own: Conjunction, root: Branch) -> Node:
    unit, anchors = _unit(own, root), own.modifiers.anchors
    figure = next((one.tag for one in own.draft.take(root, FIGURES)), None)
    by_birth = own.draft.take(root, ("oldest", "youngest"))
    to_now = root.tagged("now")
    sides = [one for one in root.tagged(_SIDES) if one.children]
    own.draft.use(*to_now, *sides)
    rest = shape.without(root, [*by_birth, *to_now, *sides])
    others = [child for one in (*by_birth, *sides) for child in one.children]
    dates = [one for one in (*rest.tagged("date"), *others) if one.tag == "date"]
    if not (events := _event_of(rest)) or others:
        events = _event_of(shape.without(rest, dates)) + [x for x in others if x not in dates]
    else:
        dates = []

    if figure == "average" and len(events) == 1:
        clause = own.clause(events[0])
        if isinstance(clause.subject, Var):
            length = clause.define("duration", clause.whole, *unit, letter="n")
            return call("average", Lambda(clause.subject, Lambda(length, conjoin(own.atoms))))
        length = clause.define("duration", clause.whole, *unit, letter="n")
        assert isinstance(clause.handle, Var)
        return call("average", Lambda(clause.handle, Lambda(length, conjoin(own.atoms))))
    if len(events) == 1 and events[0].tagged("same"):
        (clause, *_) = own.clauses(events[0]) or [None]
        if clause is None:
            raise Unsayable(root)
        own.atoms.append(call("duration", ANSWER, clause.whole, *unit))
        return own.query(ANSWER)
    is_alone = len(events) == 1 and not (to_now or dates)
    if is_alone and events[0].tag != "name":
        events = _with_its_pair(own, events[0], is_a_gap=bool(sides))
    times = [time for event in events for time in anchors.events(event, wants_two=is_alone)]
    times += [*map(anchors.stated, dates), *[NOW] * bool(to_now)]
    if by_birth or (to_now and not any(map(_has_an_aspect, events))):
        times = [t if t == NOW else _start(own, t) for t in times]
    if not 1 <= len(times) <= 2:
        raise Unsayable(root)
    own.atoms.append(call("duration", ANSWER, *times, *unit))
    return own.query(ANSWER)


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


def _age(own: Conjunction, root: Branch) -> Node:
    unit, anchors = _unit(own, root), own.modifiers.anchors
    is_average = any(one.tag == "average" for one in own.draft.take(root, FIGURES))
    own.draft.take(root, "now")
    people = [one for one in root.tagged((*THINGS, *NEIGHBOURS)) if not shape.subjects(one)]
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
        whens += noun.tagged(("during", "date")) * (not whens and not events)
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
    own.atoms.append(call("old", ANSWER, person, *(times or [NOW] * bool(unit)), *unit))
    if is_average and isinstance(person, Var):
        return call("average", Lambda(person, Lambda(ANSWER, conjoin(own.atoms))))
    return own.query(ANSWER)


def _whether(own: Conjunction, root: Branch) -> Node:
    things = root.tagged(THINGS)
    named = [one for one in things if one.tag == "name" or len(root.tagged(EVENTS)) > 1]
    if len(named) == 1 and not shape.subjects(named[0]):  # said of one thing: "is Ada older"
        about = shape.along_with(named[0], shape.without(root, named).children)
        if about.tag == "name":
            own.describe(about, own.thing(replace(about, children=())))
            return _claim(own, root)
    events = _event_of(root)
    if not events:
        raise Unsayable(root)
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


def _claim(own: Conjunction, root: Branch) -> Node:
    if own.modifiers.order or not own.atoms:
        raise Unsayable(*root.tagged(COMPARISONS) or [root])
    return call("exists", conjoin(own.atoms))


def _figure(own: Conjunction, root: Branch) -> Node:
    for inner in root.tagged(("length", "age", "count"))[:1]:
        own.draft.use(inner)
        mark = Branch(root.words, root.tag)
        whole = shape.along_with(inner, [mark, *shape.without(root, [inner]).children])
        return _RULES[inner.tag](own, whole)
    nouns = root.tagged("noun")
    if not nouns:
        raise Unsayable(root)
    loose = [replace(c, is_object=True) if c.tag == "name" else c for c in root.children]
    nouns = [shape.along_with(noun, (c for c in loose if c.tag != "noun")) for noun in nouns]
    is_of_two = root.tag in _FORMULAS
    parts = [
        part
        for noun in nouns
        for part in shape.copies(own.draft, _as_one_noun(own, noun), wants_two=is_of_two)
    ]
    if is_of_two and len(parts) != 2:
        raise Unsayable(root)
    if own.draft.choose("figure", root, ("amount", "things")) == "things":
        sizes: list[Node] = [call("count", own.members(part, ANSWER)) for part in parts]
    else:
        sizes = [_amounts(own, part) for part in parts]
    return call(_FORMULAS.get(root.tag, root.tag), *sizes)


_RULES: dict[str, Callable[[Conjunction, Branch], Node]] = {
    **dict.fromkeys(("noun", "who", "where", *NEIGHBOURS), _things),
    **dict.fromkeys(VERBS, _of_a_verb),
    **dict.fromkeys(FIGURES, _figure),
    **{"when": _when, "count": _count, "times": _times},
    **{"length": _length, "age": _age, "whether": _whether},
}
