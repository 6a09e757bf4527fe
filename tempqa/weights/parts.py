"""A file of weights has a part for facts, tables or documents. For the rest, the shipped serve."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from tempqa.errors import InputError
from tempqa.files import read_text
from tempqa.weights.folds import fingerprint

FORMAT = 1
#: Of a file that has the decision, for `parser = "learned"`.
DECISION_FORMAT = 2
SHIPPED = {key: Path(__file__).parent / f"{key}.json" for key in ("facts", "tables", "passages")}

M = TypeVar("M")


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    """Whatever goes wrong in taking its JSON apart is the file's fault."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged, or is not a file that `tempqa train` wrote: {error!r:.200}. "
            "Train again, or use the shipped weights."
        ) from None


def has_a_decision(table: Mapping[str, Any]) -> bool:
    is_known = table.get("format", DECISION_FORMAT) == DECISION_FORMAT
    return is_known and "none" in table.get("model", ())


def is_weights_file(path: Path) -> bool:
    with suppress(InputError, ValueError, RecursionError, AttributeError, TypeError):
        if has_a_decision(table := json.loads(read_text(path, "utf-8"))):
            return True
        keys = table.keys()
        parts = ({"model", "wordings"}, {"tables"}, {"passages"})
        return "format" in keys and any(part <= keys for part in parts)
    return False


class Part(ABC, Generic[M]):
    """Model 0 was trained on all the questions, and model n without those of fold n."""

    #: Its name in a file.
    KEY: ClassVar[str]

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """The shipped one, unless a file is named that has its own."""
        own = path and cls._read(path, path.stat().st_mtime_ns)
        return own or cls._shipped()

    @cached_property
    def folds(self) -> dict[str, int]:
        """Each question's, from 1, by its fingerprint."""
        return {mark: n for n, own in enumerate(self.table["folds"], 1) for mark in own.split()}

    def model(self, held_out: str | None = None) -> M:
        """With a question, one that has seen neither that nor its table or document."""
        return self._models[self.folds.get(fingerprint(held_out), 0) if held_out else 0]

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, self.KEY: self.table}

    @staticmethod
    def _listed(folds: Mapping[str, int], models: int) -> list[str]:
        return [" ".join(sorted(m for m in folds if folds[m] == n)) for n in range(1, models)]

    @abstractmethod
    def _read_models(self) -> list[M]: ...

    @cached_property
    def _models(self) -> list[M]:
        return self._read_models()

    @classmethod
    @cache
    def _shipped(cls) -> Self:
        return cls(json.loads(SHIPPED[cls.KEY].read_text(encoding="utf-8"))[cls.KEY])

    @classmethod
    @cache
    def _read(cls, path: Path, _version: int) -> Self | None:
        with faults_of(path):
            if not (table := json.loads(read_text(path)).get(cls.KEY)):
                return None
            part = cls(table)
            if len(part._models) != len(table["folds"]) + 1:
                raise ValueError("there is not one model for each fold")
            _ = part.folds  # so that a fault in them shows now
            return part
