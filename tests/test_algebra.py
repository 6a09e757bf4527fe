"""What the operators mean where facts are missing, coarse, doubled or still to come."""

import re

import pytest
from support import AS_OF, World, shown

import tempqa
from tempqa import InputError, KBError
from tempqa.kb.knowledge_base import KnowledgeBase

MAYORS = "wdt:P39(e, a, {Mayor})"
LENGTH = "lambda a. lambda k. interval(i, e) ^ duration(k, i)"
BIRTH = "lambda a. lambda k. wdt:P569(b, a, k)"


def town():
    world = World()
    for who, born, start, end in [
        ("Ann", "1931-08-17", "1970-03-01", "1978-09-01"),
        ("Bo", "1931", "1978-09-01", "1990-01-15"),
        ("Cy", "1950-02-02", "1990-01-15", "2019-07-24"),
        ("Di", None, "2019-07-24", "2022-09-06"),
        ("Ed", "1975-07-26", "2022-09-06", "2022-10-25"),
    ]:
        world.add(who, "P39", "Mayor", start, end)
        if born:
            world.add(who, "P569", born)
    world.add("Ann", "P569", "1931").add("Mayor", "P1308", "Cy")
    world.add("Ann", "P102", "Reds").add("Bo", "P102", "Blues")
    world.add("Flo", "P39", "Clerk", "1980", "1988").add("Gus", "P39", "Clerk", "1988", "1995")
    world.add("Hal", "P39", "Judge", "2005-11-22", "2021").add("Jo", "P39", "Judge", "2021")
    world.add("Ivy", "P39", "Judge", "1977-01-20", "1977-01-20").add("Cy", "P570", "2021-10-18")
    world.add("Ivy", "P166", "Cup", point="1980-05-05")
    world.add("Ed", "P39", "Mayor")  # an undated copy of a term that is to come
    for _ in "ab":
        world.add("Kim", "P39", "Abbot", "2010-05-05", extra="pq:P1111 7")
    for year in ("1994", "1995", None):
        world.add("Ann", "P166", "Medal", point=year)
    world.add("Bo", "P166", "Medal", point="2001").add("Bo", "P166", "Ribbon", point="2001")
    return world


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    world = town()
    pipeline = tempqa.Pipeline(world.save(tmp_path_factory.mktemp("town") / "t.ttl"), as_of=AS_OF)
    return lambda text: pipeline.execute(re.sub(r"\{(\w+)\}", lambda m: world.id(m[1]), text))


def facts(answer, *, anchor=None):
    own = (fact for fact in answer.evidence if anchor in (None, fact.anchor))
    return {(fact.subject, fact.object) for fact in own}


