"""For a set that has queries and no answers, the gold is what each query gives on the KB."""

from collections.abc import Callable, Collection, Iterator, Sequence

from tempqa.api.setup import Setup
from tempqa.common.copying import replace
from tempqa.common.errors import InputError, LimitError
from tempqa.evaluation.questions.formats import Example
from tempqa.kb.engines.foreign import run_foreign
from tempqa.kb.knowledge_base import KnowledgeBase


def answered_by_queries(
    examples: Sequence[Example], lacking: Collection[str], setup: Setup, warn: Callable[[str], None]
) -> Iterator[Example]:
    """One whose query fails is left out: it is not known to have no answer."""
    kb, settings, faults = setup.open_kb(), setup.settings(), {}
    if not isinstance(kb, KnowledgeBase):
        raise InputError("The data set's gold is SPARQL, and this KB is documents.")
    warn(f"Running {len(lacking):,} gold queries on {kb.name}, for their answers.")
    for example in examples:
        if example.id not in lacking:
            yield example
            continue
        view = kb.for_question("", settings.budget())
        try:
            _, rows = run_foreign(view, str(example.steps["sparql"]), settings.today)
        except (InputError, LimitError) as error:
            faults[example.id] = error
            continue
        values = (
            x for row in rows for name, x in row.items() if not name.lower().endswith("label")
        )
        known = dict.fromkeys(value.value for value in values if kb.schema.is_known(value))
        yield replace(example, answers=tuple(known))
    for id_, fault in list(faults.items())[:1]:
        warn(f"Left out {len(faults):,} whose gold query fails, such as the id {id_}: {fault}")
