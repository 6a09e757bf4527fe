"""Writes a reading whose choices are all made as λ over a sheet's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tempqa.kb.table import vocabulary as tab
from tempqa.link.cells.choices import Chosen, Site
from tempqa.link.cells.flattening import (
    EDGES,
    IS,
    Order,
    Query,
    connected,
    renamed,
    renamed_atom,
    within,
)
from tempqa.link.cells.layout import SIDES, TESTS, Row, defines
from tempqa.link.cells.matching import Cells
from tempqa.link.cells.timing import ANCHOR, BY_DATES, IN_TIME, PRESENT, SERIES, UP
from tempqa.logic import Amount, Call, Lambda, Node, Number, Text, Var, call, conjoin, walk

DIRECTION = "direction"

_MOST_LISTED = 4  # cells; more go by their words
_OPPOSITES = {"greater": "less", "less": "greater", "at_least": "at_most", "at_most": "at_least"}
_FIRST = Number(0), Number(1)


class Writer:
    def __init__(self, site: Site, chosen: Chosen) -> None:
        self._site, self._layout, self._chosen = site, site.layout, chosen
        self._numbers = Counter[str]()
        self._series = chosen[SERIES].way if SERIES in chosen else BY_DATES
        self._is_reversed = DIRECTION in chosen and bool(chosen[DIRECTION].way)
        #: What stands for each row; and for the variables that are rows, or copies.
        self._rows: dict[Row, Var] = {}
        self._names: dict[Node, Node] = {}
        for row in self._layout.rows:
            own = [v for v in row.variables if not chosen[self._layout.key_of(v)].column]
            known = (name for var in own if isinstance(name := self._names.get(var), Var))
            self._rows[row] = next(known, None) or self._fresh("row")
            self._names |= dict.fromkeys([*own, *(f.handle for f in row.facts)], self._rows[row])

    def written(self) -> Node:
        return _tidied(renamed(self._node(self._layout.whole), self._names))

    def _fresh(self, stem: str) -> Var:
        self._numbers[stem] += 1
        return Var(f"{stem}_w{self._numbers[stem]}")

    def _has(self, relation: str, subject: Node, value: Node, fact: Var | None = None) -> Call:
        return self._site.context.atom(relation, fact or self._fresh("e"), subject, value)

    def _in_table(self, row: Node, fact: Var | None = None) -> Call:
        return self._has(tab.IN, row, self._site.context.term([self._site.index.iri]), fact)

    def _node(self, node: Node) -> Node:
        if isinstance(node, Query):
            return self._query(node)
        return call(node.name, *map(self._node, node.args)) if isinstance(node, Call) else node

    def _query(self, query: Query) -> Node:
        layout, order = self._layout, query.order
        atoms = [atom for row in layout.rows_in[query] for atom in self._row(row)]
        sides: list[Call] = []
        for atom in (atom for atom in query.atoms if atom.name != "fact"):
            if self._series != BY_DATES and layout.compares_rows(atom):
                own, other = (self._place(layout.timed(time), atoms) for time in atom.args)
                sides.append(call(self._side(atom), own, other))
            else:
                atoms += self._atom(atom)
        if order:
            order = self._order(order, atoms)
        wanted = [*query.head, *([order.key] if order else [])]
        atoms = [own for atom in _without_unread(atoms, wanted) for own in self._dated(atom)]
        atoms = list(dict.fromkeys(renamed_atom(atom, self._names) for atom in [*atoms, *sides]))
        head = [var for one in query.head if isinstance(var := self._names.get(one, one), Var)]
        for side in sides if query.head else ():
            atoms = self._with_anchor_nested(atoms, side, [*head, *wanted])
        return self._picked(head, atoms, order) if order else _lambda(head, atoms)

    def _row(self, row: Row) -> Iterator[Call]:
        chosen, own = self._chosen, self._rows[row]
        yield self._in_table(own)
        for cells in sorted(self._site.cells_of(row, chosen), key=lambda one: one.column.place):
            yield from self._having(own, cells)
        for choice in (chosen[key] for key in (*row.names, *row.phrases)):
            if choice.way == "denied":
                yield self._has(
                    choice.cells[0].column.field.relation, own, cell := self._fresh("c")
                )
                things = (self._site.context.term([one]) for one in choice.cells[0].things)
                yield from (call("unequal", cell, thing) for thing in things)
            elif choice.way == "anywhere":
                yield call("or", *(conjoin(self._having(own, cells)) for cells in choice.cells))
            elif choice.column and choice.column.has_zeros:
                yield self._has(choice.column.field.numbers, own, number := self._fresh("n"))
                yield call("greater", number, Number(0))
            elif choice.column:
                yield self._has(choice.column.field.relation, own, self._fresh("c"))
        for var in row.variables:
            yield from self._reading(own, var, var)
        for query in row.queries:
            inner = query.head[0]
            members = self._query(query)
            yield from self._reading(own, inner, members) or [call("among", own, members)]

    def _reading(self, row: Var, var: Var, value: Node) -> list[Call]:
        """Nothing, if the variable is the row."""
        key = self._layout.key_of(var)
        if not (column := key in self._chosen and self._chosen[key].column):
            return []
        field = column.field
        return [self._has(field.numbers if key[0] == "number" else field.relation, row, value)]

    def _having(self, row: Node, cells: Cells) -> Iterator[Call]:
        relation, term = cells.column.field.relation, self._site.context.term
        if len(cells.codes) <= _MOST_LISTED or not cells.words:
            yield self._has(relation, row, term(cells.things))
            return
        yield self._has(relation, row, cell := self._fresh("c"))
        yield from (self._has(tab.HAS_WORD, cell, term([tab.word_iri(w)])) for w in cells.words)

    def _atom(self, atom: Call) -> Iterator[Call]:
        layout, chosen = self._layout, self._chosen
        if atom in layout.measures and chosen[layout.measure_key(atom)].column:
            yield from self._as_a_cell(atom)
        elif atom in layout.dated and (date := chosen[layout.date_key(atom)]).way:
            if atom.name in SIDES:
                yield from self._beside_cells(atom, date.cells)
            elif atom not in layout.dates_of(row := layout.row_of[layout.timed(atom.args[0])]):
                yield self._in_table(self._rows[row])  # it is within an "or" or a "not"
                yield from (own for one in date.cells for own in self._having(self._rows[row], one))
        elif atom.name == IS:
            self._names[atom.args[1]] = atom.args[0]
            yield atom
        elif atom.name == "old" and atom.args[1] in layout.facts:
            yield call("interval", life := self._fresh("i"), atom.args[1])
            yield call("old", atom.args[0], life, *atom.args[2:])
        elif atom.name in TESTS:
            test = _OPPOSITES[atom.name] if self._is_reversed else atom.name
            yield call(test, self._node(atom.args[0]), self._as_its_cells_are(*atom.args))
        elif atom.name != "current" or not chosen[PRESENT].way:
            yield call(atom.name, *map(self._node, atom.args))
            if self._is_beside_a_day(atom):  # only a term may begin on the day that it is after
                yield call("not", call("overlap", *atom.args))
            if rivals := layout.rivals_in(atom):
                yield call("unequal", *(self._rows[row] for row in rivals))

    def _as_its_cells_are(self, value: Node, limit: Node) -> Node:
        """Five million is 5, under the header "Gross (millions)"."""
        layout = self._layout
        if not (isinstance(value, Var) and isinstance(limit, Number | Amount)):
            return self._node(limit)
        measures = (layout.measure_key(one) for one in layout.measures if one.args[0] == value)
        choice = self._chosen.get(next(measures, layout.key_of(value)))
        scale = choice.column.scale if choice and choice.column else 1
        return Amount(limit.value / Decimal(scale)) if 1 < scale <= limit.value else limit

    def _is_beside_a_day(self, atom: Call) -> bool:
        match atom:
            case Call("before" | "after", (_, Call("date", (Text(day),)))):
                return day.count("-") > 1 and not self._site.index.has_ranges
        return False

    def _as_a_cell(self, atom: Call) -> Iterator[Call]:
        layout, value = self._layout, atom.args[0]
        choice = self._chosen[layout.measure_key(atom)]
        assert choice.column and isinstance(value, Var)
        row, field = self._rows[layout.row_of[layout.handles_behind(value)[0]]], choice.column.field
        is_a_number = layout.use_of(value) == "number" or value not in layout.heads
        yield self._has(field.numbers if is_a_number else field.relation, row, value)

    def _beside_cells(self, atom: Call, anchor: Sequence[Cells]) -> Iterator[Call]:
        """Before or after the rows whose cells have the date."""
        other, place, atoms = self._fresh("row"), self._fresh("place"), list[Call]()
        theirs = [own for cells in anchor for own in self._having(other, cells)]
        places = _lambda([place], [*theirs, self._has(self._places, other, place)])
        own, test = self._place(self._layout.timed(atom.args[0]), atoms), self._side(atom)
        yield from atoms
        yield call(
            test, own, call("min" if test in ("less", "at_least") else "max", places, *_FIRST)
        )

    @property
    def _places(self) -> str:
        return tab.ORDER if self._series == IN_TIME else tab.POSITION

    def _side(self, atom: Call) -> str:
        return _OPPOSITES[SIDES[atom.name]] if self._series == UP else SIDES[atom.name]

    def _place(self, handle: Node | None, atoms: list[Call]) -> Var:
        row = self._rows[self._layout.row_of[handle]]
        place = Var(f"place_{row}")
        atoms.append(self._has(self._places, row, place, Var(f"e_{row}")))
        return place

    def _order(self, order: Order, atoms: list[Call]) -> Order:
        key, is_descending = order.key, order.is_descending
        if not (handle := self._layout.timed(key)):
            is_descending ^= self._is_reversed
        elif self._series != BY_DATES:
            key, is_descending = self._place(handle, atoms), is_descending != (self._series == UP)
        name = self._names.get(key, key)
        return Order(
            name if isinstance(name, Var) else key, is_descending, order.offset, order.limit
        )

    def _dated(self, atom: Call) -> Iterator[Call]:
        """A fact's time, from its clock."""
        if atom.name == IS:
            return
        if atom.name != "interval" or (handle := atom.args[1]) not in self._layout.facts:
            yield atom
            return
        row, clock = self._names[handle], self._chosen[self._layout.clock_of(handle)]
        if clock.column and not clock.way:
            yield self._has(clock.column.field.dates, row, source := self._fresh("d"))
        else:
            yield self._in_table(row, source := self._fresh("e"))
        if clock.way in EDGES:
            yield call("interval", period := self._fresh("i"), source)
            yield call(clock.way, atom.args[0], period)
        else:
            yield call("interval", atom.args[0], source)

    def _with_anchor_nested(self, atoms: list[Call], side: Call, wanted: list[Var]) -> list[Call]:
        """After an anchor is after all of its rows."""
        own, place = side.args
        rest = [atom for atom in atoms if atom != side]
        theirs = connected(rest, place)
        if any(not within(atom).isdisjoint((own, *wanted)) for atom in theirs):
            return atoms
        assert isinstance(place, Var)
        is_least = (side.name in ("less", "at_least")) != bool(self._chosen[ANCHOR].way)
        edge = call("min" if is_least else "max", _lambda([place], theirs), *_FIRST)
        return [*(atom for atom in rest if atom not in theirs), call(side.name, own, edge)]

    def _picked(self, head: list[Var], atoms: list[Call], order: Order) -> Node:
        extreme, key = "max" if order.is_descending else "min", order.key
        places = order.offset, order.limit
        if head == [key]:
            return call(extreme, _lambda(head, atoms), *places)
        of_key = [atom for atom in atoms if key in within(atom)]
        rest = [atom for atom in atoms if atom not in of_key]
        is_plain = all(atom.is_relation or atom.name in _OPPOSITES for atom in of_key)
        if not is_plain or not any(head[0] in within(atom) for atom in rest):
            of_key, rest, key = [call("equal", alias := self._fresh("k"), key)], atoms, alias
        row = next(
            (atom.args[1] for atom in of_key if atom.args[0] == Var(f"e_{atom.args[1]}")), None
        )
        reading = [atom for atom in rest if atom.is_relation and atom.args[1:] == (row, head[0])]
        is_read_once = len(reading) == sum(head[0] in within(atom) for atom in rest) == 1
        if places != _FIRST and isinstance(row, Var) and is_read_once:
            # The third row is wanted, and not the third of the distinct values.
            other = self._fresh("row")
            rows = self._picked([row], [atom for atom in atoms if atom not in reading], order)
            outer = [renamed_atom(reading[0], {row: other}), call("among", other, rows)]
            return _lambda(head, outer)
        return call("arg" + extreme, _lambda(head, rest), _lambda([*head, key], of_key), *places)


