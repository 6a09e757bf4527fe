"""Questions on documents, and their stores."""

import json
import logging
import os
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import AS_OF, ROOT, WORLD, cli, rows, shared, write_rows

import tempqa
from tempqa.passages.question import read_question
from tempqa.passages.text.periods import periods_in
from tempqa.passages.text.tokens import tokens_of
from tempqa.temporal import Day

VALDORIA = ROOT / "tests/documents/valdoria"


@pytest.fixture(scope="module")
def documents():
    return tempqa.Pipeline(VALDORIA, as_of=AS_OF)


def folder_of(path, **files):
    for name, content in files.items():
        file = path / ".".join(name.replace("__", "/").rsplit("_", 1))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def with_settings(tmp_path, text):
    (tmp_path / "own.toml").write_text(text)
    return tmp_path / "own.toml"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from 2004 to 2007", ["range 2004 to 2007"]),
        ("(2004–07)", ["range 2004 to 2007"]),
        ("from February to May 1934", ["range 1934-02 to 1934-05"]),
        ("between 1947 and 1952", ["range 1947 to 1952"]),
        ("in 1947 and 1952", ["point 1947", "point 1952"]),
        ("on March 4, 1921", ["point 1921-03-04"]),
        ("since 2016", ["since 2016"]),
        ("in the 1930s", ["point 193X"]),
        ("from nineteen sixty nine to two thousand and four", ["range 1969 to 2004"]),
        ("am 12. Juni 1923", ["point 1923-06-12"]),
        ("el 8 de mayo de 1931", ["point 1931-05-08"]),
        ("din 1955 până în 1967", ["range 1955 to 1967"]),
        ("Regulation No 1408/71", []),
        ("some 6,000 dockers", []),
    ],
)
def test_the_periods_that_a_text_mentions(text, expected):
    found = periods_in(text, tokens_of(text, "english"))
    assert [f"{one.role} {one.span}" for one in found] == expected


@pytest.mark.parametrize(
    ("question", "language", "kind", "time"),
    [
        ("Who was mayor in 2005?", "english", "person", "during 2005"),
        ("Who was mayor before 1970?", "english", "person", "before 1970"),
        ("Who was mayor ten years ago?", "english", "person", "during 2011"),
        ("What caused the 1973 oil crisis?", "english", "reason", None),
        ("What is meant by a licence?", "english", "definition", None),
        ("What is the purpose of the barrier?", "english", "purpose", None),
        ("How is a mayor chosen?", "english", "procedure", None),
        ("Wie viele Menschen arbeiteten im Jahr 1970 dort?", "german", "count", "during 1970"),
        ("¿Cuándo fue inaugurado el puerto?", "spanish", "time", None),
        ("Cine a condus portul în 1960?", "romanian", "person", "during 1960"),
    ],
)
def test_how_a_question_is_read(question, language, kind, time):
    read = read_question(question, ("english", "german", "spanish", "romanian"), Day(2021, 3, 1))
    assert (read.language, read.kind, read.when and str(read.when)) == (language, kind, time)


@pytest.mark.parametrize(
    ("question", "source", "label"),
    [
        ("Who was mayor of Port Selen in 2005?", "mayors.txt#7", "Renata Voss"),
        ("who is the current mayor of port selen", "mayors.txt#9", "Sunniva Kade"),
        ("When did the river Ansa burst its banks?", "history.md#11", "17 November 1957"),
        ("How many people did the great flood kill?", "history.md#11", "212"),
    ],
)
def test_the_answer_is_a_paragraph_and_its_span(documents, question, source, label):
    (answer,) = documents.ask(question).answers
    assert (answer.kind, answer.value, answer.label) == ("paragraph", source, label)
    assert answer.certain
    assert label in answer.evidence[0].object


@pytest.mark.parametrize(
    ("question", "source", "said"),
    [
        ("Wer leitete 1970 den Hafen von Nordwik?", "hafen.txt#4", "Almut Behring"),
        ("¿Quién dirigió el puerto en 1965?", "puerto.txt#3", "Amalia Requena"),
        ("Cine a condus portul în 1970?", "port.txt#4", "Toma Brădescu"),
        ("Când a fost deschis portul fluvial?", "port.txt#2", "15 aprilie 1938"),
    ],
)
def test_in_a_language_that_the_reader_lacks_no_span_is_guessed(documents, question, source, said):
    (answer,) = documents.ask(question).answers
    assert (answer.value, answer.label) == (source, answer.evidence[0].object)
    assert said in answer.label


def test_a_reason_is_a_paragraph_with_its_source_and_no_query(documents):
    result = documents.ask("Why had the dockers walked out?").to_dict()
    (answer,) = result["answers"]
    fact = answer["evidence"][0]
    assert answer["label"] == fact["object"]
    assert "The dockers had walked out because" in answer["label"]
    assert (fact["subject"], fact["relation"]) == ("A short history of Valdoria", "Hard years")
    assert fact["source"] == answer["value"] == "history.md#6"
    assert result["steps"]["sparql"] is result["steps"]["lambda"] is None
    assert result["steps"]["candidates"][0]["gloss"] == "history.md#6"
    assert (result["provenance"]["schema"], result["warnings"]) == ("documents", [])


