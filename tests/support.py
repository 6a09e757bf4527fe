"""What the tests share: where the data is, and a way to write a small KB."""

import gc
import io
import json
from contextlib import redirect_stdout
from pathlib import Path

import launcher
import pytest

from tempqa.kb.wikidata.vocabulary import PREFIXES, WD
from tempqa.temporal import Date

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared/data"
WORLD = ROOT / "tests/world/world-wikidata.ttl"
AS_OF = "2021-03-01"

LABELS = {
    "P39": "position held",
    "P54": "member of sports team",
    "P26": "spouse",
    "P22": "father",
    "P38": "currency",
    "P57": "director",
    "P31": "instance of",
    "P106": "occupation",
    "P155": "follows",
    "P156": "followed by",
    "P161": "cast member",
    "P166": "award received",
    "P286": "head coach",
    "P453": "character role",
    "P805": "statement is subject of",
    "P1346": "winner",
    "P1365": "replaces",
    "P1366": "replaced by",
    "P1686": "for work",
    "P569": "date of birth",
    "P570": "date of death",
    "P571": "inception",
    "P576": "dissolved, abolished or demolished date",
    "P577": "publication date",
    "P580": "start time",
    "P582": "end time",
    "P585": "point in time",
}
_DATE_PROPERTIES = {"P569", "P570", "P571", "P576", "P577", "P580", "P582", "P585"}


def shared(path):
    """A file of the public data sets, which are not part of the project."""
    found = DATA / path
    if not found.exists():
        pytest.skip(f"../shared/data/{path} is absent")
    return found


def recorded(name):
    """A reply of one of Wikidata's services."""
    return shared(f"../services/samples/{name}")


def world(layout):
    return ROOT / f"tests/world/world-{layout}.ttl"


def cases(layout):
    return [row for row in rows(ROOT / "tests/world/questions.jsonl") if layout in row["layouts"]]


def is_right(result, row):
    return sorted(answer.rstrip("?") for answer in shown(result)) == sorted(row["answers"])


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def is_in_one_unit(answer):
    return answer.kind == "duration" and answer.label.isdecimal()


def shown(result):
    """The answers as labels or values, with "?" after those that are only possible."""
    return [
        (x.label if x.kind == "entity" or is_in_one_unit(x) else x.value) + "?" * (not x.certain)
        for x in result.answers
    ]


def cli(*args, **options):
    done = launcher.run(list(map(str, args)), **options)
    assert "Traceback" not in done.stderr
    return done


def commands():
    """The command line's commands, by name, as they parse their arguments."""
    from typer.main import get_command

    from tempqa.cli.main import app

    return get_command(app).commands


def invoke(name, *args):
    """A command's exit status and stdout. It is quicker than `cli`, but errors are raised."""
    try:
        with redirect_stdout(io.StringIO()) as stdout:
            status = commands()[name].main(list(map(str, args)), name, standalone_mode=False)
    finally:
        gc.enable()  # `ask` expects to be the last thing that its process does
    return status or 0, stdout.getvalue()


class World:
    """Facts in Wikidata's layout. A date is ISO text or a `Date`."""

    def __init__(self):
        self._ids = {}
        self._lines = [f"@prefix {name}: <{iri}> ." for name, iri in PREFIXES.items()]
        self._lines += [f'wd:{id_} rdfs:label "{label}"@en .' for id_, label in LABELS.items()]

    def id(self, name):
        if name not in self._ids:
            self._ids[name] = f"wd:Q{len(self._ids) + 1}"
            self._lines.append(f"{self._ids[name]} rdfs:label {json.dumps(name)}@en .")
        return self._ids[name]

    def alias(self, name, alias):
        self._lines.append(f"{self.id(name)} skos:altLabel {json.dumps(alias)}@en .")

    def iri(self, name):
        return self.id(name).replace("wd:", WD)

    def add(self, subject, prop, value, start=None, end=None, *, point=None, extra="", **details):
        node = f"wd:statement{len(self._lines)}"
        value = self._date(node, "psv", prop, value) if prop in _DATE_PROPERTIES else self.id(value)
        line = f"{self.id(subject)} p:{prop} {node} ; wdt:{prop} {value} ."
        self._lines += [line, f"{node} ps:{prop} {value} {'; ' * bool(extra)}{extra} ."]
        self._lines += [f"{node} pq:{name} {self.id(thing)} ." for name, thing in details.items()]
        for qualifier, date in (("P580", start), ("P582", end), ("P585", point)):
            if date:
                self._lines.append(
                    f"{node} pq:{qualifier} {self._date(node, 'pqv', qualifier, date)} ."
                )
        return self

    def save(self, path):
        path.write_text("\n".join(self._lines), encoding="utf-8")
        return path

    def _date(self, node, prefix, prop, date):
        date = Date.parse(date) if isinstance(date, str) else date
        # Wikidata may store a decade or a century as any year within it.
        day = date.first if date.precision >= 9 else date.first._replace(year=date.last.year - 3)
        literal = f'"{day}T00:00:00Z"^^xsd:dateTime'
        value = f"wikibase:timeValue {literal} ; wikibase:timePrecision {int(date.precision)}"
        self._lines.append(f"{node} {prefix}:{prop} [ {value} ] .")
        return literal
