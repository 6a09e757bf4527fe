"""The README and the docs: their examples run, and what they name exists."""

import re
import shlex
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from operator_table import with_the_table
from support import ROOT, commands, invoke

from tempqa.kb.sample import SAMPLES

DOCS = sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))
READMES = ["README.md", "queries/README.md", "training/README.md", "training/MODELS.md"]
PAGES = [*READMES, "CHANGELOG.md", "CONTRIBUTING.md", *DOCS]
COMMANDS = commands()
#: The parameters that name what a command reads.
INPUTS = {"kb", "kbs", "named", "docs", "sources", "questions", "dataset", "datasets", "gold"}
#: A path within the project, as against a user's file.
OWN_PATH = r"(?:tests|benchmarks|tempqa|pipelines|queries|training|docs)/[\w./*-]*|\w+/[\w/]+\.py"

each_page = pytest.mark.parametrize("page", PAGES)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def tokens(page):
    found = MarkdownIt("commonmark").enable("table").parse(text(page))
    return [token for outer in found for token in (outer, *(outer.children or ()))]


def blocks(page, *languages):
    return [one.content for one in tokens(page) if one.type == "fence" and one.info in languages]


def spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def files_shown(page):
    """A block that follows "`NAME`:" is that file."""
    return dict(re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", text(page), re.S))


def command_lines(script):
    """The words after each `tempqa`. A line that is indented goes on from the last."""
    for line in re.sub(r" \\\n *|\n +(?=\[)", " ", script).splitlines():
        for part in line.split(" && "):
            if found := re.match(r"(?:\$ |python -m )?tempqa (\w.*)", part):
                yield shlex.split(re.split(r"  +(?=[a-z#])| # ", found[1])[0])


def flags(name):
    parameters = COMMANDS[name].params
    return {"--help", *(flag for one in parameters for flag in one.opts if flag.startswith("--"))}


def is_synopsis(words):
    return any(word.startswith("[") or re.fullmatch(r"[A-Z_]+\.*", word) for word in words)


def parsed(name, *args):
    return COMMANDS[name].make_context(name, list(args)).params


def is_runnable(words):
    """Whether it ends by itself, and all that it reads is at hand. That leaves out every server."""
    if is_synopsis(words) or words[0] in ("serve", "mcp", "pull", "train"):
        return False
    values = (value for key, value in parsed(*words).items() if key in INPUTS and value)
    names = [one for own in values for one in (own if isinstance(own, list | tuple) else [own])]
    return all(name in SAMPLES or Path(name).exists() for name in names)


def shortened(word):
    """A set of test questions stands for its first few: other tests ask them all."""
    if not re.fullmatch(r"tests/.*\.jsonl", word):
        return word
    short = Path(Path(word).name)
    short.write_text("\n".join(text(word).splitlines()[:3]), encoding="utf-8")
    return short


def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, one in enumerate(found) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.fixture
def beside_its_files(page, tmp_path, monkeypatch):
    for name, content in files_shown(page).items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    for folder in ("tests", "queries"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)


def test_the_readme_shows_what_its_first_command_prints():
    question = re.search(r'ask "(.*)"', blocks("README.md", "sh")[0])[1]
    assert invoke("ask", question) == (0, blocks("README.md", "text")[0])


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[1] in text(".ci/run")


def test_the_readme_lists_every_page():
    assert [page for page in [*DOCS, "CONTRIBUTING.md"] if f" [{page}]" not in text(PAGES[0])] == []


@each_page
def test_the_examples_run_and_print_what_is_shown(page, beside_its_files):
    for example in blocks(page, "python"):
        if example not in files_shown(page).values():
            exec(example, {})
    for run in re.split(r"^(?=\$ )", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, *expected = run.splitlines()
        (words,) = command_lines(command)
        status, printed = invoke(*words)
        assert status == 0, command
        assert [line for line in expected if line not in printed.splitlines()] == [], command
    for words in command_lines("".join(blocks(page, "sh"))):
        if is_runnable(words):
            assert invoke(*map(shortened, words))[0] == 0, words


@each_page
def test_the_command_lines_parse(page):
    for words in command_lines("".join(blocks(page, "sh", "console"))):
        if not is_synopsis(words):
            parsed(*words)
    shown = "\n".join(blocks(page, "sh", "console", "text") + spans(page))
    for name, *args in command_lines(shown):
        assert set(re.findall(r"--[a-z-]+", " ".join(args))) <= flags(name), [name, *args]
    named = {span.split()[0] for span in spans(page) if re.match("--[a-z]", span)}
    assert named <= {flag for name in COMMANDS for flag in flags(name)}


def test_every_command_and_flag_is_documented():
    everything = "".join(map(text, DOCS))
    names = {f"tempqa {name}" for name in COMMANDS}.union(*map(flags, COMMANDS)) - {"--help"}
    assert [name for name in names if not re.search(rf"{name}(?![\w-])", everything)] == []


@each_page
def test_the_links_lead_somewhere(page):
    broken = []
    for token in tokens(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            path, _, anchor = link.partition("#")
            target = (ROOT / page).parent / path if path else ROOT / page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert broken == []


@each_page
def test_the_files_that_are_named_exist(page):
    words = " ".join(spans(page) + blocks(page, "sh", "text")).split()
    paths = [word for word in words if re.fullmatch(OWN_PATH, word)]
    assert [p for p in paths if not any([*ROOT.glob(p), *ROOT.glob(f"tempqa/{p}")])] == []


def test_the_amr_example_runs(sample):
    (graph,) = blocks("docs/lambda.md", "amr")
    assert sample.ask("", given={"amr": graph}).answers[0].label == "Charles de Gaulle"


def test_the_operators_are_listed_as_their_table_has_them():
    assert with_the_table(text("docs/lambda.md")) == text("docs/lambda.md")


def test_the_ways_to_say_it_run(sample):
    section = text("docs/lambda.md").partition("## How to say it")[2].partition("##")[0]
    stand_ins = {"P": re.search("`P` stands for `(.*)`", section)[1], "Y": "wd:Q2042"}
    for question, written in re.findall(r"\| (.*) \| `(.*)` \|", section):
        stand_ins["X"] = '"Cold War"' if "event" in question else "wd:Q3052772"
        written = re.sub(r"\b[PXY]\b", lambda letter: stand_ins[letter[0]], written)
        assert sample.execute(
            written,
        ).answers, question


def test_the_lambda_examples_run(sample):
    labels = [sample.execute(one).answers[0].label for one in blocks("docs/lambda.md", "lambda")]
    assert labels == ["Charles de Gaulle", "François Hollande"]
