"""Folders of minutes and notices: what a paragraph supports, and when it was in force."""

import pytest
from test_documents import folder_of

import tempqa

MINUTES = {
    "a_md": """# Minutes, 12 March 2018

The annual subscription is £40. The club meets in the Drill Hall.

Nora Quill is the Finance Director. Ivo Brandt is the groundsman.

The pavilion was painted last month.""",
    "b_md": """# Minutes, 9 April 2022

The annual subscription is now £55.

Petra Moss replaced Ivo Brandt as groundsman.

The new scoreboard was unveiled today.""",
}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return tempqa.Pipeline(
        folder_of(tmp_path_factory.mktemp("club"), **MINUTES), as_of="2024-01-01"
    )


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("How much is the annual subscription?", "£55"),
        ("How much is the annual subscription now?", "£55"),
        ("How much was the annual subscription in 2019?", "£40"),
        ("How much was the annual subscription in 2023?", "£55"),
        ("How much was the annual subscription before it went up?", "£40"),
        ("Who is the groundsman?", "Petra Moss"),
        ("Who replaced Ivo Brandt?", "Petra Moss"),
        ("Whom did Petra Moss replace?", "Ivo Brandt"),
        ("Who is the Finance Director?", "Nora Quill"),
        ("When was the pavilion painted?", "February 2018"),
        ("When was the new scoreboard unveiled?", "9 April 2022"),
    ],
)
def test_the_answer_is_what_held_then(club, question, label):
    assert [one.label for one in club.ask(question).answers] == [label]


@pytest.mark.parametrize(
    "question",
    [
        "Who is the Marketing Director?",
        "Who replaced Petra Moss?",
        "Whom did Ivo Brandt replace?",
        "Who replaced Hans Brandt?",
        "How much was the annual subscription in 2009?",
        "How much did the scoreboard cost?",
        "Who painted the pavilion?",
    ],
)
def test_what_the_text_does_not_say_gets_no_answer(club, question):
    assert club.ask(question).answers == ()
