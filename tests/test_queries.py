"""The worked examples in queries/. Run this file to rewrite their steps; it keeps their answers."""

import tomllib

import pytest
from support import ROOT, shown

import tempqa

EXAMPLES = sorted((ROOT / "queries").glob("*.toml"))


def steps_of(result):
    steps = result.steps
    return {
        "lambda": steps.lambda_,
        "sample": {
            "kb_lambda": steps.kb_lambda,
            "anchor_sparql": list(steps.anchor_sparql),
            "sparql": steps.sparql,
        },
    }


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example(sample, path):
    example = tomllib.loads(path.read_text(encoding="utf-8"))
    result = sample.ask(example.pop("question"))
    assert shown(result) == example.pop("answers")
    assert steps_of(result) == example


def test_a_typical_query_is_under_30_lines():
    examples = (tomllib.loads(path.read_text(encoding="utf-8")) for path in EXAMPLES)
    lengths = sorted(len(example["sample"]["sparql"].splitlines()) for example in examples)
    assert lengths[len(lengths) * 3 // 4] < 30


def rewrite(path, pipeline):
    head = path.read_text(encoding="utf-8").partition("\nlambda = ")[0].rstrip()
    steps = pipeline.ask(tomllib.loads(head)["question"]).steps
    anchors = ", ".join(f"'''\n{query}'''" for query in steps.anchor_sparql)
    lines = [
        f"{head}\nlambda = '''{steps.lambda_}'''\n",
        f"[sample]\nkb_lambda = '''{steps.kb_lambda}'''",
        f"anchor_sparql = [{anchors}]",
        f"sparql = '''\n{steps.sparql}'''\n",
    ]
    path.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    for example_path in EXAMPLES:
        rewrite(example_path, tempqa.Pipeline("sample", as_of="2025-06-01"))
