"""Gives the entities and variables of a λ their terms in a query, with names that tell."""

import re
from collections.abc import Callable

from tempqa import logic
from tempqa.common.errors import InputError
from tempqa.common.text import word_set
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Name, Node
from tempqa.reason.plan import Term
from tempqa.reason.queries import Query
from tempqa.sparql.terms import Iri, Var

_TELLING_NAMES = word_set("statement found edition value row cell number place class venue")


class Naming:
    def __init__(
        self, answer: logic.Var | None, kb: KnowledgeBase, plan_of: Callable[[Node], Query]
    ) -> None:
        self._kb, self._plan_of = kb, plan_of
        self._names: dict[Node, Var] = {answer: Var("answer")} if answer else {}
        #: The variables that stand for nested queries, which run first.
        self.inputs: dict[Var, Query] = {}

    def term(self, node: Node) -> Term:
        if isinstance(node, Name):
            return Iri(self._kb.expand(node.value))
        return self.var(node)

    def var(self, node: Node) -> Var:
        if isinstance(node, logic.Var):
            return self.fresh(node, re.sub(r"[^a-z]", "", node.name.rpartition("_")[2].lower()))
        if not isinstance(node, logic.Lambda | logic.Call):
            raise InputError(f"{node} is neither an entity nor a variable.")
        var = self.fresh(node, "found")
        if var not in self.inputs:
            self.inputs[var] = self._plan_of(node)
        return var

    def fresh(self, node: Node, name: str) -> Var:
        if node not in self._names:
            name = name if name in _TELLING_NAMES else "thing"
            taken = sum(var.name.rstrip("0123456789") == name for var in self._names.values())
            self._names[node] = Var(name + (str(taken + 1) if taken else ""))
        return self._names[node]
