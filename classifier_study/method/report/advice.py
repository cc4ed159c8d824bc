"""What to do next, from those of a study's differences that are more than chance."""

from classifier_study.method.results import Contrast, Report
from evalsite.core.wording import number


def advise(report: Report) -> list[str]:
    first = {each.key: each.contrasts[0] for each in report.experiments if each.contrasts}
    advice = [
        _whose_labels(first["ranking"]),
        _rechecking(report, first["ranking"]),
        _more_labels(report, first["ranking"]),
    ]
    if _loses(first["decisions"]):
        advice.append("For yes-or-no decisions, set the cut-off on a sample that the authority has judged.")
    if (found := first.get("strictness")) and found.significant:
        advice.append(
            f"Prefer the stand-in who finds {'fewer' if _loses(found) else 'more'} documents relevant."
        )
    if (found := first.get("combination")) and found.significant:
        advice.append(
            f"To combine stand-ins, call a document relevant {'only if all do' if _loses(found) else 'if any does'}."
        )
    if report.variant and _apart(report.variant.experiments[0].contrasts[0], first["ranking"]):
        advice.append("The two classifiers lose different amounts, so go by the one that you will use.")
    return [sentence for sentence in advice if sentence]


def _loses(found: Contrast) -> bool:
    return found.significant and found.difference < 0


def _apart(one: Contrast, other: Contrast) -> bool:
    """Say whether two differences have intervals that do not meet."""
    if not (one.interval and other.interval):
        return False
    return one.interval[0] > other.interval[1] or other.interval[0] > one.interval[1]


def _whose_labels(ranking: Contrast) -> str:
    if ranking.significant:
        return (
            ""
            if _loses(ranking)
            else "For ranking, use the stand-ins' labels: they did better than the authority's."
        )
    if ranking.interval == (0, 0):
        return "For ranking, the stand-ins' labels did exactly as well as the authority's."
    loss = f", though it could be up to {-ranking.interval[0]:.3f} of max F1" if ranking.interval else ""
    return f"The study shows no clear loss in ranking{loss}. More topics or documents would make that surer."


def _rechecking(report: Report, ranking: Contrast) -> str:
    if report.recheck and report.recheck.doubt_helps:
        return f"Have the authority recheck the most doubted labels first. {report.recheck.finding}"
    if report.recheck and _loses(ranking):
        return f"Do not count on doubt to pick the labels to recheck. {report.recheck.finding}"
    return ""


def _more_labels(report: Report, ranking: Contrast) -> str:
    matched = [each for each in report.matches if each.stand_in_labels is not None]
    if not (_loses(ranking) and matched):
        return ""
    theirs, ours = number(matched[-1].stand_in_labels), number(matched[-1].authority_labels)
    return (
        f"Weigh the prices: about {theirs} of a stand-in's labels rank as well as {ours} of the authority's."
    )
