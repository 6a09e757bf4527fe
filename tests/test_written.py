"""Meanings that come as λ or AMR, and links that come from outside. No question is tagged."""

import pytest
from support import AS_OF, WORLD, shown
from test_amr import FERROW, IN_1962, OSKEL, SAME_AS_THE_WORDS, president

import tempqa
from tempqa import InputError
from tempqa.understand.written import read_amr, read_lambdas

POST = "wd:Q990000104"
THEN = 'interval(i, e) ^ overlap(i, date("1962"))'
PRESIDENT = 'fact(e, "president", subject(a), owner("Valdoria"))'
OSKELS_YEAR = f"lambda a. {PRESIDENT} ^ {THEN}"
DIRECTOR = 'lambda a. fact(e, "directed", subject(a), object("Winter of 1962"))'


def opened(folder, kb=WORLD, **stages):
    """Each stage is a class that returns the given expression."""
    lines = ["[stages]"]
    for name, value in stages.items():
        call = f"    def __call__(self, question, steps, kb):\n        return {value}\n"
        (folder / f"{name}.py").write_text(f"class Mine:\n{call}")
        lines.append(f'{name.strip("_").replace("_", "-")} = "{name}.py:Mine"')
    (folder / "p.toml").write_text("\n".join(lines))
    return tempqa.Pipeline(kb, as_of=AS_OF, pipeline=folder / "p.toml")


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    return opened(tmp_path_factory.mktemp("learned"))


@pytest.mark.parametrize(
    ("frames", "facts"),
    [
        ('direct-01(e, "Ada", a)', 'fact(e, "direct", subject("Ada"), object(a))'),
        ('have-org-role-91(e, a, "Valdoria", "president")', PRESIDENT),
        ('have-rel-role-91(e, a, "wife")', 'fact(e, "wife", subject(a))'),
        ('type(t, a, "film")', 'fact(t, "type", subject(a), object("film"))'),
        ("film(a)", 'fact(a_type, "type", subject(a), object("film"))'),
        ('bear-02(e, a, p) ^ within(p, "Ohio")', 'fact(e, "born", subject(a), object("Ohio"))'),
        ('happen-01(e, "the war") ^ interval(a, e)', 'interval(a, "the war")'),
        (
            'graduate-01(e, "Ada") ^ interval(a, e)',
            'fact(e, "graduate", subject("Ada")) ^ interval(a_whole, e) ^ end(a, a_whole)',
        ),
    ],
)
def test_a_frame_is_read_as_a_fact(frames, facts):
    (parse,) = read_lambdas([f"lambda a. {frames}"]).parses
    assert str(parse.expression) == f"lambda a. {facts}"


def test_words_with_only_a_subject_may_be_a_noun_or_a_verb():
    parses = read_lambdas(['lambda a. fact(e, "mayor", subject(a))']).parses
    assert [list(one.sorts.values()) for one in parses] == [[], ["noun"]]
    assert [one.sorts for one in read_lambdas([DIRECTOR]).parses] == [{}]


@pytest.mark.parametrize(
    "expression",
    [
        OSKELS_YEAR,
        f'lambda a. have-org-role-91(e, a, "Valdoria", "president") ^ {THEN}',
        f"lambda a. wdt:P39(e, a, {POST}) ^ {THEN}",
        f'lambda a. fact(e, "president", subject(a), owner("Valdoria")) ^ {THEN} '
        "^ wdt:P569(b, a, d)",
        f'lambda a. wdt:P39(e, a, {POST}) ^ {THEN} ^ type(t, a, "human")',
        f'lambda a. wdt:P39(e, a, {POST}) ^ {THEN} ^ unequal(a, "Nadia Ferrow")',
    ],
)
def test_each_way_to_write_it_has_one_answer_and_is_shown_as_written(learned, expression):
    result = learned.execute(expression)
    assert (shown(result), result.steps.lambda_) == (["Maren Oskel"], expression)


def test_words_are_bound_by_what_the_kbs_own_atoms_find(learned):
    held = f"lambda p. wdt:P39(e, a, {POST}) ^ {THEN} ^ "
    expected = shown(learned.execute(held + "wdt:P26(m, a, p)"))
    assert shown(learned.execute(held + 'fact(m, "spouse", subject(p), owner(a))')) == expected
    assert expected


def test_the_default_pipeline_links_a_fact_too(valdoria):
    assert shown(valdoria.execute(OSKELS_YEAR)) == ["Maren Oskel"]


