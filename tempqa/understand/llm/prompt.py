"""What a model is told. The examples' λ is composed as they are needed, so none can go stale."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import bm25s
from openai.types.chat import ChatCompletionMessageParam as Message

from tempqa.common.errors import InputError
from tempqa.common.files import shipped_folder
from tempqa.common.text import fold
from tempqa.logic import Call, walk
from tempqa.understand.llm.grammar import ALLOWED, NONE
from tempqa.understand.parser import NotUnderstood, Parse, parses_of
from tempqa.understand.spans.notation import read_tree
from tempqa.understand.spans.tree import Tree

Score = Callable[[Mapping[str, float]], float]

_NEAREST = 6
_HERE = Path(__file__).parent
_NAME = re.compile(r"\[[^\[\]|]+\|name[^\]]*\]")


def messages_for(question: str, language: str, score: Score) -> list[Message]:
    """The part that never changes comes first, so that a server can keep it computed."""
    task = (_HERE / "task.txt").read_text(encoding="utf-8")
    operators = (operator.summary for operator in ALLOWED.values())
    messages: list[Message] = [{"role": "system", "content": task + "\n".join(operators)}]
    examples = list(_composed(map(read_tree, _lines(_HERE / "basic.txt")), score))
    if language == "en":
        examples += reversed(list(islice(_composed(_nearest(question), score), _NEAREST)))
    else:
        pairs = (line.split("\t") for line in _lines(_HERE / "translated.txt"))
        for foreign, english in pairs:
            examples += [(foreign, own) for _, own in _composed([read_tree(english)], score)]
    for asked, expression in examples:
        messages += [{"role": "user", "content": asked}]
        messages += [{"role": "assistant", "content": expression}]
    return [*messages, {"role": "user", "content": question}]


def _composed(trees: Iterable[Tree], score: Score) -> Iterator[tuple[str, str]]:
    for tree in trees:
        if any(span.tag == "other" for span in tree.spans):
            yield tree.question, NONE
            continue
        with suppress(NotUnderstood, InputError):
            best = max(parses_of([tree]), key=lambda x: (_has_one_subject(x), score(x.features)))
            yield tree.question, str(best.expression)


def _has_one_subject(parse: Parse) -> bool:
    """With no KB to probe, the score alone cannot tell a verb's object from a second subject."""
    facts = (x for x in walk(parse.expression) if isinstance(x, Call) and x.name == "fact")
    roles = ([x.name for x in fact.args if isinstance(x, Call)] for fact in facts)
    return all(own.count("subject") < 2 for own in roles)


def _nearest(question: str) -> Iterator[Tree]:
    lines, index = _wordings()
    if known := [word for word in fold(question) if word in index.vocab_dict]:
        scores = index.get_scores(known)
        for at in (-scores).argsort(kind="stable")[: _NEAREST * 3]:
            yield read_tree(lines[at])


@cache
def _wordings() -> tuple[list[str], bm25s.BM25]:
    """By all their words but the names. The small words tell what kind of question it is."""
    files = sorted(shipped_folder("training/wordings").glob("*.txt"))
    lines, index = [line for file in files for line in _lines(file)], bm25s.BM25()
    texts = (re.sub(r"\|[^\]]*\]", " ", _NAME.sub(" ", line)) for line in lines)
    index.index([list(fold.__wrapped__(text)) for text in texts], show_progress=False)
    return lines, index


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]