@pytest.mark.parametrize(
    ("expression", "answers"),
    [
        # The as-of date is the present.
        (f"lambda a. {MAYORS}", ["Ann", "Bo", "Cy", "Di"]),
        (f"count(lambda a. {MAYORS})", ["4"]),
        (f"argmax(lambda a. {MAYORS}, lambda a. lambda i. interval(i, e), 0, 1)", ["Di"]),
        (f"argmin(lambda a. {MAYORS}, {LENGTH}, 0, 1)", ["Di"]),
        (f'lambda a. {MAYORS} ^ interval(i, e) ^ no_earlier(i, date("2020"))', ["Di"]),
        ("exists(wdt:P39(e, {Ed}, {Mayor}))", ["false"]),
        (f"argmax(lambda a. {MAYORS}, lambda a. lambda k. wdt:P569(b, a, k), 0, 1)", ["Cy"]),
        (f"count(lambda a. {MAYORS} ^ wdt:P569(b, a, t))", ["3"]),
        (
            'exists(wdt:P39(e, {Kim}, {Abbot}) ^ interval(i, e) ^ overlap(i, date("2023")))',
            ["false?"],
        ),
        (f"lambda a. {MAYORS} ^ interval(i, e) ^ ahead(i)", ["Ann", "Bo", "Cy", "Di", "Ed"]),
        (f'lambda a. {MAYORS} ^ interval(i, e) ^ overlap(i, date("2022"))', ["Di", "Ed"]),
        (f"lambda a. {MAYORS} ^ interval(i, e) ^ start(s, i) ^ after(s, now())", ["Ed"]),
        ("lambda a. wdt:P39(e, {Ed}, {Mayor}) ^ interval(i, e) ^ start(a, i)", ["2022-09-06"]),
        (
            'lambda a. wdt:P39(e, x, {Mayor}) ^ interval(i, e) ^ date_part(a, i, "decade")',
            ["197X", "199X", "201X"],
        ),
        ("exists(wdt:P570(d, {Cy}, t))", ["false"]),
        ("lambda a. wdt:P570(d, {Cy}, a)", ["2021-10-18"]),
        (f'lambda a. {MAYORS} ^ wdt:P570(d, a, t) ^ greater(t, date("2000"))', []),
        ("count(lambda a. wdt:P39(e, a, {Judge}))", ["2?"]),
        ('lambda a. wdt:P39(e, {Hal}, x) ^ interval(i, e) ^ duration(a, i, "year")', ["15?"]),
        # A term of one day has a length, and a win has none.
        (f"argmin(lambda a. wdt:P39(e, a, {{Judge}}), {LENGTH}, 0, 1)", ["Ivy"]),
        ("lambda a. wdt:P166(e, {Ivy}, x) ^ interval(i, e) ^ duration(a, i)", []),
        # A stated date wins over "now", and a dated fact over an undated one.
        (f"lambda a. {MAYORS} ^ interval(i, e) ^ current(i)", ["Di"]),
        (f'lambda a. {MAYORS} ^ interval(i, e) ^ current(i) ^ overlap(i, date("1980"))', ["Bo"]),
        ("exists(wdt:P1308(e, {Mayor}, {Cy}) ^ interval(i, e) ^ current(i))", ["false"]),
        ("lambda a. wdt:P1308(e, {Mayor}, a) ^ interval(i, e) ^ current(i)", []),
        ('lambda a. wdt:P1308(e, {Mayor}, a) ^ interval(i, e) ^ overlap(i, date("1980"))', []),
        # Of two dates that agree, the finer.
        ("lambda a. wdt:P569(b, {Ann}, a)", ["1931-08-17"]),
        ('lambda a. old(a, {Ann}, date("1961-08-16"))', ["29"]),
        ('exists(wdt:P569(b, {Ann}, i) ^ overlap(i, date("1931-03")))', ["false"]),
        ('lambda a. wdt:P569(b, a, i) ^ overlap(i, date("1931-08"))', ["Ann"]),
        (
            'lambda a. wdt:P39(e, a, {Mayor}) ^ wdt:P569(b, a, i) ^ equal(i, date("1950-02-02"))',
            ["Cy"],
        ),
        ("lambda a. wdt:P102(p, x, a) ^ equal(x, {Bo})", ["Blues"]),
        ("sum(lambda n. wdt:P39(e, a, {Abbot}) ^ pq:P1111(e, n))", ["7"]),
        ('lambda a. wdt:P569(b, {Bo}, i) ^ shift(a, i, 3, "day")', []),
        # Wins are events, and an undated copy adds none.
        ("count(lambda a. wdt:P166(e, {Ann}, a))", ["2"]),
        ("count(lambda e. wdt:P166(e, {Bo}, a))", ["2"]),
        ("count(lambda i. wdt:P166(e, {Ann}, {Medal}) ^ interval(i, e))", ["2"]),
        ("count(lambda a. wdt:P166(e, a, {Medal}))", ["2"]),
        ("lambda a. wdt:P166(e, a, {Medal}) ^ tally(n, e) ^ equal(n, 2)", ["Ann"]),
        # A "no", a "never" or a 0 needs facts of that kind about that subject.
        (f"lambda a. {MAYORS} ^ not(wdt:P102(p, a, {{Reds}}))", ["Bo"]),
        ("exists(wdt:P102(p, {Bo}, {Reds}))", ["false"]),
        ("exists(wdt:P102(p, {Cy}, {Reds}))", []),
        ("among({Cy}, lambda a. wdt:P102(p, a, {Reds}))", []),
        ("among({Bo}, lambda a. wdt:P102(p, a, {Reds}))", ["false"]),
        (f"among({{Cy}}, lambda a. {MAYORS} ^ not(wdt:P102(p, a, {{Reds}})))", []),
        (f"lambda a. {MAYORS} ^ not(pq:P1111(e, n) ^ greater(n, 1))", []),
        ("exists(wdt:P39(e, {Ann}, {Mayor}) ^ pq:P1111(e, n) ^ greater(n, 1))", []),
        ("exists(wdt:P39(e, {Ann}, {Abbot}) ^ pq:P1111(e, n) ^ greater(n, 1))", ["false"]),
        (
            f"among({{Di}}, argmin(lambda a. {MAYORS}, {BIRTH}, 0, 1))",
            [],
        ),
        (f"lambda a. {MAYORS} ^ interval(i, a) ^ overlap(i, now())", ["Bo", "Ann", "Cy"]),
        ("exists(interval(i, {Di}) ^ overlap(i, now()))", []),
        ("exists(wdt:P39(e, {Cy}, {Mayor}) ^ wdt:P102(p, {Cy}, {Reds}))", []),
        ("count(lambda e. wdt:P166(e, {Ann}, {Ribbon}))", ["0"]),
        ("count(lambda e. wdt:P166(e, {Cy}, {Ribbon}))", []),
        (f"lambda a. {MAYORS} ^ at_most(count(lambda w. wdt:P166(w, a, {{Ribbon}})), 0)", ["Ann"]),
        ("exists(wdt:P569(b, {Cy}, i) ^ wdt:P569(c, {Di}, j) ^ less(i, j))", []),
        ("argmin(any({Cy}, {Di}), lambda a. lambda k. wdt:P569(b, a, k), 0, 1)", []),
        (
            f"lambda a. {MAYORS} ^ not(interval(i, e) ^ interval(j, {{Nothing}}) ^ overlap(i, j))",
            [],
        ),
        # Dates that are too coarse to tell.
        ("argmin(any({Ann}, {Bo}), lambda a. lambda k. wdt:P569(b, a, k), 0, 1)", ["Bo?", "Ann?"]),
        ("argmin(any({Bo}, {Cy}), lambda a. lambda k. wdt:P569(b, a, k), 0, 1)", ["Bo"]),
        ("exists(wdt:P569(b, {Ann}, i) ^ wdt:P569(c, {Bo}, j) ^ less(i, j))", ["true?"]),
        (f"argmax(lambda a. wdt:P39(e, a, {{Clerk}}), {LENGTH}, 0, 1)", ["Flo?"]),
        ('lambda a. wdt:P39(e, {Flo}, x) ^ interval(i, e) ^ duration(a, i, "year")', ["8?"]),
        ('lambda a. old(a, {Bo}, date("1961-08-16"))', ["29?", "30?"]),
        ('lambda a. wdt:P569(b, {Bo}, i) ^ date_part(a, i, "weekday")', []),
        ('count(lambda a. wdt:P569(b, a, i) ^ overlap(i, date("1931-08")))', ["1?"]),
        # A length is compared as it is, and an age by its completed years.
        (
            f'lambda a. {MAYORS} ^ interval(i, e) ^ duration(n, i, "year") '
            "^ greater(n, 8) ^ less(n, 9)",
            ["Ann"],
        ),
        ('exists(old(n, {Ann}, date("1961-12-01")) ^ greater(n, 30))', ["false"]),
        ('lambda a. wdt:P39(e, {Ann}, x) ^ interval(i, e) ^ duration(a, i, "week")', ["443"]),
        (
            "difference(lambda a. wdt:P39(e, {Bo}, x) ^ interval(i, e) ^ end(t, i) ^ year(a, t), "
            "lambda a. wdt:P39(e, {Bo}, x) ^ interval(i, e) ^ start(t, i) ^ year(a, t))",
            ["11"],
        ),
        # Names are linked wherever they stand.
        (f'lambda a. {MAYORS} ^ unequal(a, "Bo") ^ not(among(a, any("Cy", "Di")))', ["Ann"]),
        (
            f'lambda a. {MAYORS} ^ wdt:P569(b, a, i) ^ date_part(d, i, "month") '
            '^ equal(d, "august")',
            ["Ann"],
        ),
        ("lambda a. or(wdt:P102(e, a, {Reds}), wdt:P39(e, a, {Clerk}))", ["Flo", "Gus", "Ann"]),
    ],
)
def test_the_meaning(run, expression, answers):
    assert shown(run(expression)) == answers


