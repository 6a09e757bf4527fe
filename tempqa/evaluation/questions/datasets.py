"""A file of questions with their gold, or the part of it that a list of ids selects."""

import json
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.common.files import read_text
from tempqa.evaluation.questions.downloads import NAMED, fetch
from tempqa.evaluation.questions.formats import (
    Example,
    Format,
    example_of,
    has_only_a_query,
    paragraphs_of,
    read_answered,
    table_of,
)
from tempqa.evaluation.questions.spellings import iso_day

_NEUTRAL = ("amr", "lambda")


@dataclass(frozen=True)
class Dataset:
    name: str
    path: Path
    format: Format
    examples: tuple[Example, ...]
    #: Which of its answers are the gold.
    gold: str = "answers"

    @property
    def has_freebase_gold(self) -> bool:
        return any(example.freebase_answers is not None for example in self.examples)

    @property
    def has_tables(self) -> bool:
        return any(example.table for example in self.examples)

    @property
    def has_paragraphs(self) -> bool:
        """Whether its questions are on documents. Either all are, or none is."""
        return any(example.paragraphs is not None for example in self.examples)

    def for_kb(self, setup: Setup) -> "Dataset":
        schema = getattr(setup.open_kb(), "schema", None) if self.has_freebase_gold else None
        return self.for_schema(schema.name) if schema else self

    def for_schema(self, schema: str) -> "Dataset":
        """On Freebase, with Freebase's answers, and only those steps that name no KB's terms."""
        if schema != "freebase" or not self.has_freebase_gold:
            return self
        examples = (
            replace(
                example,
                answers=example.freebase_answers or (),
                steps={stage: example.steps[stage] for stage in _NEUTRAL if stage in example.steps},
            )
            for example in self.examples
        )
        return replace(self, examples=tuple(examples), gold="Freebase answers")


def load_dataset(
    source: str | Path,
    ids: str | None = None,
    warn: Callable[[str], None] = lambda _: None,
    setup: Setup | None = None,
    *,
    only_temporal: bool = False,
) -> Dataset:
    """`source` is a path, or the name of a set that can be downloaded.

    The KB of `setup` gives the answers to the questions that have only a gold query.
    """
    path = dataset_path(source, warn)
    layout, rows = read_answered(path)
    if not rows:
        raise InputError(f"{path} has no questions.")
    examples = []
    for id_, row, answers in rows:
        table = table_of(row, path.parent)
        # A table's cell and a paragraph's span are gold as they are written: their words count.
        is_quoted = table or paragraphs_of(id_, row) is not None
        gold = answers if is_quoted else [iso_day(answer, warn) for answer in answers]
        examples.append(example_of(id_, row, gold, table))
    wanted = chosen_ids(path, [example.id for example in examples], ids)
    examples = [e for e in examples if e.id in wanted and (e.is_temporal or not only_temporal)]
    if not examples:
        raise InputError(f"None of those questions of {path} is about time.")
    dataset = Dataset(str(source), path, layout, tuple(examples))
    unanswered = {id_ for id_, row, _ in rows if has_only_a_query(row)}
    if lacking := {example.id for example in examples} & unanswered:
        if setup is None or (setup.kb is None and not os.environ.get("TEMPQA_KB")):
            raise InputError(
                f"{path} has gold queries and no answers. `eval`, `score` and `diff` get those "
                "from the KB that --kb names."
            )
        from tempqa.evaluation.questions.gold_queries import (
            answered_by_queries,  # a KB is slow to import
        )

        if not (answered := tuple(answered_by_queries(examples, lacking, setup, warn))):
            raise InputError(f"No gold query of {path} runs on this KB.")
        dataset = replace(dataset, examples=answered, gold="what the gold queries give on the KB")
    if not dataset.has_paragraphs:
        return dataset
    for odd in (e for e in dataset.examples if e.paragraphs is None or e.table):
        fault = 'a "table"' if odd.table else 'no "paragraphs". Give [] if it is unanswerable'
        raise InputError(f"{path} has questions on documents, but the id {odd.id!r} has {fault}.")
    return replace(dataset, gold="paragraphs")


def dataset_path(source: str | Path, warn: Callable[[str], None]) -> Path:
    path = Path(source)
    if str(source) in NAMED and not os.path.isfile(path):
        path = fetch(str(source), warn)
    elif not os.path.exists(path):
        raise InputError(f"There is no data set {source}. Name a file, or: {', '.join(NAMED)}.")
    return path


def chosen_ids(path: Path, known: list[str], ids: str | None) -> set[str]:
    """Those of a file's ids that --ids selects. "7" selects "7#2" too."""
    wanted = set(known if ids is None else read_ids(ids, set(known)))
    if unknown := sorted(wanted.difference(known)):
        raise InputError(
            f"{path} lacks {len(unknown)} of the ids asked for, such as {unknown[0][:40]!r}."
        )
    return {id_ for id_ in known if wanted & {id_, re.sub(r"#[0-9]+$", "", id_)}}


def read_ids(source: str, known: Collection[str] = ()) -> list[str]:
    """From "1,5,9", from a file of ids, or from a list within a JSON file: FILE#key/key.

    An id may have a # or a comma itself, so one of the `known` is never taken apart.
    """
    if not os.path.isfile(source):
        for ids in ([source], [part.strip() for part in source.split(",")]):
            if all(id_ in known for id_ in ids):
                return ids
    name, _, keys = (source, "", "") if os.path.isfile(source) else source.partition("#")
    is_file = os.path.isfile(name)
    is_id = any(id_.startswith(f"{name}#") for id_ in known)
    if not is_file and not is_id and (keys or re.search(r"\.(?:txt|jsonl?|csv)$", name)):
        raise InputError(f"There is no file of ids {name}.")
    text = read_text(Path(name)).strip() if is_file else source
    lines = [line.strip() for line in text.splitlines()]
    whole = [line for line in lines if line in known or (line and not line.startswith("#"))]
    if whole and all(line in known for line in whole):
        return whole
    ids = _listed(name, text, keys) if text.startswith(("[", "{")) else _cells(text)
    if not ids:
        raise InputError(f"{source!r} lists no ids.")
    return ids


def _cells(text: str) -> list[str]:
    """The column under the heading "id", if there is one; or else every cell."""
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    rows = [[cell.strip().strip("\"'") for cell in re.split(r"[\t,;]", line)] for line in lines]
    for at, row in enumerate(rows):
        if columns := [i for i, cell in enumerate(row) if cell.lower() in ("id", "ids")]:
            rows = [below[columns[0] :][:1] for below in rows[at + 1 :]]
            break
    return [cell for row in rows for cell in row if cell]


def _listed(name: str, text: str, keys: str) -> list[str]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON: {error}.") from None
    for key in filter(None, keys.split("/")):
        if not isinstance(found, dict) or key not in found:
            raise InputError(f"{name} has no key {key!r}.")
        found = found[key]
    if not isinstance(found, list):
        known = ", ".join(list(found)[:10]) if isinstance(found, dict) else "none"
        raise InputError(f"Name a list within {name}, as FILE#key/key. The keys there: {known}.")
    return list(map(str, found))
