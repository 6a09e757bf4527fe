"""An XLSX file's parts, each checked before openpyxl builds an object for its every element."""

import io
import zipfile
from contextlib import suppress
from typing import IO, Any
from xml.parsers import expat

from tempqa.common.errors import InputError
from tempqa.read.tables import limits

_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384  # of any spreadsheet
#: A sheet's rows and the shared texts, which openpyxl reads one at a time. It keeps all the rest.
_RECORDS = ("row", "si")
_ELEMENTS_IN_A_RECORD = 4 * _LAST_COLUMN
_OTHER_ELEMENTS = 300_000
_LONGEST_TAG = 1_000_000  # bytes
_DEEPEST = 100
_CHUNK = 1 << 16
#: Strict OOXML differs from the usual kind in its namespaces.
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = b"http://schemas.openxmlformats.org/"
_NAMESPACES = {
    _STRICT + b"spreadsheetml/main": _USUAL + b"spreadsheetml/2006/main",
    _STRICT + b"officeDocument/relationships": _USUAL + b"officeDocument/2006/relationships",
}


class Parts(zipfile.ZipFile):
    def __init__(self, file: IO[bytes], name: str) -> None:
        super().__init__(file)
        self._name = name
        #: By the names of the parts that have been opened.
        self.surveys: dict[str, Survey] = {}
        if sum(part.file_size for part in self.infolist()) > limits.MAX_UNZIPPED_BYTES:
            megabytes = limits.MAX_UNZIPPED_BYTES // 10**6
            raise InputError(f"{name} unzips to more than the limit of {megabytes} MB.")

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """openpyxl builds the whole tree of what it reads so, and streams what it opens."""
        return self._checked(name, records=()).read()

    def open(self, name: Any, *args: Any, **options: Any) -> IO[bytes]:
        return self._checked(name, _RECORDS)

    def _checked(self, name: str, records: tuple[str, ...]) -> IO[bytes]:
        if name not in self.surveys:
            with super().open(name) as part:
                self.surveys[name] = Survey(self._name, part.read(), records)
        if not self.surveys[name].is_strict:
            return super().open(name)
        with super().open(name) as part:
            text = part.read()
        for strict, usual in _NAMESPACES.items():
            text = text.replace(strict, usual)
        return io.BytesIO(text)


class Survey:
    """One pass over a part. It raises InputError past a limit, and notes what openpyxl, when it
    streams a sheet, does not tell."""

    def __init__(self, name: str, xml: bytes, records: tuple[str, ...]) -> None:
        self.hidden_rows: list[int] = []
        #: Ranges such as "A1:C1".
        self.merged: list[str] = []
        self.has_uncalculated, self.is_strict = False, _STRICT in xml[:_CHUNK]
        self._name, self._records = name, records
        self._depth = self._record_depth = self._in_record = self._others = 0
        self._line = self._cells = self._letters = 0
        self._awaits_value = self._is_text = False
        if xml.count(b"/>") > 2 * limits.MAX_CELLS:  # to parse so many would take a while
            self._refuse(f"more than the limit of {limits.MAX_CELLS:,} cells or XML elements")
        with suppress(expat.ExpatError):  # it is a picture, or else openpyxl stops there too
            self._parse(xml)

    def _parse(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = lambda *_: self._refuse("a DTD, as no spreadsheet writes")
        for at in range(0, len(xml), _CHUNK):
            parser.Parse(xml[at : at + _CHUNK])
            if at - parser.CurrentByteIndex > _LONGEST_TAG:
                self._refuse(f"an XML tag of more than the limit of {_LONGEST_TAG:,} bytes")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._depth += 1
        if self._depth > _DEEPEST:
            self._refuse(f"XML that is nested deeper than the limit of {_DEEPEST}")
        if self._record_depth:
            self._start_in_record(tag, attributes)
            return
        self._letters = 0
        if tag in self._records:
            self._record_depth, self._in_record = self._depth, 0
            self._count_cell()
        elif (others := self._others + 1) > _OTHER_ELEMENTS:
            self._refuse(
                f"more than the limit of {_OTHER_ELEMENTS:,} styles and other XML elements"
            )
        else:
            self._others = others
        if tag == "row":
            self._start_row(attributes)
        elif tag == "mergeCell" and ":" in attributes.get("ref", ""):
            self.merged.append(attributes["ref"])

    def _start_row(self, attributes: dict[str, str]) -> None:
        self._line = int(float(attributes.get("r", self._line + 1)))
        if self._line > _LAST_ROW:
            self._refuse(f"more than the limit of {limits.MAX_ROWS:,} rows")
        if attributes.get("hidden") in ("1", "true"):
            self.hidden_rows.append(self._line)

    def _start_in_record(self, tag: str, attributes: dict[str, str]) -> None:
        self._in_record += 1
        if self._in_record > _ELEMENTS_IN_A_RECORD:
            self._refuse(f"a row of more than the limit of {limits.MAX_COLUMNS:,} columns")
        if tag == "c":
            self._count_cell()
            self._letters, self._is_text = 0, attributes.get("t") == "str"
        elif tag == "v":
            self._letters = 0

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if self._depth == self._record_depth:
            self._record_depth = 0
        elif tag == "f":
            self._awaits_value = not self._is_text
        elif tag == "v" and self._letters:
            self._awaits_value = False
        elif tag == "c" and self._awaits_value:
            self.has_uncalculated, self._awaits_value = True, False
        self._depth -= 1

    def _text(self, text: str) -> None:
        self._letters += len(text)
        if self._letters > limits.MAX_CELL_LETTERS:
            self._refuse(f"a cell of more than the limit of {limits.MAX_CELL_LETTERS:,} characters")

    def _count_cell(self) -> None:
        self._cells += 1
        if self._cells > 2 * limits.MAX_CELLS:  # a cell that only has a style costs time too
            self._refuse(f"more than the limit of {limits.MAX_CELLS:,} cells")

    def _refuse(self, what: str) -> None:
        raise InputError(f"{self._name} has {what}.")
