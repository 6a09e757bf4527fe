"""What `info` and `compare` print."""

import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from tempqa.cli.reports import compared_on_documents, table, with_interval

_Report = Mapping[str, Any]

_RELATIONS_SHOWN = 25
_QUESTIONS_SHOWN = 20
_HEAD = 12  # columns for the names of the rows
_WIDE = 90  # the least width of a column in which a query can be read


def info(report: _Report) -> Iterator[str]:
    described = {"documents": _of_documents, "events": _of_a_log}.get(report["schema"], _of_rdf)
    sections = [described(report)] if report["schema"] != "table" else []
    for at, section in enumerate([*sections, *map(_of_table, report.get("tables", ()))]):
        yield from (([""] if at > 0 else []) + list(section))
    yield from (f"Warning: {warning}" for warning in report["warnings"])


def _of_documents(report: _Report) -> Iterator[str]:
    documents = report["documents"]
    languages = ", ".join(f"{name} ({count:,})" for name, count in report["languages"].items())
    sizes = [["Documents", f"{len(documents):,}"], ["Paragraphs", f"{report['paragraphs']:,}"]]
    yield from table(["KB", report["kb"]], [*sizes, ["Languages", languages]])
    rows = [
        [
            *(own[key] or "" for key in ("name", "paragraphs", "language", "encoding")),
            textwrap.shorten(own["title"], 60),
        ]
        for own in documents[:_RELATIONS_SHOWN]
    ]
    yield from ("", *table(["Document", "Paragraphs", "Language", "Encoding", "Title"], rows))
    yield from _not_shown(documents)


def _not_shown(listed: Sequence[object]) -> Iterator[str]:
    if len(listed) > _RELATIONS_SHOWN:
        yield f"and {len(listed) - _RELATIONS_SHOWN:,} more; --json lists them"


def _of_a_log(report: _Report) -> Iterator[str]:
    relations = report["dated_relations"]
    sizes = {
        "Events": sum(one["facts"] for one in relations),
        "Parties": report["things"],
        "Relations": len(relations),
    }
    counts = ([name, f"{size:,}"] for name, size in sizes.items())
    yield from table(["KB", report["kb"]], [["Schema", report["schema"]], *counts])
    yield from report["remarks"]
    rows = [[x["label"], f"{x['facts']:,}", x["relation"]] for x in relations[:_RELATIONS_SHOWN]]
    yield from ("", *table(["Relation", "Events", "In λ"], rows))
    yield from _not_shown(relations)


def _of_table(own: _Report) -> Iterator[str]:
    dated = f"{own['dated_rows']:,} of them dated"
    undated = "with no dates, so before, after, first and last follow row order"
    facts = {
        "Title": own["title"],
        "Caption": textwrap.shorten(own["caption"], 100),
        "Encoding": own["encoding"],
        "Rows": f"{own['rows']:,}, {dated if own['dated_rows'] else undated}",
        "Hidden rows": _hidden(own["hidden_rows"]),
        "Each about": own["about"],
        "Joined": own["joined_names"] and f"{own['joined_names']:,} names, to things of the RDF",
    }
    yield from table(["Table", own["name"]], [list(fact) for fact in facts.items() if fact[1]])
    yield from own["remarks"]
    rows = [
        [c["name"], c["reading"] or c["kind"], c["role"], c["example"], c["relation"]]
        for c in own["columns"]
    ]
    yield from ("", *table(["Column", "Read as", "Period", "Example", "In λ"], rows))


def _hidden(lines: list[int]) -> str:
    listed = textwrap.shorten(", ".join(map(str, lines[:100])), 60, placeholder=" …")
    return f"{listed} ({len(lines):,} in all; they count like the others)" if lines else ""


def _of_rdf(report: _Report) -> Iterator[str]:
    facts = {
        "Schema": report["schema"],
        "Engine": report["engine"],
        "Endpoint": report["endpoint"],
        **{
            name.capitalize(): report[name] and f"{report[name]:,}"
            for name in ("triples", "things")
        },
        "Names": f"{report['names']:,}, " if report["names"] else "",
        "Relations": report["relations"] and f"{len(report['relations']):,}",
    }
    sources = ", ".join(report["name_predicates"]) or "the IRIs"
    facts["Names"] += f"from {sources}; found by {report['names_found_by']}"
    yield from table(["KB", report["kb"]], [list(fact) for fact in facts.items() if fact[1]])
    yield from report["remarks"]
    marks = [[name.replace("_", " "), iri] for name, iri in report["landmarks"].items()]
    yield from ("", *table(["Meaning", "Relation"], marks))
    dated = report["dated_relations"]
    rows = [
        [
            one["label"],
            "" if one["facts"] is None else f"{one['facts']:,}",
            "a date" if one["is_date"] else "a period",
            "; or ".join(one["written_as"][:2]) or one["relation"],
        ]
        for one in dated[:_RELATIONS_SHOWN]
    ]
    yield from ("", *table(["Dated relation", "Facts", "Is", "Written as"], rows))
    if not dated:
        yield "No dates were found. A mapping file can name them: see docs/own-rdf.md."
    yield from _not_shown(dated)


