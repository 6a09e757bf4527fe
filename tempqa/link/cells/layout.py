"""Which facts of a reading are one row, and what has to be decided about each."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations, product

from msgspec import Struct

from tempqa.link.cells.flattening import AMONG, EDGES, IS, SAYS, UNLIKE, Flattener, Query, is_named
from tempqa.logic import Amount, Call, Node, Number, Text, Var, is_stated, variables
from tempqa.logic.operators import OPERATORS

SIDES = {"before": "less", "after": "greater", "no_later": "at_most", "no_earlier": "at_least"}
TESTS = ("greater", "less", "at_least", "at_most")
MEASURES, TIMES = ("tally", "duration", "old"), (IS, "year", "date_part")
RELATIONS = (*SIDES, "overlap")
_ARITHMETIC = ("sum", "average", "difference", "ratio", "percentage", "exceeds")


class Phrase(Struct, frozen=True):
    """A noun or a verb of the question."""

    text: str
    is_a_noun: bool
    start: int


class Fact(Struct, frozen=True):
    handle: Node
    phrase: Phrase | None
    slots: tuple[tuple[str, Node], ...]

    @property
    def fillers(self) -> list[Node]:
        return [node for _, node in self.slots]


class Named(Struct, frozen=True):
    """A name or a number; or several, of which any will do."""

    texts: tuple[str, ...]
    is_denied: bool = False
    is_a_number: bool = False
    #: Whether a cell has to have all of its words.
    is_literal: bool = False


class Row:
    def __init__(self, facts: list[Fact]) -> None:
        self.facts = facts
        #: Those that are read, or that it shares with another row.
        self.variables: list[Var] = []
        fillers = [slot for fact in facts for slot in fact.slots]
        self.names = list(dict.fromkeys(filter(None, (named(*slot) for slot in fillers))))
        self.queries = [node for _, node in fillers if isinstance(node, Query)]
        self.phrases = list(dict.fromkeys(fact.phrase for fact in facts if fact.phrase))


def named(role: str, node: Node) -> Named | None:
    if isinstance(node, Number | Amount):
        return Named((str(node),), is_a_number=True)
    if not is_named(node):
        return None
    names = node.args if isinstance(node, Call) else (node,)
    texts = tuple(one.value for one in names if isinstance(one, Text))
    return Named(texts, is_denied=role == UNLIKE, is_literal=role == SAYS)


class Layout:
    def __init__(self, expression: Node, sorts: Mapping[Node, str]) -> None:
        flattener = Flattener(sorts)
        self.whole = flattener.flattened(expression)
        self.sorts, self._twins = flattener.sorts, flattener.twins
        #: Each with the operator that it is an argument of.
        self.queries = dict(_queries(self.whole, ""))
        self.atoms = [a for query in self.queries for a in query.atoms if a.name != "fact"]
        self.definitions = {atom.args[0]: atom for atom in self.atoms if defines(atom)}
        self._facts_in = {query: list(self._facts(query)) for query in self.queries}
        self.facts = {fact.handle: fact for own in self._facts_in.values() for fact in own}
        self.heads = {var: query for query in self.queries for var in query.head}
        self.keys = [query.order.key for query in self.queries if query.order]
        self._compared = {frozenset(pair) for a in self.atoms for pair in self._compared_in(a)}
        self.rows_in = {query: self._rows(query, facts) for query, facts in self._facts_in.items()}
        self.rows = [row for rows in self.rows_in.values() for row in rows]
        self.row_of: dict[Node | None, Row] = {
            fact.handle: row for row in self.rows for fact in row.facts
        }
        #: The atoms that compare a fact's time with a stated date, each with the date's words.
        self.dated = {atom: said for atom in self.atoms if (said := self._stated_in(atom))}
        #: The atoms whose values a cell of their one row may give instead.
        self.measures = list(filter(self._may_be_a_cell, self.definitions.values()))
        self._place_variables()

    def handles_behind(self, node: Node) -> list[Node]:
        """The facts from which a time or a measure is derived."""
        if node in self.facts:
            return [node]
        definition = self.definitions.get(node)
        sources = variables(definition)[1:] if definition else ()
        return [handle for source in sources for handle in self.handles_behind(source)]

    def timed(self, node: Node) -> Node | None:
        """The fact whose time it is, or an end of whose time."""
        match self.definitions.get(node):
            case Call("interval", (_, handle)) if handle in self.facts:
                return handle
            case Call(name, (_, whole)) if name in EDGES:
                return self.timed(whole)
        return None

    def compares_rows(self, atom: Call) -> bool:
        return atom.name in SIDES and all(map(self.timed, atom.args))

    def _stated_in(self, atom: Call) -> str:
        if not (atom.name in RELATIONS and self.timed(atom.args[0])):
            return ""
        anchor = self.definitions.get(atom.args[1])
        date = anchor.args[1] if anchor and anchor.name == "interval" else atom.args[1]
        return date.words.text if is_stated(date) and date.words else ""

    def dates_of(self, row: Row) -> list[Call]:
        """The atoms that compare its time with a stated date."""
        own = (atom for atom in self.query_of(row).atoms if atom in self.dated)
        return [atom for atom in own if self.row_of[self.timed(atom.args[0])] is row]

    def query_of(self, row: Row) -> Query:
        return next(query for query, rows in self.rows_in.items() if row in rows)

    def date_key(self, atom: Call) -> Hashable:
        return "date", atom.name, self.dated[atom]

    def uses(self, node: Node) -> list[tuple[str, Fact]]:
        """The facts that it has a role in."""
        return [(r, fact) for fact in self.facts.values() for r, own in fact.slots if own == node]

    def other_nouns(self, var: Var) -> list[str]:
        """Those that describe other things than it."""
        facts = (fact for fact in self.facts.values() if fact.fillers[:1] != [var])
        return [fact.phrase.text for fact in facts if fact.phrase and fact.phrase.is_a_noun]

    def use_of(self, var: Var) -> str:
        """ "number", if it is computed with; else "answer", "counted" or "link"."""
        query = self.heads.get(var)
        operator = self.queries[query] if query else None
        is_tested = any(var in a.args for a in self.atoms if a.name in (*TESTS, "total"))
        is_summed = query and operator in _ARITHMETIC and var == query.head[-1]
        if is_tested or is_summed or var in self.keys:
            return "number"
        if self.is_answer(var):
            return "answer"
        return "counted" if operator == "count" else "link"

    def is_answer(self, var: Node) -> bool:
        return self.heads.get(var) is self.whole if isinstance(var, Var) else False

    def key_of(self, var: Var) -> tuple[str, Hashable]:
        """The same for variables that the same words speak of, which are bound alike."""
        uses = self.uses(var)
        nouns = [f.phrase for role, f in uses if role == "subject" and _is_a_noun(f)]
        return self.use_of(var), tuple(dict.fromkeys(nouns)) or var.name.partition("_")[0]

    def clock_of(self, handle: Node) -> Hashable:
        """The same for facts that have the same words."""
        return "clock", self.speaking_for(handle).phrase

    def speaking_for(self, handle: Node) -> Fact:
        return self.facts[self._twins.get(handle, handle)]

    def rivals_in(self, atom: Call) -> tuple[Row, ...]:
        """The two rows of "in the same year as Ada", of which the one is not the other."""
        sides = [self.handles_behind(arg) for arg in atom.args] if atom.name == "overlap" else []
        facts = [self.facts[handles[0]] for handles in sides if handles]
        rows = tuple(self.row_of[fact.handle] for fact in facts)
        return rows if len({*rows}) == 2 and facts[0].phrase == facts[1].phrase else ()

    def is_asked(self, row: Row) -> bool:
        """Whether it is more than the anchor of another."""
        anchors = (self.handles_behind(a.args[1]) for a in self.atoms if a.name in RELATIONS)
        return not any(self.row_of[handle] is row for handles in anchors for handle in handles)

    def is_limited(self, row: Row) -> bool:
        """Whether anything but its cells says which row it is."""
        own = {*row.variables, *(fact.handle for fact in row.facts)}
        limits = (a.args[0] for a in self.atoms if a.name in (*RELATIONS, *TESTS, "current"))
        tested = [*limits, *self.keys]
        return bool(row.queries) or any(own & {var, *self.handles_behind(var)} for var in tested)

    def purpose_of(self, row: Row) -> str:
        return (self.queries[self.query_of(row)] or "listed") if self.is_asked(row) else "anchor"

    def use_of_phrase(self, phrase: Phrase) -> str:
        """That of the variable which a noun describes."""
        facts = (fact for fact in self.facts.values() if fact.phrase == phrase)
        fillers = (
            node for fact in facts for node in fact.fillers[: 1 if phrase.is_a_noun else None]
        )
        read = [var for row in self.rows for var in row.variables]
        return next(
            (self.use_of(var) for var in fillers if isinstance(var, Var) and var in read), ""
        )

    def measure_key(self, atom: Call) -> Hashable:
        return atom.name, self.speaking_for(self.handles_behind(atom.args[0])[0]).phrase

    def _may_be_a_cell(self, atom: Call) -> bool:
        rows = {self.row_of[handle] for handle in self.handles_behind(atom.args[0])}
        is_given = atom.name in TIMES and atom.args[0] in self.heads
        return len(rows) == 1 and (is_given or atom.name in MEASURES)

    def _facts(self, query: Query) -> Iterator[Fact]:
        for atom in (atom for atom in query.atoms if atom.name == "fact"):
            handle, words, *roles = atom.args
            slots = [(role.name, role.args[0]) for role in roles if isinstance(role, Call)]
            is_a_kind = words == Text("type") and not words.words and len(slots) == 2
            if is_a_kind:
                words = slots.pop()[1]
            assert isinstance(words, Text)
            has_an_owner = any(role == "owner" for role, _ in slots)
            is_a_noun = is_a_kind or has_an_owner or self.sorts.get(handle) == "noun"
            phrase = Phrase(words.value, is_a_noun, words.words.start if words.words else 0)
            yield Fact(handle, phrase if words.value else None, tuple(slots))

    def _compared_in(self, atom: Call) -> Iterator[tuple[Node, Node]]:
        if atom.name != "old":  # a row may have both the birth and the moment
            sources = variables(atom)[1:] if defines(atom) else variables(atom)
            for one, other in combinations(map(self.handles_behind, sources), 2):
                yield from product(one, other)

    def _rows(self, query: Query, facts: list[Fact]) -> list[Row]:
        """Facts that share a variable, or else a name, are one row, unless they are rivals."""
        group = {fact.handle: [fact] for fact in facts}
        several = set[Node](query.head if query.head[1:] else ())
        pairs = [(earlier, fact) for at, fact in enumerate(facts) for earlier in facts[:at]]
        for kind, (one, other) in product((Var, Text), pairs):
            ours, theirs = group[one.handle], group[other.handle]
            shared = {one.handle, *one.fillers} & {other.handle, *other.fillers}
            are_asked_together = all(several & {*fact.fillers} for fact in (one, other))
            is_tied = are_asked_together or any(isinstance(node, kind) for node in shared)
            rivalries = (self._are_rivals(*pair, several) for pair in product(ours, theirs))
            if is_tied and ours is not theirs and not any(rivalries):
                ours += theirs
                group |= {fact.handle: ours for fact in theirs}
        return [Row(own) for own in {id(own): own for own in group.values()}.values()]

    def _are_rivals(self, one: Fact, other: Fact, answers: set[Node]) -> bool:
        """`answers` are the values of one answer, if it has several."""
        is_a_copy = one.phrase is not None and one.phrase == other.phrase
        is_a_copy &= not all(answers & {*fact.fillers} for fact in (one, other))
        return is_a_copy or frozenset((one.handle, other.handle)) in self._compared

    def _place_variables(self) -> None:
        read = {*self.heads, *self.keys, *(var for a in self.atoms for var in variables(a))}
        fillers = (node for fact in self.facts.values() for node in fact.fillers)
        for var in dict.fromkeys(node for node in fillers if isinstance(node, Var)):
            if var in self.facts:
                continue
            uses = self.uses(var)
            homes = [self.row_of[uses[0][1].handle]]
            for at, (role, fact) in enumerate(uses):
                # "Who won the race after Ada won it" is about two races.
                is_a_copy = fact.phrase and any(f.phrase == fact.phrase for _, f in uses[:at])
                is_alone = not any(r == "subject" and _is_a_noun(f) for r, f in uses)
                if var in self.heads or role == "subject" or not (is_a_copy or is_alone):
                    homes.append(self.row_of[fact.handle])
            homes = list(dict.fromkeys(homes))
            for row in homes if var in read or len(homes) > 1 else ():
                row.variables.append(var)

    def domain_of(self, var: Var) -> Named | None:
        """The things that the question names for it to be one of."""
        slots = (slot for role, f in self.uses(var) if role == "subject" for slot in f.slots)
        return next((named(role, node) for role, node in slots if role == AMONG), None)


def defines(atom: Call) -> bool:
    return atom.name == IS or (atom.name in OPERATORS and OPERATORS[atom.name].defines)


def _is_a_noun(fact: Fact) -> bool:
    return fact.phrase is not None and fact.phrase.is_a_noun


def _queries(node: Node, operator: str) -> Iterator[tuple[Query, str]]:
    """Outer ones first."""
    if isinstance(node, Query):
        yield node, operator
        for atom in node.atoms:
            yield from _queries(atom, "")
    elif isinstance(node, Call):
        for arg in node.args:
            yield from _queries(arg, node.name)