def test_a_comparison_shows_both_sides(run):
    (older,) = run("argmin(any({Ann}, {Cy}), lambda a. lambda k. wdt:P569(b, a, k), 0, 1)").answers
    assert facts(older, anchor=False) == {("Ann", "1931-08-17")}
    assert facts(older, anchor=True) == {("Cy", "1950-02-02")}
    (no,) = run("exists(wdt:P569(b, {Ann}, i) ^ wdt:P569(c, {Cy}, j) ^ greater(i, j))").answers
    assert (no.label, facts(no)) == ("no", facts(older))


def test_a_not_shows_what_was_checked_and_a_count_what_it_counted(run):
    (other,) = run(f"lambda a. {MAYORS} ^ not(wdt:P102(p, a, {{Reds}}))").answers
    assert facts(other) == {("Bo", "Mayor"), ("Bo", "Blues")}
    (prizes,) = run("count(lambda a. wdt:P166(e, {Bo}, a))").answers
    assert facts(prizes) == {("Bo", "Medal"), ("Bo", "Ribbon")}


def test_several_values_for_each_answer(run):
    result = run(
        f"lambda a. lambda s. lambda b. {MAYORS} ^ interval(i, e) ^ start(s, i) ^ wdt:P569(c, a, b)"
    )
    first, *_, last = result.answers
    assert (first.label, last.label) == (
        "Ann | 1 March 1970 | 17 August 1931",
        "Di | 24 July 2019 | ?",
    )
    assert [(one.kind, one.value) for one in first.values[1:]] == [
        ("date", "1970-03-01"),
        ("date", "1931-08-17"),
    ]


