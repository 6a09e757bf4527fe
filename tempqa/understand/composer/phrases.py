"""Nouns and verbs as facts, and a noun with all that describes it as a set."""

from collections.abc import Sequence

from tempqa.common.copying import replace
from tempqa.logic import Call, Node, Text, Var, call, conjoin
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.clause import Clause, fact, text
from tempqa.understand.composer.draft import Draft, Unsayable
from tempqa.understand.composer.links import MODIFIERS, NEIGHBOURS
from tempqa.understand.composer.modifiers import Modifiers
from tempqa.understand.composer.orders import picked
from tempqa.understand.composer.signals import NOW
from tempqa.understand.spans.tree import ORDERS, THINGS, VERBS, Branch

#: A role of a fact that is filled from outside it, and by what.
Gap = tuple[str, Node]
_PICKING = (*ORDERS, "nth", *NEIGHBOURS)
_USES = ("signal", "subject")


class Conjunction:
    """Writes the atoms of one query. A nested query has a conjunction of its own."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.atoms: list[Call] = []
        self.modifiers = Modifiers(self)
        #: The things that the question names to choose from.
        self.among: Node | None = None
        #: The subjects that the question leaves unsaid, as that of a table often is.
        self._implied: list[Node] = []
        self._stated: list[Clause] = []

    def nested(self) -> "Conjunction":
        return Conjunction(self.draft)

    def query(self, var: Var) -> Node:
        self.modifiers.exclude_the_named(var)
        if not self.atoms:
            raise Unsayable
        return picked(var, self.finished(), self.modifiers.order, self.among)

    def finished(self) -> list[Call]:
        """Its atoms. To have "left", with no word of when, is to have left by now."""
        for clause in self._stated:
            if clause.has_an_unread_end:
                self.atoms.append(call("no_later", clause.time, NOW))
        return self.atoms

    def members(self, branch: Branch, var: Var) -> Node:
        """The set that a noun or a "who" stands for."""
        own = self.nested()
        own.describe(branch, var)
        return own.query(var)

    def describe(self, branch: Branch, thing: Node) -> list[Clause]:
        """Say of `thing` what the noun says, and each noun and verb that depends on it."""
        branch = shape.with_neighbours_as_nouns(branch)
        self.draft.use(branch)
        if branch.tag != "name" and (holders := shape.subjects(branch)):
            if len(holders) < 2:
                raise Unsayable(*holders)
            self.among = self._any(holders)
            branch = shape.without(branch, holders)
        sides = self._sides(branch)
        if branch.tag not in THINGS:  # "who in Bavaria"
            for other in shape.objects(branch):
                if other not in sides:
                    roles = ("subject", thing), ("object", self.thing(other))
                    self.atoms.append(fact(self.draft.var("e"), None, *roles))
        if branch.tag != "noun" and not sides and branch.tagged(NEIGHBOURS):
            branch = replace(branch, tag="noun", words=replace(branch.words, text=""))
        head, sides = self._with_modifiers_placed(shape.without(branch, sides), sides)

        clauses = []
        if head.tag == "noun":
            clauses += self.clauses(head, ("subject", thing))
        elif head.tagged(MODIFIERS):
            own_time = Clause(self.draft, self.atoms, head, thing, thing)
            clauses.append(self.modifiers.apply(own_time, thing))
        if head.tag != "noun":
            self.modifiers.exceptions(head, thing)
        described = next(iter(clauses), None)
        if shape.are_alternatives(sides):
            self.draft.use(*(mark for side in sides for mark in side.tagged("or")))
            self.atoms.append(call("or", *(self._branch_of(side, thing) for side in sides)))
            return clauses
        for side in sides:
            clauses += self._said_of(side, thing, described)
        return clauses

    def clauses(
        self,
        branch: Branch,
        gap: Gap | None = None,
        described: Clause | None = None,
        *,
        wants_two: bool = False,
    ) -> list[Clause]:
        """The facts that a noun or a verb states. Those that it denies are only written."""
        branch = shape.with_its_denial(branch)
        if self.draft.take(branch, "not"):
            denial = self.nested()
            denial.clauses(shape.without(branch, branch.tagged("not")), gap, described)
            self._deny(denial, branch)
            return []
        branch = shape.with_lifted_modifiers(self.draft, branch)
        denied = [c for c in branch.tagged((*THINGS, *MODIFIERS)) if c.tagged("not")]
        plain = shape.without(branch, denied)
        lone_same = [one for one in plain.tagged("same") if not one.children]
        parts = shape.copies(self.draft, plain, wants_two=wants_two or bool(lone_same))
        if len(parts) > 1:
            parts = [shape.without(part, lone_same) for part in parts]
        has_plain_part = not denied or gap is None or branch.tag == "noun" or plain.children
        found = [self.clause(part, gap, described) for part in parts if has_plain_part]
        for same in lone_same if len(found) > 1 else []:
            self.modifiers.compare(same, found[0], found[1].time)
        for child in denied:
            self._deny_part(plain, child, gap, described)
        return found

    def clause(
        self, branch: Branch, gap: Gap | None = None, described: Clause | None = None
    ) -> Clause:
        self.draft.use(branch)
        sides = self._sides(branch)
        branch = shape.without(branch, sides)
        marks = [child for child in branch.children if shape.is_a_mark(child)][:1]
        self.draft.use(*marks)
        aspect = next((one.tag for one in (*marks, branch) if one.tag in ("start", "end")), None)
        branch = shape.along_with(
            shape.without(branch, marks), (c for mark in marks for c in mark.children)
        )
        branch = shape.with_its_owners_time(self.draft, self._without_its_place(branch))
        branch = shape.with_a_dated_neighbour(branch)
        roles = self._roles(branch, gap)
        clause = self._stating(branch, roles, aspect)
        clause.described, clause.mark = described, next((mark.words for mark in marks), None)
        clause.named = [arg for _, arg in roles if isinstance(arg, Text)]
        clause.rival = lambda other: self._stating(
            branch, self._with_rival(branch, roles, gap, other), aspect
        )
        self._stated.append(clause)
        self.modifiers.apply(clause, gap[1] if gap else None)
        if clause.subject is not None:
            self.modifiers.exceptions(branch, gap[1] if gap else clause.subject)
            for side in sides:
                self._said_of(side, clause.subject, clause)
        return clause

    def _without_its_place(self, branch: Branch) -> Branch:
        """In "Ada became the third mayor", the ordinal counts mayors, and not Ada's terms."""
        places, holders = branch.tagged(("first", "last", "nth")), shape.subjects(branch)
        if branch.tag != "noun" or len(places) != 1 or len(holders) != 1:
            return branch
        if self.draft.choose("place", places[0], ("own terms", "holders")) == "own terms":
            return branch
        series = replace(branch, children=(*places, *shape.objects(branch)))
        members = self.members(series, self.draft.var("x"))
        self.atoms.append(call("among", self.thing(holders[0]), members))
        return shape.without(branch, places)

    def _sides(self, branch: Branch) -> list[Branch]:
        """The nouns and verbs that say more of its subject, and are neither argument nor aspect."""

        def says_more(child: Branch) -> bool:
            if child.tag == "noun" and child.is_object:  # "the land whose capital is Quito"
                return bool(shape.subjects(child)) and not shape.objects(child)
            if child.tag == "noun":
                return branch.tag not in VERBS
            if not shape.is_a_mark(child) or branch.tag not in ("noun", *VERBS):
                return True
            if branch.tag == "noun" and child.tagged(("more", "less")):  # "married the most times"
                return True
            if branch.tag in VERBS or shape.subjects(branch) or branch.tagged("not"):
                return False
            if child.words in self.draft.asked_marks or branch.tagged(("oldest", "youngest")):
                return False
            return self.draft.choose("mark", child, ("aspect", "verb")) == "verb"

        return [child for child in branch.tagged(("noun", *VERBS)) if says_more(child)]

    def thing(self, branch: Branch, host: Branch | None = None) -> Node:
        """What stands for a name or a noun as the argument of `host`."""
        self.draft.take(branch, "or")
        if branch.tag == "name" and branch.tagged(_PICKING):  # "the first Olympics" is one of many
            branch = replace(branch, tag="noun")
        if branch.tag == "name":
            return self._name(branch)
        var = self.draft.var("x")
        if not shape.is_grounded(branch):
            self.describe(branch, var)
            return var
        times = host.tagged(("date", "during", "now")) if host else []
        # "In 1980, who was the mayor married to?" is about the mayor of 1980.
        may_share = times and not any(one.tag in MODIFIERS for one in branch.walk())
        if may_share and self.draft.choose("time", branch, ("shared", "outer")) == "shared":
            branch = shape.along_with(branch, times)
        if not any(one.tag == "name" for one in branch.walk()) and not branch.tagged(_PICKING):
            self.describe(branch, var)
            return var
        return self.members(branch, var)

    def _name(self, branch: Branch) -> Text:
        self.draft.use(branch)
        name = text(branch.words)
        dates = branch.tagged("date")
        for noun in branch.tagged("noun"):
            is_dated = [one.tag for one in noun.children] == ["date"]
            if is_dated and self.draft.choose("year", noun, ("own", "apart")) == "own":
                dates, noun = [*dates, *noun.children], replace(noun, children=())
            if noun.children:
                self.clauses(noun, ("subject", name))
            else:
                self.draft.use(noun)
                self.atoms.append(_type(self.draft.var("k"), name, text(noun.words)))
        for date in dates:  # "the 2018 film" says which of its namesakes is meant
            self.draft.sorts[name] = "dated"
            own_time = Clause(self.draft, self.atoms, branch, name).whole
            self.atoms.append(call("overlap", own_time, self.modifiers.anchors.stated(date)))
        for other in branch.tagged("name"):
            self.atoms.append(
                fact(self.draft.var("k"), None, ("subject", name), ("object", self._name(other)))
            )
        for verb in branch.tagged(VERBS):
            self._said_of(verb, name, None)
        return name

    def _any(self, branches: Sequence[Branch]) -> Node:
        if other := [branch for branch in branches if branch.tag != "name"]:
            raise Unsayable(*other)
        return call("any", *map(self.thing, branches))

    def _roles(self, branch: Branch, gap: Gap | None) -> list[Gap]:
        to_noun = branch.tag == "noun"
        roles = [gap] if gap else []
        groups = {"subject": shape.subjects(branch), "object": shape.objects(branch)}
        for role, group in groups.items():
            role = "owner" if to_noun and role == "object" else role
            if shape.are_alternatives(group):
                roles.append((role, self._any(group)))
            else:
                roles += [(role, self.thing(one, branch)) for one in group]
        for neighbour in branch.tagged(NEIGHBOURS):
            if _is_an_argument(self.draft, branch, neighbour, roles):
                role = "subject" if not neighbour.is_object else "owner" if to_noun else "object"
                roles.append((role, self.members(neighbour, self.draft.var("x"))))
                self.modifiers.settled.add(neighbour.words)
        if not roles or (to_noun and all(role != "subject" for role, _ in roles)):
            self._implied.append(implied := self.draft.var("x"))
            roles.append(("subject", implied))
        return sorted(roles, key=lambda pair: pair[0] != "subject")

    def _stating(self, branch: Branch, roles: Sequence[Gap], aspect: str | None) -> Clause:
        subject = roles[0][1]
        if branch.tag == "exist" and len(roles) == 1 and subject not in self._implied:
            own_time = Clause(self.draft, self.atoms, branch, subject, subject, aspect)
            _ = own_time.whole
            if isinstance(subject, Text):
                self.draft.sorts[subject] = "existing"
            return own_time
        handle = self.draft.var("e")
        self.atoms.append(fact(handle, branch.words, *roles))
        if branch.tag == "noun":
            self.draft.sorts[handle] = "noun"
        return Clause(self.draft, self.atoms, branch, handle, subject, aspect)

    def _with_rival(
        self, branch: Branch, roles: Sequence[Gap], gap: Gap | None, other: Node
    ) -> list[Gap]:
        if gap and isinstance(gap[1], Var):
            place = roles.index(gap)
        else:
            sides = ("subject", "object")[: len(roles)]
            place = sides.index(self.draft.choose("rival", branch, sides))
        return [(role, other if at == place else arg) for at, (role, arg) in enumerate(roles)]

    def _said_of(self, side: Branch, thing: Node, described: Clause | None) -> list[Clause]:
        role = "subject" if not side.is_object else "object" if side.tag in VERBS else "owner"
        return self.clauses(side, (role, thing), described)

    def _branch_of(self, side: Branch, thing: Node) -> Node:
        own = self.nested()
        own._said_of(side, thing, None)
        return conjoin(own.finished())

    def _deny(self, denial: "Conjunction", branch: Branch) -> None:
        if denial.modifiers.order or not denial.atoms:
            raise Unsayable(branch)
        self.atoms.append(call("not", conjoin(denial.finished())))

    def _deny_part(
        self, branch: Branch, child: Branch, gap: Gap | None, described: Clause | None
    ) -> None:
        """ "In 1999 but not in 2000" denies the same fact with the other date."""
        child = shape.without(child, self.draft.take(child, "not"))
        denial = self.nested()
        if gap and branch.tag == "noun" and child.tag in THINGS:
            other = ("object", denial.thing(child))
            denial.atoms.append(fact(self.draft.var("e"), None, gap, other))
        else:
            alike = [c for c in branch.tagged(THINGS) if c.is_object == child.is_object]
            gone = [*branch.tagged(MODIFIERS), *(alike if child.tag in THINGS else [])]
            denial.clause(shape.along_with(shape.without(branch, gone), [child]), gap, described)
        self._deny(denial, child)

    def _with_modifiers_placed(
        self, head: Branch, sides: list[Branch]
    ) -> tuple[Branch, list[Branch]]:
        """In "the first film that X made", the noun's "first" may be the verb's."""
        own = head.tagged(MODIFIERS)
        if not head.tagged(_PICKING):
            own = [one for one in own if one != shape.how_many(head)]
        hosts = [at for at, side in enumerate(sides) if not side.tagged("not")]
        if not (own and hosts) or shape.objects(head):
            return head, sides
        if head.tag == "noun" and self.draft.choose("host", head, ("verb", "noun")) == "noun":
            return head, sides
        host = min(hosts, key=lambda at: sides[at].tag == "noun")
        moved = [shape.along_with(s, own) if at == host else s for at, s in enumerate(sides)]
        return shape.without(head, own), moved


def _type(handle: Var, thing: Node, kind: Text) -> Call:
    return call("fact", handle, Text("type"), call("subject", thing), call("object", kind))


def _is_an_argument(draft: Draft, branch: Branch, neighbour: Branch, roles: Sequence[Gap]) -> bool:
    """ "X's successor" is one, and "after X" is not."""
    if not shape.objects(neighbour):
        return False
    if neighbour.is_object:
        return True
    is_lacking = branch.tag in VERBS and all(role != "subject" for role, _ in roles)
    is_bare = branch.tag in VERBS and len(roles) == 0
    return is_lacking and (is_bare or draft.choose("neighbour", neighbour, _USES) == "subject")
