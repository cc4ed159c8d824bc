"""The share of the subjects on which each pair of systems has a page. The rest are known ties."""

from collections.abc import Mapping

from comparisons.method.pages.preview import PairPreview
from comparisons.models import Comparison

Pair = tuple[int, int]


def pair_shares(comparison: Comparison) -> dict[Pair, float]:
    """Give each pair's share, by the positions of its systems.

    With two systems it is left out, as 1, so that a margin is the mean of the pages that people saw.
    """
    pairs = _pairs(comparison)
    return {key: pair.pages / max(1, pair.subjects) if len(pairs) > 1 else 1.0 for key, pair in pairs.items()}


def stratum_shares(
    comparison: Comparison, pages: Mapping[tuple[Pair, str], int]
) -> dict[tuple[Pair, str], float]:
    """Give the share of each pair within each stratum, from its number of pages there."""
    pairs = _pairs(comparison)
    return {
        (key, name): count / pairs[key].subjects_by_stratum.get(name, count) if len(pairs) > 1 else 1.0
        for (key, name), count in pages.items()
    }


def _pairs(comparison: Comparison) -> dict[Pair, PairPreview]:
    preview = comparison.preview
    return (
        {(pair.a, pair.b): pair for pair in preview.pairs if pair.round <= comparison.round}
        if preview
        else {}
    )
