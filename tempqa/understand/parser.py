"""The stage: a question's readings, likeliest first."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct

from tempqa.common.copying import replace
from tempqa.common.errors import InputError
from tempqa.logic import Node, Words, check
from tempqa.understand.composer import FromText, Unsayable, allows, compose
from tempqa.understand.interrogatives import opening_language
from tempqa.understand.spans import tagger
from tempqa.understand.spans.decoding import WholeNames
from tempqa.understand.spans.departures import departures, is_unsafe
from tempqa.understand.spans.preambles import without_preamble
from tempqa.understand.spans.tokens import tokens
from tempqa.understand.spans.tree import Branch, Tree

MAX_CHARACTERS = 2_000
_MOST_READINGS = 40
_BOTH = re.compile(r"\b(both|each)\b", re.IGNORECASE)
_EXCEPTION = re.compile(r"(?i)\b(?:outside|except|excluding|other than|apart from)\b")
_WITH_A_FIGURE = re.compile(r"(?i)\bthan (?:\w+ )?\d+")
DENIAL = re.compile(r"\b(not|never|neither)\b|n['’]t\b", re.IGNORECASE)


class Parse(Struct, frozen=True):
    expression: Node
    features: Mapping[str, float] = {}
    #: What the question says of some variables: "who", "where", "amount", or of a fact "noun".
    sorts: Mapping[Node, str] = {}
    #: None, if the λ was not read from English.
    tree: Tree | None = None


class NotUnderstood(Exception):
    def __init__(
        self, words: Sequence[Words] = (), tree: Tree | None = None, cause: str = ""
    ) -> None:
        self.tree = tree
        said = ", ".join(f'"{one.text}"' for one in words if one.text)
        super().__init__(f"tempqa did not understand {said or 'the question'}. {cause}".strip())


def check_length(question: str) -> None:
    if not question.strip():
        raise InputError("The question is empty.")
    if len(question) > MAX_CHARACTERS:
        raise InputError(f"The question is longer than the limit of {MAX_CHARACTERS:,} characters.")


def likeliest_tree(text: str) -> Tree | None:
    """By the tagger alone, with no KB to say which words are names."""
    return next(iter(tagger.trees(text, lambda _: set(), allows)), None)


def parse_question(
    question: str, whole_names: WholeNames, from_text: FromText | None = None
) -> list[Parse]:
    """Raises NotUnderstood if there are none, and InputError for an impossible date."""
    check_length(question)
    if opening_language(question):
        raise NotUnderstood(cause="It is not in English. With --llm, a language model reads it.")
    trees = tagger.trees(question, whole_names, allows)
    of_the_rest: list[Parse] = []
    if trees and (kept := without_preamble(tokens(question), trees[0])):
        with suppress(NotUnderstood):
            found = parses_of(tagger.trees(question, whole_names, allows, kept), from_text)
            of_the_rest = [replace(x, features={**x.features, "preamble": 1.0}) for x in found]
    try:
        return parses_of(trees, from_text) + of_the_rest
    except NotUnderstood:
        if not of_the_rest:
            raise
        return of_the_rest


def parses_of(trees: Sequence[Tree], from_text: FromText | None = None) -> list[Parse]:
    found: dict[tuple[Node, int], Parse] = {}
    faults: list[Exception] = []
    for tree in trees:
        if tree is not trees[0] and is_unsafe(tree, trees[0]):
            continue
        try:
            _check_for_an_exception(tree)
            _check_for_a_comparison(tree)
            readings = compose(tree, from_text)
        except Unsayable as fault:
            if tree is trees[0] and any(span.tag == "other" for span in tree.spans):
                raise NotUnderstood(fault.words, tree) from None
            faults.append(NotUnderstood(fault.words, tree))
            continue
        except InputError as fault:
            if tree is trees[0]:
                raise
            faults.append(fault)
            continue
        costs = {"tree_cost": trees[0].cost, "tree_gap": tree.cost - trees[0].cost}
        costs |= departures(tree, trees[0])
        if _leaves_out_a_denial(tree):
            costs["denial_left_out"] = 1.0
        for reading in readings:
            key = reading.expression, len(reading.sorts)
            if key not in found and _is_well_typed(reading.expression):
                features = {**costs, **dict.fromkeys(reading.choices, 1.0)}
                if _BOTH.search(tree.question) and any(map(_is_joint, reading.choices)):
                    features["together_despite_both"] = 1.0
                found[key] = Parse(reading.expression, features, reading.sorts, tree)
    if not found:
        raise faults[0] if faults else NotUnderstood((), trees[0] if trees else None)
    return list(found.values())[:_MOST_READINGS]


def _check_for_an_exception(tree: Tree) -> None:
    """Taken for filler, "outside" would turn "outside the 1980s" into "in the 1980s"."""
    for one, other in pairwise(tree.spans):
        if found := _EXCEPTION.search(tree.question, one.words.end, other.words.start):
            raise Unsayable(Branch(Words(found[0], *found.span()), "except"))


def _check_for_a_comparison(tree: Tree) -> None:
    """Without its "than in 2019", "higher in 2020" would be read as "highest in 2020"."""
    if found := _WITH_A_FIGURE.search(tree.question, tree.spans[-1].words.end):
        raise Unsayable(Branch(Words(found[0], *found.span()), "more"))


def _leaves_out_a_denial(tree: Tree) -> bool:
    """Between its spans. One before them is padding: "I can't remember who ..."."""
    gaps = ((one.words.end, other.words.start) for one, other in pairwise(tree.spans))
    return any(DENIAL.search(tree.question[start:end]) for start, end in gaps)


def _is_joint(choice: str) -> bool:
    return choice.endswith("=together")


def _is_well_typed(expression: Node) -> bool:
    try:
        check(expression)
    except InputError:
        return False
    return True
