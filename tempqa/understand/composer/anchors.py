"""The time of an anchor: a date, a named event, a clause, or a rival in the same series."""

from typing import TYPE_CHECKING

from tempqa.common.copying import replace
from tempqa.logic import Node, Text, Var, call
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer.clause import Clause, fact
from tempqa.understand.composer.draft import Unsayable
from tempqa.understand.composer.links import EVENTS, NEIGHBOURS
from tempqa.understand.composer.signals import NOW
from tempqa.understand.spans.tree import THINGS, VERBS, Branch

if TYPE_CHECKING:
    from tempqa.understand.composer.phrases import Conjunction

#: "Before joining" and "after leaving" are before and after the whole spell.
_IMPLIED_ASPECTS = {"before": "start", "previous": "start", "after": "end", "next": "end"}


class Anchors:
    def __init__(self, conjunction: "Conjunction") -> None:
        self._conjunction, self._draft = conjunction, conjunction.draft
        #: The names that have stood in the place of what is asked for.
        self.rivals: list[Node] = []

    def of(
        self,
        signal: Branch,
        host: Clause | None,
        *,
        person: Node | None = None,
        wants_two: bool = False,
    ) -> list[Node]:
        """`person` is whom an anchor with no subject is about, if not the host's own subject."""
        anchors = signal.tagged((*EVENTS, *NEIGHBOURS, "date", "now"))
        if not anchors:
            if signal.tag in _IMPLIED_ASPECTS:
                return [NOW]
            if host and host.described:  # "died in office"
                return [host.described.whole]
            if host and host.subject and signal.tag == "during":
                self._conjunction.atoms.append(
                    fact(handle := self._draft.var("e"), signal.words, ("subject", host.subject))
                )
                return [self._interval(handle)]
            raise Unsayable(signal)
        if shape.are_alternatives(anchors):
            raise Unsayable(*anchors)
        needs_a_person = any(
            one.tag != "name" and not shape.subjects(one) for one in signal.tagged(EVENTS)
        )
        if host and not person:
            person = host.person(signal) if needs_a_person else host.subject
        return [
            time
            for anchor in anchors
            for time in self._times(signal, anchor, host, person, wants_two and len(anchors) == 1)
        ]

    def stated(self, date: Branch) -> Node:
        terms = self._draft.stated(date)
        return terms[0] if len(terms) == 1 else self._interval(*terms)

    def rival(self, other: Branch, host: Clause) -> Clause:
        """The host's own fact, about `other`."""
        thing = self._conjunction.thing(other)
        self.rivals.append(thing)
        if host.rival:
            return host.rival(thing)
        return Clause(self._draft, self._conjunction.atoms, host.branch, thing, thing, host.aspect)

    def events(
        self,
        branch: Branch,
        person: Node | None = None,
        *,
        wants_two: bool = False,
        implied: str | None = None,
        picks_a_day: bool = False,
    ) -> list[Node]:
        """The time of each fact that a name, a noun or a verb states."""
        if branch.tag == "name" and branch.tagged(("first", "last", "nth")):
            branch = replace(branch, tag="noun")
        if branch.tag == "name":
            return [self._named_event(branch)]
        branch = shape.with_neighbours_as_nouns(branch)
        times: list[Node] = []
        for part in shape.copies(self._draft, branch, wants_two=wants_two):
            own = self._conjunction.nested()
            clauses = own.clauses(part, ("subject", person) if person else None)
            if not clauses:
                raise Unsayable(branch)
            if clauses[0].aspect == implied and len(part.tagged(THINGS)) + bool(person) > 1:
                clauses[0].aspect = None
            if picks_a_day and own.modifiers.order and not clauses[0].aspect:
                self._narrow_to_an_edge(own, clauses[0])
            time = clauses[0].time
            if own.modifiers.order:
                times.append(self._interval(own.query(time)))
            else:
                self._conjunction.atoms.extend(own.atoms)
                times.append(time)
        return times

    def _narrow_to_an_edge(self, own: "Conjunction", clause: Clause) -> None:
        """ "When did she last play" is when her last spell ended."""
        order = own.modifiers.order
        if order and order.key == clause.whole and not clause.branch.tagged(NEIGHBOURS):
            sides = ("end", "start", "whole") if order.is_descending else ("start", "whole")
            name = "last" if order.is_descending else "first"
            if (side := self._draft.choose(name, clause.branch, sides)) != "whole":
                clause.aspect = side
                own.modifiers.order = replace(order, key=clause.time)

    def _times(
        self, signal: Branch, anchor: Branch, host: Clause | None, person: Node | None, two: bool
    ) -> list[Node]:
        if anchor.tag == "now":
            self._draft.use(anchor)
            return [NOW]
        if anchor.tag == "date":
            return [self.stated(anchor)]
        for date in anchor.tagged("date")[:1] if anchor.tag in VERBS else ():
            if self._draft.choose("dated anchor", anchor, ("clause", "date")) == "date":
                self._draft.use(*anchor.walk())  # "when it sank on 15 April 1912"
                return [self.stated(date)]
        if time := self._by_text(signal, anchor, host, person):
            return [time]
        implied = _IMPLIED_ASPECTS.get(signal.tag)
        is_bare = signal.tag == "during" and shape.is_a_mark(anchor) and not anchor.children
        if host and is_bare and (term := host.described or host).branch.tag == "noun":
            self._draft.use(anchor)  # "on taking office"
            return [term.edge(anchor.tag)]
        if anchor.tag == "name":
            return [self._by_name(signal, anchor, host, person)]
        is_said_of_nobody = not shape.subjects(anchor)
        if anchor.tag not in VERBS and is_said_of_nobody:
            ways = ["event", *(["rival"] if host else []), *(["state"] if person else [])]
            is_a_state = any(map(shape.is_a_mark, anchor.children))
            way = self._draft.choose("noun anchor", anchor, ways[::-1] if is_a_state else ways)
            if way == "rival" and host:
                return [self._of_rival(anchor, host)]
            person = person if way == "state" else None
        elif not is_said_of_nobody or self._has_a_neighbour_for_subject(anchor):
            person = None
        elif person and shape.objects(anchor):
            # "When Ada was shot" is about Ada, and "when she won the prize" not about the prize.
            is_passive = shape.objects(anchor)[0].words.start < anchor.words.start
            name = "subject" if is_passive else "unsaid subject"
            ways = ["own", "inherited"][:: 1 if is_passive else -1]
            person = None if self._draft.choose(name, anchor, ways) == "own" else person
        return self.events(anchor, person, wants_two=two, implied=implied)

    def _by_text(
        self, signal: Branch, anchor: Branch, host: Clause | None, person: Node | None
    ) -> Node | None:
        """Its time, in the reading that takes it from documents."""
        if not self._draft.from_text:
            return None
        people = [person, *(host.named if host else ())]
        name = next((one.value for one in people if isinstance(one, Text)), "")
        occasion = self._draft.from_text(replace(signal, children=(anchor,)), name)
        if not occasion or self._draft.choose("dated by", anchor, ("kb", "text")) == "kb":
            return None
        self._draft.use(*anchor.walk())
        return self._interval(occasion)

    def _has_a_neighbour_for_subject(self, anchor: Branch) -> bool:
        return not anchor.tagged(THINGS) and any(map(shape.objects, anchor.tagged(NEIGHBOURS)))

    def _by_name(
        self, signal: Branch, anchor: Branch, host: Clause | None, person: Node | None
    ) -> Node:
        ways = ["event"]
        if host and host.rival and not anchor.tagged(("date", *VERBS)):
            ways.insert(0 if signal.tag != "during" else 1, "rival")
        if signal.tag == "during" and person is not None and not isinstance(person, Var):
            ways.append("stay")  # "while at Leeds"
        match self._draft.choose("during" if signal.tag == "during" else "anchor", anchor, ways):
            case "rival" if host:
                return self._of_rival(anchor, host)
            case "stay" if person:
                roles = ("subject", person), ("object", self._conjunction.thing(anchor))
                self._conjunction.atoms.append(fact(handle := self._draft.var("e"), None, *roles))
                return self._interval(handle)
        return self._named_event(anchor)

    def _of_rival(self, anchor: Branch, host: Clause) -> Node:
        return self.rival(anchor, host).whole

    def _named_event(self, name: Branch) -> Node:
        for date in self._draft.take(name, "date")[:1]:
            self._draft.use(name)
            name = replace(shape.without(name, [date]), words=shape.joined(name.words, date.words))
        marks = [mark for mark in name.children if shape.is_a_mark(mark) and not mark.children][:1]
        self._draft.use(*marks)
        time = self._interval(self._thing_or_its_fact(shape.without(name, marks)))
        for mark in marks:
            self._conjunction.atoms.append(call(mark.tag, edge := self._draft.var("t"), time))
            return edge
        return time

    def _thing_or_its_fact(self, name: Branch) -> Node:
        """ "Ada's novel" has a date of its own, but "Ada's Nobel Prize" is when she won it."""
        owners, thing = name.tagged("name"), self._conjunction.thing
        if len(owners) != 1 or self._draft.choose("owned", name, ("thing", "fact")) == "thing":
            return thing(name)
        roles = ("subject", thing(owners[0])), ("object", thing(shape.without(name, owners)))
        self._conjunction.atoms.append(fact(handle := self._draft.var("e"), None, *roles))
        return handle

    def _interval(self, *of: Node) -> Var:
        self._conjunction.atoms.append(call("interval", time := self._draft.var("j"), *of))
        return time
