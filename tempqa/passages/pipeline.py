"""The stages for documents, in order: read, retrieve, rank, validate, find the span."""

from tempqa.copying import replace
from tempqa.drawing.timeline import Bar, Role, Timeline
from tempqa.passages.anchors.anchored import by_its_anchor
from tempqa.passages.collection import Collection
from tempqa.passages.encoder import Encoder, load_encoder
from tempqa.passages.evidence import evidence_of, period_of
from tempqa.passages.question import Question, read_question
from tempqa.passages.ranking import Rated, rank
from tempqa.passages.spans import label_of
from tempqa.passages.timing import verdict
from tempqa.passages.validation import FLAWED, flaw_of, is_timely, on_topic
from tempqa.result import Answer, Result, Rival, Sought, Steps, answered_if_sure
from tempqa.settings import Settings
from tempqa.weights.passages import PassageWeights

_RIVALS_SHOWN = 10
_EXCERPT = 200  # characters


def answer_from(collection: Collection, text: str, settings: Settings) -> Result:
    question = read_question(text, collection.index.languages, settings.today)
    encoder = load_encoder(settings.encoder) if question.language == "english" else ""
    usable = None if isinstance(encoder, str) else encoder
    result = by_its_anchor(collection, question, lambda q: _answer(collection, q, settings, usable))
    lacking = [encoder] if encoder and isinstance(encoder, str) else []
    return replace(result, warnings=(*collection.warnings, *lacking, *result.warnings))


def _answer(
    collection: Collection, question: Question, settings: Settings, encoder: Encoder | None
) -> Result:
    text, when, weights = question.text, question.when, PassageWeights.load(settings.weights)
    model = weights.model(text * settings.cross_validate)
    steps = Steps(
        sought=Sought(question.language, question.kind, question.terms, when and str(when))
    )
    if not (candidates := collection.candidates(question)):
        return Result(text, "no_answer", message="No paragraph has its words.", steps=steps)
    ranked = rank(question, on_topic(question, candidates), model, encoder)
    steps = replace(steps, candidates=tuple(map(_rival, ranked[:_RIVALS_SHOWN])))
    if not (best := next((one for one in ranked if is_timely(question, one.candidate)), None)):
        message = f"The paragraphs that have its words are about other times than {when}."
        return Result(text, "no_answer", message=message, steps=steps)
    passage, period = best.candidate.passage, period_of(best.candidate, question)
    found = verdict(passage, when) if when else "holds"
    answer = Answer(
        "paragraph",
        passage.stored.source,
        label_of(question, best.candidate, model.spans),
        certain=found == "holds",
        evidence=(evidence_of(passage, period),),
        undated=found == "undated",
    )
    threshold = settings.threshold_or(weights.threshold)
    flaw = flaw_of(question, best.candidate)
    result = answered_if_sure(
        text, (answer,), best.chance * (FLAWED if flaw else 1), threshold, steps
    )
    result = (
        replace(result, message=f"{flaw} {result.message}") if flaw and result.withheld else result
    )
    return replace(result, steps=replace(steps, timeline=_timeline(question, answer, result)))


def _rival(ranked: Rated) -> Rival:
    (candidate, chance), passage = ranked, ranked.candidate.passage
    said = passage.whole_sentence(candidate.sentence)
    return Rival(
        kb_lambda="",
        gloss=passage.stored.source,
        score=round(chance, 3),
        outcome=said if len(said) <= _EXCERPT else said[: _EXCERPT - 1] + "…",
        features={n: round(float(v), 3) for n, v in candidate.features.items() if v},
    )


def _timeline(question: Question, answer: Answer, result: Result) -> Timeline | None:
    if not (when := question.when):
        return None
    fact, start, end = answer.evidence[0], str(when.span.start), str(when.span.end)
    role: Role = "withheld" if result.withheld else "chosen" if answer.certain else "possible"
    own = Bar(answer.value, role, fact.start, fact.end)
    return Timeline(str(question.as_of), (Bar(str(when), "anchor", start, end), own))
