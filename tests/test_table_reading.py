"""Table files as people save them, and what is read from each."""

import datetime
import json
import random
import re
import time
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from support import shared

import tempqa
from tempqa.common.errors import InputError
from tempqa.read.tables import limits
from tempqa.read.tables.reading import read_tables, tables_of
from tempqa.read.tables.saving import from_json, to_json
from tempqa.read.tables.sources import Grid, TableOptions

LEADERS = """President,Took office,Left office,Party
Renée Vasse,1941-03-04,1955-08-12,Liberal
Maren Oskel,1955-08-13,2014-01-10,Union
Davor Lenz,2014-01-10,,Liberal
"""
LEADERS_TERMS = ["1941-03-04..1955-08-12", "1955-08-13..2014-01-10", "2014-01-10.."]


def read_table(*args):
    (table,) = read_tables(*args)
    return table


def table_of(*args):
    (table,) = tables_of(*args)
    return table


@pytest.fixture
def read(tmp_path):
    def read_(text, encoding="utf-8", name="t.csv", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_table(tmp_path / name, TableOptions(**options))

    return read_


def grid(*rows, **options):
    """A table from rows in which bars part the cells."""
    return table_of(
        Grid("t", tuple(tuple(row.split("|")) for row in rows)), TableOptions(**options)
    )


def terms(table):
    """As "1998..2014", with "!" for one that is over though it has no end."""
    return [
        " ".join(f"{p.start or ''}..{p.end or ''}{'!' * is_over}" for p, is_over in of_row)
        for of_row in table.terms
    ]


def names(table):
    return [column.name for column in table.columns]


def cells(table, name, field="text"):
    column = table.columns[names(table).index(name)]
    values = (getattr(cell, field) for cell in column.cells)
    return [None if value is None else str(value) for value in values]


def with_dates(spell):
    return re.sub(r"\d{4}-\d\d-\d\d", lambda m: spell(datetime.date.fromisoformat(m[0])), LEADERS)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (LEADERS.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (LEADERS.replace(",", "\t"), "utf-16"),
        (LEADERS.replace(",", " | "), "cp1252"),
        (LEADERS.replace(",", ", "), "utf-8"),
        ("sep=:\n" + LEADERS.replace(",", ":"), "utf-8"),
        (LEADERS.replace("\n", ",,\n,,,,,\n"), "utf-8"),
        ("Leaders; a list\nExported:,2020-05-01\n\n" + LEADERS, "utf-8"),
        (LEADERS + "Total,,,3\n\n† died in office\nSource: the archive, 2020\n", "utf-8"),
        (LEADERS.replace("Davor", "President,Took office,Left office,Party\nDavor"), "utf-8"),
        (LEADERS.replace("Vasse", "Vasse[1]").replace("-12", "-12 †"), "utf-8"),
        (LEADERS.replace("office", "office[a]\u200b").replace("Oskel", "Oskel*"), "utf-8"),
        *[(LEADERS.replace(",,", f",{end},"), "utf-8") for end in ("Incumbent", "—", "31/12/9999")],
        *[
            (with_dates(lambda day, form=form: day.strftime(form)), "utf-8")
            for form in ("%d.%m.%Y", "%m/%d/%Y", "%d-%b-%y", '"%A, %B %d, %Y"', "%Y%m%d", "%F 0:00")
        ],
        (with_dates(lambda day: str((day - datetime.date(1899, 12, 30)).days)), "utf-8"),
    ],
)
def test_every_form_of_a_file_reads_alike(read, text, encoding):
    table = read(text, encoding)
    assert names(table) == ["President", "Took office", "Left office", "Party"]
    assert [column.role for column in table.columns] == ["", "start", "end", ""]
    assert cells(table, "President") == ["Renée Vasse", "Maren Oskel", "Davor Lenz"]
    assert terms(table) == LEADERS_TERMS


@pytest.mark.parametrize(
    ("end", "is_over"),
    [("date unknown", True), ("Date not recorded", True), ("date lost", True), ("to date", False)],
)
def test_an_end_that_is_recorded_as_unknown_is_an_end(read, end, is_over):
    ((term,),) = read(LEADERS.replace(",,", f",{end},")).terms[-1:]
    assert (term.period.end, term.is_over) == (None, is_over)


