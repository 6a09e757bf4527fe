"""A small pretrained model of English, which turns a text into vectors."""

import logging
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tempqa.encoder.session import runtime
from tempqa.errors import InputError
from tempqa.seal import crc_of
from tempqa.weights.network import Matrix

MODEL, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
#: With their CRC-32: a model with a changed byte would load, and rank differently.
_FILES = {"onnx/model_quantized.onnx": 0xDF4D1C08, "tokenizer.json": 0xC3F77764}
_KEPT = 1_000  # texts, at up to 200 kB each
_loading = threading.Lock()


class Embedded(NamedTuple):
    whole: Matrix
    #: A row for each piece of a word. Like `whole`, each is of length 1.
    pieces: Matrix
    #: How much each piece says, going by its length before that.
    weights: Matrix


class Encoder:
    def __init__(self, model: str, vocabulary: str) -> None:
        from tokenizers import Tokenizer

        onnxruntime = runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # --jobs and the server have a process for each core
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding = None  # it cuts a text to 128 pieces
        self._tokenizer = tokenizer.compile()
        self.embed = lru_cache(_KEPT)(self._embed)

    def _embed(self, text: str) -> Embedded:
        """One at a time: in a batch, a quantized model's result depends on the others."""
        text = text[:2_000].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, inputs)[0][0]
        whole, sizes = states.mean(0), np.linalg.norm(states, axis=1)
        return Embedded(whole / np.linalg.norm(whole), states / sizes[:, None], sizes / sizes.sum())


def load_encoder(setting: str) -> Encoder | str:
    """Or else the warning to give, which is empty if the user wants no encoder."""
    with _loading:
        return _loaded(setting)


@cache
def _loaded(setting: str) -> Encoder | str:
    if setting == "none":
        return ""
    try:
        if setting != "hub":
            return Encoder(*(str(Path(setting, name)) for name in _FILES))
        paths = []
        for name, crc in _FILES.items():
            if crc_of(path := Path(_fetched(name))) != crc:
                return (
                    f"Paragraphs are ranked by their words alone: {path.resolve()} is damaged. "
                    "Delete it, and it is downloaded again."
                )
            paths.append(str(path))
        return Encoder(*paths)
    except Exception as error:  # the hub's client and the two parsers share no kind of error
        if setting != "hub":
            wanted = " and ".join(_FILES)
            raise InputError(f"The encoder {setting} needs {wanted} of {MODEL}: {error}") from None
        return (
            f"Paragraphs are ranked by their words alone: the model {MODEL} could not be loaded "
            f"({type(error).__name__}). A pipeline's `encoder` can name a folder that has it."
        )


def _fetched(name: str) -> str:
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    if isinstance(kept := hub.try_to_load_from_cache(MODEL, name, revision=_REVISION), str):
        return kept
    # A download would try again for half a minute where there is no network.
    hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, name, revision=_REVISION), timeout=5)
    logging.getLogger("tempqa").warning("Downloading %s of %s, once.", name, MODEL)
    had_bars = not are_progress_bars_disabled()
    disable_progress_bars()  # it is a context manager only in later versions
    try:
        return str(hub.hf_hub_download(MODEL, name, revision=_REVISION))
    finally:
        if had_bars:
            enable_progress_bars()
