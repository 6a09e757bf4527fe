"""The words that open a question in other languages, where the tagger would take them for names."""

import re

_OPENINGS = {
    "de": "wann wer wem wie wo welche welcher welches welchem warum wieso seit",
    "es": "quién quien quiénes cuándo cuando cuál cuántos cuántas cuánto dónde qué",
    "fr": "qui quand quel quelle quels quelles combien où depuis pourquoi",
    "it": "chi quale quali quanti quanto",
    "pt": "quem qual quais quantos quantas onde",
    "nl": "wanneer welke hoeveel waar",
    "pl": "kto kiedy który ile gdzie",
    "ro": "cine când unde câți",
}
_LANGUAGES = {word: code for code, words in _OPENINGS.items() for word in words.split()}
_OPENING = re.compile(r"\W*(\w+) +(\w+)")
_ENGLISH = re.compile(r"(?i)\b(?:the|of|when|who|what|which|how|did|is|born|birth|died|death)\b")


def opening_language(question: str) -> str | None:
    """None for "Cine Capri opening" and "wie majors, how many?"."""
    found = _OPENING.match(question)
    is_foreign = found and found[2].islower() and not _ENGLISH.search(question)
    return _LANGUAGES.get(found[1].lower()) if found and is_foreign else None
