"""A document as it was read."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Paragraph:
    #: From 1. Headings count too.
    number: int
    #: On one line, with no markup.
    text: str
    #: Those that it stands under, outermost first. The document's title is not among them.
    headings: tuple[str, ...] = ()
    is_heading: bool = False
    #: In a transcript with cues, when it is spoken: "00:12:05".
    spoken_at: str = ""
    #: On which it begins, from 1. 0 if its file has no pages.
    page: int = 0


@dataclass(frozen=True)
class Document:
    #: Its path within the folder that was loaded, with forward slashes.
    name: str
    title: str
    paragraphs: tuple[Paragraph, ...]
    encoding: str = field(default="", compare=False)
