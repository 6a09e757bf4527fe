"""Binds a noun to a post that its subject holds: by its owner, its holder, or the other names."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tempqa.common.copying import replace
from tempqa.common.text import fold
from tempqa.kb.schema import Edge
from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Mention, Sample, merged
from tempqa.link.binding.context import GOOD_FIT
from tempqa.link.binding.facts import Slot
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.settled import links_for
from tempqa.link.binding.site import Site
from tempqa.link.binding.titles import Post, Titles
from tempqa.link.routes import Route, Step
from tempqa.logic import Text, call
from tempqa.result.records import Link

_NAMESAKES = 4


class _Found(NamedTuple):
    post: Post
    #: What finding it has settled.
    binding: Binding = Binding()
    #: The argument that says whose post it is.
    owner: Slot | None = None


def by_post(site: Site) -> list[Binding]:
    context, fact = site.context, site.fact
    holds = context.marks.holds_office
    if not (holds and context.allows(holds) and fact.slots):
        return []
    is_bare = len(fact.slots) == 1 and not site.is_named(fact.slots[0].node)
    around = [one.entities for one in (*site.bound.names.values(), *site.bound.values) if is_bare]
    if (key := ("post", site.key, *around)) not in context.found:
        context.found[key] = list(_ByPost(site, holds).bindings())
    found = context.found[key]
    if fact.is_a_kind and isinstance(fact.slots[0].node, Text):  # "President Orlo" says which Orlo
        return [replace(one, atoms=(), values=(), relations=()) for one in found]
    held = {value.entities for value in site.bound.values}
    again = Binding(features={"post=again": 1.0})
    return [merged(one, again) if one.values[0].entities in held else one for one in found]


class _ByPost:
    def __init__(self, site: Site, holds: str) -> None:
        self._site, self._context, self._fact, self._holds = site, site.context, site.fact, holds
        self._titles = Titles(site.context, site.fact.words)
        self._holder, *self._others = sorted(site.fact.slots, key=lambda s: s.role != "subject")

    def bindings(self) -> Iterator[Binding]:
        site, others = self._site, self._others
        if any(slot in site.open for slot in others):
            return
        given = self._given()
        owned = given or [found for slot in others[:2] for found in self._of_an_owner(slot)]
        if not site.is_named(self._holder.node):
            is_bare = not given and (not owned or len(others) > 1)
            for found in [*owned, *(self._bare() if is_bare else ())]:
                yield from self._held_by_some(found)
            return
        for sample, settled in self._holders(owned):
            for found in [*owned, *([] if given else self._their_own(sample.entities))]:
                yield from (merged(settled, one) for one in self._held_by_named(sample, found))

    def _given(self) -> list[_Found]:
        """The posts that the user says its words are."""
        posts = self._context.settled.posts_for(self._fact)
        return [_Found(Post((iri,), {}), owner=slot) for iri, slot in posts if self._terms([iri])]

    def _of_an_owner(self, slot: Slot) -> list[_Found]:
        context, titles, found = self._context, self._titles, list[_Found]()
        if not self._fact.words:
            return found
        options = self._site.meanings(name := slot.node)
        if isinstance(name, Text) and not links_for(name.value, context.settled.entities):
            found += [_Found(post, owner=slot) for post in titles.named(name.value, "by_name")]
            if any(one.post.is_spelled for one in found):
                return found + self._under_its_label(slot, name)
        if isinstance(name, Text) and name not in self._site.bound.names:
            places = context.names.of_a_place(name.value)
            options = [(Sample(one.entities), Binding(names={name: one})) for one in places]
        for sample, settled in options[: _NAMESAKES - 1]:
            if context.are_people(sample.entities):  # "X's vice president"
                for post in titles.of_bodies(titles.bodies(sample.entities)):
                    features = {"way=under": 1.0, "under_unspelled": not post.is_spelled}
                    under = Binding((call("under", self._fact.handle, name),), features)
                    found.append(_Found(post, merged(settled, under), slot))
            elif isinstance(name, Text):
                found += [_Found(post, settled, slot) for post in titles.of_bodies(sample.entities)]
        return found

    def _under_its_label(self, slot: Slot, name: Text) -> list[_Found]:
        """A country's former name has its own posts, and is still used for those of today."""
        if not self._fact.time or name in self._site.bound.names:
            return []
        for place in self._context.names.of(name.value)[:1]:
            label = self._context.kb.labels(place.entities)[place.entities[0]]
            if fold(label) != fold(name.value):
                posts = (post for post in self._titles.named(label, "by_label") if post.is_spelled)
                return [_Found(post, Binding(names={name: place}), slot) for post in posts]
        return []

    def _their_own(self, people: Sequence[str]) -> list[_Found]:
        titles = self._titles
        posts = titles.held_by(people, may_be_unnamed=not self._others)
        is_unmet = self._fact.may_fail and not any(post.is_spelled for post in posts)
        if is_unmet and self._fact.is_a_noun and not self._others:  # to say no, it takes a post
            posts += [post for post in titles.of_bodies(titles.bodies(people)) if post.is_spelled]
        return list(map(_Found, posts))

    def _bare(self) -> list[_Found]:
        """A post with no owner takes it from the rest of the question, or is the best known."""
        fact, titles, bound = self._fact, self._titles, self._site.bound
        named = [mention.entities[0] for mention in bound.names.values()]
        in_context = Binding(features={"post_from_context": 1.0})
        if not fact.is_a_noun:  # "who took office when X died"
            is_any_post = self._context.fit(fact.words, self._holds).same >= GOOD_FIT
            is_any_post &= self._site.open == list(fact.slots)
            near = titles.held_by(named, may_be_unnamed=True) if is_any_post else []
            return [_Found(post, in_context) for post in near]
        if not fact.words:
            return []
        posts = [value.entities[0] for value in bound.values]
        near = titles.of_bodies(titles.bodies(posts)) + titles.of_bodies(titles.bodies(named))
        near += titles.held_by(named, may_be_unnamed=False)
        own = titles.named("", "bare")
        for sample, _ in self._site.meanings(self._holder.node):
            own += titles.held_by(sample.entities, may_be_unnamed=False)
        spelled = {post.entities for post in near if post.is_spelled}
        apart = Binding(features={"post_out_of_context": 1.0})
        return [
            *(
                _Found(x, apart if spelled and x.entities not in spelled else Binding())
                for x in own
            ),
            *(_Found(post, in_context) for post in near),
        ]

    def _holders(self, owned: Sequence[_Found]) -> Iterator[tuple[Sample, Binding]]:
        """A bare surname is also looked for among those who held the post."""
        node = self._holder.node
        yield from self._site.meanings(node)[: _NAMESAKES if isinstance(node, Text) else None]
        if isinstance(node, Text) and node not in self._site.bound.names:
            terms = self._terms([post for found in owned for post in found.post.entities])
            among = self._context.names.among(node.value, {edge.subject for edge in terms})
            for mention in among[:_NAMESAKES]:
                if len(mention.entities) == 1:
                    yield Sample(mention.entities), Binding(names={node: mention})

    def _terms(self, posts: Sequence[str]) -> list[Edge]:
        """A sample."""
        held = self._context.kb.incoming((post, self._holds) for post in posts)
        return [edge for edges in held.values() for edge in edges]

    def _held_by_some(self, found: _Found) -> Iterator[Binding]:
        if not (terms := self._terms(posts := found.post.entities)):
            return
        route = Route((Step(self._holds, False),), tuple(terms))
        features = {"few_facts": 1 / math.sqrt(len(terms))}
        if known := self._site.bound.samples.get(self._holder.node):
            held = {edge.entity for edge in self._context.glance(known.entities)}
            is_met = held.intersection(posts) or set(known.entities).intersection(route.ends)
            features["unmet_in_sample"] = not is_met
        sample = Sample(tuple(route.ends), posts[0])
        own = Binding(features=features, samples={self._holder.node: sample})
        yield from self._written(found, own, route, sample)

    def _held_by_named(self, sample: Sample, found: _Found) -> Iterator[Binding]:
        theirs = self._context.facts_by(sample.entities, self._holds)
        if terms := [edge for edge in theirs if edge.entity in found.post.entities]:
            features = {"uncovered": 1 - len({e.subject for e in terms}) / len(sample.entities)}
        else:
            features = {"no_such_fact" if self._fact.may_fail else "unmet": 1.0}
            features["unlike_ends"], terms = not theirs, self._terms(found.post.entities)
        if terms:
            route = Route((Step(self._holds, True),), tuple(terms))
            yield from self._written(found, Binding(features=features), route, sample)

    def _written(
        self, found: _Found, held: Binding, route: Route, holders: Sample
    ) -> Iterator[Binding]:
        context, fact, holder = self._context, self._fact, self._holder.node
        dated = sum(edge.dated for edge in route.edges) / len(route.edges)
        timed, _ = next(timing.timings(context, fact, self._holds, dated, {}))
        owner, posts = found.owner and found.owner.node, found.post.entities
        said = f"{fact.words} {owner.value}" if isinstance(owner, Text) else fact.words
        rest = [slot for slot in self._others if slot != found.owner]
        own = Binding(
            (context.atom(self._holds, fact.handle, holder, context.term(posts)),),
            {"way=post": 1.0, "post_without_its_owner": bool(rest) and not owner},
            values=(Mention(said, posts, {}),),
            relations=(Link(fact.words, self._holds, "", 1.0),),
        )
        whole = merged(own, Binding(features=found.post.features), found.binding, held, timed)
        for binding in further_slots(self._site, whole, rest, route, holder, holders):
            if owner or not binding.ignored:  # a post's only owner is never left out
                yield binding
