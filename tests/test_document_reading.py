"""Files of text are read as the right paragraphs, or refused with the cause."""

import time

import pytest
from support import shared

from tempqa.common.errors import InputError
from tempqa.read.documents.kinds import is_document
from tempqa.read.documents.reading import MAX_FILE_BYTES, read_document

PLAIN = """Harbour Rules

CHAPTER I

Article 1

Boats moor at the café’s
east quay.
 \t
Article 2

Fees

These pay nothing:

- Lifeboats

(b) Ferries

CHAPTER II

The rules apply from 1990.

Ana Ruiz
"""
MARKDOWN = """---
title: "Harbour: a guide"
---
# History

It *opened* in [1901](other.md), by `decree` &amp; <b>vote</b>.

## Fees

These pay nothing:

- lifeboats
- ferries
  - at night

Others pay.

- One item
- Another

| Year | Master |
| --- | --- |
| 1990 | **Ana** |
"""
HTML = """<!DOCTYPE html><html><head><title>Harbour - Town</title><style>p {}</style></head>
<body><nav>Home</nav><h1>Harbour</h1><script>let a = "<p>";</script>
<h2>History</h2><p>It <b>open</b>ed<br>in 1901.<sup class="reference">[1]</sup>
<p hidden>Draft<p style="display: none">Draft</p><!-- draft -->
<div>A caf&eacute; came.<br> <br>It closed.<p>Inner.</p>After.</div>
<h3>Masters</h3><table><tr><th>Year<th>Master<tr><td rowspan=2>1990<td>Ana<tr><td>Bo</table>
<h2>Facts</h2><table><tr><th>Depth<td>9 m</table><footer>Contact</footer></body></html>"""
TEI = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TEI.2 SYSTEM "tei2.dtd" [<!ENTITY % TEI.XML "INCLUDE">]>
<TEI.2><teiHeader><fileDesc><titleStmt><title>JRC-ACQUIS 1 English</title>
<title>Harbour Act</title></titleStmt></fileDesc></teiHeader>
<text><body><head n="1">Harbour Act</head><div type="body"><p n="2">Article 1</p><p n="3"/>
<p n="4">The caf&eacute; and the caf%eacute% pay <hi>5%</hi> &amp; no more.</p>
</div></body></text></TEI.2>"""
VTT = """WEBVTT

STYLE
::cue { color: red }

intro
00:01.000 --> 00:03.000 align:start
<v Ana Ruiz>We opened <i>in</i>

NOTE check this

00:03.000 --> 00:05.000
1901 &amp; grew.

reply
00:05.000 --> 00:07.000
<v.loud Bo>Why?</v>

01:00:30.000 --> 01:00:32.000
Nobody knows.
"""
SRT = """1
00:00:01,000 --> 00:00:03,000
ANA: We opened in
1901

2
00:00:03,000 --> 00:00:05,000
{\\an8}<font color="red">by decree.</font>

