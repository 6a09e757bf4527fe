"""Reads the labelled questions that training/plan.toml lists."""

import hashlib
import re
import tarfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.common.files import read_text, read_toml
from tempqa.common.text import fold
from tempqa.evaluation.questions.formats import question_of
from tempqa.evaluation.questions.records import field, read_records
from tempqa.logic import Words
from tempqa.understand.spans.notation import read_tree
from tempqa.understand.spans.tree import TAGS, Span, Tree

_LABEL = re.compile(r"(\d+)-(\d+):(\w+)(?:(>>?)(\d+))?")
_KEY_DIGITS = 12


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    wordings: tuple[str, ...]
    fillers: str
    labels: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()


class Wording(Struct, frozen=True):
    tree: Tree
    #: The name of its file, and its line there.
    file: str
    line: int


def key_of(question: str) -> str:
    return hashlib.sha1(question.encode()).hexdigest()[:_KEY_DIGITS]


def read_standoff(line: str, questions: Mapping[str, str]) -> Tree:
    """A line is a question's key, a tab, and spans such as `0-2:name>1`. Heads count from 0."""
    key, _, labels = line.partition("\t")
    if key not in questions:
        raise InputError("No question of the plan has this key.")
    question = questions[key]
    spans: list[Span] = []
    for label in labels.split():
        if not (match := _LABEL.fullmatch(label)) or match[3] not in TAGS:
            raise InputError("A span is not written as start-end:tag>head.")
        start, end = int(match[1]), int(match[2])
        if not (spans[-1].words.end if spans else 0) <= start < end <= len(question):
            raise InputError("The spans are out of order, or outside the question.")
        head = int(match[5]) if match[4] else None
        spans.append(Span(Words(question[start:end], start, end), match[3], head, match[4] == ">>"))
    tree = Tree(question, tuple(spans))
    roots = sum(span.head is None for span in spans)
    if roots != 1 or len(list(tree.root.walk())) != len(spans):
        raise InputError("The spans are not one tree.")
    return tree


def read_plan(path: Path) -> Plan:
    try:
        return msgspec.convert(read_toml(path), Plan)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}.") from None


def read_wordings(plan_path: Path) -> tuple[list[Wording], Counter[str]]:
    """The wordings, and how many lines were left out for each reason."""
    plan, folder = read_plan(plan_path), plan_path.parent
    readers: dict[Path, Callable[[str], Tree]]
    readers = dict.fromkeys(_files(folder, plan.wordings), read_tree)
    if labels := _files(folder, plan.labels):
        reader = partial(read_standoff, questions=public_questions(plan_path))
        readers |= dict.fromkeys(labels, reader)
    tests = _files(folder, plan.tests)
    tested = {fold(question) for path in tests for question in _questions(path)}
    wordings, left_out = [], Counter[str]()
    for path, read in readers.items():
        for number, line in numbered_lines(path):
            try:
                tree = read(line)
            except InputError:
                left_out[f"cannot be read, in {path.name}"] += 1
                continue
            if fold(tree.question) in tested:
                left_out["test questions"] += 1
            else:
                wordings.append(Wording(tree, path.name, number))
    return wordings, left_out


def public_questions(plan_path: Path) -> dict[str, str]:
    """The questions of the plan's public sets by their keys, as they are and with tidy spaces."""
    texts: list[str] = []
    for source in read_plan(plan_path).questions:
        name, _, member = source.partition("#")
        path = plan_path.parent / name
        texts += _archived_questions(path, member) if member else _questions(path)
    forms = (form for text in texts for form in (text, text.strip(), " ".join(text.split())))
    return {key_of(form): form for form in forms}


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """Without the blank lines and the comments."""
    lines = enumerate((line.strip() for line in read_text(path).split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def _files(folder: Path, patterns: Iterable[str]) -> list[Path]:
    names = (
        name for pattern in patterns for name in glob(pattern, root_dir=folder, recursive=True)
    )
    return sorted({(folder / name).resolve() for name in names})


def _questions(path: Path) -> Iterator[str]:
    for record in read_records(path):
        row = record.value
        paraphrases = field(row, "paraphrases", "paraphrased_question") or []
        if not isinstance(paraphrases, list):
            paraphrases = [paraphrases]
        for text in (question_of(row), field(row, "question"), *paraphrases):
            if isinstance(text, str):
                yield text


def _archived_questions(path: Path, member: str) -> list[str]:
    try:
        with tarfile.open(path) as archive, TemporaryDirectory() as folder:
            if (file := archive.extractfile(member)) is None:
                raise InputError(f"{member} in {path} is not a file.")
            copy = Path(folder, Path(member).name)
            copy.write_bytes(file.read())
            return list(_questions(copy))
    except (OSError, KeyError, tarfile.TarError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from None
