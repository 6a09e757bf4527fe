"""The templates, and the little that they compute. All that they print is escaped."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tempqa.drawing.graph import QueryGraph, graph_svg
from tempqa.drawing.markup import LONGEST_LABEL, escaped
from tempqa.drawing.timeline import Timeline, period_text, with_eras
from tempqa.drawing.timeline_html import timeline_css, timeline_html
from tempqa.link.failures import NO_SUCH_NAME
from tempqa.text import visible
from tempqa.understand.spans.tree import SIGNALS
from tempqa.web.marks import marked, tagged

_Row = Mapping[str, Any]

#: Each step, with what it means that a question stopped there.
STEPS = {
    "Reading": "The question could not be read as a λ-expression.",
    "Entities": "A name matched nothing in the KB.",
    "Relations": "No relation of the linked entities fits the question.",
    "Anchor": "The query did not run: something that it depends on was not found.",
    "Query": "The query ran, and found no answer.",
    "Confidence": "There is a guess, but it is too unsure to give.",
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
    """The step that found nothing."""
    steps = row["steps"]
    if row["status"] in ("answered", "error"):
        return None
    if row["status"] == "declined":
        return "Confidence"
    if steps.get("sought"):
        return "Time" if steps["candidates"] else "Retrieval"
    if steps["sparql"] or steps["kb_lambda"]:
        return "Query" if steps["sparql"] else "Anchor"
    if not steps["lambda"]:
        return "Reading"
    is_unnamed = row["message"].startswith(NO_SUCH_NAME) or not steps["entities"]
    if is_unnamed:
        return "Entities"
    return "Anchor" if _lacks_an_anchors_date(row) else "Relations"


def _lacks_an_anchors_date(row: _Row) -> bool:
    message, spans = row["message"], row["steps"]["spans"]
    below = (one for one in spans if one["head"] is not None)
    anchors = [one["words"] for one in below if spans[one["head"]]["tag"] in SIGNALS]
    is_quoted = '"' not in message or any(f'"{words}"' in message for words in anchors)
    return message.startswith("The KB has no date") and bool(anchors) and is_quoted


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
    environment.globals |= {"marked": marked, "tagged": tagged}
    environment.filters |= {
        "timeline": lambda fields: Markup(timeline_html(Timeline.from_json(fields))),
        "graph": lambda fields: Markup(graph_svg(QueryGraph.from_json(fields))),
        "period": lambda fact: with_eras(
            period_text(fact["start"], fact["end"], fact["end_inferred"])
        ),
        "name": lambda label: Markup(escaped(label, LONGEST_LABEL)),
        "facts": _facts,
        "href": _href,
        "short": lambda iri: iri.rstrip("/").rpartition("/")[2].rpartition("#")[2],
        "query_service": lambda sparql: "https://query.wikidata.org/#" + quote(sparql, safe=""),
        "figure": lambda number: f"{number:.2f}",
    }
    return environment
