"""Opens the shipped ONNX files."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FOLDER = Path(__file__).parent.parent / "weights" / "encoder"


@cache
def session(name: str) -> "InferenceSession":
    """The shipped file of this name, such as "meaning.onnx", opened once."""
    return open_session(FOLDER / name)


def open_session(path: Path) -> "InferenceSession":
    """A model on one thread: its inputs are too short to gain from more."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
