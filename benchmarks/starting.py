"""How long a command takes in a fresh process, beside the time to import its libraries.

python benchmarks/starting.py [KB [QUESTION]]
"""

import os
import subprocess
import sys
import time
from pathlib import Path

QUESTION = "who led France when the Wall fell?"
RUNS = 9  # of which the best counts, so that the bytecode is cached and other work weighs little

# At exit, it lists the modules that were imported, in order.
_LISTING = """
import atexit, runpy, sys
specs = lambda: ((name, getattr(own, "__spec__", None)) for name, own in list(sys.modules.items()))
atexit.register(lambda: print(*(name for name, spec in specs() if spec), file=sys.stderr))
runpy.run_module("tempqa", run_name="__main__")
"""
_AS_TEMPQA_IMPORTS = """
import os, sys, types
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules.update({"torch": None, "spacy.cli.info": types.SimpleNamespace(info=None)})
"""


def cold_ask(kb: str | Path = "sample", question: str = QUESTION) -> tuple[float, float]:
    """Seconds for `ask`, and for importing every module outside tempqa that it loads."""
    arguments = ("ask", question, "--kb", str(kb))
    imports = (f"__import__({name!r})" for name in libraries(*arguments))
    floor = ("-c", "\n".join([_AS_TEMPQA_IMPORTS, *imports]))
    runs = [(_seconds("-m", "tempqa", *arguments), _seconds(*floor)) for _ in range(RUNS)]
    return min(ours for ours, _ in runs), min(bare for _, bare in runs)


def start_seconds(*args: str | Path) -> float:
    """Seconds for `tempqa ARGS`, from the start of the process to its end."""
    return min(_seconds("-m", "tempqa", *map(str, args)) for _ in range(RUNS))


def libraries(*args: str) -> list[str]:
    names = _python("-c", _LISTING, *args).splitlines()[-1].split()
    return [name for name in names if name.partition(".")[0] not in ("tempqa", "__main__")]


def _seconds(*args: str) -> float:
    started = time.perf_counter()
    _python(*args)
    return time.perf_counter() - started


def _python(*args: str) -> str:
    """What the process wrote to stderr."""
    caching = {key: own for key, own in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, env=caching)
    is_unanswered = done.returncode == 1 and done.stdout and "Traceback" not in done.stderr
    if done.returncode and not is_unanswered:
        raise RuntimeError(done.stderr)
    return done.stderr


if __name__ == "__main__":
    seconds, floor = cold_ask(*sys.argv[1:])
    print(f"ask     {seconds:.3f} s, {seconds / floor:.2f}× its libraries' {floor:.3f} s")
    print(f"--help  {start_seconds('--help'):.3f} s")
