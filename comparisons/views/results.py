"""The results pages. Each is reached by the comparison's id after signing in, or by its public token.

`?pair=A-C` narrows a ranking to that pair's own votes, and `?round=1` shows an earlier round. The reports are
imported inside the views, so that a process that only takes votes never loads NumPy.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_POST, require_safe

from comparisons.method.pages.rules import MAX_SYSTEMS
from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.reports.overlay import overlay
from comparisons.services import closing, roster
from comparisons.services.scope import Scope, pair_key
from evalsite.core.errors import InputError
from evalsite.workspace import access
from evalsite.workspace.database.snapshot import snapshot
from evalsite.workspace.downloads import attachment, table_attachment

CHART_KEPT_SECONDS = 600
BALLOTS_A_PAGE = 50


@dataclass(frozen=True)
class ResultsRequest:
    """A request, with the votes that it may read. `round` is the earlier round that it asks for, if any."""

    request: HttpRequest
    scope: Scope
    round: int | None

    @property
    def comparison(self) -> Comparison:
        return self.scope.comparison

    @property
    def narrowing(self) -> str:
        """The query that keeps a link within this pair or round."""
        if self.round:
            return f"round={self.round}"
        return f"pair={pair_key(*self.scope.pair)}" if self.scope.pair else ""

    def render(self, template: str, **context: Any) -> HttpResponse:
        from comparisons.reports.listing import titles

        comparison, public = self.comparison, self.scope.anonymous
        routes = {
            name: f"comparisons:{'public' if public else 'results'}-{name}"
            for name in ("table", "page", "figure")
        }
        context |= {
            "comparison": comparison,
            "scope": self.scope,
            "tab": "results",
            "public": public,
            "home": comparison.public_path if public else comparison.get_absolute_url(),
            "route": routes | {"key": comparison.public_token if public else comparison.pk},
            "narrowing": self.narrowing,
            "query_string": f"?{self.narrowing}" * bool(self.narrowing),
            "tables": list(titles(self.scope).items()),
        }
        return render(self.request, f"comparisons/results/{template}.html", context)

    def chart_key(self, name: str, version: str) -> str:
        return f"chart/{self.comparison.folder_id}/{self.scope.anonymous}/{name}/{version}"


def _admit(request: HttpRequest, pk: int | None, token: str | None, *, draft: bool = False) -> ResultsRequest:
    comparison = access.readable(request, Comparison, pk, token)
    if comparison.is_draft and not draft:
        raise Http404
    scope = Scope(comparison, anonymous=pk is None)
    pairs = {pair_key(*pair): pair for pair in combinations(scope.positions, 2) if scope.is_ranking}
    rounds = {str(number): number for number in range(1, comparison.round)}
    pair, round = request.GET.get("pair"), request.GET.get("round")
    if (pair and pair not in pairs) or (round and round not in rounds) or (pair and round):
        raise Http404
    return ResultsRequest(
        request, replace(scope, pair=pairs[pair]) if pair else scope, rounds.get(round or "")
    )


def results(request: HttpRequest, pk: int | None = None, token: str | None = None) -> HttpResponse:
    from comparisons.reports import results_page
    from comparisons.reports.findings import findings

    asked = _admit(request, pk, token, draft=True)
    scope, comparison = asked.scope, asked.comparison
    manages = not scope.anonymous and comparison.is_managed_by(request.user)
    if comparison.is_draft:
        return redirect("comparisons:setup", pk) if manages else asked.render("draft")
    with snapshot():
        if asked.round:
            template, context = "round", results_page.round_context(scope, asked.round)
        elif scope.pair:
            template, context = "pair", results_page.pair_context(scope)
        else:
            template, context = "results", results_page.page_context(findings(scope))
            can_close = manages and comparison.state != Comparison.State.CLOSED
            context |= {
                "manages": manages,
                "can_add": manages and len(scope.positions) < MAX_SYSTEMS,
                "invite_closing": can_close and roster.everyone_finished(comparison),
            }
    # The browser asks for the figures next. This way they show the same votes, and need not read them again.
    cache.set_many(
        {asked.chart_key(name, chart.key): chart for name, chart in context["charts"].items()},
        CHART_KEPT_SECONDS,
    )
    return asked.render(template, **context)


@require_POST
def close(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    if not comparison.is_draft:
        closing.set_state(comparison, Comparison.State.CLOSED)
    return redirect(comparison)


def figure(
    request: HttpRequest, name: str, format: str, pk: int | None = None, token: str | None = None
) -> HttpResponseBase:
    """Send a figure: for the page if `v` names the version that it shows, and otherwise as a download."""
    from comparisons.reports import documents

    asked, version = _admit(request, pk, token), request.GET.get("v", "")
    if f"figure-{name}" not in downloads.FIGURES or format not in downloads.FIGURE_FORMATS:
        raise Http404
    chart = cache.get(asked.chart_key(name, version[:40])) if version.isalnum() else None
    try:
        chart = chart or documents.chart(asked.scope, name, labelled=bool(version), round=asked.round)
    except InputError as error:
        raise Http404 from error
    picture = documents.picture(chart, format, narrow="narrow" in request.GET)
    if not version or format != "svg":
        return attachment([picture], f"{asked.comparison.name} {name}", format)
    response = HttpResponse(picture, content_type="image/svg+xml")
    patch_cache_control(response, private=True, max_age=CHART_KEPT_SECONDS if chart.key == version else 0)
    return response


def table(request: HttpRequest, name: str, pk: int | None = None, token: str | None = None) -> HttpResponse:
    from comparisons.reports.listing import listing, titles

    asked = _admit(request, pk, token)
    title = titles(asked.scope).get(name)
    if not title or asked.round:
        raise Http404
    query, sort, number = (request.GET.get(each, "") for each in ("q", "sort", "page"))
    found = listing(asked.scope, name, query=query, sort=sort, page=number)
    return asked.render(
        "table", name=name, title=title, listing=found, page=found.page, query=query, sort=sort
    )


def page(request: HttpRequest, number: int, pk: int | None = None, token: str | None = None) -> HttpResponse:
    asked = _admit(request, pk, token)
    pages, names = asked.scope.pages, asked.comparison.system_names
    shown = get_object_or_404(pages, number=number)
    votes, titles = overlay(shown, anonymous=asked.scope.anonymous), pages.values("number", "title")
    neighbours = titles.filter(number__lt=number).last(), titles.filter(number__gt=number).first()
    return asked.render(
        "page",
        shown=shown,
        overlay=votes,
        scores=list(zip((names[shown.system_a], names[shown.system_b]), votes.scores, strict=True)),
        page=Paginator(votes.ballots, BALLOTS_A_PAGE).get_page(request.GET.get("page")),
        neighbours=[each for each in neighbours if each],
    )


@require_safe
def download(request: HttpRequest, pk: int, name: str, format: str) -> HttpResponseBase:
    try:
        found = downloads.download(access.readable(request, Comparison, pk, None), name, format)
    except InputError as error:
        raise Http404 from error
    return attachment(found.chunks, found.name, found.format)


@require_safe
def export_all(request: HttpRequest, format: str) -> HttpResponseBase:
    if not request.user.is_superuser:
        raise PermissionDenied("Only an admin can export everyone's tallies.")
    return table_attachment(downloads.all_tallies(), "evalsite", format)
