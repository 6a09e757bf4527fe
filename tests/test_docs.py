"""The examples in the README and the docs."""

import re
import shlex

import pytest
from support import ROOT, cli

from tempqa.logic.nodes import OPERATORS


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert found
    return found


def test_the_readme_shows_what_its_first_command_prints():
    question = re.search(r'ask "(.*)"', blocks("README.md", "sh")[0])[1]
    assert cli("ask", question).stdout == blocks("README.md", "text")[0]


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[1] in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize("path", ["docs/usage.md", "docs/workbench.md"])
def test_the_python_example_holds(path):
    (example,) = blocks(path, "python")
    exec(example, {})


@pytest.mark.parametrize(
    "path", [f"docs/{name}.md" for name in ("documents", "extending", "own-rdf", "tables", "workbench")]
)
def test_the_commands_print_what_is_shown_of_the_files_that_are_shown(tmp_path, path):
    page = (ROOT / path).read_text(encoding="utf-8")
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", page, re.S):
        (tmp_path / name).write_text(content, encoding="utf-8")
    for run in "".join(blocks(path, "console")).split("$ tempqa ")[1:]:
        command, *expected = run.splitlines()
        printed = cli(*shlex.split(command), cwd=tmp_path).stdout.splitlines()
        assert [line for line in expected if line not in printed] == []


def test_the_example_of_given_output_holds():
    exec(blocks("docs/extending.md", "python")[-1], {})


def test_the_amr_example_runs(sample):
    (graph,) = blocks("docs/lambda.md", "amr")
    assert sample.ask("", given={"amr": graph}).answers[0].label == "Charles de Gaulle"


def test_every_operator_is_documented():
    page = (ROOT / "docs/lambda.md").read_text(encoding="utf-8")
    assert [name for name in OPERATORS if f"`{name}(" not in page] == []


def test_the_lambda_examples_run(sample):
    labels = [sample.execute(text).answers[0].label for text in blocks("docs/lambda.md", "lambda")]
    assert labels == ["Charles de Gaulle", "François Hollande"]
