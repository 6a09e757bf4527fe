"""Binds a noun to a post that its subject holds: by its owner, its holder, or the other names."""

from collections.abc import Iterator, Sequence

from tempqa.copying import replace
from tempqa.kb.matching import WHOLE
from tempqa.link.binding import timing
from tempqa.link.binding.bindings import Binding, Mention, Sample, merged, surprise
from tempqa.link.binding.context import PLAUSIBLE
from tempqa.link.binding.facts import Slot
from tempqa.link.binding.further import further_slots
from tempqa.link.binding.names import misfit
from tempqa.link.binding.settled import links_for
from tempqa.link.binding.site import Site
from tempqa.link.routes import Route, Step
from tempqa.logic import Node, Text, Var, call
from tempqa.result import Link
from tempqa.text import fold

_POSTS = 4
_LEAST_QUALITY = 0.6
_MISFIT = 6.0
#: The least fit of a post whose name has the very words.
_SPELLED_FIT = 0.5
_SAME_TITLE = 0.8

#: A post, what it settles, and the slot that it has taken up.
Found = tuple[str, Binding, Slot | None]


def _is_spelled(titled: tuple[str, Binding]) -> bool:
    return titled[1].features["title_misfit"] <= _MISFIT * (1 - WHOLE) + 0.01


def _unspelled(post: Binding) -> Binding:
    return Binding(features={"under_unspelled": "title_misfit" not in post.features})


def by_post(site: Site) -> list[Binding]:
    context, fact = site.context, site.fact
    is_bare = len(fact.slots) == 1 and not site.is_named(fact.slots[0].node)
    around = [one.entities for one in (*site.bound.names.values(), *site.bound.values)]
    if (key := ("post", site.key, *around * is_bare)) not in context.found:
        context.found[key] = list(_ByPost(site).bindings())
    found = context.found[key]
    if fact.is_a_kind and isinstance(fact.slots[0].node, Text):  # "President Orlo" says which Orlo
        return [replace(one, atoms=(), values=(), relations=()) for one in found]
    held = {value.entities for value in site.bound.values}
    again = Binding(features={"post=again": 1.0})
    return [merged(one, again) if one.values[0].entities in held else one for one in found]


