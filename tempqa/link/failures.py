"""What to tell the user when a question cannot be linked."""

from dataclasses import dataclass

from tempqa.logic import Node
from tempqa.result.records import Link, Result, Step, Steps

NO_SUCH_NAME = "Nothing in the KB matches"


@dataclass
class Unlinked(Exception):
    """A reading has a part that the KB knows nothing of."""

    message: str
    neutral: Node | None
    #: The likeliest entities of its names.
    entities: tuple[Link, ...] = ()
    step: Step = "relations"
    #: The name or the fact's words at which it stuck.
    words: str = ""
    near_names: tuple[Link, ...] = ()

    def as_result(self, question: str) -> Result:
        steps = Steps(
            str(self.neutral) if self.neutral else None,
            self.entities,
            stopped_at=self.step,
            near_names=self.near_names,
            stuck_on=self.words or None,
        )
        return Result(question, "no_answer", message=self.message, steps=steps)
