"""GERBIL QA's protocol."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote_plus

from tempqa.evaluation.qald import qald_question
from tempqa.evaluation.scores.matching import Guess, as_strings
from tempqa.web.limits import Refusal

_BODIES = (
    r"query=(?P<question>.*)&lang=(?P<language>[\w-]*)",
    r"lang=(?P<language>[\w-]*)&query=(?P<question>.*)",
    r"query=(?P<question>.*)(?P<language>)",
)


def read_body(body: bytes) -> tuple[str, str]:
    """The question and its language. GERBIL encodes nothing, so `&`, `+` and `%` are themselves."""
    text = body.decode("utf-8-sig", "replace").strip()
    found = next(filter(None, (re.fullmatch(form, text, re.S) for form in _BODIES)), None)
    if not (found and found["question"].strip()):
        raise Refusal(400, "The body must be query=QUESTION&lang=en.")
    question = found["question"]
    # Only a client that does encode sends a question without a space.
    return question if " " in question else unquote_plus(question), found["language"] or "en"


def reply(question: str, result: Mapping[str, Any] | None) -> dict[str, Any]:
    answers = result["answers"] if result else ()
    guesses = [Guess(answer["value"], answer["label"], answer["kind"]) for answer in answers]
    sparql = result["steps"]["sparql"] if result else None
    return {"questions": [qald_question("1", question, as_strings((), guesses)[1], sparql)]}