def test_what_is_set_aside_is_listed(read):
    table = read("Leaders\n\n" + LEADERS + "Total,,,3\nNote: as of 2020\n")
    assert (table.title, table.lines, table.warnings) == ("Leaders", (4, 5, 6), ())
    assert table.remarks == (
        "separated by commas",
        "header: row 3",
        "set aside as a total: row 7 ('Total')",
        "set aside as a note: row 8 ('Note: as of 2020')",
    )


@pytest.mark.parametrize(
    ("context", "kept"),
    [("none", ("", "")), ("caption", ("Leaders.", "")), ("description", ("Leaders.", "All."))],
)
def test_the_text_beside_a_table(read, tmp_path, context, kept):
    (tmp_path / "t.txt").write_text("Leaders.\n\nAll.\n")
    table = read(LEADERS, context=context)
    assert (table.caption, table.description) == kept


def test_rows_that_only_look_like_totals_or_headings_are_kept():
    firms = grid("Firm|Land|Trade|Staff", "Shell|UK|Oil|9", "Total|France|Oil|8", "Eni|Italy|Oil|3")
    assert cells(firms, "Firm") == ["Shell", "Total", "Eni"]
    films = grid("Film|Role|Fee", "Total Recall|Lori|3", "Sliver||", "Casino|Gin|5", "Sphere||")
    assert cells(films, "Film") == ["Total Recall", "Sliver", "Casino", "Sphere"]


def test_a_table_with_no_header_and_a_name_in_parts(read):
    table = read("1, Ada, , Quill, 1789-1797, Whig\n2, Bo, Lee, Van Dam, 1797 - , Whig\n")
    assert names(table)[:3] == ["Column 1", "Name", "Column 2"]
    assert table.columns[0].levels == ()
    assert cells(table, "Name") == ["Ada Quill", "Bo Lee Van Dam"]
    assert terms(table) == ["1789..1797", "1797.."]
    assert cells(grid("Last name|First name", "Quill|Ada"), "Name") == ["Ada Quill"]


@pytest.mark.parametrize("header", ["Land|2001|2002", "Model|1|5", "|10|5"])
def test_numbers_may_head_columns(header):
    assert len(grid(header, "A|17|12", "B|40|31").lines) == 2


@pytest.mark.parametrize("top", ["[EMPTY]|Dev|Dev|Test|Test", "|Dev||Test|"])
def test_a_header_of_two_levels(top):
    table = grid(top, "|100%|50%|100%|50%", "Ours|1.5|2.5|3.5|[BOLD] 4.5")
    assert names(table) == ["Column 1", "Dev 100%", "Dev 50%", "Test 100%", "Test 50%"]
    assert table.columns[4].levels == ("Test", "50%")
    assert cells(table, "Test 50%") == ["4.5"]


def test_three_levels_and_repeated_names():
    table = grid("Model|En||||", "|Dev||Test||", "|P|R|P|R|R", "Ours|1|2|3|4|5")
    assert names(table)[1:] == ["En Dev P", "En Dev R", "En Test P", "En Test R", "En Test R (2)"]


def test_sections_become_a_column():
    table = grid("Model|P|R", "Old||", "A|1|2", "B|3|4", "New|New|New", "C|5|6")
    assert cells(table, "Section") == ["Old", "Old", "New"]


def test_a_folded_list_is_unfolded_but_a_match_is_not():
    table = grid("Year|Name|Year|Name", "1990|Ada|1992|Cy", "1991|Bo||")
    assert (cells(table, "Name"), table.lines) == (["Ada", "Bo", "Cy"], (2, 3, 2))
    assert len(grid("Team|Score|Team|Score", "A|1|B|2", "C|0|D|3").columns) == 4


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("57.0 ± 0.3", 57), ("45%", 45), ("28.3M", 28_300_000), ("1.2k", 1200), ("7.5**", 7.5)],
        *[("−3", -3), ("-.26", -0.26), ("+ 19.9", 19.9), ("1.5e-03", 0.0015), ("82.06 m", 82.06)],
        *[("$1,234.50", 1234.5), ("£2m", 2_000_000), ("($5)", -5), ("1 234 567", 1_234_567)],
        *[("47:11", 2831), ("2:08:15.3", 7695.3), ("4th (semis)", 4), ("T5", 5), ("#7", 7)],
        *[("3–1", None), ("3 April", None), ("1.2.3", None), ("***", None), ("B52", None)],
    ],
)
def test_a_number_and_its_decoration(text, number):
    cell = grid("Name|Value", "A|1", f"B|{text}").columns[1].cells[1]
    assert cell.number == (None if number is None else Decimal(str(number)))


