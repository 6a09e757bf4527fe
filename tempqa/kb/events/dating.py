"""Reads the dates of a log's events, as those of a table's column are read."""

import re
from collections.abc import Iterator

from tempqa.common.errors import InputError
from tempqa.kb.events.files import LogFile
from tempqa.read.tables.dates import date_columns
from tempqa.read.tables.layout import TextColumn
from tempqa.read.tables.ranges import is_open, is_unknown
from tempqa.read.tables.sources import TableOptions
from tempqa.temporal import Date, Period

#: YAGO writes "1990-##-##" for a year, and "####-##-##" for no date.
_UNKNOWN_PARTS = re.compile(r"^.*#.*?-##-##$|(-##)+$")


class Dates:
    """Each distinct text is read once."""

    def __init__(self, file: LogFile, options: TableOptions) -> None:
        self._file = file
        texts = list(dict.fromkeys(text for event in file.events for text in event.dates))
        plain = [_UNKNOWN_PARTS.sub("", text) for text in texts]
        read = date_columns(file.name, [TextColumn(("date",), plain, "date")], options)
        if not read:
            example = next(filter(None, texts), "")[:40]
            raise InputError(f"{file.name} has no dates where a log has them, but {example!r}.")
        times = zip(texts, read[0].times, strict=True)
        self._periods = {text: Period(own[0].start, own[-1].end) for text, own in times if own}
        pairs = zip(texts, plain, strict=True)
        self._unread = {
            text
            for text, own in pairs
            if own and text not in self._periods and not (is_open(own) or is_unknown(own))
        }

    def of(self, dates: tuple[str, ...]) -> tuple[Date | None, Date | None]:
        """An event's start and end. A single date is both."""
        first, last = self._periods.get(dates[0]), self._periods.get(dates[-1])
        return first.start if first else None, last.end if last else None

    def warnings(self) -> Iterator[str]:
        events = self._file.events if self._unread else ()
        if unread := [(e.line, text) for e in events for text in e.dates if text in self._unread]:
            line, text = unread[0]
            yield (
                f"{self._file.name}: dates that were not understood: {len(unread):,}, the first "
                f"in row {line} ({text[:40]!r}). No question about a time finds those events."
            )
