"""Sorts the atoms of a λ's conjunction by the part that each plays.

They fall into groups that share variables. A group that is only compared with, by `overlap`,
`before` or `after`, is an anchor and gets a plan of its own; the rest is the query.
"""

from collections.abc import Iterable

from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.logic import Call, Node, Var, is_query, is_stated, variables
from tempqa.reason.measures import LIMITS
from tempqa.reason.stars import Stars

_COMPARISONS = {"overlap": "overlap", "before": "after", "after": "before"}  # and their converses
_MEASURES = ("old", "duration")  # whose third argument is an anchor
ENCLOSING = ("within", "subclass")
_ARITIES = {
    **dict.fromkeys((*_COMPARISONS, "start", "end", "teenager", "child"), (2,)),
    **dict.fromkeys((*LIMITS, *ENCLOSING, "tally", "total"), (2,)),
    **dict.fromkeys(("interval", "old", "duration", "year"), (2, 3)),
    "aged": (4,),
}
_MAX_ATOMS = 60


class Atoms:
    """Raises InputError if one is malformed."""

    def __init__(self, atoms: Iterable[Call], answer: Var | None, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.all = list(dict.fromkeys(atoms))
        if len(self.all) > _MAX_ATOMS:
            raise InputError(f"The λ-expression joins more than the limit of {_MAX_ATOMS} atoms.")
        for atom in self.all:
            _check(atom)
        #: For each time or measure, the atom that says what it is.
        self.definitions = {a.args[0]: a for a in reversed(self.all) if _defines(a)}

        self._links: Stars[Node] = Stars()
        for atom in self.all:
            joined = [] if atom.name in _COMPARISONS else variables(atom)
            joined = [var for var in joined if atom.name not in _MEASURES or var in atom.args[:2]]
            self._links.add(atom, joined)
        home = self.group(answer) if answer else set()
        self.comparisons = [
            Call(_COMPARISONS[a.name], a.args[::-1]) if a.args[1] in home else a
            for a in self.all
            if a.name in _COMPARISONS
        ]
        compared_with = [atom.args[1] for atom in self.comparisons]
        compared_with += [a.args[2] for a in self.all if a.name in _MEASURES and len(a.args) == 3]
        self._attach_loose_facts(home)
        self.anchored = {node for time in compared_with for node in self.group(time)}
        if self.anchored & home:
            raise InputError("A time cannot be compared with another that depends on the answer.")
        #: The query's own, without its comparisons.
        self.own = [a for a in self.all if a not in self.anchored and a.name not in _COMPARISONS]

    def behind(self, time: Node) -> tuple[list[Call], list[Call]]:
        """The group of `time` and those that it is compared with in turn; and the comparisons."""
        reached, comparisons = self.group(time), []
        for _ in self.comparisons:
            comparisons = [atom for atom in self.comparisons if atom.args[0] in reached]
            reached |= {node for atom in comparisons for node in self.group(atom.args[1])}
        atoms = [atom for atom in self.all if atom in reached and atom.name not in _COMPARISONS]
        return atoms, comparisons

    def group(self, node: Node) -> set[Node]:
        return set(self._links.reached_from(node))

    def is_date(self, atom: Call) -> bool:
        if not (atom.is_relation and len(atom.args) == 3 and isinstance(atom.args[2], Var)):
            return False
        return self._kb.expand(atom.name) in self._kb.date_relations

    def is_trait(self, atom: Call) -> bool:
        """An undated type or the like, of something that another fact finds, is only a filter."""
        if not (atom.is_relation and len(atom.args) == 3) or isinstance(atom.args[2], Var):
            return False
        if isinstance(atom.args[2], Call) and atom.args[2].name == "any":
            return True
        is_timed = any(a.name == "interval" and a.args[1] == atom.args[0] for a in self.own)
        if is_timed or self._kb.expand(atom.name) not in self._kb.schema.landmarks.traits:
            return False
        starts = [
            other
            for other in self.own
            if other in self.group(atom)
            and other.is_relation
            and len(variables(other)) < len(other.args)
        ]
        ordinary = [
            a for a in starts if self._kb.expand(a.name) not in self._kb.schema.landmarks.traits
        ]
        return atom != (ordinary or starts)[0] and not is_query(atom.args[2])

    def is_fact(self, atom: Call) -> bool:
        is_statement = atom.is_relation and len(atom.args) == 3
        return is_statement and not (self.is_date(atom) or self.is_trait(atom))

    def _attach_loose_facts(self, home: set[Node]) -> None:
        """A fact between two entities belongs with the atom that dates one of them."""
        dating = [a for a in self.all if self.is_date(a) or a.name == "interval"]
        for atom in (a for a in self.all if a.is_relation and a not in home):
            if not any(other in self.group(atom) for other in dating):
                things = [arg for arg in atom.args if not isinstance(arg, Var)]
                self._links.add(atom, [d for d in dating if d.args[1] in things][-1:])


def _defines(atom: Call) -> bool:
    return atom.name in _ARITIES and atom.name not in (*_COMPARISONS, *LIMITS, *ENCLOSING)


def _check(atom: Call) -> None:
    arities = (2, 3) if atom.is_relation else _ARITIES.get(atom.name)
    if arities is None:
        raise InputError(f"{atom.name}(...) cannot be one of the parts that ^ joins.")
    if len(atom.args) not in arities or not isinstance(atom.args[0], Var):
        count = " or ".join(map(str, arities))
        raise InputError(f"{atom.name} takes {count} arguments, a variable first, in {atom}.")
    if atom.name == "interval" and len(atom.args) == 3 and not all(map(is_stated, atom.args[1:])):
        raise InputError(f"Both ends of a range must be dates, in {atom}.")
