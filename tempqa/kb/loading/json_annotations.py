"""JSON-LD-star's `@annotation`, which Oxigraph would drop without a word."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

#: From a node to a graph of one of its triples. It is no fact.
ANNOTATED = "urn:tempqa:annotated"


def with_annotations_as_graphs(text: bytes) -> bytes:
    """Each annotation becomes what is said of a graph that holds its triple alone."""
    if b'"@annotation"' not in text:
        return text
    try:
        document = json.loads(text)
    except ValueError:
        return text  # the parser will say where
    _rewrite(document, (f"_:annotated{number}" for number in count()))
    return json.dumps(document).encode()


def _rewrite(node: Any, names: Iterator[str]) -> None:
    if isinstance(node, list):
        for item in node:
            _rewrite(item, names)
    if not isinstance(node, dict):
        return
    for link, values in list(node.items()):
        for value in _objects(values) if not link.startswith("@") else ():
            for said in _objects(value.pop("@annotation", None)):
                end = dict(value) if "@value" in value else _reference(value, names)
                graph = {**said, "@graph": [{**_reference(node, names), link: end}]}
                node[ANNOTATED] = [*_objects(node.get(ANNOTATED)), graph]
        _rewrite(values, names)


def _objects(value: Any) -> list[dict[str, Any]]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _reference(node: dict[str, Any], names: Iterator[str]) -> dict[str, Any]:
    key = "id" if "id" in node and "@id" not in node else "@id"
    return {key: node.setdefault(key, next(names))}
