"""A language model as the parser: against a stand-in for its faults, and against llama.cpp."""

import json
import logging
import zlib

import diskcache
import llama
import pytest
from chat import Raw, chatting
from support import AS_OF, ROOT, cli, rows, write_rows

import tempqa
from tempqa.common.files import cache_folder
from tempqa.kb.opening import open_kb
from tempqa.logic import check, parse
from tempqa.understand.llm import client
from tempqa.understand.llm.grammar import ALLOWED, grammar_for
from tempqa.understand.llm.languages import language_of
from tempqa.understand.llm.prompt import messages_for

KEY = "sk-secret-1234567890"
ENGLISH, GERMAN = "who was president of France in 1962?", "Wer war 1962 Präsident von Frankreich?"
NAMES = """
@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:at rdfs:label "Austria"@en, "Österreich"@de, "Autriche"@fr ; :capital :vienna ;
    :founded "1918-11-12"^^xsd:date .
:vienna rdfs:label "Vienna"@en, "Wien"@de, "Vienne"@fr . :capital rdfs:label "capital"@en .
"""


def in_year(year="1962", of="France", words="president"):
    fact = f'fact(e, "{words}", subject(a), owner("{of}"))'
    return f'lambda a. {fact} ^ interval(i, e) ^ overlap(i, date("{year}"))'


@pytest.fixture(scope="module")
def sample():
    return open_kb("sample")


@pytest.fixture
def asked(sample):
    def ask(question, *replies, kb=sample, always=True):
        with chatting(*replies) as server:
            options = {"llm": server.url, "llm_model": "tiny", "llm_always": always}
            return tempqa.ask(question, kb, as_of=AS_OF, **options), server

    return ask


def labels(result):
    return [answer.label for answer in result.answers]


@pytest.mark.parametrize("question", [ENGLISH, "who was president of Zorbland in 1962?"])
def test_it_is_not_asked_what_the_parser_reads(asked, question):
    result, server = asked(question, in_year(), always=False)
    assert not server.bodies and result.steps.read_by is None


def test_it_is_asked_what_the_parser_cannot_read(asked):
    question = "why, name the president of France in 1962"
    assert "did not understand" in tempqa.ask(question).message
    result, server = asked(question, in_year(), always=False)
    assert labels(result) == ["Charles de Gaulle"] and len(server.bodies) == 1
    assert result.steps.read_by == result.provenance.llm == "tiny"
    assert result.answers[0].evidence[0].start == "1959-01-08"


def test_the_checkers_message_drives_one_repair(asked):
    result, server = asked(ENGLISH, in_year().replace("overlap", "overlaps")[:-1], in_year())
    assert labels(result) == ["Charles de Gaulle"]
    assert "Is a bracket missing?" in server.bodies[1]["messages"][-1]["content"]
    result, server = asked(ENGLISH + "?", "I think it was de Gaulle.")
    assert result.status == "no_answer" and "tiny" in result.message and len(server.bodies) == 2


@pytest.mark.parametrize(
    "reply",
    [
        f"```text\n{in_year()}\n```",
        f"<think>Hm.</think>\n`{in_year()}`",
        in_year().replace("lambda ", "λ"),
        f"Here is the expression:\n{in_year()}",
    ],
)
def test_what_surrounds_a_reply_is_left_out(asked, reply):
    assert labels(asked(ENGLISH, reply)[0]) == ["Charles de Gaulle"]


@pytest.mark.parametrize(
    ("question", "reply", "fault"),
    [
        (ENGLISH, 'lambda a. fact(e, "president", subject(a), owner("France"))', "out 1962"),
        (ENGLISH, in_year("1982"), 'not have date("1982")'),
        (ENGLISH, in_year("1962-05"), 'not have date("1962-05")'),
        (ENGLISH, in_year(of="Germany"), 'not have "Germany"'),
        (ENGLISH, in_year() + ' ^ equal(a, "Charles de Gaulle")', "Charles de Gaulle"),
        (ENGLISH, in_year() + " ^ equal(a, wd:Q2042)", "wd:Q2042"),
        (ENGLISH, in_year(words="president charles de gaulle"), "charles de gaulle"),
        ("who was president of France in May 1974?", in_year("1974"), 'out "may"'),
        ("who was president of France when the Berlin Wall fell?", in_year("1989"), "Berlin Wall"),
        ("who was president of france in 1962 under pompidou", in_year(), "pompidou"),
        ("who was not president of France in 1962?", in_year(), 'out "not"'),
        ("Wer war im Mai 1974 Präsident von France?", in_year("1974-06"), "1974-06"),
        ("Wer war 1962 der zweite Präsident von France?", in_year(), 'out "zweite"'),
        ("Qui était président de France avant Zorbland en 1962 ?", in_year(), "Zorbland"),
        ("who was president of France in 1970?", in_year("197X"), '"1970" is date'),
        ("who was president of France on 3 October 1990?", in_year("1990-03-10"), "3 October"),
        ("who was president of France in summer 1974?", in_year("1974"), "summer"),
        (ENGLISH, "none", "found no λ"),
    ],
)
def test_a_lambda_has_what_the_question_says_and_no_more(asked, question, reply, fault):
    result, _ = asked(question, reply)
    assert not result.answers and fault in result.message