def test_the_first_of_a_list_wins_unless_it_cannot_be_used(learned):
    earlier, unknown = OSKELS_YEAR.replace("1962", "1925"), OSKELS_YEAR.replace("Valdoria", "Xqz")
    for others in ([OSKELS_YEAR, earlier], ["lambda a. (", OSKELS_YEAR], [unknown, OSKELS_YEAR]):
        assert shown(learned.ask("", given={"lambda": others})) == ["Maren Oskel"]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ('lambda a. direct-01("Ada", a)', "needs a variable for the fact"),
        ("lambda a. (", "Malformed λ"),
    ],
)
def test_a_fault_in_a_lambda_is_named(learned, expression, cause):
    with pytest.raises(InputError, match=cause):
        learned.execute(expression)


AMR_ANSWERS = {
    "who was president of valdoria in 1962": ["Maren Oskel"],
    "who was president of valdoria in the 1930s": ["Corin Vasse", "Edmund O'Tarrow"],
    "who is president of valdoria": ["Davor Lenz"],
    "who was president of valdoria ten years ago": ["Ilse Marchetti"],
    "who was president of valdoria 25 years after the amber war": ["Maren Oskel"],  # 8 May 1970
    "who was president of valdoria during the amber war": ["Corin Vasse", "Hale Brandvold"],
    "who was president of valdoria before maren oskel": ["Hale Brandvold"],
    "who was the last president of valdoria": ["Davor Lenz"],
    "who was president of valdoria when nadia ferrow was born": ["Corin Vasse"],
    "who was president of valdoria when nadia ferrow was a teenager": [
        "Hale Brandvold",
        "Maren Oskel",
    ],
    "how long was maren oskel president of valdoria": ["P14Y10M17D"],
    "was maren oskel president of valdoria in 1962": ["true"],
    "what year did maren oskel become president of valdoria": ["1955"],
    "when did the amber war end": ["1945-05-08"],
    "how many films did nadia ferrow direct": ["3"],
    "what was the first film that nadia ferrow directed": ["Winter of 1962"],
    "how old was the president of valdoria in 1962": ["61", "62"],
}


@pytest.mark.parametrize(("question", "expected"), AMR_ANSWERS.items())
def test_an_amr_has_the_answers_of_its_question(learned, question, expected):
    assert shown(learned.ask("", given={"amr": SAME_AS_THE_WORDS[question]})) == expected


@pytest.mark.parametrize(
    ("amr", "part"),
    [
        (president(OSKEL, ":frequency (a / amr-unknown)"), "count(lambda e."),
        (president(title=":ord (o / ordinal-entity :value 2)"), "argmin("),
        (president(title=":ord (o / ordinal-entity :value -3)"), ", 2, 1)"),
        (president(more=":time (d / date-entity :year 1962 :month 3)"), 'date("1962-03")'),
        (president(more=":time (d / date-entity :year 44 :era (e / BC))"), 'date("-0043")'),
        (president(more=":time (d / date-entity :century 20)"), 'date("1901"), date("2000")'),
        (president(more=":time (s / since :op1 (d / date-entity :year 1962))"), "no_earlier("),
        (
            president(
                more=":time (i / date-interval :op1 (d / date-entity :year 1950) "
                ":op2 (e / date-entity :year 1960))"
            ),
            'date("1950"), date("1960")',
        ),
        (
            f"(b / bear-02 :ARG1 {FERROW} :location (a / amr-unknown))",
            'fact(e, "born", subject("Nadia Ferrow"), object(a))',
        ),
        (
            "(b / bear-02 :ARG1 (a / amr-unknown) :time (d / day :ARG1-of (s / same-01 "
            f":ARG2 (c / bear-02 :ARG1 {FERROW}))))",
            'fact(e2, "born", subject("Nadia Ferrow"))',
        ),
        (
            f"(s / start-01 :ARG0 {FERROW} :ARG1 (d / direct-01 :ARG0 p) :time (a / amr-unknown))",
            'fact(e, "direct", subject("Nadia Ferrow")) ^ interval(i, e) ^ start(a, i)',
        ),
    ],
)
def test_what_a_part_of_an_amr_becomes(amr, part):
    assert part in str(read_amr(amr).parses[0].expression)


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
def test_an_amr_that_lambda_cannot_say_gets_no_answer(learned, amr):
    assert learned.ask("", given={"amr": amr}).status == "no_answer"


def test_an_impossible_date_in_an_amr_is_named():
    with pytest.raises(InputError, match="no month 13"):
        read_amr(president(more=":time (d / date-entity :year 1962 :month 13)"))


@pytest.mark.parametrize(
    ("words", "given", "expected"),
    [
        (("president", "Valdoria"), {"entities": [POST]}, ["Maren Oskel"]),
        (("president", "Valdoria"), {"entities": []}, []),
        (("grand poobah", "nowhere"), {}, []),
        (
            ("grand poobah", "nowhere"),
            {"entities": [{"words": "grand poobah of nowhere", "iri": POST}]},
            ["Maren Oskel"],
        ),
        (("president", "Valdoria"), {"relations": ["wdt:P39"]}, ["Maren Oskel"]),
        (("president", "Valdoria"), {"relations": ["P26"]}, []),
    ],
)
def test_given_links_replace_the_linkers(learned, words, given, expected):
    expression = f'lambda a. fact(e, "{words[0]}", subject(a), owner("{words[1]}")) ^ {THEN}'
    assert shown(learned.ask("", given={"lambda": expression, **given})) == expected


