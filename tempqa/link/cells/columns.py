"""The column that a variable, or a measure of a row, is read from."""

from collections.abc import Iterator, Sequence

from tempqa.common.text import STOPWORDS, fold
from tempqa.kb.table.words import pieces
from tempqa.link.binding.bindings import combined
from tempqa.link.cells.choices import Choice, Chosen, Naming, Site
from tempqa.link.cells.index import Column
from tempqa.link.cells.layout import TIMES
from tempqa.link.cells.spelling import keywords
from tempqa.logic import Call, Var
from tempqa.understand.spans import values
from tempqa.understand.spans.patterns import CLASSES
from tempqa.understand.spans.tree import ORDERS

_HEADER_WORDS = 3
_LAST_PLACE = 3
_LEAST_FIT, _SAME = 0.05, 0.9
#: The value of each of very many features.
_FAINT = 0.3
_UNNAMED = Naming((), "none", 0.0, 0.0)


def flags(*names: str) -> dict[str, float]:
    return dict.fromkeys(names, 1.0)


def head_of(text: str) -> str:
    return "".join(keywords(text)[-1:])


def spoken(site: Site, use: str, column: Column, texts: Sequence[str]) -> dict[str, float]:
    """The features of a column as that which one of the texts speaks of."""
    if (key := (use, column, *texts)) not in site.spoken:
        site.spoken[key] = _spoken(site, use, column, texts)
    return site.spoken[key]


def _spoken(site: Site, use: str, column: Column, texts: Sequence[str]) -> dict[str, float]:
    def best_for(one: Column) -> Naming:
        namings = (site.naming(text, one) for text in texts)
        return max(namings, key=lambda n: (len(n.said), n.share, n.fit), default=_UNNAMED)

    best = best_for(column)
    others = {one: best_for(one) for one in site.columns if one is not column}
    features = {
        f"row {use} named={'figure' if column.is_figure else best.extent}": 1.0,
        "row header=initial": not best.said
        and any((head_of(t)[:1],) == column.header for t in texts),
        f"row {use} fit={bool(best.said)}": best.fit,
        f"row {use} header=said": site.said_share(column),
        f"row {use} head=unsaid": bool(best.said) and column.head not in site.said,
        "row header=named": best.share,
        f"row {use} near={bool(best.said)}": max(
            (site.nearness(t, column) for t in texts), default=0
        ),
        f"row {use} tied={site.index.is_unfolded}": bool(best.said)
        and any(
            (o.said, site.said_share(one)) == (best.said, site.said_share(column))
            for one, o in others.items()
        ),
        f"row {use} outdone={bool(best.said)}": any(
            len(o.said) > len(best.said) for o in others.values()
        ),
    }
    rivals = [one for one, o in others.items() if len(o.said) > len(best.said)]
    if rivals and not any(one.head in site.said for one in rivals):  # "Game site", for a game
        features[f"row {use} outdone=by a modifier"] = 1.0
    if best.said:
        features["row header=verbatim"] = _is_verbatim(column, texts)
        features["row_header_outspelled"] = not _is_verbatim(column, texts) and any(
            one.header == column.header and _is_verbatim(one, texts) for one in others
        )
        unsaid = [word for word in column.header if word not in site.said][:_HEADER_WORDS]
        left = [word for word in keywords(texts[0]) if word not in best.said]
        features |= flags(*(f"row {word}={own}" for word in left for own in unsaid))
    else:
        small = STOPWORDS.intersection(pieces(column.title)[-1:])  # "Moving to"
        features["row header=particle"] = any(small.intersection(pieces(t)) for t in texts)
        for text in texts:
            features |= flags(*(f"row {head_of(text)}={w}" for w in column.header[:_HEADER_WORDS]))
    return features


def _is_verbatim(column: Column, texts: Sequence[str]) -> bool:
    """ "Presidents" is the header "President", and not "Presidency", though all have one stem."""
    said = ({form for w in fold(text) for form in (w, w.removesuffix("s"))} for text in texts)
    return any(own.issuperset(fold(column.title)) for own in said)


