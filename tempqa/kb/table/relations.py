"""A table's rows as facts between its things, such as "Oskel held the presidency".

These are what the linker for graphs sees, and what joins another file's relations.
"""

from collections.abc import Iterator, Sequence

from tempqa.kb import meanings
from tempqa.kb.layout.model import Arm, Relation, Times, Way
from tempqa.kb.layout.shapes import merged
from tempqa.kb.table import holders
from tempqa.kb.table import vocabulary as tab
from tempqa.kb.table.sheet import Field, Sheet

_HOLDS = ("position held", "office", "post")


def office_of(sheet: Sheet) -> list[str]:
    """The names of the office that the rows are terms of, if no column says which."""
    if not (sheet.key and sheet.has_ranges) or _role(sheet) or _body(sheet):
        return []
    return holders.office_names(sheet.table, sheet.key.column)


def pair_relations(sheets: Sequence[Sheet]) -> tuple[Relation, ...]:
    found = (
        relation
        for sheet in sheets
        if sheet.key and not sheet.is_unfolded
        for relation in (*_of_terms(sheet, sheet.key), *_of_dates(sheet, sheet.key))
    )
    return merged(found)


def times_of(sheet: Sheet) -> Times:
    if sheet.has_ranges:
        return Times(((tab.START,),), ((tab.END,),))
    return Times(moment=((tab.MOMENT,),) if sheet.is_dated else ())


def _of_terms(sheet: Sheet, key: Field) -> Iterator[Relation]:
    def between(subject: str, value: str) -> tuple[Way]:
        return (Way(Arm(subject), Arm(value), times_of(sheet)),)

    role, body = _role(sheet), _body(sheet)
    if role or office_of(sheet):
        ways = between(key.relation, role.relation if role else tab.OFFICE)
        yield Relation(tab.PAIR + "office", _HOLDS, ways, _HOLDS[0], meaning="holds_office")
    if body:
        ways, usual = between(body.relation, key.relation), meanings.usual(key.name)[0]
        yield Relation(tab.PAIR + key.slug, (key.name,), ways, usual, meaning="post")
    for field in sheet.fields:
        if field.kind == "text" and field not in (key, role, body):
            usual, meaning = meanings.usual(field.name)
            meaning *= meaning in ("partnerships", "traits")
            ways = between(key.relation, field.relation)
            if meanings.date_meaning(field.name) in ("birth", "death"):  # those are in no term
                ways = (Way(Arm(key.relation), Arm(field.relation)),)
            yield Relation(tab.PAIR + field.slug, (field.name,), ways, usual, meaning=meaning)


def _of_dates(sheet: Sheet, key: Field) -> Iterator[Relation]:
    def dated(name: str, link: str, meaning: str) -> Relation:
        way = Way(Arm(key.relation), Arm(link))
        return Relation(tab.PAIR + meaning, (name,), (way,), "", True, meaning)

    for field in (field for field in sheet.fields if field.kind == "date"):
        if (meaning := meanings.date_meaning(field.name)) not in ("", "start", "end", "moment"):
            yield dated(meanings.in_full(field.name), field.dates, meaning)
    if holders.is_event(key.column):  # a club did not begin when a player joined it
        for meaning, paths in times_of(sheet)._asdict().items():
            yield from (dated(meaning, link, meaning) for (link,) in paths)


def _role(sheet: Sheet) -> Field | None:
    others = (field for field in sheet.fields if field is not sheet.key and sheet.has_ranges)
    return next((field for field in others if holders.is_role(field.column)), None)


def _body(sheet: Sheet) -> Field | None:
    has_post = sheet.key is not None and holders.is_post(sheet.key.name)
    return next((f for f in sheet.fields if has_post and holders.is_body(f.column)), None)
