"""Which of a general benchmark's questions are about time. No model of ours has a say in it."""

import re
from typing import Any

from tempqa.evaluation.questions.records import field

#: Only the benchmarks that are all about time have these.
_LABELS = ("temporal_signal", "temporal signal", "quid", "uniq_id")
#: A date's type or part, and Wikidata's commonest properties for dates.
_IN_A_QUERY = re.compile(
    r"(?i)xsd:date|\b(?:year|month|now)\s*\(|:P(?:569|570|571|575|576|577|580|582|585)\b"
)
_IN_WORDS = re.compile(
    r"(?i)\b(?:when|before|after|during|while|since|until|ago|how (?:old|long)"
    r"|(?:what|which) (?:year|month|day|date|decade|century|age)"
    r"|first|last|latest|earliest|oldest|youngest|newest|older|younger|most recent(?:ly)?"
    r"|current(?:ly)?|now|today|1[0-9]{3}s?|20[0-9]{2}s?)\b(?! name)"
)


def is_temporal(question: str, row: Any, sparql: Any) -> bool:
    is_labelled = field(row, *_LABELS) is not None
    gives_a_date = field(field(row, "answer"), "answertype") == "date"
    has_a_date = isinstance(sparql, str) and _IN_A_QUERY.search(sparql)
    return bool(is_labelled or gives_a_date or has_a_date or _IN_WORDS.search(question))
