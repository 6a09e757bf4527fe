"""Training the decision, and the files that hold it."""

import json

import pytest
from support import AS_OF, ROOT, invoke, shown, write_rows

import tempqa
from tempqa.common.errors import InputError
from tempqa.evaluation.questions.datasets import load_dataset
from tempqa.evaluation.seen import trained_on
from tempqa.train.deciding import fit, fit_decisions, guess_of
from tempqa.train.own_words import Study, learned_wordings
from tempqa.train.plan import read_plan
from tempqa.train.trying import Trial, Tried
from tempqa.weights import fingerprint
from tempqa.weights.decision import Decision, load_decisions, shipped_decisions, wording_of
from tempqa.weights.formats import SHIPPED_PASSAGES
from tempqa.weights.tagged import record_tagged, tagged_questions

RELEASED = ROOT / "tests" / "stores" / "format-1" / "weights.json"
START = Decision({"misfit": -1.0}, none=-3.0, threshold=0.5)

SHIPS = ["Marigold", "Petrel", "Halcyon", "Osprey", "Corinna", "Bellona", "Sandpiper"]
OWNERS = ["Ada Fenn", "Bo Marsh", "Cy Voss", "Di Orlo", "Ed Pike", "Flo Rehn", "Gus Thorne"]
INSURERS = ["Hal Crewe", "Ida Brisk", "Jo Tolmie", "Kit Brandt", "Lu Harlan", "Mo Dane", "Ned Roe"]
NEW_QUESTION = f"Who is the gaffer of {SHIPS[-1]}?"


def tried(answer, merit, **features):
    return Tried(features, frozenset([answer]), merit)


def trials(count, *candidates):
    return [Trial(f"question {n}", f"group {n}", candidates) for n in range(count)]


def test_many_questions_turn_the_ranking_and_one_does_not():
    rivals = tried("a", 0.0), tried("b", 1.0, misfit=1.0, telling=1.0)
    assert not guess_of(trials(1, *rivals)[0], fit(trials(1, *rivals), START)).is_right
    assert guess_of(trials(1, *rivals)[0], fit(trials(30, *rivals), START)).is_right


def test_questions_without_a_right_candidate_teach_declining():
    wrong = trials(40, tried("a", 0.0, misfit=1.0))
    assert guess_of(wrong[0], fit(wrong, START)).confidence < 0.5
    assert guess_of(wrong[0], START).confidence > 0.5


def test_a_cost_never_becomes_a_gain():
    rivals = tried("a", 0.0), tried("b", 1.0, misfit=1.0)
    assert fit(trials(50, *rivals), START).weights.get("misfit", 0.0) <= 0


def test_a_table_is_held_out_whole():
    rivals = tried("a", 0.0), tried("b", 1.0, misfit=1.0)
    fitted = fit_decisions([Trial(f"question {n}", "table", rivals) for n in range(9)], START, 3)
    assert fitted.model != START
    assert {fitted.held_out(f"question {n}") == START for n in range(9)} == {True}


@pytest.mark.parametrize(("helped", "failed", "floor"), [(1, 0, None), (3, 0, 0.75), (2, 9, None)])
def test_a_wording_has_to_help_often(helped, failed, floor):
    pair, trial = frozenset([("gaffer", "owner")]), Trial("", "")
    studies = [Study(trial, pair, pair, pair)] * helped + [Study(trial, pair, pair)] * failed
    assert learned_wordings(studies).get("gaffer", {}).get("owner") == floor


