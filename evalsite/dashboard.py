"""The home page: comparisons and studies together."""

from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from classifier_study import overview as studies
from comparisons import overview as comparisons
from evalsite.workspace import access, jobs
from evalsite.workspace.models import Work
from evalsite.workspace.overview import Overview


def with_overviews(works: Sequence[Work]) -> list[tuple[Work, Overview]]:
    """Pair each work with its app's overview of it, leaving out any that has been deleted meanwhile."""
    ids = [work.pk for work in works]
    overviews = comparisons.overviews(ids) | studies.overviews(ids)
    return [(work, overviews[work.pk]) for work in works if work.pk in overviews]


def dashboard(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "").strip()
    page = Paginator(access.search(request, Work, search), 20).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": with_overviews(page),
        "search": search,
        "worker_running": jobs.worker_running(),
    }
    return render(request, "dashboard.html", context)
