"""The bundled sample: a few hundred well-known facts, kept in the three tables beside this file.

A fact whose start and end are equal took place at a moment. No accuracy is claimed on the sample.
"""

from collections.abc import Iterator

import pyoxigraph as ox

from tempqa.kb.sample.wikidata import wikidata_triples


def _freebase_triples() -> Iterator[ox.Quad]:
    from tempqa.kb.sample.freebase import freebase_triples  # late: it imports all of `layout`

    return freebase_triples()


SAMPLES = {"sample": wikidata_triples, "sample-freebase": _freebase_triples}
CAVEAT = (
    "This is the bundled sample, which has only a few hundred facts. For a real KB, add "
    "`--kb wikidata`, or build a store with `tempqa load FILE... --into DIR`."
)