def test_the_decimal_mark_is_decided_for_the_column(read):
    assert cells(read("N;V\nA;1,234\nB;2,5\n"), "V", "number") == ["1.234", "2.5"]
    assert cells(read("N;V;W\nA;1.234;0,5\n"), "V", "number") == ["1234"]
    assert cells(read('N,V\nA,"1,234"\n'), "V", "number") == ["1234"]
    with pytest.raises(InputError, match=r"'V': '1,234' may be 1234 or 1\.234.*--decimal"):
        read("N;V\nA;1,234\n")
    assert cells(read("N;V\nA;1,234\n", decimal="comma"), "V", "number") == ["1.234"]


def test_brackets_are_a_loss_unless_every_value_has_them():
    assert cells(grid("N|V", "A|5", "B|(2.5)", "C|7"), "V", "number") == ["5", "-2.5", "7"]
    assert cells(grid("N|V", "A|5", "SE|(2.5)"), "V", "number") == ["5", "2.5"]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("2002–2004", "2002..2004"),
        ("1999-00", "1999..2000"),
        ("2008-09", "2008..2009"),
        ("2018–", "2018.."),
        ("since 2018", "2018.."),
        ("2018 to present", "2018.."),
        ("1948–?", "1948..!"),
        ("?–1954", "..1954"),
        ("1946-1947 / 1948-1954 / 1960", "1946..1947 1948..1954 1960..1960"),
        ("August 3–5, 1973", "1973-08-03..1973-08-05"),
        ("17–18 December 1987", "1987-12-17..1987-12-18"),
        ("December 30–January 2, 1995", "1994-12-30..1995-01-02"),
        ("3. März 1990 – 1 de mayo de 1991", "1990-03-03..1991-05-01"),
        ("509–27 BC", "-0508..-0026"),
        ("15 March 44 BCE – AD 14", "-0043-03-15..0014"),
        ("958–987", "0958..0987"),
        ("c. 1890 (rebuilt)", "1890..1890"),
        ("1888–1974 Now a museum", "1888..1974"),
    ],
)
def test_a_range(text, term):
    assert terms(grid("Name|Years", f"A|{text}")) == [term]


@pytest.mark.parametrize(
    "header",
    ["From|To", "reign.start|reign.end", "Regerings_start|Regering_slut", "Joined|Left", "Ω|Ψ"],
)
def test_starts_and_ends_are_not_births_and_deaths(header):
    table = grid(
        f"N|Born|Died|{header}", "A|1900|1980|1950|1960", "B|1910|1990|1960|1970", "C|||1970|"
    )
    assert terms(table) == ["1950..1960", "1960..1970", "1970.."]
    assert [(c.kind, c.role) for c in table.columns[1:3]] == [("date", "")] * 2


def test_a_second_reign_adds_a_term():
    table = grid("N|Start|End|Second start|Second end", "A|1320|1326|1330|1332", "B|1326|1330||")
    assert terms(table) == ["1320..1326 1330..1332", "1326..1330"]


def test_an_empty_end_is_over_only_where_one_follows_another():
    kings = ["A|1900|", "B|1910|1920", "C|1920|1930", "D|1930|1940", "E|1940|1950"]
    assert terms(grid("N|From|To", *kings))[0] == "1900..!"
    assert terms(grid("N|From|To", *kings, "F|1915|1945"))[0] == "1900.."


def test_a_year_completes_a_day_and_a_month():
    assert terms(grid("Year|Date|N", "1990|April 3|A")) == ["1990-04-03..1990-04-03"]
    assert terms(grid("Year|Month|Day", "1990|4|3")) == ["1990-04-03..1990-04-03"]
    assert terms(grid("Month|N", "2008-09|A", "2008-10|B"))[0] == "2008-09..2008-09"