def test_a_paragraph_about_another_time_never_answers(tmp_path):
    folder = folder_of(
        tmp_path / "docs",
        old_txt="In 1990 the harbour master of Elmsby was Ada Finch.",
        new_txt="Rolf Ames was harbour master of Elmsby, 2004–2007.",
    )
    bold = tempqa.Pipeline(folder, pipeline=with_settings(tmp_path, "threshold = 0"))
    (answer,) = bold.ask("Who was the harbour master of Elmsby in 2005?").answers
    assert (answer.label, answer.evidence[0].start, answer.evidence[0].end) == (
        *("Rolf Ames", "2004", "2007"),
    )
    result = bold.ask("Who was the harbour master of Elmsby in 1999?")
    assert (result.status, result.withheld) == ("no_answer", ())
    assert "1999" in result.message


def test_an_undated_paragraph_is_only_possible(tmp_path):
    folder = folder_of(tmp_path / "docs", a_txt="The harbour master of Elmsby was Ada Finch.")
    bold = tempqa.Pipeline(folder, pipeline=with_settings(tmp_path, "threshold = 0"))
    (answer,) = bold.ask("Who was the harbour master of Elmsby in 2005?").answers
    assert (answer.certain, answer.undated) == (False, True)


def test_it_declines_and_keeps_the_candidate(documents):
    result = documents.ask("Who painted the ceiling of the opera house in the capital?")
    assert (result.status, result.answers, len(result.withheld)) == ("declined", (), 1)
    assert documents.ask("Zyzzyva quokka?").status == "no_answer"


def test_a_paragraph_about_another_name_is_withheld(tmp_path):
    folder = folder_of(tmp_path, tern_txt="Elmsby is the capital of Tern.")
    result = tempqa.ask("What is the capital of Korvath?", folder)
    assert result.status == "declined"
    assert "does not mention Korvath" in result.message
    assert tempqa.ask("What capital can I visit?", folder).status == "answered"


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("Who was mayor of Port Selen after Osric Penhale?", "Nadia Brell"),
        ("Who was mayor of Port Selen before Nadia Brell?", "Osric Penhale"),
    ],
)
def test_a_neighbour_in_a_series_is_not_the_anchor_itself(documents, question, label):
    result = documents.ask(question)
    (answer,) = result.answers or result.withheld
    assert answer.label == label
    assert [fact.anchor for fact in answer.evidence] == [False, True]


def test_a_date_that_does_not_exist(documents):
    with pytest.raises(tempqa.InputError, match="is impossible"):
        documents.ask("Who was mayor on 31 February 2005?")


def test_a_transcript_with_garbled_names_and_spoken_numbers(tmp_path):
    talk = (
        "so the bridge at mill ford was opened by cathryn zelinsky in nineteen sixty nine\n\n"
        "and the bridge at kessel was opened by tom arden in nineteen eighty four\n\n"
        "we had four hundred and twelve workers on the tunnel"
    )
    spoken = tempqa.Pipeline(folder_of(tmp_path, talk_txt=talk))
    found = [
        spoken.ask(question).answers[0]
        for question in (
            "When did Kathrine Selinski open the Millford bridge?",
            "Which bridge was opened in 1984?",
            "How many workers were on the tunnel?",
        )
    ]
    assert [one.value for one in found] == ["talk.txt#1", "talk.txt#2", "talk.txt#3"]
    assert found[0].label == "nineteen sixty nine"
    assert found[2].label == "four hundred and twelve"


def test_meaning_counts(documents):
    best = documents.ask("How many died in the inundation of the lower town?").steps.candidates[0]
    assert best.gloss == "history.md#11"
    assert "meaning" in best.features


def test_with_the_reader_turned_off_the_answer_is_the_whole_paragraph(tmp_path):
    settings = with_settings(tmp_path, 'encoder = "none"')
    result = tempqa.ask("Who led the harbour strike?", VALDORIA, pipeline=settings)
    assert result.answers[0].label == result.answers[0].evidence[0].object
    assert not result.warnings


