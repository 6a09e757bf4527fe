"""How often the tagger's trees are the labelled ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from msgspec import Struct

from tempqa.encoder.session import open_session
from tempqa.train.encoder.network import Network
from tempqa.train.encoder.tagger_batches import BATCH, Example, inputs_of, length_of
from tempqa.train.encoder.wordings import Wording
from tempqa.understand.spans.decoding import Scores, decode
from tempqa.understand.spans.notation import write_tree
from tempqa.understand.spans.tagger import score
from tempqa.understand.spans.tree import Tree

Labelled = tuple[Wording, Example]

_TOP = 8
_CONFIDENT_COST = 1.0


class Outcome(Struct, frozen=True):
    wording: Wording
    label: Tree
    trees: list[Tree]

    @property
    def has_right_spans(self) -> bool:
        found = [(span.words, span.tag) for tree in self.trees[:1] for span in tree.spans]
        return found == [(span.words, span.tag) for span in self.label.spans]

    def is_right_among(self, top: int) -> bool:
        return any(tree.spans == self.label.spans for tree in self.trees[:top])


def outcomes(network: Network, labelled: Sequence[Labelled]) -> list[Outcome]:
    network.eval()
    ordered = sorted(labelled, key=lambda one: length_of(one[1]))
    found = []
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        with torch.no_grad():
            arrays = [one.numpy() for one in network(*inputs_of([one for _, one in batch]))]
        for (wording, example), tags, begins, heads, objects in zip(batch, *arrays, strict=True):
            n = len(example.tokens)
            scores = Scores(tags[:n], begins[:n], heads[:n, : n + 1], objects[:n, :n])
            found.append(_outcome(wording, example, scores))
    return found


def exported_outcomes(path: Path, labelled: Sequence[Labelled]) -> list[Outcome]:
    network = open_session(path)
    return [_outcome(wording, one, score(network, one.encoded)) for wording, one in labelled]


def shares(found: Sequence[Outcome]) -> str:
    if not found:
        return "nothing held out"
    spans = sum(one.has_right_spans for one in found) / len(found)
    tree, top = (sum(one.is_right_among(n) for one in found) / len(found) for n in (1, _TOP))
    return f"spans {spans:6.1%}  tree {tree:6.1%}  top {_TOP} {top:6.1%}  of {len(found)}"


def shares_by_file(found: Sequence[Outcome]) -> Iterator[str]:
    by_file = defaultdict(list)
    for one in found:
        by_file[one.wording.file].append(one)
    for file, own in (*sorted(by_file.items()), ("all", found)):
        yield f"{file:32}{shares(own)}"


def disagreements(found: Sequence[Outcome], part: str) -> Iterator[str]:
    """Where the network is sure of another tree than the label, surest first."""
    wrong = [one for one in found if one.trees and not one.is_right_among(1)]
    for one in sorted(wrong, key=lambda one: one.trees[0].cost):
        if (best := one.trees[0]).cost <= _CONFIDENT_COST:
            yield (
                f"{one.wording.file}:{one.wording.line} {part}, cost {best.cost:.2f}\n"
                f"label {write_tree(one.label)}\nmodel {write_tree(best)}\n\n"
            )


def _outcome(wording: Wording, example: Example, scores: Scores) -> Outcome:
    """With no KB's names and no rules, which would both help."""
    question = example.tree.question
    trees = decode(question, example.tokens, scores, lambda _: set(), lambda *_: True)
    return Outcome(wording, example.tree, trees)
