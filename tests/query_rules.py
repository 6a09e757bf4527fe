"""Whether Blazegraph would scan for a query, or QLever refuse it. Neither can run here.

Blazegraph runs a group's triples before its subqueries and unions, so a triple that only they
narrow goes in an OPTIONAL, or inside them. It plans a lone subquery without its VALUES.
QLever has no `sameTerm`, and its FILTER within OPTIONAL or EXISTS sees no outer variable. It
narrows an OPTIONAL only if that is one triple, so the cost of the nested ones for dates is unknown.
For both, every prefix is declared once, and there is no label service, hint or date arithmetic.
"""

import re
import runpy
from functools import cache
from unittest import mock

from rdflib.plugins.sparql import parser
from support import shared

_CONSTANT = r""""(?:[^"\\]|\\.)*"(?:@\w+|\^\^\w+:\w+)?|<[^<> ]*>|\w+:[\w.%-]*\w|\d+"""
_faults = {}


@cache
def _checker():
    return runpy.run_path(str(shared("../services/check_queries.py")))


def broken_rules(queries):
    """For each fault, a query that has it."""
    found = {}
    for query in queries:
        for part in map(_abridged, _parts(query)):
            if (shape := _shape(part)) not in _faults:
                _faults[shape] = problems(part)
            found |= dict.fromkeys(_faults[shape], part)
    return found


def problems(query):
    tree = parser.parseQuery(query)
    refusals = list(_refused_by_qlever(query, tree[1]))  # first, as the checker rewrites the tree
    with mock.patch.object(parser, "parseQuery", lambda _: tree):  # parsing takes most of the time
        return [*_checker()["problems"](query), *refusals]


def _parts(query):
    """Look-ups that were sent as one union share nothing, and so can be checked one by one."""
    prefixes, _, body = query.partition("SELECT ")
    if not body.startswith("?request "):
        return [query]
    start = r"(?:UNION )?\{ (?=SELECT (?:DISTINCT )?\(\d+ AS \?request\))"
    branches = re.split(start, body.rstrip()[:-1])[1:]
    return [prefixes + branch.rstrip()[:-1] for branch in branches]


def _abridged(query):
    """Two rows of a VALUES are as good as a thousand, and one rounded date as good as any."""
    query = re.sub(r"(?m)^\s*#.*", "", query)
    rounded = rf"IF\(\?\w+Precision >= \d+, ({_CONSTANT}), (?:{_CONSTANT})\)"
    while (shorter := re.sub(rounded, r"\1", query)) != query:
        query = shorter
    other = rf"\s+\|\| \?link = (?:{_CONSTANT})"
    query = re.sub(rf"({other})(?:{other})+", r"\1", query)
    row = rf"(?:{_CONSTANT}|\([^()]*\)) "
    return re.sub(rf"(VALUES (?:\S+|\([^()]*\)) \{{ (?:{row}){{2}})(?:{row})+\}}", r"\1}", query)


def _shape(query):
    """Parsing is slow, so queries that differ only in their constants are parsed once."""

    def kind(constant):
        if re.search(r"wikiba|rdfs|xsd:\w+$(?<!dateTime)|[\\^$(]\w*[?\[(]", constant[0]):
            return constant[0]
        return "date" if "^^" in constant[0] else "text" if '"' in constant[0] else "constant"

    text = re.sub(r"(?m)^PREFIX.*", "", query)
    return " ".join(re.sub(rf"(?<!LIMIT )(?<![\w?])(?:{_CONSTANT})", kind, text).split())


def _refused_by_qlever(query, tree):
    """What the checker leaves out. It does refuse an undeclared prefix."""
    if re.search(r"\bHAVING\b", query) and "GROUP BY" not in query:
        yield "HAVING has no grouping."
    if re.search(r"(?ms)^ASK\b.*\bLIMIT\b", query):
        yield "ASK has a LIMIT."
    if re.search(r"DATATYPE\([^()]*\) !?= xsd:integer", query):
        yield "To QLever, every integer is an xsd:int."
    for pattern in re.findall(r'(?:REGEX|REPLACE)\(.*?, "((?:[^"\\]|\\.)*)"', query):
        if re.search(r"\(\?<?[=!]|\\\\\d", pattern):
            yield f"RE2 has no look-around and no back-references: {pattern}"
    if not re.search(r"SELECT [^{]* AS ", query):
        return
    nodes, variables = _checker()["nodes"], _checker()["variables"]
    for select in nodes(tree, "SelectQuery", "SubSelect"):
        inner = nodes(select.where, "SubSelect", stop=("SubSelect",))
        bound = variables(select.where, ("SubSelect", "Filter"))
        bound |= {column.evar or column.var for one in inner for column in one.projection}
        for column in select.projection or ():
            if column.evar in bound:
                yield f"The body binds ?{column.evar}, which is also an alias."
