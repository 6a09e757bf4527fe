"""What a name, a noun or a verb says of a row; and the cost of the words that say nothing."""

from collections.abc import Hashable, Iterator, Sequence

from tempqa.common.copying import replace
from tempqa.encoder.similarity import fit
from tempqa.link.binding.bindings import combined
from tempqa.link.binding.settled import links_for
from tempqa.link.cells.choices import Choice, Chosen, Site, columns_used
from tempqa.link.cells.columns import flags, head_of, spoken
from tempqa.link.cells.flattening import AMONG, EQUAL
from tempqa.link.cells.index import Column
from tempqa.link.cells.layout import Fact, Named, Phrase, named
from tempqa.link.cells.matching import Cells, described, having, matches
from tempqa.link.cells.spelling import keywords

_MOST_MATCHES = 8
#: One name may be spread over so many cells: "Lyon, France".
_MOST_CELLS = 3
#: From here on, words are taken to say the same as a header.
_GOOD_FIT = 0.5
_YEAR = 4  # figures
_SHORT = 3  # letters, or words
#: Below this, a word that has another initial is not tried as a cell.
_LEAST_FIT = 0.2


def in_cells(site: Site, text: str, words: Sequence[str] | None = None) -> list[Choice]:
    """The cells that the text, or those of its words, may name."""
    if links := links_for(text, site.context.settled.entities):
        found = ((one, link.iri) for one in site.columns for link in links)
        settled = (Cells(one, [one.code_of[iri]]) for one, iri in found if iri in one.code_of)
        return [Choice({}, text, cells=(cells,)) for cells in settled]
    words = keywords(text) if words is None else words
    key: Hashable = site.index, text, tuple(words)
    if key not in site.matched:
        found_cells = _matches(site, text, words)
        site.matched[key] = [_spread(site, text, words, one, found_cells) for one in found_cells]
        for cells in described(site.index, words[0]) if words and not found_cells else ():
            features = flags("row_described", f"row described={words[0]}")
            site.matched[key].append(Choice(features, text, cells=(cells,), left=(*words[1:],)))
    return site.matched[key]


def _matches(site: Site, text: str, words: Sequence[str]) -> list[Cells]:
    forms = {word: own for word, own in site.forms(text).items() if word in words}
    found = matches(site.index, forms, text, site.said) if forms else []
    return [cells for cells in found if cells.column in site.columns][:_MOST_MATCHES]


def _spread(
    site: Site, text: str, words: Sequence[str], first: Cells, rivals: list[Cells]
) -> Choice:
    """With the cells that have the rest of the words, in one of the same rows."""
    taken, mask = [first], first.mask
    left = [w for w in words if w not in first.said + site.naming(text, first.column).said]
    while left and len(taken) < _MOST_CELLS:
        columns = [cells.column for cells in taken]
        others = (one for one in _matches(site, text, left) if one.column not in columns)
        others = (x for x in others if x.is_exact and _stands_alone(x) and _stands_alone(first))
        if not (more := next((one for one in others if (one.mask & mask).any()), None)):
            break
        taken, mask = [*taken, more], mask & more.mask
        left = [word for word in left if word not in more.said]
    is_whole = first.share == 1
    is_whole_elsewhere = any(one.share == 1 and one.said == first.said for one in rivals)
    features = {
        "row_cell_unsaid": 1 - first.share,
        "row_cell_misspelt": sum(not cells.is_exact for cells in taken),
        "row cell=completed": first.is_completed,
        "row_cell_spread": len(taken) - 1,
        "row_cell_outdone": len(rivals[0].said) > len(first.said),
        "row_cell_whole_elsewhere": is_whole_elsewhere and not is_whole,
        "row_cell_one_of_many": len(first.codes) > 1,
        f"row cell kind={first.column.kind} {is_whole}": 1.0,
        f"row cell key={first.column.is_key}": 1.0,
    }
    return Choice(features, text, cells=tuple(taken), left=tuple(left))


def _stands_alone(cells: Cells) -> bool:
    """The "17" of "November 17" is no score, nor its "November" a date."""
    is_a_small_figure = all(word.isdecimal() and len(word) < _YEAR for word in cells.said)
    return not is_a_small_figure and (cells.column.kind != "day" or len(cells.said) > 1)


