"""Reads the parts of λ that speak of numbers: limits, rankings and formulas."""

from collections.abc import Callable
from decimal import Decimal
from typing import cast

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.logic import Amount, Call, Node, Number, is_query
from tempqa.reason.plan import Formula, Operation, Plan

#: The atoms that limit a value, each with its SPARQL operator.
LIMITS = {
    **{"greater": ">", "less": "<", "at_least": ">=", "at_most": "<="},
    **{"equal": "=", "unequal": "!="},
}
_EVERY_PLACE = 10**9

MakePlan = Callable[[Node], Plan]


def quantity(node: Node, make_plan: MakePlan) -> Decimal | Plan:
    if isinstance(node, Number | Amount):
        return Decimal(node.value)
    if not is_query(node):
        raise InputError(f"{node} is neither a number nor a query.")
    return make_plan(node)


def formula_plan(query: Call, make_plan: MakePlan, sought: Callable[[Node], str]) -> Plan:
    """`sought` gives the IRI of an entity."""
    name = cast(Operation, query.name)
    takes_any = name in ("sum", "average")
    if not query.args or not (takes_any or len(query.args) == 2):
        raise InputError(f"{name} takes {'one or more' if takes_any else 'two'} arguments.")
    if name == "rank":
        return _of(Formula(name, (_whole_order(make_plan(query.args[1])),), sought(query.args[0])))
    operands = [quantity(arg, make_plan) for arg in query.args]
    if not any(isinstance(operand, Plan) for operand in operands):
        raise InputError("The λ-expression asks nothing of the KB.")
    whole = (replace(x, reads_all=takes_any) if isinstance(x, Plan) else x for x in operands)
    return _of(Formula(name, tuple(whole)))


def _of(formula: Formula) -> Plan:
    return Plan("value", None, None, formula=formula)


def _whole_order(plan: Plan) -> Plan:
    if plan.ranking is None:
        raise InputError("rank takes an entity, and an argmin or an argmax by a number.")
    ranking = replace(plan.ranking, offset=0, limit=_EVERY_PLACE)
    return replace(plan, ranking=ranking, reads_all=True)
