"""The results pages. Each is reached by the comparison's id after signing in, or by its public token."""

from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import patch_cache_control

from comparisons.models import Comparison
from comparisons.reports import documents, downloads, listing
from comparisons.reports.charts import Chart
from comparisons.reports.overlay import overlay
from comparisons.reports.story import told
from evalsite.core.errors import InputError
from evalsite.workspace import access
from evalsite.workspace.downloads import attachment, table_attachment

CHART_KEPT_SECONDS = 600


@dataclass(frozen=True)
class Reader:
    request: HttpRequest
    comparison: Comparison
    public: bool

    def render(self, template: str, **context: Any) -> HttpResponse:
        comparison, prefix = self.comparison, "public-" if self.public else "results-"
        routes = {name: f"comparisons:{prefix}{name}" for name in ("table", "page", "figure")}
        context |= {
            "comparison": comparison,
            "tab": "results",
            "public": self.public,
            "home": comparison.public_path if self.public else comparison.get_absolute_url(),
            "route": routes | {"key": comparison.public_token if self.public else comparison.pk},
            "tables": list(listing.titles(comparison, anonymous=self.public).items()),
        }
        return render(self.request, f"comparisons/results/{template}.html", context)

    def chart_key(self, name: str, version: str) -> str:
        return f"chart/{self.comparison.folder_id}/{self.public}/{name}/{version}"


def _reader(request: HttpRequest, pk: int | None, token: str | None, *, draft: bool = False) -> Reader:
    comparison = access.readable(request, Comparison, pk, token)
    if comparison.state == Comparison.State.DRAFT and not draft:
        raise Http404
    return Reader(request, comparison, public=pk is None)


def results(request: HttpRequest, pk: int | None = None, token: str | None = None) -> HttpResponse:
    reader = _reader(request, pk, token, draft=True)
    if reader.comparison.state == Comparison.State.DRAFT:
        if not reader.public and reader.comparison.is_managed_by(request.user):
            return redirect("comparisons:setup", pk)
        return reader.render("draft")
    story, context = told(reader.comparison, anonymous=reader.public)
    # The browser asks for the figures next. This way they show the same votes, and need not read them again.
    charts = {reader.chart_key(name, chart.key): chart for name, chart in story.charts.items()}
    cache.set_many(charts, CHART_KEPT_SECONDS)
    return reader.render("results", **context)


def figure(
    request: HttpRequest, name: str, format: str, pk: int | None = None, token: str | None = None
) -> HttpResponseBase:
    """For the page if `v` names the version that it shows; otherwise as a download."""
    reader, version = _reader(request, pk, token), request.GET.get("v", "")
    if f"figure-{name}" not in downloads.FIGURES or format not in downloads.FIGURE_FORMATS:
        raise Http404
    chart: Chart | None = cache.get(reader.chart_key(name, version[:40])) if version.isalnum() else None
    try:
        chart = chart or documents.chart(reader.comparison, name, anonymous=reader.public)
    except InputError as error:
        raise Http404 from error
    picture = documents.picture(chart, format, narrow="narrow" in request.GET)
    if not version or format != "svg":
        return attachment([picture], f"{reader.comparison.name} {name}", format)
    response = HttpResponse(picture, content_type="image/svg+xml")
    patch_cache_control(response, private=True, max_age=CHART_KEPT_SECONDS if chart.key == version else 0)
    return response


def table(request: HttpRequest, name: str, pk: int | None = None, token: str | None = None) -> HttpResponse:
    reader = _reader(request, pk, token)
    titles = listing.titles(reader.comparison, anonymous=reader.public)
    if name not in titles:
        raise Http404
    query, sort, number = (request.GET.get(each, "") for each in ("q", "sort", "page"))
    found = listing.listing(
        reader.comparison, name, anonymous=reader.public, query=query, sort=sort, page=number
    )
    return reader.render(
        "table", name=name, title=titles[name], listing=found, page=found.page, query=query, sort=sort
    )


def page(request: HttpRequest, number: int, pk: int | None = None, token: str | None = None) -> HttpResponse:
    reader = _reader(request, pk, token)
    real = reader.comparison.pages.filter(is_check=False)
    shown = get_object_or_404(real, number=number)
    votes = overlay(shown, anonymous=reader.public)
    return reader.render(
        "page",
        shown=shown,
        overlay=votes,
        scores=list(zip(reader.comparison.system_names, votes.scores, strict=True)),
        page=Paginator(votes.ballots, listing.ROWS_A_PAGE).get_page(request.GET.get("page")),
        neighbours=real.filter(number__in=[number - 1, number + 1])
        .order_by("number")
        .values("number", "title"),
    )


def download(request: HttpRequest, pk: int, name: str, format: str) -> HttpResponseBase:
    try:
        found = downloads.download(_reader(request, pk, None).comparison, name, format)
    except InputError as error:
        raise Http404 from error
    return attachment(found.chunks, found.name, found.format)


def export_all(request: HttpRequest, format: str) -> HttpResponseBase:
    if not request.user.is_superuser:
        raise PermissionDenied("Only an admin can export everyone's tallies.")
    return table_attachment(downloads.all_tallies(), "evalsite", format)
