"""What the algebra's questions cost on the Wikidata snapshot: time, and requests to an endpoint.

python benchmarks/algebra.py STORE
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import tempqa

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import ActionApi, Server, names_in_store, store_reply

AS_OF, PASSES = "2021-03-01", 3
PREMIERS = "lambda a. wdt:P39(e, a, wd:Q14211)"
PRESIDENTS = "lambda a. wdt:P39(e, a, wd:Q11696)"
LENGTH = "lambda a. lambda k. interval(i, e) ^ duration(k, i)"
AGE = "lambda a. lambda k. interval(i, e) ^ start(s, i) ^ old(k, a, s)"
QUESTIONS = {
    "The British prime ministers": PREMIERS,
    "The longest-serving of them": f"argmax({PREMIERS}, {LENGTH}, 0, 1)",
    "The one with the most terms": f"argmax({PREMIERS}, lambda a. lambda k. tally(k, e), 0, 1)",
    "Those who never were Chancellor": f"{PREMIERS} ^ not(wdt:P39(g, a, wd:Q531471))",
    "Who served longer, Thatcher or Blair": "argmax(any(wd:Q7416, wd:Q9545), lambda a. lambda k. "
    "wdt:P39(e, a, wd:Q14211) ^ interval(i, e) ^ duration(k, i), 0, 1)",
    "The youngest US president on taking office": f"argmin({PRESIDENTS}, {AGE}, 0, 1)",
    "Obama's vice president": "lambda a. wdt:P39(e, a, wd:Q11699) ^ under(e, wd:Q76)",
    "Who was born in 1955": 'lambda a. wdt:P569(b, a, d) ^ overlap(d, date("1955"))',
}


def asked(kb: str, expression: str) -> tuple[float, int, str]:
    """On a KB that has been opened anew, and has only had its worker started."""
    pipeline = tempqa.Pipeline(kb, as_of=AS_OF)
    pipeline.execute("lambda a. wdt:P36(e, wd:Q142, a)")
    started = time.perf_counter()
    try:
        result = pipeline.execute(expression)
    except tempqa.KBError:
        return time.perf_counter() - started, 0, "refused"
    labels = [answer.label for answer in result.answers]
    said = f"{len(labels)} answers" if len(labels) > 2 else ", ".join(labels)
    return time.perf_counter() - started, result.requests, said


def main(store: str) -> None:
    local = {name: min(asked(store, one) for _ in range(PASSES)) for name, one in QUESTIONS.items()}
    floor = next(iter(local.values()))[0]
    with Server(store_reply(store)) as service, ActionApi(names_in_store(store)) as search:
        os.environ.update(TEMPQA_WIKIDATA_SPARQL=service.url, TEMPQA_WIKIDATA_API=search.url)
        os.environ.update(TEMPQA_WIKIDATA_RATE="1000000", TEMPQA_CONTACT="operator@example.org")
        for name, expression in QUESTIONS.items():
            with tempfile.TemporaryDirectory() as cache:
                os.environ["XDG_CACHE_HOME"] = cache
                _, requests, remote = asked("wikidata", expression)
            seconds, _, said = local[name]
            assert remote == said, (name, remote, said)
            print(f"{name:45}{seconds:6.2f} s{seconds / floor:5.1f}×{requests:3} requests  {said}")


if __name__ == "__main__":
    main(sys.argv[1])
