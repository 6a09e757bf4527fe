"""The tagger's decoder, on scores made by hand."""

import itertools
import math

import numpy as np
import pytest

from tempqa.understand.spans.decoding import MARGIN, MOST_TREES, Scores, decode
from tempqa.understand.spans.decoding_links import Linker
from tempqa.understand.spans.decoding_spans import FILLER, WHOLE_NAME_BONUS, Segment
from tempqa.understand.spans.notation import read_tree, write_tree
from tempqa.understand.spans.tagger import MOST_TOKENS, trees
from tempqa.understand.spans.tokens import tokens
from tempqa.understand.spans.tree import TAGS

LED = "[Who|who] [led|verb>who] [New France|name>>led]?"
AS_TIME = "[When|when] did [Before|before>open] [Sunrise|name>>before] [open|verb>when]?"
AS_TITLE = "[When|when] did [Before Sunrise|name>open] [open|verb>when]?"


def no_names(phrases):
    return set()


def anything(head, dependent, is_object):
    return True


def scores_of(lines):
    """The scores of a tagger that gives each of these trees its chance."""
    words = tokens(read_tree(next(iter(lines))).question)
    size, floor = len(words), 1e-9
    tags = np.full((size, FILLER + 1), floor)
    heads = np.full((size, size + 1), floor)
    begins, objects = np.full((2, size), floor), np.full((2, size, size), floor)
    for line, chance in lines.items():
        spans = read_tree(line).spans
        places = [
            [at for at, word in enumerate(words) if span.words.start <= word.start < span.words.end]
            for span in spans
        ]
        tags[[at for at in range(size) if not any(at in own for own in places)], FILLER] += chance
        for span, own in zip(spans, places, strict=True):
            tags[own, TAGS.index(span.tag)] += chance
            begins[1, own[0]] += chance
            begins[0, own[1:]] += chance
            if span.head is None:
                heads[own, 0] += chance
            else:
                head = places[span.head][-1]
                heads[own, head + 1] += chance
                objects[int(span.is_object), own, head] += chance
    arrays = (tags, begins[1] / begins[0], heads, objects[1] / objects[0])
    return Scores(*(np.log(array).astype(np.float32) for array in arrays))


def random_scores(size, seed, spread):
    random = np.random.default_rng(seed)

    def odds(*shape):
        return random.normal(0, spread, shape).astype(np.float32)

    def chances(*shape):
        logits = odds(*shape)
        return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)

    return Scores(chances(size, FILLER + 1), odds(size), chances(size, size + 1), odds(size, size))


def decoded(lines, whole_names=no_names, allows=anything):
    question = read_tree(next(iter(lines))).question
    found = decode(question, tokens(question), scores_of(lines), whole_names, allows)
    return {write_tree(tree): tree.cost for tree in found}


@pytest.mark.parametrize(
    "line",
    [
        LED,
        "[Nigeria|name>>president] [Ada Orlo|name>president] [president|noun]",
        "[Who|who] [won|verb>who] [first|first>won], [Ada|name>who] [or|or>bo] [Bo|name>who]?",
        "Who [became|start>mayor] [mayor|noun] of [Leeds|name>>mayor] in [2004|date>became]?",
    ],
)
def test_a_sure_tree_is_the_only_one_and_costs_nothing(line):
    assert decoded({line: 1}) == {line: pytest.approx(0, abs=1e-4)}


def test_a_second_tag_is_paid_for_once_however_long_the_span():
    as_noun = LED.replace("|name", "|noun")
    found = decoded({LED: 0.9, as_noun: 0.1})
    assert list(found) == [LED, as_noun]
    assert list(found.values()) == pytest.approx([-math.log(0.9), -math.log(0.1)], abs=1e-4)