3
00:00:05,000 --> 00:00:07,000
BO: Why?
"""
SAMPLES = {"a.txt": PLAIN, "a.md": MARKDOWN, "a.html": HTML, "a.xml": TEI}
SAMPLES |= {"a.vtt": VTT, "a.srt": SRT}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(path, name)

    return read


def texts(document):
    return [paragraph.text for paragraph in document.paragraphs]


def body(document):
    return [(p.number, p.text, p.headings) for p in document.paragraphs if not p.is_heading]


def test_which_files_are_documents(tmp_path):
    (tmp_path / "act.XML").write_text(TEI)
    (tmp_path / "kb.xml").write_text('<?xml version="1.0"?><rdf:RDF/>', encoding="utf-16")
    names = ["a.TXT", "a.Md", "a.srt", "act.XML", "kb.xml", "a.csv", "README"]
    assert [name for name in names if is_document(tmp_path / name)] == names[:4]


def test_plain_text(read):
    document = read("rules.txt", PLAIN)
    fees = ("CHAPTER I", "Article 2", "Fees")
    assert document.title == "Harbour Rules"
    assert body(document) == [
        (4, "Boats moor at the café’s east quay.", ("CHAPTER I", "Article 1")),
        (7, "These pay nothing:", fees),
        (8, "- Lifeboats", fees),
        (9, "(b) Ferries", fees),
        (11, "The rules apply from 1990.", ("CHAPTER II",)),
        (12, "Ana Ruiz", ("CHAPTER II",)),
    ]


def test_tokenised_headings(read):
    blocks = ["Ana B . Ruiz", "Early life .", "Ruiz moved to Vigo .", "Career .", "She sailed ."]
    document = read("Ana_B_Ruiz.txt", "\n\n".join(blocks))
    assert document.title == "Ana B . Ruiz"
    assert body(document) == [(3, blocks[2], ("Early life .",)), (5, blocks[4], ("Career .",))]


@pytest.mark.parametrize("first", ["INTRODUCTION", "Article 1", "It opened in 1901."])
def test_the_title_is_otherwise_the_name(read, first):
    assert read("old_harbour-rules.txt", f"{first}\n\nBoats moor.").title == "old harbour rules"


def test_a_line_is_a_paragraph_without_blank_lines(read):
    lines = ["It opened in 1901.", "Fees", "Boats pay.", "Ferries do not."]
    assert texts(read("a.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize("parting", ["\n", " "])
def test_a_transcript_is_gathered_or_cut(read, parting):
    document = read("a.txt", parting.join(["and then we went out"] * 60))
    assert [len(text.split()) for text in texts(document)] == [100, 100, 100]


def test_wrapped_prose_is_parted_between_sentences(read):
    document = read("a.txt", "The boats went out\nand came back. They\nwere all full.\n" * 30)
    assert len(document.paragraphs) == 4
    assert all(text.endswith(".") for text in texts(document))


def test_markdown(read):
    document = read("a.md", MARKDOWN)
    fees = ("History", "Fees")
    assert document.title == "Harbour: a guide"
    assert body(document) == [
        (2, "It opened in 1901, by decree & vote.", ("History",)),
        (4, "These pay nothing: lifeboats; ferries; at night", fees),
        (5, "Others pay.", fees),
        (6, "One item", fees),
        (7, "Another", fees),
        (8, "Year: 1990; Master: Ana", fees),
    ]


def test_a_tag_named_in_markdown_hides_nothing(read):
    document = read("a.md", "# Tags\n\nA <script> runs.\n\nThe end.")
    assert (document.title, body(document)) == ("Tags", [(2, "A runs.", ()), (3, "The end.", ())])


def test_html(read):
    document = read("a.html", HTML)
    assert document.title == "Harbour - Town"
    assert body(document) == [
        (3, "It opened in 1901.", ("History",)),
        (4, "A café came.", ("History",)),
        (5, "It closed.", ("History",)),
        (6, "Inner.", ("History",)),
        (7, "After.", ("History",)),
        (9, "Year: 1990; Master: Ana", ("History", "Masters")),
        (10, "Year: 1990; Master: Bo", ("History", "Masters")),
        (12, "Depth: 9 m", ("Facts",)),
    ]


def test_a_table_that_lays_a_page_out(read):
    page = "<table><tr><td><h2>Fees</h2><p>Boats pay.<p>Ferries do not.<td>Ask us.</table>"
    assert texts(read("a.htm", page)) == ["Fees", "Boats pay.", "Ferries do not.", "Ask us."]


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8"])
def test_a_declared_charset_yields_only_to_utf_8(read, encoding):
    page = '<meta charset="iso-8859-2"><p>Łódź grew.'
    assert texts(read("a.html", page.encode(encoding))) == ["Łódź grew."]


def test_jrc_tei(read):
    document = read("a.xml", TEI)
    assert document.title == "Harbour Act"
    assert body(document) == [(4, "The café and the café pay 5% & no more.", ("Article 1",))]


def test_namespaced_tei(read):
    document = read(
        "act.tei",
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div><head>Fees</head>'
        '<p n="1">Boats<lb/>pay.</p><div><head>Night</head><p n="1">Double.</p></div></div>'
        '<div><head>Fines</head><p n="1">None.</p></div></body></text></TEI>',
    )
    assert document.title == "act"
    assert body(document) == [
        (2, "Boats pay.", ("Fees",)),
        (4, "Double.", ("Fees", "Night")),
        (6, "None.", ("Fines",)),
    ]


def test_an_entity_is_not_fetched(read, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    doctype = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    document = read("a.xml", f"{doctype}<TEI><text><p>See &other;.</p></text></TEI>")
    assert texts(document) == ["See &other;."]


def test_real_jrc_acts():
    for path in shared("text/jrc-acquis").glob("*.xml"):
        numbers = [p.number for p in read_document(path, path.name).paragraphs]
        assert numbers[-1] == path.read_text(encoding="utf-8").count("<p n=") + 1
    act = read_document(shared("text/jrc-acquis/jrc31958R0001-en.xml"), "act.xml")
    assert act.title.startswith("EEC Council: Regulation No 1")
    assert act.paragraphs[7].headings == ("Article 1",)
    assert not any(paragraph.is_heading for paragraph in act.paragraphs[21:])


def test_vtt(read):
    assert [(p.spoken_at, p.text) for p in read("a.vtt", VTT).paragraphs] == [
        ("00:00:01", "Ana Ruiz: We opened in 1901 & grew."),
        ("00:00:05", "Bo: Why?"),
        ("01:00:30", "Bo: Nobody knows."),
    ]


def test_srt(read):
    assert texts(read("a.srt", SRT)) == ["ANA: We opened in 1901 by decree.", "BO: Why?"]


def test_rolling_captions_are_said_once(read):
    cues = [" \nwe<00:00:00.500><c> opened</c>", "we opened\n ", "we opened\nin 1901", "in 1901"]
    text = "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    assert texts(read("a.vtt", f"WEBVTT\n{text}")) == ["we opened in 1901"]


def test_cues_are_gathered(read):
    cues = (f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{f'w{n} ' * 10}\n" for n in range(30))
    found = [(p.spoken_at, len(p.text.split())) for p in read("a.srt", "\n".join(cues)).paragraphs]
    assert found == [("00:00:00", 100), ("00:00:10", 100), ("00:00:20", 100)]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace(" in 1901", " in \x1b[32m1901\x1b[0m"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: text.replace("\n\n", "\n\xa0\n\f").replace(" in ", "\xa0in "),
    ],
)
def test_however_it_was_saved(read, name, save):
    assert read(name, save(SAMPLES[name])) == read(name, SAMPLES[name])


REFUSED = {
    "empty.txt": (" \n\u200b\n", "is empty"),
    "empty.html": ("<script>run()</script>", "is empty"),
    "empty.vtt": ("WEBVTT\n", "is empty"),
    "zip.txt": (b"PK\x03\x04\0\0", "not a text file"),
    "image.txt": (b"\x89PNG\r\n\x1a\n\0\0\x81\x8d", "not a text file"),
    "pdf.md": (b"%PDF-1.4\n", "not a text file"),
    "cut.xml": (TEI[:-20], "damaged"),
    "prose.srt": ("No cues.", "damaged"),
    "pom.xml": ("<project/>", "not TEI"),
    "deep.xml": ("<TEI>" + "<div>" * 5000, "nested too deeply"),
    "deep.html": ("<div>" * 5000 + "Text", "nested too deeply"),
    "deep.md": (">" * 5000 + " Text", "nested too deeply"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(read, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        read(name, content)


def test_a_huge_or_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_document(tmp_path / "a.txt", "a.txt")
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_document(tmp_path / "a.txt", "a.txt")


def test_many_paragraphs_are_read_quickly(read):
    start = time.process_time()
    document = read("a.txt", ("Fees\n\n" + "Boats pay by the day. " * 20 + "\n\n") * 6500)
    assert document.paragraphs[-1].number == 13_000
    assert time.process_time() - start < 5
