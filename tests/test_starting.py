"""A command starts fast by importing only what it needs."""

import os
import subprocess
import sys

import pytest
from support import WORLD

import tempqa

HEAVY = {
    *("bm25s", "fastapi", "filelock", "huggingface_hub", "jinja2", "lark", "lxml", "markdown_it"),
    *("numpy", "onnxruntime", "openpyxl", "penman", "rdflib", "requests", "rich"),
    *("scipy", "spacy", "SPARQLWrapper", "tenacity", "tokenizers", "uvicorn"),
}
#: A question in words needs these.
FOR_WORDS = {"numpy", "onnxruntime", "spacy", "tokenizers"}
FOR_OTHER_KBS = {"tempqa.kb.layout", "tempqa.kb.loading.rdf_files", "tempqa.kb.table.book"}


def imported_by(*args):
    command = [sys.executable, "-X", "importtime", "-m", "tempqa", *map(str, args)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    names = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in names
    return names


def test_help_imports_no_stage():
    assert not imported_by("--help") & {*HEAVY, "pyoxigraph", "rapidfuzz", "tempqa.kb"}


def test_score_imports_only_numpy_for_its_intervals(tmp_path):
    (gold := tmp_path / "gold.jsonl").write_text('{"id": "1", "answers": ["Q1"]}\n')
    assert imported_by("score", gold, gold) & {*HEAVY, "tempqa.pipeline"} <= {"numpy"}


@pytest.mark.parametrize("is_stored", [False, True])
def test_ask_imports_nothing_heavy(tmp_path, is_stored):
    arguments = ["who led France when the Wall fell?", "--kb", "sample"]
    if is_stored:
        tempqa.load([WORLD], tmp_path / "store")
        arguments = ["who was president of valdoria in 1962", "--kb", tmp_path / "store"]
    assert (
        imported_by("ask", *arguments) & {*HEAVY, *FOR_OTHER_KBS, "tempqa.evaluation"} <= FOR_WORDS
    )


def test_a_program_that_has_asked_can_use_all_of_spacy_and_can_fork():
    script = """
import os, sys, tempqa
from tempqa.understand.loading import load_models
load_models()
import spacy
assert spacy.info is spacy.cli.info and callable(spacy.cli.download)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
if hasattr(os, "fork") and os.fork():
    os.wait()
"""
    environment = {name: value for name, value in os.environ.items() if "ORT_" not in name}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, timeout=120)
