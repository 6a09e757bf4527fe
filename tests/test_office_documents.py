"""PDF and DOCX files."""

import io

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate
from support import cli
from test_documents import folder_of

import tempqa

FIRST = "The ferry to Elmsby leaves from the north quay every morning. " * 4
SECOND = "The harbour master is Ada Finch. She was appointed in 1990."


def pdf(**options):
    file, styles = io.BytesIO(), getSampleStyleSheet()
    parts = [Paragraph("The harbour", styles["Title"]), Paragraph(FIRST), PageBreak()]
    parts += [Paragraph("Staff", styles["Heading2"]), Paragraph(SECOND)]

    def number(canvas, page):
        canvas.drawString(280, 30, f"Page {page.page}")

    SimpleDocTemplate(file, **options).build(parts, onFirstPage=number, onLaterPages=number)
    return file.getvalue()


def scan():
    canvas = Canvas(file := io.BytesIO())
    canvas.rect(100, 100, 200, 200, fill=1)
    canvas.save()
    return file.getvalue()


def word():
    document = docx.Document()
    document.add_heading("The harbour", 0)
    document.add_paragraph(FIRST)
    document.add_page_break()
    document.add_heading("Staff", 2)
    document.add_paragraph(SECOND)
    cells = [("Berth", "Vessel", "Fee"), ("Quay 4", "Marigold", "£75")]
    for row, texts in zip(document.add_table(2, 3).rows, cells, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(("ending", "make"), [("pdf", pdf), ("docx", word), ("PDF", pdf)])
def test_the_evidence_has_its_page(tmp_path, ending, make):
    tempqa.load(folder_of(tmp_path / "docs", **{f"a_{ending}": make()}), store := tmp_path / "s")
    (answer,) = tempqa.ask("Who is the harbour master?", store).answers
    (fact,) = answer.evidence
    assert (answer.label, answer.value) == ("Ada Finch", f"a.{ending}#4")
    assert (fact.subject, fact.relation, fact.object, fact.page) == (
        *("The harbour", "Staff › page 2", SECOND, 2),
    )
    assert "page 2" in cli("ask", "Who is the harbour master?", "--kb", store).stdout


def test_a_row_of_a_table_in_word_has_its_headings(tmp_path):
    result = tempqa.ask("What is the fee for the Marigold?", folder_of(tmp_path, a_docx=word()))
    assert result.answers[0].evidence[0].object == "Berth: Quay 4; Vessel: Marigold; Fee: £75"


def test_what_cannot_be_read_is_named_and_skipped(tmp_path):
    files = {
        "locked_pdf": (pdf(encrypt="secret"), "is locked"),
        "scan_pdf": (scan(), "has no text"),
        "cut_pdf": (pdf()[:300], "is damaged"),
        "cut_docx": (word()[:300], "is damaged"),
        "locked_docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "is locked"),
    }
    folder = folder_of(tmp_path / "docs", good_pdf=pdf(), **{n: f[0] for n, f in files.items()})
    done = cli("load", folder, "--into", tmp_path / "store")
    assert "of 1 documents. Files skipped: 5." in done.stdout
    for name, (_, cause) in files.items():
        assert f"{name.replace('_', '.')} {cause}" in done.stderr


def test_documents_are_compared_by_their_answers(tmp_path):
    says = {"old": "Ada Finch", "new": "Rolf Ames", "same": "Ada Finch"}
    for name, who in says.items():
        file = "b_txt" if name == "same" else "a_txt"
        folder_of(tmp_path / name, **{file: f"The harbour master of Elmsby is {who}."})

    def compared(other):
        question = "Who is the harbour master of Elmsby?"
        return cli("compare", question, "--kb", tmp_path / "old", "--kb", tmp_path / other).stdout

    assert "The KBs agree" in compared("same")
    assert "The KBs agree" not in compared("new")
    assert "Rolf Ames" in compared("new")
