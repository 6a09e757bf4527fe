"""Runs SPARQL that tempqa did not write, such as a benchmark's gold query."""

import re
from collections.abc import Callable

import pyoxigraph as ox

from tempqa.common.budget import Budget
from tempqa.common.errors import InputError
from tempqa.common.workers import Guarded
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.sparql.terms import XSD, Row
from tempqa.temporal import Day

MAX_LENGTH = 20_000
MAX_DEPTH = 64
MAX_ROWS = 10_000

# Strings, IRIs and comments, in which keywords mean nothing.
_INERT = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*\''''
    r"""|<[^<>"{}|^`\\\x00-\x20]*>|(?<!\\)#[^\n\r]*""",
    re.DOTALL,
)
_LABEL_SERVICE = re.compile(r"(?i)\bSERVICE\s+wikibase:label\s*\{[^{}]*\}\s*\.?")
_YEARS = re.compile(r'("P[0-9]+Y")\^\^xsd:duration')


def run_foreign(kb: KnowledgeBase, sparql: str, as_of: Day) -> tuple[str, list[Row]]:
    """The query as it was run, and its rows. Raises InputError if it is at fault."""
    query = standalone(kb, sparql, as_of)
    if fault := _SYNTAX.do(query, kb.budget or Budget()):
        raise InputError(fault)
    rows = kb.run_guarded(query, MAX_ROWS + 1)
    if len(rows) > MAX_ROWS:
        raise InputError(f"The query has more than the limit of {MAX_ROWS:,} rows.")
    return query, rows


def standalone(kb: KnowledgeBase, sparql: str, as_of: Day) -> str:
    """With its prefixes declared, now() at the as-of date, and none of Wikidata's extensions."""
    sparql = _YEARS.sub(r"\1^^xsd:yearMonthDuration", plain(sparql))
    sparql = re.sub(r"(?i)\bnow\(\s*\)", f'"{as_of}T00:00:00Z"^^<{XSD}dateTime>', sparql)
    return declared(sparql, dict(kb.schema.prefixes))


def _fault_of(query: str) -> str:
    """An empty store tries it, so that a fault of the query is not blamed on the KB."""
    if _may_call_a_service(query):
        return "The query calls a SERVICE, and tempqa sends no query elsewhere."
    try:
        if isinstance(ox.Store().query(query), ox.QueryTriples):
            raise SyntaxError("only SELECT and ASK give answers")
    except (SyntaxError, OSError, RuntimeError) as error:
        return f"Malformed SPARQL: {str(error)[:200]}"
    return ""


def _checker() -> Callable[[str], str]:
    return _fault_of


#: Even on an empty store, a query can join its own VALUES without end.
_SYNTAX = Guarded(_checker)


def _may_call_a_service(sparql: str) -> bool:
    """Whether the word may be a keyword anywhere: in a name or a text, it can be misspelled."""
    if not re.search("(?i)service", sparql := _unescaped(sparql)):
        return False
    try:
        ox.Store().query(re.sub("(?i)(serv)ice", r"\1ize", sparql))
    except (SyntaxError, OSError, RuntimeError):
        return True
    return False


def _unescaped(sparql: str) -> str:
    return re.sub(r"\\(?:u|U0000)00([4-7][0-9a-fA-F])", lambda m: chr(int(m[1], 16)), sparql)


def plain(sparql: str) -> str:
    """Without the label service. Raises InputError if it is past a limit."""
    if len(sparql) > MAX_LENGTH:
        raise InputError(f"The query is longer than the limit of {MAX_LENGTH:,} characters.")
    depth = 0
    for mark in re.findall(r"[(){}\[\]]", _INERT.sub("", sparql)):
        if (depth := depth + (1 if mark in "({[" else -1)) > MAX_DEPTH:
            raise InputError(f"The query is nested deeper than the limit of {MAX_DEPTH}.")
    return _LABEL_SERVICE.sub("", sparql)


def declared(sparql: str, prefixes: dict[str, str]) -> str:
    """With a PREFIX line for each of these that it uses and does not declare."""
    bare = _INERT.sub(" ", sparql)
    used = set(re.findall(r"(?<![\w?$:-])(\w+):", bare))
    used -= set(re.findall(r"(?i)\bPREFIX\s+(\w+):", bare))
    return "".join(f"PREFIX {p}: <{iri}>\n" for p, iri in prefixes.items() if p in used) + sparql