def test_the_rules_overrule_a_link_a_root_and_a_tag():
    as_subject = LED.replace(">>", ">")
    found = decoded({as_subject: 0.9, LED: 0.1}, allows=lambda h, d, o: d != "name" or o)
    assert list(found) == [LED]

    verb_as_root = "[Who|who>led] [led|verb] [New France|name>>led]?"
    found = decoded({verb_as_root: 0.9, LED: 0.1}, allows=lambda h, d, o: (h, d) != ("", "verb"))
    assert list(found) == [LED]

    found = decoded(
        {LED.replace("verb", "end"): 0.9999, LED: 0.0001}, allows=lambda h, *_: h != "end"
    )
    assert list(found) == [LED]


def test_there_is_no_tree_if_the_rules_allow_none():
    assert decoded({LED: 1}, allows=lambda *_: False) == {}


def test_a_whole_name_is_proposed_from_beyond_the_margin():
    asked = []

    def whole_names(phrases):
        asked.append(phrases)
        return {"Before Sunrise"} & set(phrases)

    lines = {AS_TIME: 0.9999, AS_TITLE: 0.0001}
    assert AS_TITLE not in decoded(lines)
    found = decoded(lines, whole_names)
    assert list(found)[:2] == [AS_TIME, AS_TITLE]
    assert found[AS_TITLE] > MARGIN
    assert len(asked) == 1


def test_a_whole_name_gains_the_bonus():
    lines = {AS_TIME: 0.95, AS_TITLE: 0.05}
    gain = decoded(lines)[AS_TITLE] - decoded(lines, lambda _: {"Before Sunrise"})[AS_TITLE]
    assert gain == pytest.approx(WHOLE_NAME_BONUS)


def test_a_whole_name_that_the_tagger_rules_out_is_not_proposed():
    assert list(decoded({AS_TIME: 1}, lambda _: {"Before Sunrise"})) == [AS_TIME]


def test_an_article_before_a_whole_name_gains_nothing():
    lines = {
        "[Who|who] [led|verb>who] the [Whigs|name>>led]?": 0.9,
        "[Who|who] [led|verb>who] [the Whigs|name>>led]?": 0.1,
    }
    assert decoded(lines, lambda _: {"Whigs", "the Whigs"}) == decoded(lines)


@pytest.mark.parametrize("seed", range(5))
def test_links_come_in_the_order_that_trying_them_all_gives(seed):
    size = 4
    scores = random_scores(size, seed, spread=2)

    def reaches_root(heads, at):
        for _ in range(size):
            at = None if at is None else heads[at]
        return at is None

    def costs(at, head):
        if head is None:
            return [-scores.heads[at, 0]]
        odds = scores.objects[at, head]
        return [np.logaddexp(0, sign * odds) - scores.heads[at, head + 1] for sign in (1, -1)]

    expected = sorted(
        sum(own)
        for heads in itertools.product([None, *range(size)], repeat=size)
        if heads.count(None) == 1 and all(reaches_root(heads, at) for at in range(size))
        for own in itertools.product(*(costs(at, head) for at, head in enumerate(heads)))
    )
    segments = [Segment(at, at + 1, "noun") for at in range(size)]
    found = Linker(scores.heads, scores.objects, anything).best_first(segments, math.inf)
    assert [cost for cost, _ in itertools.islice(found, 4)] == pytest.approx(expected[:4], abs=1e-4)


@pytest.mark.parametrize("size", [1, 5, 12, 40, MOST_TOKENS])
def test_any_scores_give_a_few_distinct_trees_in_order(size):
    question = " ".join(["word"] * size)
    found = decode(question, tokens(question), random_scores(size, size, 3), no_names, anything)
    costs = [tree.cost for tree in found]
    assert 0 < len({tree.spans for tree in found}) == len(found) <= MOST_TREES
    assert costs == sorted(costs)
    assert costs[-1] <= costs[0] + MARGIN
    for tree in found:
        assert len(list(tree.root.walk())) == len(tree.spans)


def test_a_question_may_be_empty_but_not_too_long():
    assert trees(" ", no_names, anything) == []
    assert not trees("word " * (MOST_TOKENS + 1), no_names, anything)
