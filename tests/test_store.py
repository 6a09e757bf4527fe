import bz2
import gzip
import json
import subprocess
import sys

import pyoxigraph as ox
import pytest
from support import WORLD, World, cli, shown

import tempqa
from tempqa import InputError, KBError
from tempqa.kb.loading import rdf_files
from tempqa.kb.loading.building import add_files
from tempqa.store.folder import MANIFEST

QUESTION = "who was president of valdoria in 1962"


def as_syntax(syntax):
    graph = ox.NamedNode("urn:graph") if syntax.supports_datasets else None
    quads = (ox.Quad(q.subject, q.predicate, q.object, graph) for q in ox.parse(path=WORLD))
    return ox.serialize(quads, format=syntax)


FILES = {
    "w.nt": lambda: as_syntax(ox.RdfFormat.N_TRIPLES),
    "w.nq": lambda: as_syntax(ox.RdfFormat.N_QUADS),
    "w.trig": lambda: as_syntax(ox.RdfFormat.TRIG),
    "w.rdf": lambda: as_syntax(ox.RdfFormat.RDF_XML),
    "w.jsonld": lambda: as_syntax(ox.RdfFormat.JSON_LD),
    "w.n3": WORLD.read_bytes,
    "W.TTL.GZ": lambda: gzip.compress(WORLD.read_bytes()),
    "w.ttl.bz2": lambda: bz2.compress(WORLD.read_bytes()),
    "bom-crlf.ttl": lambda: b"\xef\xbb\xbf" + WORLD.read_bytes().replace(b"\n", b"\r\n"),
    "utf16.ttl": lambda: WORLD.read_text(encoding="utf-8").encode("utf-16"),
}


@pytest.fixture
def store(tmp_path):
    tempqa.load(WORLD, tmp_path / "store")
    return tmp_path / "store"


def contents(folder):
    return sorted(path.name for path in folder.iterdir()), (folder / MANIFEST).read_text()


@pytest.mark.parametrize("name", FILES)
def test_every_syntax_loads(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name]())
    tempqa.load([tmp_path / name], tmp_path / "store")
    assert shown(tempqa.ask(QUESTION, tmp_path / "store")) == ["Maren Oskel"]


def test_blank_nodes_keep_their_identity_across_batches_and_not_across_files(tmp_path, monkeypatch):
    monkeypatch.setattr(rdf_files, "_BATCH", 3)
    World().add("Ada", "P39", "Duke", "1900", "1910").save(tmp_path / "a.ttl")
    for name, precision in (("b", 9), ("c", 11)):
        (tmp_path / f"{name}.ttl").write_text(f"_:x <urn:p> {precision} .")
    store = ox.Store()
    for path in rdf_files.rdf_files([tmp_path]):
        for batch, _ in rdf_files.read_batches(path):
            store.extend(batch)
    assert (
        len({quad.subject for quad in store.quads_for_pattern(None, ox.NamedNode("urn:p"), None)})
        == 2
    )
    tempqa.load([tmp_path], tmp_path / "store")
    assert shown(tempqa.ask("when did ada become duke", tmp_path / "store")) == ["1900"]


