"""The KBs that the server was started with, each under the name by which requests choose it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from tempqa.common.addresses import checked_url, is_url
from tempqa.common.errors import InputError
from tempqa.web.limits import KBS_COMPARED, Refusal


class Catalogue:
    def __init__(self, options: Sequence[str]) -> None:
        """Each option is a KB, or NAME=KB. The first is the default."""
        self.sources: dict[str, str] = {}
        for option in options or [os.environ.get("TEMPQA_KB") or "sample"]:
            name, source = _named(option)
            if self.sources.setdefault(name, source) != source:
                raise InputError(f"Two KBs would be called {name!r}. Name one: --kb NAME=KB.")

    @property
    def names(self) -> list[str]:
        return list(self.sources)

    def one(self, asked: str) -> str:
        return self.chosen([asked])[0]

    def chosen(self, asked: Sequence[str]) -> tuple[str, ...]:
        """What a request names is only ever looked up here, and never opened."""
        names = tuple(dict.fromkeys(filter(None, asked))) or tuple(self.names[:1])
        if not self.sources.keys() >= set(names):
            raise Refusal(400, f"There is no such KB. This server has: {', '.join(self.names)}.")
        if len(names) > KBS_COMPARED:
            raise Refusal(400, f"At most {KBS_COMPARED} KBs can be compared at once.")
        return names


def _named(option: str) -> tuple[str, str]:
    if (named := re.fullmatch(r"([\w.-]+)=(.+)", option)) and not os.path.exists(option):
        return named[1], named[2]
    if is_url(option):
        return urlsplit(checked_url(option)).netloc, option
    path = Path(os.path.abspath(option))
    return (path.name.partition(".")[0] if path.is_file() else "") or path.name, option
