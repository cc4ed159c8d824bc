"""From the topics' results to the study's answer."""

import platform
from collections import defaultdict
from dataclasses import replace
from importlib.metadata import version
from statistics import fmean, median

from classifier_study.method.design.plan_records import Plan, Remark
from classifier_study.method.experiments import (
    choice_of_stand_in,
    contrasts,
    effort,
    self_and_cross,
    simulation,
)
from classifier_study.method.experiments.contrasts import mean_scores
from classifier_study.method.experiments.curves import matches, mean_curve
from classifier_study.method.experiments.rechecking import mean_rechecked, rechecking
from classifier_study.method.experiments.variant import variant
from classifier_study.method.report.advice import advise
from classifier_study.method.results import CONDITIONS, Contrast, Pair, Report, Scores, StandIn, TopicResult
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name, counted, share

_PACKAGES = ("evalsite", "numpy", "scipy", "numba", "scikit-learn", "pystemmer")


def build_report(
    plan: Plan, results: list[TopicResult], failed: dict[str, str], *, list_made: bool = True
) -> Report:
    """Gather the topics' results, in the plan's order. `failed` gives the error of each topic that has none."""
    if not results:
        topic, error = next(iter(failed.items()))
        raise InputError(f"No topic could be run. Topic {topic}: {error}")
    settings = plan.settings
    baseline = fmean(each.all_relevant_f1 for each in results)
    ranking = self_and_cross.ranking(results)
    deeper = median(effort.depth_ratios(results))
    stand_ins = _stand_ins(results)
    whose = "the stand-in's" if len(stand_ins) == 1 else "the stand-ins'"
    taus = [each.stability for each in results if each.stability is not None]
    curve = mean_curve([mean_curve([pair.curve for pair in each.pairs]) for each in results])
    means = {
        condition: mean_scores(scores)
        for condition in CONDITIONS
        if (scores := [each.conditions[condition] for each in results if condition in each.conditions])
    }
    recheck_experiment, recheck = rechecking(results)
    report = Report(
        answer=f"Trained on {whose} labels, ranking is {contrasts.quality(ranking.contrasts[0])}, and you "
        f"would read {effort.depth_change(deeper)} for {share(settings.recall)} recall.",
        certainty=_certainty(ranking.contrasts[0], len(results)),
        topics=len(results),
        means=means,
        condition_topics={name: sum(name in each.conditions for each in results) for name in means},
        experiments=[
            ranking,
            self_and_cross.decisions(results, baseline),
            choice_of_stand_in.strictness(results, settings),
            choice_of_stand_in.combination(results, settings),
            simulation.random_errors(results, settings),
            effort.effort(results, settings),
            recheck_experiment,
        ],
        deeper=deeper,
        all_relevant_f1=baseline,
        stability=fmean(taus) if taus else None,
        stand_ins=stand_ins,
        unused=plan.unused,
        curve=curve,
        matches=matches(curve),
        settings=settings,
        labels=plan.labels,
        versions={"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
        notes=[*_warnings(means["self"], failed, list_made), *plan.notes, *filter(None, [plan.advice])],
        excluded=plan.excluded,
        reduced=[Remark(topic.name, topic.remark) for topic in plan.kept if topic.remark],
        failed=[Remark(*each) for each in failed.items()],
        recheck=recheck,
        variant=variant(results, ranking.contrasts[0], baseline),
    )
    return replace(report, advice=advise(report))


def _certainty(found: Contrast, topics: int) -> str:
    scores = (
        f"On {counted(topics, 'topic')}, max F1 is {found.first:.3f} when trained on the authority's labels "
        f"and {found.second:.3f} when trained on a stand-in's."
    )
    return f"{scores} {contrasts.certainty(found)}"


def _warnings(authority: Scores, failed: dict[str, str], list_made: bool) -> list[str]:
    notes = []
    if failed:
        notes.append(f"The figures leave out {counted(len(failed), 'topic')} that failed.")
    if not list_made:
        notes.append("The list to recheck could not be made, so it is empty. Run the study again to get it.")
    if authority["auc"] < 0.6:
        notes.append(
            f"Even on the authority's labels the classifier does little better than chance (AUC "
            f"{authority['auc']:.2f}), so this study says little. Check that the texts match the ids."
        )
    return notes


def _stand_ins(results: list[TopicResult]) -> list[StandIn]:
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for result in results:
        for pair in result.pairs:
            pairs[pair.stand_in].append(pair)
    return [_stand_in(name, pairs[name]) for name in by_name(pairs)]


def _stand_in(name: str, pairs: list[Pair]) -> StandIn:
    agreements = [pair.agreement for pair in pairs]
    return StandIn(
        name=name,
        topics=len(pairs),
        documents=fmean(each.documents for each in agreements),
        prevalence=fmean(each.prevalence for each in agreements),
        authority_prevalence=fmean(each.authority_prevalence for each in agreements),
        agreement_f1=fmean(each.f1 for each in agreements),
        overlap=fmean(each.overlap for each in agreements),
        kappa=fmean(each.kappa for each in agreements),
        authority_scores=mean_scores([pair.authority_scores for pair in pairs]),
        scores=mean_scores([pair.scores for pair in pairs]),
        rechecked=mean_rechecked([pair.rechecked for pair in pairs]),
    )