def test_without_the_hub_it_gives_the_paragraph_and_says_so(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = cli("ask", "Who led the harbour strike?", "--kb", VALDORIA, "--json", env=offline)
    result = json.loads(done.stdout)
    (answer,) = result["answers"]
    assert answer["label"] == answer["evidence"][0]["object"]
    assert "Greta Solvane" in answer["label"]
    assert "whole paragraphs" in result["warnings"][0]
    assert "whole paragraphs" in done.stderr


def test_a_missing_folder_for_the_reader_is_bad_input(tmp_path):
    settings = with_settings(tmp_path, 'encoder = "nowhere"')
    with pytest.raises(tempqa.InputError, match="There is no folder"):
        tempqa.ask("Who led the strike?", VALDORIA, pipeline=settings)


@pytest.mark.parametrize("question", ["", "x" * 2001])
def test_bad_questions(documents, question):
    with pytest.raises(tempqa.InputError, match="The question is"):
        documents.ask(question)


def test_documents_have_no_lambda(documents):
    with pytest.raises(tempqa.InputError, match="no λ"):
        documents.execute('lambda a. president(h, a, "Valdoria")')


def test_threads_get_the_same_answers(documents):
    questions = [row["question"] for row in rows(VALDORIA.with_suffix(".jsonl"))[:24]]
    with ThreadPoolExecutor(4) as pool:
        together = [result.steps for result in pool.map(documents.ask, questions)]
    assert together == [documents.ask(question).steps for question in questions]


def test_load_names_and_counts_what_it_skips(tmp_path):
    folder = folder_of(
        tmp_path / "docs",
        laws__tolls_md="# Tolls\n\nThe toll for a cart is four pence.",
        broken_txt=b"\0\1\2",
        scan_pdf=b"%PDF-1.4",
    )
    done = cli("load", folder, "--into", store := tmp_path / "store")
    assert "2 paragraphs of 1 documents. Files skipped: 2." in done.stdout
    assert [name for name in ("broken.txt", "scan.pdf") if name not in done.stderr] == []
    shutil.rmtree(folder)
    asked = cli("ask", "How much is the toll for a cart?", "--kb", store)
    assert asked.stdout.splitlines() == [
        "four pence",
        "  laws/tolls.md#2 | Tolls",
        "  > The toll for a cart is four pence.",
    ]
    assert "laws/tolls.md  2" in cli("info", store).stdout
    assert "SPARQL" not in cli("ask", "What is the toll?", "--kb", store, "--explain").stdout


def test_a_load_that_reads_nothing_keeps_the_old_store(tmp_path):
    tempqa.load(VALDORIA, store := tmp_path / "store")
    with pytest.raises(tempqa.InputError, match="No document could be read"):
        tempqa.load(folder_of(tmp_path / "docs", empty_txt=""), store, force=True)
    assert tempqa.ask("Who led the harbour strike?", store).answers[0].label == "Greta Solvane"


def test_a_folder_with_both_kinds_goes_by_the_commoner(tmp_path, caplog):
    folder = folder_of(tmp_path / "data", README_md="About it.", world_ttl=WORLD.read_text())
    with caplog.at_level(logging.WARNING):
        assert tempqa.load(folder, tmp_path / "store").schema == "wikidata"
        assert not caplog.text
        folder_of(folder, a_txt="One.", b_txt="Two.")
        assert tempqa.load(folder, tmp_path / "store").documents == 3
    assert "world.ttl" in caplog.text
    with pytest.raises(tempqa.InputError, match="--docs"):
        tempqa.load([folder / "a.txt", folder / "world.ttl"], tmp_path / "store")


def test_two_folders_with_the_same_name_in_each_lose_nothing(tmp_path):
    folders = [
        folder_of(tmp_path / n, notes_txt=f"The {n} gate is shut.") for n in ("east", "west")
    ]
    assert tempqa.load(folders, tmp_path / "store").documents == 2
    result = tempqa.ask("Is the west gate shut?", tmp_path / "store")
    assert (result.answers or result.withheld)[0].value.endswith("west/notes.txt#1")


@pytest.mark.parametrize("damage", [b"", b"not a database" * 500])
def test_a_damaged_store(tmp_path, damage):
    tempqa.load(VALDORIA, tmp_path)
    next(tmp_path.glob("*/documents.sqlite")).write_bytes(damage)
    with pytest.raises(tempqa.KBError, match="Load it again"):
        tempqa.ask("Who led the strike?", tmp_path)


def test_training_gives_weights_that_can_be_held_out(tmp_path):
    gold, out = VALDORIA.with_suffix(".jsonl"), tmp_path / "own.json"
    assert cli("train", gold, "--kb", VALDORIA, "--folds", 2, "--out", out).returncode == 0
    result = tempqa.ask("Who led the harbour strike?", VALDORIA, weights=out)
    assert result.answers[0].value == "history.md#5"
    assert result.provenance.weights.startswith(str(out))
    few = write_rows(tmp_path / "few.jsonl", rows(gold)[:5])
    assert "too few" in cli("train", few, "--kb", VALDORIA, "--out", out).stderr


@pytest.mark.parametrize(
    ("archive", "step", "gain"),
    [
        ("obliqa/obliqa", 42, 0.08),
        ("timeqa/timeqa", 17, 0.30),
        ("spoken-squad/spoken-wer23", 30, 0.08),
        ("xquad/xquad-es", 2, 0),
    ],
)
@pytest.mark.whole
def test_it_beats_bm25_on_a_sample_held_out(tmp_path, archive, step, gain):
    with tarfile.open(shared(f"text/{archive}-plain.tar.gz")) as packed:
        packed.extractall(tmp_path, filter="data")
    (folder,) = tmp_path.iterdir()
    gold = write_rows(folder / "some.jsonl", rows(folder / "questions.jsonl")[::step])
    done = cli("eval", gold, "--kb", folder / "docs", "--cross-validate", "--json")
    report = json.loads(done.stdout)
    assert report["trained_on"] == 0
    assert report["c_at_1"] >= report["documents"]["bm25_accuracy"] + gain
