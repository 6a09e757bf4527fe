"""What limits a clause: its dates, its signals with their anchors, its orders and comparisons."""

import re
from typing import TYPE_CHECKING

from tempqa.common.copying import replace
from tempqa.logic import Call, Lambda, Node, Number, Text, Var, call, conjoin
from tempqa.logic.scopes import renamed
from tempqa.understand.composer import reshaping as shape
from tempqa.understand.composer import signals
from tempqa.understand.composer.anchors import Anchors
from tempqa.understand.composer.clause import Clause, fact
from tempqa.understand.composer.draft import ANSWER, Unsayable, number
from tempqa.understand.composer.links import COMPARISONS, NEIGHBOURS
from tempqa.understand.composer.orders import GREATEST, TESTS, Order, picked, placed
from tempqa.understand.spans import values
from tempqa.understand.spans.tree import SIGNALS, THINGS, VERBS, Branch

if TYPE_CHECKING:
    from tempqa.logic import Words
    from tempqa.understand.composer.phrases import Conjunction

_NEAREST = {"before": "previous", "after": "next"}
_BOUNDING = ("before", "after", "since", "by")
_BY_AGE = ("oldest", "youngest")
_STAGES_OF_LIFE = {"teens": "teenager", "childhood": "child"}

_OTHERS = re.compile(r"(?i)(?:other|else|different|remaining|rest|further|more)s?$")


