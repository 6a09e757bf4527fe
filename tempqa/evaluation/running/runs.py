"""A file of predictions: what `tempqa run` wrote, or another system's answers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tempqa.evaluation.questions.formats import paragraphs_of, read_answered, steps_of, text_of
from tempqa.evaluation.questions.records import field
from tempqa.evaluation.questions.spellings import iso_day
from tempqa.evaluation.scores.matching import Guess


class Prediction(NamedTuple):
    answers: tuple[Guess, ...] = ()
    withheld: tuple[Guess, ...] = ()
    status: str = "missing"
    message: str | None = None
    #: The value of each stage, under the names that `--given` has for them.
    steps: Mapping[str, Any] = {}
    provenance: Mapping[str, Any] | None = None
    #: As it was written, if tempqa wrote it.
    row: Mapping[str, Any] | None = None

    @property
    def best_guesses(self) -> tuple[Guess, ...]:
        """Its answers, had it never declined."""
        return self.answers or self.withheld

    @property
    def has_failed(self) -> bool:
        """To fail is not to say that there is no answer."""
        return self.status in ("error", "missing")


Run = Mapping[str, Prediction]


def read_run(path: Path, warn: Callable[[str], None] = lambda _: None) -> dict[str, Prediction]:
    layout, rows = read_answered(path)
    is_plain = layout.name == "JSON Lines"
    run = {}
    for id_, row, values in rows:
        answers = (
            _guesses(field(row, "answers", "answer")) if is_plain else tuple(map(Guess, values))
        )
        if (paragraphs := paragraphs_of(id_, row)) is not None:  # laid out as the gold is
            answers = tuple(Guess(one, "".join(values[:1]), "paragraph") for one in paragraphs)
        provenance = field(row, "provenance")
        run[id_] = Prediction(
            tuple(_with_iso_day(guess, warn) for guess in answers),
            _guesses(field(row, "withheld")),
            str(field(row, "status") or ("answered" if answers else "no_answer")),
            field(row, "message"),
            steps_of(field(row, "steps") or row),
            *((provenance, row) if _is_ours(provenance) else (None, None)),
        )
    return run


def _with_iso_day(guess: Guess, warn: Callable[[str], None]) -> Guess:
    """A day that is respelled keeps its words as its label."""
    day = iso_day(guess.value, warn)
    return guess if day == guess.value else Guess(day, guess.label or guess.value, guess.kind)


def _is_ours(provenance: Any) -> bool:
    if not isinstance(provenance, dict):
        return False
    values = (one for v in provenance.values() for one in (v if isinstance(v, list) else [v]))
    return all(isinstance(value, str | bool) for value in values)


def _guesses(answers: Any) -> tuple[Guess, ...]:
    return tuple(
        Guess(text_of(one), str(field(one, "label") or ""), str(field(one, "kind") or ""))
        for one in (answers if isinstance(answers, list) else ())
    )


def schema_of(run: Run) -> str:
    """Of the KB that a run of tempqa was made on."""
    return next((str(own.provenance.get("schema")) for own in run.values() if own.provenance), "")
