"""Which words a loose link may leave out, and what that counts against it."""

from collections.abc import Sequence

from tempqa.kb.matching import CONTRASTS
from tempqa.link.leftovers import OF_TIME, Leftovers
from tempqa.link.mentions import Mention, Span, is_whole
from tempqa.understand.verbs import LIGHT_VERBS, lemma
from tempqa.understand.vocabulary import KINDS, NOUNS, singular
from tempqa.weights import Features

_MOST_STRANGE = 2  # that count, in an aside
_TELLING = 0.5  # the chance that a word asks for some other relation


def left_out(left: Leftovers, explained: Span) -> Span:
    return frozenset(left.words) - explained - left.vocabulary.free


def omissions(
    left: Leftovers, names: Sequence[Mention], explained: Span, *, has_both_ends: bool
) -> Features | None:
    """None if the words cannot be left out. `names` has the origin first."""
    words, out = left.vocabulary, left_out(left, explained)
    said = {form for i in out for form in (left.words[i], lemma(left.words[i]))}
    if said & (CONTRASTS | OF_TIME) or any(_is_a_look_alike(left, name, out) for name in names):
        return None
    plain = out & words.everyday
    if names[0].span and names[0].span <= words.everyday and out - plain:
        return None  # it starts from a common noun, and passes over a name
    others = [span for span in words.names if span - words.everyday <= out]
    unknown = (out - plain).difference(*others)
    plain = plain.difference(*others)
    nouns = {i for i in plain if singular(left.words[i]) in NOUNS}
    # "Who sued the president" is not about who is president. Only a whole aside can be spared.
    clauses = {words.clause(i) for name in names for i in name.span} | {words.clause(0)}
    main = {i for i in out if words.clause(i) in clauses or not words.frame.target}
    pull = {i: max(left.chances(i).values(), default=0.0) for i in plain}
    telling = {
        i for i in plain if pull[i] >= _TELLING or lemma(left.words[i]) not in (None, *LIGHT_VERBS)
    }
    kinds = {i for i in nouns if singular(left.words[i]) in KINDS and not has_both_ends}
    # Between two things that a fact joins, a strange word may be a rare way to say that fact.
    doubtful = main & (telling | unknown)
    if main & kinds.union(*others) or len(doubtful) > has_both_ends:
        return None
    aside = out - main
    return {
        "strange_predicate": len(doubtful),
        "stray_nouns": len(main & nouns - doubtful),
        "stray_words": len(main - nouns - doubtful),
        "aside": bool(aside),
        "aside_names": min(
            _MOST_STRANGE, sum(bool(span & aside) for span in others) + len(unknown & aside)
        ),
        "other_relation": min(1.0, sum(pull.values())),
    }


def _is_a_look_alike(left: Leftovers, name: Mention, out: Span) -> bool:
    """Whether the question's own name goes on: "Carson Palmer" is not some other Carson."""
    words, tokens = left.vocabulary, left.vocabulary.frame.tokens
    if not name.span or max(name.span) >= len(tokens):
        return False
    if any(name.span < span and span & out for span in words.names):
        return True
    if len(name.span) > 1 and is_whole(name) and not name.features.get("partial_name"):
        return False
    beside = {i + step for i in name.span for step in (-1, 1)} & out
    return any(
        i < len(tokens)
        and tokens[i].part == tokens[max(name.span)].part
        and (i not in words.everyday or (i > max(name.span) and not lemma(tokens[i].word)))
        for i in beside
    )
