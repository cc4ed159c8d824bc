"""Section 4: the paper's experiments across topics, each with its finding in plain words."""

from statistics import fmean, median

import numpy as np

from classifier_study.method.experiments.significance import Evidence, paired_bootstrap, paired_t_test
from classifier_study.method.results import CONDITIONS, Contrast, Experiment, Simulated, TopicResult
from classifier_study.method.settings import Settings
from evalsite.core.wording import change, counted, p_value, share


def contrast(results: list[TopicResult], metric: str, first: str, second: str) -> Contrast:
    """Two conditions, on the topics that have both."""
    firsts, seconds = (
        np.array([each.conditions[name][metric] for each in results]) for name in (first, second)
    )
    evidence = paired_t_test(seconds - firsts)
    if samples := results[0].resampled:
        evidence = paired_bootstrap(np.subtract(samples[second][metric], samples[first][metric]))
    return _contrast(metric, {CONDITIONS[first]: fmean(firsts), CONDITIONS[second]: fmean(seconds)}, evidence)


def _contrast(metric: str, means: dict[str, float], evidence: Evidence) -> Contrast:
    (first_name, first), (second_name, second) = means.items()
    interval, p, test = evidence
    return Contrast(metric, first_name, second_name, first, second, second - first, interval, p, test)


def certainty(found: Contrast) -> str:
    if found.p is None:
        return "The data give no test of whether that is chance."
    verdict = "is more than chance" if found.p < 0.05 else "could be chance"
    return f"The difference {verdict} ({p_value(found.p)})."


def quality(found: Contrast) -> str:
    """The second condition against the first, as in "5% worse"."""
    if not found.first:
        return "better" if found.second else "no different"
    return change(found.second / found.first, "worse", "better", "about as good")


def depth_ratios(results: list[TopicResult]) -> list[float]:
    return [pair.scores["depth"] / pair.authority_scores["depth"] for each in results for pair in each.pairs]


def depth_change(ratio: float) -> str:
    return change(ratio, "less deep", "deeper", "about as deep")


def ranking(results: list[TopicResult]) -> Experiment:
    found = contrast(results, "max_f1", "self", "cross")
    return Experiment(
        "ranking",
        "Ranking",
        "4.1",
        f"At its best cut-off, a ranking trained on a stand-in's labels is {quality(found)}. "
        f"{certainty(found)}",
        [found, contrast(results, "auc", "self", "cross")],
        "Max F1 was 0.738 for the authority and 0.637 for the stand-ins, 14% worse (p < 0.0001).",
    )


def decisions(results: list[TopicResult], all_relevant_f1: float) -> Experiment:
    found = contrast(results, "f1", "self", "cross")
    return Experiment(
        "decisions",
        "Yes-or-no decisions",
        "4.1",
        f"Choosing its own cut-off, a classifier trained on a stand-in's labels is {quality(found)}. "
        f"{certainty(found)} Calling every document relevant would score {all_relevant_f1:.3f}.",
        [found],
        "F1 was 0.629 for the authority and 0.456 for the stand-ins, 28% worse.",
    )


def _combinable(results: list[TopicResult], settings: Settings) -> tuple[list[TopicResult], str]:
    """The topics that support section 4.2, and the reason if none does."""
    reason = (
        "Left out: the pairwise design takes the stand-ins one at a time."
        if settings.design == "pairwise"
        else "Left out: it needs a topic with two or more stand-ins."
    )
    return [each for each in results if "union" in each.conditions], reason


def strictness(results: list[TopicResult], settings: Settings) -> Experiment:
    results, finding = _combinable(results, settings)
    contrasts = [contrast(results, "max_f1", "conservative", "liberal")] if results else []
    if contrasts:
        finding = (
            f"Training on the stand-in who finds the most documents relevant is {quality(contrasts[0])}, "
            f"compared with the one who finds the fewest. {certainty(contrasts[0])}"
        )
    paper = (
        "Max F1 was 0.629 for conservative and 0.646 for liberal stand-ins, which could be chance (p > 0.1)."
    )
    return Experiment("strictness", "Conservative or liberal stand-in", "4.2", finding, contrasts, paper)


def combination(results: list[TopicResult], settings: Settings) -> Experiment:
    results, finding = _combinable(results, settings)
    contrasts = [contrast(results, "max_f1", "intersection", name) for name in ("union", "agreed") if results]
    if contrasts:
        finding = (
            f"Calling a document relevant if any stand-in does (union) is {quality(contrasts[0])}, compared "
            f"with only if all do (intersection). {certainty(contrasts[0])} Training on just the documents "
            f"that they agree on is {quality(contrasts[1])}, again compared with the intersection."
        )
    paper = (
        "Max F1 was 0.657 for the union and 0.623 for the intersection (p < 0.05), with agreed-only between."
    )
    return Experiment("combination", "Combining stand-ins", "4.2", finding, contrasts, paper)


def _against_band(topics: list[Simulated]) -> str:
    above, below = (
        sum(each.actual > each.high for each in topics),
        sum(each.actual < each.low for each in topics),
    )
    if len(topics) == 1:
        return f"The stand-in is {'above' if above else 'below' if below else 'within'} the simulations' 95% band."
    return (
        f"The stand-in is outside the simulations' 95% band in {above + below:,} of {len(topics):,} topics: "
        f"above in {above:,}, below in {below:,}."
    )


def random_errors(results: list[TopicResult]) -> Experiment:
    finding, contrasts = "Left out: the number of simulated assessors is 0.", []
    if topics := [each.simulated for each in results if each.simulated]:
        evidence = paired_t_test([each.actual - each.median for each in topics])
        if len(topics) == 1:
            (only,) = topics
            band = only.actual - only.high, only.actual - only.low
            evidence = Evidence(band, only.p, "rank among the simulations")
        simulated, actual = fmean(each.median for each in topics), fmean(each.actual for each in topics)
        contrasts = [
            _contrast("max_f1", {"Median simulation": simulated, "Actual stand-in": actual}, evidence)
        ]
        finding = (
            f"Training on the first stand-in by name is {quality(contrasts[0])}, compared with simulated "
            f"assessors who make as many errors at random. {certainty(contrasts[0])} {_against_band(topics)}"
        )
    paper = "Max F1 was 0.633 against a median simulation of 0.615 (p < 0.05), and outside in 7 of 39 topics."
    return Experiment("random-errors", "Real or random disagreement", "4.3", finding, contrasts, paper)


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
