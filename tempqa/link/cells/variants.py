"""What a reading may mean of a table, besides what it says of any KB."""

from collections.abc import Iterator

from tempqa.link.binding.context import Context
from tempqa.link.binding.facts import Parts
from tempqa.understand.parser import Parse


def variants(context: Context, parse: Parse, parts: Parts) -> Iterator[Parse]:
    yield Parse(parse.expression, {}, parse.sorts)