def for_name(site: Site, name: Named, chosen: Chosen) -> Iterator[Choice]:
    layout = site.layout
    role, fact = next(
        (role, fact)
        for fact in layout.facts.values()
        for role, node in fact.slots
        if named(role, node) == name
    )
    labels = _labels(site, role, fact)
    options = _for_any(site, name.texts) if name.texts[1:] else in_cells(site, name.texts[0])
    if name.is_a_number or name.is_literal:
        options = [one for one in options if not one.left]
    has_a_row = any(_is_a_whole_key(option) for option in options)
    for option in options:
        column, share = option.cells[0].column, option.cells[0].share
        if has_a_row and share < 1 and not (column.is_key or site.said_share(column)):
            continue  # "Father of Ada" is not Ada
        if (name.is_denied and len(option.cells) > 1) or not _may_do(site, option):
            continue
        use = "value" if name.is_a_number else "name"
        use += " of" if fact.phrase and role != "subject" else ""
        features = combined(option.features, spoken(site, use, column, labels))
        if fact.phrase and not fact.phrase.is_a_noun:
            verb = head_of(fact.phrase.text)
            features |= flags(*(f"row {role} {verb}={word}" for word in column.header[:2]))
        part = "whole" if share == 1 else "part"
        features[f"row {role} of {kind_of(fact)}={part} {column.is_key}"] = 1.0
        features[f"row cell after={site.cues.before(option.words)}"] = 1.0
        features |= flags(*(f"row {role} of {kind_of(fact)} in={w}" for w in column.header[:2]))
        features["row names=one column"] = any(
            cells.column is column for one in chosen.values() for cells in one.cells
        )
        yield replace(option, features=features, way="denied" if name.is_denied else "name")
    if not (name.is_denied or name.is_literal or name.texts[1:]):
        yield from _in_any_column(site, options, bool(labels))
        yield from _outside_the_cells(site, name, role, fact, options)


def _is_a_whole_key(option: Choice) -> bool:
    cells, *others = option.cells
    return cells.column.is_key and cells.share == 1 and not (others or option.left)


def _may_do(site: Site, option: Choice) -> bool:
    """Whether `for_leftovers` could let it pass. The others would only crowd the beam."""
    index, forms = site.index, site.forms(option.words)
    unknown = [
        word
        for word in option.left
        if word not in index.in_titles
        and all(
            form not in index.in_cells and form not in index.in_headers
            for form in forms.get(word, ())
        )
    ]
    return 2 * len(unknown) < len(forms) or all(cells.share == 1 for cells in option.cells)


def _in_any_column(site: Site, options: Sequence[Choice], is_labelled: bool) -> Iterator[Choice]:
    """A team may be at home or away."""
    plain = [one for one in options if len(one.cells) == 1 and not one.left]
    by_column = {one.cells[0].column: one for one in reversed(plain)}
    found = [one for column, one in by_column.items() if column.kind in ("text", "figured")][::-1]
    if len(found) < 2 or site.index.is_unfolded:
        return
    cells = tuple(one.cells[0] for one in found)
    own = flags("row name=anywhere", f"row name=anywhere {is_labelled}")
    yield Choice({**found[0].features, **own}, found[0].words, cells=cells, way="anywhere")


def kind_of(fact: Fact) -> str:
    return "none" if not fact.phrase else "noun" if fact.phrase.is_a_noun else "verb"


def _labels(site: Site, role: str, fact: Fact) -> list[str]:
    """The words that say what the name is, or what it does."""
    if fact.phrase:
        return [fact.phrase.text]
    uses = site.layout.uses(fact.fillers[0])
    nouns = [f.phrase.text for r, f in uses if r == "subject" and f.phrase and f.phrase.is_a_noun]
    return nouns if role in (AMONG, EQUAL, "subject") else []


