"""Reads WebVTT and SRT."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from tempqa.read.documents.blocks import (
    WORDS,
    Block,
    Draft,
    Unreadable,
    cut,
    ends_sentence,
    is_full,
    one_line,
)

_LONG_PAUSE = 5  # seconds
_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"{_TIME} ?--> ?{_TIME}")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?: |$)")
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]{1,80})>")
_TAG = re.compile(r"</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
_NAME = re.compile(r"([^\W\d_][\w.'’-]{0,30}(?: [\w.'’()-]{1,30}){0,3}): ")
_NEW_TURN = re.compile(r">>+ ?|- ")
_ROLLING_PAUSE, _ROLLING_LINES = 0.5, 3


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[str]


@dataclass
class _Turn:
    start: float
    speaker: str
    words: list[str] = field(default_factory=list)


def read(text: str) -> Draft:
    cues = list(_cues(text))
    if not cues and not text.lstrip().startswith("WEBVTT"):
        raise Unreadable("is damaged: it has no cue with a time such as 00:01:02 --> 00:01:05")
    blocks = []
    for turn in _turns(cues):
        minutes, seconds = divmod(int(turn.start), 60)
        at = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        said = " ".join(turn.words)
        for piece in cut(said) if len(turn.words) > 2 * WORDS else [said]:
            blocks.append(
                Block((f"{turn.speaker}: " if turn.speaker else "") + piece, spoken_at=at)
            )
    return Draft(blocks)


def _cues(text: str) -> Iterator[_Cue]:
    lines = [one_line(line) for line in text.split("\n")]
    starts = [(at, timing) for at, line in enumerate(lines) if (timing := _TIMING.match(line))]
    ends = [at for at, _ in starts[1:]] + [len(lines)]
    for (at, timing), end in zip(starts, ends, strict=False):
        body = lines[at + 1 : end]
        # The line before a timing names the next cue, even where the blank line was lost.
        if end < len(lines) and body and (body[-1].isdecimal() or "" in body[1:-1]):
            body.pop()
        groups = [list(group) for has_text, group in groupby(body, key=bool) if has_text]
        said = [
            line
            for position, group in enumerate(groups)
            if not (_COMMENT.match(group[0]) and (position or not body[0]))
            for line in group
        ]
        times = timing.groups("0")
        yield _Cue(_seconds(*times[:4]), _seconds(*times[4:]), said)


def _seconds(*parts: str) -> float:
    hours, minutes, seconds, fraction = parts
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _turns(cues: list[_Cue]) -> list[_Turn]:
    turns: list[_Turn] = []
    speaker, last_end = "", 0.0
    shown: list[tuple[str | None, str]] = []
    is_punctuated = any(ends_sentence(line) for cue in cues for line in cue.lines)
    for cue in cues:
        lines = [said for line in cue.lines for said in _said(line) if said[1]]
        if not lines:
            continue
        pause = cue.start - last_end
        # Automatic captions roll: a cue starts with the lines that the last one ended with.
        sizes = range(1, _ROLLING_LINES + 1) if pause < _ROLLING_PAUSE else ()
        repeated = max((n for n in sizes if lines[:n] == shown[-n:]), default=0)
        must_break = pause >= _LONG_PAUSE
        for name, said in lines[repeated:]:
            if name is not None and (name != speaker or not name):
                speaker, must_break = name, True
            if must_break or not turns or is_full(turns[-1].words, is_punctuated):
                turns.append(_Turn(cue.start, speaker))
                must_break = False
            turns[-1].words += said.split()
        shown, last_end = lines, cue.end
    return turns


def _said(line: str) -> Iterator[tuple[str | None, str]]:
    """Who says what. The name is empty for someone new, and None if the line does not say."""
    parts = _VOICE.split(line)
    for voice, part in zip([None, *parts[1::2]], parts[::2], strict=True):
        name = voice and one_line(html.unescape(voice))
        said = one_line(html.unescape(re.sub(r"&#\d{8,};?", "", _TAG.sub("", part))))
        if turn := _NEW_TURN.match(said):
            name, said = name or "", said[turn.end() :]
        named = _NAME.match(said)
        if named and not voice and not any(word[0].islower() for word in named[1].split()):
            name, said = named[1], said[named.end() :]
        yield name, said
