"""A question's candidates among the rows of a KB's tables."""

from collections.abc import Iterator
from contextlib import suppress

from tempqa.copying import replace
from tempqa.errors import InputError
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Candidate, Corrections, Linker, Unlinked
from tempqa.link.rows.context import Context
from tempqa.link.rows.leftovers import Leftovers
from tempqa.link.rows.linker import link_rows
from tempqa.link.rows.mentions import Mentions
from tempqa.link.rows.view import view_of
from tempqa.link.rows.wording import Wording
from tempqa.link.weights import GOOD_ENOUGH
from tempqa.reason import Reasoner
from tempqa.search import stand_ins
from tempqa.temporal import Day, Span
from tempqa.understand import Reading, understand
from tempqa.weights.tables import TableModel

_READINGS = 4
_COLUMNS_SHOWN = 12


def row_candidates(
    question: str,
    kb: KnowledgeBase,
    linker: Linker,
    reasoner: Reasoner,
    model: TableModel,
    corrections: Corrections,
    as_of: Day,
) -> list[Candidate]:
    """Best first. `linker` and `reasoner` serve an anchor that the rows do not date."""
    phrase = stand_ins.anchor_phrase(question)
    anchors = _anchors(phrase[1], kb, linker, reasoner, as_of) if phrase else iter(())
    if not (phrase and (anchor := next(anchors, None))):
        found = link_rows(question, kb, as_of, model, corrections)
    else:
        relation, linked, span = anchor
        dated = stand_ins.dated_question(question, phrase, relation, span)
        found = [
            replace(
                one,
                neutral=(whole := stand_ins.with_anchor(one.expression, linked.expression, span)),
                expression=whole,
                entities=one.entities + linked.entities,
                relations=one.relations + linked.relations,
            )
            for one in link_rows(dated, kb, as_of, model, corrections)
        ]
    return [one for one in found if not corrections.unheeded_by(one)]


def no_such_rows(question: str, kb: KnowledgeBase, as_of: Day) -> str:
    """Why a question has no sketch."""
    wording, view = Wording(question, as_of), view_of(kb.sheets[0])
    context = Context(wording, view, Mentions(wording, view))
    unmatched = wording.content & ~wording.asking & ~(context.in_cells | context.in_headers)
    said = wording.said(Leftovers(context).at_fault(unmatched))
    columns = ", ".join(column.name for column in view.sheet.table.columns[:_COLUMNS_SHOWN])
    lacking = f'nothing for "{said}"' if said else "nothing of the kind that is asked for"
    return f"The table has {lacking}. Its columns: {columns}."


def _anchors(
    phrase: str, kb: KnowledgeBase, linker: Linker, reasoner: Reasoner, as_of: Day
) -> Iterator[tuple[str, Candidate, Span]]:
    readings = []
    with suppress(InputError):
        readings = understand(stand_ins.CARRIER + phrase, kb.lexicon.whole_names)[:_READINGS]
    for reading in readings:
        if (anchor := stand_ins.lone_anchor(reading.expression)) is None:
            continue
        with suppress(Unlinked, InputError):
            best = linker.link([Reading(anchor.query, reading.cost)])[0]
            # Before and after a row come its neighbours, which the rows know best.
            is_dated_apart = any(link.iri in kb.date_relations for link in best.relations)
            is_a_row = not is_dated_apart and any(_is_a_cell(e.iri, kb) for e in best.entities)
            if best.score < GOOD_ENOUGH or (is_a_row and anchor.relation != "overlap"):
                continue
            for span in reasoner.run(best.expression).spans(as_of)[:1]:
                yield anchor.relation, best, span


def _is_a_cell(iri: str, kb: KnowledgeBase) -> bool:
    return any(iri in field.texts for sheet in kb.sheets for field in sheet.fields)
