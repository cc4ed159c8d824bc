"""From the systems' lists for one headword to the pages that evaluators see (Kovář, sections 3 to 5)."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple

from comparisons.method.output import Kind
from comparisons.method.pages.blinding import drop_one_sided_details
from comparisons.method.pages.content import A, B, Item, PageContent, Pair, Row
from comparisons.method.pages.headwords import Forms, Headword
from comparisons.method.pages.index import Index, scales_differ
from comparisons.method.pages.items import (
    LONG_LIST,
    Difference,
    KeyedList,
    difference,
    distinct,
    key,
    readable,
    shortened,
)
from comparisons.method.pages.relations import for_headword
from comparisons.method.pages.rules import TERMS_PER_PAGE, Rules
from comparisons.method.pages.selection import Selection

Sketch = dict[int, KeyedList]
"""A system's lists for one headword, by their relations' places in the pairing."""


class Sampled(NamedTuple):
    """A sampled headword. A term list has one, which is blank."""

    headword: Headword
    forms: Forms
    stratum: str = ""


class Diff(NamedTuple):
    """What two systems differ in on one headword, or on a whole term list. It has no rows if they agree."""

    pair: Pair
    content: PageContent
    near_misses: tuple[int, int]


class Differ:
    """Finds what pairs of systems differ in, one headword at a time."""

    def __init__(self, systems: Sequence[Index], rules: Rules, selection: Selection) -> None:
        self.systems, self.rules, self.depth = systems, rules, selection.depth
        self.names = [relation.name for relation in selection.pairing]
        compared = [
            (number, each.names) for number, each in enumerate(selection.pairing) if not each.left_out
        ]
        self.numbers = [{names[at]: number for number, names in compared} for at in range(len(systems))]
        # A detail that only some systems give would tell the sides apart.
        asked = {
            "scores": rules.show_scores,
            "frequencies": rules.show_scores,
            "examples": rules.show_examples,
        }
        self.details = {
            name for name in asked if asked[name] and all(name in each.details for each in systems)
        }
        self.scores_withheld = "scores" in self.details and scales_differ(systems)
        if self.scores_withheld:
            self.details.remove("scores")

    def diffs(self, sampled: Sampled, pairs: Sequence[Pair]) -> list[Diff]:
        """Compare each pair of systems that both have the headword."""
        sketches = self.sketches(sampled, {system for pair in pairs for system in pair})
        return [
            self._diff((a, b), sampled.headword, sketches[a], sketches[b])
            for a, b in pairs
            if a in sketches and b in sketches
        ]

    def sketches(self, sampled: Sampled, systems: set[int]) -> dict[int, Sketch]:
        """Fetch the compared lists of those of the systems that have the headword.

        Very long lists are fetched twice, so that no two are ever held whole: first for their tops, then for the
        items further down that are in another's top.
        """
        words = {system: word for system in systems if (word := sampled.forms[system])}
        found = {system: dict(self._lists(system, word)) for system, word in words.items()}
        every = [each for sketch in found.values() for each in sketch.values()]
        if all(len(each.ranked.items) < LONG_LIST for each in every):
            return found
        tops = [
            (form, ranked.items[at])
            for ranked, keys in every
            for form, at in islice(keys.items(), self.depth)
        ]
        wanted = {each for form, item in tops for each in (form, key(item, self.rules.match_case))}
        return {system: dict(self._lists(system, word, wanted)) for system, word in words.items()}

    def _lists(
        self, system: int, word: Headword, wanted: Collection[str] = ()
    ) -> Iterator[tuple[int, KeyedList]]:
        index, numbers, match_case = self.systems[system], self.numbers[system], self.rules.match_case
        for name, place in index.relations(word).items():
            if name in numbers:
                ranked = shortened(index.lists[place], self.depth, match_case, wanted)
                yield numbers[name], KeyedList(ranked, distinct(ranked, match_case))

    def _diff(self, pair: Pair, headword: Headword, sketch_a: Sketch, sketch_b: Sketch) -> Diff:
        page, near_a, near_b = PageContent(headword.lemma, headword.pos, [], 0), 0, 0
        for number in sorted(sketch_a.keys() | sketch_b.keys()):
            a, b = sketch_a.get(number), sketch_b.get(number)
            found = difference(a, b, self.depth, self.rules.match_case)
            page.hidden += len(found.common)
            if found.size:
                page.rows.append(self._row(number, headword, a, b, found))
                near_a, near_b = near_a + found.near_misses[0], near_b + found.near_misses[1]
        return Diff(pair, page, (near_a, near_b))

    def _row(
        self, number: int, headword: Headword, a: KeyedList | None, b: KeyedList | None, found: Difference
    ) -> Row:
        common = []
        if a and b and self.rules.show_common:
            common = [max(readable(a.ranked.items[i]), readable(b.ranked.items[j])) for i, j in found.common]
        return Row(
            relation=number,
            name=for_headword(self.names[number], headword.lemma),
            sides=(self._items(a, found.own[0]), self._items(b, found.own[1])),
            whole=self.systems[0].kind == Kind.SKETCH and found.size > self.rules.threshold,
            hidden=len(found.common),
            common=common,
        )

    def _items(self, keyed: KeyedList | None, own: list[tuple[int, int]]) -> list[Item] | None:
        if keyed is None:
            return None
        ranked = keyed.ranked
        scores = ranked.scores if "scores" in self.details else None
        frequencies = ranked.frequencies if "frequencies" in self.details else None
        examples = ranked.examples if "examples" in self.details else None
        return [
            Item(
                readable(ranked.items[at]),
                rank,
                scores[at] if scores else None,
                frequencies[at] if frequencies else None,
                readable(examples[at]) if examples else "",
            )
            for rank, at in own
        ]

    def blinded(self, page: PageContent) -> PageContent:
        """Take from a page the details that would mark a side."""
        return drop_one_sided_details(page) if self.details else page


def bands_needed(terms: PageContent) -> int:
    """Count the pages that a pair's differing terms fill."""
    return ceil(max(len(terms.items(side)) for side in (A, B)) / TERMS_PER_PAGE)


def band(terms: PageContent, number: int, bands: int) -> PageContent:
    """Give one band of a pair's terms, with each side spread evenly in rank order. It may have no rows."""
    rows = []
    for row in terms.rows:
        a, b = (_part(side or [], number, bands) for side in row.sides)
        if a or b:
            rows.append(Row(0, "", (a, b), False, row.hidden, _part(row.common, number, bands)))
    return PageContent("", "", rows, terms.hidden)


def _part[T](items: list[T], number: int, parts: int) -> list[T]:
    start, end = (-(-len(items) * each // parts) for each in (number, number + 1))
    return items[start:end]
