"""What is fed in with each question: its gold up to a stage, or another system's output."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from tempqa.common.errors import InputError
from tempqa.evaluation.questions.formats import Example, steps_of
from tempqa.evaluation.questions.records import Record, check_ids, field, read_records, record_ids
from tempqa.evaluation.scores.parts import parts_of
from tempqa.settings import GIVEN_STAGES

#: For each stage, the value for each question's id.
Outputs = Mapping[str, Mapping[str, Any]]


def gold_up_to(example: Example, stage: str) -> dict[str, Any]:
    """Entities and relations come from the gold query, where they are not listed."""
    steps, wanted = dict(example.steps), GIVEN_STAGES[: GIVEN_STAGES.index(stage) + 1]
    if "entities" in wanted and stage != "sparql" and not steps.keys() >= {"entities", "relations"}:
        entities, relations, _ = parts_of(steps)
        steps = {"entities": sorted(entities or ()), "relations": sorted(relations or ()), **steps}
    return {name: steps[name] for name in wanted if steps.get(name)}


def stages_with_gold(examples: Iterable[Example]) -> list[str]:
    known = {name for example in examples for name in example.steps}
    if known & {"kb-lambda", "sparql"}:
        known |= {"entities", "relations"}
    return [stage for stage in GIVEN_STAGES if stage in known]


def read_outputs(
    options: Iterable[str], ids: Iterable[str], warn: Callable[[str], None]
) -> Outputs:
    """Each option is STAGE=FILE. A row has an id, and the value under the stage's name."""
    outputs, asked = {}, set(ids)
    for option in options:
        stage, _, file = option.partition("=")
        if stage not in GIVEN_STAGES or not file:
            raise InputError(f"--given takes STAGE=FILE, with one of: {', '.join(GIVEN_STAGES)}.")
        if stage in outputs:
            raise InputError(f"--given names the stage {stage} twice.")
        if not (values := _values(Path(file), stage)):
            raise InputError(f'{file} has no row such as {{"id": 7, "{stage}": ...}}.')
        if not (count := len(asked & values.keys())):
            raise InputError(
                f"{file} has none of the questions' ids. Its first is {min(values)!r}."
            )
        if count < len(asked):
            warn(
                f"{file} has {stage} for {count} of {len(asked)} questions. The rest get tempqa's."
            )
        outputs[stage] = values
    return outputs


def given_for(id_: str, outputs: Outputs) -> dict[str, Any]:
    return {stage: values[id_] for stage, values in outputs.items() if id_ in values}


def _values(path: Path, stage: str) -> dict[str, Any]:
    """That the other system found nothing, or wrote a broken line, is its output too."""
    records = [_salvaged(path, record, stage) for record in read_records(path)]
    check_ids(path, ids := record_ids(records))
    names = {stage, stage.replace("-", "_"), "value"}
    nothing = [] if stage in ("entities", "relations") else ""
    values = {}
    for id_, (_, row, _) in zip(ids, records, strict=True):
        steps = field(row, "steps") or row
        if isinstance(steps, dict) and (
            stage in steps_of(steps) or names & set(map(str.lower, steps))
        ):
            values[id_] = steps_of(steps).get(stage) or field(steps, *names) or nothing
    return values


def _salvaged(path: Path, record: Record, stage: str) -> Record:
    """A broken line becomes a malformed value, so that it costs only its own question."""
    if not record.fault:
        return record
    if not (found := re.search(r'"id"\s*:\s*"?([^",}]+)', record.value)):
        raise InputError(f"{path}: {record.fault}")
    return Record(record.number, {"id": found[1].strip(), stage: InputError(record.fault)})
