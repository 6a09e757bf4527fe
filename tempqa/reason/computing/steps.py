"""Takes the steps of a conjunction. Each binds a variable in every row, or sifts the rows.

A row that fails a step is a reason to say "no". One that lacks a fact or a date to tell by is not.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic.types import Type
from tempqa.reason import queries as q
from tempqa.reason.anchors import anchor_of, lacks_a_date
from tempqa.reason.arithmetic import Verdict, compare
from tempqa.reason.comparisons import relate
from tempqa.reason.computing import gathering
from tempqa.reason.computing.absence import MOST_SHOWN, checked, known_of
from tempqa.reason.computing.derivations import derive
from tempqa.reason.computing.formulas import Answers
from tempqa.reason.computing.posts import Superiors
from tempqa.reason.describing import why_none_passed
from tempqa.reason.outcome import Anchor, Gaps, Grounds, Item, Outcome, Selected
from tempqa.reason.plan import WORDS
from tempqa.reason.selecting.rows import datum_of
from tempqa.reason.selecting.selector import Selector, no_entity
from tempqa.reason.values import Datum, When, as_datum, identities, identity, is_missing
from tempqa.settings import Settings
from tempqa.sparql.terms import Blank, Iri, Var


class Blocked(Exception):
    """Something that the question names was not found."""


class Trace(Struct, frozen=True):
    """What has run so far."""

    selections: list[Selected]
    earlier: list[Outcome]
    marks: list[Anchor]
    holes: list[Gaps]


class Workshop(Struct, frozen=True):
    """What the steps work with."""

    kb: KnowledgeBase
    settings: Settings
    selector: Selector
    run: Callable[[q.Query], Outcome]
    answers: Callable[[q.Query, Sequence[Mapping[str, Datum]], bool], list[Answers]]
    trace: Trace


class Row(Struct, frozen=True):
    #: The number of the context that it grew from.
    context: int
    values: Mapping[str, Datum]
    grounds: Grounds = Grounds()

    def extended(self, values: Mapping[str, Datum], grounds: Grounds | None = None) -> "Row":
        both = self.grounds + grounds if grounds else self.grounds
        return Row(self.context, {**self.values, **values}, both)


class Sieve:
    def __init__(
        self,
        body: q.Body,
        contexts: Sequence[Mapping[str, Datum]],
        workshop: Workshop,
        shows_absence: bool,
    ) -> None:
        self._body, self._shop, self._shows_absence = body, workshop, shows_absence
        self._today = workshop.settings.today
        self._rows = [Row(number, context) for number, context in enumerate(contexts)]
        self._misses: list[list[Grounds]] = [[] for _ in contexts]
        #: By context, the answers that the KB does not tell about.
        self._in_doubt: dict[int, set[Hashable]] = defaultdict(set)
        self._unmeasured: set[int] = set()
        self._failure: str | None = None

    def answers(self) -> list[Answers]:
        """For each context."""
        for step in self._body.steps:
            self._failure, before = None, self._rows
            self._rows = list(self._take(step))
            if not self._rows:
                if not self._failure:
                    row = before[0].values
                    self._failure = why_none_passed(step, self._body, row, self._shop.kb)
                break
        else:
            self._failure = None
        by_answer = self._grouped(self._body.head)
        items: list[list[Item]] = [[] for _ in self._misses]
        for rows in by_answer:
            items[rows[0].context].append(self._item(rows))
        return [self._concluded(number, own) for number, own in enumerate(items)]

    def _grouped(self, names: Sequence[str]) -> list[list[Row]]:
        groups: dict[Hashable, list[Row]] = defaultdict(list)
        for row in self._rows:
            groups[row.context, identities(row.values[name] for name in names)].append(row)
        return list(groups.values())

    def _item(self, rows: list[Row]) -> Item:
        rows, head = _certain_first(rows), self._body.head
        times = len({self._origin(head[-1], row) for row in rows}) if head and rows[1:] else 1
        values = tuple(rows[0].values[name] for name in head)
        return Item(values, Grounds.of_any([row.grounds for row in rows]), times)

    def _origin(self, name: str, row: Row) -> Hashable:
        """Two rows with one origin have the variable's value from the same facts."""
        for step in self._body.steps:
            match step:
                case q.Derive(variable=variable, arguments=sources) if variable == name:
                    return identities(row.values[source] for source in sources)
                case q.Each(variable, query) if variable == name:
                    return identities(row.values[source] for source in query.free)
        facts = [fact for match in row.grounds.matches for fact in match.witnesses]
        records = {(fact.subject, fact.source) for fact in facts if fact.value == row.values[name]}
        own = (fact for fact in facts if (fact.subject, fact.source) in records)
        # A statement that is there twice, with the same dates, is one.
        return frozenset(replace(fact, source=None) if fact.period else fact for fact in own)

    def _concluded(self, context: int, items: list[Item]) -> Answers:
        if not items:
            misses = self._misses[context]
            is_sure = context not in self._in_doubt and all(miss.certain for miss in misses)
            absence = Grounds.of_all(misses[:MOST_SHOWN], certain=is_sure) if misses else None
            return Answers(absence=absence, failure=self._failure)
        certain = [item for item in items if item.grounds.certain]
        found = Answers(
            items,
            in_doubt=self._in_doubt.get(context, set()),
            lacks_some=context in self._unmeasured,
        )
        if not certain or any(plan.order and plan.order.limit for plan in self._body.plans):
            return found
        return replace(
            found, items=certain, passed_over=[x for x in items if not x.grounds.certain]
        )

    def _take(self, step: q.Step) -> Iterator[Row]:
        match step:
            case q.Select():
                return self._select(step)
            case q.Each():
                return self._each(step)
            case q.Derive():
                return self._derive(step)
            case q.Gather():
                return self._gather(step)
            case q.Test():
                return self._test(step)
            case q.Not():
                return self._not(step)
            case q.Or():
                return self._or(step)

    def _reject(self, row: Row, why: Grounds | None) -> None:
        """With no grounds, the KB does not tell whether the row should have passed."""
        if why is None:
            answer = (row.values[name] for name in self._body.head[:1] if name in row.values)
            self._in_doubt[row.context].update(identities(answer))
        elif self._shows_absence:
            self._misses[row.context].append(replace(row.grounds + why, certain=why.certain))

    def _nested(self, query: q.Query, *, shows_absence: bool) -> Iterator[tuple[Row, Answers]]:
        found = self._shop.answers(query, [row.values for row in self._rows], shows_absence)
        self._failure = found[0].failure
        return zip(self._rows, found, strict=True)

    def _select(self, step: q.Select) -> Iterator[Row]:
        shop = self._shop
        given = tuple((var, self._things(name)) for name, var in step.given)
        given += tuple(self._tested_later(step)) if shop.kb.row_arrays else ()
        shop.trace.selections.append(selected := shop.selector.select(step.plan, given))
        if selected.is_blocked:
            raise Blocked(selected.failure)
        self._failure = selected.failure
        joined = [name for name, _ in step.reads if name in self._rows[0].values]
        found = defaultdict(list)
        for match in selected.matches:
            values = {name: datum_of(source, match) for name, source in step.reads}
            if all(
                shop.kb.schema.is_known(v) for v in values.values() if isinstance(v, Iri | Blank)
            ):
                grounds = Grounds((match,), certain=match.certain)
                found[identities(values[name] for name in joined)].append((values, grounds))
        unmatched = []
        for row in self._rows:
            own = found.get(identities(row.values[name] for name in joined), ())
            yield from (row.extended(values, grounds) for values, grounds in own)
            unmatched += [] if own else [row]
        for context in {row.context for row in self._rows if selected.unplaced}:
            self._in_doubt[context].update(selected.unplaced)
        if unmatched and self._shows_absence:
            things = [{var: row.values[name] for name, var in step.given} for row in unmatched]
            for row, why in zip(unmatched, checked(selected, things, shop.selector), strict=True):
                self._reject(row, why)

    def _tested_later(self, step: q.Select) -> Iterator[tuple[Var, tuple[str, ...]]]:
        """A large table is not read whole for the few things that a later step would keep."""
        reads = {name: var for name, var in step.reads if name not in self._rows[0].values}
        for later in () if self._shows_absence else self._body.steps:
            if isinstance(later, q.Each) and not later.query.free:
                var = reads.get(later.variable)
                outcome = self._shop.run(later.query) if isinstance(var, Var) else None
                is_whole = outcome and 0 < len(outcome.entities) == len(outcome.items)
                if isinstance(var, Var) and outcome and is_whole:
                    yield var, tuple(outcome.entities)

    def _things(self, name: str) -> tuple[str, ...]:
        values = {row.values[name] for row in self._rows}
        if not all(isinstance(value, Iri | Blank) for value in values):
            raise InputError(f"Only entities can be looked up, and {name} is none. Use equal.")
        return tuple(sorted(value.value for value in values if isinstance(value, Iri)))

    def _each(self, step: q.Each) -> Iterator[Row]:
        name = step.variable
        is_a_test = name in self._rows[0].values
        if step.is_anchor:
            answers = self._anchor(step.query)
            pairs: Iterator[tuple[Row, Answers]] = ((row, answers) for row in self._rows)
        else:
            pairs = self._nested(step.query, shows_absence=self._shows_absence)
        outside: list[tuple[Row, Answers]] = []
        indexed: dict[int, dict[Hashable, Item]] = {}
        for row, answers in pairs:
            if id(answers) not in indexed:
                items = (*answers.passed_over, *answers.items) if is_a_test else answers.items
                known = (item for item in items if not is_missing(item.values[-1]))
                indexed[id(answers)] = {identity(item.values[-1]): item for item in known}
            members = indexed[id(answers)]
            if not members or (step.is_single and len(members) > 1):
                self._failure = _SEVERAL if members else self._failure
                self._reject(row, None if step.is_single else answers.absence)
            elif not is_a_test:
                for item in members.values():
                    yield row.extended({name: as_datum(item.values[-1])}, item.grounds)
            elif member := members.get(identity(row.values[name])):
                yield row.extended({}, member.grounds)
            elif self._shows_absence:
                outside.append((row, answers))
        things = [row.values[name] for row, _ in outside]
        own_facts = known_of(step.query, things, self._shop.selector)
        for (row, answers), thing, own in zip(outside, things, own_facts, strict=True):
            others = Grounds.of_any([item.grounds for item in answers.items[:MOST_SHOWN]])
            is_told = own and identity(thing) not in answers.in_doubt
            self._reject(row, others + own if own and is_told else None)

    def _anchor(self, query: q.Query) -> Answers:
        """Its facts are evidence for every answer alike, so no row carries them."""
        shop = self._shop
        shop.trace.earlier.append(outcome := shop.run(query))
        if query.gives == Type.TIME:
            shop.trace.marks.append(anchor := anchor_of(outcome, "at", shop.kb, self._today))
            if not anchor.spans:
                raise Blocked(lacks_a_date(anchor))
        elif not outcome.items:
            raise Blocked(no_entity(outcome, shop.kb))
        return Answers([Item(x.values, Grounds(certain=x.grounds.certain)) for x in outcome.items])

    def _derive(self, step: q.Derive) -> Iterator[Row]:
        for row in self._rows:
            values = derive(step, [row.values[name] for name in step.arguments], self._today)
            yield from (row.extended({step.variable: value}) for value in values)
            if not values:
                self._reject(row, None)

    def _gather(self, step: q.Gather) -> Iterator[Row]:
        for group in self._grouped(step.per):
            rows = _certain_first(group)
            data = [row.values[step.of] for row in rows]
            value: Datum | None
            is_whole = True
            if step.operator == "tally":
                value = gathering.tally(
                    *(
                        [r.values[step.of] for r in group if r.grounds.certain == sure]
                        for sure in (True, False)
                    )
                )
            elif step.operator == "total":
                once = {self._origin(step.of, row): row.values[step.of] for row in rows}
                value = gathering.total(once.values())
            else:
                terms = [(x, self._bounds(step, row)) for x, row in zip(data, rows, strict=True)]
                value, is_whole = gathering.length(terms, step.unit, self._today)
            if value is None:
                self._unmeasured.update([] if is_whole else [rows[0].context])
                self._reject(rows[0], None)
            else:
                grounds = Grounds(certain=is_whole)
                yield from (row.extended({step.variable: value}, grounds) for row in rows)

    def _bounds(self, step: q.Gather, row: Row) -> list[gathering.Bound]:
        def times(source: str | q.Query) -> list[When]:
            if isinstance(source, str):
                return [time] if isinstance(time := row.values.get(source), When) else []
            values = (item.values[0] for item in self._shop.run(source).items)
            return [value for value in values if isinstance(value, When)]

        return [(relation, own) for relation, source in step.bounds if (own := times(source))]

    def _test(self, step: q.Test) -> Iterator[Row]:
        shop, pairs = self._shop, [(r.values[step.left], r.values[step.right]) for r in self._rows]
        verdicts: list[Verdict | None]
        beside = [Grounds()] * len(pairs)
        if step.operator == "under":
            superiors = Superiors(shop.kb, shop.settings, shop.selector, pairs)
            verdicts, beside = superiors.verdicts()
            shop.trace.selections.extend(superiors.selections)
        elif step.operator in WORDS:
            verdicts = [relate(step.operator, *pair, shop.settings) for pair in pairs]
        else:
            verdicts = [compare(step.operator, *pair) for pair in pairs]
        for row, verdict, more in zip(self._rows, verdicts, beside, strict=True):
            grounds = replace(more, certain=verdict.certain) if verdict else None
            if verdict and verdict.holds:
                yield row.extended({}, grounds)
            else:
                self._reject(row, grounds)

    def _not(self, step: q.Not) -> Iterator[Row]:
        for row, answers in self._nested(step.body, shows_absence=True):
            found = [item.grounds for item in answers.items]
            if found and found[0].certain:
                self._reject(row, found[0])
            elif why := next(iter(found), answers.absence):
                yield row.extended({}, why)
            else:
                self._reject(row, None)
        self._failure = None

    def _or(self, step: q.Or) -> Iterator[Row]:
        head, shows = step.branches[0].head, self._shows_absence
        branches = [[x for _, x in self._nested(one, shows_absence=shows)] for one in step.branches]
        self._failure = None
        for row, *sides in zip(self._rows, *branches, strict=True):
            found: dict[Hashable, list[Item]] = defaultdict(list)
            for item in (item for side in sides for item in (*side.items, *side.passed_over)):
                found[identities(item.values)].append(item)
            for items in found.values():
                values = dict(zip(head, map(as_datum, items[0].values), strict=True))
                yield row.extended(values, Grounds.of_any([item.grounds for item in items]))
            if not found:
                absences = [side.absence for side in sides if side.absence]
                is_sure = all(one.certain for one in absences)
                is_shown = len(absences) == len(sides)
                self._reject(row, Grounds.of_all(absences, certain=is_sure) if is_shown else None)


_SEVERAL = "The KB has several values where the question needs one."


def _certain_first(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.grounds.certain] or rows
