"""`tempqa serve` in a process of its own, and a KB whose names are not to be trusted."""

import subprocess
import sys
from contextlib import contextmanager

import requests
from support import World

EVIL = '<img src=x onerror="document.title=1">\x1b[2J</script>'
#: Every three presidents, and nine times over either of a footballer's two spells at one club.
SLOW = "lambda a. " + " ^ ".join(
    [f"wdt:P39(f{one}, {one}, wd:Q11696)" for one in "abc"]
    + [f"wdt:P54(g{n}, wd:Q11571, wd:Q18656)" for n in range(9)]
)


def hostile_world(path):
    world = World().add(EVIL, "P39", "Mayor of Oru", "1990", "1999")
    world.add("Bo & Co + 100% Renn", "P39", "Mayor of Oru", "1999-05-01")
    text = world.save(path).read_text(encoding="utf-8")
    path.write_text(text.replace(world.id(EVIL) + " ", "<javascript:alert(1)> "), encoding="utf-8")
    return path


class Served:
    def __init__(self, process):
        self.process, self.url = process, process.stdout.readline().split()[-1]

    def get(self, path, headers=None, **parameters):
        return requests.get(self.url + path, parameters, headers=headers, timeout=60)

    def labels(self, q, **parameters):
        return [one["label"] for one in self.get("api/ask", q=q, **parameters).json()["answers"]]

    def gerbil(self, body, **parameters):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return requests.post(self.url + "gerbil", body, params=parameters, headers=headers)


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "tempqa", "serve", "--port", "0", *map(str, options)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield Served(process)
        finally:
            process.terminate()
            # Its workers hold the pipes too, so this also shows that they have gone.
            assert "Traceback" not in process.communicate(timeout=60)[1]
