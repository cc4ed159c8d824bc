"""From two outputs to the pages that evaluators see (Kovář, sections 3 to 5)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import TypeVar

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.method.pages.blinding import drop_one_sided_details
from comparisons.method.pages.content import Item, PageContent, Row
from comparisons.method.pages.headwords import Headword, match_headwords, sample, shown
from comparisons.method.pages.items import Difference, difference, distinct, readable
from comparisons.method.pages.relations import Pair, Sketch, for_headword, pair_relations, sketches
from comparisons.method.pages.rules import DEFAULT_DEPTH, TERMS_PER_PAGE, Rules
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress, no_progress

T = TypeVar("T")


@dataclass
class Selection:
    """What went into the pages, and what did not."""

    depth: int
    depth_dropped: bool
    pairing: list[Pair]
    shared: int
    """Headwords that both systems have."""
    only: tuple[int, int]
    not_sampled: int
    not_found: list[str]
    identical: int = 0
    hidden: int = 0
    near_misses: list[int] = field(default_factory=lambda: [0, 0])


def make_pages(
    a: OutputContent, b: OutputContent, rules: Rules, progress: Progress = no_progress
) -> tuple[list[PageContent], Selection]:
    """The pages in order of headword or rank. There are none if nothing differs."""
    sketches_a, sketches_b = sketches(a), sketches(b)
    matches = match_headwords(sketches_a, sketches_b)
    depth = rules.depth or min(_longest(output, rules.match_case) for output in (a, b))
    chosen, not_found = (matches, []) if a.kind == Kind.TERMS else sample(matches, rules)
    if not matches:
        raise _nothing_shared(list(sketches_a), list(sketches_b))
    if not chosen:
        raise InputError("None of the listed headwords is in both outputs. Put one headword on each line.")
    account = Selection(
        depth=depth,
        depth_dropped=rules.depth is None and depth < DEFAULT_DEPTH[a.kind],
        pairing=pair_relations(
            [(sketches_a[one], sketches_b[other]) for one, other in matches], depth, rules
        ),
        shared=len(matches),
        only=(len(sketches_a) - len(matches), len(sketches_b) - len(matches)),
        not_sampled=len(matches) - len(chosen),
        not_found=not_found,
    )
    builder = _Builder(a, b, rules, account)
    pages = []
    for done, match in enumerate(chosen):
        progress(done / len(chosen))
        page = builder.page(shown(match), sketches_a[match[0]], sketches_b[match[1]])
        if page.rows:
            pages.append(page)
            account.hidden += page.hidden
        else:
            account.identical += 1
    if pages and a.kind == Kind.TERMS:
        pages = _spread_terms(pages[0].rows[0])
    if builder.scores or builder.frequencies or builder.examples:
        pages = [drop_one_sided_details(page) for page in pages]
    return pages, account


def _nothing_shared(a: list[Headword], b: list[Headword]) -> InputError:
    first, second = (", ".join(word.lemma for word in words[:3]) for words in (a, b))
    message = f"They have no headword in common: one starts with {first}; the other with {second}."
    if 1 in (len(a), len(b)):
        message += " A file with no headwords takes its name as one. If it is a term list, choose that kind."
    return InputError(message)


def _longest(output: OutputContent, match_case: bool) -> int:
    """The length of the longest list without repeats, up to the default depth."""
    default, longest = DEFAULT_DEPTH[output.kind], 0
    for ranked in output.lists:
        if longest < min(default, len(ranked.items)):
            longest = max(longest, len(distinct(ranked, match_case)))
    return min(default, longest)


class _Builder:
    def __init__(self, a: OutputContent, b: OutputContent, rules: Rules, account: Selection) -> None:
        self.kind, self.rules, self.account = a.kind, rules, account

        # A detail that only one system gives would tell the sides apart.
        def both_give(column: str) -> bool:
            return all(any(any(getattr(each, column)) for each in output.lists) for output in (a, b))

        self.scores = rules.show_scores and both_give("scores")
        self.frequencies = rules.show_scores and both_give("frequencies")
        self.examples = rules.show_examples and both_give("examples")
        compared = [(number, pair) for number, pair in enumerate(account.pairing) if not pair.left_out]
        self.numbers_a = {pair.a: number for number, pair in compared}
        self.numbers_b = {pair.b: number for number, pair in compared}

    def page(self, headword: Headword, sketch_a: Sketch, sketch_b: Sketch) -> PageContent:
        lists_a = {self.numbers_a[name]: each for name, each in sketch_a.items() if name in self.numbers_a}
        lists_b = {self.numbers_b[name]: each for name, each in sketch_b.items() if name in self.numbers_b}
        page = PageContent(headword.lemma, headword.pos, [], 0)
        for number in sorted(lists_a.keys() | lists_b.keys()):
            a, b = lists_a.get(number), lists_b.get(number)
            found = difference(a, b, self.account.depth, self.rules.match_case)
            page.hidden += len(found.common)
            if found.size:
                page.rows.append(self._row(number, headword, a, b, found))
                for system, count in enumerate(found.near_misses):
                    self.account.near_misses[system] += count
        return page

    def _row(
        self, number: int, headword: Headword, a: RankedList | None, b: RankedList | None, found: Difference
    ) -> Row:
        common = []
        if a and b and self.rules.show_common:
            common = [max(readable(a.items[in_a]), readable(b.items[in_b])) for in_a, in_b in found.common]
        return Row(
            relation=number,
            name=for_headword(self.account.pairing[number].name, headword.lemma),
            sides=(self._items(a, found.own[0]), self._items(b, found.own[1])),
            whole=self.kind == Kind.SKETCH and found.size > self.rules.threshold,
            hidden=len(found.common),
            common=common,
        )

    def _items(self, ranked: RankedList | None, own: list[tuple[int, int]]) -> list[Item] | None:
        if ranked is None:
            return None
        scores = ranked.scores if self.scores else None
        frequencies = ranked.frequencies if self.frequencies else None
        examples = ranked.examples if self.examples else None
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


def _spread_terms(row: Row) -> list[PageContent]:
    """Terms are diffed over the whole depth, then each side is spread evenly over the pages."""
    a, b = (side or [] for side in row.sides)
    count = ceil(max(len(a), len(b)) / TERMS_PER_PAGE)
    parts = zip(_split(a, count), _split(b, count), _split(row.common, count), strict=True)
    return [
        PageContent("", "", [Row(0, "", (left, right), False, row.hidden, common)], row.hidden)
        for left, right, common in parts
    ]


def _split(items: Sequence[T], count: int) -> list[list[T]]:
    cuts = [-(-len(items) * part // count) for part in range(count + 1)]
    return [list(items[cuts[part] : cuts[part + 1]]) for part in range(count)]