def for_variable(site: Site, var: Var, chosen: Chosen) -> Iterator[Choice]:
    layout = site.layout
    use, uses = layout.use_of(var), [(r, f.phrase) for r, f in layout.uses(var) if f.phrase]
    nouns = [own.text for role, own in uses if own.is_a_noun and role == "subject"]
    verbs = [(role, own.text) for role, own in uses if not own.is_a_noun]
    sort = layout.sorts.get(var, "thing")
    if use in ("counted", "link"):
        yield Choice(_as_a_row(site, use, nouns))
    query = layout.heads.get(var)
    is_in_one_row = sum(var in row.variables for row in layout.rows) == 1
    if use == "link" and is_in_one_row and query and query.order and layout.timed(query.order.key):
        return  # "the first game" is a row
    for column in site.columns:
        if (use == "number" or sort == "amount") and not column.has_numbers:
            continue
        if use == "number" and _is_anothers(site, column, nouns):
            continue
        if use in ("counted", "link") and len(column.things) == site.index.size:
            continue  # it is as good as the row
        if any(site.forbids(text, column) for text in nouns or (text for _, text in verbs)):
            continue
        # "July 2019" may be a row and a column.
        dates = [text for text in site.cues.tagged("date") if _has_all_of(site, text, column)]
        texts = [*nouns, *dates] if column.kind == "number" else nouns
        features = combined(
            spoken(site, use, column, texts) if texts else {},
            _by_its_verbs(site, column, verbs, is_alone=not nouns),
            _by_its_cells(site, column, use, sort, nouns),
            _beside_the_names(site, var, column, chosen),
        )
        if use == "answer" and not nouns:
            asking = " ".join((site.cues.asking, *(text for _, text in verbs[:1])))
            features["row answer=near"] = site.nearness(asking, column)
        if use == "answer" and any(
            _has_all_of(site, text, column) for text in layout.other_nouns(var)
        ):
            features[f"row answer=another's {sort} {bool(nouns)}"] = 1.0
        if use == "counted":
            features |= flags(*(f"row distinct filler={word}" for word in site.cues.filler))
        yield Choice(features, next(iter(nouns or (text for _, text in verbs)), ""), column)


def _has_all_of(site: Site, text: str, column: Column) -> bool:
    return site.naming(text, column).share == 1


def _is_anothers(site: Site, column: Column, texts: Sequence[str]) -> bool:
    """Whether the words are the whole header of another column, and no part of this one's."""
    if column.is_figure or any(site.naming(text, column).said for text in texts):
        return False
    namings = (site.naming(text, other) for text in texts for other in site.columns)
    return any(one.extent == "all" and one.share == 1 and one.fit > _SAME for one in namings)


def _as_a_row(site: Site, use: str, nouns: Sequence[str]) -> dict[str, float]:
    named = [one for one in site.columns for text in nouns if site.naming(text, one).said]
    return flags(
        f"row {use}=row",
        *(f"row {use}=row for {column.kind}" for column in named[:1]),
        *(f"row {use}=row noun={head_of(text)}" for text in nouns),
    )


def _by_its_verbs(
    site: Site, column: Column, verbs: Sequence[tuple[str, str]], *, is_alone: bool
) -> dict[str, float]:
    if not verbs:
        return {}
    role, text = verbs[0]
    features = spoken(site, f"{role} alone={is_alone}", column, [text])
    lexical = (f"row {role} {head_of(text)}={word}" for word in column.header[:_HEADER_WORDS])
    return features | flags(*lexical)


