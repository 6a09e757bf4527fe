"""The tagger's network: MiniLM's stack, and four scores for each token on top of it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tempqa.train.encoder.export import pretrained
from tempqa.understand.spans.decoding_spans import FILLER
from tempqa.understand.spans.tagger import MOST_PIECES_OF_TOKEN, MOST_TOKENS, Shape

#: A score that rules a choice out, and still has a gradient that is a number.
NEVER = -1e4

_WIDTH = 384
_ATTENTION_HEADS = 12
_HEAD_WIDTH = 192
_OBJECT_WIDTH = 48
_FARTHEST = 12  # tokens; all beyond are equally far
_DROPOUT = 0.1
#: The lowest layers stay as they are. Shapes enter above them, so no gradient has to pass through.
_FROZEN = 2


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        bert = pretrained()
        embeddings = bert.embeddings
        positions = (
            embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        )
        most_pieces = MOST_TOKENS * MOST_PIECES_OF_TOKEN + 2
        self.positions = nn.Parameter(positions.detach()[:most_pieces].clone())
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(_Layer(layer) for layer in bert.encoder.layer)
        self.shapes = nn.Embedding(len(Shape), _WIDTH)
        nn.init.zeros_(self.shapes.weight)
        self.top = _Top()
        for frozen in (self.positions, self.norm, self.layers[:_FROZEN]):
            frozen.requires_grad_(False)

    def forward(
        self, vectors: Tensor, shapes: Tensor, firsts: Tensor, is_piece: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The arrays of `Scores`, for a batch. `firsts` is padded with 0."""
        padding = None if is_piece is None else torch.where(is_piece, 0.0, NEVER)[:, None, None]
        states = self.norm(vectors + self.positions[: vectors.shape[1]])
        for depth, layer in enumerate(self.layers):
            if depth == _FROZEN:
                states = _dropped(states + self.shapes(shapes), self.training)
            states = layer(states, padding)
        tokens = states.gather(1, firsts[:, :, None].expand(-1, -1, _WIDTH))
        return self.top.forward(_dropped(tokens, self.training), firsts > 0)


class _Layer(nn.Module):
    """A layer of BERT with one product for attention's three, and less of its slow dropout."""

    def __init__(self, pretrained: nn.Module) -> None:
        super().__init__()
        part = pretrained.get_submodule
        three = [part(f"attention.self.{name}").state_dict() for name in ("query", "key", "value")]
        self.attend = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.attend.load_state_dict(
            {key: torch.cat([one[key] for one in three]) for key in three[0]}
        )
        self.mix = part("attention.output.dense")
        self.mixed_norm = part("attention.output.LayerNorm")
        self.widen = part("intermediate.dense")
        self.narrow = part("output.dense")
        self.norm = part("output.LayerNorm")

    def forward(self, states: Tensor, padding: Tensor | None) -> Tensor:
        texts, pieces, _ = states.shape
        shape = (texts, pieces, 3, _ATTENTION_HEADS, _WIDTH // _ATTENTION_HEADS)
        query, key, value = self.attend(states).view(shape).permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(query, key, value, padding)
        mixed = self.mix(attended.transpose(1, 2).reshape(texts, pieces, _WIDTH))
        states = self.mixed_norm(states + mixed)
        change = self.narrow(functional.gelu(self.widen(states)))
        result: Tensor = self.norm(states + _dropped(change, self.training))
        return result


class _Top(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.LayerNorm(_WIDTH))
        self.tags = nn.Linear(_WIDTH, FILLER + 1)
        self.begins = nn.Linear(_WIDTH, 1)
        self.roots = nn.Linear(_WIDTH, 1)
        self.heads = _Biaffine(_HEAD_WIDTH)
        self.objects = _Biaffine(_OBJECT_WIDTH)

    def forward(self, tokens: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        hidden = self.hidden(tokens) + tokens
        places = torch.arange(tokens.shape[1])
        distances = (places[None] - places[:, None]).clamp(-_FARTHEST, _FARTHEST)
        may_be_head = is_token[:, None] & (distances != 0)
        heads = self.heads(hidden, distances).masked_fill(~may_be_head, NEVER)
        return (
            self.tags(hidden).log_softmax(-1),
            self.begins(hidden)[:, :, 0],
            torch.cat([self.roots(hidden), heads], -1).log_softmax(-1),
            self.objects(hidden, distances),
        )


class _Biaffine(nn.Module):
    """A score for each dependent and head, with the dependent's own bias for each distance."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dependent = nn.Linear(_WIDTH, width)
        self.head = nn.Linear(_WIDTH, width)
        self.distances = nn.Linear(_WIDTH, 2 * _FARTHEST + 1)
        self.scale = width**-0.5

    def forward(self, hidden: Tensor, distances: Tensor) -> Tensor:
        pairs = self.dependent(hidden) @ self.head(hidden).transpose(1, 2)
        columns = (distances + _FARTHEST)[None].expand(hidden.shape[0], -1, -1)
        scores: Tensor = pairs * self.scale + self.distances(hidden).gather(2, columns)
        return scores


def _dropped(states: Tensor, is_training: bool) -> Tensor:
    return functional.dropout(states, _DROPOUT, is_training)