def test_two_holders_of_a_post_for_one_are_not_both_certain(open_world):
    world = World()
    for at in range(9):
        world.add(
            f"Holder {at}", "P39", "Mayor", f"{1900 + 5 * at}-05-01", f"{1905 + 5 * at}-05-01"
        )
    world.add("Usurper", "P39", "Mayor", "1911-01-05", "1914-01-05")
    pipeline, fact = open_world(world), f"wdt:P39(e, a, {world.id('Mayor')})"

    def holders(date):
        return shown(
            pipeline.execute(f'lambda a. {fact} ^ interval(i, e) ^ overlap(i, date("{date}"))')
        )

    assert holders("1912") == ["Holder 2?", "Usurper?"]
    assert holders("1920") == holders("1920-05-01") == ["Holder 3", "Holder 4"]


def test_a_post_under_someone_is_in_the_body_that_they_head(open_world):
    world = World().add("Land", "P1906", "President")
    for post, body in [
        ("President", "Land"),
        ("Deputy", "Land"),
        ("Senator", "Land"),
        ("Vicar", "Isle"),
    ]:
        world.add(post, "P1001", body)
    world.add("Ann", "P39", "Senator", "1980-01-05", "1990-01-05")
    world.add("Ann", "P39", "President", "1990-01-05", "1998-01-05")
    world.add("Bo", "P39", "Deputy", "1982-01-05", "1990-01-05").add(
        "Di", "P39", "Vicar", "1985", "1999"
    )
    world.add("Cy", "P39", "Deputy", "1990-01-05", "1998-01-05").add(
        "Ed", "P39", "Senator", "1983", "1986"
    )
    pipeline = open_world(world)

    def under(post, who):
        return shown(
            pipeline.execute(
                f"lambda a. wdt:P39(e, a, {world.id(post)}) ^ under(e, {world.id(who)})"
            )
        )

    assert (under("Deputy", "Ann"), under("Vicar", "Ann")) == (["Cy"], [])
    assert (under("President", "Cy"), under("Deputy", "Ed")) == (["Ann"], ["Bo?"])


def test_with_no_named_start_a_large_kb_refuses(run, monkeypatch):
    monkeypatch.setattr(KnowledgeBase, "most_unnamed", 3)
    with pytest.raises(KBError, match="names nothing to start from"):
        run('lambda a. wdt:P569(b, a, i) ^ overlap(i, date("1950"))')


