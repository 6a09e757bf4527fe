"""Files as people save them: in any code page, with several tables, and from any spreadsheet."""

import datetime
import gzip
import json
import re
import zipfile

import openpyxl
import pytest
from support import invoke, shown

import tempqa
from tempqa import InputError, TableOptions
from tempqa.read.documents.reading import read_document
from tempqa.read.tables.reading import read_tables

PRESIDENTS = "President,Took office,Left office\nAldous Renwick,1921,1929\nCorin Vasse,1929,1933\n"
IN_1925 = "who was president in 1925?"


@pytest.mark.parametrize(
    ("encoding", "first", "second"),
    [
        ("cp1250", "Lech Wałęsa", "Aleksander Kwaśniewski"),
        ("cp1251", "Борис Ельцин", "Владимир Путин"),
        ("cp1252", "François Mitterrand", "René Coty"),
        ("gbk", "江泽民", "胡锦涛"),
        ("shift_jis", "小泉純一郎", "安倍晋三"),
        ("utf-16-le", "Lech Wałęsa", "Борис Ельцин"),
    ],
)
def test_a_code_page_is_detected_and_shown(tmp_path, encoding, first, second):
    text = PRESIDENTS.replace("Aldous Renwick", first).replace("Corin Vasse", second)
    (path := tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert shown(tempqa.ask(IN_1925, path)) == [first]
    tempqa.load(path, tmp_path / "kb")
    used = re.search(r"Encoding +(\S+)", invoke("info", tmp_path / "kb")[1])[1]
    assert path.read_bytes().decode(used) == text


def test_one_letter_at_the_end_of_a_long_file(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "Name,Note\n" + f"Ann,{'x' * 999}\n" * 300 + "Zoë,y\n", "utf-8"
    )
    assert read_tables(path)[0].columns[0].cells[-1].text == "Zoë"


def test_an_encoding_can_be_named_for_tables_documents_and_rdf(tmp_path):
    texts = {
        "t.csv": PRESIDENTS.replace("Aldous", "Zoë"),
        "t.md": "In 1925 the president was Zoë Renwick.",
        "t.ttl": 'PREFIX : <https://schema.org/> <urn:a> :name "Zoë" ; :birthDate "1900-01-02" .',
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("mac_roman"))
        question = "when was Zoë born?" if name == "t.ttl" else IN_1925
        assert (
            "Zoë" in invoke("ask", question, "--kb", tmp_path / name, "--encoding", "macintosh")[1]
        )
    info = json.loads(invoke("info", tmp_path / "t.md", "--encoding", "macintosh", "--json")[1])
    assert info["documents"][0]["encoding"] == "macintosh"
    for encoding, cause in (
        ("utf-8", "not text in utf-8"),
        ("latin-99", "no encoding"),
        ("hex", "no encoding"),
    ):
        with pytest.raises(InputError, match=cause):
            tempqa.Pipeline(tmp_path / "t.csv", table=TableOptions(encoding=encoding))


def blocks(tmp_path, text):
    (tmp_path / "t.csv").write_text(text.replace("/", "\n"), "utf-8")
    tables = read_tables(tmp_path / "t.csv")
    return " / ".join(f"{','.join(c.name for c in t.columns)} {len(t.lines)}" for t in tables)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "A,From,To/Ann,1921,1929/Bo,1929,1933//B,From,To/Cy,1920,1930",
            "A,From,To 2 / B,From,To 1",
        ),
        (
            "Player,Goals/Ann,10/Bo,20/,/Coach,Salary/Cy,500/Di,600",
            "Player,Goals 2 / Coach,Salary 2",
        ),
        ("Town,Mayor/Oru,Ann/Elm,Bo//Firm,Staff/Acme,5/Zed,6", "Town,Mayor 2 / Firm,Staff 2"),
        ("Firm,Staff/Acme,5/Zed,6//Town,Mayor/Oru,Ann/Elm,Bo", "Firm,Staff 2 / Town,Mayor 2"),
        ("Town,Mayor/Oru,Ann/Elm,Bo//Town,Judge/Oru,Cy/Elm,Di", "Town,Mayor 2 / Town,Judge 2"),
        (
            "Kings/N,From,To/Ann,1921,1929//Dukes//N,From,To/Cy,1920,1930",
            "N,From,To 1 / N,From,To 1",
        ),
        (
            "Firm,2001,2002/Acme,5,6/Zed,7,8//Town,2003,2004/Oru,1,2",
            "Firm,2001,2002 2 / Town,2003,2004 1",
        ),
        ("A,Age/Ann,1/Bo,2//B,Size/Cy,3/Di,4//C,Cost/Ed,5/Flo,6", "A,Age 2 / B,Size 2 / C,Cost 2"),
        (
            "Player,Goals,,Coach,Pay/Ann,10,,Xa,5/Bo,20,,Yan,6/Cy,30,,,",
            "Player,Goals 3 / Coach,Pay 2",
        ),
        ("Player,Goals,,Coach,Pay/Ann,10,,Xa,5/Bo,20,,Yan,6", "Player,Goals 2 / Coach,Pay 2"),
        ("Player,Goals,,,/Ann,10,,Coach,Pay/Bo,20,,Xa,5/,,,Yan,6", "Player,Goals 2 / Coach,Pay 2"),
        ("Year,Sales,,Year,Cost/2001,5,,1990,7/2002,6,,1991,8", "Year,Sales 2 / Year,Cost 2"),
        (
            "A,Age,,B,Size/Ann,1,,Cy,3/Bo,2,,Di,4//C,Cost/Ed,5/Flo,6",
            "A,Age 2 / C,Cost 2 / B,Size 2",
        ),
        # One table, with a gap in it.
        ("N,From,To/Ann,1921,1929//Bo,1929,1933/Cy,1933,1941", "N,From,To 3"),
        ("N,From,To/Ann,1921,1929//N,From,To/Bo,1929,1933", "N,From,To 2"),
        ("Kings/N,From,To/Ann,1921,1929//Kings (continued)/N,From,To/Bo,1929,1933", "N,From,To 2"),
        ("Town,Mayor/Oru,Ann/Elm,Bo//Ash,Cy/Fen,Di/Lea,Ed", "Town,Mayor 5"),
        ("N,Time/Ann,5/Bo,6//Cy,DNF/Di,7", "N,Time 4"),
        ("N,Party,,From,To/Ann,Whig,,1921,1929/Bo,Tory,,1929,1933", "N,Party,From,To 2"),
        (
            "N,From,,To,Party/Ann,1921,,1929,Whig/Bo,1929,,1933,Tory/Cy,1933,,,Whig",
            "N,From,To,Party 3",
        ),
        ("N,Goals,,Note/Ann,1,,/Bo,2,,hurt/Cy,3,,", "N,Goals,Note 3"),
        ("Year,King,,Year,King/2001,Ann,,2003,Cy/2002,Bo,,2004,Di", "Year,King 4"),
    ],
)
def test_blocks_with_their_own_headers_are_tables(tmp_path, text, found):
    assert blocks(tmp_path, text) == found


