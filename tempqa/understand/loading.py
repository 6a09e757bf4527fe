"""Loads what reads a question ahead of the first one, so that its limits do not pay for that."""

from functools import cache

from tempqa.common.memory import no_collecting
from tempqa.encoder.phrases import MEANING
from tempqa.encoder.pieces import pieces
from tempqa.encoder.session import session
from tempqa.understand.spans import tagger
from tempqa.understand.spans.tokens import tokens


@cache
@no_collecting()
def load_models() -> None:
    tokens("")
    pieces()
    session(tagger.FILE)
    session(MEANING)
