"""What to tell the user when a question cannot be linked."""

from dataclasses import dataclass

from tempqa.logic import Node
from tempqa.result import Link, Result, Steps

NO_SUCH_NAME = "Nothing in the KB matches"


@dataclass
class Unlinked(Exception):
    """A reading has a part that the KB knows nothing of."""

    message: str
    neutral: Node | None
    #: The likeliest entities of its names.
    entities: tuple[Link, ...] = ()

    def as_result(self, question: str) -> Result:
        steps = Steps(str(self.neutral) if self.neutral else None, self.entities)
        return Result(question, "no_answer", message=self.message, steps=steps)
