"""Binds a KB-neutral λ to the rows and the columns of a table, by a beam over its choices."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from msgspec import Struct

from tempqa.link.binding.bindings import Features, combined
from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Parts
from tempqa.link.candidates import Candidate
from tempqa.link.cells import columns, naming, timing, whole
from tempqa.link.cells.anchors import with_anchors_bound
from tempqa.link.cells.choices import Choice, Chosen, Cues, Site
from tempqa.link.cells.index import index_of
from tempqa.link.cells.layout import TESTS, Layout
from tempqa.link.cells.variants import variants
from tempqa.link.cells.writing import DIRECTION, Writer
from tempqa.logic import Call, Node, Text, walk
from tempqa.result.records import Link
from tempqa.understand.parser import Parse

_BEAM, _MOST_WRITTEN = 20, 12
#: How far behind the best a partly bound reading may fall.
_MARGIN = 6.0
#: What its later choices may yet gain.
_SLACK = 5.0
_MOST_LINKED = 4  # cells of one name
_NO_ANCHOR = Candidate(Text(""), Text(""), {})

Step = tuple[Hashable, Callable[[Chosen], Iterable[Choice]]]


class _Draft(Struct, frozen=True):
    score: float
    chosen: Chosen
    features: tuple[Features, ...]


def bind_rows(context: Context, parse: Parse, parts: Parts, floor: float) -> list[Candidate]:
    """What falls below `floor` is given up."""
    choices = (x for x in walk(parse.expression) if isinstance(x, Call) and x.name == "any")
    if any(not isinstance(one, Text) for choice in choices for one in choice.args):
        return []  # cells are chosen by words, and these are identifiers already
    kb, cues, found = context.kb, Cues(parse.tree), list[tuple[_Draft, Site, Candidate]]()
    readings = [(variant, _NO_ANCHOR) for variant in variants(parse, cues)]
    for expression, anchor in with_anchors_bound(context, parse, floor) if kb.has_rdf else ():
        readings.append((Parse(expression, anchor.features, parse.sorts), anchor))
    for variant, anchor in readings:
        layout = Layout(variant.expression, variant.sorts)
        for sheet in kb.sheets if layout.rows else ():
            site = Site(context, index_of(sheet), layout, cues)
            features = {**variant.features, f"row sheet=unfolded {sheet.is_unfolded}": 1.0}
            found += [(draft, site, anchor) for draft in _search(site, features, floor)]
    found.sort(key=lambda one: -one[0].score)
    floor = max(floor, found[0][0].score - _MARGIN) if found else floor
    best = (one for one in found[:_MOST_WRITTEN] if one[0].score > floor)
    return [_candidate(parse.expression, *one) for one in best]


def _search(site: Site, features: Features, floor: float) -> list[_Draft]:
    score = site.context.score
    beam = [_Draft(score(features), {}, (features,))]
    for key, options in dict(_steps(site)).items():
        grown = [
            (draft.score + score(choice.features), draft, choice)
            for draft in beam
            for choice in options(draft.chosen)
        ]
        beam, top = [], floor - _SLACK + _MARGIN
        for own, draft, choice in sorted(grown, key=lambda one: -one[0])[:_BEAM]:
            if own <= top - _MARGIN:
                break
            chosen = {**draft.chosen, key: choice}
            effect = _effect(site, key, draft.chosen, chosen) if choice.cells else {}
            top = max(top, own := own + score(effect))
            beam.append(_Draft(own, chosen, (*draft.features, choice.features, effect)))
    return beam


def _steps(site: Site) -> Iterator[Step]:
    """Each may go by those before it."""
    layout = site.layout
    names = [name for row in layout.rows for name in row.names]
    yield from ((name, partial(naming.for_name, site, name)) for name in names)
    for atom in layout.dated:
        yield layout.date_key(atom), partial(timing.for_date, site, atom)
    for var in (var for row in layout.rows for var in row.variables):
        yield layout.key_of(var), partial(columns.for_variable, site, var)
    for atom in layout.measures:
        yield layout.measure_key(atom), partial(columns.for_measure, site, atom)
    if any(atom.name == "current" for atom in layout.atoms):
        yield timing.PRESENT, partial(timing.for_present, site)
    if timing.is_ordered(layout):
        yield timing.SERIES, partial(timing.for_series, site)
        yield timing.ANCHOR, partial(timing.for_anchor, site)
    for key in map(layout.clock_of, layout.facts):
        yield key, partial(timing.for_clock, site, key)
    for said in (*names, *map(layout.date_key, layout.dated)):
        yield ("left", said), partial(naming.for_leftovers, site, said)
    for phrase in (phrase for row in layout.rows for phrase in row.phrases):
        yield phrase, partial(naming.for_phrase, site, phrase)
    is_tested = any(atom.name in TESTS for atom in layout.atoms)
    if is_tested or not all(map(layout.timed, layout.keys)):
        yield DIRECTION, partial(columns.for_direction, site)
    yield "whole", partial(whole.for_the_whole, site)


def _effect(site: Site, key: Hashable, before: Chosen, after: Chosen) -> Features:
    """Of a choice of cells, on the rows that it is about."""
    features: dict[str, float] = {}
    for row in (row for row in site.layout.rows if key in site.keys_in(row)):
        had, has = site.size_of(row, before), site.size_of(row, after)
        effect = (
            "none" if had and not has else "same" if had == has else "more" if has > had else ""
        )
        if effect:
            features[f"row leaves={effect} {type(key).__name__}"] = 1.0
    return features


def _candidate(neutral: Node, draft: _Draft, site: Site, anchor: Candidate) -> Candidate:
    entities = {link.iri: link for link in anchor.entities}
    relations = {link.iri: link for link in anchor.relations}
    for choice in draft.chosen.values():
        for cells in choice.cells:
            field = cells.column.field
            relations.setdefault(field.relation, Link("", field.relation, field.name, 1.0))
            for thing in cells.things[:_MOST_LINKED]:
                quality = round((1 + cells.share) / 2, 2)
                entities.setdefault(thing, Link(choice.words, thing, field.texts[thing], quality))
        if column := choice.column:
            named, field = site.naming(choice.words, column), column.field
            fit = round(max(named.fit, named.share), 2)
            relations[field.relation] = Link(choice.words, field.relation, field.name, fit)
    ignored = dict.fromkeys(words for one in draft.chosen.values() for words in one.ignored)
    return Candidate(
        neutral,
        Writer(site, draft.chosen).written(),
        combined(*draft.features),
        tuple(entities.values()),
        tuple(relations.values()),
        (*filter(None, ignored), *anchor.ignored),
    )
