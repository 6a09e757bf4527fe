"""The operators that turn the answers of queries into one figure or one truth."""

import operator
from collections.abc import Hashable, Sequence, Set

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.reason.amounts import Range
from tempqa.reason.arithmetic import amount_of, combined, compare, divided, years_apart
from tempqa.reason.computing import gathering
from tempqa.reason.outcome import Grounds, Item
from tempqa.reason.values import Datum, When, as_datum, count_distinct, identity, is_missing

_NO_NUMBER = "The KB has no number to compute that from."


class Answers(Struct, frozen=True):
    """Those of one query, for one choice of the outer variables that it depends on."""

    items: Sequence[Item] = ()
    #: Items that are only possible, where others are certain.
    passed_over: Sequence[Item] = ()
    #: With no items: the facts that were checked, if they show that there are none.
    absence: Grounds | None = None
    failure: str | None = None
    #: The identities of what may be an answer, for all that the KB tells.
    in_doubt: Set[Hashable] = frozenset()
    #: Some answers are left out because their dates give no length.
    lacks_some: bool = False


def apply(name: str, operands: Sequence[Answers]) -> Answers:
    match name, operands:
        case "exists", [answers]:
            if answers.items:
                return _one(True, Grounds.of_any([item.grounds for item in answers.items]))
            return _one(False, answers.absence) if answers.absence else answers
        case "count", [answers]:
            return _count(answers)
    columns = [[item for item in one.items if not _lacks_a_value(item)] for one in operands]
    if not all(columns):
        return Answers(failure=next(filter(None, (one.failure for one in operands)), _NO_NUMBER))
    used = [item.grounds for column in columns for item in column]
    is_sure = all(one.certain for one in used) and not any(
        one.passed_over or one.lacks_some for one in operands
    )
    figure = _sum(name, columns) if name in ("sum", "average") else _of_two(name, *columns)
    if isinstance(figure, str):
        return Answers(failure=figure)
    value, is_exact = figure
    return _one(value, Grounds.of_all(used, certain=is_sure and is_exact))


def _one(value: Datum | bool, grounds: Grounds) -> Answers:
    return Answers([Item((value,), grounds)])


def _last(item: Item) -> Datum:
    return as_datum(item.values[-1])


def _lacks_a_value(item: Item) -> bool:
    return is_missing(_last(item))


def _count(answers: Answers) -> Answers:
    if not answers.items:
        return _one(Range.exactly(0), answers.absence) if answers.absence else answers

    def distinct(items: Sequence[Item]) -> int:
        is_one_column = all(len(item.values) == 1 for item in items)
        return count_distinct(map(_last, items)) if is_one_column else len(items)

    found = Range.exactly(distinct(answers.items))
    most = Range.exactly(distinct([*answers.items, *answers.passed_over]))
    used = [item.grounds for item in answers.items]
    grounds = Grounds.of_all(used, certain=all(one.certain for one in used))
    return _one(replace(found, high=most.high), grounds)


def _sum(name: str, columns: Sequence[Sequence[Item]]) -> tuple[Datum, bool] | str:
    items = (item for column in columns for item in column)
    data = [_last(item) for item in items for _ in range(item.times) if amount_of(_last(item))]
    if (total := gathering.total(data)) is None:
        return _NO_NUMBER
    return total.divided(len(data)) if name == "average" else total, True


def _of_two(name: str, *columns: Sequence[Item]) -> tuple[Datum | bool, bool] | str:
    sides = [{_figure(_last(item)): _last(item) for item in column} for column in columns]
    if any(len(side) > 1 for side in sides):
        return "The KB has several numbers where the question needs one."
    one, other = (datum for side in sides for datum in side.values())
    if name == "exceeds":
        verdict = compare("greater", one, other)
        return (verdict.holds, verdict.certain) if verdict else _NO_NUMBER
    if name == "difference" and isinstance(one, When) and isinstance(other, When):
        years = years_apart(one, other)
        return (years, True) if years else _NO_NUMBER
    first, second = amount_of(one), amount_of(other)
    if first is None or second is None:
        return _NO_NUMBER
    if name == "difference":
        return combined(operator.sub, first, second), True
    if (quotient := divided(first, second)) is None:
        return "That would divide by zero."
    scale = Range.exactly(100 if name == "percentage" else 1)
    return quotient.combined(operator.mul, scale), True


def _figure(datum: Datum) -> object:
    return datum.date if isinstance(datum, When) else identity(datum)
