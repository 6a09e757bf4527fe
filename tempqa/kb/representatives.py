"""A few of many things, which between them have every predicate that any of them has."""

from collections.abc import Sequence

from tempqa.batching import batches
from tempqa.kb.schema import Run
from tempqa.sparql import terms as t
from tempqa.sparql.terms import Bind, Select, Triple, Var

_THING, _LINK, _OTHER, _EXAMPLE = map(Var, ("thing", "link", "other", "example"))
_PER_QUERY = 1_000
_INWARD_READ = 20_000  # triples: millions may point at one of the things


def representatives(run: Run, things: Sequence[str]) -> list[str]:
    example = Bind(t.function("MIN", t.function("STR", _THING)), _EXAMPLE)
    found: dict[tuple[bool, t.Value], str] = {}
    for batch in batches(things, _PER_QUERY):
        listed = t.one_of(_THING, batch)
        outward = (listed, Triple(_THING, _LINK, _OTHER))
        inward = Select(
            (_THING, _LINK), (listed, Triple(_OTHER, _LINK, _THING)), limit=_INWARD_READ
        )
        for is_inward, where in ((False, outward), (True, (inward,))):
            for row in run(Select((_LINK, example), where, group_by=(_LINK,))):
                if "link" in row:
                    found.setdefault((is_inward, row["link"]), row["example"].value)
    return sorted(set(found.values()))
