"""How many requests a question takes on live Wikidata's client, with no reply in its cache.

python benchmarks/remote.py [STORE QUESTIONS]

Servers on loopback stand in for Wikidata. By default they hold the tests' invented world.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import tempqa
from tempqa.evaluation.running.batch import read_questions

TESTS = Path(__file__).parent.parent / "tests"
sys.path.insert(0, str(TESTS))
from servers import ActionApi, Server, names_in_store, store_reply  # noqa: E402

AS_OF = "2021-03-01"


def requests_for(store: Path, questions: Path) -> list[int]:
    with Server(store_reply(store)) as service, ActionApi(names_in_store(store)) as search:
        os.environ.update(TEMPQA_WIKIDATA_SPARQL=service.url, TEMPQA_WIKIDATA_API=search.url)
        os.environ.update(TEMPQA_WIKIDATA_RATE="1000000", TEMPQA_CONTACT="operator@example.org")
        os.environ.update(TEMPQA_CACHE_HOURS="0")
        pipeline = tempqa.Pipeline("wikidata", as_of=AS_OF)
        return sorted(pipeline.ask(one.text).requests for one in read_questions(questions))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if not (paths := [Path(name) for name in sys.argv[1:]]):
            paths = [Path(folder, "store"), TESTS / "world/questions.jsonl"]
            tempqa.load(TESTS / "world/world-wikidata.ttl", paths[0])
        counts = requests_for(*paths)
    median, high = statistics.median(counts), counts[len(counts) * 95 // 100]
    print(f"{len(counts)} questions: median {median:g}, 95% within {high}, at most {counts[-1]}")
