"""Section 4.2: which stand-in to train on, and how to combine several."""

from classifier_study.method.experiments.contrasts import certainty, contrast, quality
from classifier_study.method.results import Experiment, TopicResult
from classifier_study.method.settings import Settings


def _combinable(results: list[TopicResult], settings: Settings) -> tuple[list[TopicResult], str]:
    """Find the topics that support section 4.2, and the reason if none does."""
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
