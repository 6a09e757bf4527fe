"""What is learned, from trials whose truth is known."""

import random

import pytest
from support import write_rows

from tempqa import InputError
from tempqa.answer import Ranked
from tempqa.evaluate.matching import Overlap
from tempqa.evaluate.metrics import c_at_1
from tempqa.kb.opening import open_kb
from tempqa.link import Candidate
from tempqa.link.weights import WEIGHTS
from tempqa.logic import Var
from tempqa.train.fitting import fit
from tempqa.train.plan import read_plan
from tempqa.train.training import fit_weights
from tempqa.train.trials import Trial
from tempqa.train.wordings import learn_wordings, read_worded
from tempqa.weights import Wordings, fingerprint, fold_of, load_weights


def trial(question, *candidates):
    """Each candidate is (features, whether it is right)."""
    ranked = [Ranked(Candidate(Var("a"), Var("a"), f), f, 0.0) for f, _ in candidates]
    marks = [Overlap(1, int(right), 1, int(right), int(right)) for _, right in candidates]
    return Trial(question, True, tuple(ranked), tuple(marks))


def test_the_ranker_overturns_a_hand_set_weight():
    near, far = {"hops": 1}, {"obscurity": 1}
    assert WEIGHTS["hops"] > WEIGHTS["obscurity"]
    model = fit([trial(str(n), (near, False), (far, True)) for n in range(100)])
    assert model.score(far) > model.score(near)


def test_the_confidence_is_the_share_that_is_right_and_the_threshold_maximises_c_at_1():
    dice, chances = random.Random(0), {0: 0.95, 1: 0.72, 2: 0.27, 3: 0.05}
    trials = [
        trial(str(n), ({"stray_words": n % 4}, dice.random() < chances[n % 4])) for n in range(2000)
    ]
    model = fit(trials)
    sure = {n: model.probability({"stray_words": n, "bias": 1}) for n in chances}
    assert sure == pytest.approx(chances, abs=0.04)
    worth = [c_at_1(sum(list(chances.values())[:kept]), 4 - kept, 4) for kept in range(5)]
    assert sum(chance >= model.threshold for chance in sure.values()) == worth.index(max(worth))


def test_a_fold_learns_nothing_from_its_own_questions():
    questions = [f"question {n}" for n in range(150)]
    trials = [
        trial(q, ({"hops": 1}, False), ({"obscurity": 1}, True)) if fold_of(q, 3) == 0 else trial(q)
        for q in questions
    ]
    weights = fit_weights(trials, Wordings(), 3).weights
    for question in questions:
        is_untaught = weights.held_out(question.upper() + "?").ranker["hops"] == WEIGHTS["hops"]
        assert is_untaught == (fold_of(question, 3) == 0)
    assert weights.held_out("another question") is weights.model


def test_wordings_are_learned_apart_from_names_and_barred_questions(tmp_path):
    def asked(text, relation, count):
        query = f"ASK {{ ?a wdt:{relation} ?b }}"
        return [{"question": f"{text} Zorbo {n}", "sparql": query} for n in range(count)]

    listed = (
        asked("who hitched", "P26", 4) + asked("who lensed", "P57", 4) + asked("who is", "P39", 40)
    )
    barred = {fingerprint(row["question"]) for row in listed[4:8]}
    found = learn_wordings(read_worded(write_rows(tmp_path / "w.jsonl", listed)), open_kb(), barred)
    assert found.relations == {"hitch": {"spouse": 0.67}}
    assert found.everyday == {"who", "is", "hitch"}
    assert len(found.questions) == 44


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must have"),
        ("[[questions]]\nids = '1'", "needs a file"),
        ("[[questions]]\nfile = 'q.jsonl'\nsize = 1", "unknown key"),
        ("[[questions]]\nfile = 'q.jsonl'\nsample = 0", "over 0"),
    ],
)
def test_a_fault_in_a_plan_is_named(tmp_path, text, cause):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_plan([str(tmp_path / "plan.toml")], None, print)


def test_the_shipped_weights_know_every_feature():
    weights = load_weights()
    for model in (weights.model, *weights.folds):
        assert model.confidence.keys() == {*WEIGHTS, "bias", "close_rival"}
        assert max(model.ranker.values()) <= 0
