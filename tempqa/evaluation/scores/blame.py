"""The first stage that went wrong on a lost question."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.questions.records import field
from tempqa.evaluation.running.runs import Prediction
from tempqa.evaluation.scores.lambdas import time_skeleton
from tempqa.evaluation.scores.matching import DateRule
from tempqa.evaluation.scores.parts import parsed, parts_of
from tempqa.kb.wikidata.vocabulary import CORE_TERMS, WD, WDT
from tempqa.link.failures import NO_SUCH_NAME

KB_LACKS_IT = "the KB lacks it"
#: All that a lost question can be put down to.
BLAMED = (
    *("lambda", "entities", "relations", "kb-lambda", "sparql", "confidence"),
    *("retrieval", "ranking", "declining", KB_LACKS_IT, "error", "missing", "unknown"),
)

#: A query can do without naming these, so to lack one is no fault in itself.
_OPTIONAL = {CORE_TERMS.instance_of, CORE_TERMS.start, CORE_TERMS.end, CORE_TERMS.moment}


class Blame(NamedTuple):
    stage: str
    why: str


def blame(example: Example, own: Prediction, ceiling: Prediction | None, rule: DateRule) -> Blame:
    """`ceiling` is what the gold query gave on the same KB, if that is known."""
    message = own.message or ""
    if own.has_failed:
        return Blame(own.status, message or "The run has no row for it.")
    if example.paragraphs is not None:
        return _of_documents(example.paragraphs, own)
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
    if (own.provenance or {}).get("schema") == "documents":
        return Blame("unknown", f"The data set names no gold paragraphs. {message}".strip())
    if not own.steps and own.provenance:
        return Blame("lambda", message)
    if differing := _by_steps(example, own):
        return differing
    if own.provenance and "kb-lambda" not in own.steps and "sparql" not in own.steps:
        is_unnamed = "entities" not in own.steps or message.startswith(NO_SUCH_NAME)
        return Blame("entities" if is_unnamed else "relations", message)
    return Blame(
        "unknown", f"There are no {'gold ' if own.steps else ''}steps to compare. {message}".strip()
    )


def _candidates(own: Prediction) -> list[str]:
    """The gloss of each, best first. It begins with its paragraph's FILE#N."""
    listed = field(field(own.row, "steps"), "candidates")
    return [str(field(one, "gloss")) for one in listed] if isinstance(listed, list) else []


def is_among(gloss: str, paragraphs: Iterable[str]) -> bool:
    return any(re.match(rf"{re.escape(one)}(?![0-9])", gloss) for one in paragraphs)


def _of_documents(gold: tuple[str, ...], own: Prediction) -> Blame:
    if not gold:
        return Blame("declining", "It is unanswerable, and was answered.")
    if own.best_guesses and own.best_guesses[0].value in gold:
        return Blame("declining", "The right paragraph was withheld.")
    shown = _candidates(own) or [guess.value for guess in own.best_guesses]
    if place := next((at for at, gloss in enumerate(shown, 1) if is_among(gloss, gold)), None):
        if place == 1 and not own.best_guesses:
            return Blame("declining", own.message or "The right paragraph was not given.")
        where = f"The right paragraph is candidate {place} of {len(shown)}"
        return Blame("ranking", where + (", but was passed over" if place == 1 else "") + ".")
    if not own.provenance:
        return Blame("unknown", "The row lists no candidates.")
    if not shown:
        return Blame("retrieval", own.message or "No paragraph was found.")
    return Blame("retrieval", f"No gold paragraph is among the candidates shown ({len(shown)}).")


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
    optional = _OPTIONAL | ({CORE_TERMS.birth} if is_aged else set())
    if missed := set(gold.relations or ()) - optional - set(found.relations or ()):
        return Blame("relations", f"It lacks {_short(missed)}.")
    triples = {t for t in gold.triples or () if t[1] not in optional} - (found.triples or set())
    if triples:
        return Blame("kb-lambda", f"It lacks the triple {_short(min(triples), ordered=True)}.")
    if not gold.relations:  # any of the later stages may be at fault
        return None
    return Blame("sparql", own.message or "The links are right, and the query gives other answers.")


def _short(iris: Iterable[str], *, ordered: bool = False) -> str:
    names = (iri.replace(WDT, "wdt:").replace(WD, "wd:") for iri in iris)
    return " ".join(names if ordered else sorted(names))
