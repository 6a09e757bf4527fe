"""Reports each line of a file of wordings that cannot be read or composed.

python training/check.py FILE... [--show]
"""

import sys
from pathlib import Path

from tempqa.common.errors import InputError
from tempqa.logic import check
from tempqa.understand.composer import Unsayable, allows, compose
from tempqa.understand.spans.notation import read_tree


def meaning(line: str) -> str:
    tree = read_tree(line)
    for span in tree.spans:
        head = "" if span.head is None else tree.spans[span.head].tag
        if not allows(head, span.tag, span.is_object):
            link = ">>" if span.is_object else ">"
            raise InputError(f"The link {span.tag}{link}{head or 'root'} is not allowed.")
    if any(span.tag == "other" for span in tree.spans):
        return "refused"
    try:
        expression = compose(tree)[0].expression
    except Unsayable as fault:
        raise InputError(f'No rule gives a meaning to "{fault}" there.') from None
    check(expression)
    return str(expression)


def main(*arguments: str) -> int:
    faults = 0
    for path in (Path(one) for one in arguments if one != "--show"):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if not line.strip() or line.startswith("#"):
                continue
            try:
                said = meaning(line)
            except InputError as fault:
                faults += 1
                print(f"{path.name}:{number}: {fault}\n    {line}")
            else:
                if "--show" in arguments:
                    print(f"{read_tree(line).question}\n    {said}")
    print(f"{faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
