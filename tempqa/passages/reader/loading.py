"""Fetches the reader's weights once, and keeps its graph in the user's cache."""

import json
import logging
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from tempqa.common.errors import InputError
from tempqa.common.files import cache_folder, write_bytes
from tempqa.store.checksums import crc_of

if TYPE_CHECKING:
    from tempqa.passages.reader.model import Reader

MODEL, REVISION = "deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf"
_WEIGHTS, _CONFIG, _TOKENIZER = "model.safetensors", "config.json", "tokenizer.json"
#: With their CRC-32: a model with a changed byte would load, and read differently.
_FILES = {_TOKENIZER: 0x1D332422, _CONFIG: 0xA4724A26, _WEIGHTS: 0xB9F661D0}
_WITHOUT = "Answers are whole paragraphs, which nothing has read:"
_loading = threading.Lock()


def load_reader(setting: str) -> "Reader | str":
    """Or else the warning to give, which is empty if the user wants no reader."""
    with _loading:
        return "" if setting == "none" else _loaded(setting)


def graph_folder() -> Path:
    return cache_folder() / "reader"


@cache
def _loaded(setting: str) -> "Reader | str":
    if setting != "hub" and not Path(setting).is_dir():
        raise InputError(f"There is no folder {setting}. `encoder` names a copy of {MODEL}.")
    try:
        return _reader(setting)
    except InputError as error:
        return f"{_WITHOUT} {error}"
    except Exception as error:  # the hub's client and the parsers share no kind of error
        return (
            f"{_WITHOUT} the model {MODEL} could not be loaded ({type(error).__name__}). "
            f"A pipeline's `encoder` can name a folder that has its {', '.join(_FILES)}."
        )


def _reader(setting: str) -> "Reader":
    from tempqa.passages.reader.model import Reader

    vocabulary = _checked(_TOKENIZER, setting)
    for kept in graph_folder().glob(f"{REVISION}-*.onnx"):
        if kept.stem.endswith(f"-{crc_of(kept)}"):
            return Reader(kept, vocabulary)
    with TemporaryDirectory() as folder:
        (built := Path(folder, "reader.onnx")).write_bytes(graph := _built(setting))
        with suppress(InputError, OSError):  # without a cache, it is built at each start
            graph_folder().mkdir(parents=True, exist_ok=True)
            write_bytes(graph_folder() / f"{REVISION}-{crc_of(built)}.onnx", graph)
        return Reader(built, vocabulary)


def _built(setting: str) -> bytes:
    from safetensors.numpy import load_file

    from tempqa.passages.reader.graph import reader_graph

    config = json.loads(_checked(_CONFIG, setting).read_bytes())
    return bytes(reader_graph(load_file(_checked(_WEIGHTS, setting)), config).SerializeToString())


def _checked(name: str, setting: str) -> Path:
    path = Path(_fetched(name)) if setting == "hub" else Path(setting, name)
    if crc_of(path) != _FILES[name]:
        advice = " Delete it, and it is downloaded again." if setting == "hub" else ""
        raise InputError(f"{path.resolve()} is damaged, or is not that of {MODEL}.{advice}")
    return path


def _fetched(name: str) -> str:
    import huggingface_hub as hub

    if isinstance(kept := hub.try_to_load_from_cache(MODEL, name, revision=REVISION), str):
        return kept
    # A download would try again for half a minute where there is no network.
    hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, name, revision=REVISION), timeout=5)
    logging.getLogger("tempqa").warning("Downloading the reader %s (330 MB), once.", MODEL)
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    had_bars = not are_progress_bars_disabled()
    disable_progress_bars()  # it is a context manager only in later versions
    try:
        return str(hub.hf_hub_download(MODEL, name, revision=REVISION))
    finally:
        if had_bars:
            enable_progress_bars()
