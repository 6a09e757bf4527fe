"""One rule for each thing that can be asked."""

from collections.abc import Callable

from tempqa.logic import Node
from tempqa.understand.composer.ask_amounts import ask_count, ask_figure, ask_times
from tempqa.understand.composer.ask_lengths import ask_age, ask_length
from tempqa.understand.composer.ask_things import ask_of_a_verb, ask_things
from tempqa.understand.composer.ask_when import ask_when
from tempqa.understand.composer.ask_whether import ask_whether
from tempqa.understand.composer.draft import Composed, Draft, FromText, Unsayable, every_reading
from tempqa.understand.composer.implied import with_deaths, with_owners
from tempqa.understand.composer.links import NEIGHBOURS
from tempqa.understand.composer.phrases import Conjunction
from tempqa.understand.composer.reshaping import with_measures
from tempqa.understand.composer.stranded import with_stranded_words
from tempqa.understand.spans.tree import FIGURES, VERBS, Branch, Tree


def compose(tree: Tree, from_text: FromText | None = None) -> list[Composed]:
    """The readings of a tree, the plainest first. Raises Unsayable if it has none."""
    root = with_deaths(with_owners(with_stranded_words(tree), tree))
    if unknown := [branch for branch in root.walk() if branch.tag == "other"]:
        raise Unsayable(*unknown)
    return every_reading(root, _question, from_text)


def _question(draft: Draft, root: Branch) -> Node:
    draft.use(root)
    if root.tag not in _RULES:
        raise Unsayable(root)
    return _RULES[root.tag](Conjunction(draft), with_measures(root))


_RULES: dict[str, Callable[[Conjunction, Branch], Node]] = {
    **dict.fromkeys(("noun", "who", "where", *NEIGHBOURS), ask_things),
    **dict.fromkeys(VERBS, ask_of_a_verb),
    **dict.fromkeys(FIGURES, ask_figure),
    **{"when": ask_when, "count": ask_count, "times": ask_times},
    **{"length": ask_length, "age": ask_age, "whether": ask_whether},
}
