"""The bundled sample: a few hundred well-known facts, kept in the three tables beside this file.

A fact whose start and end are equal took place at a moment. No accuracy is claimed on the sample.
"""

from tempqa.kb.sample.freebase import freebase_triples
from tempqa.kb.sample.wikidata import wikidata_triples

SAMPLES = {"sample": wikidata_triples, "sample-freebase": freebase_triples}
CAVEAT = (
    "This is the bundled sample, which has only a few hundred facts. For a real KB, add "
    "`--kb wikidata`, or build a store with `tempqa load FILE... --into DIR`."
)
