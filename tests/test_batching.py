from itertools import count, islice

import pyoxigraph as ox
import pytest

from tempqa.common.batching import batches, read_ahead
from tempqa.kb.engines.oxigraph import OxigraphEngine, triple


def test_the_last_batch_is_short_and_none_is_empty():
    assert list(batches("abcde", 2)) == [["a", "b"], ["c", "d"], ["e"]]
    assert list(batches("ab", 2)) == [["a", "b"]]
    assert list(batches("", 2)) == []


def test_reading_ahead_keeps_the_order_and_needs_no_end():
    assert list(islice(read_ahead(count()), 12_345)) == list(range(12_345))


@pytest.mark.parametrize("size", [0, 19_999, 20_000, 25_001])
def test_a_scan_gives_each_row_once(size):
    store = ox.Store()
    store.extend(triple(f"urn:{at}", "urn:is", ox.Literal(str(at))) for at in range(size))
    rows = OxigraphEngine(store).select("SELECT ?value { ?thing <urn:is> ?value }")
    assert sorted(int(row["value"].value) for row in rows) == list(range(size))
