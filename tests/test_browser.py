"""The workbench and the report, in headless Chromium."""

import shutil
from urllib.parse import unquote, urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from support import cli, write_rows
from workbench import EVIL, hostile_world

IN_1975 = "who was president in 1975?"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is absent: apt-get install chromium")
    with sync_playwright() as driver:
        expect.set_options(timeout=30_000)
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser, served):
    """It fails on a script's error, a breach of the page's policy, or a request to elsewhere."""
    context = browser.new_context(base_url=served.url, permissions=["clipboard-read"])
    page, faults = context.new_page(), []

    def route(own):
        if own.request.url.startswith((served.url, "file:")):
            return own.continue_()
        faults.append(own.request.url)
        return own.abort()

    page.route("**/*", route)
    page.on("pageerror", lambda fault: faults.append(fault))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert faults == []


def visit(page, q, **parameters):
    page.goto("./?" + urlencode({"q": q, **parameters}, doseq=True))


def answers(page):
    return expect(page.locator("#answer .answers bdi"))


def box(page, selector):
    found = page.locator(selector).first.bounding_box()
    return found["x"], found["x"] + found["width"]


def test_ask_read_the_timeline_correct_an_entity_and_see_the_answer_change(page):
    page.goto("./")
    page.get_by_label("Question").fill(IN_1975)
    page.get_by_role("button", name="Ask").click()
    answers(page).to_have_text(["Gerald Ford"])
    expect(page.locator("#answer .confidence")).to_contain_text("0.")

    expect(page.locator(".timeline .chosen")).to_contain_text("1974-08-09 to 1977-01-20")
    term, year = box(page, ".chosen .sure"), box(page, ".anchor .sure")
    earlier = box(page, "li.rival:has-text('Nixon') .sure")
    assert earlier[1] <= term[0] + 2 and term[0] < year[0] < year[1] < term[1]

    page.locator("#entities summary").click()
    page.locator(".change").get_by_role("link", name="President of France").click()
    answers(page).to_have_text(["Valéry Giscard d'Estaing"])
    expect(page.locator(".timeline .chosen bdi")).to_have_text("Valéry Giscard d'Estaing")

    page.goto(page.get_by_role("link", name="Link to share").get_attribute("href"))
    answers(page).to_have_text(["Valéry Giscard d'Estaing"])
    page.get_by_label("As of").fill("2000")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("as of 2000-12-31")
    page.get_by_role("link", name="Undo").click()
    answers(page).to_have_text(["Gerald Ford"])


