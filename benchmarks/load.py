"""The server under 16 clients for a minute, against one client in the same run.

    python benchmarks/load.py STORE QUESTIONS [SECONDS]

It fails on any error, on any answer that differs from the one client's, and on growing memory.
It reads memory from /proc, so it needs Linux.
"""

import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import requests

from tempqa.evaluation.running.batch import read_questions

CLIENTS = 16
MOST_GROWTH = 1.05  # over the second half of the measured time


class Reply(NamedTuple):
    question: str
    status: int
    result: dict[str, Any]
    seconds: float


def ask(session: requests.Session, url: str, question: str) -> Reply:
    started = time.perf_counter()
    reply = session.get(url + "api/ask", params={"q": question}, timeout=120)
    result = {**reply.json(), "seconds": None}
    return Reply(question, reply.status_code, result, time.perf_counter() - started)


def client(url: str, questions: list[str], seed: int, until: float) -> list[Reply]:
    chance, replies = random.Random(seed), []
    with requests.Session() as session:
        while time.monotonic() < until:
            replies.append(ask(session, url, chance.choice(questions)))
    return replies


def megabytes(pid: int) -> float:
    """Of the server and its workers, less the files that they map."""
    family = [str(pid)]
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        family += children.read_text().split()
    statuses = "".join(Path(f"/proc/{own}/status").read_text() for own in family)
    return sum(map(int, re.findall(r"RssAnon:\s*(\d+)", statuses))) / 1024


def crowd(
    url: str, questions: list[str], seconds: float, pid: int
) -> tuple[list[Reply], list[float]]:
    until, memory = time.monotonic() + seconds, [megabytes(pid)]
    with ThreadPoolExecutor(CLIENTS) as pool:
        seeds = (random.getrandbits(32) for _ in range(CLIENTS))
        clients = [pool.submit(client, url, questions, seed, until) for seed in seeds]
        for _ in range(4):
            time.sleep(seconds / 4)
            memory.append(megabytes(pid))
    return [reply for one in clients for reply in one.result()], memory


def measure(url: str, questions: list[str], seconds: float, pid: int) -> bool:
    random.seed(0)
    warming, _ = crowd(url, questions, seconds, pid)  # each worker fills its own caches
    with requests.Session() as session:
        alone = {question: ask(session, url, question) for question in questions}
    replies, memory = crowd(url, questions, seconds, pid)
    every = [*warming, *alone.values(), *replies]
    errors = sum(reply.status != 200 for reply in every)
    differing = sum(reply.result != alone[reply.question].result for reply in every)
    rate, own_rate = len(replies) / seconds, len(alone) / sum(r.seconds for r in alone.values())
    times, growth = [reply.seconds for reply in replies], memory[-1] / memory[2]
    print(f"Requests     {len(every):,}: {errors} errors, {differing} answers unlike one client's")
    print(f"Throughput   {rate:.1f} a second, {rate / own_rate:.1f}× one client's")
    print(f"Latency      median {median(times):.2f} s, 99% {quantiles(times, n=100)[-1]:.2f} s")
    print(f"Memory, MB   {', '.join(f'{size:.0f}' for size in memory)}")
    print(f"Growth       {growth:.3f}× over the second half")
    return not (errors or differing) and growth <= MOST_GROWTH


def main(store: str, file: str, seconds: str = "60") -> int:
    questions = [question.text for question in read_questions(Path(file))]
    command = [sys.executable, "-m", "tempqa", "serve", "--kb", store, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            url = "".join(server.stdout.readline().split()[-1:])
            return int(not (url and measure(url, questions, float(seconds), server.pid)))
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else __doc__)
