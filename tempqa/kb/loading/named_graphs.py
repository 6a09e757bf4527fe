"""Questions are asked of all graphs as one. A graph's dates of validity go to each of its facts."""

import tempfile
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from tempqa.common.batching import batches
from tempqa.kb.layout.remarks import remark
from tempqa.kb.layout.statements import Subject, statement, validity

_IN_MEMORY = 10_000_000  # bytes
_BATCH = 400_000


class NamedGraphs:
    """A graph's dates may come after it, or in another file, so its quads are kept aside."""

    def __init__(self) -> None:
        self._names: set[Subject] = set()
        self._aside = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def close(self) -> None:
        self._aside.close()

    def merged(self, quads: list[ox.Quad]) -> list[ox.Quad]:
        named = [quad for quad in quads if not isinstance(quad.graph_name, ox.DefaultGraph)]
        if not named:
            return quads
        self._names.update(quad.graph_name for quad in named)  # type: ignore[misc]
        self._aside.write(ox.serialize(named, format=ox.RdfFormat.N_QUADS) or b"")
        return [ox.Quad(quad.subject, quad.predicate, quad.object) for quad in quads]

    def date_facts(self, store: ox.Store) -> None:
        """Once the store has all that was merged."""
        if dated := {name: own for name in self._names if (own := validity(store, name))}:
            self._aside.seek(0)
            quads = ox.parse(self._aside, ox.RdfFormat.N_QUADS, lenient=True)
            for batch in batches(_statements(quads, dated), _BATCH):
                store.bulk_extend(batch)
            share = f"{len(dated):,} of {len(self._names):,}"
            remark(store, f"Graphs with dates, read as statements with rdf:subject: {share}")


def _statements(quads: Iterable[ox.Quad], dated: dict[Subject, list[ox.Quad]]) -> Iterator[ox.Quad]:
    for quad in quads:
        if (dates := dated.get(quad.graph_name)) and quad.subject not in dated:  # type: ignore[arg-type]
            yield from statement(ox.BlankNode(), quad.triple, dates)
