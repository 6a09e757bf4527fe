"""Gives a question its best few trees, by one pass of the shipped network."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.encoder.pieces import pieces
from tempqa.encoder.session import session
from tempqa.logic import Words
from tempqa.understand.spans.decoding import Scores, WholeNames, decode
from tempqa.understand.spans.decoding_links import Allows
from tempqa.understand.spans.slips import as_meant
from tempqa.understand.spans.tokens import tokens
from tempqa.understand.spans.tree import TAGS, Tree

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FILE = "tagger.onnx"
INPUTS = ("vectors", "shapes", "firsts")
OUTPUTS = ("tags", "begins", "heads", "objects")
MOST_TOKENS = 80
MOST_PIECES_OF_TOKEN = 5


class Shape(IntEnum):
    """What the pieces lose of a token: its case, and where it starts."""

    OTHER = 0
    LOWER = 1
    CAPITALISED = 2
    CAPITALS = 3
    DIGITS = 4
    LATER_PIECE = 5


class Encoded(Struct, frozen=True):
    #: The id and the shape of each piece.
    ids: tuple[int, ...]
    shapes: tuple[int, ...]
    #: The place of each token's first piece.
    firsts: tuple[int, ...]


def trees(
    question: str, whole_names: WholeNames, allows: Allows, only: Sequence[Words] = ()
) -> list[Tree]:
    """Likeliest first. There is none for no words or too many, or if `allows` leaves none.

    With `only`, the question's other tokens are filler.
    """
    words = only or tokens(question)
    if not 0 < len(words) <= MOST_TOKENS:
        return []
    return decode(question, words, score(session(FILE), encode(words)), whole_names, allows)


def encode(words: Sequence[Words]) -> Encoded:
    table = pieces()
    ids, shapes, firsts = [table.cls], [Shape.OTHER], []
    for word in words:
        own = table.ids(as_meant(word.text))[:MOST_PIECES_OF_TOKEN]
        firsts.append(len(ids))
        ids += own
        shapes += [_shape(word.text)] + [Shape.LATER_PIECE] * (len(own) - 1)
    return Encoded((*ids, table.sep), (*shapes, Shape.OTHER), tuple(firsts))


def score(network: "InferenceSession", encoded: Encoded) -> Scores:
    inputs = (
        pieces().vectors(encoded.ids)[np.newaxis],
        np.array([encoded.shapes], dtype=np.int64),
        np.array([encoded.firsts], dtype=np.int64),
    )
    outputs = network.run(OUTPUTS, dict(zip(INPUTS, inputs, strict=True)))
    scores = Scores(*(output[0] for output in outputs))
    if scores.tags.shape[-1] != len(TAGS) + 1:  # and filler
        raise InputError("The tagger was trained on other tags than tree.py has. Train it again.")
    return scores


def _shape(text: str) -> Shape:
    if text[0].isdigit():
        return Shape.DIGITS
    if text.isupper() and len(text) > 1:
        return Shape.CAPITALS
    if text[0].isupper():
        return Shape.CAPITALISED
    return Shape.LOWER if text[0].isalpha() else Shape.OTHER
