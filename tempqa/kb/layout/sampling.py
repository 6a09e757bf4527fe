"""The bounded queries by which a KB's layout is found out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tempqa.common.batching import batches
from tempqa.kb.layout.model import Arm, thing_of
from tempqa.kb.schema import Run, language_rank
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Filter, Iri, Literal, Pattern, Select, Triple, Value, Var

NODE, LINK, VALUE, _OWNER, _OWNED_BY = map(Var, ("node", "link", "value", "owner", "ownedBy"))
_COUNT, _PART = Var("count"), Var("part")
_PER_QUERY = 20  # subqueries
_SAMPLE = 40
_MOST_ROWS = 9_000


class Node(NamedTuple):
    term: Value
    arms: Mapping[Arm, set[Value]]


def counts(run: Run, var: Var, *where: Pattern, most: int) -> dict[Value, int]:
    """The commonest values of `var`. `where` binds NODE too."""
    columns = (var, Bind(t.function("COUNT", NODE), _COUNT))
    order = (t.function("DESC", _COUNT), var)
    rows = run(Select(columns, where, (var,), order, most))
    return {row[var.name]: int(row["count"].value) for row in rows if var.name in row}


def samples(
    run: Run, patterns: Sequence[Sequence[Pattern]], size: int = _SAMPLE
) -> list[list[tuple[Value, Value]]]:
    """For each pattern, some of the pairs (NODE, VALUE) that it matches."""
    found: list[list[tuple[Value, Value]]] = [[] for _ in patterns]
    branches = [
        Select((Bind(t.integer(number), _PART), NODE, VALUE), tuple(where), limit=size)
        for number, where in enumerate(patterns)
    ]
    for batch in _unions(branches):
        for row in run(Select((_PART, NODE, VALUE), (batch,))):
            found[int(row["part"].value)].append((row["node"], row["value"]))
    return found


def nodes(run: Run, patterns: Sequence[Sequence[Pattern]], is_named: t.Expression) -> list[Node]:
    """Some of the NODEs of each pattern, with their arms. Of a named one, only the outward."""
    found = []
    branches = [Select((NODE,), tuple(where), limit=_SAMPLE // 2) for where in patterns]
    around = (
        t.optional(Triple(NODE, LINK, VALUE)),
        t.optional(Triple(_OWNER, _OWNED_BY, NODE), Filter(t.negate(is_named))),
    )
    for batch in _unions(branches, _PER_QUERY // 4):
        arms: dict[Value, dict[Arm, set[Value]]] = defaultdict(dict)
        columns = (NODE, LINK, VALUE, _OWNER, _OWNED_BY)
        rows = list(run(Select(columns, (batch, *around), limit=_MOST_ROWS, distinct=True)))
        for row in rows:
            own = arms[row["node"]]
            own.setdefault(Arm(row["link"].value), set()).add(row["value"])
            if "owner" in row:
                own.setdefault(Arm(row["ownedBy"].value, True), set()).add(row["owner"])
        found += [Node(*item) for item in arms.items()]
    return found


def names(run: Run, things: Iterable[Value], links: Mapping[str, int]) -> dict[str, list[str]]:
    """The English names of the things, best first. A text is its own name."""
    things = list(things)
    found = {thing_of(text): [text.value] for text in things if isinstance(text, Literal)}
    iris = sorted(thing.value for thing in things if isinstance(thing, Iri))
    ranked = []
    for batch in batches(iris if links else [], 200):
        branches = [
            Select(
                (NODE, VALUE, Bind(t.integer(rank), _PART)),
                (t.one_of(NODE, batch), Triple(NODE, Iri(link), VALUE)),
            )
            for link, rank in links.items()
        ]
        for row in run(Select((NODE, VALUE, _PART), (t.union(branches),))):
            name = row["value"]
            if isinstance(name, Literal) and language_rank(name) is not None:
                ranked.append((int(row["part"].value), name.value, row["node"].value))
    for _, text, iri in sorted(ranked):
        found.setdefault(iri, []).append(text)
    return found


def has_any(term: Var, links: Iterable[str]) -> t.Expression:
    tests = [t.exists(Triple(term, Iri(link), Var("any"))) for link in links]
    return t.any_of(*tests) if tests else t.negate(t.function("BOUND", term))


def _unions(branches: Sequence[Select], size: int = _PER_QUERY) -> Iterator[Pattern]:
    return map(t.union, batches(branches, size))
