"""What programs may rely on, held to the listings in tests/api/.

Run this file to add what is new to them. It never changes or removes a line.
"""

import collections.abc
import dataclasses
import inspect
import json
import re
import tempfile
import tomllib
import types
import typing
from collections import defaultdict
from contextlib import chdir
from importlib.resources import files
from pathlib import Path

import pytest
from support import AS_OF, ROOT, cli, commands, invoke, rows, write_rows
from typer.main import get_command
from workbench import serving

import tempqa
from tempqa.cli.main import app
from tempqa.common.version import VERSION
from tempqa.kb.layout import mapping
from tempqa.kb.sample import SAMPLES
from tempqa.kb.schemas import SCHEMAS
from tempqa.settings import GIVEN_STAGES, STAGES

LISTINGS = ROOT / "tests/api"
#: tempqa passes these to itself through public arguments. docs/python.md says that they are opaque.
OPAQUE = {"Settings", "KnowledgeBase", "Collection", "Grid"}
#: Only tempqa makes these, so their fields are public and their constructors are not.
RETURNED = {"Results", "Evaluation", "Lookup", "Manifest"}
#: They serve the drawing of pages.
INTERNAL_METHODS = {"Bar.dates", "Timeline.from_json", "QueryGraph.from_json"}
OTHERS_TYPES = {"Any", "DataFrame", "Graph", "None", "PathLike", "date"} | {*dir(collections.abc)}
#: Objects whose keys are data.
MAPS = re.compile(
    r"\.(features|lost_by_stage|breakdown\.\w+|by_category|by_tag|landmarks|languages)$"
    r"|^info\.relations$"
)
#: Objects that stand in several places are listed once, by name.
SHARED = {
    "Result": r"^(ask|exec|run)$|\.results\[\]$",
    "Answer": r"^Result\.(answers|withheld)\[\]$",
    "Link": r"^Result\.steps\.(entities|relations)\[\]$|\.alternatives\[\]$",
    "Scores": r"^(score|eval)$|\.ablation\.[\w-]+$",
    "Figures": r"\.(breakdown\.\w+|by_category)\.\*$",
    "TableScores": r"^Scores\.tables$|\.contexts\.\w+$",
    "Comparison": r"^compare QUESTION$|^compare DATASET\.questions\[\]$",
}
SETS = ("facts", "tables", "documents")
QUESTION = "who was US president when Jaws was released?"


