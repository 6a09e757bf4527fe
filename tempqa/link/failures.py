"""What to tell the user when a question cannot be linked."""

from collections.abc import Sequence
from dataclasses import dataclass

from tempqa.link.frames import Frame
from tempqa.link.mentions import Mention
from tempqa.link.thesaurus import SLIGHT
from tempqa.logic import Node
from tempqa.result import Link, Result, Steps
from tempqa.text import stem
from tempqa.understand.vocabulary import LOGICAL_WORDS, NOUNS, singular

NO_SUCH_NAME = "Nothing in the KB matches"


@dataclass
class Unlinked(Exception):
    """A reading has a part that the KB knows nothing of."""

    message: str
    neutral: Node | None
    #: The share of the reading's frames that were linked.
    progress: float = 0.0
    #: The likeliest entities of its names.
    entities: tuple[Link, ...] = ()

    def as_result(self, question: str) -> Result:
        steps = Steps(str(self.neutral) if self.neutral else None, self.entities)
        return Result(question, "no_answer", message=self.message, steps=steps)


def no_use_for(correction: Link, query: Node) -> Unlinked:
    said = f'"{correction.words}" as {correction.label}'
    return Unlinked(f"The KB has no facts that fit the question with {said}.", query)


def why_not(frame: Frame, found: Sequence[Mention]) -> str:
    mentions = [m for m in found if m.score > -1.5]
    covered = frozenset().union(*(mention.span for mention in mentions))
    words = [frame.tokens[i].word for i in sorted(frame.content - covered - frame.role)]
    if logical := [token.word for token in frame.tokens if token.word in LOGICAL_WORDS]:
        return f'tempqa cannot answer questions that hinge on "{logical[0]}".'
    if any(stem(word) not in SLIGHT and singular(word) not in NOUNS for word in words):
        return f'{NO_SUCH_NAME} "{frame.said}".'
    asked = " ".join(filter(None, (frame.kind, None if frame.is_gist else frame.verb)))
    what = "date" if frame.time and not frame.target else "facts"
    return f'The KB has no {what} for "{frame.said}"' + (f" ({asked})." if asked else ".")
