"""No question runs without end, and whatever stops one leaves no process behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pyoxigraph as ox
import pytest
import rdflib
from support import cli, rows, shown, write_rows
from workbench import SLOW

import tempqa
from tempqa.kb.sample import SAMPLES

WALL = "who led France when the Wall fell?"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i FILTER(?c != ?f || ?f != ?i) }"
GREEDY = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?c ?f ?i"
_DIGITS = " ".join(f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(12))
WITHOUT_DATA = f"ASK {{ {_DIGITS} FILTER({' + '.join(f'?v{n}' for n in range(12))} < 0) }}"


@pytest.fixture
def limited(tmp_path):
    def pipeline(settings, kb="sample"):
        (tmp_path / "limits.toml").write_text(settings)
        return tempqa.Pipeline(kb, pipeline=tmp_path / "limits.toml")

    return pipeline


@pytest.fixture(scope="module")
def sample_file(tmp_path_factory):
    ox.serialize(SAMPLES["sample"](), path := tmp_path_factory.mktemp("sample") / "sample.nt")
    return path


@pytest.mark.parametrize("kind", ["memory", "store", "rdflib"])
def test_a_query_is_stopped_at_the_deadline_and_the_kb_goes_on(
    limited, sample_file, tmp_path, kind
):
    kb = rdflib.Graph().parse(sample_file) if kind == "rdflib" else "sample"
    if kind == "store":
        tempqa.load(sample_file, kb := tmp_path / "store")
    pipeline = limited("timeout = 1.5", kb)
    with pytest.raises(tempqa.KBError, match=r"limit of 1\.5 s.*TEMPQA_TIMEOUT"):
        pipeline.ask("", given={"sparql": ENDLESS})
    label = "SELECT ?name { wd:Q11696 rdfs:label ?name }"
    assert shown(pipeline.ask("", given={"sparql": label})) == ["President of the United States"]


def test_so_is_a_lambda_and_a_query_that_needs_no_data(limited):
    pipeline = limited("timeout = 0.5")
    with pytest.raises(tempqa.KBError, match=r"limit of 0\.5 s"):
        pipeline.execute(SLOW)
    with pytest.raises(tempqa.KBError, match=r"limit of 0\.5 s"):
        pipeline.ask("", given={"sparql": WITHOUT_DATA})


def test_a_query_is_stopped_at_the_bound_on_memory(limited):
    pipeline = limited("memory = 50")
    with pytest.raises(tempqa.KBError, match="more memory than the limit of 50 MB"):
        pipeline.ask("", given={"sparql": GREEDY})
    assert shown(pipeline.ask(WALL)) == ["François Mitterrand"]


@pytest.mark.parametrize("setting", ["timeout = 0", 'timeout = "soon"', "memory = -1"])
def test_a_bad_limit_is_named(limited, setting):
    with pytest.raises(tempqa.InputError, match=f"{setting.split()[0]} must be"):
        limited(setting)


def test_a_slow_question_holds_up_no_other_thread(limited):
    pipeline = limited("timeout = 3")
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(pipeline.ask, "", given={"sparql": ENDLESS})
        assert shown(pipeline.ask(WALL)) == ["François Mitterrand"] and not slow.done()
        assert isinstance(slow.exception(), tempqa.KBError)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_run_goes_on_and_can_be_resumed_with_more_time(tmp_path, monkeypatch, jobs):
    questions = write_rows(tmp_path / "q.jsonl", [{"question": WALL}] * 4)
    given = write_rows(tmp_path / "g.jsonl", [{"id": n, "sparql": ENDLESS} for n in (1, 2, 3)])
    command = ("run", questions, "--out", out := tmp_path / "out.jsonl", "--jobs", jobs)
    monkeypatch.setenv("TEMPQA_TIMEOUT", "1")
    assert cli(*command, "--given", f"sparql={given}").returncode == 0
    assert [row["status"] for row in rows(out)] == ["error"] * 3 + ["answered"]
    monkeypatch.setenv("TEMPQA_TIMEOUT", "30")
    assert cli(*command, "--resume").returncode == 0
    assert [row["status"] for row in rows(out)] == ["answered"] * 4


def busy_worker(process):
    for _ in range(1_200):
        for child in psutil.Process(process.pid).children():
            if sum(child.cpu_times()[:2]) > 0.7:
                return child
        time.sleep(0.05)
    pytest.fail("No worker took up the query.")


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_stops_the_command_and_its_worker(stop, status):
    command = [sys.executable, "-m", "tempqa", "exec", SLOW]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        worker = busy_worker(process)
        process.send_signal(signal.Signals[stop])
        # The worker holds the pipe too, so this returns only once it has gone.
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == status, worker


@pytest.mark.skipif(os.name == "nt", reason="forks")
def test_a_script_with_no_guard_runs_once_and_may_fork(tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit('A file in the working folder was run.')")
    (tmp_path / "own").mkdir()
    (script := tmp_path / "own/script.py").write_text(
        f"""
import multiprocessing, tempqa
print("started", flush=True)
pipeline = tempqa.Pipeline()
def label(_=None):
    return pipeline.ask({WALL!r}).answers[0].label
first = label()
with multiprocessing.get_context("fork").Pool(2) as pool:
    print({{first, *pool.map(label, range(4)), label()}})
"""
    )
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, cwd=tmp_path, timeout=120
    )
    assert (done.stdout, done.returncode) == ("started\n{'François Mitterrand'}\n", 0), done.stderr
