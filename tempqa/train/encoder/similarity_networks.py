"""The shortlist and the head in PyTorch, and how each is fitted to examples."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic_loss
from torch.nn.functional import dropout

from tempqa.encoder.phrases import Words, phrase
from tempqa.encoder.pieces import Vectors
from tempqa.encoder.shortlist import MOST_CHOSEN, Shortlist, distinct_names
from tempqa.encoder.similarity import pair_features
from tempqa.train.encoder.similarity_examples import Example, Kind

_WIDTH = 384  # of MiniLM's vectors
_SHORTLIST_WIDTH = 96
_PROJECTED_WIDTH = 256
_HIDDEN_WIDTH = 192
_SHORTLIST_DROPOUT = 0.2
_HEAD_DROPOUT = 0.25
_LABEL_NOISE = 0.015  # some of the drawn negatives are fair wordings, and the reverse
_BATCH = 256
_SHORTLIST_RATE = 2e-2
_HEAD_RATE = 1e-2
_WEIGHT_DECAY = 0.04
_SHORTLIST_EPOCHS = 1
_HEAD_EPOCHS = 6
_FAIR_WEIGHT_IN_SHORTLIST = 15.0  # what the shortlist drops is lost for good
_FAIR_WEIGHT = 1.5  # negatives outnumber the fair wordings
_DIRECTION_WEIGHTS = {True: 0.4, False: 1.0, None: 0.0}  # backward wordings are the fewer
_NAMES_IN_SHORTLIST = 3


class ShortlistNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.asked = nn.Linear(2 * _WIDTH, _SHORTLIST_WIDTH)
        self.name = nn.Linear(_WIDTH, _SHORTLIST_WIDTH)
        self.scale = nn.Parameter(torch.tensor(10.0))
        self.bias = nn.Parameter(torch.tensor(-3.0))

    def forward(self, asked: Tensor, names: Tensor) -> Tensor:
        static = slice(_WIDTH, 2 * _WIDTH)
        cosines = (asked[:, None, static] * names[..., static]).sum(-1)
        query = self.asked(dropout(asked, _SHORTLIST_DROPOUT))
        keys = self.name(dropout(names[..., static], _SHORTLIST_DROPOUT))
        scores = self.scale * cosines + (query[:, None] * keys).sum(-1) + self.bias
        return scores.max(dim=1).values


class HeadNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.project = nn.Linear(2 * _WIDTH, _PROJECTED_WIDTH)
        self.learned = nn.Linear(4 * _PROJECTED_WIDTH, _HIDDEN_WIDTH)
        self.overlap = nn.Linear(features, _HIDDEN_WIDTH)
        self.out = nn.Linear(_HIDDEN_WIDTH, 3)

    def forward(self, asked: Tensor, names: Tensor, features: Tensor, present: Tensor) -> Tensor:
        """The logits of `same` and `forward`. `names` has a row for each true cell of `present`."""
        owners = present.nonzero()[:, 0]
        words = torch.tanh(self.project(dropout(asked, _HEAD_DROPOUT)))[owners]
        names = torch.tanh(self.project(dropout(names, _HEAD_DROPOUT)))
        learned = self.learned(
            torch.cat([words * names, (words - names).abs(), words, names], dim=-1)
        )
        hidden = torch.relu(learned + self.overlap(features[present]))
        outputs = torch.zeros(*present.shape, 3)
        outputs[present] = self.out(hidden)
        attention = outputs[..., 2].masked_fill(~present, -torch.inf).softmax(dim=1)
        return (attention[..., None] * outputs[..., :2]).sum(dim=1)


class Texts:
    """Every text of the examples as a row of one matrix."""

    def __init__(self, asked: Sequence[Words], names: Sequence[Sequence[Words]], most: int) -> None:
        texts = dict.fromkeys([*asked, *(name for each in names for name in each)])
        rows = {words: row for row, words in enumerate(texts)}
        self.inputs = torch.tensor(np.array([phrase(words).vector for words in texts]))
        self.asked = torch.tensor([rows[words] for words in asked])
        padded = [[*each, *[each[0]] * (most - len(each))] for each in names]
        self.names = torch.tensor([[rows[name] for name in each] for each in padded])
        self.present = torch.arange(most) < torch.tensor([len(each) for each in names])[:, None]


def train(examples: Sequence[Example]) -> dict[str, Vectors]:
    """The weights that `Similarity` takes."""
    torch.manual_seed(0)
    weights = _train_shortlist(examples)
    return weights | _train_head(examples, Shortlist(weights))


def _train_shortlist(examples: Sequence[Example]) -> dict[str, Vectors]:
    # Telling near misses apart is the head's work.
    easy = [each for each in examples if each.kind in (Kind.FAIR, Kind.UNRELATED)]
    names = [distinct_names(each.names)[:_NAMES_IN_SHORTLIST] for each in easy]
    texts = Texts([each.asked for each in easy], names, _NAMES_IN_SHORTLIST)
    fair = torch.tensor([float(each.kind is Kind.FAIR) for each in easy])
    network = ShortlistNetwork()

    def loss(batch: Tensor) -> Tensor:
        scores = network(texts.inputs[texts.asked[batch]], texts.inputs[texts.names[batch]])
        return logistic_loss(
            scores, fair[batch], pos_weight=torch.tensor(_FAIR_WEIGHT_IN_SHORTLIST)
        )

    _descend(network.parameters(), loss, len(easy), _SHORTLIST_EPOCHS, _SHORTLIST_RATE)
    return _weights("shortlist", network)


def _train_head(examples: Sequence[Example], shortlist: Shortlist) -> dict[str, Vectors]:
    examples, chosen = _shortlisted(examples, shortlist)
    texts = Texts([each.asked for each in examples], chosen, MOST_CHOSEN)
    rows = [
        pair_features(phrase(each.asked), names)
        for each, names in zip(examples, chosen, strict=True)
    ]
    features = torch.zeros(len(rows), MOST_CHOSEN, rows[0].shape[1])
    features[texts.present] = torch.tensor(np.concatenate(rows))
    fair = torch.tensor([float(each.kind is Kind.FAIR) for each in examples])
    fair = fair.clamp(_LABEL_NOISE, 1 - _LABEL_NOISE)
    forward = torch.tensor([float(each.forward is True) for each in examples])
    directed = torch.tensor([_DIRECTION_WEIGHTS[each.forward] for each in examples])
    network = HeadNetwork(features.shape[-1])

    def loss(batch: Tensor) -> Tensor:
        present = texts.present[batch]
        asked, names = texts.inputs[texts.asked[batch]], texts.inputs[texts.names[batch][present]]
        logits = network(asked, names, features[batch], present)
        same = logistic_loss(logits[:, 0], fair[batch], pos_weight=torch.tensor(_FAIR_WEIGHT))
        direction = logistic_loss(logits[:, 1], forward[batch], weight=directed[batch])
        return same + direction

    _descend(network.parameters(), loss, len(examples), _HEAD_EPOCHS, _HEAD_RATE)
    return _weights("head", network)


def _shortlisted(
    examples: Sequence[Example], shortlist: Shortlist
) -> tuple[list[Example], list[tuple[Words, ...]]]:
    """The examples with their chosen names, less the unrelated ones that the head will not meet."""
    kept, chosen = [], []
    for example in examples:
        names, may_fit = shortlist.choose(example.asked, distinct_names(example.names))
        if may_fit or example.kind is not Kind.UNRELATED:
            kept.append(example)
            chosen.append(names)
    return kept, chosen


def _descend(
    parameters: Iterable[Tensor],
    loss: Callable[[Tensor], Tensor],
    count: int,
    epochs: int,
    rate: float,
) -> None:
    batches = [batch for _ in range(epochs) for batch in torch.randperm(count).split(_BATCH)]
    optimiser = torch.optim.AdamW(parameters, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=len(batches), pct_start=0.1
    )
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()


def _weights(prefix: str, network: nn.Module) -> dict[str, Vectors]:
    return {f"{prefix}.{name}": value.numpy() for name, value in network.state_dict().items()}