def _lambda(head: Sequence[Var], atoms: Sequence[Call]) -> Node:
    body = conjoin(_without_idle_memberships(atoms))
    for var in reversed(head):
        body = Lambda(var, body)
    return body


def _without_idle_memberships(atoms: Sequence[Call]) -> list[Call]:
    """One is enough for a row."""
    read = {atom.args[1] for atom in atoms if atom.name == "interval"}
    memberships = [atom for atom in atoms if atom.name == "tab:in"]
    timed = {atom.args[1] for atom in memberships if atom.args[0] in read}
    idle = [atom for atom in memberships if atom.args[1] in timed and atom.args[0] not in read]
    return [atom for atom in atoms if atom not in idle]


def _without_unread(atoms: list[Call], wanted: Sequence[Var]) -> list[Call]:
    reads = (within(arg) for atom in atoms for arg in atom.args[1 if defines(atom) else 0 :])
    read = set[Node](wanted).union(*reads)
    kept = [atom for atom in atoms if not defines(atom) or atom.args[0] in read]
    return atoms if len(kept) == len(atoms) else _without_unread(kept, wanted)


def _tidied(expression: Node) -> Node:
    """Its variables are numbered as they come, so that the same query is written the same."""
    numbers = Counter[str]()
    names: dict[Node, Node] = {}
    for var in dict.fromkeys(node for node in walk(expression) if isinstance(node, Var)):
        numbers[stem := var.name.partition("_")[0].rstrip("0123456789")] += 1
        names[var] = Var(stem + (str(numbers[stem]) if numbers[stem] > 1 else ""))
    return renamed(expression, names)
