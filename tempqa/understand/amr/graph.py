"""An AMR as concepts that know their roles in both directions."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass, field

import penman

from tempqa.common.errors import InputError

MAX_LENGTH = 10_000
MAX_CONCEPTS = 80

logging.getLogger("penman").addHandler(logging.NullHandler())  # a library never prints


@dataclass(eq=False)
class Concept:
    """A node, or a constant such as a year. Roles are in lower case, with no colon."""

    name: str
    is_constant: bool = False
    children: list[tuple[str, Concept]] = field(default_factory=list, repr=False)
    parents: list[tuple[str, Concept]] = field(default_factory=list, repr=False)

    @property
    def lemma(self) -> str:
        """Without its sense: "swear in" for swear-in-06."""
        return re.sub(r"-(?:\d\d|yy)$", "", self.name).replace("-", " ")

    @property
    def is_predicate(self) -> bool:
        return not self.is_constant and bool(re.search(r"-\d\d$", self.name))

    def all(self, *roles: str) -> list[Concept]:
        return [child for role in roles for own, child in self.children if own == role]

    def one(self, *roles: str) -> Concept | None:
        return next(iter(self.all(*roles)), None)

    def numbered(self, prefix: str) -> list[Concept]:
        """Its :op1, :op2, ... or its :ARG0, :ARG1, ..., in order."""
        roles = {role for role, _ in self.children if re.fullmatch(prefix + r"\d{1,3}", role)}
        return self.all(*sorted(roles, key=lambda role: int(role.removeprefix(prefix))))


def parse_penman(text: str) -> list[Concept]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The AMR is longer than the limit of {MAX_LENGTH:,} characters.")
    if re.sub(r'"[^"]*"', "", text).count("(") > MAX_CONCEPTS:
        raise InputError(f"The AMR has more than the limit of {MAX_CONCEPTS} concepts.")
    try:
        graph, *others = penman.loads(text) or [penman.decode(text)]
    except penman.PenmanError as error:
        line = getattr(error, "lineno", None) or 1
        raise InputError(
            f"Malformed AMR, line {line}: {getattr(error, 'message', error)}."
        ) from None
    if others:
        raise InputError(
            f"There are {len(others) + 1} AMRs. Give one, or use `run --given amr=FILE`."
        )
    concepts = {source: Concept(str(name).lower()) for source, _, name in graph.instances()}
    for source, role, target in (*graph.edges(), *graph.attributes()):
        if source in concepts:
            child = concepts.get(str(target)) or Concept(str(target).strip('"'), is_constant=True)
            concepts[source].children.append((role[1:].lower(), child))
            child.parents.append((role[1:].lower(), concepts[source]))
    return list(concepts.values())
