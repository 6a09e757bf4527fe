"""The options that choose a KB and a pipeline. Its imports are late, since `--help` needs it."""

import datetime
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tempqa.common.copying import replace
from tempqa.read.tables.sources import Grid, TableOptions
from tempqa.settings import Settings, load_settings, with_llm

if TYPE_CHECKING:
    from tempqa.api.asking import Pipeline
    from tempqa.api.opening import Documents, Source
    from tempqa.kb.knowledge_base import KnowledgeBase
    from tempqa.kb.schemas import SchemaChoice
    from tempqa.passages.collection import Collection
    from tempqa.understand.supplied import Stage


@dataclass(frozen=True)
class Setup:
    """None is a default, or a data set's choice."""

    kb: "Source" = None
    as_of: str | datetime.date | None = None
    pipeline: str | os.PathLike[str] | Settings | None = None
    schema: "SchemaChoice" = None
    weights: str | os.PathLike[str] | None = None
    cross_validate: bool = False
    #: The data set's own pipeline. A file changes only the settings that it has.
    base: str = "default"
    table: TableOptions = field(default_factory=TableOptions)
    docs: "Documents | None" = None
    llm: str | None = None
    llm_model: str | None = None
    llm_always: bool | None = None
    stages: "Mapping[str, Stage] | None" = None

    @property
    def files(self) -> list[Path]:
        """Those that it may name."""
        named = (self.kb, self.pipeline, self.schema, self.weights, self.docs)
        return [Path(one) for one in named if one and isinstance(one, str | os.PathLike)]

    def settings(self) -> Settings:
        settings = load_settings(self.pipeline or self.base, self.as_of, self.weights, self.base)
        settings = with_llm(settings, self.llm, self.llm_model, self.llm_always)
        return replace(settings, cross_validate=settings.cross_validate or self.cross_validate)

    def overrides_dates(self) -> bool:
        """Whether the user has chosen an as-of date, in place of the data set's."""
        return bool(self.as_of) or self.settings().as_of != load_settings(self.base).as_of

    def open(self, table: Path | Grid | None = None) -> "Pipeline":
        """On the KB, or else on a question's own table."""
        from tempqa.api.asking import Pipeline

        return Pipeline(
            table or self.kb,
            pipeline=self.settings(),
            schema=None if table else self.schema,
            table=self.table,
            docs=self.documents,
            stages=self.stages,
        )

    def open_kb(self) -> "KnowledgeBase | Collection":
        from tempqa.api.opening import open_source

        return open_source(self.kb, self.schema, self.table)

    @cached_property
    def documents(self) -> "Collection | None":
        """Opened once, however many tables or KBs they stand behind."""
        from tempqa.api.opening import open_documents

        return None if self.docs is None else open_documents(self.docs, self.table)

    def __getstate__(self) -> dict[str, Any]:
        """Another process opens the documents for itself."""
        return {name: value for name, value in vars(self).items() if name != "documents"}