def type_name(hint):
    """The same in every version of Python, and wherever a class is defined."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        names = {type_name(arg) for arg in args} - OPAQUE
        return " | ".join(sorted(names, key=lambda name: (name == "None", name)))
    if origin is typing.Literal:
        return " | ".join(map(repr, args))
    if origin:
        return f"{origin.__name__}{type_name(list(args))}"
    if isinstance(hint, list):
        return f"[{', '.join(map(type_name, hint))}]"
    if hint is ... or hint in (None, type(None)):
        return "..." if hint is ... else "None"
    return getattr(hint, "__forward_arg__", getattr(hint, "__name__", hint)).rpartition(".")[2]


def signature_lines(name, function, *, returns=True):
    signature = inspect.signature(function)
    parameters = [one for one in signature.parameters.values() if one.name != "self"]
    required = [one.name for one in parameters if one.default is one.empty]
    returned = f" -> {type_name(signature.return_annotation)}" * returns
    yield f"{name}({', '.join(required)}){returned}"
    for place, one in enumerate(parameters, 1):
        value = "VERSION" if one.default == VERSION else repr(one.default)
        default = f" = {value}" * (one.default is not one.empty)
        position = f", in place {place}" * (one.kind is not one.KEYWORD_ONLY)
        yield f"{name} {one.name}: {type_name(one.annotation)}{default}{position}"


def python_lines():
    for name in tempqa.__all__:
        public = getattr(tempqa, name)
        if not inspect.isclass(public):
            yield from signature_lines(name, public)
            continue
        bases = ", ".join(base.__name__ for base in public.__bases__ if base is not object)
        is_value = dataclasses.is_dataclass(public)
        frozen = ", frozen" * (is_value and public.__dataclass_params__.frozen)
        yield f"class {name}{f'({bases})' * bool(bases)}{frozen}"
        if name not in RETURNED and not issubclass(public, Exception):
            yield from signature_lines(name, public, returns=False)
        elif is_value:
            yield from (f"{name} {f.name}: {type_name(f.type)}" for f in dataclasses.fields(public))
        fields = {field.name for field in dataclasses.fields(public)} if is_value else set()
        for member, method in vars(public).items():
            is_internal = member.startswith("_") or f"{name}.{member}" in INTERNAL_METHODS
            if not is_internal and member not in fields:
                yield from signature_lines(f"{name}.{member}", getattr(method, "fget", method))


def command_lines():
    yield from (flag for one in get_command(app).params for flag in one.opts)
    for name, command in commands().items():
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        words = [f"ARGUMENT{'...' * (one.nargs < 0)}" for one in arguments]
        words = [w if one.required else f"[{w}]" for w, one in zip(words, arguments, strict=True)]
        options = [one for one in command.params if one not in arguments]
        yield " ".join([name, *words, *(one.opts[0] for one in options if one.required)])
        for one in options:
            value = " VALUE" * (not one.is_flag) + ", repeatable" * one.multiple
            has_default = not (one.is_flag or one.required or one.default is None)
            default = f", by default {one.default}" * has_default
            yield from (f"{name} {flag}{value}{default}" for flag in one.opts + one.secondary_opts)


def setting_lines():
    default = tomllib.loads((ROOT / "pipelines/default.toml").read_text(encoding="utf-8"))
    yield from (f"pipeline key {key} = {json.dumps(value)}" for key, value in default.items())
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tempqa/**/*.py"))
    names = {
        "pipeline": sorted(path.stem for path in ROOT.glob("pipelines/*.toml")),
        "stage": STAGES,
        "given stage": GIVEN_STAGES,
        "kb": SAMPLES,
        "schema": SCHEMAS,
        "mapping key": mapping._KEYS,
        "mapping key [dates]": mapping._DATES,
        "mapping key [[relation]]": mapping._RELATION_KEYS,
        "mapping kind": mapping._KINDS,
        "variable": sorted(set(re.findall(r"\bTEMPQA_[A-Z_]*[A-Z]\b", source))),
    }
    yield from (f"{kind} {name}" for kind, own in names.items() for name in own)


class Shapes:
    """The types that each path has in some JSON values."""

    def __init__(self):
        self._types = defaultdict(set)

    def add(self, path, value):
        name = next((name for name, at in SHARED.items() if re.search(at, path)), None)
        if name and isinstance(value, dict):
            self._types[path].add(name)
            self.add(name, value)
        elif isinstance(value, dict):
            self._types[path].add("object")
            for key, member in value.items():
                self.add(f"{path}.{'*' if MAPS.search(path) else key}", member)
        elif isinstance(value, list):
            self._types[path].add("array")
            for member in value:
                self.add(f"{path}[]", member)
        else:
            names = {str: "string", bool: "boolean", type(None): "null"}
            self._types[path].add(names.get(type(value), "number"))

    def lines(self):
        return [f"{path}: {' | '.join(sorted(own))}" for path, own in sorted(self._types.items())]


def http_lines():
    shapes, both = Shapes(), ["sample", "sample-freebase"]
    with serving("--workers", 1, "--as-of", AS_OF, *(f"--kb={kb}" for kb in both)) as server:
        for path, methods in server.get("openapi.json").json()["paths"].items():
            for method, route in methods.items():
                yield (name := f"{method.upper()} {path}")
                for one in route.get("parameters", ()):
                    kind = one["schema"].get("anyOf", [one["schema"]])[0]["type"]
                    yield f"{name} {one['name']}: {kind}{', required' * one['required']}"
        replies = {
            "GET /": server.get("", q=QUESTION),
            "GET /docs": server.get("docs"),
            "GET /api/ask": server.get("api/ask", q=QUESTION),
            "GET /api/ask, with no answer": server.get("api/ask", q="who led Xyzzy in 1900?"),
            "GET /api/ask, with bad input": server.get("api/ask"),
            "GET /api/compare": server.get("api/compare", q=QUESTION, kb=both),
            "GET /api/kbs": server.get("api/kbs"),
            "POST /gerbil": server.gerbil(f"query={QUESTION}&lang=en"),
            "GET /healthz": server.get("healthz"),
        }
    for name, reply in replies.items():
        yield f"{name} -> {reply.status_code} {reply.headers['Content-Type'].partition(';')[0]}"
    # json.txt has the members of these two.
    asked = tempqa.ask(QUESTION).to_dict()
    compared = json.loads(invoke("compare", QUESTION, "--json", *(f"--kb={kb}" for kb in both))[1])
    assert replies["GET /api/ask"].json().keys() == asked.keys()
    assert replies["GET /api/compare"].json().keys() == compared.keys()
    shapes.add("error", replies["GET /api/ask, with bad input"].json())
    for name in ("GET /api/kbs", "POST /gerbil", "GET /healthz"):
        shapes.add(name.split()[1], replies[name].json())
    yield from shapes.lines()


def write_inputs():
    """Each data set has a question that is won and one that is lost, to fill every list."""
    Path("words.toml").write_text('encoder = "none"\nthreshold = 0')
    Path("never.toml").write_text("threshold = 1")
    Path("terms.csv").write_text("Mayor,From,To\nAda Finch,1990,1995\nRolf Ames,1995,2001\n")
    Path("harbour.md").write_text("# Elmsby\n\nIn 1990 the harbour master was Ada Finch.\n")
    steps = tempqa.ask(QUESTION).steps
    gold = {"category": "simple", "signal": "overlap", "type": "implicit", "sparql": steps.sparql}
    gold |= {"lambda": steps.lambda_, "kb-lambda": steps.kb_lambda}
    facts = [
        {"question": QUESTION, "answers": ["Gerald Ford"], **gold},
        {"question": QUESTION, "answers": ["Nobody"], "sparql": "malformed"},
        {"question": "when was Nixon born?", "answers": ["1913-01-09"]},
    ]
    table = {"question": "who was mayor in 1992?", "table": "terms.csv", "tags": ["year"]}
    text = {"question": "Who was harbour master in 1990?", "answers": ["Ada Finch"]}
    sets = {
        "facts": facts,
        "tables": [table | {"answers": [name]} for name in ("Ada Finch", "Nobody")],
        "documents": [
            text | {"paragraphs": own} for own in (["harbour.md#2"], ["harbour.md#1"], [])
        ],
    }
    for name, own in sets.items():
        write_rows(Path(f"{name}.jsonl"), [{"id": n, **row} for n, row in enumerate(own, 1)])
    write_rows(Path("other.jsonl"), [{"id": 1, "answers": []}, {"id": 2, "answers": ["Nobody"]}])
    write_rows(Path("faulty.jsonl"), [{"id": 1, "question": ""}])


def json_lines():
    plain = ROOT / "tests/world/world-plain.ttl"
    on_text = ("--kb", "harbour.md", "--pipeline", "words.toml")
    on_two = ("--kb", "sample", "--kb", plain)
    printed = [
        ("ask", "ask", QUESTION, "--explain"),
        ("ask", "ask", "who was president in 1975?", "--explain"),
        ("ask", "ask", "who is the president of France?"),
        ("ask", "ask", QUESTION, "--pipeline", "never.toml"),
        ("ask", "ask", "who led Xyzzy in 1900?"),
        ("ask", "ask", "Who was harbour master in 1990?", *on_text),
        ("exec", "exec", 'lambda a. interval(i, "World War II") ^ start(a, i)'),
        ("eval", "eval", "facts.jsonl", "--out", "facts-rows.jsonl"),
        ("eval", "eval", "tables.jsonl", "--out", "tables-rows.jsonl"),
        ("eval", "eval", "documents.jsonl", "--out", "documents-rows.jsonl", *on_text),
        *(("score", "score", f"{n}.jsonl", f"{n}-rows.jsonl") for n in SETS),
        ("diff", "diff", "facts.jsonl", "other.jsonl", "facts-rows.jsonl"),
        *(("info", "info", kb) for kb in ("sample", plain, "terms.csv", "harbour.md")),
        ("compare QUESTION", "compare", QUESTION, *on_two),
        ("compare DATASET", "compare", "facts.jsonl", *on_two),
    ]
    shapes, keys = Shapes(), set()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs()
        for name, *args in printed:
            shapes.add(name, report := json.loads(invoke(*args, "--json")[1]))
            if name in ("score", "eval"):  # each has only some of what `Scores` lists
                keys |= {f"{name} has {key}" for key in report}
        for name, key, option in (("gold", "ablation", "facts"), ("context", "contexts", "tables")):
            report = json.loads(invoke("eval", f"{option}.jsonl", f"--{name}=all", "--json")[1])
            shapes.add(f"eval --{name} all", {key: report[key]})
        for name in ("facts", "tables", "faulty"):
            invoke("run", f"{name}.jsonl", "--out", "rows.jsonl")
            for row in rows(Path("rows.jsonl")):
                shapes.add("run", row)
    return shapes.lines() + sorted(keys)


SURFACES = {
    "python": python_lines,
    "commands": command_lines,
    "settings": setting_lines,
    "http": http_lines,
    "json": json_lines,
}


def listed(surface):
    return (LISTINGS / f"{surface}.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("surface", SURFACES)
def test_the_interface_is_as_listed(surface):
    promised, found = listed(surface), list(SURFACES[surface]())
    gone = [f"- {line}" for line in promised if line not in found]
    new = [f"+ {line}" for line in found if line not in promised]
    if gone:
        advice = (
            "A program that follows the user docs must keep working (CONTRIBUTING.md), and this is "
            f"gone or changed. Edit tests/api/{surface}.txt only if no such program could tell, or "
            "if users gain by the break and CHANGELOG.md has its upgrade step."
        )
        pytest.fail("\n".join([advice, *gone, *new]), pytrace=False)
    if new:
        advice = "This is new. If every later release can keep it, run `python tests/test_api.py`."
        pytest.fail("\n".join([advice, *new]), pytrace=False)


def test_every_type_in_a_public_signature_is_public_or_said_to_be_opaque():
    hints = re.findall(r"(?:: |-> )(.*?)(?: = |, in place|$)", "\n".join(python_lines()), re.M)
    names = set(re.findall(r"\b[A-Z]\w+", " ".join(hints)))
    assert names - OTHERS_TYPES - set(tempqa.__all__) == set()
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in (*tempqa.__all__, *OPAQUE) if not re.search(rf"`{name}\b", page)] == []


def test_the_package_is_marked_as_typed():
    assert files("tempqa").joinpath("py.typed").is_file()


@pytest.mark.parametrize(
    ("status", "args"),
    [
        (0, ["ask", QUESTION]),
        (1, ["ask", "who led Xyzzy in 1900?"]),
        (1, ["ask", QUESTION, "--pipeline", "never.toml"]),
        (2, ["ask", QUESTION, "--as-of", "2021-02-30"]),
        (2, ["ask", "--no-such-flag"]),
        (3, ["ask", QUESTION, "--kb", "damaged"]),
        (0, ["run", "unanswered.txt", "--out", "rows.jsonl"]),
    ],
)
def test_the_exit_status(tmp_path, status, args):
    (tmp_path / "never.toml").write_text("threshold = 1")
    (tmp_path / "unanswered.txt").write_text("who led Xyzzy in 1900?")
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged/tempqa-store.json").write_text("{")
    assert cli(*args, cwd=tmp_path).returncode == status, "Scripts rely on the exit status."


if __name__ == "__main__":
    for surface, lines in SURFACES.items():
        found = list(lines())
        # What is gone stays listed, so that the test goes on failing.
        kept = found + [line for line in listed(surface) if line not in found]
        (LISTINGS / f"{surface}.txt").write_text("\n".join([*kept, ""]), encoding="utf-8")
