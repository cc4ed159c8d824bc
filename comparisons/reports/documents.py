"""Downloads that are made whole: a figure, the LaTeX table, the methods paragraph and the report."""

from base64 import b64encode
from collections.abc import Callable

import msgspec
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from comparisons.models import Comparison
from comparisons.reports import latex
from comparisons.reports.charts import Chart
from comparisons.reports.paragraph import REFERENCES, paragraph
from comparisons.reports.story import story, told
from evalsite.core.errors import InputError


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def chart(comparison: Comparison, name: str, *, anonymous: bool = False) -> Chart:
    found = story(comparison, anonymous=anonymous).charts
    if not found:
        raise InputError("There are no votes to draw yet.")
    if name not in found:
        raise InputError(f"This comparison has no figure by {name}. Its figures are: {', '.join(found)}.")
    return found[name]


def picture(found: Chart, format: str, *, narrow: bool = False) -> bytes:
    from comparisons.reports.drawing import draw  # matplotlib is slow to import.

    return draw(found, format, narrow=narrow)


def latex_table(comparison: Comparison) -> str:
    return latex.table(story(comparison, anonymous=True).result, f"comparison-{comparison.pk}")


def methods_text(comparison: Comparison) -> str:
    found = story(comparison, anonymous=True)
    return "\n\n".join([paragraph(found.reading, found.result), *REFERENCES]) + "\n"


def report(comparison: Comparison) -> str:
    """One file that needs nothing else. It is made to be passed on, so it names nobody."""
    found, context = told(comparison, anonymous=True)
    context |= {
        "stylesheet": (settings.ASSETS_DIR / "static" / "evalsite.css").read_text(encoding="utf-8"),
        "pictures": [(each, b64encode(picture(each, "svg")).decode()) for each in found.charts.values()],
        "methods": paragraph(found.reading, found.result),
        "references": REFERENCES,
        "made_at": timezone.now(),
    }
    return render_to_string("comparisons/results/report.html", context)


WRITERS: dict[str, Callable[[Comparison], str]] = {
    "latex": latex_table,
    "methods": methods_text,
    "report": report,
}
