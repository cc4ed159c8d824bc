"""A report as text: its findings, a methods paragraph and a LaTeX table. None names an assessor, topic or label."""

from statistics import fmean

from classifier_study.method.features import stop_words
from classifier_study.method.results import METRICS, Contrast, Report
from classifier_study.method.settings import Settings
from evalsite.core.wording import counted, listed, number, share
from evalsite.core.writing import latex


def findings(report: Report) -> str:
    """Write the answer, each experiment's finding and the advice as paragraphs of plain text."""
    paragraphs = [f"{report.answer}\n{report.certainty}"]
    for each in report.experiments:
        paragraphs.append(f"{each.title}{each.section and f' ({each.section})'}. {each.finding}")
    if report.variant:
        paragraphs.append(report.variant.finding)
    return "\n\n".join([*paragraphs, "\n- ".join(["What to do next:", *report.advice])])


def methods(report: Report) -> str:
    """Write how the study was run, and its main result, as one paragraph."""
    sentences = [*_data(report), *_classifier(report.settings), *_experiments(report), report.certainty]
    sentences.append(
        f"The study was run with evalsite {report.versions['evalsite']} and seed {report.settings.seed}."
    )
    return " ".join(sentences) + "\n"


def _data(report: Report) -> list[str]:
    settings, stand_ins = report.settings, report.stand_ins
    weights = [each.topics for each in stand_ins]
    documents = fmean([each.documents for each in stand_ins], weights)
    kappa = fmean([each.kappa for each in stand_ins], weights)
    sentences = [
        "Following Webber and Pickens (2013), we compared classifiers trained on an authority's labels with those "
        f"trained on the labels of {counted(len(stand_ins), 'stand-in')}, judging all by the authority's labels."
    ]
    if settings.classes_as_topics:
        sentences.append("Each class was a topic, against all the other classes.")
    if settings.merge:
        groups = counted(len(settings.merge), "group")
        sentences.append(f"We merged {groups} of assessors by majority, leaving ties unjudged.")
    if settings.unjudged == "irrelevant":
        sentences.append("Every document counted in every topic, and an unjudged one counted as irrelevant.")
    elif settings.design == "shared":
        sentences.append(
            "A topic's documents were those that the authority and all of its stand-ins had judged."
        )
    if settings.design == "pairwise":
        sentences.append(
            "Each stand-in was compared with the authority on the documents that both had judged."
        )
    failed = f", and {len(report.failed):,} more could not be run" if report.failed else ""
    every = report.topics + len(report.excluded) + len(report.failed)
    return [
        *sentences,
        f"We used {report.topics:,} of {counted(every, 'topic')}, requiring at least "
        f"{counted(settings.min_relevant, 'relevant document')} and one irrelevant from each assessor{failed}.",
        f"A stand-in and the authority shared {number(documents)} documents in a topic on average, with a mean "
        f"Cohen's kappa of {number(kappa, 2)}.",
    ]


def _classifier(settings: Settings) -> list[str]:
    stemmers = {"lovins": "Lovins's stemmer", "porter": "Porter's stemmer", "none": "no stemming"}
    stemmer = stemmers.get(
        settings.stemmer, f"the {settings.stemmer.replace('_', ' ').title()} Snowball stemmer"
    )
    stopped = " and a list of English stop words" if settings.stemmer in stop_words.STEMMERS else ""
    return [
        f"Texts became TF-IDF vectors of unit length, with {stemmer}{stopped}.",
        f"The classifier was a linear SVM (C = {settings.c:g}) under {settings.folds}-fold cross-validation, with the "
        "same folds for every condition of a topic.",
        "We measured maximum F1, AUC and the share of the ranking that must be read for "
        f"{share(settings.recall)} recall, and F1 at a cut-off chosen from Platt-scaled margins.",
    ]


def _experiments(report: Report) -> list[str]:
    sentences = []
    if simulations := report.settings.simulations:
        sentences.append(
            f"In each topic the first stand-in was set against {counted(simulations, 'simulated assessor')} with as "
            "many false positives and false negatives, placed at random."
        )
    if report.recheck:
        sentences.append(
            f"To simulate rechecking, we replaced {listed([share(each) for each in report.recheck.shares])} of a "
            "stand-in's labels with the authority's, either at random or where the stand-in's own classifier most "
            "doubted them, and retrained."
        )
    if report.variant:
        sentences.append(
            f"We repeated the main comparison and rechecking on the same folds with {report.variant.name}."
        )
    return [*sentences, _tests(report)]


def _tests(report: Report) -> str:
    if report.topics > 1:
        return "Differences were tested by paired, two-tailed t tests over topics, with no correction for their number."
    if report.failed:
        return "With results for one topic only, differences between conditions were not tested."
    simulated = ", or from the stand-in's rank among the simulations" if report.settings.simulations else ""
    return f"Intervals and p-values come from a paired bootstrap over the topic's documents{simulated}."


def table(report: Report) -> str:
    """Write every comparison as a row of a table that needs no package."""
    rows = [
        [
            latex.escape(_compared(found, each in report.experiments)),
            *(latex.math(mean, 3) for mean in (found.first, found.second)),
            _interval(found),
            _p(found),
        ]
        for each, found in report.contrasts
    ]
    caption = [
        f"Classifiers trained on different labels and judged by the authority's, on {counted(report.topics, 'topic')}.",
        "The interval is for the second mean less the first.",
        f"Depth is the share of the ranking to read for {share(report.settings.recall)} recall.",
        *(["Rechecking is the mean over the shares rechecked."] if report.recheck else []),
        *([f"The variant is {report.variant.name}."] if report.variant else []),
        _tests(report),
    ]
    return latex.table(
        ["Trained on", "First", "Second", r"95\% interval", "$p$"],
        rows,
        title="Assessor study",
        caption=latex.escape(" ".join(caption)),
        label="assessor-study",
    )


def _compared(found: Contrast, papers: bool) -> str:
    return f"{'' if papers else 'Variant. '}{found.first_name} / {found.second_name.lower()} ({METRICS[found.metric]})"


def _interval(found: Contrast) -> str:
    return " to ".join(latex.math(end, 3, signed=True) for end in found.interval) if found.interval else "--"


def _p(found: Contrast) -> str:
    return "--" if found.p is None else f"${found.p_in_table}$".replace("≤", r"\leq")


WRITERS = {"methods.txt": methods, "table.tex": table}
