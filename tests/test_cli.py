import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from support import AS_OF, WORLD, cli, rows

VALDORIA = ("--kb", WORLD, "--as-of", AS_OF)


def test_the_first_command_needs_nothing_and_warns_of_nothing():
    done = cli("ask", "who led France when the Wall fell?")
    assert (done.returncode, done.stderr) == (0, "")
    for part in ("François Mitterrand", "1981-05-21 to 1995-05-17", 'Took "wall" for Berlin Wall'):
        assert part in done.stdout


def test_the_sample_says_that_it_is_one():
    done = cli("ask", "who was king of Spain in 1600?")
    assert done.returncode == 1
    assert "bundled sample" in done.stdout and "tempqa load" in done.stdout


def test_explain_shows_each_stage_and_the_rivals():
    lines = cli("ask", "who directed the last lantern", "--explain", *VALDORIA).stdout.splitlines()
    assert {"λ", "Entities", "Relations", "KB-specific λ", "SPARQL", "Answer"} <= set(lines)
    assert sum("The Last Lantern | director →" in line for line in lines) >= 2


def test_exec_runs_an_edited_lambda():
    steps = json.loads(cli("ask", "president of valdoria in 1962", "--json", *VALDORIA).stdout)[
        "steps"
    ]
    done = cli("exec", steps["kb_lambda"].replace("1962", "1980"), *VALDORIA)
    assert done.stdout.startswith("Tobias Quill")


def test_the_environment_picks_the_kb():
    done = cli("ask", "who is president of valdoria", env=os.environ | {"TEMPQA_KB": str(WORLD)})
    assert done.stdout.startswith("Davor Lenz")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["ask", ""], "empty"),
        (["ask", "x" * 2001], "2,000"),
        (["ask", "who was king on 31 June 1900"], "30 days"),
        (["ask", "who", "--as-of", "20210301"], "as-of"),
        (["ask", "who", "--kb", "nowhere"], "no KB 'nowhere'"),
        (["ask", "who", "--kb", "dbpedia"], "no KB 'dbpedia'"),
        (["ask", "who", "--pipeline", "fast"], "tempqa-wd"),
        (["ask", "who", "--schema", "dbpedia"], "no schema"),
        (["exec", "lambda a. f(a"], "Malformed"),
        (["load", "missing.nt", "--into", "x"], "missing.nt"),
        (["run", "missing.jsonl", "--out", "x"], "missing.jsonl"),
        (["score", "missing.json", "x"], "missing.json"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(tmp_path, args, cause):
    done = cli(*args, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_prompt_survives_a_bad_question_and_keeps_a_history(tmp_path):
    import pty

    pytest.importorskip("readline")
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "tempqa", "ask", *map(str, VALDORIA)]
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
    with subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        screen = b""
        for count, line in enumerate(
            ["who was king on 31 June 1900", "first king of ashkar", "quit"]
        ):
            while screen.count(b"? ") <= count:
                screen += os.read(keyboard, 4096)
            os.write(keyboard, line.encode() + b"\n")
        assert process.wait(60) == 0
    os.close(keyboard)
    assert b"30 days" in screen and b"Tarkhun" in screen
    assert "ashkar" in (tmp_path / "tempqa/history").read_text()


def test_load_run_and_score(tmp_path):
    gold, out = WORLD.with_name("questions.jsonl"), tmp_path / "out.jsonl"
    assert "Indexing names" in cli("load", WORLD, "--into", tmp_path / "kb").stderr
    done = cli("run", gold, "--out", out, "--kb", tmp_path / "kb", "--as-of", AS_OF, "--jobs", 2)
    assert done.returncode == 0
    assert [row["id"] for row in rows(out)] == [row["id"] for row in rows(gold)]
    score = json.loads(cli("score", gold, out, "--json").stdout)
    assert (score["f1"], score["questions"], score["skipped"]) == (1.0, 63, 5)


def test_run_does_not_overwrite_its_questions(tmp_path):
    (tmp_path / "q.txt").write_text("who is president of France")
    assert cli("run", "q.txt", "--out", "./q.txt", cwd=tmp_path).returncode == 2
    assert (tmp_path / "q.txt").read_text() == "who is president of France"


def test_version_is_that_of_the_installed_package():
    done = cli("--version")
    assert (done.returncode, done.stdout) == (0, f"tempqa {version('tempqa')}\n")
