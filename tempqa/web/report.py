"""`tempqa eval --report`: a run and its scores as one HTML file that needs no other."""

import base64
import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from markupsafe import Markup

from tempqa.common.files import write_bytes
from tempqa.evaluation.questions.datasets import Dataset
from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.running.runs import Prediction, Run
from tempqa.evaluation.scores.blame import is_among
from tempqa.evaluation.scores.calibration import Guessed, bands, risk_coverage
from tempqa.evaluation.scores.documents import OUTCOMES
from tempqa.evaluation.scores.matching import DateRule, spelled
from tempqa.evaluation.scores.scoring import Report, rule_of
from tempqa.evaluation.scores.tables import CONTEXT_NAMES
from tempqa.result.drawing.plots import calibration_svg, risk_coverage_svg
from tempqa.understand.supplied import link_fields
from tempqa.web.views import render, scripts, stylesheet


def is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return " · tempqa report</title>".encode() in file.read(4_000)
    return False


def write_report(path: Path, dataset: Dataset, run: Run, report: Report, *, exact: bool) -> None:
    rule, lost = rule_of(dataset, exact), {one["id"]: one for one in report["lost"]}
    pairs = [(example, run.get(example.id, Prediction())) for example in dataset.examples]
    guesses = [
        Guessed(own.row["confidence"], example.overlap(own.best_guesses, rule).rank == 1)
        for example, own in pairs
        if example.gold and own.row and own.best_guesses and own.row["confidence"] is not None
    ]
    calibration, curve = bands(guesses), risk_coverage(guesses, report["questions"])
    share = report["answered"] / max(1, report["questions"])
    as_run = (share, max(0.0, 1 - report["hits_at_1"] / share)) if share else None
    css, script = stylesheet(), scripts()
    allowed = f"style-src {_hash(css)}; script-src {_hash(script)}"
    html = render(
        "report.html",
        name=Path(dataset.name).name,
        report=report,
        context_names=CONTEXT_NAMES,
        outcomes=OUTCOMES,
        is_among=is_among,
        questions=[_entry(example, own, lost.get(example.id), rule) for example, own in pairs],
        bands=calibration,
        calibration=Markup(calibration_svg([(b.mean, b.right, b.answers) for b in calibration])),
        risk_coverage=Markup(risk_coverage_svg(curve, as_run)),
        css=Markup(css),
        script=Markup(script),
        policy=f"default-src 'none'; img-src data:; {allowed}",
    )
    write_bytes(path, html)


def _entry(example: Example, own: Prediction, loss: Report | None, rule: DateRule) -> Report:
    mark = example.overlap(own.answers, rule)
    outcome = "right" if mark.is_exact else "partly right" if mark.rank else "wrong"
    outcome = outcome if own.answers else own.status.replace("_", " ")
    if example.paragraphs is None and not example.answers:
        outcome = "wrongly answered" if own.answers else "no gold"
    elif example.paragraphs == () and not own.has_failed:
        outcome = "wrongly answered" if own.answers else "rightly unanswered"
    labels = {guess.value: guess.label for guess in own.best_guesses}
    return {
        "gold": example,
        "answers": [
            f"{label} ({answer})" if (label := labels.get(spelled(answer))) else answer
            for answer in example.answers
        ],
        "steps": {stage: _as_text(value) for stage, value in example.steps.items()},
        "row": own.row,
        "given": [guess.label or guess.value for guess in own.answers],
        "outcome": outcome,
        "loss": loss,
        "groups": [f"{name}: {one}" for name, values in example.groups.items() for one in values],
    }


def _as_text(value: Any) -> str:
    """The gold of a stage: a text, or a list of links."""
    if not isinstance(value, list):
        return str(value).strip()
    return "\n".join(" → ".join(map(str, filter(None, link_fields(one)))) for one in value)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