def test_a_facts_words_may_bring_in_no_name(asked, tmp_path):
    (kb := tmp_path / "staff.csv").write_text("Person,Town\nAda,Leeds\nBo,York\nCy,York")
    reply = 'lambda a. fact(e, "person", subject(a)) ^ fact(g, "leeds", subject(a))'
    assert labels(asked("which person is from leeds?", reply, kb=kb)[0]) == ["Ada"]
    assert "of its own" in asked("which person is from up north?", reply, kb=kb)[0].message


def test_the_parsers_own_lambdas_pass_for_faithful():
    """So the check turns away few of a good model's."""
    from tempqa.understand.llm.faithfulness import Source
    from tempqa.understand.parser import parse_question

    kb = open_kb(ROOT / "tests/world/world-wikidata.ttl")
    questions = [row["question"] for row in rows(ROOT / "tests/reasoning/questions.jsonl")]
    pipeline, refused = tempqa.Pipeline(kb, as_of=AS_OF), []
    for question in questions[::3]:
        if (result := pipeline.ask(question)).answers:
            tree = parse_question(question, kb.lexicon.whole_names)[0].tree
            try:
                Source(question, "en", tree, kb.lexicon).check(parse(result.steps.lambda_))
            except tempqa.InputError as fault:
                refused.append((question, str(fault)))
    assert len(refused) <= 1, refused


@pytest.mark.parametrize(
    ("question", "reply", "label"),
    [
        (
            "Was ist die Hauptstadt von Österreich?",
            '"capital", subject(a), owner("Österreich"))',
            "Wien",
        ),
        (
            "Quelle est la capitale de l'Autriche ?",
            '"capital", subject(a), owner("Austria"))',
            "Vienne",
        ),
        (
            "Wann wurde Österreich gegründet?",
            '"founded", object("Österreich")) ^ interval(a, e)',
            "12. Nov. 1918",
        ),
    ],
)
def test_answers_are_labelled_in_the_questions_language(asked, tmp_path, question, reply, label):
    (kb := tmp_path / "names.ttl").write_text(NAMES, encoding="utf-8")
    result, _ = asked(question, f"lambda a. fact(e, {reply}", kb=kb, always=False)
    assert labels(result) == [label], result.message


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("charles de gaulle president 1962", "en"),
        ("when was Los Angeles founded?", "en"),
        ("acme ceo 2010", "en"),
        ("madonna's husband in 2005", "en"),
        ("Beatrix Potter d.o.b.?", "en"),
        ("Die Hard release date", "en"),
        ("when was Москва founded?", "en"),
        (GERMAN, "de"),
        ("Wann starb Goethe?", "de"),
        ("¿Quién era el presidente de Francia en 1962?", "es"),
        ("Qui était président de la France en 1962 ?", "fr"),
        ("Chi era il presidente della Francia nel 1962?", "it"),
        ("Кто был президентом Франции в 1962 году?", "ru"),
        ("1962年法国总统是谁？", "zh"),
        ("1962年のフランスの大統領は誰でしたか", "ja"),
    ],
)
def test_a_questions_language(question, language):
    assert language_of(question) == language


@pytest.mark.parametrize("question", ["how long was Nixon married?", GERMAN])
def test_the_prompt_has_every_operator_and_only_sound_examples(question):
    system, *examples, last = messages_for(question, language_of(question), lambda _: 0)
    assert all(f"{name}(" in system["content"] for name in ALLOWED)
    assert last["content"] == question and len(examples) >= 2 * 16
    for example in (one["content"] for one in examples[1::2] if one["content"] != "none"):
        check(parse(example))
    assert all(f'"{name}("' in grammar_for(question) for name in ALLOWED)


