"""The posts that a title may mean: by their names, by their body, or among someone's own."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tempqa.common.text import fold, initials
from tempqa.kb.lexicon import Entry, Hit
from tempqa.kb.names.matching import WHOLE
from tempqa.link.binding.bindings import Features, surprise
from tempqa.link.binding.context import GOOD_FIT, PLAUSIBLE, Context
from tempqa.link.entities.names import BY_ALIAS, lag, misfit

_POSTS = 4
_BODIES = 3
_LEAST_QUALITY = 0.6
#: With a lower fit, a post that lacks the words has another title, and is no way to say this one.
_SAME_TITLE = 0.8


class Post(NamedTuple):
    #: Several, if each has the title: "Member of the 50th Parliament", "of the 51st".
    entities: tuple[str, ...]
    features: Features
    #: Whether one of its names is the title and the owner, with nothing more.
    is_spelled: bool = False


class Titles:
    def __init__(self, context: Context, words: str) -> None:
        self._context, self._kb, self._marks = context, context.kb, context.marks
        self._words, self._holds = words, context.marks.holds_office or ""

    def named(self, owner: str, how: str) -> list[Post]:
        """Those whose names have the title and `owner`."""
        key = " ".join(fold(f"{self._words} {owner}"))
        hits = [hit for hit in self._kb.lexicon.find([key])[key] if hit.quality >= _LEAST_QUALITY]
        famous = [] if owner else self._best_known(hits)
        tried = list(dict.fromkeys([*hits[: 2 * _POSTS], *famous]))
        held = self._kb.incoming((hit.entity, self._holds) for hit in tried)
        posts = [hit for hit in tried if held[hit.entity, self._holds]]
        return [
            Post(
                (hit.entity,),
                {
                    f"post={how}": 1.0,
                    "title_misfit": misfit(hit),
                    "title_says_more": bool(owner) and hit.quality < BY_ALIAS,
                    "post_obscurity": 1 - hit.popularity,
                    "post_namesake": 0.0 if hit in famous else lag(hit, posts[0].merit),
                    "post_misfit": surprise(fit),
                    "post=best known": hit in famous,
                    "post_of_nowhere": bool(famous) and hit.quality >= BY_ALIAS,
                },
                hit.quality >= BY_ALIAS,
            )
            for hit in (one for at, one in enumerate(posts) if at < _POSTS or one in famous)
            # "Women" are no Minister for Women.
            if (fit := self._fit(hit.entity)) >= PLAUSIBLE or hit.quality >= WHOLE
        ]

    def of_bodies(self, bodies: Sequence[str]) -> list[Post]:
        """Those whose names have the bodies', or else that the KB gives to them."""
        marks, bodies = self._marks, bodies[:_BODIES]
        names = (name for one in self._kb.lexicon.entries(bodies).values() for name in _usual(one))
        found = [post for name in names for post in self.named(name, "by_label")]
        if any(post.is_spelled for post in found):
            return found
        heads = [e for own in self._kb.glance(bodies, marks.head_offices).values() for e in own]
        listed = self._kb.incoming((body, link) for body in bodies for link in marks.bodies[:2])
        by_relation = {edge.subject: 0.0 for edges in listed.values() for edge in edges}
        for edge in sorted(heads, key=lambda edge: self._fit(edge.relation)):
            by_relation[edge.entity or ""] = self._fit(edge.relation)
        entries = self._kb.lexicon.entries(by_relation)
        spelled = self._spelled(list(entries))
        fits = {post: max(by_relation[post], self._fit(post)) for post in entries}
        for post in sorted(fits, key=lambda one: (one not in spelled, -fits[one], one))[:_POSTS]:
            if fits[post] >= PLAUSIBLE:
                features = {
                    "post=head" if any(e.entity == post for e in heads) else "post=listed": 1.0,
                    "relation_misfit": surprise(fits[post]),
                    "post_obscurity": 1 - entries[post].popularity,
                    "post_unspelled": post not in spelled and not by_relation[post],
                    "title_is_another": post not in spelled and self._is_another(post),
                }
                found.append(Post((post,), features, post in spelled))
        return found

    def held_by(self, people: Sequence[str], *, may_be_unnamed: bool) -> list[Post]:
        """With `may_be_unnamed`, "took office" is any of them."""
        posts = self._posts_of(people)
        entries = self._kb.lexicon.entries(posts)
        as_any_post = self._fit(self._holds) if self._words else 1.0
        spelled = self._spelled(posts)
        spelled |= {post for post in posts if _names_the_term(self._words, entries[post].label)}
        fits = {post: max(self._fit(post), GOOD_FIT if post in spelled else 0) for post in posts}
        if may_be_unnamed and as_any_post >= PLAUSIBLE and len(posts) > 1:
            posts = self._highest_first(posts)
        found = []
        for place, post in enumerate(posts):
            features = {"post_obscurity": 1 - entries[post].popularity}
            if fits[post] >= max(as_any_post, PLAUSIBLE) or post in spelled:
                is_unspelled = post not in spelled
                features |= {
                    "post=held": 1.0,
                    "relation_misfit": surprise(fits[post]),
                    "post_unspelled": is_unspelled,
                    "title_is_another": is_unspelled and self._is_another(post),
                }
            elif may_be_unnamed and as_any_post >= PLAUSIBLE:
                features |= {
                    "post=unnamed": 1.0,
                    "relation_misfit": surprise(as_any_post),
                    "lesser_post": place > 0,
                    "title_is_another": bool(self._words) and self.is_a_title(),
                }
            else:
                continue
            found.append(Post((post,), features, post in spelled))
        found.sort(key=lambda post: post.features["relation_misfit"])
        alike = [x for x in found if x.is_spelled and fits[x.entities[0]] >= _SAME_TITLE]
        if len(alike) > 1:
            family = tuple(post.entities[0] for post in alike)
            return [Post(family, {**alike[0].features, "post=family": 1.0}, True), *found[:_POSTS]]
        return found[:_POSTS]

    def bodies(self, things: Sequence[str]) -> list[str]:
        """The countries or the bodies that the things are, or are of."""
        marks, context = self._marks, self._context
        edges = context.facts_of(things)
        terms = (edge for edge in edges if edge.relation == self._holds)
        found = [value for term in terms for link, value in term.qualifiers if link in marks.bodies]
        links = (*marks.bodies, *marks.origins[:1])
        own = (*context.facts_of(self._posts_of(things)[:_BODIES]), *edges)
        found += [edge.entity for edge in own if edge.entity and edge.relation in links]
        return list(dict.fromkeys(found if context.are_people(things) else [*found, *things]))

    def is_the_label_of(self, relation: str) -> bool:
        return fold(self._words) == fold(self._kb.labels([relation])[relation])

    def share_without(self, people: Sequence[str]) -> float:
        """Of those who held posts, and none of this title: a head of state need not be a king."""
        held = self._context.holders(
            edge for edge in self._context.glance(people) if edge.relation == self._holds
        )
        if not held or not self.is_a_title():
            return 0.0
        fitting = (own for (_, post), own in held.items() if self._fit(post) >= _SAME_TITLE)
        return 1 - len(set().union(*fitting)) / len(set().union(*held.values()))

    def _best_known(self, hits: Sequence[Hit]) -> list[Hit]:
        """The "President of X" that a bare "president" may mean, if one is better known than it."""
        title, entries = fold(self._words), self._kb.lexicon.entries({hit.entity for hit in hits})
        labels = {iri: fold(entry.label) for iri, entry in entries.items()}
        titled = (x for x in hits if labels.get(x.entity, ())[: len(title) + 1] == (*title, "of"))
        best = max(titled, key=lambda hit: hit.popularity, default=None)
        least = max((hit.popularity for hit in hits if hit.quality >= 1), default=0.0)
        return [best] if best and best.popularity > least else []

    def _highest_first(self, posts: Sequence[str]) -> list[str]:
        """A seat that many have held is much referred to, and still less than heading a country."""
        headed = self._kb.incoming((x, link) for x in posts for link in self._marks.head_offices)
        heads = {post for (post, _), edges in headed.items() if edges}
        return sorted(posts, key=lambda post: post not in heads)

    def _spelled(self, posts: Sequence[str]) -> set[str]:
        """Those of them that have the title's words in a name, or that it is the initials of."""
        key = " ".join(fold(self._words))
        hits = self._kb.lexicon.find([key], posts)[key] if key and posts else []
        entries = self._kb.lexicon.entries(posts).items()
        titles = {post: fold(entry.label.partition(" of ")[0]) for post, entry in entries}
        shortened = {
            post for post, title in titles.items() if len(title) > 1 and initials(title) == key
        }
        return shortened | {hit.entity for hit in hits if hit.quality >= _LEAST_QUALITY}

    def _posts_of(self, people: Sequence[str]) -> list[str]:
        """The best known first."""
        held = {edge.entity for edge in self._context.facts_by(people, self._holds) if edge.entity}
        entries = self._kb.lexicon.entries(held)
        return sorted(entries, key=lambda post: (-entries[post].popularity, post))

    def is_a_title(self) -> bool:
        """Whether the KB has posts of that very title, though not where it is looked for."""
        return bool(self._of_that_title)

    @cached_property
    def _of_that_title(self) -> list[Post]:
        return self.named("", "bare")

    def _is_another(self, post: str) -> bool:
        """A king heads a state as a president does, but is none. A full title means one post."""
        if " of " in self._words and any(one.is_spelled for one in self._of_that_title):
            return True
        return self._fit(post) < _SAME_TITLE and self.is_a_title()

    def _fit(self, iri: str) -> float:
        return self._context.fit(self._words, iri).same


def _usual(body: Entry) -> list[str]:
    """Its label, and the longest name that only shortens that: "United States"."""
    label = fold(body.label)
    short = [
        x for x in body.names if 1 < len(own := fold(x)) < len(label) and label[: len(own)] == own
    ]
    return [body.label, *sorted(short, key=len)[-1:]]


def _names_the_term(words: str, title: str) -> bool:
    """As "presidency" does for a president, and "governorship" for a governor."""
    said, head = words.lower(), title.lower().partition(" ")[0]
    return len(said) > len(head) > 4 and " " not in said and said.startswith(head[:-1])
