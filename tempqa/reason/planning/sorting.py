"""Plans an order. Where it can, the SPARQL query sorts, so that only the first facts are read."""

from collections.abc import Sequence

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.logic import Var
from tempqa.reason import queries as q
from tempqa.reason.plan import Order, Time, Top
from tempqa.reason.planning.scheduling import Schedule
from tempqa.reason.queries import Body, Query, Select, Step
from tempqa.reason.values import Datum
from tempqa.sparql import terms as t


class Sorting(Struct, frozen=True):
    key: Var
    descending: bool
    offset: int
    limit: int


def ordered(schedule: Schedule, sorting: Sorting, *, needs_every_place: bool) -> Query:
    body = schedule.body()
    first, *rest = body.steps
    if isinstance(first, Select) and not (first.given or body.free):
        time = schedule.time_behind(sorting.key, schedule.selections[0], ("year", "month"))
        is_alone = len(body.head) == 1 and all(map(_drops_nothing, rest)) and not needs_every_place
        if time and is_alone and (first.plan.answer or first.plan.time):
            return replace(body, steps=(_picking(first, time, sorting, is_last=not rest), *rest))
        key = dict(first.reads).get(sorting.key.name)
        if time:
            plan = replace(first.plan, order=Order(time, sorting.descending, sorting.offset, None))
            first = replace(first, plan=plan)
        elif is_alone and not rest and isinstance(key, t.Var):
            top = Top(key, sorting.descending, sorting.offset + sorting.limit)
            first = replace(first, plan=replace(first.plan, top=top, reads_all=False))
        elif is_alone and isinstance(by := _aliased(first, rest, sorting.key), Time):
            order = Order(by, sorting.descending, sorting.offset, sorting.limit)
            first = replace(first, plan=replace(first.plan, later_order=order))
    keyed = replace(body, head=(*body.head, sorting.key.name), steps=(first, *rest))
    places = sorting.descending, sorting.offset, sorting.limit
    return q.Ordered(keyed, *places, body.gives, _named(body), body.free)


def _picking(select: Select, time: Time, sorting: Sorting, *, is_last: bool) -> Select:
    """By the rules for a series: its neighbours, its recorded ordinals and its gaps."""
    plan, order = select.plan, Order(time, sorting.descending, sorting.offset, sorting.limit)
    is_plain = is_last and plan.answer is not None
    reads = tuple(pair for pair in select.reads if pair[1] == plan.answer or not is_plain)
    return Select(replace(plan, order=order, reads_all=False, is_plain=is_plain), reads)


def _aliased(select: Select, rest: Sequence[Step], key: Var) -> object:
    """What the select reads, if the key is only another name for that."""
    match rest:
        case [q.Derive("equal", key.name, [name])]:
            return dict(select.reads).get(name)
    return None


def _named(body: Body) -> tuple[Datum, ...]:
    sets = (s.query for s in body.steps if isinstance(s, q.Each) and s.variable == body.head[0])
    return next((one.data for one in sets if isinstance(one, q.Constant)), ())


def _drops_nothing(step: Step) -> bool:
    """Whether an order gives the same before it as after it."""
    return isinstance(step, q.Derive | q.Gather) or (isinstance(step, q.Each) and step.is_anchor)
