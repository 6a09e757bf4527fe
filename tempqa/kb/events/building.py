"""Writes logs as triples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import pyoxigraph as ox

from tempqa.common.batching import batches
from tempqa.common.errors import InputError
from tempqa.common.memory import no_collecting
from tempqa.kb.events import vocabulary as v
from tempqa.kb.events.dating import Dates
from tempqa.kb.events.files import LogFile, read_logs
from tempqa.read.tables.sources import TableOptions
from tempqa.sparql.terms import XSD
from tempqa.temporal import Date, Precision

_BATCH = 100_000  # events


class LogWriter:
    def __init__(self, sources: Sequence[Path], options: TableOptions) -> None:
        with no_collecting():
            self._files = [file for file in read_logs(sources, options.encoding) if file.events]
        if not self._files:
            raise InputError(f"{sources[0]} holds no events.")
        self._dates = [Dates(file, options) for file in self._files]
        each = zip(self._files, self._dates, strict=True)
        times = {own.of(x) for file, own in each for x in {event.dates for event in file.events}}
        has_ends = any(len(file.events[0].dates) > 1 for file in self._files)
        self._has_periods = has_ends or any(start != end for start, end in times)
        are_days = all(start.precision == Precision.DAY for start, _ in times if start)
        self._has_only_days = are_days and not self._has_periods
        #: By IRI, each as it is first written.
        self._labels: dict[str, str] = {}
        self._iri, self._date = cache(self._new_iri), cache(self._new_date)
        self._pairs: set[tuple[str, str, str]] = set()
        self._counts = Counter[str]()
        self._warnings = [warning for dates in self._dates for warning in dates.warnings()]
        #: How many events each party is in.
        self.parties = Counter[str]()

    @no_collecting()
    def write(self, store: ox.Store) -> int:
        """Returns the number of triples."""
        count = 0
        for batch in batches(self._triples(), _BATCH):
            store.bulk_load(text := "".join(batch), ox.RdfFormat.N_TRIPLES)
            count += text.count("\n")
        return count

    def summary(self) -> v.Summary:
        relations = {iri: v.Relation(self._labels[iri], n) for iri, n in self._counts.items()}
        unread = (
            f"{file.name}: these columns are no part of an event, and were not read: {names}."
            for file in self._files
            if (names := ", ".join(file.unread_columns))
        )
        files = tuple(file.name for file in self._files)
        kinds = self._has_periods, self._has_only_days
        readings = tuple(map(self._reading, self._files, self._dates))
        return v.Summary(relations, files, *kinds, (*self._warnings, *unread), readings)

    def _reading(self, file: LogFile, dates: Dates) -> str:
        line, *written, times = file.events[0]
        start, end = (date or "no date" for date in dates.of(times))
        when = f"{start} to {end}" if self._has_periods else str(start)
        return f"{file.name}, row {line}, reads: {' | '.join((*map(v.label_of, written), when))}"

    def _triples(self) -> Iterator[str]:
        for number, (file, dates) in enumerate(zip(self._files, self._dates, strict=True)):
            for line, *written, times in file.events:
                subject, other = self._iri(v.PARTY, written[0]), self._iri(v.PARTY, written[2])
                relation, event = self._iri(v.RELATION, written[1]), v.event_iri(number, line)
                self._pairs.add((subject, relation, other))
                self._counts[relation] += 1
                self.parties.update((subject, other))
                start, end = dates.of(times)
                if start and end and end.last < start.first:
                    raise InputError(f"{file.name}: the event in row {line} ends before it begins.")
                links = ((v.START, start), (v.END, end)) if self._has_periods else ((v.ON, start),)
                yield (
                    f"<{subject}> <{v.form(v.DID, relation)}> <{event}> .\n"
                    f"<{event}> <{v.form(v.TO, relation)}> <{other}> .\n"
                ) + "".join(f"<{event}> {one}" for pair in links for one in self._date(*pair))
        yield from (f"<{s}> <{relation}> <{o}> .\n" for s, relation, o in self._pairs)
        yield from (f"<{x}> <{v.NAME}> {ox.Literal(self._labels[x])} .\n" for x in self.parties)

    def _new_iri(self, space: str, written: str) -> str:
        self._labels.setdefault(iri := v.iri_of(space, label := v.label_of(written)), label)
        return iri

    def _new_date(self, link: str, date: Date | None) -> tuple[str, ...]:
        """Its triples, less their subject."""
        if date is None:
            return ()
        day = f'<{link}> "{date.first}"^^<{XSD}date> .\n'
        precision = f'<{v.precision_of(link)}> "{int(date.precision)}"^^<{XSD}integer> .\n'
        return (day,) if self._has_only_days else (day, precision)
