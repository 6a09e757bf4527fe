"""The pipeline for each question of a batch: on the batch's KB, or on the question's own table."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from tempqa.api.asking import Pipeline
from tempqa.common.errors import InputError, KBError
from tempqa.read.tables.sources import SUFFIXES, Grid, is_table_file

#: With no argument it opens the batch's KB, and with one, that table.
Opener = Callable[..., Pipeline]

_TABLES_KEPT = 8
_STAND_IN = Grid("no table", (("name", "number"), ("one", "1")))


class Pipelines:
    def __init__(self, open_pipeline: Opener, *, needs_kb: bool) -> None:
        self._open, self._needs_kb = open_pipeline, needs_kb
        self._opened = lru_cache(_TABLES_KEPT)(self._open_table)

    @cached_property
    def common(self) -> Pipeline:
        """If every question has a table, this only checks the options and tells the provenance."""
        return self._open() if self._needs_kb else self._open(_STAND_IN)

    def of(self, table: Path | Grid | None) -> Pipeline:
        opened = self._opened(table) if table else self.common
        if isinstance(opened, str):
            raise InputError(opened)
        return opened

    def _open_table(self, table: Path | Grid) -> Pipeline | str:
        """Or why it cannot be opened, so that its next question does not try again."""
        if isinstance(table, Path) and not is_table_file(table):
            return f"{table} is not a table: its name must end in one of {', '.join(SUFFIXES)}."
        try:
            return self._open(table)
        except (InputError, KBError) as error:
            return str(error)
