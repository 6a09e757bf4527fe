"""Trains the similarity of words and relations, or measures it on what it did not see.

python -m tempqa.train.encoder.similarity training/relations PROPERTIES.json [--held-out]
"""

import argparse
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from tempqa.common.errors import InputError
from tempqa.encoder.similarity import WEIGHTS, Similarity
from tempqa.train.encoder.similarity_examples import Example, Kind, Sampler, key_of
from tempqa.train.encoder.similarity_networks import train
from tempqa.train.encoder.similarity_relations import Relation, Sources, read_sources

_ROUNDS = 5
_ROUNDS_OF_PROPERTIES = 1
_ONE_RELATION_IN = 6
_ONE_WORDING_IN = 10
_FITS = 0.6
_MISSES = 0.15
_BANDS = (0, _MISSES, _FITS, 0.9, 1)


def training_examples(sources: Sources) -> list[Example]:
    written = sources.written
    ours, theirs = Sampler(written, sources, seed=0), Sampler(sources.properties, sources, seed=1)
    return [
        *(example for relation in written for example in ours.examples(relation, _ROUNDS)),
        *(
            example
            for relation in sources.properties
            for example in theirs.examples(relation, _ROUNDS_OF_PROPERTIES)
        ),
    ]


def held_out(sources: Sources) -> tuple[Sources, dict[str, list[Example]]]:
    """Relations to train on; and examples of other relations, and of other wordings of these."""
    seen = [each for each in sources.written if not _is_drawn(each.names[0], _ONE_RELATION_IN)]
    unseen = [each for each in sources.written if each not in seen]
    sampler = Sampler(sources.written, sources, seed=2)
    reduced = [_without_drawn_wordings(each) for each in seen]
    new_wordings = [
        example
        for relation in seen
        for example in sampler.examples(relation, rounds=2)
        if _is_drawn_wording(" ".join(example.asked))
    ]
    new_relations = [example for each in unseen for example in sampler.examples(each, rounds=2)]
    return msgspec.structs.replace(sources, written=reduced), {
        f"{len(unseen)} unseen relations": new_relations,
        "unseen wordings of seen relations": new_wordings,
    }


def report(similarity: Similarity, examples: Sequence[Example]) -> list[str]:
    """Pairs whose words are one of the names are left out: they need no model."""
    hard = [
        each
        for each in examples
        if key_of(" ".join(each.asked)) not in {key_of(name) for name in each.names}
    ]
    found = [(each, similarity.fit(" ".join(each.asked), each.names)) for each in hard]
    lines = []
    for kind in Kind:
        same = np.array([fit.same for each, fit in found if each.kind is kind])
        lines.append(
            f"{kind.value:10} {len(same):5} pairs: {np.mean(same > _FITS):4.0%} over {_FITS}, "
            f"{np.mean(same < _MISSES):4.0%} under {_MISSES}"
        )
    right = [(fit.same > 0.5) == (each.kind is Kind.FAIR) for each, fit in found]
    lines.append(f"accuracy at 0.5: {np.mean(right):.0%}")
    for low, high in pairwise(_BANDS):
        fair = [each.kind is Kind.FAIR for each, fit in found if low <= fit.same < high]
        lines.append(f"of {len(fair)} pairs given {low} to {high}, {np.mean(fair):.0%} are fair")
    for forward, name in ((True, "forward"), (False, "backward")):
        right = [
            (fit.forward > 0.5) == forward
            for each, fit in found
            if each.forward is forward and fit.same > _MISSES
        ]
        lines.append(f"direction of {len(right)} {name} fits: {np.mean(right):.0%} right")
    return lines


def _is_drawn(text: str, one_in: int) -> bool:
    return zlib.crc32(text.encode()) % one_in == 0


def _is_drawn_wording(wording: str) -> bool:
    return _is_drawn(" ".join(key_of(wording)), _ONE_WORDING_IN)


def _without_drawn_wordings(relation: Relation) -> Relation:
    def kept(wordings: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(wording for wording in wordings if not _is_drawn_wording(wording))

    return msgspec.structs.replace(
        relation,
        names=(relation.names[0], *kept(relation.names[1:])),
        forward=kept(relation.forward),
        backward=kept(relation.backward),
        misses=kept(relation.misses),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the similarity of words and relations.")
    parser.add_argument("relations", type=Path, help="the folder of written relations")
    parser.add_argument("properties", type=Path, help="Wikidata's properties, as JSON")
    parser.add_argument("--held-out", action="store_true", help="measure, and write nothing")
    arguments = parser.parse_args()
    try:
        sources = read_sources(arguments.relations, arguments.properties)
    except InputError as error:
        parser.error(str(error))
    if arguments.held_out:
        seen, tests = held_out(sources)
        similarity = Similarity(train(training_examples(seen)))
        for title, examples in tests.items():
            print(title, *report(similarity, examples), sep="\n  ")
    else:
        weights = train(training_examples(sources))
        halved = {name: values.astype(np.float16) for name, values in weights.items()}
        np.savez(WEIGHTS, allow_pickle=False, **halved)


if __name__ == "__main__":
    main()
