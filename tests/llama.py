"""A real llama.cpp server on loopback, with a model from the hub."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import requests
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_CONTROL, _NORMAL = 3, 1


def require():
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp's llama-server is not on the PATH")


def write_gguf(model, path):
    """The hub has only safetensors, and llama.cpp's own converter needs PyTorch."""
    import gguf
    from safetensors import deserialize

    folder = Path(snapshot_download(model, allow_patterns=["*.json", "*.safetensors"]))
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(shared_heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary, special = tokenizer["model"]["vocab"], {x["id"] for x in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types([_CONTROL if n in special else _NORMAL for n in range(len(vocabulary))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize((folder / "model.safetensors").read_bytes()):
        halves = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32)
        weights = (halves << 16).view(np.float32).reshape(tensor["shape"])  # from bfloat16
        if count := {"q_proj": heads, "k_proj": shared_heads}.get(name.split(".")[-2]):
            paired = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2)
            weights = paired.reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim > 1 else "F32"]
        own = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(own, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@contextmanager
def serving(gguf, key):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--port", port, "--ctx-size", 6144, "--parallel", 1, "--api-key", key]
    with gguf.with_suffix(".log").open("w") as log:
        server = subprocess.Popen(["llama-server", "-m", gguf, *map(str, options)], stderr=log)
    try:
        while not _is_ready(port):
            assert server.poll() is None, gguf.with_suffix(".log").read_text()[-2_000:]
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def _is_ready(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
    except requests.ConnectionError:
        return False
