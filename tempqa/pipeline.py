"""The stages, in order."""

import datetime
import os
import time
from collections.abc import Callable
from dataclasses import replace

from tempqa.answer import rank, validate
from tempqa.errors import InputError
from tempqa.kb.opening import KBSource, open_kb
from tempqa.link import Linker, Unlinked
from tempqa.logic import parse
from tempqa.reason import Reasoner
from tempqa.result import Result, Steps
from tempqa.settings import load_settings
from tempqa.understand import Reading, understand


class Pipeline:
    """Opens a KB once, and answers any number of questions from it, on any number of threads.

    `kb` is "sample", a store's folder or an RDF file. `pipeline` is the name of a shipped pipeline
    or a TOML file. Bad input raises InputError, and a KB that fails raises KBError.
    """

    def __init__(
        self,
        kb: KBSource = None,
        *,
        as_of: str | datetime.date | None = None,
        pipeline: str | os.PathLike[str] = "default",
        schema: str | None = None,
    ) -> None:
        self._settings = load_settings(pipeline, as_of)
        self._kb = open_kb(kb, schema)

    def ask(self, question: str) -> Result:
        """Answer a question in English."""
        return self._finished(lambda: self._ask(question))

    def execute(self, expression: str) -> Result:
        """Run a λ-expression. Its names and frames, if it has any, are linked first."""
        return self._finished(lambda: self._answer(expression, [Reading(parse(expression))]))

    def _ask(self, question: str) -> Result:
        readings = understand(question, self._kb.lexicon.whole_names)
        if not readings:
            return Result(question, "no_answer", message="The question was not understood.")
        try:
            return self._answer(question, readings)
        except InputError as fault:  # in a λ that the user did not write
            message = f"The question is of a kind that tempqa cannot compute. {fault}"
            return Result(
                question, "no_answer", message=message, steps=Steps(str(readings[0].expression))
            )

    def _answer(self, question: str, readings: list[Reading]) -> Result:
        kb, settings = self._kb, self._settings
        reasoner = Reasoner(kb, settings)
        try:
            candidates = Linker(kb, reasoner.members).link(readings)
        except Unlinked as gap:
            return Result(question, "no_answer", message=gap.message, steps=Steps(str(gap.neutral)))
        return validate(question, rank(candidates, reasoner, kb, settings), kb, settings)

    def _finished(self, work: Callable[[], Result]) -> Result:
        started = time.perf_counter()
        result = work()
        if result.status == "no_answer" and self._kb.caveat:
            result = replace(result, message=f"{result.message} {self._kb.caveat}")
        return replace(result, seconds=round(time.perf_counter() - started, 4))


def ask(
    question: str,
    kb: KBSource = None,
    *,
    as_of: str | datetime.date | None = None,
    pipeline: str | os.PathLike[str] = "default",
    schema: str | None = None,
) -> Result:
    """Answer one question. For many, open a `Pipeline` once."""
    return Pipeline(kb, as_of=as_of, pipeline=pipeline, schema=schema).ask(question)
