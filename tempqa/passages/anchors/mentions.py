"""Where a paragraph speaks of an event: by all its words, by the last of them, or as "it"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tempqa.passages.anchors import event_words as w
from tempqa.passages.anchors.clauses import Clause, clauses_of
from tempqa.passages.text.passage import Passage
from tempqa.passages.text.tokens import tokens_of


class Event(NamedTuple):
    #: Those of its content words, in order.
    keys: tuple[str, ...]
    #: It is put with a verb, and not by a name.
    is_clause: bool
    #: It is a state or a name, so what ends it belongs to it.
    lasts: bool


class Mention(NamedTuple):
    clause: int
    #: The places of its words. None are there if the clause leaves its subject out.
    places: list[int]
    #: It begins an account, and is not "it" or "the strike" going on with one.
    is_full: bool


class Reader:
    def __init__(self, passage: Passage, event: Event) -> None:
        self._passage, self._event, self._clauses = passage, event, clauses_of(passage)
        self._words = passage.tokens.words
        self._keys = list(map(w.key_of, self._words))
        above = (*passage.stored.paragraph.headings[-1:], passage.stored.title)
        self._above = [set(map(w.key_of, tokens_of(one, "english").words)) for one in above]

    def mentions(self) -> Iterator[Mention]:
        event, wanted = self._event, set(self._event.keys)
        seen = set[str]().union(*self._above)
        topic = next((own for own in self._above if own & wanted), set())
        is_current = not event.is_clause and wanted <= topic
        for at, clause in enumerate(self._clauses):
            if not (content := self._content(clause.places)):
                continue
            is_headless = self._is_headless(at, content)
            own = self._whole(clause) or self._partial(content, topic if is_headless else seen)
            if own:
                is_whole = {self._keys[place] for place in own} >= wanted
                yield Mention(at, own, is_whole or event.is_clause)
                is_current = True
            elif (is_headless and is_current) or (
                is_current and not event.is_clause and self._ends_it(clause, content)
            ):
                yield Mention(at, [], False)
            if not is_headless:
                opens = at == 0 or self._clauses[at - 1].sentence != clause.sentence
                if opens or self._words[clause.places[0]] in ("and", "but"):
                    topic = self._subject(content)
                    # A name keeps its "it" across a remark. A person's "she" goes to the next one.
                    is_current = bool(own) or (is_current and not self._is_named(clause, content))
            seen |= {self._keys[place] for place in content}

    def _content(self, places: Sequence[int]) -> list[int]:
        wanted = self._event.keys
        return [at for at in places if self._words[at] not in w.SLIGHT or self._keys[at] in wanted]

    def _subject(self, content: list[int]) -> set[str]:
        verb = next((at for at in content[1:] if w.is_past(self._words[at])), content[-1] + 1)
        return {self._keys[at] for at in content if at < verb}

    def _is_named(self, clause: Clause, content: list[int]) -> bool:
        """Whether its subject is one that "it" or "she" could go on with."""
        first = content[0]
        has_article = first > 0 and self._words[first - 1] in w.ARTICLES
        return has_article or self._event.is_clause or first + 1 in self._passage.capitals

    def _is_headless(self, at: int, content: list[int]) -> bool:
        """Whether its subject is a pronoun, or is left out."""
        lead = [self._words[p] for p in self._clauses[at].places if p < content[0]]
        if w.PRONOUNS.intersection(lead) - {"that", "this"}:
            return True
        first, is_later = self._words[content[0]], at and self._clauses[at - 1].sentence
        is_a_verb = w.is_past(first) or first in ("lasting", "ending", "beginning", "starting")
        is_a_verb = is_a_verb or bool({"was", "were", "did"}.intersection(lead))
        is_inside = at > 0 and is_later == self._clauses[at].sentence
        return is_inside and is_a_verb and set(lead).isdisjoint(w.ARTICLES)

    def _ends_it(self, clause: Clause, content: list[int]) -> bool:
        """As in "the end came on 9 May"."""
        return self._words[content[0]] == "end" and len(content) == 2 and bool(clause.stamps)

    def _whole(self, clause: Clause) -> list[int]:
        """The shortest stretch with every word. Those of a name must stand together."""
        wanted, last = set(self._event.keys), dict[str, int]()
        stretches = []
        for at in (at for at in clause.places if self._keys[at] in wanted):
            last[self._keys[at]] = at
            stretches += [sorted(last.values())] if len(last) == len(wanted) else []
        best = min(stretches, key=lambda own: own[-1] - own[0], default=[])
        if not best or self._event.is_clause:
            return best if best and self._is_in_order(best) else []
        between = [at for at in clause.places if best[0] < at < best[-1] and at not in best]
        strays = self._content(between)
        is_split = bool(strays) and len(between) > 1
        return [] if is_split and not self._is_told(best) else best

    def _is_in_order(self, places: list[int]) -> bool:
        """Who did what to whom: the subject comes first, unless the text is in the passive."""
        is_passive = "by" in self._words[places[0] : places[-1]]
        is_a_noun = "of" in self._words[places[0] : places[-1]]
        return self._keys[places[0]] == self._event.keys[0] or is_passive or is_a_noun

    def _is_told(self, places: list[int]) -> bool:
        """Whether the text has a verb for the name: "bread was rationed", "lived in exile"."""
        inner = range(places[0] + 1, places[-1] + 1)
        verbs = [at for at in inner if w.is_past(self._words[at])]
        strays = [at for at in self._content(inner) if at not in places and at not in verbs]
        return bool(verbs) and not strays

    def _partial(self, content: list[int], context: set[str]) -> list[int]:
        """The last of the event's words, if the first were said before: "the strike", "it sank"."""
        keys = self._event.keys
        own = [at for at in content if self._keys[at] in keys]
        missing = [key for key in keys if key not in {self._keys[at] for at in own}]
        if not own or not context.issuperset(missing):
            return []
        lead = [at for at in content if at < own[0]]
        if self._event.is_clause:
            is_its_own = all(w.is_past(self._words[at]) for at in lead)
            return own if keys[-1] not in missing and is_its_own else []
        is_definite = own[0] > 0 and self._words[own[0] - 1] in ("the", "this", "that")
        is_alone = own[-1] + 1 not in content or w.is_past(self._words[own[-1] + 1])
        is_alone = is_alone and self._words[own[-1] + 1 : own[-1] + 2] != ["of"]
        return own if is_definite and is_alone and keys[-1] not in missing else []
