"""A labelled tree as the network's inputs and targets, and the loss of a batch of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from msgspec import Struct
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional

from tempqa.encoder.pieces import pieces
from tempqa.logic import Words
from tempqa.train.encoder.network import NEVER, Network
from tempqa.understand.spans.decoding_spans import FILLER
from tempqa.understand.spans.tagger import MOST_TOKENS, Encoded, encode
from tempqa.understand.spans.tokens import tokens
from tempqa.understand.spans.tree import TAGS, Tree

BATCH = 32

# Questions are sorted by length within so many batches: more would make each batch one voice.
_BATCHES_SORTED = 24
_SMOOTHING = 0.005
# In place of a span's number.
_NO_SPAN, _ROOT = -1, -2


class Example(Struct, frozen=True):
    #: With its spans' edges on those of tokens.
    tree: Tree
    tokens: tuple[Words, ...]
    encoded: Encoded
    #: The number of each token's span.
    spans: tuple[int, ...]


def example_of(tree: Tree) -> Example | None:
    """A span grows to whole tokens. None if two then share one, or the question is too long."""
    words = tokens(tree.question)
    if len(words) > MOST_TOKENS:
        return None
    starts, ends = [word.start for word in words], [word.end for word in words]
    numbers, snapped = [_NO_SPAN] * len(words), []
    for number, span in enumerate(tree.spans):
        first, past = bisect_right(ends, span.words.start), bisect_left(starts, span.words.end)
        if first >= past or numbers[first] != _NO_SPAN:
            return None
        numbers[first:past] = [number] * (past - first)
        start, end = starts[first], ends[past - 1]
        snapped.append(replace(span, words=Words(tree.question[start:end], start, end)))
    return Example(Tree(tree.question, tuple(snapped)), words, encode(words), tuple(numbers))


def batches(examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """In a random order, each of questions of about one length."""
    shuffled = random.sample(examples, len(examples))
    found = []
    for start in range(0, len(shuffled), BATCH * _BATCHES_SORTED):
        pool = sorted(shuffled[start : start + BATCH * _BATCHES_SORTED], key=length_of)
        found += [pool[at : at + BATCH] for at in range(0, len(pool), BATCH)]
    random.shuffle(found)
    return found


def length_of(example: Example) -> int:
    return len(example.encoded.ids)


def inputs_of(batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    ids = _padded([one.encoded.ids for one in batch], -1)
    vectors = pieces().vectors(ids.clamp(min=0).flatten().tolist())
    return (
        torch.from_numpy(vectors).view(*ids.shape, -1),
        _padded([one.encoded.shapes for one in batch], 0),
        _padded([one.encoded.firsts for one in batch], 0),
        ids >= 0,
    )


def loss_of(network: Network, batch: Sequence[Example]) -> Tensor:
    """Minus the log probability of the labels, for each question."""
    inputs = inputs_of(batch)
    tags, begins, heads, objects = network(*inputs)
    is_token = inputs[2] > 0
    spans = _padded([one.spans for one in batch], _NO_SPAN)
    in_span = spans != _NO_SPAN

    def of_tokens(of_spans: Sequence[Sequence[int]]) -> Tensor:
        return _padded(of_spans, 0).gather(1, spans.clamp(min=0))

    labelled = [one.tree.spans for one in batch]
    true_tags = of_tokens([[TAGS.index(span.tag) for span in own] for own in labelled])
    true_heads = of_tokens([[_ROOT if s.head is None else s.head for s in own] for own in labelled])
    true_objects = of_tokens([[span.is_object for span in own] for own in labelled])
    true_begins = spans != functional.pad(spans, (1, 0), value=_NO_SPAN)[:, :-1]

    tag_loss = functional.cross_entropy(
        tags[is_token],
        true_tags.where(in_span, FILLER)[is_token],
        reduction="sum",
        label_smoothing=_SMOOTHING,
    )
    begin_loss = functional.binary_cross_entropy_with_logits(
        begins[in_span], true_begins[in_span].float(), reduction="sum"
    )
    # A link's probability is the total over the tokens of its head.
    as_labelled = functional.logsigmoid(objects.where(true_objects[:, :, None] > 0, -objects))
    links = heads + functional.pad(as_labelled, (1, 0))
    is_head = true_heads[:, :, None] == functional.pad(spans, (1, 0), value=_ROOT)[:, None]
    link_losses = -links.masked_fill(~is_head, NEVER).logsumexp(-1)
    span_lengths = (spans[:, :, None] == spans[:, None]).sum(-1)
    link_loss = (link_losses / span_lengths)[in_span].sum()
    loss: Tensor = (tag_loss + begin_loss + link_loss) / len(batch)
    return loss


def _padded(rows: Sequence[Sequence[int]], padding: int) -> Tensor:
    padded = np.full((len(rows), max(map(len, rows))), padding, dtype=np.int64)
    for at, row in enumerate(rows):
        padded[at, : len(row)] = row
    return torch.from_numpy(padded)
