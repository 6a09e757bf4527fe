"""The operators as docs/lambda.md lists them. `python tests/operator_table.py` rewrites that."""

import re

from support import ROOT

from tempqa.logic.operators import GROUPS

PAGE = ROOT / "docs/lambda.md"
_TABLE = re.compile(r"(?<=\| Operator \| Meaning \|\n\|---\|---\|\n)(?:\|.*\n)*")


def with_the_table(page):
    lines = []
    for title, operators in GROUPS.items():
        (gives,) = {one.gives for one in operators}
        lines.append(f"| **{title}** | Type: {gives} |\n")
        for one in operators:
            forms = "<br>".join(f"`{signature}`" for signature in one.signatures)
            lines.append(f"| {forms} | {one.meaning} |\n")
    rewritten, found = _TABLE.subn(lambda _: "".join(lines), page)
    assert found == 1
    return rewritten


if __name__ == "__main__":
    PAGE.write_text(with_the_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
