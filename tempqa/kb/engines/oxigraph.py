"""The embedded engine."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

import pyoxigraph as ox

from tempqa.common.batching import read_ahead
from tempqa.common.errors import KBError
from tempqa.kb.engine import Engine
from tempqa.sparql.terms import XSD, Blank, Iri, Literal, Row, Value
from tempqa.temporal import Date, Precision

_KEPT = 20_000  # terms
_EDTF = "http://id.loc.gov/datatypes/edtf/EDTF"
_DATATYPES = {Precision.YEAR: "gYear", Precision.MONTH: "gYearMonth", Precision.DAY: "date"}


class OxigraphEngine:
    name = "Oxigraph"

    def __init__(self, store: ox.Store, folder: Path | None = None) -> None:
        """`folder` is where the store lies, if it is on disk and read-only."""
        self._store, self._folder = store, folder

    def __reduce__(self) -> tuple[object, ...]:
        if self._folder:
            return _reopened, (self._folder,)
        return _copied, (self._store.dump(format=ox.RdfFormat.N_QUADS),)

    def select(self, query: str) -> Iterator[Row]:
        try:
            solutions = self._store.query(query)
            if isinstance(solutions, ox.QueryBoolean):
                yield {"answer": Literal(str(bool(solutions)).lower(), XSD + "boolean")}
                return
            assert isinstance(solutions, ox.QuerySolutions)
            names = [variable.value for variable in solutions.variables]
            for count, solution in enumerate(_scanned(solutions)):
                read = _remembered if count < _KEPT else _value  # a scan would only churn the cache
                terms = zip(names, solution, strict=True)
                yield {name: read(term) for name, term in terms if term is not None}
        except SyntaxError as error:
            raise KBError(f"The store could not run a query: {error}") from error
        except BaseException as error:
            if not isinstance(error, OSError | RuntimeError) and not is_panic(error):
                raise
            raise KBError(
                f"The store could not run a query: {error}. If it is damaged, load it again."
            ) from error


@contextmanager
def temporary_folder() -> Iterator[tuple[Path, Callable[[Engine], object]]]:
    """For a store that the workers open too. In memory, each would need a copy.

    The folder goes if the block fails, and else with the engine that the callable is given.
    """
    folder = Path(mkdtemp(prefix="tempqa-"))
    try:
        yield folder, lambda engine: weakref.finalize(engine, rmtree, folder, ignore_errors=True)
    except BaseException:
        rmtree(folder, ignore_errors=True)
        raise


def _reopened(folder: Path) -> OxigraphEngine:
    try:
        return OxigraphEngine(ox.Store.read_only(str(folder)), folder)
    except (OSError, RuntimeError) as error:
        raise KBError(
            f"The store has been replaced or damaged since it was opened ({error}). Open it again."
        ) from None


def _copied(quads: bytes) -> OxigraphEngine:
    store = ox.Store()
    store.bulk_extend(ox.parse(quads, ox.RdfFormat.N_QUADS, lenient=True))  # it keeps blanks' names
    return OxigraphEngine(store)


def _scanned(solutions: ox.QuerySolutions) -> Iterator[ox.QuerySolution]:
    """Whoever wants more than the first rows wants them all, so the rest are read ahead."""
    rest = chain(solutions)  # which stays at its end, as Rust's iterators need not
    return chain(islice(rest, _KEPT), read_ahead(rest))


def is_panic(error: BaseException) -> bool:
    """Rust's is no `Exception`, and its class cannot be imported."""
    return type(error).__name__ == "PanicException"


def triple(subject: str, predicate: str, value: str | ox.Literal) -> ox.Quad:
    term = ox.NamedNode(value) if isinstance(value, str) else value
    return ox.Quad(ox.NamedNode(subject), ox.NamedNode(predicate), term)


def date_literal(date: Date) -> ox.Literal:
    datatype = XSD + _DATATYPES[date.precision] if date.precision in _DATATYPES else _EDTF
    return ox.Literal(str(date), datatype=ox.NamedNode(datatype))


def _value(term: object) -> Value:
    if isinstance(term, ox.NamedNode):
        return Iri(term.value)
    if isinstance(term, ox.Literal):
        return Literal(term.value, term.datatype.value, term.language)
    return Blank(str(term))


_remembered = lru_cache(_KEPT)(_value)  # reading a term is slow, and many repeat