def _by_its_cells(
    site: Site, column: Column, use: str, sort: str, nouns: Sequence[str]
) -> dict[str, float]:
    """What the column is like, which matters most where no header is named."""
    is_named = any(site.naming(text, column).said for text in nouns)
    features = flags(f"row {use} kind={column.kind}", f"row {use} {sort} kind={column.kind}")
    features[f"row {use}=constant"] = len(column.things) == 1 < column.filled
    features[f"row {use}=blank"] = 1 - column.filled / site.index.size
    if use == "counted":
        features[f"row counted variety={column.variety}"] = 1.0
    if is_named:
        earlier = site.columns[: site.columns.index(column)]
        is_second = any(site.naming(text, one).said for text in nouns for one in earlier)
        is_part = not any(site.naming(text, column).share == 1 for text in nouns)
        return features | {"row named=again": is_second, f"row {use} part={column.kind}": is_part}
    first_text = next((one for one in site.columns if one.kind == "text"), None)
    asks = pieces(site.cues.asking)[:1] if not nouns else tuple(map(head_of, nouns[:1]))
    in_cells = any(len(column.postings.get(head_of(text), ())) > 1 for text in nouns)
    headings = (one for one in site.columns if one.is_heading)
    in_a_heading = any(w in h.postings for h in headings for text in nouns for w in keywords(text))
    return features | flags(
        f"row {use} unnamed key={column.is_key}",
        f"row {use} unnamed first={column is first_text}",
        f"row {use} unnamed place={min(column.place, _LAST_PLACE)}",
        f"row {use} unnamed {column.kind} variety={column.variety}",
        f"row {use} unnamed in cells={in_cells}",
        f"row {use} unnamed {column.kind} heading={in_a_heading}",
        f"row {use} unnamed shape={column.shape}",
        f"row {use} unnamed {sort} key={column.is_key}",
        *(f"row {use} unnamed header={own}" for own in column.header[:_HEADER_WORDS]),
        *(f"row asks={word} shape={column.shape}" for word in asks),
        *(f"row asks={word} kind={column.kind}" for word in asks),
        *(f"row asks={word} key" for word in asks if column.is_key),
        *(f"row {word}={own}" for word in asks for own in column.header[:_HEADER_WORDS]),
    )


def _beside_the_names(site: Site, var: Var, column: Column, chosen: Chosen) -> dict[str, float]:
    """What comes after Ada is in Ada's column; what is asked about Ada is not."""
    layout, features = site.layout, {}
    domain = layout.domain_of(var)
    for row in layout.rows:
        for name in row.names:
            is_there = any(cells.column is column for cells in chosen[name].cells)
            if name == domain or name.is_denied:
                features[f"row among {min(len(name.texts), 2)}={is_there}"] = 1.0
            elif is_there:
                features[f"row {layout.use_of(var)} has name own={var in row.variables}"] = 1.0
    return features


def for_measure(site: Site, atom: Call, chosen: Chosen) -> Iterator[Choice]:
    """A date, a length, an age or a count that the table may have written out."""
    layout, cues = site.layout, site.cues
    name, is_asked = atom.name.lstrip("#"), layout.is_answer(atom.args[0])
    own = site.phrases_near(layout.handles_behind(atom.args[0]))
    said = [cues.asking] if is_asked else cues.tagged(*ORDERS, "age")
    kept = f"row {name}=computed"
    features = flags(f"{kept} {site.index.timing}", *(f"{kept} {head_of(t)}" for t in said))
    if atom.name == "tally":
        features["row_tally_of_one"] = _is_always_one(site, atom, chosen)
    yield Choice(features)
    is_a_time = atom.name in TIMES
    for column in site.columns:
        is_named = any(site.naming(text, column).said for text in said)
        has_figures = column.field.kind == "date" or "0" in column.shape
        if not (column.has_numbers or ((is_asked or is_a_time) and (has_figures or is_named))):
            continue
        texts = [*said, *own]
        may_fit = any(site.naming(text, column).fit > _LEAST_FIT for text in texts)
        is_spoken_of = may_fit or any(site.naming(text, column).said for text in texts)
        if atom.name in ("duration", "old") and not (is_spoken_of or ":" in column.shape):
            continue
        if atom.name in ("duration", "old") and column.field.kind == "date":
            continue
        if atom.name in ("year", "date_part") and not (
            is_named or column.field.column.role == "range"
        ):
            continue
        if any(site.forbids(text, column) for text in texts):
            continue
        if atom.name == "tally" and _is_anothers(site, column, _counted(site, atom)):
            continue
        use = "time" if is_a_time else name
        features = combined(
            spoken(site, use, column, said),
            spoken(site, f"{use} of", column, own),
            flags(f"row {name} kind={column.kind}", f"row {use} role={column.field.column.role}"),
        )
        if (
            atom.name == "tally"
            and not (is_named or column.is_figure)
            and not any(site.naming(t, column).said for t in own)
        ):
            features["row_tally_passed_over"] = not _is_always_one(site, atom, chosen)
        features[f"row {use} unit={bool(values.unit_of(column.title))}"] = 1.0
        features[f"row {use} shape={column.shape}"] = 1.0
        if is_a_time:
            time = layout.definitions.get(atom.args[1])
            edge = time.name if time else ""
            features[f"row {edge} role={column.field.column.role}"] = 1.0
        yield Choice(features, texts[0] if texts else "", column)