def _for_any(site: Site, texts: Sequence[str]) -> list[Choice]:
    """Alternatives are values of one column."""
    found = []
    for column in site.columns:
        each = [[one for one in in_cells(site, t) if one.cells[0].column is column] for t in texts]
        best = [own[0] for own in each if own]
        if len({one.cells[0].codes for one in best}) == len(texts):
            codes = dict.fromkeys(code for one in best for code in one.cells[0].codes)
            cells = Cells(column, list(codes), share=min(one.cells[0].share for one in best))
            features = combined(*(one.features for one in best))
            left = tuple(word for one in best for word in one.left)
            found.append(Choice(features, " ".join(texts), cells=(cells,), left=left))
    return found


def _outside_the_cells(
    site: Site, name: Named, role: str, fact: Fact, options: Sequence[Choice]
) -> Iterator[Choice]:
    """In a header, in the caption, or nowhere."""
    (text,), index, layout = name.texts, site.index, site.layout
    words, row = keywords(text), layout.row_of[fact.handle]
    if not words or links_for(text, site.context.settled.entities):
        return
    if any(site.naming(text, column).said for column in site.columns):
        yield Choice(flags("row name=header"), text, left=words, way="header")
    for column in site.columns:
        if _may_lack(site, column) and site.naming(text, column).extent == "all":
            yield Choice(flags(f"row name=filled {column.has_zeros}"), text, column, way="filled")
    rows = [one for one in layout.rows if name in one.names]
    is_only_an_anchor = not any(map(layout.is_asked, rows)) and len(row.names) == 1
    if name.is_a_number or (is_only_an_anchor and not layout.is_limited(row)):
        return
    is_one_side = len(layout.rows) > 1 and len(row.names) == 1
    if site.cues.asks == "whether" and (is_one_side or any(not one.left for one in options)):
        return  # without it, any row would bear the claim out
    if index.in_titles.issuperset(words):
        elsewhere = sum(not index.is_only_in_titles(word) for word in words) / len(words)
        yield Choice({"row name=caption": 1.0, "row_caption_for_cell": elsewhere}, text)
        return
    if fact.phrase and fact.phrase.text in site.cues.tagged("next", "previous"):
        return  # there is no "after" without what it follows
    kind = kind_of(fact)
    namings = [site.naming(fact.phrase.text, column) for column in site.columns if fact.phrase]
    names_a_column = any(one.said for one in namings)
    if (role == "subject" and kind == "noun" and names_a_column) or not any(map(str.isalpha, text)):
        return  # the table lists who was that, and so denies it
    features = flags(
        "row_ignored",
        f"row ignored={role} {kind}",
        f"row ignored={role} {kind} column={bool(names_a_column)}",
        f"row ignored limited={layout.is_limited(row)} names={min(len(row.names), 2)}",
        f"row ignored asks={site.cues.asks}",
        f"row ignored after={site.cues.before(text)}",
        f"row ignored timing={index.timing}",
        *(f"row ignored={role} key={word}" for word in (index.key.header if index.key else ())),
    )
    features["row_ignored_in_cells"] = max(
        (1 - len(o.left) / len(words) for o in options), default=0
    )
    features[f"row ignored={role} fit"] = max((one.fit for one in namings), default=0.0)
    features["row_ignored_with_caption"] = len(index.titles) > 1
    yield Choice(features, text, ignored=(text,))


def _may_lack(site: Site, column: Column) -> bool:
    """Whether it says anything of a row that it has some of what the column is."""
    return column.filled < site.index.size or column.has_zeros


def for_leftovers(site: Site, key: Hashable, chosen: Chosen) -> Iterator[Choice]:
    """The words of a name or a date that its cells lack must be in a header, or harmless."""
    own = chosen[key]
    columns = columns_used(chosen)
    in_headers = {word for column in columns for word in site.naming(own.words, column).said}
    in_headers |= {word for word in own.left if word in _in_whole_cells(chosen)}
    left = [w for w in own.left if w not in in_headers and not site.index.is_only_in_titles(w)]
    if not left:
        if own.way != "header" or in_headers:
            yield Choice()
        return
    if own.way == "header" and not in_headers:
        return
    words = keywords(own.words)
    is_most_of_it = 2 * len(left) < len(words)
    is_whole = bool(own.cells) and all(cells.share == 1 for cells in own.cells)
    figures = [word for word in left if not word.isalpha()]
    is_a_year = (
        own.way == "date" and not site.index.is_dated and all(len(w) == _YEAR for w in figures)
    )
    if is_a_year and figures == left and site.index.in_cells.isdisjoint(left):
        yield Choice(flags("row_year_unchecked"), ignored=tuple(figures))
    elif own.way != "date" and not figures and (is_whole or is_most_of_it):
        features = {
            f"row left={own.way} {is_whole}": len(left) / len(words),
            "row_left_in_cells": not site.index.in_cells.isdisjoint(left),
            "row_left_of_a_name": 1.0,
        }
        yield Choice(features, ignored=_as_written(own.words, left))


