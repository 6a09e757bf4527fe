"""Kills, full disks and damaged files: nothing stored is lost, and a message says what to do."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from support import AS_OF, ROOT, WORLD, cli, rows, world
from typer.testing import CliRunner

import tempqa
from tempqa import InputError, KBError
from tempqa.cli.main import app
from tempqa.common.cache import DiskCache
from tempqa.common.files import cache_folder
from tempqa.common.workers import in_order
from tempqa.evaluation.questions import downloads
from tempqa.evaluation.running.batch import Question, run_questions
from tempqa.kb.engines.oxigraph import OxigraphEngine
from tempqa.passages.reader import loading
from tempqa.store import checksums
from tempqa.store.folder import MANIFEST
from tempqa.weights.formats import SHIPPED_PASSAGES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")

#: How many random moments to stop a load at, for each kind of store.
ROUNDS = int(os.environ.get("TEMPQA_FAULT_ROUNDS", 1))
QUESTION = "who was president of valdoria in 1962"
SOURCES = {
    "wikidata": WORLD,
    "plain": world("plain"),
    "table": ROOT / "tests/tables/cases/tables/leaders.csv",
    "documents": ROOT / "tests/documents/valdoria",
}
STOPS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
DAMAGES = {
    "missing": lambda data: None,
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "flipped": lambda data: flipped(data, len(data) // 2),
}


def flipped(data, at):
    return data[:at] + bytes(byte ^ 1 for byte in data[at : at + 1]) + data[at + 1 :]


@contextmanager
def damaged(path, damage):
    data = path.read_bytes()
    path.unlink()
    if (changed := damage(data)) is not None:
        path.write_bytes(changed)
    yield
    path.write_bytes(data)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def answers(store):
    found = tempqa.ask(QUESTION, store, as_of=AS_OF)
    return [answer.label for answer in (*found.answers, *found.withheld)]


def edit_manifest(store, **fields):
    (store / MANIFEST).write_text(json.dumps(json.loads((store / MANIFEST).read_text()) | fields))


def command(*args):
    """In this process, which is quicker."""
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")
    for kind, source in SOURCES.items():
        tempqa.load(source, folder / kind)
    return folder


@pytest.fixture
def kind():
    return "plain"


@pytest.fixture
def store(built, kind, tmp_path):
    return shutil.copytree(built / kind, tmp_path / "store")


every_kind = pytest.mark.parametrize("kind", SOURCES)

# Sends itself a signal at the nth of the calls that change or read the store's folder.
STOPPED_LOAD = """
import os, sys
from tempqa.cli.main import main
left, stop = int(sys.argv.pop(1)), int(sys.argv.pop(1))
def count(event, args):
    global left
    if event in ("open", "sqlite3.connect", "os.mkdir", "os.rename", "os.remove", "os.rmdir"):
        if sys.argv[-1] in str(args[0]) or event in ("os.remove", "os.rmdir"):
            if (left := left - 1) == 0:
                os.kill(os.getpid(), stop)