def _counted(site: Site, tally: Call) -> list[str]:
    """The "titles" of "the writer with the most titles"."""
    fact = site.layout.facts[site.layout.handles_behind(tally.args[0])[0]]
    owners = (node for role, node in fact.slots if role == "owner")
    is_the_answers = any(map(site.layout.is_answer, owners))
    return [fact.phrase.text] if fact.phrase and is_the_answers else []


def _is_always_one(site: Site, tally: Call, chosen: Chosen) -> bool:
    """Whether each answer has but one row to count."""
    layout = site.layout
    row = layout.row_of[layout.handles_behind(tally.args[0])[0]]
    grouped = [chosen[layout.key_of(var)].column for var in row.variables if var in layout.heads]
    is_unique = any(column is None or len(column.things) == column.filled for column in grouped)
    return is_unique or row in (layout.row_of.get(var) for var in layout.heads)


def compared(site: Site, chosen: Chosen) -> list[Column]:
    """The columns whose numbers are computed with."""
    layout = site.layout
    read = (layout.key_of(var) for row in layout.rows for var in row.variables)
    measures = (layout.measure_key(one) for one in layout.measures if one.name not in TIMES)
    keys = [*(key for key in read if key[0] == "number"), *measures]
    return [column for key in keys if (column := chosen[key].column)]


def for_direction(site: Site, chosen: Chosen) -> Iterator[Choice]:
    """The best place is the least number."""
    yield Choice()
    for column in compared(site, chosen)[:1]:
        headings = (cells.said for one in chosen.values() for cells in one.cells)
        header = column.header or [word for said in headings for word in said]
        for word in site.cues.words(*ORDERS)[:1]:
            is_of_rank = word in CLASSES["HEIGHT"] and not CLASSES["RANK"].isdisjoint(header)
            are_places = column.has_ordinals or is_of_rank
            lexical = (f"row reversed {word}={own}" for own in header[:_HEADER_WORDS])
            general = (f"row reversed header={own}" for own in header[:_HEADER_WORDS])
            nouns = (f"row reversed {word}={own}" for own in site.cues.words("noun"))
            tags = (f"row reversed {tag}={word}" for tag in ORDERS if site.cues.tagged(tag))
            features = flags(
                "row_reversed",
                f"row reversed says={word}",
                f"row reversed kind={column.kind}",
                f"row reversed ordinals={are_places}",
                f"row reversed {word} ordinals={are_places}",
                *(*lexical, *general, *nouns, *tags),
            )
            # A caption may say that lower is better.
            about = (own for sentence in site.index.sentences for own in sentence if own.isalpha())
            features |= {f"row reversed {word} caption={own}": _FAINT for own in about}
            yield Choice(features, way="reversed")
