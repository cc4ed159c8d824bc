"""Downloads that are made whole: a figure, the LaTeX tables, the methods paragraph and the report."""

from base64 import b64encode
from collections.abc import Callable

import msgspec
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from comparisons.models import Comparison
from comparisons.reports import latex
from comparisons.reports.charts import Chart, charts, outcome_charts
from comparisons.reports.findings import earlier_round, findings
from comparisons.reports.paragraph import paragraph, references
from comparisons.reports.results_page import page_context
from comparisons.services.scope import Scope
from evalsite.core.errors import InputError
from evalsite.workspace.database.snapshot import snapshot


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def chart(scope: Scope, name: str, *, labelled: bool = False, round: int | None = None) -> Chart:
    """Give one figure of the result, or of an earlier round."""
    if round:
        every = outcome_charts(earlier_round(scope, round), scope.subject_noun)
    else:
        found = findings(scope)
        every = charts(found.counted, found.result, labelled=labelled)
    if not every:
        raise InputError("There are no votes to draw yet.")
    if name not in every:
        raise InputError(f"This comparison has no figure by {name}. Its figures are: {', '.join(every)}.")
    return every[name]


def picture(found: Chart, format: str, *, narrow: bool = False) -> bytes:
    """Draw a chart as SVG, PDF or PNG."""
    from comparisons.reports.drawing import draw  # matplotlib is slow to import.

    return draw(found, format, narrow=narrow)


def latex_tables(comparison: Comparison) -> str:
    scope = Scope(comparison, anonymous=True)
    return latex.tables(findings(scope).result, f"comparison-{comparison.pk}", scope.subject_noun)


def methods_text(comparison: Comparison) -> str:
    with snapshot():
        found = findings(Scope(comparison, anonymous=True))
        return "\n\n".join([paragraph(found.counted, found.result), *references(found.result)]) + "\n"


def report(comparison: Comparison) -> str:
    """Write one HTML file that needs nothing else. It is made to be passed on, so it names nobody."""
    with snapshot():
        found = findings(Scope(comparison, anonymous=True))
        context = page_context(found)
        context["methods"] = paragraph(found.counted, found.result)
    shown = [each for name, each in context["charts"].items() if name != "ratings" or found.result.is_ranking]
    context |= {
        "stylesheet": (settings.ASSETS_DIR / "static" / "evalsite.css").read_text(encoding="utf-8"),
        "pictures": [(each, b64encode(picture(each, "svg")).decode()) for each in shown],
        "references": references(found.result),
        "made_at": timezone.now(),
    }
    return render_to_string("comparisons/results/report.html", context)


WRITERS: dict[str, Callable[[Comparison], str]] = {
    "latex": latex_tables,
    "methods": methods_text,
    "report": report,
}
