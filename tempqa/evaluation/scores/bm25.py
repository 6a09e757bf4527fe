"""Plain BM25, as the bm25s library has it: what answers from documents are measured against.

bm25s takes 0.4 s to import, and loads Numba and JAX if they are there. Import this module late.

It has one index of the paragraphs' own text, in lower case, with the Snowball stemmer and bm25s's
stop words (none for Romanian) of the commonest language. A tie goes to the earlier paragraph.
"""

from collections.abc import Sequence

import bm25s
import Stemmer

_K1, _B = 1.5, 0.75


def best_texts(texts: Sequence[str], questions: Sequence[str], language: str) -> list[int]:
    """For each question, the place of its best text. It never abstains: a tie goes to the first."""
    terms = _terms(texts, language)
    if not any(terms):  # bm25s cannot index that
        return [0] * len(questions)
    index = bm25s.BM25(k1=_K1, b=_B)
    index.index(terms, show_progress=False)
    # Its own `retrieve` breaks ties in an order that depends on the libraries at hand.
    return [
        int(index.get_scores(own).argmax()) if own else 0 for own in _terms(questions, language)
    ]


def _terms(texts: Sequence[str], language: str) -> list[list[str]]:
    terms: list[list[str]] = bm25s.tokenize(
        list(texts),
        stopwords=_stop_words(language),
        stemmer=Stemmer.Stemmer(language),
        return_ids=False,
        show_progress=False,
    )
    return terms


def _stop_words(language: str) -> Sequence[str]:
    """bm25s has none for Romanian."""
    name = "EN" if language == "english" else language.upper()
    return getattr(bm25s.stopwords, f"STOPWORDS_{name}", ())