def _in_whole_cells(chosen: Chosen) -> set[str]:
    """The words that every cell of a choice has."""
    found = set[str]()
    for cells in (cells for one in chosen.values() for cells in one.cells):
        found.update(cells.said)
        if cells.is_completed:
            found |= set.intersection(*({*cells.column.words_of(code)} for code in cells.codes))
    return found


def _as_written(text: str, words: Sequence[str]) -> tuple[str, ...]:
    return (" ".join(one for one in text.split() if not {*keywords(one)}.isdisjoint(words)),)


def for_phrase(site: Site, phrase: Phrase, chosen: Chosen) -> Iterator[Choice]:
    """It names a column that is used, or a cell, or else restates what all the rows are."""
    text, kind = phrase.text, "noun" if phrase.is_a_noun else "verb"
    used = columns_used(chosen)
    met = {word for column in used for word in site.naming(text, column).said}
    met |= _in_whole_cells(chosen)
    left = tuple(word for word in keywords(text) if word not in met)
    if left and text in site.cues.tagged("next", "previous"):  # only a column records that
        yield from (Choice() for one in used[:1] if site.naming(text, one).fit > _GOOD_FIT)
        return
    use = site.layout.use_of_phrase(phrase)
    named_cells = in_cells(site, text, left) if left else []
    options = [
        *(_as_cells(site, phrase, option, used) for option in named_cells),
        *(() if phrase.is_a_noun else _as_denied_cells(site, phrase, named_cells, used)),
        *_by_a_column(site, phrase, chosen, left),
    ]
    for option in options:
        own = flags(f"row {kind} {use} as={option.way}")
        yield replace(option, features={**option.features, **own})
    is_claimed = phrase.is_a_noun and site.cues.asks == "whether"
    if not (is_claimed and left and site.index.in_cells.issuperset(left)):  # "is Ada a Green"
        rest = _unsaid(site, phrase, left, used)
        passed_over = flags(*(f"row {kind} {use} passes={one.way}" for one in options if left))
        is_a_cell = any(
            one.cells[0].share == 1 and len(one.cells[0].said) > 1 for one in named_cells
        )
        yield replace(
            rest, features={**rest.features, **passed_over, "row_cell_passed_over": is_a_cell}
        )


def _as_cells(site: Site, phrase: Phrase, option: Choice, used: Sequence[Column]) -> Choice:
    first, kind = option.cells[0], "noun" if phrase.is_a_noun else "verb"
    own = flags(
        f"row {kind}=cell",
        f"row {kind}=cell {first.column.kind} {first.share == 1}",
        f"row {kind}=cell read={first.column in used}",
        f"row {kind}=cell head={head_of(phrase.text) in first.said}",
        *(f"row cell says={word}" for word in first.said[:1]),
    )
    own |= flags(*(f"row {kind}=cell has {word}" for word in _small_words(first)))
    own[f"row {kind}=cell header said"] = site.said_share(first.column)
    rest = _unsaid(site, phrase, option.left, [*used, first.column])
    features = combined(option.features, own, rest.features)
    way = "whole" if first.share == 1 else "part"
    return Choice(features, phrase.text, cells=option.cells, way=way, ignored=rest.ignored)


def _as_denied_cells(
    site: Site, phrase: Phrase, options: Sequence[Choice], used: Sequence[Column]
) -> Iterator[Choice]:
    """They qualified wherever a cell does not say "did not qualify"."""
    for option in options:
        first, *others = option.cells
        if not (others or first.codes[1:]) and (words := _small_words(first)):
            own = flags("row_verb_denied", *(f"row verb=denied has {word}" for word in words))
            own["row verb=denied header said"] = site.said_share(first.column)
            rest = _unsaid(site, phrase, option.left, used)
            yield replace(option, features=combined(own, rest.features), left=(), way="denied")