class _ByPost:
    def __init__(self, site: Site) -> None:
        self._site, self._context, self._fact, self._bound = (
            site,
            site.context,
            site.fact,
            site.bound,
        )
        self._kb, self._marks = site.context.kb, site.context.marks
        self._holds = self._marks.holds_office or ""

    def bindings(self) -> Iterator[Binding]:
        fact = self._fact
        if not (self._holds and self._context.allows(self._holds) and fact.slots):
            return
        holder, *others = sorted(fact.slots, key=lambda slot: slot.role != "subject")
        if any(not self._site.is_known(slot.node) for slot in others):
            return
        if given := self._given():
            yield from self._held_as_given(holder, others, given)
            return
        owned = [found for slot in others[:2] for found in self._of_an_owner(slot)]
        if not self._site.is_named(holder.node):
            bare = (
                self._bare(holder)
                if fact.words and fact.is_a_noun and (not owned or len(others) > 1)
                else []
            )
            for found in [*owned, *bare]:
                yield from self._held_by_some(holder, others, *found)
            return
        for sample, settled in self._holders(holder.node, owned):
            for found in [*owned, *self._held(sample.entities, has_owner=bool(others))]:
                for binding in self._held_by_named(holder, sample, others, *found):
                    yield merged(settled, binding)

    def _given(self) -> list[Found]:
        """The posts that the user says its words are."""
        posts = list(self._context.settled.posts_for(self._fact))
        held = self._kb.incoming((post, self._holds) for post, _ in posts)
        return [(post, Binding(), owner) for post, owner in posts if held[post, self._holds]]

    def _held_as_given(
        self, holder: Slot, others: Sequence[Slot], given: Sequence[Found]
    ) -> Iterator[Binding]:
        for found in given:
            if not self._site.is_named(holder.node):
                yield from self._held_by_some(holder, others, *found)
                continue
            for sample, settled in self._holders(holder.node, given):
                for binding in self._held_by_named(holder, sample, others, *found):
                    yield merged(settled, binding)

    def _holders(self, node: Node, owned: Sequence[Found]) -> Iterator[tuple[Sample, Binding]]:
        """A bare surname is also looked for among those who held the post."""
        yield from self._site.meanings(node)[: _POSTS if isinstance(node, Text) else None]
        if isinstance(node, Text) and node not in self._bound.names:
            held = self._kb.incoming((post, self._holds) for post, _, _ in owned)
            people = {edge.subject for edges in held.values() for edge in edges}
            for mention in self._context.names.among(node.value, people)[:3]:
                if len(mention.entities) == 1:
                    yield Sample(mention.entities), Binding(names={node: mention})

    def _of_an_owner(self, slot: Slot) -> list[Found]:
        context, words, found = self._context, self._fact.words, list[Found]()
        if not words:
            return found
        if isinstance(name := slot.node, Text):
            is_settled = links_for(name.value, context.settled.entities)
            titled = [] if is_settled else list(self._titled(name.value, "by_name"))
            found += [(post, own, slot) for post, own in titled]
            if any(map(_is_spelled, titled)):
                return found
            options = [
                (Sample(one.entities), Binding(names={name: one}))
                for one in (
                    [self._bound.names[name]]
                    if name in self._bound.names
                    else context.names.of_a_place(name.value)
                )
            ]
        else:
            options = list(self._site.meanings(slot.node))
        for sample, settled in options[:3]:
            if context.are_people(sample.entities):  # "X's vice president"
                under = Binding((call("under", self._fact.handle, slot.node),), {"way=under": 1.0})
                posts = self._of_bodies(self._bodies(sample.entities))
                found += [
                    (p, merged(settled, under, own, _unspelled(own)), slot) for p, own in posts
                ]
            elif isinstance(slot.node, Text):
                found += [
                    (p, merged(settled, own), slot) for p, own in self._of_bodies(sample.entities)
                ]
        return found

    def _titled(self, owner: str, how: str) -> Iterator[tuple[str, Binding]]:
        key = " ".join(fold(f"{self._fact.words} {owner}"))
        hits = [hit for hit in self._kb.lexicon.find([key])[key] if hit.quality >= _LEAST_QUALITY]
        held = self._kb.incoming((hit.entity, self._holds) for hit in hits[: 2 * _POSTS])
        posts = [hit for hit in hits[: 2 * _POSTS] if held[hit.entity, self._holds]]
        for hit in posts[:_POSTS]:
            fit = self._context.fit(self._fact.words, hit.entity).same
            if hit.quality < WHOLE and fit < PLAUSIBLE:  # "women" are no Minister for Women
                continue
            features = {
                f"post={how}": 1.0,
                "title_misfit": misfit(hit),
                "post_obscurity": 1 - hit.popularity,
                "post_namesake": _MISFIT * (posts[0].merit - hit.merit),
                "post_misfit": surprise(fit),
            }
            yield hit.entity, Binding(features=features)

    def _of_bodies(self, bodies: Sequence[str]) -> Iterator[tuple[str, Binding]]:
        """Those that the KB gives to the bodies, or whose names have theirs."""
        marks, bodies = self._marks, bodies[:3]
        titled = [
            x for label in self._kb.labels(bodies).values() for x in self._titled(label, "by_label")
        ]
        yield from titled
        if any(map(_is_spelled, titled)):
            return
        heads = [e for own in self._kb.glance(bodies, marks.head_offices).values() for e in own]
        listed = self._kb.incoming(
            (body, relation) for body in bodies for relation in marks.bodies[:2]
        )
        posts = {edge.subject: 0.0 for edges in listed.values() for edge in edges}
        for edge in heads:
            if edge.entity:
                by_relation = self._context.fit(self._fact.words, edge.relation).same
                posts[edge.entity] = max(posts.get(edge.entity, 0.0), by_relation)
        entries = self._kb.lexicon.entries(posts)
        fits = {
            p: max(own, self._context.fit(self._fact.words, p).same) for p, own in posts.items()
        }
        for post in sorted(entries, key=lambda one: (-fits[one], one))[:_POSTS]:
            if fits[post] >= PLAUSIBLE:
                features = {
                    "post=head" if any(e.entity == post for e in heads) else "post=listed": 1.0,
                    "relation_misfit": surprise(fits[post]),
                    "post_obscurity": 1 - entries[post].popularity,
                    "title_is_another": fits[post] < _SAME_TITLE and self._is_a_title(),
                }
                yield post, Binding(features=features)

    def _is_a_title(self) -> bool:
        """Whether the KB has posts of that very title, though not where it is looked for."""
        return any(self._titled("", "bare"))

    def _bodies(self, things: Sequence[str]) -> list[str]:
        """The countries or the bodies that the things are, or are of."""
        marks, context = self._marks, self._context
        edges = context.facts_of(things)
        posts = self._by_fame([e.entity for e in edges if e.relation == self._holds and e.entity])
        found = [
            v
            for e in edges
            if e.relation == self._holds
            for r, v in e.qualifiers
            if r in marks.bodies
        ]
        own = [*context.facts_of(posts[:3]), *edges]
        found += [
            e.entity for e in own if e.entity and e.relation in (*marks.bodies, *marks.origins[:1])
        ]
        return list(dict.fromkeys([*found, *things * (not context.are_people(things))]))

    def _by_fame(self, posts: Sequence[str]) -> list[str]:
        entries = self._kb.lexicon.entries(posts)
        return sorted(entries, key=lambda post: (-entries[post].popularity, post))

    def _held(self, people: Sequence[str], *, has_owner: bool = False) -> list[Found]:
        """The posts of these people that the words may mean."""
        context, words = self._context, self._fact.words
        edges = [e for e in context.facts_of(people) if e.relation == self._holds and e.entity]
        posts = self._by_fame([edge.entity for edge in edges if edge.entity])
        entries = self._kb.lexicon.entries(posts)
        any_post = context.fit(words, self._holds).same if words else 1.0  # "took office"
        key = " ".join(fold(words))
        hits = self._kb.lexicon.find([key], posts)[key] if key else []
        spelled = {hit.entity for hit in hits if hit.quality >= _LEAST_QUALITY}
        found: list[tuple[float, Found]] = []
        for place, post in enumerate(posts):
            fit = max(context.fit(words, post).same, _SPELLED_FIT * (post in spelled))
            features = {
                "post=held" if fit >= any_post else "post=unnamed": 1.0,
                "relation_misfit": surprise(max(fit, any_post)),
                "post_obscurity": 1 - entries[post].popularity,
                "lesser_post": float(place > 0 and fit < any_post),
                "title_is_another": any_post <= fit < _SAME_TITLE
                and post not in spelled
                and self._is_a_title(),
                "post_unspelled": float(fit >= any_post and post not in spelled),
            }
            if max(fit, any_post) >= PLAUSIBLE and not (has_owner and fit < any_post):
                found.append((max(fit, any_post), (post, Binding(features=features), None)))
        return [one for _, one in sorted(found, key=lambda pair: -pair[0])[:_POSTS]]

    def _bare(self, holder: Slot) -> list[Found]:
        """A post with no owner takes it from the rest of the question, or is the best known."""
        bound = self._bound
        named = [mention.entities[0] for mention in bound.names.values()]
        posts = [value.entities[0] for value in bound.values]
        found: list[Found] = []
        if known := next(iter(self._site.meanings(holder.node)), None):
            found += self._held(known[0].entities, has_owner=True)
        near = [*self._of_bodies(self._bodies(posts)[:2]), *self._of_bodies(self._bodies(named))]
        near += [(post, own) for post, own, _ in self._held(named, has_owner=True)]
        in_context = Binding(features={"post_from_context": 1.0})
        found += [(post, merged(own, in_context), None) for post, own in near]
        found += [(post, own, None) for post, own in self._titled("", "bare")]
        return found

    def _held_by_some(
        self, holder: Slot, others: Sequence[Slot], post: str, own: Binding, taken: Slot | None
    ) -> Iterator[Binding]:
        edges = self._kb.incoming([(post, self._holds)])[post, self._holds]
        if not edges:
            return
        route = Route((Step(self._holds, False),), tuple(edges))
        features = {"few_facts": len(edges) ** -0.5}
        if known := self._bound.samples.get(holder.node):
            held = (e.entity for e in self._context.facts_of(known.entities))
            is_met = post in held or bool(set(known.entities).intersection(route.ends))
            features["unmet_in_sample"] = float(not is_met)
        sample = Sample(tuple(route.ends), post)
        found = merged(own, Binding(features=features, samples={holder.node: sample}))
        yield from self._written(holder, sample, others, route, found, taken)

    def _held_by_named(
        self,
        holder: Slot,
        sample: Sample,
        others: Sequence[Slot],
        post: str,
        own: Binding,
        taken: Slot | None,
    ) -> Iterator[Binding]:
        facts = self._context.facts_of(sample.entities)
        edges = [edge for edge in facts if edge.relation == self._holds and edge.entity == post]
        if edges:
            features = {"uncovered": 1 - len({e.subject for e in edges}) / len(sample.entities)}
        else:
            features = {"no_such_fact" if self._fact.may_fail else "unmet": 1.0}
            features["unlike_ends"] = float(all(edge.relation != self._holds for edge in facts))
            edges = self._kb.incoming([(post, self._holds)])[post, self._holds]
        if edges:
            route = Route((Step(self._holds, True),), tuple(edges))
            found = merged(own, Binding(features=features))
            yield from self._written(holder, sample, others, route, found, taken)

    def _written(
        self,
        holder: Slot,
        sample: Sample,
        others: Sequence[Slot],
        route: Route,
        found: Binding,
        taken: Slot | None,
    ) -> Iterator[Binding]:
        context, fact, post = self._context, self._fact, route.edges[0].entity
        assert post is not None
        dated = sum(edge.dated for edge in route.edges) / len(route.edges)
        timed, _ = next(timing.timings(context, fact, self._holds, dated, {}))
        said = (
            f"{fact.words} {taken.node.value}"
            if taken and isinstance(taken.node, Text)
            else fact.words
        )
        own = Binding(
            (context.atom(self._holds, fact.handle, holder.node, context.term([post])),),
            {"way=post": 1.0},
            values=(Mention(said, (post,), {}),),
            relations=(Link(fact.words, self._holds, "", 1.0),),
        )
        rest = [slot for slot in others if slot != taken]
        if rest and taken is None:
            own = merged(own, Binding(features={"post_without_its_owner": 1.0}))
        whole = merged(merged(own, found), timed)
        about = holder.node if isinstance(holder.node, Var | Text) else Var("unused")
        for binding in further_slots(self._site, whole, rest, route, about, sample):
            if taken or not binding.ignored:
                yield binding