sys.addaudithook(count)
main()
"""


@every_kind
def test_a_stopped_load_leaves_the_old_store_or_the_new(store, kind):
    expected, dice = answers(store), random.Random(kind)
    assert expected
    for stop in (signal.SIGKILL, dice.choice(STOPS[1:])) * ROUNDS:
        moment = dice.randint(4, 14 if kind == "documents" else 55)
        args = (moment, int(stop), "load", SOURCES[kind], "--into", store)
        script = [sys.executable, "-c", STOPPED_LOAD, *map(str, args)]
        done = subprocess.run(script, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        assert done.returncode in (-signal.SIGKILL, 128 + stop)
        assert stop == signal.SIGKILL or "Load again" in done.stderr
        assert answers(store) == expected
    tempqa.load(SOURCES[kind], store)
    assert len(list(store.glob("tempqa-data-*"))) == 1


def test_a_first_load_that_was_killed_is_known_for_one(tmp_path):
    (tmp_path / "tempqa-data-0123").mkdir()
    with pytest.raises(KBError, match=r"has not finished\. Load it again"):
        answers(tmp_path)
    tempqa.load(WORLD, tmp_path)
    assert answers(tmp_path) == ["Maren Oskel"]


@every_kind
def test_the_data_is_on_the_disk_before_the_manifest_names_it(store, kind, monkeypatch):
    (old,), synced = store.glob("tempqa-data-*"), []

    def fsync(descriptor):
        is_published = old.name not in (store / MANIFEST).read_text()
        synced.append((Path(os.readlink(f"/proc/self/fd/{descriptor}")), is_published))
        assert old.exists()

    monkeypatch.setattr(os, "fsync", fsync)
    tempqa.load(SOURCES[kind], store)
    (new,) = store.glob("tempqa-data-*")
    before = {path for path, is_published in synced if not is_published}
    assert before >= {store, new, new / MANIFEST, *new.rglob("*")}
    assert synced[-1] == (store, True)


def test_a_reader_that_a_load_overtakes_opens_the_new_store(store, monkeypatch):
    def overtaken(*args, **options):
        monkeypatch.undo()
        tempqa.load(WORLD, store, force=True)
        return checksums.damage(*args, **options)

    monkeypatch.setattr("tempqa.store.folder.damage", overtaken)
    assert tempqa.ask(QUESTION, store).provenance.schema == "wikidata"


def with_room_for(size):
    import resource

    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(("kind", "size"), [("wikidata", 30_000), ("documents", 9_000)])
def test_a_load_onto_a_full_disk_changes_nothing(store, kind, size):
    before = contents(store)
    done = cli("load", SOURCES[kind], "--into", store, preexec_fn=with_room_for(size))
    assert done.returncode == 3
    assert "Check that there is room" in done.stderr
    assert contents(store) == before


@every_kind
def test_a_damaged_file_is_reported_or_harmless(store):
    expected = answers(store)
    for path in contents(store):
        for name, damage in DAMAGES.items():
            with damaged(path, damage):
                try:
                    assert answers(store) == expected, (path, name)
                except KBError as error:
                    assert "again" in str(error)


@contextmanager
def decayed(path, damage):
    """As by a failing disk, which leaves the file's times alone."""
    data, before = path.read_bytes(), path.stat()

    def write(content):
        path.write_bytes(content)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    write(damage(data))
    yield
    write(data)


@pytest.fixture
def large(store, monkeypatch):
    """A store that is not read in full each time that it is opened."""
    monkeypatch.setattr(checksums, "_CHECKED_BYTES", 0)
    assert answers(store)
    return store


def test_a_large_store_is_read_in_full_by_info_and_after_a_write(large):
    path = next(large.glob("*/names.sqlite"))
    with decayed(path, lambda data: flipped(data, 80)):
        assert answers(large)
        with pytest.raises(KBError, match=r"names\.sqlite has changed"):
            command("info", large)
        path.touch()
        with pytest.raises(KBError, match=r"names\.sqlite has changed"):
            answers(large)


@every_kind
def test_decay_in_a_large_index_is_not_taken_for_a_bug(large):
    dice = random.Random(0)

    def scatter(data):
        for _ in range(len(data) // 1_000):
            data = flipped(data, dice.randrange(len(data)))
        return data

    for _ in range(4 * ROUNDS):
        with decayed(next(large.glob("*/*.sqlite")), scatter):
            try:
                answers(large)
            except KBError as error:
                assert "again" in str(error)


@pytest.mark.parametrize("kind", [RuntimeError, type("PanicException", (BaseException,), {})])
def test_a_fault_in_oxigraph_is_a_kb_error(kind):
    with pytest.raises(KBError, match="load it again"):
        next(OxigraphEngine(Mock(query=Mock(side_effect=kind))).select("ASK {}"))


def test_a_run_does_not_write_over_a_store(store):
    before = contents(store)
    for out in (store / MANIFEST, next(store.glob("*/names.sqlite"))):
        with pytest.raises(InputError, match="part of a store"):
            command("run", ROOT / "tests/world/questions.jsonl", "--out", out)
    assert contents(store) == before


@pytest.mark.parametrize(
    "fields",
    [
        *({"data": data} for data in ("..", "../other", "", 7, None, "tempqa-data-0/../..")),
        *({"format": format_} for format_ in ("1", None, 0, True, 1.5)),
        {"data": "tempqa-data-lost"},
        {"schema": ["plain"]},
        {"schema": "freebase"},
        {"triples": "many"},
        {"endpoint": 5},
    ],
    ids=str,
)
def test_a_wrong_manifest_costs_no_data(store, tmp_path, fields):
    shutil.copytree(next(store.glob("tempqa-data-*")), tmp_path / "other")
    (tmp_path / "bad.nt").write_text("oops")
    edit_manifest(store, **fields)
    before = contents(tmp_path)
    with pytest.raises(KBError, match=r"damaged.*again"):
        answers(store)
    with pytest.raises(tempqa.TempQAError):
        tempqa.load(tmp_path / "bad.nt", store)
    assert contents(tmp_path) == before


def test_every_command_refuses_a_newer_format(store, tmp_path):
    edit_manifest(store, format=2, data={"shards": 4}, new_field=True)
    gold, out = ROOT / "tests/world/questions.jsonl", tmp_path / "out.jsonl"
    out.write_text("earlier")
    before = contents(tmp_path)
    for args in (
        ("ask", QUESTION, "--kb", store),
        ("ask", QUESTION, "--docs", store),
        ("exec", "lambda a. die-01(d, a)", "--kb", store),
        ("info", store),
        ("run", gold, "--out", out, "--kb", store, "--force"),
        ("eval", gold, "--out", out, "--kb", store, "--force"),
        ("compare", QUESTION, "--kb", "sample", "--kb", store),
        ("train", gold, "--out", out, "--kb", store, "--force"),
        ("serve", "--kb", store, "--port", 0, "--workers", 1),
        ("pull", gold, "--into", store),
        ("load", WORLD, "--into", store, "--force"),
        ("load", SOURCES["documents"], "--into", store),
    ):
        with pytest.raises(InputError, match=r"format 2.*Upgrade"):
            command(*args)
    assert contents(tmp_path) == before


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def children(pid):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(") ")[2].split()[1]) == pid:
                found.append(int(stat.parent.name))
    return found


