"""Why a KB lacks another's answer, where one of the two is a collection of documents."""

from textwrap import shorten

from tempqa.common.text import content, fold
from tempqa.compare.causes import Cause, Fields
from tempqa.evaluation.scores.blame import is_among

DECLINED, RANKED, UNRETRIEVED, OTHERWISE = (
    "declined",
    "ranked lower",
    "not retrieved",
    "answered otherwise",
)


def are_same(one: Fields, other: Fields) -> bool:
    """By what they say, wherever they stand. "Finch" is "Ada Finch", and "40" is not "40 or 50"."""
    shorter, longer = sorted((content(fold(own["label"])) for own in (one, other)), key=len)
    texts = [[fact["object"] for fact in own["evidence"][:1]] for own in (one, other)]
    is_of_one_text = one["kind"] == other["kind"] == "paragraph" and texts[0] == texts[1]
    is_a_name = all(own["label"].istitle() for own in (one, other))
    is_within = f" {' '.join(shorter)} " in f" {' '.join(longer)} "
    return shorter == longer or (
        is_within and (is_of_one_text or (is_a_name and longer[-1] == shorter[-1]))
    )


def cause_of(answer: Fields, name: str, row: Fields) -> Cause:
    """`row` is the result of the KB `name`, which lacks the answer."""
    if any(are_same(answer, own) for own in row["withheld"]):
        return Cause(DECLINED, f"{name} withheld it, at a confidence of {row['confidence']:.2f}.")
    given = ", ".join(map(named, row["answers"][:3]))
    instead = f"It gave {given}." if given else row["message"]
    if answer["kind"] != "paragraph" or row["provenance"]["schema"] != "documents":
        return Cause(OTHERWISE, f"{name} is another kind of KB. {instead}")
    for own in (own for own in row["answers"] if own["value"] == answer["value"]):
        return Cause(OTHERWISE, f'In {name}, {own["value"]} gives "{own["label"][:80]}".')
    for place, rival in enumerate(row["steps"]["candidates"], 1):
        if is_among(rival["gloss"], [answer["value"]]):
            return Cause(RANKED, f"{name} has it as candidate number {place}. {instead}")
    return Cause(UNRETRIEVED, f"It is not among the candidates of {name}. {instead}")


def named(answer: Fields) -> str:
    if answer["kind"] != "paragraph":
        return str(answer["label"])
    return f"{shorten(answer['label'], 60, placeholder='…')} ({answer['value']})"