def test_no_table_answers_for_another(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        f"{PRESIDENTS}\nMayor,Took office,Left office\nRurik Stane,1920,1930\n"
    )
    assert shown(tempqa.ask(IN_1925, path)) == ["Aldous Renwick"]
    (mayor,) = tempqa.ask("who was mayor in 1925?", path).answers
    assert (mayor.label, mayor.evidence[0].source) == ("Rurik Stane", "t.csv#row=6")
    path.write_text("Player,Goals,,Coach,Salary\nAnn,10,,Xavier,500\nBob,20,,Yann,600\nCid,30,,,\n")
    assert shown(tempqa.ask("what is the salary of Ann?", path)) == []
    assert shown(tempqa.ask("what is the salary of Xavier?", path)) == ["500"]


@pytest.fixture
def workbook(tmp_path):
    """Saves it, after replacing some of its XML."""

    def save(*changes, hidden=()):
        book = openpyxl.Workbook()
        book.active.append(["President", "Sworn in", "Votes"])
        book.active.append(["Aldous Renwick", datetime.date(1921, 3, 4), 10])
        book.active.append(["Corin Vasse", datetime.date(1929, 3, 4), 20])
        for row in (2, 3):
            book.active.cell(row, 2).number_format = "mm-dd-yy"
            book.active.row_dimensions[row].hidden = row in hidden
        book.save(path := tmp_path / "t.xlsx")
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        for old, _ in changes:
            assert any(old in text for text in parts.values())
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, text in parts.items():
                for old, new in changes:
                    text = text.replace(old, new)
                archive.writestr(name, text)
        return path

    return save