@pytest.mark.parametrize(
    "rows",
    [
        ("Date|N", "April 3|A", "May 9|B"),
        ("N|Attendance", "A|1950", "B|1987", "C|2003"),
        ("N|Years in office", "A|4", "B|12"),
        ("N|Start|Finish", "A|3|1", "B|12|7"),
        ("N|Result", "A|101–98", "B|2–1"),
    ],
)
def test_what_dates_nothing(rows):
    assert not any(column.kind == "date" for column in grid(*rows).columns)


def test_day_or_month_first():
    assert terms(grid("From|To", "3/4/1921|13/4/1929")) == ["1921-04-03..1929-04-13"]
    rows = ("N|Date", "A|3/4/1921")
    message = "'Date': '3/4/1921' may be 3 April 1921 or 4 March 1921.*--dates day-first"
    with pytest.raises(InputError, match=message):
        grid(*rows)
    assert cells(grid(*rows, dates="month-first"), "Date", "date") == ["1921-03-04"]
    with pytest.raises(InputError, match="both orders"):
        grid(*rows, "B|13/4/1921", "C|4/13/1921")


@pytest.mark.parametrize(
    ("rows", "expected", "warning"),
    [
        (["1990|1995", "1995|soon"], ["1990..1995", "1995..!"], "'To' cannot be read .* row 3"),
        (["0026|0014", "0014|0037"], ["..0014", "0014..0037"], "'From' was left out .* BCE"),
        (
            [f"1 January {year}|" for year in (1364, 1382, 1421)],
            ["1364..", "1382..", "1421.."],
            "1 January",
        ),
    ],
)
def test_a_doubtful_date_gets_a_warning(rows, expected, warning):
    table = grid("From|To", *rows)
    assert terms(table) == expected
    assert len(table.warnings) == 1
    assert re.search(warning, table.warnings[0])


def test_terms_may_really_begin_on_1_january():
    table = grid("From|To", *(f"{year}-01-01|{year}-12-31" for year in (2001, 2002, 2003)))
    assert (terms(table)[0], table.warnings) == ("2001-01-01..2001-12-31", ())


def test_an_unquoted_separator_gets_a_warning(read):
    assert "row 3" in read("N,Town\nA,Rome\nB,Paris, Texas\nC,Oslo\n").warnings[0]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("\n", "t.csv", "is empty"),
        ("A,B\n", "t.csv", "no rows"),
        ('A,B\n1,"x\n2,y\n', "t.csv", "row 2 opens a quotation mark"),
        pytest.param("a," * 1001, "t.csv", "1,000 columns", id="wide"),
        ("A,B\n1,2\n", "t.xlsx", "not an XLSX workbook"),
        ("A,B\n1,2\n", "t.ods", "Save it as XLSX or CSV"),
    ],
)
def test_a_file_that_is_refused(read, text, name, message):
    with pytest.raises(InputError, match=message):
        read(text, name=name)


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Empty"
    sheet = book.create_sheet("Terms")
    sheet.append(["Leaders"])
    sheet.append(["Party", "Name", "From", "Share", "Votes"])
    sheet.append(["Union", "Ada", datetime.date(1921, 3, 4), 0.455, 1.234])
    sheet.append([None, "Bo", datetime.date(1929, 3, 1), 0.07, "=1+1"])
    sheet["D3"].number_format = sheet["D4"].number_format = "0.0%"
    sheet["C4"].number_format = "mmm yyyy"
    sheet.merge_cells("A1:E1")
    sheet.merge_cells("A3:A4")
    other = book.create_sheet("Other")
    other.append(["Name"])
    other.append(["Cy"])
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, change(text) if name.endswith("sheet2.xml") else text)


def test_a_workbook(workbook):
    assert "no saved value" in read_table(workbook).warnings[1]
    rewrite(workbook, lambda xml: re.sub("<v ?/>|<v></v>", "<v>2</v>", xml.replace("A1:E4", "A1")))
    table = read_table(workbook)
    assert (table.name, table.title, table.lines) == ("t.xlsx (Terms)", "Leaders", (3, 4))
    assert cells(table, "Party") == ["Union", "Union"]
    assert cells(table, "From", "date") == ["1921-03-04", "1929-03"]
    assert cells(table, "Share") == ["45.5%", "7%"]
    assert table.warnings == ("Only the sheet 'Terms' was read, not 'Other'. --sheet picks one.",)
    for options in (TableOptions(), TableOptions(decimal="comma")):
        assert cells(read_table(workbook, options), "Votes", "number") == ["1.234", "2"]


