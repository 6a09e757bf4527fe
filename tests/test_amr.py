import json
from contextlib import suppress

import pytest
from support import WORLD, cli, shared, shown

from tempqa import InputError
from tempqa.evaluation.scores.lambdas import are_equivalent
from tempqa.evaluation.scores.normal_form import normal_form
from tempqa.evaluation.scores.parts import parsed
from tempqa.understand.parser import NotUnderstood
from tempqa.understand.written import read_amr


def named(variable, concept, name):
    ops = " ".join(f':op{n} "{word}"' for n, word in enumerate(name.split(), 1))
    return f"({variable} / {concept} :name ({variable}n / name {ops}))"


def president(holder="(a / amr-unknown)", more="", title=""):
    country = named("c", "country", "Valdoria")
    post = f":ARG1 {country} :ARG2 (t / president {title})"
    return f"(h / have-org-role-91 :ARG0 {holder} {post} {more})"


OSKEL, WAR = named("p", "person", "Maren Oskel"), named("w", "war", "Amber War")
FERROW = named("p", "person", "Nadia Ferrow")
IN_1962 = ":time (d / date-entity :year 1962)"

SAME_AS_THE_WORDS = {
    "who was president of valdoria in 1962": president(more=IN_1962),
    "who was president of valdoria in the 1930s": president(
        more=":time (d / date-entity :decade 1930)"
    ),
    "who is president of valdoria": president(more=":time (n / now)"),
    "who was president of valdoria ten years ago": president(
        more=":time (b / before :op1 (n / now) "
        ":quant (q / temporal-quantity :quant 10 :unit (y / year)))"
    ),
    "who was president of valdoria 25 years after the amber war": president(
        more=f":time (b / after :op1 {WAR} "
        ":quant (q / temporal-quantity :quant 25 :unit (y / year)))"
    ),
    "who was president of valdoria during the amber war": president(more=f":time {WAR}"),
    "who was president of valdoria before maren oskel": president(
        more=f":time (b / before :op1 {OSKEL})"
    ),
    "who was the last president of valdoria": president(
        title=":ord (o / ordinal-entity :value -1)"
    ),
    "who was president of valdoria when nadia ferrow was born": president(
        more=f":time (b / bear-02 :ARG1 {FERROW})"
    ),
    "who was president of valdoria when nadia ferrow was a teenager": president(
        more=f":time (g / teenager :domain {FERROW})"
    ),
    "how long was maren oskel president of valdoria": president(
        OSKEL, ":duration (a / amr-unknown)"
    ),
    "was maren oskel president of valdoria in 1962": president(
        OSKEL, f"{IN_1962} :polarity (a / amr-unknown)"
    ),
    "what year did maren oskel become president of valdoria": (
        f"(b / become-01 :ARG1 {OSKEL} :ARG2 (x / person :ARG0-of (h / have-org-role-91 :ARG1 "
        f"{named('c', 'country', 'Valdoria')} :ARG2 (t / president))) "
        ":time (d / date-entity :year (a / amr-unknown)))"
    ),
    "when did the amber war end": f"(e / end-01 :ARG1 {WAR} :time (a / amr-unknown))",
    "how many films did nadia ferrow direct": (
        f"(d / direct-01 :ARG0 {FERROW} :ARG1 (f / film :quant (a / amr-unknown)))"
    ),
    "what was the first film that nadia ferrow directed": (
        "(f / film :domain (a / amr-unknown) :ord (o / ordinal-entity :value 1) "
        f":ARG1-of (d / direct-01 :ARG0 {FERROW}))"
    ),
    "how old was the president of valdoria in 1962": (
        f"(o / old :degree (a / amr-unknown) {IN_1962} :domain (x / person :ARG0-of "
        f"(h / have-org-role-91 :ARG1 {named('c', 'country', 'Valdoria')} "
        ":ARG2 (t / president) :time d)))"
    ),
}


@pytest.mark.parametrize("question", SAME_AS_THE_WORDS)
def test_an_amr_has_the_answers_of_its_question(valdoria, question):
    expected = shown(valdoria.ask(question))
    assert expected
    assert shown(valdoria.ask("", given={"amr": SAME_AS_THE_WORDS[question]})) == expected


def test_the_command_takes_an_amr_or_a_file(tmp_path):
    (tmp_path / "q.amr").write_text(f"\ufeff# ::snt who?\r\n{president(more=IN_1962)}", "utf-8")
    for amr in (president(more=IN_1962), tmp_path / "q.amr"):
        assert cli("ask", "--amr", amr, "--kb", WORLD).stdout.startswith("Maren Oskel")


@pytest.mark.parametrize(
    "amr",
    [
        president(more=f"{IN_1962} :polarity -"),
        president(OSKEL),
        president(more=":time (d / date-entity :month 3)"),
        president(more=":time (b / before :op1 b)"),
        president(more=":time h"),
        president(title=":name (e / name)"),
    ],
)
def test_what_lambda_cannot_say_gets_no_answer(valdoria, amr):
    assert valdoria.ask("", given={"amr": amr}).status == "no_answer"


@pytest.mark.parametrize(
    ("amr", "cause"),
    [
        ("(a / b :ARG0 (c", "Malformed AMR"),
        (president() + "\n\n" + president(), "There are 2"),
        ("who?", "Malformed AMR"),
        ("(a / b :mod " * 100, "limit"),
        (president(more=":time (d / date-entity :year 1962 :month 13)"), "no month 13"),
    ],
)
def test_a_fault_is_named(amr, cause):
    with pytest.raises(InputError, match=cause):
        read_amr(amr)


def test_tempqa_wds_amrs_give_its_lambdas():
    rows = json.loads(shared("questions/tempqa-wd/dev.json").read_text(encoding="utf-8"))
    pairs = []
    for row in rows:
        with suppress(NotUnderstood):
            pairs.append((read_amr(row["AMR"]).parses[0].expression, parsed(row["LAMBDA"])))
    assert len(pairs) >= 173
    normal = [(normal_form(own), normal_form(gold)) for own, gold in pairs if gold]
    assert sum(are_equivalent(own, gold) for own, gold in normal) >= 100
