"""Why a KB lacks another's answer, where one of the two is a collection of documents."""

from tempqa.compare.causes import Cause, Fields
from tempqa.evaluate.blame import is_among
from tempqa.text import fold

DECLINED, RANKED, UNRETRIEVED, OTHERWISE = (
    "declined",
    "ranked lower",
    "not retrieved",
    "answered otherwise",
)


def are_same(one: Fields, other: Fields) -> bool:
    """Two paragraphs go by their places. Beside another kind of answer, one goes by its span."""
    if one["kind"] == other["kind"] == "paragraph":
        return bool(one["value"] == other["value"])
    return fold(one["label"]) == fold(other["label"])


def cause_of(answer: Fields, name: str, row: Fields) -> Cause:
    """`row` is the result of the KB `name`, which lacks the answer."""
    if any(are_same(answer, own) for own in row["withheld"]):
        return Cause(DECLINED, f"{name} withheld it, at a confidence of {row['confidence']:.2f}.")
    given = ", ".join(map(named, row["answers"][:3]))
    instead = f"It gave {given}." if given else row["message"]
    if answer["kind"] != "paragraph" or row["provenance"]["schema"] != "documents":
        return Cause(OTHERWISE, f"{name} is another kind of KB. {instead}")
    for place, rival in enumerate(row["steps"]["candidates"], 1):
        if is_among(rival["gloss"], [answer["value"]]):
            return Cause(RANKED, f"{name} has it as candidate number {place}. {instead}")
    return Cause(UNRETRIEVED, f"It is not among the candidates of {name}. {instead}")


def named(answer: Fields) -> str:
    return str(answer["value" if answer["kind"] == "paragraph" else "label"])
