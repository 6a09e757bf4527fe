"""The first stage that went wrong on a lost question."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tempqa.evaluate.formats import Example
from tempqa.evaluate.lambdas import time_skeleton
from tempqa.evaluate.matching import DateRule
from tempqa.evaluate.parts import parsed, parts_of
from tempqa.evaluate.runs import Prediction
from tempqa.kb.wikidata.vocabulary import LANDMARKS, WD, WDT
from tempqa.link.failures import NO_SUCH_NAME

KB_LACKS_IT = "the KB lacks it"

#: A query can do without naming these, so to lack one is no fault in itself.
_OPTIONAL = {LANDMARKS.instance_of, LANDMARKS.start, LANDMARKS.end, LANDMARKS.moment}


class Blame(NamedTuple):
    stage: str
    why: str


def blame(example: Example, own: Prediction, ceiling: Prediction | None, rule: DateRule) -> Blame:
    """`ceiling` is what the gold query gave on the same KB, if that is known."""
    message = own.message or ""
    if own.status in ("missing", "error"):
        return Blame(own.status, message or "The run has no row for it.")
    if own.withheld and example.overlap(own.withheld, rule).is_exact:
        return Blame("confidence", "The right answer was withheld.")
    if ceiling and ceiling.status != "error":
        reach = example.overlap(ceiling.answers, rule)
        if not reach.is_exact:
            found = f"{reach.found_answers} of the {reach.answers} answers"
            others = reach.guesses - reach.right_guesses
            return Blame(
                KB_LACKS_IT, f"The gold query fails here too: {found}, and {others} wrong."
            )
    if not own.steps and own.provenance:
        return Blame("lambda", message)
    if differing := _by_steps(example, own):
        return differing
    if own.provenance and "kb-lambda" not in own.steps and "sparql" not in own.steps:
        is_unnamed = "entities" not in own.steps or message.startswith(NO_SUCH_NAME)
        return Blame("entities" if is_unnamed else "relations", message)
    return Blame(
        "unknown", f"There are no {'gold ' * bool(own.steps)}steps to compare. {message}".strip()
    )


def _by_steps(example: Example, own: Prediction) -> Blame | None:
    lambdas = [parsed(steps.get("lambda")) for steps in (example.steps, own.steps)]
    if (
        lambdas[0]
        and lambdas[1]
        and (lost := time_skeleton(lambdas[0]) - time_skeleton(lambdas[1]))
    ):
        return Blame("lambda", f"It lacks {', '.join(sorted(lost))}.")
    gold, found = parts_of(example.steps), parts_of(own.steps)
    if not own.steps or not (gold.entities or gold.relations):
        return None
    classes = {value for _, relation, value in gold.triples or () if relation in _OPTIONAL}
    if missed := set(gold.entities or ()) - classes - set(found.entities or ()):
        return Blame("entities", f"It lacks {_short(missed)}.")
    # An age and a stage of life read the date of birth without naming it.
    is_aged = re.search(r"\b(?:old|teenager|child|aged)\(", str(own.steps.get("kb-lambda")))
    optional = _OPTIONAL | ({LANDMARKS.birth} if is_aged else set())
    if missed := set(gold.relations or ()) - optional - set(found.relations or ()):
        return Blame("relations", f"It lacks {_short(missed)}.")
    triples = {t for t in gold.triples or () if t[1] not in optional} - (found.triples or set())
    if triples:
        return Blame("kb-lambda", f"It lacks the triple {_short(min(triples), ordered=True)}.")
    return Blame("sparql", own.message or "The links are right, and the query gives other answers.")


def _short(iris: Iterable[str], *, ordered: bool = False) -> str:
    names = (iri.replace(WDT, "wdt:").replace(WD, "wd:") for iri in iris)
    return " ".join(names if ordered else sorted(names))