def test_choosing_a_sheet(workbook):
    for sheet in ("other", "3"):
        assert cells(read_table(workbook, TableOptions(sheet=sheet)), "Name") == ["Cy"]
    with pytest.raises(InputError, match="'Empty', 'Terms', 'Other'"):
        read_table(workbook, TableOptions(sheet="Nope"))


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNZIPPED_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_a_workbook_past_a_limit(workbook, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="limit"):
        read_table(workbook)


def test_xml_entities_are_not_expanded(workbook):
    entity = '<!DOCTYPE x [<!ENTITY a "Ada">]><worksheet'
    rewrite(workbook, lambda xml: xml.replace("<worksheet", entity, 1))
    with pytest.raises(InputError, match="DTD"):
        read_table(workbook)


@pytest.mark.parametrize(
    ("name", "rows", "row", "term", "warnings"),
    [
        ("danish-monarchs", 56, 25, "1320..1326 1330..1332", 0),
        ("fortune500-ceos", 4500, 0, "2026..2026", 0),
        ("japan-prime-ministers", 64, 2, "1889..1891 1898..1900", 0),
        ("mexico-presidentes", 94, 93, "2024-10-01..", 0),
        ("nasa-temperature", 143, 0, "1880..1880", 0),
        ("rajput-kings", 23, 1, "1364..1382", 1),
        ("roman-emperors", 68, 0, "..0014-08-19", 3),
        ("us-cabinet-turnover", 379, 0, "1977-01-21..1977-09-23", 2),
        ("us-presidents-day-first", 45, 1, "1797-03-04..1801-03-04", 0),
        ("us-presidents-no-header", 45, 44, "2017..", 0),
    ],
)
def test_real_files(name, rows, row, term, warnings):
    table = read_table(shared(f"tables/messy-csv/{name}.csv"))
    assert (len(table.lines), terms(table)[row], len(table.warnings)) == (rows, term, warnings)


@pytest.mark.parametrize("piece", ["1", "1,", "1 ", "1-", "(", "[", "a", "*", "2001, ", "x: "])
def test_a_long_cell_takes_no_long_time(piece):
    text = piece * 20_000
    started = time.process_time()
    grid(f"{text}|Date|Year", f"{text}|2001|1990", f"B|{text}|{text}", "C|2002|1991", text)
    assert time.process_time() - started < 1


def test_any_cells_give_a_table_that_can_be_saved_or_a_message(read):
    pieces = [
        *("", "", "Year", "From", "To", "Born", "Died", "Date", "Month", "Total", "Ada", "Quill"),
        *("1990", "1991", "958", "0", "00", "3/4/21", "13.1.2001", "May", "31", "45000", "BC", "²"),
        *("-", "–", "/", "(", ")", "?", "present", "1,234", "1.5", "%", "e9", ":30", "*", "٣", " "),
    ]
    chance = random.Random(6)
    for _ in range(400):
        width = chance.randint(1, 5)
        rows = [
            ";".join(
                "".join(chance.choices(pieces, k=chance.choice((1, 1, 3)))) for _ in range(width)
            )
            for _ in range(chance.randint(1, 6))
        ]
        try:
            table = read("\n".join(rows))
        except InputError:
            continue
        assert {len(column.cells) for column in table.columns} == {len(table.terms)}
        assert len(set(names(table))) == len(table.columns)
        assert from_json(json.loads(json.dumps(to_json(table)))) == table


@pytest.mark.parametrize(
    "text",
    [
        LEADERS + "Last updated 3 May 2020\nPage 1 of 1\n(3 rows)\n",
        LEADERS.replace("-12", "-12§"),
        with_dates(lambda day: f'="{day}"'),
        "".join(f'"{line}"\n' for line in LEADERS.splitlines()),
    ],
)
def test_what_an_export_adds_is_ignored(read, text):
    table = read(text)
    assert (terms(table), table.warnings) == (LEADERS_TERMS, ())


