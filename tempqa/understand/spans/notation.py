"""A tree as one line of text: `[Who|who] [led|verb>Who] [France|name>>led]?`."""

import re
from collections.abc import Sequence

from tempqa.common.errors import InputError
from tempqa.logic import Words
from tempqa.understand.spans.tree import TAGS, Span, Tree

_SPAN = re.compile(r"\[([^\[\]|]+)\|(\w+)(?:(>>?)([^\]#]+)(?:#(\d))?)?\]")


def read_tree(line: str) -> Tree:
    found = list(_SPAN.finditer(line))
    question = _SPAN.sub(r"\1", line)
    if re.search(r"\|\w*>|\[[^\]]*\|", question):
        raise InputError("A span is not written as [words|tag>head].")
    spans, shift = [], 0
    for at, match in enumerate(found):
        text, tag, link = match.group(1, 2, 3)
        if tag not in TAGS:
            raise InputError(f'There is no tag "{tag}".')
        start = match.start() - shift
        shift += len(match[0]) - len(text)
        head = _head(found, at) if link else None
        spans.append(Span(Words(text, start, start + len(text)), tag, head, link == ">>"))
    if (roots := sum(span.head is None for span in spans)) != 1:
        raise InputError(f"One span must have no head, and {roots} have none.")
    tree = Tree(question, tuple(spans))
    if len(list(tree.root.walk())) != len(spans):
        raise InputError("Some spans depend on each other in a circle.")
    return tree


def write_tree(tree: Tree) -> str:
    texts = [span.words.text for span in tree.spans]
    line, done = "", 0
    for at, span in enumerate(tree.spans):
        link = ""
        if span.head is not None:
            word = max(_words(texts[span.head]), key=len)
            having = _having(word, texts, at)
            which = f"#{having.index(span.head) + 1}" if len(having) > 1 else ""
            link = (">>" if span.is_object else ">") + word + which
        line += f"{tree.question[done : span.words.start]}[{span.words.text}|{span.tag}{link}]"
        done = span.words.end
    return line + tree.question[done:]


def _head(found: Sequence[re.Match[str]], at: int) -> int:
    word, which = found[at].group(4, 5)
    having = _having(word, [match[1] for match in found], at)
    if not having or int(which or 1) > len(having):
        raise InputError(f'No other span has the word "{word}".')
    if len(having) > 1 and not which:
        raise InputError(f'{len(having)} other spans have the word "{word}": write {word}#1.')
    return having[int(which or 1) - 1]


def _having(word: str, texts: Sequence[str], but: int) -> list[int]:
    wanted = set(_words(word))
    return [i for i, text in enumerate(texts) if i != but and wanted <= set(_words(text))]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower()) or [text]