def test_by_keyboard_alone(page):
    def tab_to(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(text):
                return page.keyboard.press("Enter")
        raise AssertionError(f"{text} cannot be reached")

    page.goto("./")
    expect(page.get_by_label("Question")).to_be_focused()
    page.keyboard.type("when was Nixon born?\n")
    answers(page).to_have_text(["9 January 1913"])
    tab_to("Change date of birth")
    tab_to("date of death")
    answers(page).to_have_text(["22 April 1994"])


def test_editing_the_lambda(page):
    visit(page, IN_1975)
    editor = page.get_by_label("KB-neutral λ", exact=True)
    editor.fill(editor.input_value().replace("1975", "1863"))
    editor.press("Control+Enter")
    answers(page).to_have_text(["Abraham Lincoln"])
    page.get_by_label("KB-specific λ", exact=True).fill("lambda a. wdt:P57(d, ")
    page.get_by_role("button", name="Run the KB-specific λ").click()
    expect(page.locator("#answer")).to_contain_text("Is a bracket missing?")
    expect(page.locator("textarea")).to_have_value("lambda a. wdt:P57(d, ")


def test_coarse_dates_are_fuzzy_and_open_ends_are_open(page):
    visit(page, "which club did marco tessaly play for in 2010?", kb="valdoria")
    expect(page.locator(".chosen .fuzzy").first).to_be_visible()
    expect(page.locator("li:has(.open) bdi")).to_have_text(["Sporting Halvard"])
    visit(page, "who was president of valdoria in 1962?", kb="valdoria")
    expect(page.locator(".chosen .fuzzy")).to_have_count(0)


def test_the_steps(page, served):
    visit(page, question := "Who led France when the Wall fell?")
    expect(page.locator("#spans mark > span")).to_contain_text(["led", "France", "Wall", "fell"])
    expect(page.locator("#links mark > span")).to_contain_text(["France", "Wall", "fell"])
    expect(page.locator(".graph .entity")).to_have_text(["President of France", "Berlin Wall"])
    wall = page.locator("#evidence").get_by_role("link", name="Berlin Wall")
    assert wall.get_attribute("href").endswith("http://www.wikidata.org/entity/Q5086")
    sparql = served.get("api/ask", q=question).json()["steps"]["sparql"]
    main = page.locator("#sparql > .query")
    assert unquote(main.get_by_role("link").get_attribute("href").partition("#")[2]) == sparql
    main.get_by_role("button").click()
    expect(main.get_by_role("button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == sparql


@pytest.mark.parametrize(
    ("question", "step"),
    [
        ("?", "Reading"),
        ("who was president of morvania in 1962?", "Entities"),
        ("when did glass orchards die?", "Relations"),
        ("who was president of valdoria when paper harbour was released?", "Anchor"),
        ("who was president of valdoria in 1850?", "Query"),
    ],
)
def test_no_answer_says_which_step_found_nothing(page, question, step):
    visit(page, question, kb="valdoria")
    expect(page.locator(".stages .stopped")).to_contain_text(step, timeout=3_000)


def test_naming_an_entity_that_was_not_found(page):
    visit(page, "when was tricky dick born?")
    page.get_by_label("Take the words").fill("tricky dick")
    page.get_by_label("with the name or id").fill("Richard Nixon")
    page.get_by_role("button", name="Run again").click()
    answers(page).to_have_text(["9 January 1913"])


@pytest.mark.parametrize("kb", ["sample", "valdoria"])
def test_the_empty_page_has_examples_that_the_kb_answers(page, kb):
    page.goto(f"./?kb={kb}")
    page.locator(".examples a").last.click()
    expect(page.locator("#answer.answered")).to_contain_text(f"From {kb},")


def test_two_kbs_side_by_side(page):
    visit(page, "who was the 35th president of the United States?")
    page.get_by_label("Compare with").select_option("sample-freebase")
    page.get_by_role("button", name="Ask").click()
    answers(page).to_have_text(["John F. Kennedy", "Lyndon B. Johnson"])
    left, right = (one.bounding_box() for one in page.locator("#answer .answers").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    expect(page.locator(".causes")).to_contain_text("counted differently")


@pytest.mark.parametrize(
    "address",
    [
        "./",
        "docs",
        "./?q=who was president before Lincoln",
        "./?q=who was mayor of Oru in 1995&kb=hostile&kb=sample",
        "./?q=" + "x" * 300,
    ],
)
def test_every_view_fits_a_phone_in_light_and_dark(page, address):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) != light


def assert_is_all_text(page):
    expect(page.locator("img, a[href^=javascript]")).to_have_count(0)
    assert "<img src=x" in page.locator("main").text_content() and page.title() != "1"


def test_labels_and_questions_stay_text(page):
    for kbs in (["hostile"], ["hostile", "sample"]):
        visit(page, "who was mayor of Oru in 1995", kb=kbs)
        assert_is_all_text(page)
    for name in ("q", "lambda", "as_of"):
        page.goto("./?" + urlencode({"q": f"when was {EVIL} born", name: f'"></textarea>{EVIL}'}))
        expect(page.locator("img")).to_have_count(0)
    visit(page, f"when did {EVIL} become mayor of Oru", kb="hostile")
    assert_is_all_text(page)


def test_the_report(page, tmp_path):
    rows = [
        {"id": "a", "question": "who was mayor of Oru in 1995?", "answers": [EVIL]},
        {"id": "b c", "question": "who was mayor of Oru in 2005?", "answers": ["Nobody"]},
        {"id": "d", "question": f"when was {EVIL} born?", "answers": ["1950"]},
    ]
    rows[0] |= {"category": "easy"}
    rows[1] |= {"category": "hard", "lambda": 'lambda a. rule-01(r, a, "<b>Oru</b>")'}
    dataset, report = write_rows(tmp_path / "set.jsonl", rows), tmp_path / "report.html"
    cli("eval", dataset, "--kb", hostile_world(tmp_path / "kb.ttl"), "--report", report)
    page.goto(report.as_uri())
    assert_is_all_text(page)
    expect(page.locator(".figures dd").first).to_contain_text("0.33")
    expect(page.locator("#scores tbody tr")).to_contain_text(["easy", "hard"])
    expect(page.locator("#calibration")).to_contain_text("1 of 2 right")
    expect(page.locator("#risk circle")).to_contain_text("67% answered, 50% of them wrongly")

    page.get_by_label("Outcome").select_option("wrong")
    page.reload()
    (entry,) = page.locator(".entry:visible").all()
    entry.locator("> summary").click()
    expect(entry.locator("tr", has_text="λ").first).to_contain_text('"<b>Oru</b>"')
    expect(entry.locator(".chosen bdi")).to_have_text("Bo & Co + 100% Renn")
    page.goto(report.as_uri() + "#q-b%20c")
    page.reload()
    expect(page.locator(".entry[open] > summary")).to_contain_text("2005")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_report_never_replaces_an_input(tmp_path):
    dataset = write_rows(tmp_path / "set.jsonl", [{"question": IN_1975, "answers": ["x"]}])
    for target, cause in ((dataset, "an input"), (tmp_path / "no/r.html", "cannot be written")):
        done = cli("eval", dataset, "--report", target)
        assert done.returncode == 2 and cause in done.stderr


def ask(page, words):
    page.get_by_label("Question").fill(words)
    page.get_by_role("button", name="Ask").click()


def test_a_follow_up_has_an_address_that_stands_alone_and_can_be_copied(page):
    visit(page, "who was president of France in 1972?")
    ask(page, "and before him?")
    answers(page).to_have_text(["Charles de Gaulle"])
    expect(page.locator(".understood")).to_contain_text("before Georges Pompidou")
    page.get_by_role("link", name="Link to share").click()
    expect(page.locator("a.share")).to_have_text("Copied")
    shared = page.evaluate("navigator.clipboard.readText()")
    assert "Pompidou" in shared and "last=" not in shared
    page.locator("#answer .answers a").click()
    expect(page.locator("#timeline")).to_contain_text("President of France")


def test_a_search_suggests_entities_with_what_tells_them_apart(page):
    visit(page, "when was Obama born?")
    page.locator("#entities summary").click()
    page.get_by_label("Search for another entity").fill("lincoln")
    found = page.locator("#entities .choices li", has_text="Abraham Lincoln")
    expect(found).to_contain_text("1809–1865")
    found.get_by_role("link").click()
    answers(page).to_have_text(["12 February 1809"])


def test_an_edited_lambda_keeps_the_date_and_gives_way_to_the_question(page):
    visit(page, "who is the president of France?")
    page.get_by_label("As of").fill("1962-01-01")
    editor = page.get_by_label("KB-neutral λ", exact=True)
    editor.fill(editor.input_value().replace("France", "United States"))
    page.get_by_role("button", name="Run the KB-neutral λ").click()
    answers(page).to_have_text(["John F. Kennedy"])
    page.go_back()
    expect(page.get_by_label("As of")).to_have_value("1962-01-01")
    page.go_forward()
    page.get_by_role("button", name="Ask").click()
    answers(page).to_have_text(["Charles de Gaulle"])


def test_a_fault_is_marked_and_an_unknown_address_is_a_page(page):
    visit(page, "", **{"lambda": 'lambda a. fact(e, "president" subject(a))'})
    expect(page.locator(".faulty mark")).to_have_text("subject")
    assert page.goto("./no/such/page").status == 404
    ask(page, "when was Obama born?")
    answers(page).to_have_text(["4 August 1961"])


def test_no_answer_shows_what_the_kb_does_date(page):
    visit(page, "who was president of France in 1500?")
    expect(page.locator("#next")).to_contain_text("8 facts, since 1959-01-08")


def test_the_report_lists_answers_to_questions_that_have_none(page, tmp_path):
    rows = [
        {"id": "a", "question": "when was Obama born?", "answers": []},
        {"id": "b", "question": "when was Lincoln born?", "answers": ["1809-02-12"]},
    ]
    cli("eval", write_rows(tmp_path / "q.jsonl", rows), "--report", report := tmp_path / "r.html")
    page.goto(report.as_uri())
    expect(page.locator("#unfounded li")).to_have_text(["when was Obama born? → 4 August 1961"])
    page.get_by_label("Words").fill("obama")
    page.locator("#unfounded a").click()
    expect(page.get_by_label("Words")).to_have_value("obama")
    expect(page.locator("#q-b")).to_be_hidden()