def _small_words(cells: Cells) -> list[str]:
    """The short words of a short cell that the question has not said."""
    words = cells.column.words_of(cells.codes[0])
    small = [word for word in words if len(word) <= _SHORT and word.isalpha()]
    return [word for word in small if word not in cells.said] if len(words) <= _SHORT else []


def _by_a_column(
    site: Site, phrase: Phrase, chosen: Chosen, left: Sequence[str]
) -> Iterator[Choice]:
    """The rows that have something in it, or one of its outcomes."""
    text, kind, used = phrase.text, "noun" if phrase.is_a_noun else "verb", columns_used(chosen)
    tested = [one.cells[0].column for one in chosen.values() if one.cells]
    is_a_question_word = text == site.cues.asking and site.cues.asks != "noun"
    for column in site.columns:
        said = site.naming(text, column).said
        if column not in used and said and _may_lack(site, column):
            rest = _unsaid(site, phrase, [word for word in left if word not in said], [column])
            own = flags(f"row {kind}=filled", f"row {kind}=filled {column.has_zeros}")
            yield Choice(
                combined(own, rest.features), text, column, way="filled", ignored=rest.ignored
            )
        if (left or said) and column not in tested and not is_a_question_word:
            yield from _as_an_outcome(site, phrase, column, left)


def _as_an_outcome(
    site: Site, phrase: Phrase, column: Column, left: Sequence[str]
) -> Iterator[Choice]:
    """ "Won" for a "W", and "victories" for a "Won"."""
    head = left[-1] if left else head_of(phrase.text)
    for word in (word for word in column.outcomes if word not in left):
        is_alike, same = word[0] == head[0], fit(phrase.text, (word,)).same
        is_an_initial = is_alike and sum(len(one) == 1 for one in column.outcomes) > 1
        if not (
            is_an_initial if len(word) == 1 else same >= _LEAST_FIT / (1 + (3 if is_alike else 0))
        ):
            continue
        own = {
            "row_outcome": 1.0,
            f"row outcome {head}={word}": 1.0,
            f"row outcome alike={is_alike} {len(word) == 1}": 1.0,
            "row outcome=fit": same,
            **flags(*(f"row outcome {is_alike} header={one}" for one in column.header[:1])),
        }
        rest = _unsaid(site, phrase, left[:-1], [column])
        cells = (having(column, word, (head,)),)
        features = combined(own, rest.features)
        yield Choice(features, phrase.text, cells=cells, way="outcome", ignored=rest.ignored)


def _unsaid(site: Site, phrase: Phrase, left: Sequence[str], used: Sequence[Column]) -> Choice:
    if not left:
        return Choice()
    text, index, kind = phrase.text, site.index, "noun" if phrase.is_a_noun else "verb"
    words = keywords(text)
    nearest = max((site.naming(text, column).fit for column in used), default=0.0)
    subject = fit(text, (*index.titles, *filter(None, [index.key and index.key.title]))).same
    features = {f"row unsaid={kind} fit": nearest, f"row unsaid={kind} subject": subject}
    restricting = []
    for word in left:
        is_a_header = any(word in site.naming(text, column).said for column in site.columns)
        place = "header" if is_a_header else "cells" if word in index.in_cells else "nowhere"
        place = "caption" if word in index.in_titles and place == "nowhere" else place
        part = "whole" if len(words) == 1 else "head" if word == words[-1] else "modifier"
        own = flags(f"row unsaid={kind} {part} {place}", f"row unsaid={word}", f"row_unsaid_{kind}")
        features = combined(features, own)
        if phrase.is_a_noun and part == "modifier" and place != "caption":
            restricting.append(word)
    features[f"row unsaid={kind} use={site.layout.use_of_phrase(phrase)}"] = len(left) / len(words)
    if len(left) == len(words) and nearest < _GOOD_FIT:
        features[f"row unsaid={kind} asks={site.cues.asks} {index.timing}"] = 1.0
    is_ignored = restricting and nearest < _GOOD_FIT
    return Choice(features, text, ignored=_as_written(text, restricting) if is_ignored else ())
