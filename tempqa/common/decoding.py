"""The one place where a file's bytes become text."""

from typing import NamedTuple

from tempqa.common.errors import InputError


class Text(NamedTuple):
    #: Its lines end in "\\n".
    text: str
    encoding: str


def decoded(raw: bytes, name: str, encoding: str | None = None) -> Text:
    if not (encoding := encoding or encoding_of(raw)):
        raise InputError(f"{name} is not a text file.")
    try:
        text = raw.decode(encoding)
    except UnicodeError as error:
        raise InputError(f"{name} is not text in {encoding}: {error}.") from None
    if "\0" in text:
        raise InputError(f"{name} is not a text file in {encoding}.")
    is_plain = text.isascii() and len(text) == len(raw)  # it is the same in nearly every encoding
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Text(text, "ASCII" if is_plain else encoding)


def encoding_of(raw: bytes) -> str | None:
    """None if it is no text."""
    import chardet  # slow to import

    # The code pages of DOS and of mainframes would only win over the right one in a short file.
    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(
        raw,
        encoding_era=era,
        # Unless declared, it ties with Windows-1250, which is what spreadsheets write.
        exclude_encodings=None if b"8859" in raw else ["iso-8859-2"],
        max_bytes=len(raw) + 1,
        prefer_superset=True,
    )
    return found["encoding"]


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError, TypeError):
        raise InputError(
            f"There is no encoding {str(encoding)[:40]!r}. Name one such as utf-8, windows-1250 "
            "or gbk."
        ) from None