@pytest.mark.parametrize(
    ("stop", "jobs"), [(signal.SIGKILL, 2), (signal.SIGINT, 2), (signal.SIGTERM, 1)]
)
def test_a_stopped_run_keeps_its_rows_and_leaves_no_worker(store, tmp_path, stop, jobs):
    asked, out = tmp_path / "questions.txt", tmp_path / "out.jsonl"
    asked.write_text(f"{QUESTION}\n" * 5_000)
    args = ("run", asked, "--out", out, "--kb", store, "--as-of", AS_OF)
    script = [sys.executable, "-m", "tempqa", *map(str, args), f"--jobs={jobs}"]
    with subprocess.Popen(script, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        try:
            wait_for(lambda: out.exists() and out.read_text().count("\n") > 2)
            workers = children(run.pid)
            (os.killpg if stop == signal.SIGINT else os.kill)(run.pid, stop)  # as a terminal does
            wait_for(lambda: not any(map(is_running, [run.pid, *workers])))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
        said = run.stderr.read()
    assert "Traceback" not in said
    assert stop == signal.SIGKILL or (run.returncode == 128 + stop and "--resume" in said)
    whole = out.read_text().split("\n")[:-1]
    asked.write_text(f"{QUESTION}\n" * (len(whole) + 2))
    command(*args, "--resume")
    assert out.read_text().split("\n")[: len(whole)] == whole
    assert [row["id"] for row in rows(out)] == [str(n + 1) for n in range(len(whole) + 2)]


def test_a_worker_that_cannot_open_the_kb_says_why(tmp_path):
    with pytest.raises(InputError, match="There is no KB"):
        list(in_order(partial(tempqa.Pipeline, tmp_path / "gone"), [1], 2))


QUESTIONS = [Question(id_, QUESTION) for id_ in "1234"]


@pytest.mark.parametrize("tail", [b"", bytes(4096)], ids=["torn", "zeros"])
@pytest.mark.parametrize(("whole", "more"), [(0, 0), (0, 3), (0, 90), (1, -1), (2, 1), (2, 90)])
def test_a_torn_last_line_is_asked_again(tmp_path, valdoria, whole, more, tail):
    run_questions(QUESTIONS, out := tmp_path / "out.jsonl", lambda: valdoria)
    written = out.read_bytes()
    kept = b"".join(written.splitlines(keepends=True)[:whole])
    out.write_bytes(written[: len(kept) + more] + tail)
    assert run_questions(QUESTIONS, out, lambda: valdoria, resume=True) == {"answered": 4}
    assert out.read_bytes().startswith(kept)
    assert [row["id"] for row in rows(out)] == list("1234")


@pytest.mark.parametrize("text", ["My thesis\n", '{"id": "1"}\n', "[1]", '{\n "id": "1"\n}'])
def test_another_file_is_not_taken_for_a_torn_run(tmp_path, valdoria, text):
    (out := tmp_path / "out").write_text(text)
    with pytest.raises(InputError, match="other than the rows"):
        run_questions(QUESTIONS, out, lambda: valdoria, resume=True)
    assert out.read_text() == text


def test_a_run_that_fails_at_once_spares_the_earlier_result(tmp_path, valdoria):
    class Failing:
        _provenance = valdoria._provenance

        def ask(self, *_, **__):
            raise KBError("It is down.")

    run_questions(QUESTIONS, out := tmp_path / "out.jsonl", lambda: valdoria)
    earlier = out.read_text()
    with pytest.raises(KBError, match="is as it was"):
        run_questions(QUESTIONS, out, Failing)
    assert out.read_text() == earlier
    run_questions([Question("9", "", "No question.")], out, lambda: valdoria)
    assert [row["id"] for row in rows(out)] == ["9"]


def test_a_run_onto_a_full_disk_can_be_resumed(store, tmp_path):
    asked, out = tmp_path / "questions.txt", tmp_path / "out.jsonl"
    asked.write_text(f"{QUESTION}\n" * 12)
    args = ("run", asked, "--out", out, "--kb", store)
    done = cli(*args, preexec_fn=with_room_for(20_000))
    assert "Free some space. Go on later with --resume." in done.stderr
    torn = out.read_text()
    assert cli(*args, "--resume", preexec_fn=with_room_for(1_000)).returncode == 2
    assert out.read_text() == torn
    assert not list(tmp_path.glob("*.part"))
    command(*args, "--resume")
    assert out.read_text().startswith(torn.rpartition("\n")[0])
    assert len(rows(out)) == 12


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_full_stdout_is_reported(store, flags):
    with open("/dev/full", "w") as full:
        script = [sys.executable, "-m", "tempqa", "ask", QUESTION, "--kb", store, *flags]
        done = subprocess.run(script, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("tempqa: The output cannot be written")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
@pytest.mark.parametrize("size", [100, 100_000], ids=["in the database", "in its own file"])
def test_a_damaged_cache_gives_nothing_wrong_and_recovers(damage, size):
    value, folder = random.Random(0).randbytes(size), cache_folder() / "kept"
    write = f"DiskCache('kept').put('key', random.Random(0).randbytes({size}))"
    script = f"import random; from tempqa.common.cache import DiskCache; {write}"
    subprocess.run([sys.executable, "-c", script], check=True)
    cache = DiskCache("kept")
    path = next(folder.rglob("*.val"), folder / "cache.db")
    data = damage(path.read_bytes())
    path.unlink() if data is None else path.write_bytes(data)
    assert cache.get("key") in (None, value)
    cache.put("key", b"new")
    assert cache.get("key") == b"new"


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_download_is_fetched_again(monkeypatch, damage):
    data = json.dumps([{"TEXT": QUESTION}]).encode()
    monkeypatch.setattr(downloads, "_get", lambda url: data)
    monkeypatch.setitem(downloads.NAMED, "set", ("set.json", downloads._checksum(data)))
    with damaged(path := downloads.fetch("set", print), damage):
        assert path.is_relative_to(cache_folder())
        assert downloads.fetch("set", print).read_bytes() == data


@pytest.mark.parametrize("damage", ["empty", "cut"])
def test_damaged_weights_are_refused(tmp_path, damage):
    path = Path(shutil.copy(SHIPPED_PASSAGES.with_name("decision.json"), tmp_path))
    with (
        damaged(path, DAMAGES[damage]),
        pytest.raises(InputError, match=r"decision.json.*Train again"),
    ):
        tempqa.Pipeline(WORLD, weights=path)


def test_a_damaged_reader_is_named_and_not_used(tmp_path):
    snapshots = tmp_path / f"models--{loading.MODEL.replace('/', '--')}/snapshots"
    model = snapshots / loading.REVISION / "tokenizer.json"
    model.parent.mkdir(parents=True)
    model.write_bytes(bytes(1_000))
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = cli("ask", QUESTION, "--kb", SOURCES["documents"], env=offline)
    assert done.returncode in (0, 1)
    assert f"{model} is damaged, or is not" in done.stderr
