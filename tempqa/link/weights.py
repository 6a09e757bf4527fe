"""The features of a candidate. Every one counts something against it, so the best score is 0."""

from collections import defaultdict

from tempqa.weights import Features

#: Set by hand. They guide the search for candidates, and are where training starts from.
WEIGHTS = {
    "reading": -1.0,  # how strained the parse is
    "names": -0.1,  # one long name is likelier than two short ones
    "name_mismatch": -5.0,  # part of a name, an alias, a typo
    "obscurity": -0.4,
    "namesake": -1.5,  # how much better known another of that name is
    "vague": -0.8,  # "the war", taken for one of many
    "article": -1.0,  # a title with "The" for one without, or the other way round
    "within_a_name": -1.6,  # "France", where the KB has a "President of France"
    "implied": -0.4,  # an entity that the question does not name
    "out_of_context": -0.6,  # a bare title that nobody in the question held
    "relation_mismatch": -2.0,
    "hops": -0.1,
    "loose_words": -0.2,  # words that describe a name, or say little
    "type_mismatch": -1.0,
    "time_mismatch": -1.0,  # a fact with no date
    "undated_name": -1.0,  # an anchor with no date, or one of an unlikely sort
    "no_such_fact": -1.4,  # in a yes/no question
    # Of a loose link.
    "loose": -1.0,
    "partial_name": -0.8,  # the share of the far end's name that the question lacks
    "relation_unnamed": -0.8,  # no word is one of the relation's names
    "relation_unspoken": -0.8,  # nor do people word it so
    "link_unspoken": -0.4,  # either of those, where the question names both ends
    "backwards": -0.2,
    "detail_asked": -0.4,  # the answer is in a qualifier
    "detail_unspoken": -0.8,
    "stray_words": -1.0,  # everyday words left out, of the clause that names the fact
    "stray_nouns": -1.2,
    "strange_predicate": -2.5,  # a word left out of that clause that may be its verb
    "aside": -0.6,  # words of another clause are left out
    "aside_names": -0.6,  # and names or unknown words are among them
    "other_relation": -0.8,  # the words that are left out speak of something else
    # Known once it has run.
    "no_answer": -0.8,
    "loose_no_answer": -0.8,  # a loose link is no evidence that there is none
    "other_occasion": -1.0,  # the anchor has a ceremony, and the answer is not of it
    "only_undated": -0.5,
    "echo": -1.5,  # the answer is something that the question names
    "only_possible": 0.0,
    "undated_rivals": 0.0,  # the logarithm of the number of answers, if they have no dates
    "many_answers": 0.0,  # and if they were asked for by their time
    "series_gap": 0.0,  # a term seems to be missing from the series that it was picked from
    "series_undated": 0.0,  # the share of that series that could not be ordered
}

#: The least score of a link that needs no second look. A loose one seldom has more.
GOOD_ENOUGH = -1.5


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * value for name, value in features.items())


def combined(*parts: Features) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for part in parts:
        for name, value in part.items():
            total[name] += value
    return {name: round(value, 4) for name, value in total.items() if value}
