"""The templates, and the little that they compute. All that they print is escaped."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tempqa.common.text import visible
from tempqa.result.drawing.graph import QueryGraph, graph_svg
from tempqa.result.drawing.markup import LONGEST_LABEL, escaped
from tempqa.result.drawing.timeline import Timeline, period_text, with_eras
from tempqa.result.drawing.timeline_html import timeline_css, timeline_html
from tempqa.result.records import COUNTED
from tempqa.temporal import Date
from tempqa.web.marks import marked, tagged

_Row = Mapping[str, Any]

#: Each step, with what it means that a question stopped there.
STEPS = {
    "Reading": "The question could not be read as a λ-expression.",
    "Entities": "A name matched nothing in the KB.",
    "Relations": "No relation of the linked entities fits the question.",
    "Anchor": "The KB has no date or no fact for something that the question is relative to.",
    "Query": "The query ran, and found no answer.",
    "Confidence": "There is a guess, but it is too unsure to give. Any earlier step may be wrong.",
}
_ON_DOCUMENTS = {
    "Retrieval": "The documents have nothing to go on.",
    "Time": "Nothing that was found is about that time.",
    "Confidence": STEPS["Confidence"],
}


def render(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode(errors="replace")


def stylesheet() -> str:
    return _static("style.css") + timeline_css()


def scripts() -> str:
    return _static("page.js")


def stopped_at(row: _Row) -> str | None:
    return (row["steps"].get("stopped_at") or "").capitalize() or None


def _fault_in(expression: str, message: str) -> tuple[str, str, str] | None:
    """What stands before the place that the message names, at it, and after it."""
    text = expression.strip()
    if not (place := re.search(r"λ at character (\d+)", message)):
        return (text, " ", "") if "λ: it ends too early" in message else None
    before, rest = text[: int(place[1]) - 1], text[int(place[1]) - 1 :]
    fault = re.match(r'"[^"]*"|[\w:-]+|.?', rest)
    return before, rest[: fault.end() if fault else 0], rest[fault.end() if fault else 0 :]


def _extent(facts: list[_Row]) -> str:
    """From the first of their dates to the last."""
    dates = sorted(Date.read(fact[end]) for fact in facts for end in ("start", "end") if fact[end])
    is_open = any(fact["start"] and not fact["end"] for fact in facts)
    return with_eras(period_text(str(dates[0]), None if is_open else str(dates[-1])))


def _steps_of(row: _Row) -> dict[str, str]:
    return _ON_DOCUMENTS if row["steps"].get("sought") else STEPS


def _href(iri: str | None) -> str | None:
    """A KB may hold `javascript:` too. Freebase's addresses lead nowhere."""
    is_web = iri and iri.lower().startswith(("http://", "https://"))
    return iri if iri and is_web and "//rdf.freebase.com/" not in iri else None


def _facts(answers: list[_Row], *, anchor: bool) -> list[_Row]:
    facts = (fact for answer in answers for fact in answer["evidence"] if fact["anchor"] == anchor)
    return list({tuple(fact.values()): fact for fact in facts}.values())


@cache
def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"steps_of": _steps_of, "stopped_at": stopped_at}
    environment.globals |= {
        "marked": marked,
        "tagged": tagged,
        "fault_in": _fault_in,
        "COUNTED": COUNTED,
    }
    environment.filters |= {
        "timeline": lambda fields: Markup(timeline_html(Timeline.from_json(fields))),
        "graph": lambda fields: Markup(graph_svg(QueryGraph.from_json(fields))),
        "period": lambda fact: with_eras(
            period_text(fact["start"], fact["end"], fact["end_inferred"])
        ),
        "name": lambda label: Markup(escaped(label, LONGEST_LABEL)),
        "facts": _facts,
        "extent": _extent,
        "href": _href,
        "short": lambda iri: iri.rstrip("/").rpartition("/")[2].rpartition("#")[2],
        "query_service": lambda sparql: "https://query.wikidata.org/#" + quote(sparql, safe=""),
        "figure": lambda number: f"{number:.2f}",
    }
    return environment
