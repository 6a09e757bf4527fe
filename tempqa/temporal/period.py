"""A period as a KB records it, and the span of time that it is taken to cover."""

from collections.abc import Iterable

from msgspec import Struct

from tempqa.temporal.date import Date, Day


class Span(Struct, frozen=True, order=True):
    """From some day within `start` to some day within `end`; if they are equal, one day."""

    start: Date
    end: Date

    @classmethod
    def covering(cls, first: Day, last: Day) -> "Span":
        """All the days from `first` to `last`."""
        return cls(Date.around(first), Date.around(last))

    @classmethod
    def merged(cls, spans: Iterable["Span"]) -> list["Span"]:
        """The same time, in spans that neither overlap nor touch."""
        found: list[Span] = []
        for span in sorted(spans):
            if found and span.start.first <= found[-1].end.last:
                found[-1] = cls(found[-1].start, max(found[-1].end, span.end))
            else:
                found.append(span)
        return found

    @property
    def is_point(self) -> bool:
        return self.start == self.end

    def __str__(self) -> str:
        return str(self.start) if self.is_point else f"{self.start} to {self.end}"


class Period(Struct, frozen=True):
    """When a fact held. At least one of the dates is known."""

    start: Date | None
    end: Date | None
    end_inferred: bool = False

    def span(self, as_of: Day) -> Span:
        """With no end, the period holds up to `as_of`. With no start, only its end is sure."""
        start = self.start or self.end
        assert start is not None
        return Span(start, self.end or max(start, Date.around(as_of)))
