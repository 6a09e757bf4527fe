"""`eval`, `score`, `diff` and `train`, on a small file in TempQA-WD's format."""

import json

import pytest
from rdflib.plugins.sparql import prepareQuery
from support import AS_OF, WORLD, cli, rows, write_rows

from tempqa import InputError
from tempqa.weights.decision import load_decisions

PRESIDENTS = {
    1934: "Edmund O'Tarrow",
    1959: "Maren Oskel",
    1964: "Maren Oskel",
    1977: "Tobias Quill",
    1983: "Tobias Quill",
    2019: "Davor Lenz",
}


def ok(*args):
    done = cli(*args)
    assert done.returncode == 0, done.stderr
    return done


def report(*args):
    return json.loads(ok(*args, "--json").stdout)


@pytest.fixture(scope="module")
def gold(tmp_path_factory, valdoria):
    """One question that is won, one lost to a name, and one that the KB cannot answer."""
    plain = valdoria.ask("who was president of valdoria in 1962")
    steps, post = plain.steps, plain.steps.entities[0].iri
    row = {
        "ANSWERS": [plain.answers[0].value],
        "LAMBDA": steps.lambda_,
        "ENTITIES": [{"SURFACEFORM": "president of valdoria", "WIKIDATAID": post}],
        "RELATIONS": [{"SUBJECT": "?a", "PROP": "wdt:P39", "OBJECT": post}],
        "LAMBDA_KBSPECIFIC": steps.kb_lambda,
        "SPARQL": f"SELECT ?a {{ ?a p:P39 ?e. ?e ps:P39 <{post}>; pq:P580 ?s; pq:P582 ?t "
        "FILTER(YEAR(?s) <= 1962 && YEAR(?t) >= 1962) "
        "FILTER NOT EXISTS { ?e wikibase:rank wikibase:DeprecatedRank } }",
        "CATEGORY": "Simple",
    }
    renamed = json.loads(
        json.dumps(row).replace("valdoria", "oldland").replace("president", "nabob")
    )
    listed = [
        {**row, "ID": "won", "TEXT": "name the person who was president of valdoria in 1962"},
        {
            **renamed,
            "ID": "name",
            "TEXT": "who was nabob of oldland in 1962",
            "CATEGORY": "medium",
        },
        {**row, "ID": "absent", "TEXT": plain.question + " then", "ANSWERS": ["wd:Q1"]},
        {**row, "ID": "no gold", "TEXT": "when did the amber war end then", "ANSWERS": []},
    ]
    path = tmp_path_factory.mktemp("gold") / "dev.json"
    path.write_text(json.dumps(listed))
    return path


def test_eval_uses_the_data_sets_conventions_and_blames_each_loss(gold):
    found = report("eval", gold, "--kb", WORLD)
    assert (found["f1"], found["questions"], found["skipped"]) == (pytest.approx(1 / 3), 3, 1)
    origin = found["provenance"]
    assert (origin["as_of"], origin["kb"], origin["version"]) == (AS_OF, str(WORLD), "0.1.0")
    assert origin["weights"].startswith("shipped@") and origin["pipeline"].startswith("tempqa-wd@")
    assert {one["id"]: one["stage"] for one in found["lost"]} == {
        "name": "entities",
        "absent": "the KB lacks it",
    }
    simple = found["breakdown"]["category"]["simple"]
    assert (simple["questions"], simple["f1"], simple["intervals"]["f1"]) == (2, 0.5, [0, 1])


def test_the_ablation_shows_which_gold_helps(gold, tmp_path):
    found = report("eval", gold, "--kb", WORLD, "--gold", "all", "--ids", "won,name")
    assert {stage: one["f1"] for stage, one in found["ablation"].items()} == {
        **{"none": 0.5, "lambda": 0.5},
        **dict.fromkeys(("entities", "relations", "kb-lambda", "sparql"), 1),
    }
    assert "SPARQL (the ceiling)  0.667" in ok("eval", gold, "--kb", WORLD, "--gold", "all").stdout


def test_gold_entities_come_from_the_query_where_they_are_not_listed(gold, tmp_path):
    kept = ("ID", "TEXT", "ANSWERS", "SPARQL")
    bare = [{key: row[key] for key in kept} for row in json.loads(gold.read_text())[:1]]
    (test := tmp_path / "test.json").write_text(json.dumps(bare))
    found = report("eval", test, "--kb", WORLD, "--gold", "relations")
    assert (found["f1"], found["steps"]["triples"]["f1"]) == (1, 1)
    assert found["provenance"]["given"] == "entities, relations"
    refused = cli("eval", test, "--kb", WORLD, "--gold", "amr")
    assert (refused.returncode, "no gold for 'amr'" in refused.stderr) == (2, True)


