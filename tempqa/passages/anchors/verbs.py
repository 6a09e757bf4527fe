"""The forms of the verbs in words.toml."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files

WORDS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))


def _inflections(verb: str) -> Iterator[str]:
    stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeiou" else verb
    yield from (verb, verb + "s", stem + "es", stem.removesuffix("e") + "ed")
    yield from (verb.removesuffix("e") + "ing", verb + verb[-1] + "ed", verb + verb[-1] + "ing")


def _lemmas() -> dict[str, str]:
    verbs = WORDS["verbs"].split()
    regular = {form: verb for verb in verbs if verb != "be" for form in _inflections(verb)}
    irregular = {form: line.split()[0] for line in WORDS["irregular"] for form in line.split()}
    return regular | irregular | {verb: verb for verb in verbs}


_LEMMAS = _lemmas()


def lemma(word: str) -> str | None:
    return _LEMMAS.get(word)


def has_a_past_form(word: str) -> bool:
    """Every form of "be" counts as one."""
    if word.endswith("ed"):
        return len(word) > len("used") or word in _LEMMAS
    verb = lemma(word)
    return verb == "be" or (verb not in (None, word) and not word.endswith(("s", "ing")))
