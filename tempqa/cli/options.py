"""The options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from tempqa.api.setup import Setup
from tempqa.read.tables.sources import TableOptions

KB = Annotated[
    str | None,
    typer.Option(
        "--kb",
        metavar="KB",
        help="sample, sample-freebase, wikidata, a store, an RDF file, a table (CSV, TSV or "
        "XLSX), a folder of documents or an endpoint's URL. Default: $TEMPQA_KB, or sample.",
    ),
]
Docs = Annotated[
    str | None,
    typer.Option(
        metavar="DIR", help="Documents, or a store of them, to date anchors that the KB cannot."
    ),
]
AsOf = Annotated[
    str | None,
    typer.Option(metavar="DATE", help='The day that is "now". Default: the pipeline\'s.'),
]
PipelineName = Annotated[
    str | None,
    typer.Option(
        "--pipeline",
        metavar="NAME_OR_FILE",
        help="default, tempqa-wd, timequestions, complex-cronquestions, multitq or a TOML file.",
    ),
]
Schema = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_FILE",
        help="The KB's layout, if not to be detected: wikidata, freebase, plain, table, "
        "events, documents or a TOML mapping.",
    ),
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="Which sheet of a workbook.")]
Dates = Annotated[
    str | None,
    typer.Option(
        metavar="day-first|month-first", help="How to read 4/3/1797, if a table cannot tell."
    ),
]
DecimalMark = Annotated[
    str | None,
    typer.Option(metavar="point|comma", help="How to read 1,250, if a table cannot tell."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="That of the KB's text files, if it is not to be detected."),
]
Force = Annotated[
    bool, typer.Option("--force", help="Also replace what this command did not write.")
]
Explain = Annotated[
    bool, typer.Option("--explain", help="Show every stage, the rivals and the timeline.")
]
Entities = Annotated[
    list[str] | None,
    typer.Option("--entity", metavar="WORDS=ID", help="Take these words for this entity, or name."),
]
Relations = Annotated[
    list[str] | None,
    typer.Option("--relation", metavar="WORDS=ID", help="Likewise, for a relation."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WeightsFile = Annotated[
    str | None,
    typer.Option("--weights", metavar="FILE", help="From `tempqa train`. Default: the pipeline's."),
]
Jobs = Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Processes to use.")]
Resume = Annotated[bool, typer.Option("--resume", help="Keep the rows in --out; retry errors.")]
Given = Annotated[
    list[str] | None,
    typer.Option(metavar="STAGE=FILE", help="Feed in another system's output, by question id."),
]
Ids = Annotated[
    str | None,
    typer.Option("--ids", metavar="IDS", help="Only these: 1,5,9, a file, or FILE.json#key/key."),
]
IdMap = Annotated[
    Path | None,
    typer.Option("--map", metavar="FILE", help="Rows of identifiers that are one thing."),
]
Exact = Annotated[bool, typer.Option("--exact", help="Match exact strings, as GERBIL does.")]
Qald = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Also write gold and predictions there, as QALD JSON."),
]
CrossValidate = Annotated[
    bool,
    typer.Option("--cross-validate", help="Answer each question by weights that never saw it."),
]
Dataset = Annotated[
    str,
    typer.Argument(
        metavar="DATASET",
        help="A benchmark's own file, QALD JSON or JSON Lines; or tempqa-wd-dev or "
        "tempqa-wd-test, to download it.",
    ),
]
Lost = Annotated[bool, typer.Option("--lost", help="List every lost question, with its stage.")]
LostAt = Annotated[
    str | None,
    typer.Option(metavar="STAGE", help="List, and write to --csv, only what this stage lost."),
]
Temporal = Annotated[bool, typer.Option("--temporal", help="Keep only the questions about time.")]
Csv = Annotated[
    Path | None,
    typer.Option("--csv", metavar="FILE", help="Write a row for each question, as CSV."),
]
Llm = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="An OpenAI-compatible API, whose model reads what tempqa cannot. Its key is "
        "$TEMPQA_LLM_KEY.",
    ),
]
LlmModel = Annotated[str | None, typer.Option(metavar="NAME", help="Which of that API's models.")]
LlmAlways = Annotated[
    bool | None, typer.Option("--llm-always", help="Have that model read every question.")
]
KBs = Annotated[
    list[str] | None,
    typer.Option("--kb", metavar="[NAME=]KB", help="Once for each. The first is the default."),
]
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="0.0.0.0 opens it to the network, with no login.")
]

#: The options that make up a `Setup`, by the names of its fields and of its table's.
_OF_A_SETUP = {
    **{"kb": KB, "docs": Docs, "as_of": AsOf, "pipeline": PipelineName, "schema": Schema},
    **{"weights": WeightsFile, "llm": Llm, "llm_model": LlmModel, "llm_always": LlmAlways},
    **{"sheet": Sheet, "dates": Dates, "decimal": DecimalMark, "encoding": Encoding},
}
FILES = tuple(one.name for one in fields(TableOptions) if one.name in _OF_A_SETUP)
ANSWERING = ("docs", "as_of", "pipeline", "weights", "llm", "llm_model", "llm_always", *FILES)
_Command = Callable[..., None]


def with_setup(*names: str) -> Callable[[_Command], _Command]:
    """Gives a command these options, which reach it together as its first argument."""

    def decorated(command: _Command) -> _Command:
        @wraps(command)
        def with_options(**given: Any) -> None:
            own = {name: given.pop(name) for name in names}
            table = TableOptions(**{name: own.pop(name) for name in FILES if name in own})
            command(Setup(**own, table=table), **given)

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = list(inspect.signature(command).parameters.values())[1:] + [
            inspect.Parameter(name, keyword, default=None, annotation=_OF_A_SETUP[name])
            for name in names
        ]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {one.name: one.annotation for one in parameters}
        return with_options

    return decorated
