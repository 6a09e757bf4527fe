"""What a worker process does: it holds the KBs open, and turns each job into JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from tempqa.api.asking import Pipeline
from tempqa.api.opening import open_source
from tempqa.api.setup import Setup
from tempqa.common.errors import InputError, KBError, LimitError
from tempqa.compare.alignment import aligned, rows_of
from tempqa.compare.identities import Identities
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.result.records import Result
from tempqa.settings import Settings, load_settings
from tempqa.understand.follow_ups.completion import completions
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

    def result_from(self, pipeline: Pipeline) -> Result:
        return (pipeline.execute if self.expression else pipeline.ask)(
            self.expression or self.question,
            as_of=self.as_of,
            entities=self.entities,
            relations=self.relations,
            explain=self.explain,
        )


@dataclass(frozen=True)
class Complete:
    """The words may follow up `last`."""

    words: str
    last: Ask


@dataclass(frozen=True)
class Suggest:
    kb: str


@dataclass(frozen=True)
class Find:
    kb: str
    name: str
    limit: int = 10


@dataclass(frozen=True)
class ListFacts:
    kb: str
    entity: str
    as_of: str | None = None


@dataclass(frozen=True)
class Check:
    kb: str
    expression: str


Job = Ask | Complete | Suggest | Find | ListFacts | Check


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
        match job:
            case Suggest(kb):
                return examples(self._kbs[kb], self._pipelines[kb])
            case Complete(words, last):
                return self._completed(words, last)
            case Find(kb, name, limit):
                return list(map(asdict, self._pipelines[kb].find(name, limit=limit)))
            case ListFacts(kb, entity, as_of):
                return self._pipelines[kb].history(entity, as_of=as_of).to_dict()
            case Check(kb, expression):
                return {"status": "ok", "lambda": self._pipelines[kb].check(expression)}
        if len(job.kbs) == 1:
            return job.result_from(self._pipelines[job.kbs[0]]).to_dict()
        pipelines = [self._pipelines[name] for name in job.kbs]
        rows = rows_of(job.question, pipelines, job.result_from)
        settings = load_settings(self._settings, job.as_of)
        return aligned([self._kbs[name] for name in job.kbs], rows, self._identities, settings)

    def _completed(self, words: str, last: Ask) -> dict[str, Any] | None:
        """The question that stands alone, with the links that it needs. None if the words do."""
        try:
            earlier = last.result_from(self._pipelines[last.kbs[0]])
        except (InputError, KBError):
            return None
        if not completions(words, earlier):
            return None
        result = self._pipelines[last.kbs[0]].follow_up(
            words, earlier, as_of=last.as_of, entities=last.entities, relations=last.relations
        )
        corrected = result.provenance.given if result.provenance else ()
        links = {"entities": result.steps.entities, "relations": result.steps.relations}
        return {"q": result.question} | {
            stage: [f"{one.words}={one.iri}" for one in own if one.words and stage in corrected]
            for stage, own in links.items()
        }