def test_a_given_kb_lambda_needs_no_question_and_no_sound_lambda(learned):
    given = {"lambda": "(", "kb-lambda": f"lambda a. wdt:P39(e, a, {POST}) ^ {THEN}"}
    result = learned.ask("", given=given)
    assert (shown(result), result.confidence) == (["Maren Oskel"], 1.0)


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        ({"entities": "kb.find('king of ashkar') if steps.lambda_ else None"}, []),
        ({"relations": "['P39'] * len(steps.entities)"}, ["Maren Oskel"]),
        (
            {
                "kb_lambda": "f'argmin(lambda a. <{steps.relations[0].iri}>(h, a, "
                "<{steps.entities[0].iri}>), lambda a. lambda i. interval(i, h), 0, 1)'"
            },
            ["Aldous Renwick"],
        ),
        ({"rank": "[-1000 - c.score for c in steps.candidates]"}, ["Aldous Renwick"]),
        ({"confidence": "0.0"}, []),
        ({"confidence": "float(bool(steps.sparql))"}, ["Maren Oskel"]),
    ],
)
def test_a_class_sees_the_earlier_steps_and_decides_its_own(tmp_path, stages, expected):
    lambdas = [OSKELS_YEAR, OSKELS_YEAR.replace("1962", "1925")]
    assert shown(opened(tmp_path, lambda_=lambdas, **stages).ask("")) == expected


WHEN_BORN = (
    f'lambda a. {PRESIDENT} ^ interval(i, e) ^ fact(b, "born", subject("the boss")) '
    "^ interval(j, b) ^ overlap(i, j)"
)
DEPUTY = (
    'lambda a. fact(e, "vice president", subject(a), owner("Valdoria")) ^ interval(i, e) '
    '^ fact(g, "president", subject("Hale Brandvold")) ^ interval(j, g) ^ overlap(i, j)'
)


@pytest.mark.parametrize(
    ("expression", "correction", "expected"),
    [
        (WHEN_BORN, {"entities": {"The Boss": "Nadia Ferrow"}}, ["Corin Vasse"]),
        (DEPUTY, {"entities": {"president": POST}}, ["Maren Oskel"]),
        (
            OSKELS_YEAR.replace("Valdoria", "Ashkar"),
            {"entities": {"ashkar": "Valdoria"}},
            ["Maren Oskel"],
        ),
        (OSKELS_YEAR, {"entities": {"president of valdoria": "Glass Orchards"}}, []),
        (DIRECTOR, {"relations": {"directed": "cast member"}}, ["Zoë Márquez-Lindt"]),
        (DIRECTOR, {"relations": {"directed": "spouse"}}, []),
    ],
)
def test_a_correction_is_heeded_and_touches_nothing_else(learned, expression, correction, expected):
    result = learned.execute(expression, **correction)
    assert (shown(result), result.withheld) == (expected, ())


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ({"entities": {"narnia": "Valdoria"}}, 'no words "narnia"'),
        ({"entities": {"valdoria": "Q1"}}, "no entity 'Q1'"),
        ({"relations": {"president": POST}}, "no relation"),
        ({"entities": {"valdoria": ""}}, "pairs some words"),
        ({"entities": {f"w{n}": "Valdoria" for n in range(11)}}, "limit of 10"),
    ],
)
def test_a_bad_correction_is_named(learned, correction, cause):
    with pytest.raises(InputError, match=cause):
        learned.execute(OSKELS_YEAR, **correction)


def test_a_table_takes_facts_frames_and_links_from_outside(tmp_path):
    (tmp_path / "t.csv").write_text("Player,Goals,Caps\nAda Orlo,3,20\nBo Lind,7,31\n")
    table = opened(tmp_path, tmp_path / "t.csv")
    goals = 'lambda a. fact(e, "goals", subject(a), owner("Ada Orlo"))'
    assert shown(table.execute(goals)) == ["3"]
    assert shown(table.execute('lambda a. have-rel-role-91(e, a, "Ada Orlo", "goals")')) == ["3"]
    assert shown(table.execute(goals, entities={"orlo": "Bo Lind"})) == ["7"]
    assert shown(table.execute(goals, relations={"goals": "Caps"})) == ["20"]
    own = table.execute(goals).steps
    given = {"lambda": goals, "entities": own.entities, "relations": own.relations}
    assert shown(table.ask("", given=given)) == ["3"]
    assert shown(table.execute(own.kb_lambda)) == ["3"]
