"""Section 4.4: how much deeper a reader must go in a ranking that learnt from a stand-in."""

from statistics import median

from classifier_study.method.experiments.contrasts import certainty, contrast
from classifier_study.method.results import Experiment, TopicResult
from classifier_study.method.settings import Settings
from evalsite.core.wording import change, counted, share


def depth_ratios(results: list[TopicResult]) -> list[float]:
    return [pair.scores["depth"] / pair.authority_scores["depth"] for each in results for pair in each.pairs]


def depth_change(ratio: float) -> str:
    return change(ratio, "less deep", "deeper", "about as deep")


def effort(results: list[TopicResult], settings: Settings) -> Experiment:
    ratios = depth_ratios(results)
    found = contrast(results, "depth", "self", "cross")
    return Experiment(
        "effort",
        "Reading effort",
        "4.4",
        f"To find {share(settings.recall)} of the relevant documents, you would read {share(found.first)} of "
        f"the authority's ranking and {share(found.second)} of a stand-in's, on average. {certainty(found)} "
        f"In the median case you read {depth_change(median(ratios))}, and at least twice as deep in "
        f"{sum(ratio >= 2 for ratio in ratios):,} of {counted(len(ratios), 'case')}.",
        [found],
        "For 75% recall the median case read 24% deeper, and one in eight at least twice as deep.",
    )
