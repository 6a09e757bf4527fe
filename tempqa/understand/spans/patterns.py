"""The words and patterns of `patterns.toml`, and spaCy's matcher over them."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from tempqa.understand.spans.tokens import tokens

Phrase = tuple[str, ...]
#: The words that each named item of a pattern matched, with spaces between.
Slots = dict[str, str]


class _Data(Struct, frozen=True):
    spellings: dict[str, str]
    shapes: dict[str, str]
    classes: dict[str, str]
    values: dict[str, dict[str, int]]
    constants: dict[str, dict[str, str]]
    patterns: dict[str, dict[str, list[str]]]


_DATA = msgspec.toml.decode((files(__package__) / "patterns.toml").read_bytes(), type=_Data)
VALUES = _DATA.values
CONSTANTS = _DATA.constants
CLASSES = {name: frozenset(words.split()) for name, words in _DATA.classes.items()}

#: No date or number is longer, and a reader may go a level deeper for each word.
_MOST_WORDS = 24
_PLAIN_MARKS = str.maketrans("’‘`´–—−‑", "''''----")
_DECADE_APOSTROPHE = re.compile(r"(?<=0) ?'s\b")
_IGNORED = re.compile(r"""(?<=[a-z])\.|\.$|(?<![0-9]),|,(?![0-9]{3}\b)|[()"“”?!]""")
_DOTTED_ERA = re.compile(r"\b([abc])\.(?=[cde]\b)")
_BOUNDARY = re.compile(
    r"(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])(?!(?:st|nd|rd|th|s)\b)|(?=[-/'])|(?<=[-/'$£€])"
)
_ORDINAL_FIGURES = re.compile(r"([0-9]+)(?:st|nd|rd|th)")
_ITEM = re.compile(r"(?:(?P<name>[a-z]+):)?(?P<choices>.+?)(?P<optional>\?)?")
_START, _END = "<start>", "<end>"


def phrase_of(text: str) -> Phrase:
    """The words as patterns see them."""
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS)).lower().strip()
    plain = _DOTTED_ERA.sub(r"\1", _DECADE_APOSTROPHE.sub("s", plain))
    plain = _BOUNDARY.sub(" ", _IGNORED.sub(" ", plain.encode(errors="replace").decode()))
    spaced = f" {' '.join(token.text for token in tokens(plain))} "
    for written, meant in _DATA.spellings.items():
        spaced = spaced.replace(f" {written} ", f" {meant} ")
    words, folded = tuple(spaced.split()), []
    while words:
        word, length = _number_at_start(words[:_MOST_WORDS])
        folded.append(word)
        words = words[length:]
    return tuple(folded)


def _number_at_start(words: Phrase) -> tuple[str, int]:
    """The number that the words begin with, in figures, or else the first word; and its length."""
    if figures := _ORDINAL_FIGURES.fullmatch(words[0]):
        return f"#{figures[1]}", 1
    total = group = Decimal(0)
    room = 1000  # the next word must be less than this: "twenty one", but not "nineteen eighty"
    found = words[0], 1
    for length, word in enumerate(words, 1):
        if length == 1 and re.fullmatch(_DATA.shapes["NUMBER"], word):
            group, room = decimal(word), 0
            continue
        if length > 1 and ((word == "-" and room > 0) or (word == "and" and room >= 100)):
            continue
        if VALUES["ORDINAL"].get(word, room) < room:
            return f"#{total + group + VALUES['ORDINAL'][word]}", length
        if (value := VALUES["CARDINAL"].get(word, room)) < room:
            group, room = group + value, 10 if value >= 20 else 0
        elif scale := VALUES["SCALE"].get(word):
            group, room = (group or Decimal(1)) * scale, scale
            if scale >= 1000:
                total, group = total + group, Decimal(0)
        else:
            break
        found = f"{(total + group).normalize():f}", length
    return found


def decimal(word: str) -> Decimal:
    return Decimal(word.lstrip("#").replace(",", ""))


def integer(word: str) -> int:
    return int(decimal(word))


def matches(kind: str, phrase: Phrase) -> Iterator[tuple[str, Slots]]:
    """The reader and the slots of each pattern of this kind that matches the whole phrase."""
    if 0 < len(phrase) <= _MOST_WORDS:
        yield from _patterns(kind).matches(phrase)


class _Patterns:
    def __init__(self, by_reader: dict[str, list[str]]) -> None:
        # Not at the top: `tokens` has imported spaCy by now, in the way that costs least.
        from spacy.matcher import Matcher
        from spacy.vocab import Vocab

        self._lock = threading.Lock()
        self._vocab = Vocab()
        self._matcher = Matcher(self._vocab, validate=False)
        #: By the matcher's key: a pattern's rank, its reader and the names of its items.
        self._rules: dict[int, tuple[int, str, list[str]]] = {}
        for reader, patterns in by_reader.items():
            for pattern in patterns:
                names, items = zip(*map(_item, [_START, *pattern.split(), _END]), strict=True)
                key = self._vocab.strings.add(f"{reader} {pattern}")
                self._matcher.add(key, [list(items)])
                self._rules[key] = len(self._rules), reader, list(names)

    def matches(self, phrase: Phrase) -> Iterator[tuple[str, Slots]]:
        from spacy.tokens import Doc

        words = [_START, *phrase, _END]
        with self._lock:
            found = self._matcher(Doc(self._vocab, words=words), with_alignments=True)
        whole = {key: items for key, start, end, items in found if end - start == len(words)}  # type: ignore
        for key in sorted(whole, key=self._rules.__getitem__):
            _, reader, names = self._rules[key]
            slots: Slots = {}
            for word, item in zip(words, whole[key], strict=True):
                if name := names[item]:
                    slots[name] = f"{slots[name]} {word}" if name in slots else word
            yield reader, slots


@cache
def _patterns(kind: str) -> _Patterns:
    return _Patterns(_DATA.patterns[kind])


def _item(text: str) -> tuple[str, dict[str, object]]:
    """An item's name, and the item as spaCy writes it."""
    parts = _ITEM.fullmatch(text)
    assert parts, text
    name, choices = parts["name"] or "", parts["choices"].split("|")
    if choices == ["..."]:
        return name, {"OP": "+"}
    if len(choices) == 1 and not choices[0].isupper():
        item: dict[str, object] = {"ORTH": choices[0]}
    else:
        item = {"ORTH": {"REGEX": f"^(?:{'|'.join(map(_expression, choices))})$"}}
    if parts["optional"]:
        item["OP"] = "?"
    return name, item


def _expression(choice: str) -> str:
    if not choice.isupper():
        return re.escape(choice)
    if choice in _DATA.shapes:
        return _DATA.shapes[choice]
    words = CLASSES.get(choice) or VALUES.get(choice) or CONSTANTS[choice]
    return "|".join(map(re.escape, sorted(words)))
