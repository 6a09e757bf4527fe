"""Writes the encoder's files: `python -m tempqa.train.encoder.export` remakes those of MiniLM."""

import json
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn

from tempqa.encoder.session import FOLDER, runtime

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"

_OPSET = 17
_MOST_PIECES = 128
_HEADS = 12
_NORM_EPSILON = 1e-12
_LARGEST_BYTE = 127


def export(
    module: nn.Module,
    example_inputs: tuple[torch.Tensor, ...],
    names: tuple[Sequence[str], Sequence[str]],
    path: Path,
) -> None:
    """Writes `module` with 8-bit weights. `names` are those of its inputs, and of its outputs.

    The first two axes of every input, the texts and their pieces, may have any length. Run one
    text at a time: the 8-bit scale of the activations is taken over a whole batch.
    """
    inputs, outputs = names
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(min(example.dim(), 2))}
        for name, example in zip(inputs, example_inputs, strict=True)
    }
    runtime()  # before anything else imports it
    from onnxruntime import quantization

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, quantised = Path(folder) / "exact.onnx", Path(folder) / "quantised.onnx"
        torch.onnx.export(
            module.eval(),
            example_inputs,
            str(exact),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
        # With the full range of weights, a CPU without VNNI overflows and gives other results.
        quantization.quantize_dynamic(
            exact,
            quantised,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=quantization.QuantType.QInt8,
        )
        _save_optimised(quantised, path)


def _save_optimised(source: Path, path: Path) -> None:
    """Fuses operators now, as far as suits any CPU, which halves the time to open the file."""
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(str(source), options, ["CPUExecutionProvider"])
    # It lists every set of operators that it knows, and an older onnxruntime would refuse those.
    model = onnx.load(path)
    used = {node.domain for node in model.graph.node}
    for operators in list(model.opset_import):
        if operators.domain not in used:
            model.opset_import.remove(operators)
    onnx.save(model, path)


def exported_weights(path: Path) -> dict[str, torch.Tensor]:
    """The inverse of `export`, but for the rounding to 8 bits."""
    graph = onnx.load(path).graph
    arrays = {one.name: onnx.numpy_helper.to_array(one) for one in graph.initializer}
    for product in graph.node:
        for matrix in (name for name in product.input if name.endswith("_quantized")):
            if matrix not in arrays:  # an activation
                continue
            # A matrix loses its name in the export, and the bias that is added to it does not.
            sums = (product, *(node for node in graph.node if product.output[0] in node.input))
            bias = next(name for node in sums for name in node.input if name.endswith(".bias"))
            scales = arrays[matrix.replace("_quantized", "_scale")]
            arrays[bias.replace(".bias", ".weight")] = (arrays[matrix] * scales).T
    return {name: torch.tensor(array) for name, array in arrays.items()}


def pretrained() -> nn.Module:
    """MiniLM's layers under BERT's usual names, with no `forward` above them.

    transformers would load them too, but cannot be installed beside tokenizers 1.
    """
    stored = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
    bert = nn.Module()
    for name in sorted(name.removesuffix(".weight") for name in stored if name.endswith(".weight")):
        *path, last = name.split(".")
        parent = bert
        for step in path:
            if not hasattr(parent, step):
                parent.add_module(step, nn.ModuleList() if step == "layer" else nn.Module())
            parent = getattr(parent, step)
        parent.add_module(last, _leaf(stored[f"{name}.weight"], stored.get(f"{name}.bias")))
    return bert


def _leaf(weight: torch.Tensor, bias: torch.Tensor | None) -> nn.Module:
    if bias is None:
        return nn.Embedding.from_pretrained(weight, freeze=False)
    if weight.dim() == 1:
        module = nn.LayerNorm(len(weight), eps=_NORM_EPSILON)
    else:
        module = nn.Linear(weight.shape[1], weight.shape[0])
    module.load_state_dict({"weight": weight, "bias": bias})
    return module


class Stack(nn.Module):
    """MiniLM above its table of pieces: from their vectors to their vectors in context."""

    def __init__(self) -> None:
        super().__init__()
        bert = pretrained()
        embeddings = bert.embeddings
        self.table = embeddings.word_embeddings.weight.detach().numpy()
        positions = (
            embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        )
        self.positions = nn.Parameter(positions.detach()[:_MOST_PIECES].clone())
        self.norm = embeddings.LayerNorm
        self.layers = bert.encoder.layer

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        states = self.norm(vectors + self.positions[: vectors.shape[1]])
        for layer in self.layers:
            attention = layer.attention
            attended = attention.output.dense(_attend(attention.self, states))
            states = attention.output.LayerNorm(attended + states)
            widened = nn.functional.gelu(layer.intermediate.dense(states))
            states = layer.output.LayerNorm(layer.output.dense(widened) + states)
        return states


def _attend(attention: nn.Module, states: torch.Tensor) -> torch.Tensor:
    texts, length = states.shape[:2]
    query, key, value = (
        linear(states).view(texts, length, _HEADS, -1).transpose(1, 2)
        for linear in (attention.query, attention.key, attention.value)
    )
    scale = (attention.query.out_features // _HEADS) ** -0.5
    shares = (query @ key.transpose(2, 3) * scale).softmax(dim=-1)
    return (shares @ value).transpose(1, 2).reshape(texts, length, -1)


def export_pretrained(folder: Path) -> None:
    """Writes the tokenizer, the table of pieces and the untouched stack."""
    tokenizer = json.loads(Path(hf_hub_download(PRETRAINED, "tokenizer.json")).read_bytes())
    # With no added tokens, a "[SEP]" in a question is only text.
    tokenizer.update(padding=None, truncation=None, added_tokens=[])
    compact = json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))
    (folder / "tokenizer.json").write_text(compact, encoding="utf-8")

    stack = Stack()
    scales = np.abs(stack.table).max(axis=1) / _LARGEST_BYTE
    np.save(folder / "pieces.npy", np.round(stack.table / scales[:, np.newaxis]).astype(np.int8))
    np.save(folder / "piece_scales.npy", scales)

    example = torch.zeros(2, 5, stack.table.shape[1])
    export(stack, (example,), (["vectors"], ["states"]), folder / "meaning.onnx")


if __name__ == "__main__":
    export_pretrained(FOLDER)