def days(path):
    return [str(cell.date) for cell in read_tables(path)[0].columns[1].cells]


@pytest.mark.parametrize("number", [27, 31, 36, 50, 58])
def test_the_built_in_date_formats_of_east_asia(workbook, number):
    assert days(workbook(('numFmtId="14"', f'numFmtId="{number}"'))) == ["1921-03-04", "1929-03-04"]


def test_strict_ooxml(workbook):
    usual, strict = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    path = workbook(
        (f"{usual}spreadsheetml/2006/main", f"{strict}spreadsheetml/main"),
        (f"{usual}officeDocument/2006/relationships", f"{strict}officeDocument/relationships"),
        ('t="n"><v>7734</v>', 't="d"><v>1921-03-04</v>'),
    )
    assert days(path) == ["1921-03-04", "1929-03-04"]


def test_a_hidden_row_counts_and_is_marked(workbook, tmp_path):
    tempqa.load(workbook(hidden=[3]), kb := tmp_path / "kb")
    (total,) = tempqa.ask("what is the total of votes?", kb).answers
    marks = {fact.source: fact.hidden for fact in total.evidence}
    assert (total.value, marks) == ("30", {"t.xlsx#row=2": False, "t.xlsx#row=3": True})
    assert "(hidden row)" in invoke("ask", "when was Corin Vasse sworn in?", "--kb", kb)[1]
    assert re.search(r"Hidden rows +3 ", invoke("info", kb)[1])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Corin", ("x", 40_000_000), "a cell of more than"),
        ("</cellXfs>", ("<xf/>", 2_000_000), "styles"),
        ("</row>", ("<c/>", 2_000_000), "columns"),
        ("</sheetData>", ("<x/>", 2_000_000), "XML elements"),
        ("</sheetData>", ("<x>", 1_000), "nested"),
        (' r="2"', (" ", 5_000_000), "an XML tag"),
    ],
)
def test_a_small_workbook_that_would_take_gigabytes(workbook, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_tables(workbook((old, new[0] * new[1] + old)))


def nested(depth):
    person = '{"name": "Ann [{", "knows": ' * depth + '{"name": "Bo"}' + "}" * depth
    return f'{{"@context": "https://schema.org", "@graph": [{person}]}}'.encode()


def test_json_ld_that_is_nested_too_deeply(tmp_path):
    (path := tmp_path / "a.jsonld.gz").write_bytes(gzip.compress(nested(90)))
    assert tempqa.load(path, tmp_path / "kb").triples > 180
    path.write_bytes(gzip.compress(nested(20_000)))
    with pytest.raises(InputError, match="nested deeper than the limit"):
        tempqa.Pipeline(path)


def test_rdf_xml_that_would_take_gigabytes(tmp_path):
    def write(entities, inner):
        root = 'rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:e#"'
        thing = f'<Person rdf:about="&e0;ann"><spouse>{inner}</spouse></Person>'
        path.write_text(f'<!DOCTYPE r [<!ENTITY e0 "urn:e#">{entities}]><{root}>{thing}</rdf:RDF>')
        return path

    path, spouse = tmp_path / "a.rdf", '<Person rdf:about="&e0;bo"/>'
    assert tempqa.load(write("", spouse), tmp_path / "kb").triples == 3
    tenfold = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(4))
    with pytest.raises(InputError, match="XML entity e2"):
        tempqa.Pipeline(write(tenfold, spouse))
    with pytest.raises(InputError, match="nested deeper"):
        tempqa.Pipeline(write("", "<Person><spouse>" * 200 + spouse + "</spouse></Person>" * 200))


def test_a_line_of_millions_of_cells_and_a_page_of_millions_of_tags(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "," * 3_000_000)
    with pytest.raises(InputError, match="1,000 columns"):
        read_tables(tmp_path / "t.csv")
    (tmp_path / "a.html").write_text("<b/>" * 3_000_000)
    with pytest.raises(InputError, match="2,000,000 tags"):
        read_document(tmp_path / "a.html", "a.html")
