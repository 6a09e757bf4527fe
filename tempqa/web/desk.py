"""What a worker process does: it holds the KBs open, and turns each job into JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tempqa.api import Pipeline
from tempqa.compare.alignment import aligned
from tempqa.compare.identities import Identities
from tempqa.errors import InputError, KBError, LimitError
from tempqa.evaluate.batch import Setup
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.settings import Settings, load_settings
from tempqa.sources.opening import open_source
from tempqa.understand.loading import load_models
from tempqa.web.examples import examples
from tempqa.web.limits import RESULT_BYTES, Refusal


@dataclass(frozen=True)
class Ask:
    """With several KBs, it is a comparison."""

    kbs: tuple[str, ...]
    question: str
    #: A λ that stands in for the question.
    expression: str = ""
    as_of: str | None = None
    entities: Mapping[str, str] = field(default_factory=dict)
    relations: Mapping[str, str] = field(default_factory=dict)
    explain: bool = False


@dataclass(frozen=True)
class Suggest:
    kb: str


Job = Ask | Suggest


class Desk:
    def __init__(
        self,
        sources: Mapping[str, str],
        setup: Setup,
        settings: Settings,
        id_map: Mapping[str, set[str]],
    ) -> None:
        self._settings, self._identities = settings, Identities(id_map)
        self._kbs = {
            name: open_source(source, setup.schema, setup.table) for name, source in sources.items()
        }
        for name, kb in self._kbs.items():
            kb.rename(name)  # a path is the operator's own business
        if docs := setup.documents:
            docs.rename("documents")
        self._pipelines = {
            name: Pipeline(
                kb, pipeline=self._settings, docs=docs if isinstance(kb, KnowledgeBase) else None
            )
            for name, kb in self._kbs.items()
        }
        load_models()  # the server counts all of a job's time and memory against its limits

    def __call__(self, job: Job) -> str:
        """Raises Refusal."""
        try:
            text = json.dumps(self._done(job))
        except InputError as error:
            raise Refusal(400, str(error)) from None
        except LimitError as error:
            raise Refusal(422, str(error)) from None
        except KBError as error:
            raise Refusal(502, str(error)) from None
        except Exception as error:  # a bug that one request meets must not cost the worker
            raise Refusal(500, f"A bug in tempqa: {error!r}") from None
        if len(text) > RESULT_BYTES:
            limit = f"the limit of {RESULT_BYTES // 10**6} MB"
            raise Refusal(422, f"The result is larger than {limit}. Ask a narrower question.")
        return text

    def _done(self, job: Job) -> Any:
        if isinstance(job, Suggest):
            return examples(self._kbs[job.kb], self._pipelines[job.kb])
        if len(job.kbs) == 1:
            return self._result(job.kbs[0], job)
        rows = []
        for name in job.kbs:
            try:
                rows.append(self._result(name, job))
            except InputError as error:
                raise InputError(f"On {name}: {error}") from None
        settings = load_settings(self._settings, job.as_of)
        return aligned([self._kbs[name] for name in job.kbs], rows, self._identities, settings)

    def _result(self, kb: str, job: Ask) -> dict[str, Any]:
        pipeline = self._pipelines[kb]
        return (pipeline.execute if job.expression else pipeline.ask)(
            job.expression or job.question,
            as_of=job.as_of,
            entities=job.entities,
            relations=job.relations,
            explain=job.explain,
        ).to_dict()
