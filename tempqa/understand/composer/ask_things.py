"""Questions for things, and choices between named ones."""

from tempqa.common.copying import replace
from tempqa.logic import Lambda, Node, Var, call, conjoin
from tempqa.logic.scopes import renamed
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.ask_when import ask_when
from tempqa.understand.composer.ask_whether import ask_whether
from tempqa.understand.composer.asked import unit_of
from tempqa.understand.composer.clause import Clause, fact, text
from tempqa.understand.composer.draft import ANSWER, Unsayable
from tempqa.understand.composer.links import EVENTS, MODIFIERS
from tempqa.understand.composer.orders import Order, picked
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.spans.tree import BOUNDS, THINGS, VERBS, Branch


def ask_things(own: Conjunction, root: Branch) -> Node:
    if root.tag in ("who", "where"):
        own.draft.sorts[ANSWER] = root.tag
    if root.tag == "where" and not root.tagged(VERBS):  # "where is Ada now"
        named = tuple(replace(one, is_object=False) for one in root.tagged(THINGS))
        verb = Branch(root.words, "verb", True, named)
        root = shape.along_with(shape.without(root, named), [verb])
    if earliest := _earliest_of(own, root):
        return earliest
    for host in (root, *root.tagged(VERBS)):
        if len(places := host.tagged(("first", "last"))) == 2:  # "the first and the last"
            each = (_less(root, host, place) for place in places)
            sets = (call("among", ANSWER, own.members(one, own.draft.var("x"))) for one in each)
            return Lambda(ANSWER, call("or", *sets))
    alsos = own.draft.take(root, "also")
    clauses = own.describe(shape.without(root, alsos), ANSWER)
    if not alsos:
        return own.query(ANSWER)
    if not clauses:
        raise Unsayable(*alsos)
    if own.modifiers.order:  # "which is the best, and what is its score"
        nouns = [one for also in alsos for one in also.children]
        if len(nouns) != 1 or nouns[0].tag != "noun":
            raise Unsayable(*alsos)
        own.draft.use(*nouns)
        handle, value = own.draft.var("e"), own.draft.var("b")
        own.draft.sorts[handle] = "noun"
        its = fact(handle, nouns[0].words, ("subject", value), ("owner", ANSWER))
        return Lambda(
            ANSWER, Lambda(value, conjoin([call("among", ANSWER, own.query(ANSWER)), its]))
        )
    more = [_beside(own, root, clauses[-1], one) for also in alsos for one in also.children]
    body = conjoin(own.atoms)
    for var in reversed([ANSWER, *more]):
        body = Lambda(var, body)
    return body


def _less(root: Branch, host: Branch, gone: Branch) -> Branch:
    own = shape.without(host, [gone])
    return own if host == root else shape.along_with(shape.without(root, [host]), [own])


def _earliest_of(own: Conjunction, root: Branch) -> Node | None:
    """ "Which came first, the war or the opening of the museum": each is dated in its own way."""
    idle = [one for one in root.tagged("exist") if not one.tagged(THINGS)]
    orders = [order for host in (root, *idle) for order in host.tagged(("first", "last"))]
    options = [one for one in root.tagged(EVENTS) if one.tag == "name" or one.tagged("name")]
    if not (orders and shape.are_alternatives(options)) or {x.tag for x in options} == {"name"}:
        return None
    own.draft.use(order := orders[0], *idle)
    time, bodies = own.draft.var("j"), []
    for option in options:
        own.draft.take(option, "or")
        branch = own.nested()
        (own_time, *_) = branch.modifiers.anchors.events(option)
        name = next(one for one in option.walk() if one.tag == "name")
        assert isinstance(own_time, Var)
        body = conjoin([call("equal", ANSWER, text(name.words)), *branch.atoms])
        bodies.append(renamed(body, own_time, time))
    atoms = [call("or", *bodies), call("start", start := own.draft.var("k"), time)]
    return picked(ANSWER, atoms, Order(start, order.tag == "last"))


def _beside(own: Conjunction, root: Branch, clause: Clause, other: Branch) -> Var:
    """A second value of each answer: "apps and goals", "who, and when"."""
    own.draft.use(other)
    if other.tag == "when":
        return clause.time
    if other.tag == "length":
        return clause.define("duration", clause.whole, *unit_of(own, other), letter="n")
    shared = [*shape.objects(root), *root.tagged((*VERBS, *MODIFIERS))]
    own.describe(shape.along_with(other, shared), var := own.draft.var("b"))
    return var


def ask_of_a_verb(own: Conjunction, root: Branch) -> Node:
    """It chooses between alternatives, is a claim, lacks its subject, or else asks when."""
    for group in (shape.subjects(root), shape.objects(root)):
        if shape.are_alternatives(group):
            options = tuple(replace(one, is_object=False) for one in group)
            verb = replace(shape.without(root, group), is_object=group[0].is_object)
            return own.members(Branch(root.words, "who", False, (*options, verb)), ANSWER)
    unsaid, has_a_subject = replace(root.words, text=""), bool(shape.subjects(root))
    if root.tag == "exist" and has_a_subject and root.tagged(("date", "during")):
        return ask_whether(own, Branch(unsaid, "whether", False, (root,)))
    if not has_a_subject and root.tagged(("number", "more", "less", *BOUNDS)):  # "won it twice"
        return own.members(Branch(unsaid, "who", False, (root,)), ANSWER)
    return ask_when(own, Branch(unsaid, "when", False, (root,)))