def test_replies_are_kept_and_the_key_is_not(asked, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("TEMPQA_LLM_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    questions = write_rows(tmp_path / "q.jsonl", [{"question": ENGLISH, "answers": ["Q2042"]}])
    with chatting(f"Your key is {KEY}", in_year()) as server:
        options = {"llm": server.url, "llm_model": "tiny", "llm_always": True, "progress": False}
        first = tempqa.evaluate(questions, "sample", **options)
    assert [one["authorization"] for one in server.headers] == [f"Bearer {KEY}"] * 2
    assert first.f1 == tempqa.evaluate(questions, "sample", **options).f1 == 1
    with diskcache.Cache(cache_folder() / "llm") as cache:
        kept = [zlib.decompress(cache[key]) for key in cache]
    assert len(kept) == 2
    assert KEY not in f"{first.report}{first.rows}{caplog.text}{kept}"


def test_nothing_of_openais_goes_to_another_host(asked, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {KEY}")
    (headers,) = asked(ENGLISH, in_year())[1].headers
    assert KEY not in str(headers) and "authorization" not in headers


def test_a_redirect_is_not_followed(asked, monkeypatch):
    monkeypatch.setenv("TEMPQA_LLM_KEY", KEY)
    with chatting(in_year()) as other, pytest.raises(tempqa.KBError, match="redirects"):
        asked(ENGLISH, Raw(307, headers={"location": f"{other.url}/chat/completions"}))
    assert not other.bodies


def test_a_server_that_takes_no_grammar_is_asked_without(asked):
    result, server = asked(ENGLISH, Raw(400, '{"error": "Unknown parameter"}'), in_year())
    assert labels(result) == ["Charles de Gaulle"]
    assert ["grammar" in body for body in server.bodies] == [True, False]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Raw(429), "asked too often"),
        (Raw(401, KEY[:12]), "Set or check TEMPQA_LLM_KEY"),
        (Raw(404), "end in /v1"),
        (Raw(500, f"No room for {KEY}"), "No room for …"),
        (Raw(200, "<html>"), "something other than a chat"),
        (Raw(200, '{"choices": []}'), "something other than a chat"),
        (Raw(200, '{"choices": [{"message": {"content": 7}}]}'), "something other than a chat"),
        (Raw(200, delay=1.5), "did not reply within 1 s"),
    ],
)
def test_a_fault_is_a_clear_error(asked, monkeypatch, reply, message):
    monkeypatch.setenv("TEMPQA_LLM_KEY", KEY)
    monkeypatch.setenv("TEMPQA_TIMEOUT", "1")
    monkeypatch.setattr(client.Chat._completed.retry, "sleep", lambda _: None)
    with pytest.raises(tempqa.KBError, match=message) as caught:
        asked(ENGLISH, reply)
    assert KEY[:12] not in str(caught.value)


def test_the_command_line_and_a_pipeline_file(tmp_path):
    with chatting(in_year()) as server:
        done = cli("ask", ENGLISH, "--llm", server.url, "--llm-model", "tiny", "--llm-always")
        assert "Read by the language model tiny" in done.stdout
        (file := tmp_path / "llm.toml").write_text(
            f'llm = "{server.url}"\nllm_model = "other"\nllm_always = true'
        )
        done = cli("ask", ENGLISH, "--pipeline", file, "--json")
        assert json.loads(done.stdout)["steps"]["read_by"] == "other"
    done = cli("ask", GERMAN, "--llm", server.url, "--llm-model", "tiny")
    assert done.returncode == 3 and "cannot be reached" in done.stderr
    done = cli("ask", GERMAN, "--llm", f"{server.url}?key={KEY}", "--llm-model", "tiny")
    assert done.returncode == 2 and KEY not in done.stderr
    assert "--llm-model" in cli("ask", GERMAN, "--llm", server.url).stderr


def test_llama_cpp_keeps_to_the_grammar(tmp_path, monkeypatch):
    llama.require()
    monkeypatch.setenv("TEMPQA_TIMEOUT", "300")
    with llama.serving(llama.write_gguf(llama.MODEL, tmp_path / "smol.gguf"), KEY) as url:
        options = {"llm": url, "llm_model": "smol", "llm_always": True}
        with pytest.raises(tempqa.KBError, match="401"):
            tempqa.ask(ENGLISH, **options)
        monkeypatch.setenv("TEMPQA_LLM_KEY", KEY)
        question, chat = "Recite a poem about Jaws", client.Chat(url, "smol", 300)
        reply = chat.reply([{"role": "user", "content": question}], 'root ::= "yes" | "no"')
        assert reply in ("yes", "no")
        result = tempqa.ask("when was Barack Obama born?", **options)
        assert result.steps.read_by == "smol" and "Malformed" not in (result.message or "")
        assert labels(result) in ([], ["4 August 1961"])