def test_a_row_is_a_fact_and_its_cells_are_its_qualifiers(run, tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "Player,Club,From,To,Apps,Goals\nBo,Reds,1995-09-01,1999-06-30,90,7\n"
        "Ann,Reds,1990-09-01,1995-06-30,120,45\n"
    )
    pipeline, fact = tempqa.Pipeline(table), "of:club(e, a, cell:reds)"
    both = "lambda n. lambda m. of:club(e, cell:ann, x) ^ num:apps(e, n) ^ num:goals(e, m)"
    assert [answer.label for answer in pipeline.execute(both).answers] == ["120 | 45"]
    rates = f"{fact} ^ num:apps(e, n) ^ num:goals(e, m)"
    assert shown(pipeline.execute(f"lambda a. {rates} ^ less(ratio(m, n), 0.1)")) == ["Bo"]
    best = f"argmax(lambda a. {rates}, lambda a. lambda k. equal(k, ratio(m, n)), 0, 1)"
    assert shown(pipeline.execute(best)) == ["Ann"]
    top = f"argmin(lambda a. {fact}, lambda a. lambda k. row_number(k, e), 0, 1)"
    assert shown(pipeline.execute(top)) == ["Bo"]
    with pytest.raises(InputError, match="needs a table"):
        run(f"lambda k. {MAYORS} ^ row_number(k, e)")


def test_a_tables_years_come_from_its_full_dates(tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "Ship,Launched,Tons\nAster,1947-09-22,90\nBrisk,1950-08-14,70\nCoral,1961-02-03,60\n"
    )
    result = tempqa.ask("how many years between Aster and Brisk?", table)
    assert shown(result) == ["2"]


def test_a_nested_query_may_use_the_names_of_outer_variables_for_its_own(run):
    then = 'lambda x. wdt:P39(e, x, {Mayor}) ^ interval(i, e) ^ overlap(i, date("1975"))'
    key = "lambda a. lambda i. interval(i, e)"
    assert shown(run(f"argmin(lambda a. wdt:P166(e, {then}, a), {key}, 0, 1)")) == ["Medal"]
    assert shown(run(f"count(lambda i. wdt:P166(e, {then}, a) ^ interval(i, e))")) == ["2"]
    won = f"wdt:P166(w, {then}, p) ^ interval(i, w)"
    assert shown(run(f"lambda a. {MAYORS} ^ interval(t, e) ^ {won} ^ overlap(t, i)")) == ["Cy"]


def test_deep_nesting_is_planned_once_at_each_depth(run):
    query = f"lambda a. {MAYORS}"
    for _ in range(28):
        query = f"lambda a. among(a, {query})"
    assert shown(run(query)) == ["Ann", "Bo", "Cy", "Di"]


def test_a_total_within_a_not_is_refused_and_not_taken_fact_by_fact(run):
    with pytest.raises(InputError, match="Put it beside them"):
        run(f"lambda a. {MAYORS} ^ not(tally(n, e) ^ at_least(n, 2))")


def test_on_plain_rdf_an_unknown_end_is_an_end_and_a_post_is_of_the_body_in_its_name(tmp_path):
    terms = [
        ("Ann", "Deputy_of_Aland", '"1990-01-05"^^xsd:date', '"1998-01-05"^^xsd:date'),
        ("Kim", "Deputy_of_Aland", '"2010-01-05"^^xsd:date', '"unknown"'),
        ("Bo", "Ruler_of_Aland", '"1990-01-05"^^xsd:date', '"1995-01-05"^^xsd:date'),
        ("Lee", "Ruler_of_Borland", '"1990-01-05"^^xsd:date', '"1995-01-05"^^xsd:date'),
    ]
    lines = [
        f"ex:{who} s:hasOccupation [ a s:Role ; s:hasOccupation ex:{post} ; "
        f"s:startDate {start} ; s:endDate {end} ] ."
        for who, post, start, end in terms
    ]
    (path := tmp_path / "t.ttl").write_text(
        "@prefix ex: <https://example.org/> . @prefix s: <https://schema.org/> . "
        "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . " + " ".join(lines)
    )
    pipeline, name = tempqa.Pipeline(path, as_of=AS_OF), "<https://example.org/{}>".format
    deputies = f"lambda a. <https://schema.org/hasOccupation>(e, a, {name('Deputy_of_Aland')})"
    assert shown(pipeline.execute(f"{deputies} ^ interval(i, e) ^ current(i)")) == []
    assert shown(pipeline.execute(f"argmax({deputies}, {LENGTH}, 0, 1)")) == ["Ann?"]
    under = [shown(pipeline.execute(f"{deputies} ^ under(e, {name(x)})")) for x in ("Bo", "Lee")]
    assert under == [["Ann?"], []]
