"""The examples in the README and the docs."""

import re

from support import ROOT, cli


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert found
    return found


def test_the_readme_shows_what_its_first_command_prints():
    question = re.search(r'ask "(.*)"', blocks("README.md", "sh")[0])[1]
    assert cli("ask", question).stdout == blocks("README.md", "text")[0]


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[1] in (ROOT / ".ci/run").read_text()


def test_the_python_example_holds():
    (example,) = blocks("docs/usage.md", "python")
    exec(example, {})


def test_the_lambda_examples_run(sample):
    labels = [sample.execute(text).answers[0].label for text in blocks("docs/lambda.md", "lambda")]
    assert labels == ["Charles de Gaulle", "François Hollande"]