def n_triples(count):
    return [f'<urn:s{n}> <urn:p> "{n}" .' for n in range(count)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("last", ["", "\n"], ids=repr)
def test_n_triples_are_counted_and_keep_their_blank_nodes(tmp_path, monkeypatch, end, last):
    monkeypatch.setattr(rdf_files, "_BATCH_BYTES", 60)
    own = n_triples(30)
    lines = ["# <urn:a>", "", f"\t {own[0]}", *own[1:20], "_:x <urn:q> <urn:a> .", *own[20:]]
    files = [tmp_path / "a.nt", tmp_path / "b.nt"]
    for file in files:
        file.write_bytes((end.join([*lines, "_:x <urn:q> <urn:b> ."]) + last).encode())
    store, shares = ox.Store(), []
    assert add_files(store, files, lambda _, share: shares.append(share)) == 64
    assert len(store) == 34
    assert len({q.subject for q in store.quads_for_pattern(None, ox.NamedNode("urn:q"), None)}) == 2
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("fault", ["<urn:a> <urn:b> oops .", "_:a <urn:b> oops ."])
def test_a_fault_in_a_later_batch_has_its_line_in_the_file(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(rdf_files, "_BATCH_BYTES", 60)
    (tmp_path / "bad.nt").write_text("\n".join([*n_triples(40), fault, *n_triples(9)]))
    with pytest.raises(InputError, match=r"bad\.nt, line 41: .* line 41 "):
        tempqa.load([tmp_path / "bad.nt"], tmp_path / "store")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("bad.nt", b"<urn:a> <urn:b> <urn:c> .\n<urn:a> <urn:b> oops .\n", r"bad\.nt, line 2"),
        ("bad.rdf", b'<?xml version="1.0"?>\n<a xmlns="urn:x:">\n</b>\n\n', r"bad\.rdf, line 3"),
        ("cut.ttl.gz", gzip.compress(WORLD.read_bytes())[:2000], r"cut\.ttl\.gz"),
        ("empty.ttl", b"", "no triples"),
        ("names.ttl", b'<urn:a> <urn:name> "A" .', "holds no facts"),
        ("notes.odt", b"x", "not named as an RDF file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_load_names_the_cause_and_changes_nothing(tmp_path, store, name, data, cause):
    (tmp_path / name).write_bytes(data)
    before = contents(store)
    for folder in (store, tmp_path / "new"):
        with pytest.raises(InputError, match=cause):
            tempqa.load([tmp_path / name], folder, force=True)
    assert contents(store) == before
    assert not (tmp_path / "new").exists()


def test_a_killed_load_leaves_the_store_as_it_was(tmp_path, store):
    other = World().add("Ada", "P39", "Duke", "1900").save(tmp_path / "other.ttl")
    die_midway = "lambda doing, _: doing.startswith('Indexing') and os._exit(9)"
    script = (
        f"import os, sys, tempqa; tempqa.load([sys.argv[1]], sys.argv[2], "
        f"progress={die_midway}, force=True)"
    )
    assert subprocess.run([sys.executable, "-c", script, other, store]).returncode == 9
    assert shown(tempqa.ask(QUESTION, store)) == ["Maren Oskel"]
    tempqa.load([other], store, force=True)
    assert shown(tempqa.ask("who was duke in 1950", store)) == ["Ada"]
    assert len(list(store.glob("tempqa-data-*"))) == 1


def test_a_second_load_into_the_same_folder_is_refused(store):
    def load_again(*_):
        assert "Another load" in cli("load", WORLD, "--into", store).stderr
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tempqa.load([WORLD], store, progress=load_again)
    assert shown(tempqa.ask(QUESTION, store)) == ["Maren Oskel"]


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        tempqa.load([WORLD], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_several_processes_read_one_store(store):
    mine = tempqa.Pipeline(store)
    assert cli("ask", QUESTION, "--kb", store).stdout.startswith("Maren Oskel")
    assert shown(mine.ask(QUESTION)) == ["Maren Oskel"]


def test_a_newer_format_is_neither_opened_nor_replaced(store):
    manifest = json.loads((store / MANIFEST).read_text())
    assert manifest["format"] == 1
    (store / MANIFEST).write_text(json.dumps(manifest | {"format": 2}))
    for attempt in (lambda: tempqa.Pipeline(store), lambda: tempqa.load([WORLD], store)):
        with pytest.raises(InputError, match="format 2"):
            attempt()


@pytest.mark.parametrize("part", [MANIFEST, "*/names.sqlite", "*/triples/CURRENT"])
def test_a_damaged_store_is_a_kb_error(store, part):
    next(store.glob(part)).write_bytes(b"junk" * 100)
    with pytest.raises(KBError, match="damaged"):
        tempqa.ask(QUESTION, store)
    assert cli("ask", QUESTION, "--kb", store).returncode == 3