@pytest.mark.parametrize(
    ("last", "rows"),
    [("9|60||Total", 2), ("8|30||", 2), ("8|30|Total|", 2), ("8|31||", 3), ("8|30|C|", 3)],
)
def test_a_total_that_does_not_lead_with_its_name(last, rows):
    table = grid("Goals|Apps|Club|Years", "3|10|A|2002–2004", "5|20|B|2004–2015", last)
    assert len(table.lines) == rows


@pytest.mark.parametrize("title", ["", "Ministers\n"])
def test_a_second_table_is_not_more_rows(tmp_path, title):
    text = f"{LEADERS}\n{title}Minister,Ministry,From\nAda,War,1960\nBo,Trade,1961\n"
    (tmp_path / "t.csv").write_text(text, "utf-8")
    leaders, ministers = read_tables(tmp_path / "t.csv")
    assert terms(leaders) == LEADERS_TERMS
    assert (ministers.title, cells(ministers, "Minister")) == (title.strip(), ["Ada", "Bo"])


def test_a_missing_cell_gets_a_warning_unless_it_is_the_last(read):
    text = "N,Party,From,To\nA,Union,1990,1995\nB,Whig,1995,1999\n"
    assert "row 4 is short" in read(text + "C,1999,2003\n").warnings[0]
    assert read(text + "C,Whig,1999\n").warnings == ()


def test_a_stray_quote_does_not_swallow_rows(read):
    with pytest.raises(InputError, match="row 2 opens a quotation mark"):
        read('N,Nick\nA,"Big\nB,x\nC,"Small"\n')
    assert cells(read('N,Town\nA,"Rome,\n""RM""" \nB,Oslo'), "Town") == ['Rome, "RM"', "Oslo"]


@pytest.mark.parametrize(
    ("text", "kind"), [("<!DOCTYPE html>\n<html>\n<p>", "HTML"), ('[\n{"a":1,"b":2}\n]', "JSON")]
)
def test_another_format_under_the_name_of_a_table(read, text, kind):
    with pytest.raises(InputError, match=f"holds {kind}"):
        read(text)


def test_ditto_marks():
    assert cells(grid("N|Party", "A|Whig", "B|〃", "C|ditto"), "Party") == ["Whig"] * 3


@pytest.mark.parametrize(
    ("row", "term"),
    [
        ("1990|1995.0", "1990..1995"),
        ("Sep-90|Mar-03", "1990-09..2003-03"),
        ("Sep '01|Mar '03", "2001-09..2003-03"),
        ("Mrz 1990|1 mei 1995", "1990-03..1995-05-01"),
        ("3 de março de 1990|out 1995", "1990-03-03..1995-10"),
    ],
)
def test_more_spellings_of_dates(row, term):
    assert terms(grid("From|To", row)) == [term]


def test_a_month_before_a_day_or_a_year_gets_a_warning():
    assert "'Mar-12' may end in a day or in a year" in grid("N|Date", "A|Mar-12").warnings[0]


def test_both_decimal_marks_in_a_column_get_a_warning():
    assert "'1,234' was read as 1234" in grid("N|V", "A|1,5", "B|2.5", "C|1,234").warnings[0]


def test_a_workbook_with_a_cover_a_tall_title_and_typed_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["See the next sheet."])
    sheet = book.create_sheet("Data")
    for row in (["Towns"], [], ["Town", "Zip", "Area"], ["A", 123, 1.234], ["B", 45678, "2,5"]):
        sheet.append(row)
    sheet.append(["C", 56789, "3,5"])
    sheet.merge_cells("A1:C2")
    sheet["B4"].number_format = "00000"
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert (table.title, names(table)) == ("Towns", ["Town", "Zip", "Area"])
    assert cells(table, "Zip")[0] == "00123"
    assert cells(table, "Area", "number") == ["1.234", "2.5", "3.5"]
    assert table.warnings == ("Only the sheet 'Data' was read, not 'Sheet'. --sheet picks one.",)


def test_years_with_months_are_not_ranges_of_years(tmp_path):
    rows = [
        "CEO,From,To",
        "Ada Quill,1991-03,1998-06",
        "Bo Marsh,1998-07,2016-01",
        "Cy Dunn,2016-01,",
    ]
    (file := tmp_path / "ceos.csv").write_text("\n".join(rows))
    assert [x.label for x in tempqa.ask("who was CEO in 2000?", file).answers] == ["Bo Marsh"]