def side_by_side(report: _Report) -> Iterator[str]:
    results, steps = report["results"], [row["steps"] for row in report["results"]]
    width = max(24, (shutil.get_terminal_size((120, 24)).columns - _HEAD) // len(results) - 2)
    queries = [(own["sparql"] or "").splitlines() for own in steps]
    rows: dict[str, Sequence[Sequence[str]]] = {
        "": [[name] for name in report["kbs"]],
        "λ": [[own["lambda"] or ""] if not report["lambda"] else [] for own in steps],
        "Entities": [[f"{x['words']} → {x['label']}" for x in own["entities"]] for own in steps],
        "Relations": [[x["label"] for x in own["relations"]] for own in steps],
        "KB's λ": [[own["kb_lambda"] or ""] for own in steps],
        "SPARQL": queries if width >= _WIDE else [],
        "Answers": [
            [label or "–" for label in own] for own in zip(*report["answers"], strict=True)
        ],
        "Why none": [[row["message"] or ""] for row in results],
        "Time": [[_time(row)] for row in results],
    }
    yield from (report["question"], "")
    yield from ("λ".ljust(_HEAD) + report["lambda"], "") if report["lambda"] else ()
    for name, cells in rows.items():
        if any(map(any, cells)):
            yield from _columns(name, cells, width)
    for at, (kb, query) in enumerate(zip(report["kbs"], queries, strict=True)):
        if query and width < _WIDE:
            query = query if queries.index(query) == at else ["The same."]
            yield from ("", f"SPARQL on {kb}", *(f"  {line}" for line in query))
    yield ""
    failed = [row["provenance"]["kb"] for row in report["results"] if row["status"] == "error"]
    verdict = f"{' and '.join(failed)} failed." if failed else "The KBs agree."
    if not failed and report["results"][0]["history"]:
        verdict = "Each KB has it. Timelines are not compared: ask each for its own."
    yield from _disagreements(report) if report["disagreements"] else [verdict]


def compared_scores(report: _Report) -> Iterator[str]:
    scores = report["scores"]
    categories = list(dict.fromkeys(name for own in scores for name in own["by_category"]))

    def in_category(own: _Report, name: str) -> str:
        figures = own["by_category"].get(name)
        return f"{figures['f1']:.3f} ({figures['questions']} questions)" if figures else ""

    rows = [
        ["Gold", *(own["gold"] for own in scores)],
        ["Questions with gold", *(own["questions"] for own in scores)],
        ["Answered (wrongly)", *(f"{own['answered']} ({own['wrong']})" for own in scores)],
        ["Precision", *(own["macro_precision"] for own in scores)],
        ["Recall", *(own["macro_recall"] for own in scores)],
        ["F1", *(with_interval(own["f1"], own["intervals"]["f1"]) for own in scores)],
        *([f"  {name}", *(in_category(own, name) for own in scores)] for name in categories),
        ["Mean seconds", *(own["mean_seconds"] for own in scores)],
    ]
    if "documents" in scores[0]:
        rows = compared_on_documents(scores)
    differing = [one for one in report["questions"] if one["disagreements"]]
    yield from table([report["dataset"], *(own["kb"] for own in scores)], rows)
    yield ""
    yield (
        f"The KBs agree on {report['agreeing']} questions and differ on {len(differing)}. "
        f"None answers {report['unanswered']}."
    )
    causes = [list(one.values()) for one in report["causes"]]
    yield from ("", *table(["Answer lacking in", "Cause", "Questions"], causes)) if causes else ()
    for one in differing[:_QUESTIONS_SHOWN]:
        yield from ("", f"{one['id']}  {one['question']}")
        yield from (f"  {line}" for line in list(_disagreements(one))[:4])
    if len(differing) > _QUESTIONS_SHOWN:
        yield f"and {len(differing) - _QUESTIONS_SHOWN} more; --json lists them all"


def _disagreements(report: _Report) -> Iterator[str]:
    for one in report["disagreements"]:
        yield f"{one['answer']} is not given by {one['lacking_in']}: {one['cause']}"
        yield f"  {one['detail']}"


def _time(row: _Report) -> str:
    return f"{row['seconds']:.2f} s" + (f", {row['requests']} requests" if row["requests"] else "")


def _columns(name: str, cells: Sequence[Sequence[str]], width: int) -> Iterator[str]:
    """The nth items of the cells begin on one line, so that aligned answers stay so."""
    for items in zip_longest(*cells, fillvalue=""):
        wrapped = (textwrap.wrap(item, width, subsequent_indent="  ") for item in items)
        for parts in zip_longest(*wrapped, fillvalue=""):
            yield (name.ljust(_HEAD) + "  ".join(part.ljust(width) for part in parts)).rstrip()
            name = ""
