"""Questions that ask for all that is dated about one thing: "timeline of X", or just its name."""

import re
from collections.abc import Mapping

from tempqa.answer.explain.entities import find
from tempqa.answer.explain.history import history_of, timeline_of_history
from tempqa.common.copying import replace
from tempqa.common.text import content, fold
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.lexicon import exact_names
from tempqa.link.failures import NO_SUCH_NAME
from tempqa.reason import Reasoner
from tempqa.result.records import Answer, Result, Steps
from tempqa.settings import Settings

_ASKED = re.compile(
    r"(?i)\W*(?:please )?(?:(?:show|give|draw)(?: me)? |what(?: is|'s) )?(?:an? |the )?"
    r"(?:(?:time ?line|chronology)(?: of| for|:) +(.+?)|(.+?)(?:['’]s)? time ?line)[\s.?!]*"
)
_ASKING = re.compile(r"(?i)(?:who|whom|whose|when|where|what|which|how|why|did|was|is)\b")
_NAMESAKES, _MOST_FACTS = 8, 50
_LONGEST = 300  # characters
#: Under this, a name's best match is only offered.
_LEAST_FIT = 0.6


def subject_of(question: str, kb: KnowledgeBase) -> str | None:
    """That of "timeline of X", or a bare name that is written with its capitals."""
    if len(question) > _LONGEST:
        return None
    if found := _ASKED.fullmatch(question):
        return found[1] or found[2]
    words = (name := question.strip(" .?!")).split()
    has_capitals = words and words[0][0].isupper() and words[-1][0].isupper()
    return name if has_capitals and _is_a_name(name, [], kb) else None


def unless_a_bare_name(
    result: Result, entities: Mapping[str, str], kb: KnowledgeBase, settings: Settings
) -> Result:
    """In lower case it was read as a question first, which "president of france" is too."""
    name, answers = result.question.strip(" .?!"), result.answers
    tags = [span.tag for span in result.steps.spans]
    if (answers and answers[0].kind == "entity") or not _is_a_name(name, tags, kb):
        return result
    found = explore(result.question, name, entities, kb, settings)
    if not found.history:
        return result if answers or result.withheld else found
    return found if not answers or found.answers[0].value in _linked(result) else result


def _linked(result: Result) -> set[str]:
    return {link.iri for link in result.steps.entities}


def _is_a_name(name: str, tags: list[str], kb: KnowledgeBase) -> bool:
    if not content(fold(name)) or len(name) > _LONGEST or _ASKING.match(name):
        return False
    return tags == ["name"] or bool(kb.in_rounds(lambda: exact_names(name, kb.lexicon)))


def explore(
    question: str, name: str, entities: Mapping[str, str], kb: KnowledgeBase, settings: Settings
) -> Result:
    """A correction among `entities` says which thing of that name is meant."""
    reasoner, chosen = Reasoner(kb, settings), next(iter(entities.values()), None)
    found = find(name, kb, reasoner, 1 + _NAMESAKES)
    best = find(chosen, kb, reasoner, 1) if chosen else [x for x in found if x.score >= _LEAST_FIT]
    if not best:
        steps = Steps(stopped_at="entities", near_names=tuple(found))
        message = f'{NO_SUCH_NAME} "{chosen or name}".'
        return Result(question, "no_answer", message=message, steps=steps)
    others = tuple(one for one in found if one.iri != best[0].iri)
    link = replace(best[0], words=next(iter(entities), name), alternatives=others)
    history, steps = history_of(link, kb, reasoner, settings.today), Steps(entities=(link,))
    if not history.relations:
        message = f"The KB has no dated facts about {link.label}."
        steps = replace(steps, stopped_at="relations")
        return Result(question, "no_answer", message=message, steps=steps)
    facts = tuple(fact for relation in history.relations for fact in relation.facts)
    steps = replace(steps, timeline=timeline_of_history(history) if facts else None)
    answer = Answer("entity", link.iri, link.label, True, facts[:_MOST_FACTS])
    return Result(question, "answered", (answer,), confidence=None, steps=steps, history=history)
