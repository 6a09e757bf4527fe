"""Has a model write a question's λ, with one round of repair."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tempqa.common.errors import InputError
from tempqa.common.text import stem, stems
from tempqa.kb.lexicon import Lexicon
from tempqa.logic import check, parse
from tempqa.result.records import Link
from tempqa.settings import Settings
from tempqa.understand.composer import allows
from tempqa.understand.llm.client import Chat
from tempqa.understand.llm.faithfulness import Source, words_in
from tempqa.understand.llm.grammar import NONE, grammar_for
from tempqa.understand.llm.languages import language_of
from tempqa.understand.llm.prompt import Score, messages_for
from tempqa.understand.parser import NotUnderstood, check_length
from tempqa.understand.spans import tagger
from tempqa.understand.spans.tree import Tree
from tempqa.understand.written import Readings, read_lambdas

_WRAPPING = re.compile(r"(?s)^.*</think>|^.*?```\w*\n|```.*$|^[^\n(]*:\s*\n")
_QUOTED = 300  # characters of a message about a reply


class ModelParser:
    def __init__(self, settings: Settings) -> None:
        if not (settings.llm and settings.llm_model):
            raise InputError("A language model needs both --llm, its address, and --llm-model.")
        self.name, self._always = settings.llm_model, settings.llm_always
        self._chat = Chat(settings.llm, settings.llm_model, settings.timeout)

    def comes_first(self, question: str) -> bool:
        """The tagger would find some reading of a foreign question, and a wrong one."""
        return self._always or language_of(question) != "en"

    def readings(self, question: str, lexicon: Lexicon, score: Score) -> Readings:
        """Raises NotUnderstood if its λ will not do, and KBError if the model cannot be asked."""
        check_length(question)
        language = language_of(question)
        source = Source(question, language, _tree(question, language, lexicon), lexicon)
        messages, grammar = messages_for(question, language, score), grammar_for(question)
        for _ in ("its first try", "the repair"):
            reply = self._chat.reply(messages, grammar)
            text = _WRAPPING.sub("", reply).strip().strip("`")
            if text.lower().rstrip(".") == NONE:
                raise NotUnderstood(cause=f"{self.name} found no λ for it.")
            try:
                check(expression := parse(re.sub(r"λ\s*(?=\w+\.)", "lambda ", text)))
                readings = read_lambdas([str(expression)], language=language)
                source.check(readings.parses[0].expression)
            except InputError as error:
                fault = str(error)[:_QUOTED]
                messages += [{"role": "assistant", "content": reply}]
                messages += [{"role": "user", "content": f"{fault} Try again: {question}"}]
            else:
                return readings
        raise NotUnderstood(cause=f"The λ that {self.name} wrote was refused. {fault}")

    def has_added(self, links: Sequence[Link], question: str) -> bool:
        """Whether a fact's words were taken for a name that the question does not have."""
        said = set(map(stem, words_in(question)))
        added = (x for x in links if x.words and said.isdisjoint(stems(x.words)))
        return language_of(question) == "en" and any(
            x.label[:1].isupper() and x.words.islower() for x in added
        )


def _tree(question: str, language: str, lexicon: Lexicon) -> Tree | None:
    with suppress(InputError, IndexError):
        return tagger.trees(question, lexicon.whole_names, allows)[0] if language == "en" else None
    return None
