"""Numbers and ordinals, in figures or in words, below a hundred."""

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IRREGULAR = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}

_SMALL = {word: n for n, word in enumerate(_UNITS.split(), 1)}
_ROUND = {word: n * 10 for n, word in enumerate(_TENS.split(), 2)}
CARDINALS = _SMALL | _ROUND
ORDINALS = {
    _IRREGULAR.get(word) or (word[:-1] + "ie" if word in _ROUND else word) + "th": n
    for word, n in CARDINALS.items()
}
DECADES = {word[:-1] + "ies": n for word, n in _ROUND.items()}

_MAYBE_TENS = f"(?:(?:{'|'.join(_ROUND)})[ -])?"
CARDINAL = rf"(?:[0-9]{{1,4}}|{_MAYBE_TENS}(?:{'|'.join(CARDINALS)})|(?:a|one) hundred)"
ORDINAL = rf"(?:[0-9]{{1,3}}(?:st|nd|rd|th)|{_MAYBE_TENS}(?:{'|'.join(ORDINALS)}))"


def value(text: str) -> int:
    """The number that CARDINAL or ORDINAL matched, or 1 for "a"."""
    if text[0].isdigit():
        return int(text.rstrip("stndrh"))
    if text.endswith("hundred"):
        return 100
    return sum((CARDINALS | ORDINALS).get(part, 1) for part in text.replace("-", " ").split())
