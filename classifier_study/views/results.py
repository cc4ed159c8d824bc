"""The pages that show a study's progress and results, and its downloads."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from classifier_study.forms import CostForm
from classifier_study.method.cost import ASSUMPTION
from classifier_study.method.results import CONDITIONS, FIGURE_FORMATS, TABLES
from classifier_study.method.settings import describe_settings
from classifier_study.models import Study
from classifier_study.services import outcomes
from classifier_study.services.status import status
from classifier_study.views import downloads
from evalsite.core.writing.tables import CONTENT_TYPES
from evalsite.workspace import access, jobs
from evalsite.workspace.forms import errors_on

TOPICS_A_PAGE = 100
DISPUTES_A_PAGE = 20


def _finished(request: HttpRequest, pk: int | None, token: str | None = None) -> Study:
    study = access.readable(request, Study, pk, token)
    if study.state != Study.State.FINISHED:
        raise Http404
    return study


def _page(request: HttpRequest, study: Study, name: str, **context: Any) -> HttpResponse:
    context = {"study": study, "status": status(study), "tab": name, **context}
    return render(request, f"classifier_study/{name}.html", context)


def detail(request: HttpRequest, pk: int | None = None, token: str | None = None) -> HttpResponse:
    study = access.readable(request, Study, pk, token)
    if study.state != Study.State.FINISHED:
        if not token and study.is_managed_by(request.user) and status(study).editable:
            return redirect("classifier_study:setup", pk)
        return _page(request, study, "progress", public=bool(token), worker_running=jobs.worker_running())
    report = study.report
    route = "classifier_study:public-figure" if token else "classifier_study:figure"
    figures = {
        key: {format: reverse(route, args=[token or pk, key, format]) for format in FIGURE_FORMATS}
        for key in report.figures
    }
    return _page(
        request,
        study,
        "report",
        public=bool(token),
        report=report,
        experiments=[(experiment, figures.get(experiment.key)) for experiment in report.experiments],
        curve_figure=figures["learning-curve"],
        means=[
            (name, report.condition_topics[key], report.means[key])
            for key, name in CONDITIONS.items()
            if key in report.means
        ],
        settings=describe_settings(report.settings, report.labels, names=not token),
        tables=TABLES,
        table_formats=list(CONTENT_TYPES),
    )


@login_not_required
def public(request: HttpRequest, token: str) -> HttpResponse:
    return detail(request, token=token)


def topics(request: HttpRequest, pk: int) -> HttpResponse:
    study = _finished(request, pk)
    page = Paginator(study.runs.defer("rankings"), TOPICS_A_PAGE).get_page(request.GET.get("page"))
    return _page(request, study, "topics", page=page)


def topic(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    study = _finished(request, pk)
    run = get_object_or_404(study.runs, number=number)
    disputes: Any = outcomes.Disputes(run)
    page = Paginator(disputes, DISPUTES_A_PAGE).get_page(request.GET.get("page"))
    return _page(request, study, "topic", result=run.result, page=page, tab="topics")


def cost(request: HttpRequest, pk: int) -> HttpResponse:
    study = _finished(request, pk)
    form, costs = CostForm(request.GET or None, study.report), None
    if form.is_valid():
        with errors_on(form):
            costs = form.costs()
    return _page(request, study, "cost", form=form, costs=costs, assumption=ASSUMPTION)


def figure(request: HttpRequest, pk: int, key: str, format: str) -> StreamingHttpResponse:
    return downloads.figure(_finished(request, pk), key, format)


@login_not_required
def public_figure(request: HttpRequest, token: str, key: str, format: str) -> StreamingHttpResponse:
    return downloads.figure(_finished(request, None, token), key, format)


def table(request: HttpRequest, pk: int, name: str, format: str) -> StreamingHttpResponse:
    return downloads.table(_finished(request, pk), name, format)


def summary(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return downloads.summary(_finished(request, pk))


def archive(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return downloads.archive(_finished(request, pk))
