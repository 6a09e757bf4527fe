"""The English nouns for posts, which both a question and a table's header may have."""

from tempqa.common.text import word_set

#: Posts: someone holds one for a time, for a country or a body.
TITLES = word_set(
    """president presidency king queen monarch emperor empress sultan tsar czar pharaoh shah
    pope prince princess duke governor governorship mayor mayorship mayoralty minister premier
    premiership chancellor chancellorship secretary senator congressman speaker ambassador
    justice judge leader ruler head chief dictator chairman chairwoman chairperson chair ceo boss
    coach manager captain commander bishop archbishop patriarch rector dean treasurer commissioner
    taoiseach viceroy consul general member mp host owner editor office throne power potus
    vicar pastor abbot abbess rabbi imam principal headmaster headmistress headteacher provost
    warden curator conductor concertmaster superintendent sheriff prefect regent registrar
    cfo cto coo"""
)
