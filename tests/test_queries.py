"""The worked examples in queries/. Run this file to rewrite their steps; it keeps their answers."""

import json
import tomllib

import pytest
from support import ROOT, shown

import tempqa

EXAMPLES = sorted((ROOT / "queries").glob("*.toml"))
KBS = ("sample", "sample-freebase")
AS_OF = "2025-06-01"


def read_example(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def answers_on(example, kb):
    return example[kb].get("answers", example["answers"])


@pytest.fixture(scope="module", params=KBS)
def opened(request):
    return request.param, tempqa.Pipeline(request.param, as_of=AS_OF)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example(opened, path):
    (kb, pipeline), example = opened, read_example(path)
    result = pipeline.ask(example["question"])
    steps, own = result.steps, example[kb]
    assert shown(result) == answers_on(example, kb)
    assert steps.lambda_ == example["lambda"]
    assert (steps.kb_lambda, steps.sparql) == (own["kb_lambda"], own["sparql"])
    assert list(steps.anchor_sparql) == own["anchor_sparql"]
    assert pipeline.execute(steps.kb_lambda).answers == result.answers


def test_a_typical_query_is_under_30_lines():
    examples = map(read_example, EXAMPLES)
    lengths = sorted(len(example["sample"]["sparql"].splitlines()) for example in examples)
    assert lengths[len(lengths) * 3 // 4] < 30


def rewrite(path, pipelines):
    example = read_example(path)
    head = path.read_text(encoding="utf-8").partition("\nlambda = ")[0].rstrip()
    found = {kb: pipeline.ask(example["question"]).steps for kb, pipeline in pipelines.items()}
    lines = [f"{head}\nlambda = '''{found['sample'].lambda_}'''\n"]
    for kb, steps in found.items():
        anchors = ", ".join(f"'''\n{query}'''" for query in steps.anchor_sparql)
        own = example.get(kb, {}).get("answers")
        lines += [
            f"[{kb}]" + f"\nanswers = {json.dumps(own)}" * bool(own),
            f"kb_lambda = '''{steps.kb_lambda}'''",
            f"anchor_sparql = [{anchors}]",
            f"sparql = '''\n{steps.sparql}'''\n",
        ]
    path.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    samples = {kb: tempqa.Pipeline(kb, as_of=AS_OF) for kb in KBS}
    for example_path in EXAMPLES:
        rewrite(example_path, samples)
