"""The values of date predicates that are no plain dates: coarse ones, and unreadable ones."""

from collections.abc import Collection, Iterator, Sequence

from tempqa.kb.layout import dates, sampling
from tempqa.kb.layout.model import Path
from tempqa.kb.layout.sampling import LINK, NODE, VALUE
from tempqa.kb.schema import Run
from tempqa.read.tables.ranges import is_open, is_unknown
from tempqa.sparql import terms as t
from tempqa.sparql.terms import RDF, Filter, Iri, Literal, Pattern, Triple, Var

_MOST_UNREAD = 200  # for each predicate
_HOLDER = Var("holder")


class OddDates:
    def __init__(self, run: Run, paths: Sequence[Path], name_links: Collection[str]) -> None:
        self._run, self._name_links = run, name_links
        links = list(dict.fromkeys(path[-1] for path in paths))
        is_none = dates.matches(VALUE, dates.NO_DATE, "i")
        is_odd = Filter(t.negate(t.any_of(dates.is_readable(VALUE), is_none)))
        patterns = [(Triple(NODE, Iri(link), VALUE), is_odd) for link in links]
        found = sampling.samples(run, patterns, _MOST_UNREAD)
        texts = {k: [x.value for _, x in own] for k, own in zip(links, found, strict=True) if own}
        #: Whether some are decades or centuries. If there are too many to tell, some may be.
        self.are_coarse = any(
            len(own) == _MOST_UNREAD or any(map(dates.is_coarse, own)) for own in texts.values()
        )
        self._paths = [path for path in paths if path[-1] in texts]
        self._unread = self._find_unread()

    def warnings(self) -> Iterator[str]:
        examples = {path[-1]: text for path, own in self._unread.items() for text in own.values()}
        for link, text in examples.items():
            if not link.endswith(dates.UNTIL):
                yield (
                    f"<{link}> has values that are not read as dates, such as {text!r}. "
                    "They count as absent, and an end as unknown."
                )

    def unread(self) -> dict[str, str]:
        return {
            thing: text for own in self._unread.values() for thing, text in own.items() if thing
        }

    def _find_unread(self) -> dict[Path, dict[str, str]]:
        """By the thing that has each, or that is on an arm of the nameless node that has it."""
        is_read = t.any_of(dates.is_readable(VALUE, True), dates.matches(VALUE, dates.NO_DATE, "i"))
        arms = t.union([Triple(_HOLDER, LINK, NODE), Triple(NODE, LINK, _HOLDER)])
        is_a_thing = (t.function("isIRI", NODE), t.op(LINK, "!=", Iri(RDF + "type")))
        patterns: list[list[Pattern]] = []
        for path in self._paths:
            patterns.append([*dates.steps(NODE, path, VALUE), Filter(t.negate(is_read))])
            is_a_node = t.negate(sampling.has_any(_HOLDER, self._name_links))
            around = Filter(t.all_of(t.negate(is_read), *is_a_thing, is_a_node))
            patterns.append([*dates.steps(_HOLDER, path, VALUE), arms, around])
        found = sampling.samples(self._run, patterns, _MOST_UNREAD)
        return {
            path: {
                thing.value if isinstance(thing, Iri) else "": text.value[:40]
                for thing, text in (*beside, *own)
                if isinstance(text, Literal) and not (is_open(text.value) or is_unknown(text.value))
            }
            for path, own, beside in zip(self._paths, found[::2], found[1::2], strict=True)
        }
