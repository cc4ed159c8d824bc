"""What a researcher should know about the pages before anyone votes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from comparisons.method.pages.content import Pair
from comparisons.method.pages.diff import Diff
from comparisons.method.pages.selection import Selection
from comparisons.method.pages.workload import Workload, seconds_a_page

BUTTON_IMBALANCE = 1.2
EXAMPLES = 5
GIVEAWAY_GAP = 0.3
GIVEAWAY_MIN_ITEMS = 10

_GIVEAWAYS: dict[str, Callable[[str], bool]] = {
    "have several words": lambda text: " " in text,
    "are capitalised": lambda text: text[:1].isupper(),
}


@dataclass
class SystemPreview:
    """One system's part of the pages, summed over its pairs."""

    items: int = 0
    """Those that differ."""
    item_buttons: int = 0
    relation_buttons: int = 0
    near_misses: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def share_with_buttons(self) -> float | None:
        return self.item_buttons / self.items if self.items else None


@dataclass
class PairPreview:
    """How much two systems differ. `a` and `b` are their positions. A pair belongs to one round."""

    a: int
    b: int
    round: int = 1
    subjects: int = 0
    """The sampled headwords that both have, or the first round's number of bands of terms."""
    pages: int = 0
    differences: int = 0
    common: int = 0
    """Items that both have, on every sampled headword, with a page or not."""
    subjects_by_stratum: dict[str, int] = field(default_factory=dict)

    @property
    def share_differing(self) -> float:
        """The share of the two systems' compared items that the other lacks."""
        return self.differences / max(1, self.differences + 2 * self.common)


@dataclass
class Preview:
    """The pages of every round so far."""

    account: Selection
    pages: int
    systems: list[SystemPreview]
    warnings: list[str]
    pairs: list[PairPreview] = field(default_factory=list)
    subjects: list[int] = field(default_factory=list)
    """For each round, the headwords or bands that have a page. An evaluator sees each at most once."""

    def __post_init__(self) -> None:
        if self.pages and not self.pairs:  # Version 0.1 stored neither: it had one pair and one round.
            subjects = self.pages + self.account.identical
            self.pairs = [PairPreview(0, 1, 1, subjects, self.pages, self.differences, self.account.hidden)]
            self.subjects = [self.pages]

    @property
    def differences(self) -> int:
        return sum(system.items for system in self.systems)

    @property
    def shares(self) -> dict[Pair, float]:
        """Each pair's share of the subjects on which it has a page. The rest are known ties."""
        return {(pair.a, pair.b): pair.pages / max(1, pair.subjects) for pair in self.pairs}

    def workload(self, quota: int | None, checks: int, first_round: int = 1) -> Workload:
        """Guess the pages and time of an evaluator who gets at most `quota` pages from a round on, and the checks."""
        subjects = sum(self.subjects[first_round - 1 :])
        pairs = [pair for pair in self.pairs if pair.round >= first_round]
        pages = min(quota or subjects, subjects) + min(checks, self.subjects[-1])
        seconds = seconds_a_page(sum(pair.pages for pair in pairs), sum(pair.differences for pair in pairs))
        return Workload(pages, max(1, round(pages * seconds / 60)))


class RoundCounter:
    """Adds a round's differences to a preview as they are found."""

    def __init__(self, preview: Preview, pairs: Sequence[Pair]) -> None:
        self.preview = preview
        preview.subjects.append(0)
        self.pairs = {pair: PairPreview(*pair, round=len(preview.subjects)) for pair in pairs}
        preview.pairs += self.pairs.values()
        self.buttons: Counter[Pair] = Counter()
        """A system's item buttons against another."""
        self.items: Counter[int] = Counter()
        self.giveaways: Counter[tuple[int, str]] = Counter()

    def add(self, diff: Diff, stratum: str) -> None:
        pair, rows = self.pairs[diff.pair], diff.content.rows
        pair.subjects += 1
        if stratum:
            pair.subjects_by_stratum[stratum] = pair.subjects_by_stratum.get(stratum, 0) + 1
        pair.common += diff.content.hidden
        self.preview.account.hidden += diff.content.hidden if rows else 0
        for side, position in enumerate(diff.pair):
            system = self.preview.systems[position]
            texts = [item.text for item in diff.content.items(side)]
            buttons = sum(len(row.sides[side] or ()) for row in rows if not row.whole)
            pair.differences += len(texts)
            system.items += len(texts)
            system.item_buttons += buttons
            system.relation_buttons += sum(row.whole and row.sides[side] is not None for row in rows)
            system.near_misses += diff.near_misses[side]
            if len(system.examples) < EXAMPLES:
                system.examples = list(dict.fromkeys(system.examples + texts))[:EXAMPLES]
            self.buttons[position, diff.pair[1 - side]] += buttons
            self.items[position] += len(texts)
            for trait, has_trait in _GIVEAWAYS.items():
                self.giveaways[position, trait] += sum(map(has_trait, texts))

    def warnings(self, names: Sequence[str]) -> list[str]:
        """Point out the pair with the most uneven buttons, and the systems that are easiest to tell apart."""
        return [*self._imbalance(names), *self._giveaways(names)]

    def _imbalance(self, names: Sequence[str]) -> Iterator[str]:
        counts = [(count, self.buttons[b, a], names[a], names[b]) for (a, b), count in self.buttons.items()]
        more, fewer, name, other = max(counts, key=lambda each: (each[0] / max(0.5, each[1]), each))
        if more > BUTTON_IMBALANCE * fewer:
            yield (
                f"{name} has over 20% more item buttons than {other} ({more:,} against {fewer:,}), "
                "so evaluators who only click + will favour it. A smaller depth may even them out."
            )

    def _giveaways(self, names: Sequence[str]) -> Iterator[str]:
        sizable = [system for system, count in self.items.items() if count >= GIVEAWAY_MIN_ITEMS]
        for trait in _GIVEAWAYS if sizable else ():
            shares = [
                (self.giveaways[system, trait] / self.items[system], names[system]) for system in sizable
            ]
            (high, name), (low, other) = max(shares), min(shares)
            if high - low >= GIVEAWAY_GAP:
                yield (
                    f"{high:.0%} of the items of {name} {trait}, against {low:.0%} of those of {other}. "
                    "Evaluators may learn to tell the sides apart."
                )
