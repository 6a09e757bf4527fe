"""What is fed in with each question: its gold up to a stage, or another system's output."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tempqa.errors import InputError
from tempqa.evaluate.formats import Example, steps_of
from tempqa.evaluate.parts import parts_of
from tempqa.evaluate.records import check_ids, field, read_records, record_ids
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


def read_outputs(options: Iterable[str], ids: Iterable[str]) -> Outputs:
    """Each option is STAGE=FILE. A row has an id, and the value under the stage's name."""
    outputs, asked = {}, set(ids)
    for option in options:
        stage, _, file = option.partition("=")
        if stage not in GIVEN_STAGES or not file:
            raise InputError(f"--given takes STAGE=FILE, with one of: {', '.join(GIVEN_STAGES)}.")
        if stage in outputs:
            raise InputError(f"--given names the stage {stage} twice.")
        outputs[stage] = _values(Path(file), stage)
        if asked.isdisjoint(outputs[stage]):
            raise InputError(f'{file} has no row with a question\'s "id" and a "{stage}".')
    return outputs


def given_for(id_: str, outputs: Outputs) -> dict[str, Any]:
    return {stage: values[id_] for stage, values in outputs.items() if id_ in values}


def _values(path: Path, stage: str) -> dict[str, Any]:
    records = read_records(path)
    check_ids(path, ids := record_ids(records))
    values = {}
    for id_, (_, row, fault) in zip(ids, records, strict=True):
        if fault:
            raise InputError(f"{path}: {fault}")
        # An empty value stays: that the other system found nothing is its output too.
        found = (field(row, stage, "value"), steps_of(field(row, "steps") or row).get(stage))
        if (value := next((one for one in found if one is not None), None)) is not None:
            values[id_] = value
    return values