def test_a_malformed_lambda_loses_only_its_row_and_the_runs_can_be_compared(gold, tmp_path):
    right = json.loads(gold.read_text())[0]["LAMBDA"]
    given = [{"id": "won", "lambda": "lambda a. ("}, {"id": "name", "lambda": right}]
    option = f"lambda={write_rows(tmp_path / 'given.jsonl', given)}"
    before, after = tmp_path / "before.jsonl", tmp_path / "after.jsonl"
    ok("eval", gold, "--kb", WORLD, "--out", before)
    ok("eval", gold, "--kb", WORLD, "--out", after, "--given", option, "--jobs", 2)
    assert [row["status"] for row in rows(after)] == ["error", "answered", "answered", "answered"]
    changes = report("diff", gold, before, after)
    assert [(one["id"], one["stage"]) for one in changes["won"]] == [("name", "entities")]
    assert [(one["id"], one["stage"]) for one in changes["lost"]] == [("won", "error")]
    assert "no answer → Maren Oskel" in ok("diff", gold, before, after).stdout


def test_a_pipeline_file_changes_only_what_it_names(gold, tmp_path):
    (tmp_path / "own.toml").write_text("candidates = 3")
    found = report("eval", gold, "--kb", WORLD, "--ids", "won", "--pipeline", tmp_path / "own.toml")
    assert found["provenance"]["as_of"] == AS_OF


def test_another_systems_failures_are_its_own(gold, tmp_path):
    right = json.loads(gold.read_text())[0]["LAMBDA"]
    lines = [
        json.dumps({"id": "won", "lambda": None}),
        json.dumps({"id": "name", "lambda": ["lambda a. (", right]}),
        '{"id": "absent", "lambda": "lambda a. interval(a, "unescaped")"}',
    ]
    (given := tmp_path / "given.jsonl").write_text("\n".join(lines))
    command = ("eval", gold, "--kb", WORLD, "--given", f"lambda={given}", "--out", tmp_path / "o")
    assert "has lambda for 3 of 4 questions" in ok(*command).stderr
    assert [row["status"] for row in rows(tmp_path / "o")][:3] == ["error", "answered", "error"]
    write_rows(given, [{"id": "name", "lambda": right.replace("1962", "1963")}])
    assert "cannot be resumed" in cli(*command, "--resume").stderr


def test_a_run_that_was_cut_short_is_resumed(gold, tmp_path):
    out = tmp_path / "run.jsonl"
    whole = report("eval", gold, "--kb", WORLD, "--out", out)
    first, second, *_ = out.read_text().splitlines(keepends=True)
    out.write_text(first + second[:50])
    assert report("eval", gold, "--kb", WORLD, "--out", out, "--resume") == whole
    assert out.read_text().startswith(first)


def test_the_qald_files_match_and_score_the_same(gold, tmp_path):
    own = report("eval", gold, "--kb", WORLD, "--exact", "--qald", tmp_path)
    paths = tmp_path / "gold.json", tmp_path / "predictions.json"
    wanted, given = (json.loads(path.read_text())["questions"] for path in paths)
    assert [one["id"] for one in wanted] == [one["id"] for one in given]
    (entity,), (date,) = (q["answers"][0]["results"]["bindings"] for q in (wanted[2], given[3]))
    assert entity["answer"] == {"type": "uri", "value": "http://www.wikidata.org/entity/Q1"}
    assert date["answer"]["value"] == "1945-05-08T00:00:00Z"
    assert all(prepareQuery(one["query"]["sparql"]) for one in wanted)
    assert report("score", *paths, "--exact")["gerbil"] == own["gerbil"]


def test_f1_is_given_with_and_without_declining(gold, tmp_path):
    (wary := tmp_path / "wary.toml").write_text("threshold = 1")
    found = report("eval", gold, "--kb", WORLD, "--ids", "won", "--pipeline", wary)
    assert (found["f1"], found["without_declining"]["f1"], found["declined"]) == (0, 1, 1)


def test_files_with_no_id_in_common_are_refused(gold, tmp_path):
    done = cli("score", gold, write_rows(tmp_path / "run.jsonl", [{"id": 2, "answers": []}]))
    assert (done.returncode, "no question id in common" in done.stderr) == (2, True)


def test_an_input_is_never_overwritten(gold):
    for command in ("eval", "train"):
        assert "is an input" in cli(command, gold, "--kb", WORLD, "--out", gold).stderr


def test_trained_weights_are_used_warned_of_and_cross_validated(tmp_path):
    listed = [
        {"question": f"Who was Valdoria's president in {year}?", "answers": [name]}
        for year, name in PRESIDENTS.items()
    ]
    questions, weights = write_rows(tmp_path / "q.jsonl", listed), tmp_path / "weights.json"
    options = ("--kb", WORLD, "--as-of", AS_OF)
    assert "Confidence, held out" in ok("train", questions, *options, "--out", weights).stdout

    seen = ok("eval", questions, *options, "--weights", weights)
    assert f"trained on {len(listed)} of these" in seen.stderr
    assert f"weights: {weights}@" in seen.stdout
    held_out = report("eval", questions, *options, "--weights", weights, "--cross-validate")
    assert (held_out["trained_on"], held_out["f1"] > 0.9) == (0, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{}", "not a file that"), ('{"format": 3}', "Upgrade"), ("x", "not a file")],
)
def test_other_files_are_not_taken_for_weights(tmp_path, text, cause):
    (tmp_path / "w.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_decisions(tmp_path / "w.json")