def test_a_wording_is_a_floor_and_one_word_of_a_phrase_lifts_less():
    model = START.knowing({wording_of("gaffers"): {"owner": 0.8}})
    assert model.lifted("gaffer", "owner", 0.01) == 0.8
    assert model.lifted("gaffer", "owner", 0.9) == 0.9
    assert model.lifted("gaffer", "insurer", 0.01) == 0.01
    assert model.lifted("deputy gaffer", "owner", 0.01) == 0.4


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A fleet whose users call an insurer a gaffer, and a table."""
    folder = tmp_path_factory.mktemp("fleet")
    lines = [
        "@prefix : <http://fleet.example/> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
    ]
    for n, (ship, owner, insurer) in enumerate(zip(SHIPS, OWNERS, INSURERS, strict=True)):
        lines.append(f':s{n} a :Ship; rdfs:label "{ship}"; :owner :o{n}; :insurer :i{n} .')
        lines.append(f':o{n} a :Person; rdfs:label "{owner}" .')
        lines.append(f':i{n} a :Person; rdfs:label "{insurer}" .')
    (folder / "fleet.ttl").write_text("\n".join(lines))
    (folder / "cups.csv").write_text("Year,Winner\n1990,Harwick\n1991,Belmont\n1992,Stoke\n")
    rows = [
        {"question": f"Who is the gaffer of {ship}?", "answers": [insurer]}
        for ship, insurer in zip(SHIPS[:-1], INSURERS, strict=False)
    ]
    rows += [
        {"question": f"Who was the winner in {year}?", "answers": [club], "table": "cups.csv"}
        for year, club in ((1990, "Harwick"), (1991, "Belmont"))
    ]
    write_rows(folder / "questions.jsonl", rows)
    return folder


def run(command, folder, *options):
    common = "--kb", folder / "fleet.ttl", "--as-of", AS_OF
    status, said = invoke(command, folder / "questions.jsonl", *common, *options)
    assert status == 0
    return said


def ask(folder, weights=None):
    return tempqa.ask(NEW_QUESTION, folder / "fleet.ttl", weights=weights)


@pytest.fixture(scope="module")
def trained(folder):
    said = run("train", folder, "--out", folder / "mine.json")
    assert "trained on 8 questions" in said
    assert "Confidence" in said
    return folder / "mine.json"


def test_training_learns_a_users_word(folder, trained):
    before, after = ask(folder), ask(folder, trained)
    assert shown(before) != [INSURERS[-1]]
    assert shown(after) == [INSURERS[-1]]
    assert after.provenance.weights.startswith(f"{trained}@")
    assert after.provenance.weights.split("@")[-1] != before.provenance.weights.split("@")[-1]


def test_a_fold_learns_wordings_from_the_other_folds_alone(trained):
    decisions = load_decisions(trained).decisions
    whole = decisions.model.wordings["gaffer"]["insurer"]
    held_out = decisions.held_out(f"Who is the gaffer of {SHIPS[0]}?")
    assert held_out.wordings["gaffer"]["insurer"] < whole


def test_jobs_change_nothing(folder, trained):
    run("train", folder, "--out", folder / "twice.json", "--jobs", 2)
    assert (folder / "twice.json").read_text() == trained.read_text()


def test_eval_and_score_count_what_was_trained_on(folder, trained):
    rows, options = folder / "run.jsonl", ("--weights", trained, "--json")
    assert json.loads(run("eval", folder, *options, "--out", rows))["trained_on"] == 8
    scored = invoke("score", folder / "questions.jsonl", rows, "--json")[1]
    assert json.loads(scored)["trained_on"] == 8
    held_out = json.loads(run("eval", folder, *options, "--cross-validate"))
    assert (held_out["trained_on"], held_out["f1"]) == (0, 1)


def test_no_fold_leaves_out_what_the_starting_weights_saw(folder, trained):
    run("train", folder, "--weights", trained, "--out", again := folder / "again.json")
    dataset = load_dataset(folder / "questions.jsonl")
    assert trained_on(dataset, again, is_cross_validated=True) == 8


@pytest.mark.parametrize(
    "change",
    [{"questions": {"0": 9}}, {"model": {"none": 0}}, {"folds": "x"}, {"format": 3}],
    ids=str,
)
def test_damaged_and_later_files_are_refused(tmp_path, trained, change):
    (path := tmp_path / "w.json").write_text(json.dumps(json.loads(trained.read_text()) | change))
    with pytest.raises(InputError, match=r"Train again|Upgrade"):
        load_decisions(path)


def test_released_weights_open_with_the_shipped_decision(folder):
    migrated = load_decisions(RELEASED).decisions
    assert migrated.model == shipped_decisions().model
    assert "511ec42d2d" in migrated.seen(is_cross_validated=True)
    assert "weights.json@" in ask(folder, RELEASED).provenance.weights


def test_released_weights_keep_their_wordings(sample):
    question, file = "Who is the gaffer of Jaws?", RELEASED.with_stem("weights-with-wordings")
    taught = tempqa.ask(question, "sample", weights=file)
    assert shown(taught) == ["Steven Spielberg"]
    assert taught.confidence > sample.ask(question).confidence


def test_weights_for_tables_or_documents_alone_open(tmp_path):
    (tables := tmp_path / "tables.json").write_text('{"format": 1, "tables": {"weights": {}}}')
    for path in (tables, SHIPPED_PASSAGES):
        assert load_decisions(path).decisions == shipped_decisions()


def test_the_taggers_questions_are_recorded_beside_it(tmp_path):
    assert not tagged_questions(tmp_path / "tagger.onnx")
    record_tagged(["Who won?"], tmp_path / "tagger.onnx")
    assert tagged_questions(tmp_path / "tagger.onnx") == {fingerprint("who won")}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('except_ids = ["a", "b"]', {"c": None}),
        ('only_for = "graph"', {"a": None, "c": None}),
        ('tables = "."', {"a": None, "b": "t.csv", "c": None}),
    ],
)
def test_a_plan_chooses_and_places_rows(tmp_path, keys, expected):
    kbs = {"a": "graph", "b": "t.csv", "c": ["graph", "other"]}
    rows = [{"id": id_, "question": id_, "answers": [], "kb": kb} for id_, kb in kbs.items()]
    write_rows(tmp_path / "q.jsonl", rows)
    (tmp_path / "t.csv").write_text("a,b\n1,2\n")
    (plan := tmp_path / "plan.toml").write_text(f'[[questions]]\nfile = "q.jsonl"\n{keys}')
    examples = read_plan([str(plan)], None, print).sources[0].dataset.examples
    assert {one.id: one.table and one.table.name for one in examples} == expected
