"""Runs each command in a fork of one process that has already loaded tempqa.

A command so run is a real process, with its own exit status, environment and workers, and spares
the tests a second and a half. test_starting.py starts the commands from nothing.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from pathlib import Path

SECONDS = 600
_STREAMS = ("stdin", "stdout", "stderr")
#: They load the models, and encode the names of the relations that most tests meet.
_WARMING = {
    "who was US president when Jaws was released?": "sample",
    "who was president of valdoria in 1980?": Path(__file__).parent / "world/world-wikidata.ttl",
}
_busy = threading.Lock()


def run(arguments, **options):
    """As `subprocess.run` would run `python -m tempqa`."""
    if _can_fork(options) and _busy.acquire(blocking=False):
        try:
            return _forked(arguments, **options)
        finally:
            _busy.release()
    command = [sys.executable, "-m", "tempqa", *arguments]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=SECONDS, **options
    )


def _can_fork(options):
    if sys.platform != "linux" or not options.keys() <= {"cwd", "env", "input"}:
        return False
    return _read_at_start(options.get("env") or os.environ) == _READ_AT_START


def _read_at_start(environment):
    prefixes = ("PYTHON", "LC_", "LANG")
    return {name: value for name, value in environment.items() if name.startswith(prefixes)}


_READ_AT_START = _read_at_start(os.environ)


def _forked(arguments, cwd=None, env=None, input=""):
    with tempfile.TemporaryDirectory() as folder:
        stdin, *outputs = (Path(folder, name) for name in _STREAMS)
        stdin.write_text(input, encoding="utf-8")
        job = [arguments, os.path.abspath(cwd or "."), dict(env or os.environ), folder]
        print(json.dumps(job), file=_launcher().stdin, flush=True)
        status = int(_launcher().stdout.readline())
        stdout, stderr = (path.read_text(encoding="utf-8") for path in outputs)
    return subprocess.CompletedProcess(arguments, status, stdout, stderr)


@cache
def _launcher():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-P", __file__], **pipes)
    atexit.register(process.communicate)
    return process


def _load():
    """Only what no setting of a test bears on. It must leave no thread."""
    from typer.main import get_command

    import tempqa.evaluation.experiment
    import tempqa.kb.remote.opening
    from tempqa.cli.main import app
    from tempqa.common.workers.guarded import _shared_pool
    from tempqa.logic import parse

    gc.disable()
    get_command(app)
    parse("now()")
    with tempfile.TemporaryDirectory() as cache_folder:
        os.environ["XDG_CACHE_HOME"] = cache_folder
        for question, kb in _WARMING.items():
            tempqa.ask(question, kb)
    _shared_pool(os.getpid()).close()
    deadline = time.monotonic() + 30
    while len(os.listdir("/proc/self/task")) > 1:  # the workers' readers end with them
        assert time.monotonic() < deadline, "A fork would wait for ever for this thread."
        time.sleep(0.01)
    gc.collect()
    gc.freeze()


def _next_job():
    """Returns in each fork, with its job."""
    with open(os.dup(0), encoding="utf-8") as jobs:
        for line in jobs:
            if (child := os.fork()) == 0:
                return json.loads(line)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    os._exit(0)


def _become(arguments, cwd, environment, folder):
    for number, name in enumerate(_STREAMS):
        with open(Path(folder, name), "ab" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.path.insert(0, cwd)
    sys.argv[1:] = arguments
    signal.alarm(SECONDS)
    runpy.run_module("tempqa", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    _load()
    _become(*_next_job())
