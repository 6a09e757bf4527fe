"""The metrics of the steps: entities, relations, triples and both λs."""

from collections.abc import Callable, Sequence
from typing import Any

from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.running.runs import Prediction
from tempqa.evaluation.scores.lambdas import are_equivalent
from tempqa.evaluation.scores.matching import Overlap
from tempqa.evaluation.scores.metrics import gerbil_macro
from tempqa.evaluation.scores.normal_form import normal_form
from tempqa.evaluation.scores.parts import Parts, parsed, parts_of, sparql_triples


def step_metrics(pairs: Sequence[tuple[Example, Prediction]]) -> dict[str, dict[str, Any]]:
    """Each is over the questions that have gold for it, and is left out if none has."""
    if not any(prediction.steps for _, prediction in pairs):
        return {}
    found: dict[str, dict[str, Any]] = {}
    parts = [(parts_of(e.steps), parts_of(p.steps)) for e, p in pairs if e.steps]
    for place, name in enumerate(Parts._fields):
        sets = [(wanted, own[place] or ()) for gold, own in parts if (wanted := gold[place])]
        if marks := [_overlap(wanted, own) for wanted, own in sets]:
            found[name] = {"questions": len(marks), **gerbil_macro(marks)._asdict()}
    for stage in ("lambda", "kb-lambda"):
        both = [(parsed(e.steps.get(stage)), parsed(p.steps.get(stage))) for e, p in pairs]
        both = [(gold and normal_form(gold), own and normal_form(own)) for gold, own in both]
        if same := [bool(own and are_equivalent(gold, own)) for gold, own in both if gold]:
            found[stage] = {"questions": len(same), "match": sum(same) / len(same)}
    return found


def malformed_gold(examples: Sequence[Example]) -> dict[str, list[str]]:
    """For each stage, the ids of the questions whose gold cannot be read."""
    readers: dict[str, Callable[[Any], Any]] = {
        "lambda": parsed,
        "kb-lambda": parsed,
        "sparql": sparql_triples,
    }
    found = {
        stage: [e.id for e in examples if stage in e.steps and read(str(e.steps[stage])) is None]
        for stage, read in readers.items()
    }
    return {stage: ids for stage, ids in found.items() if ids}


def _overlap(wanted: frozenset[Any], own: Any) -> Overlap:
    shared = len(wanted.intersection(own))
    return Overlap(len(own), shared, len(wanted), shared)
