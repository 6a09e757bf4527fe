"""A cell's text, less what is only there for the eye."""

import re

_PLACEHOLDERS = frozenset(
    (
        *("", "NA", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NULL", "null", "\\N"),
        *("-", "--", "---", "–", "—", "−", "――", "―", "..", "...", "…", "**", "***", "****"),
        *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"),
    )
)
_MAY_HAVE_MARKS = re.compile(r"[\[<*=]|[^ -~]")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how an export stops a spreadsheet making 007 into 7
_MARKS = re.compile(
    r"""
    \[(?:EMPTY|BOLD|ITALIC)\] | </?(?:bold|italic)>
    | (?:\d{1,2}-\d{1,2})?\[[\d.]{1,4}pt/[\d.]{1,4}pt\]         # what is left of a LaTeX rule
    | \[(?:(?:[Nn]ote|nb|[Nn])\ ?)?\d{1,3}\] | \[citation\ needed\]
    | (?<=\S)\[[a-zA-Z]\] | \[[a-f]\]                           # "Height [m]" gives a unit
    | (?<=[^\W_]{3})(?<!\d[^\W\d]{2})[¹²³⁴-⁹]+(?!\w)            # and so does "km²"
    | \x1b\[[\d;]{0,20}m | ^\*\*(?=[^*]+\*\*$)                   # a terminal's colours, Markdown
    | (?<=\w)[§¶]$
    | [†‡\u00ad\u200b\u200e\u200f\u2060\ufeff\x00-\x08\x0e-\x1b\x7f]
    """,
    re.VERBOSE,
)


def clean(text: str) -> str:
    """On one line, with no footnote marks or markup."""
    if _MAY_HAVE_MARKS.search(text):
        if kept := _KEPT_AS_TEXT.fullmatch(text):
            text = kept[1]
        text = _MARKS.sub("", text).strip()
        text = text.rstrip("*∗") or text
    return " ".join(text.split())


def value_of(text: str) -> str:
    """Nothing, if `text` only stands in for a missing value. In a header, "NA" is a name."""
    return "" if text in _PLACEHOLDERS else text


def quoted(text: str) -> str:
    """For a message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
