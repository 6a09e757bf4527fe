"""Loads what reads a question ahead of the first one, so that its limits do not pay for that."""

from functools import cache

from tempqa.encoder.session import session
from tempqa.understand.spans import tagger
from tempqa.understand.spans.tokens import tokens


@cache
def load_tagger() -> None:
    tokens("")
    session(tagger.FILE)
