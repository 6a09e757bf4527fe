"""Typed terms to the text of a query, laid out for a person to read."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache, partial

from tempqa.common.errors import NotAnIri
from tempqa.common.text import printable
from tempqa.sparql import terms as t

_WIDTH = 165
_KEPT = 5_000  # IRIs, and patterns
_PART = r"[A-Za-z0-9_](?:[A-Za-z0-9_-]*[A-Za-z0-9_])?"
_LOCAL_NAME = re.compile(rf"{_PART}(?:\.{_PART})?")  # Oxigraph rejects a second dot
_DOTTED_NAME = re.compile(rf"{_PART}(?:\.+{_PART})*")
_NOT_IN_IRI = re.compile(r'[<>"{}|^`\\\x00-\x20]')
_BINDING_POWER = {"||": 1, "&&": 2, "!": 4}  # comparisons are 3


def abbreviate(iri: str, prefixes: Mapping[str, str], *, any_dots: bool = False) -> str:
    """`prefix:local` where one of the prefixes allows it, else `<iri>`."""
    local = _DOTTED_NAME if any_dots else _LOCAL_NAME
    for prefix, namespace in prefixes.items():
        if iri.startswith(namespace) and local.fullmatch(iri, len(namespace)):
            return f"{prefix}:{iri[len(namespace) :]}"
    if _NOT_IN_IRI.search(iri):
        raise NotAnIri(f"{iri!r} is not an IRI.")
    return f"<{iri}>"


def to_text(query: t.Select, prefixes: Mapping[str, str]) -> str:
    """The query, after a declaration of each prefix that it uses."""
    body = "\n".join(_printer(tuple(prefixes.items())).select(query))
    used = (name for name in prefixes if any(f"{mark}{name}:" in body for mark in " (^"))
    return "".join(f"PREFIX {name}: <{prefixes[name]}>\n" for name in used) + body


@lru_cache(maxsize=16)
def _printer(prefixes: tuple[tuple[str, str], ...]) -> "_Printer":
    return _Printer(dict(prefixes))


class _Printer:
    """It remembers what it has printed, since queries differ in little but their entities."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self.iri = lru_cache(_KEPT)(partial(abbreviate, prefixes=prefixes))
        self._remembered = lru_cache(_KEPT)(self.pattern)

    def select(self, query: t.Select) -> list[str]:
        columns = [
            f"({self.binding(column)})" if isinstance(column, t.Bind) else self.expression(column)
            for column in query.columns
        ]
        closing = ["}"]
        for clause, keys in (("GROUP BY", query.group_by), ("ORDER BY", query.order_by)):
            if keys:
                closing += [clause, *map(self.expression, keys)]
        if query.limit is not None:
            closing.append(f"LIMIT {query.limit}")
        body = ["  " + line for line in self.patterns(query.where)]
        opening = "SELECT " + ("DISTINCT " if query.distinct else "") + " ".join(columns)
        return [opening + " WHERE {", *body, " ".join(closing)]

    def patterns(self, patterns: tuple[t.Pattern, ...]) -> list[str]:
        lines = []
        for one in patterns:
            may_be_long = isinstance(one, (t.Values, t.Union, t.Select))
            lines += self.pattern(one) if may_be_long else self._remembered(one)
        return lines

    def group(self, opening: str, patterns: tuple[t.Pattern, ...]) -> list[str]:
        is_subquery = len(patterns) == 1 and isinstance(patterns[0], t.Select)
        lines = self.patterns(patterns)[1:-1] if is_subquery else self.patterns(patterns)
        inline = f"{opening}{{ {' '.join(lines).removesuffix(' .')} }}"
        if len(inline) <= _WIDTH and not any(line.lstrip().startswith("#") for line in lines):
            return [inline]
        first, *rest = lines
        rest = ["  " + line for line in rest]
        if not rest or lines[-1].lstrip().startswith("#"):
            return [f"{opening}{{ {first}", *rest, "}"]
        return [f"{opening}{{ {first}", *rest[:-1], rest[-1] + " }"]

    def pattern(self, pattern: t.Pattern) -> list[str]:
        match pattern:
            case t.Triple(subject, predicate, value):
                return [" ".join(map(self.expression, (subject, predicate, value))) + " ."]
            case t.Optional(patterns):
                return self.group("OPTIONAL ", patterns)
            case t.Union(branches):
                groups = (
                    self.group("UNION " if i > 0 else "", part) for i, part in enumerate(branches)
                )
                return [line for group in groups for line in group]
            case t.Filter(t.Exists() as test):
                return [f"FILTER {self.expression(test)}"]
            case t.Filter(t.Function("COALESCE", (condition, t.FALSE))):
                return self.wrapped("FILTER(COALESCE(", condition, ", false))")
            case t.Filter(condition):
                return self.wrapped("FILTER(", condition, ")")
            case t.Bind(value, var):
                return self.wrapped("BIND(", value, f" AS ?{var.name})")
            case t.Values((var,), rows):
                listed = " ".join(self.expression(row[0]) for row in rows)
                return [f"VALUES ?{var.name} {{ {listed} }}"]
            case t.Values(columns, rows):
                head, *body = (f"({' '.join(map(self.expression, r))})" for r in (columns, *rows))
                return [f"VALUES {head} {{ {' '.join(body)} }}"]
            case t.Comment(text):
                # Some engines decode \u escapes before they look for the end of a comment.
                return ["# " + printable(text).replace("\\", "/")]
            case t.Select():
                return ["{", *self.select(pattern), "}"]

    def wrapped(self, opening: str, value: t.Expression, closing: str) -> list[str]:
        """One line, or a line for each operand of a long `&&` or `||`."""
        text = self.expression(value)
        if len(text) <= _WIDTH or not (isinstance(value, t.Op) and value.symbol in ("&&", "||")):
            return [opening + text + closing]
        lines = [opening]
        for i, operand in enumerate(value.operands):
            part = (f"{value.symbol} " if i > 0 else "") + self.operand(operand, value)
            if i and len(part) > 12 and len(lines[-1]) + len(part) > _WIDTH:
                lines.append("   ")
            lines[-1] += (" " if i > 0 else "") + part
        return [*lines[:-1], lines[-1] + closing]

    def binding(self, bind: t.Bind) -> str:
        return f"{self.expression(bind.value)} AS ?{bind.var.name}"

    def operand(self, operand: t.Expression, of: t.Op) -> str:
        text = self.expression(operand)
        if not isinstance(operand, t.Op) or operand.symbol == of.symbol in ("&&", "||"):
            return text
        inner, outer = (_BINDING_POWER.get(node.symbol, 3) for node in (operand, of))
        return f"({text})" if inner <= max(outer, 2) else text

    def expression(self, node: t.Expression) -> str:
        match node:
            case t.Iri():
                return self.iri(node.value)
            case t.Var():
                return f"?{node.name}"
            case t.Literal():
                return self.literal(node)
            case t.Op("!", (operand,)):
                return "!" + self.operand(operand, node)
            case t.Op(symbol, operands):
                return f" {symbol} ".join(self.operand(operand, node) for operand in operands)
            case t.Function(name, args):
                called = name if isinstance(name, str) else self.expression(name)
                return f"{called}({', '.join(map(self.expression, args))})"
            case t.Exists(patterns, negated):
                inner = " ".join(self.patterns(patterns)).removesuffix(" .")
                return f"{'NOT ' if negated else ''}EXISTS {{ {inner} }}"

    def literal(self, literal: t.Literal) -> str:
        is_count = literal.datatype == t.XSD + "integer" and literal.value.isdigit()
        if is_count or literal in (t.TRUE, t.FALSE):
            return literal.value
        # A backslash followed by u would be decoded twice by engines that decode before parsing.
        quoted = json.dumps(literal.value, ensure_ascii=False)
        quoted = re.sub(r"(?<=\\\\)[uU]", lambda u: f"\\U{ord(u[0]):08X}", quoted)
        if literal.language:
            return f"{quoted}@{re.sub(r'[^A-Za-z0-9-]', '', literal.language)}"
        if literal.datatype == t.XSD + "string":
            return quoted
        return f"{quoted}^^{self.expression(t.Iri(literal.datatype))}"
