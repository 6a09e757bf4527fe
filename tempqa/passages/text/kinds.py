"""The kinds of question, and the words by which a paragraph shows that it answers one."""

import re

#: The first that fits is the question's kind. Each has English, German, Spanish and Romanian.
_ASKING = {
    "count": r"how (?:many|much|long|old|far|large|big)|what (?:percent\w*|number|proportion)"
    r"|wie ?viele?n?|wie (?:lange|alt|hoch)|cu[aá]nt[oa]s?|c[aâ](?:te|[tț]i|t|t[aă])",
    "time": r"^(?:\w+ )?when|when$|(?:what|which) (?:year|date|day|month|decade|century)"
    r"|wann|welche[mn] (?:jahr|tag|datum)|cuándo|qué (?:año|fecha|día)"
    r"|^(?:\w+ ){0,2}c[aâ]nd|ce (?:an|dat[aă])",
    "purpose": r"purposes? of|what purpose|(?:aims?|objectives?|goals?) of|^what .* for$|wozu|zweck"
    r"|ziel|para qué|finalidad|objetivo|propósito|scop\w*|obiectiv\w*",
    "reason": r"why|(?:what|which) (?:is the |was the )?reasons?|what caused|warum|weshalb|wieso"
    r"|por qué|de ce",
    "definition": r"meant by|^what does .* mean|definition|defined?|meaning of|stands? for"
    r"|^what (?:is|are) (?:an? )?[\w-]+(?: [\w-]+)?$|bedeutet|versteht man|^was ist eine?"
    r"|significa|se entiende|^qué es|înseamnă|se înțelege|^ce este",
    "person": r"^(?:\w+ ){0,6}who(?:m|se)?|whom?$|which person|we[rmn]|quién(?:es)?|cine|cui",
    "place": r"^(?:\w+ )?where|where$|wo(?:her|hin)?|dónde|unde",
    "procedure": r"^how|procedures?|what steps|^wie|verfahren|cómo|procedimiento|cum|procedur[aă]",
}
_TELLING = {
    "purpose": r"in order to|so as to|so that|purposes?|aims?|objectives?|intended to|designed to"
    r"|with a view to|to ensure|um .{1,80} zu|zweck|ziel|dient|para|fin de|objetivo"
    r"|scop\w*|pentru a",
    "reason": r"because|whereas|due to|owing to|since|as a result|reasons?|therefore|caused"
    r"|weil|wegen|da|aufgrund|porque|debido|ya que|deoarece|pentru că|din cauza|întrucât",
    "definition": r"means?|defined?|refers? to|known as|called|is an?|bedeutet|bezeichnet|ist eine?"
    r"|significa|se entiende|es una?|înseamnă|se înțelege|este (?:o|un)",
    "procedure": r"shall|must|by \w+ing|procedures?|steps|muss|müssen|verfahren|deberá?|trebuie",
}

#: Of these, the answer is a few words within the paragraph.
WITH_SPANS = ("person", "time", "count", "place")
_WHY_HOW_OR_WHETHER = re.compile(
    r"\bwhy\b|\breasons? (?:for|why)"
    r"|^how (?:d[oi]|is|are|was|were|can|could|should|must|may|will|would|ha[sdv]|to\b)"
    r"|^(?:is|are|was|were|do|does|did|can|could|should|must|may|will|has|have)\b(?!.* or )"
)
_OF_RULES = re.compile(
    r"\b(?:must|should|shall|requirements?|oblig\w+|purposes?|meant|procedures?|conditions?"
    r"|circumstances|happens|complian\w+|regulat\w+|rules?)\b"
)
_A_RULE = re.compile(r"\b(?:shall|must|should|pursuant|whereas|purpose of this)\b")
_LONG = 21  # words
ASKING = {kind: re.compile(rf"\b(?:{words})\b") for kind, words in _ASKING.items()}
TELLING = {kind: re.compile(rf"\b(?:{words})\b") for kind, words in _TELLING.items()}


def kind_of(words: list[str]) -> str:
    text = " ".join(words)
    return next((kind for kind, pattern in ASKING.items() if pattern.search(text)), "other")


def wants_a_paragraph(kind: str, words: list[str], paragraph: str) -> bool:
    """A few words are no answer to why, how or whether, nor to what a rule lays down."""
    return bool(_WHY_HOW_OR_WHETHER.search(" ".join(words))) or is_a_lawyers(kind, words, paragraph)


def is_a_lawyers(kind: str, words: list[str], paragraph: str) -> bool:
    """What a rule lays down, and any long question about one, is beyond the reader."""
    is_of_rules, is_a_rule = _OF_RULES.search(" ".join(words)), _A_RULE.search(paragraph)
    if len(words) > _LONG:
        return bool(is_of_rules or is_a_rule)
    return bool(is_a_rule and kind not in WITH_SPANS and (is_of_rules or "shall" in paragraph))
