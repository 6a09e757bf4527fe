"""Opens the shipped ONNX files."""

import os
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FOLDER = Path(__file__).parent.parent / "weights" / "encoder"


@cache
def session(name: str) -> "InferenceSession":
    """The shipped file of this name, such as "meaning.onnx", opened once."""
    return open_session(FOLDER / name)


def open_session(path: Path) -> "InferenceSession":
    """A model on one thread: its inputs are too short to gain from more."""
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


def runtime() -> ModuleType:
    """onnxruntime, with its telemetry off.

    That would report to its makers, from a thread for which a forked process waits for ever.
    """
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read at the import
    import onnxruntime

    return cast(ModuleType, onnxruntime)
