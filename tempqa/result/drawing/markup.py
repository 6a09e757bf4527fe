"""Text that stays text in HTML."""

import html

from tempqa.common.text import visible

LONGEST_LABEL = 160


def escaped(text: str, longest: int | None = None) -> str:
    is_cut = longest is not None and len(text) > longest
    return html.escape(visible(text[:longest])) + ("…" if is_cut else "")