class Modifiers:
    def __init__(self, conjunction: "Conjunction") -> None:
        self._conjunction, self._draft = conjunction, conjunction.draft
        self._atoms = conjunction.atoms
        self.anchors = Anchors(conjunction)
        #: A query has at most one.
        self.order: Order | None = None
        #: Modifiers that another rule has given their meaning.
        self.settled: set[Words] = set()
        self._is_of_others = False

    def apply(self, clause: Clause, asked: Node | None) -> Clause:
        """`asked` is the thing that an order would pick."""
        branch = clause.branch
        branch = shape.without(branch, [c for c in branch.children if c.words in self.settled])
        branch = shape.with_one_anchor(branch)
        orders = branch.tagged(COMPARISONS)
        if any(order.tag in _BY_AGE for order in orders):  # "youngest when elected"
            moments = [one for one in branch.tagged("during") if not _names_anything(one)]
            branch = shape.without(branch, moments)
            orders = [shape.along_with(o, moments) if o.tag in _BY_AGE else o for o in orders]
        for lender in [order for order in orders if _measures(order)][:1]:  # "over 5 but under 9"
            orders = [
                shape.along_with(o, _measures(lender))
                if _compared_with(o) and not _measures(o)
                else o
                for o in orders
            ]
        picks = [order for order in orders if not _compared_with(order)]
        if any(pick.tag == "first" for pick in picks) and branch.tagged(("after", "next")):
            clause.aspect = clause.aspect or "start"  # "the first after" is the next to begin

        self._dates(clause, branch.tagged("date"))
        is_in_order = branch.tagged(("since", "first", "last", "nth", *NEIGHBOURS))
        if (nows := self._draft.take(branch, "now")) and not is_in_order:
            if values.is_up_to_now(nows[0].words.text):
                self._atoms.append(call("no_later", clause.time, signals.NOW))
            else:
                self._atoms.append(call("current", clause.whole))
        limits = branch.tagged((*SIGNALS, "age"))
        if shape.are_alternatives(limits) and all(one.tagged("date") for one in limits):
            self._either(limits, clause)
        else:
            for signal in limits:
                self._signal(signal, clause, branch, has_order=bool(picks))
        marks = branch.tagged(("nth", "number"))
        for order in orders:
            self._draft.use(order)
            if order in picks:
                self._pick(order, clause, asked, marks)
                marks = []
            else:
                self._comparison(order, clause, asked)
        if any(mark.tag == "nth" for mark in marks):
            self._set(placed(self._draft, clause.time, False, marks), marks[0])
        else:
            for mark in marks:
                self._exactly(mark, clause)
        return clause

    def compare(self, signal: Branch, clause: Clause, anchor: Node) -> None:
        self._draft.use(signal)
        self._atoms.extend(signals.RULES[signal.tag](signal, clause, anchor))

    def exceptions(self, branch: Branch, thing: Node) -> None:
        for mark in self._draft.take(branch, "except"):
            if not (mark.children or _OTHERS.search(mark.words.text)):
                raise Unsayable(mark)  # "outside", with what it rules out attached elsewhere
            self._is_of_others |= not mark.children
            for other in mark.tagged(THINGS):
                self._atoms.append(call("unequal", thing, self._conjunction.thing(other)))

    def exclude_the_named(self, var: Var) -> None:
        """ "Which other mayors" are other than those whom the question names in their place."""
        for name in self.anchors.rivals if self._is_of_others else []:
            self._atoms.append(call("unequal", var, name))

    def _dates(self, clause: Clause, dates: list[Branch]) -> None:
        if shape.are_alternatives(dates):
            options = []
            for date in dates:
                self._draft.take(date, "or")
                own = self._conjunction.nested()
                time = own.modifiers.anchors.stated(date)
                options.append(conjoin([*own.atoms, call("overlap", clause.time, time)]))
            self._atoms.append(call("or", *options))
            return
        for date in dates:
            if named := values.named_part(date.words.text):
                self._draft.use(date)
                part = clause.define("date_part", clause.time, Text(named[0]))
                self._atoms.append(call("equal", part, Text(named[1])))
            else:
                self._atoms.append(call("overlap", clause.time, self.anchors.stated(date)))

    def _either(self, limits: list[Branch], clause: Clause) -> None:
        """ "Before 1980 or after 2019"."""
        options = []
        for signal in limits:
            if signal.tag not in _BOUNDING or signals.distance(signal):
                raise Unsayable(signal)
            self._draft.use(signal, *signal.tagged("or"))
            own = self._conjunction.nested()
            time = own.modifiers.anchors.stated(signal.tagged("date")[0])
            options.append(conjoin([*own.atoms, *signals.RULES[signal.tag](signal, clause, time)]))
        self._atoms.append(call("or", *options))

    def _signal(self, signal: Branch, clause: Clause, host: Branch, *, has_order: bool) -> None:
        self._draft.use(signal)
        self._is_of_others |= signal.tag in ("within", "same")  # a thing always meets its own time
        counts = (values.quantity(one.words.text) for one in signal.tagged("number"))
        if signal.tag in _NEAREST and any(count and count.unit == "times" for count in counts):
            signal = replace(signal, tag=_NEAREST[signal.tag])
        for stage in signal.tagged((*_STAGES_OF_LIFE, "age"))[:1]:  # "when Ada was a child"
            self._draft.use(stage)
            signal = shape.along_with(stage, shape.without(signal, [stage]).children)
        if signal.tag in (*_STAGES_OF_LIFE, "age"):
            self._at_an_age(signal, clause)
        elif signal.tag == "under" and (heads := signal.tagged(THINGS)):
            self._atoms.append(call("under", clause.handle, self._conjunction.thing(heads[0])))
        elif signal.tag == "same" and (shared := _measures(signal)) and _compared_with(signal):
            self._in_common(shared[0], _compared_with(signal)[0], clause)
        elif signal.tag == "between":
            times = self.anchors.of(signal, clause, wants_two=True)
            if len(times) == 1 and signal.tagged("name"):  # "between her two terms"
                times += self.anchors.of(signal, clause)
            if len(times) != 2:
                raise Unsayable(signal)
            start = clause.time if clause.aspect else clause.edge("start")
            self._atoms += [call("after", start, times[0]), call("before", clause.time, times[1])]
        elif self._is_recorded(signal, clause):
            self._as_recorded(signal, clause)
        elif signal.tag in signals.RULES:
            others = [one for one in host.tagged(("before", "after", *NEIGHBOURS)) if one != signal]
            is_only_an_order = not signal.tagged((*THINGS, *VERBS, "date")) and (
                signal.tag in NEIGHBOURS and any(one.children for one in others)
            )
            written = len(self._atoms)
            for time in [] if is_only_an_order else self.anchors.of(signal, clause):
                self.compare(signal, clause, time)
            is_nearest = signal.tag in NEIGHBOURS and not signals.distance(signal)
            if is_nearest and not has_order and not self.order:
                self._nearest(signal, clause, written)
        else:
            raise Unsayable(signal)

    def _at_an_age(self, signal: Branch, clause: Clause) -> None:
        named = signal.tagged(THINGS)
        person = self._conjunction.thing(named[0]) if named else clause.person(signal)
        ages = [Number(self._draft.whole_number(age)) for age in signal.tagged("number")[:1]]
        if person is None or (signal.tag == "age") != bool(ages):
            raise Unsayable(signal)
        time = clause.define(_STAGES_OF_LIFE.get(signal.tag, "aged"), person, *ages, *ages)
        self._atoms.append(call("overlap", clause.time, time))

    def _is_recorded(self, signal: Branch, clause: Clause) -> bool:
        """Whether to read "what followed X" as a relation of its own, with no dates."""
        is_bare = clause.branch.tag == "noun" and clause.branch.children == (signal,)
        if signal.tag not in NEIGHBOURS or not (is_bare and isinstance(clause.subject, Var)):
            return False
        has_one_name = [one.tag for one in signal.children] == ["name"]
        return has_one_name and self._draft.choose("next", signal, ("dated", "recorded")) != "dated"

    def _as_recorded(self, signal: Branch, clause: Clause) -> None:
        assert clause.subject is not None
        if not clause.branch.words.text:
            self._atoms[:] = [atom for atom in self._atoms if atom.args[0] != clause.handle]
        roles = ("subject", clause.subject), ("object", self._conjunction.thing(signal.children[0]))
        self._atoms.append(fact(handle := self._draft.var("e"), signal.words, *roles))
        self._draft.sorts[handle] = signal.tag

    def _in_common(self, noun: Branch, other: Branch, clause: Clause) -> None:
        """ "The same party as Ada"."""
        if clause.subject is None or other.tag not in THINGS:
            raise Unsayable(noun)
        self._draft.use(noun)
        value, rival = self._draft.var("x"), self._conjunction.thing(other)
        for owner in (rival, clause.subject):
            roles = ("subject", value), ("owner", owner)
            self._atoms.append(fact(self._draft.var("e"), noun.words, *roles))
        self._atoms.append(call("unequal", clause.subject, rival))

    def _nearest(self, signal: Branch, clause: Clause, written: int) -> None:
        counts = signal.tagged("number")
        order = placed(self._draft, clause.time, signal.tag == "previous", counts)
        is_in_terms = any(
            self._draft.quantity(count).unit == "times"
            or clause.branch.words.end < count.words.start < signal.words.start  # "two before"
            for count in counts
        )
        if not (is_in_terms and isinstance(term := clause.handle, Var)):
            self.order = order
            return
        # "Two terms before" counts terms, and one holder may have several.
        series = [a for a in self._atoms[:written] if a.name == "fact" and a.args[0] == term]
        series += self._atoms[written:]
        del self._atoms[written:]
        body: Node = conjoin(series)
        for var in (term, clause.subject):
            if isinstance(var, Var):
                body = renamed(body, var, Var(f"{var}_other"))
        assert not isinstance(body, Lambda)
        atoms = [node for node in getattr(body, "parts", ()) if isinstance(node, Call)]
        nth = replace(order, offset=order.limit - 1, limit=1)
        self._atoms.append(call("among", term, picked(Var(f"{term}_other"), atoms, nth)))

    def _pick(self, order: Branch, clause: Clause, asked: Node | None, marks: list[Branch]) -> None:
        if order.tag not in TESTS or order.tag in ("atleast", "atmost"):
            raise Unsayable(order)
        key, is_reversed = self._key(order, clause, asked)
        marks = [*marks, *order.tagged(("nth", "number"))]
        self._set(placed(self._draft, key, (order.tag in GREATEST) != is_reversed, marks), order)

    def _set(self, order: Order, branch: Branch) -> None:
        if self.order and self.order != order:
            raise Unsayable(branch)
        self.order = order

    def _comparison(self, order: Branch, clause: Clause, asked: Node | None) -> None:
        other, test = _compared_with(order)[0], TESTS[order.tag]
        if order.tag in ("first", "last"):
            signal = Branch(order.words, test, False, (other,))
            for time in self.anchors.of(signal, clause):
                self.compare(signal, clause, time)
        elif other.tag == "number":
            amount = self._draft.quantity(other)
            key = self._amount(order, clause, asked, amount.unit)
            self._atoms.append(call(test, key, number(amount.value)))
        elif other.tag in THINGS:
            key, is_reversed = self._key(order, clause, asked)
            rival = self.anchors.rival(other, clause)
            keys = key, self._key(order, rival, rival.subject)[0]
            self._atoms.append(call(test, *(keys[::-1] if is_reversed else keys)))
        else:
            raise Unsayable(other)

    def _exactly(self, mark: Branch, clause: Clause) -> None:
        amount = self._draft.quantity(mark)
        if not amount.unit and clause.branch.tag == "noun" and isinstance(clause.subject, Var):
            is_asked = clause.subject == ANSWER and mark == shape.how_many(clause.branch)
            ways = ("so many",) if is_asked else ("value", "so many")
            if self._draft.choose("number", mark, ways) == "so many":
                return  # "the two senators"
            self._draft.sorts[clause.subject] = "amount"  # "game 5", "20 goals"
            self._atoms.append(call("equal", clause.subject, number(amount.value)))
            return
        key = self._amount(Branch(mark.words, "more"), clause, clause.subject, amount.unit)
        self._atoms.append(call("equal", key, number(amount.value)))

    def _amount(self, order: Branch, clause: Clause, asked: Node | None, unit: str) -> Var:
        """What a number is compared with."""
        if order.tag in _BY_AGE:
            person, moment = asked or clause.subject, self._moment(order, clause)
            if person is None:
                raise Unsayable(order)
            return clause.define("old", person, *filter(None, [moment]), letter="n")
        if unit not in ("", "times") and not _measures(order):
            return clause.define("duration", clause.whole, Text(unit), letter="n")
        if unit == "times":
            self._draft.take(order, "times")
            return clause.define("tally", clause.handle, letter="n")
        return self._size(order, clause, asked)

    def _key(self, order: Branch, clause: Clause, asked: Node | None) -> tuple[Var, bool]:
        """The value to order by, and whether it falls as what the words speak of rises."""
        if order.tag in ("first", "last"):
            return clause.time, False
        if order.tag in ("longest", "shortest"):
            return clause.define("duration", clause.whole, letter="k"), False
        if order.tag not in _BY_AGE:
            return self._size(order, clause, asked), False
        if (person := asked or clause.subject) is None:
            raise Unsayable(order)
        if moment := self._moment(order, clause, person):
            return clause.define("old", person, moment, letter="k"), False
        is_own = clause.handle == person
        life = clause.whole if is_own else clause.define("interval", person)
        return clause.define("start", life, letter="k"), True

    def _moment(self, order: Branch, clause: Clause, person: Node | None = None) -> Node | None:
        """When the age is taken, if not now."""
        for signal in self._draft.take(order, "during"):
            return self.anchors.of(signal, clause, person=person)[0]
        for event in order.tagged(VERBS):
            signal = Branch(order.words, "during", False, (event,))
            return self.anchors.of(signal, clause, person=person)[0]
        if clause.aspect:
            return clause.time
        if clause.branch.tag == "verb":
            return clause.edge("start")
        if clause.branch.tag == "noun" and self._draft.choose("age", order, _AGES) == "at start":
            return clause.edge("start")
        return None

    def _size(self, order: Branch, clause: Clause, asked: Node | None) -> Var:
        """A number that the KB records, or else how many facts there are."""
        measures = [one for one in order.tagged(("noun", *VERBS)) if not one.is_object]
        owner = asked or clause.subject
        if not measures or owner is None:
            may_be_a_number = clause.branch.tag == "noun" and not self._draft.take(order, "times")
            own = clause.subject
            ways = ("tally", "itself") if may_be_a_number and isinstance(own, Var) else ("tally",)
            if self._draft.choose("size", order, ways) == "itself" and isinstance(own, Var):
                self._draft.sorts[own] = "amount"
                return own
            return clause.define("tally", clause.handle, letter="k")
        measure = measures[0]
        if measure.tag in VERBS:
            counted = self._conjunction.clause(measure, ("subject", owner))
            return clause.define("tally", counted.handle, letter="k")
        way = self._draft.choose("size", order, ("amount", "tally", "total"))
        if way == "tally" and shape.objects(measure):  # "the most league titles"
            counted = self._conjunction.clause(replace(measure, tag="verb"), ("subject", owner))
            return clause.define("tally", counted.handle, letter="k")
        value = self._draft.var("n")
        counted = self._conjunction.clause(measure, ("subject", value))
        at = next(i for i, atom in enumerate(self._atoms) if atom.args[0] == counted.handle)
        stated = self._atoms[at]
        self._atoms[at] = replace(stated, args=(*stated.args, call("owner", owner)))
        if way == "tally":
            return clause.define("tally", counted.handle, letter="k")
        self._draft.sorts[value] = "amount"
        return clause.define("total", value, letter="k") if way == "total" else value


_AGES = ("by birth", "at start")


def _compared_with(order: Branch) -> list[Branch]:
    """A bound has no use for a number but to compare with it."""
    is_a_bound = order.tag in ("atleast", "atmost")
    return [c for c in order.children if c.is_object or (is_a_bound and c.tag == "number")]


def _measures(branch: Branch) -> list[Branch]:
    return [one for one in branch.tagged("noun") if not one.is_object]


def _names_anything(branch: Branch) -> bool:
    return any(one.tag == "name" and not one.is_object for one in branch.walk())
