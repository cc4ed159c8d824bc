"""The home page: comparisons and studies together."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from classifier_study import overview as studies
from comparisons import overview as comparisons
from evalsite.workspace import jobs
from evalsite.workspace.models import Work
from evalsite.workspace.overview import named


def dashboard(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "").strip()
    works = named(Work.objects.visible_to(request.user), search).select_related("owner")
    page = Paginator(works, 20).get_page(request.GET.get("page"))
    ids = [work.pk for work in page]
    overviews = comparisons.overviews(ids) | studies.overviews(ids)
    context = {
        "page": page,
        "rows": [(work, overviews[work.pk]) for work in page if work.pk in overviews],
        "search": search,
        "worker_running": jobs.worker_running(),
    }
    return render(request, "dashboard.html", context)
