"""The pages that show a study's progress and results, and its downloads."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from classifier_study.method.design.judgments import HOW_TO_FILL_IN
from classifier_study.method.report import passages
from classifier_study.method.report.catalogue import FIGURE_FORMATS, FIGURES, TABLES, figures_of
from classifier_study.method.report.documents import about_the_list
from classifier_study.method.results import CONDITIONS, Report, Scores
from classifier_study.method.settings import describe_settings
from classifier_study.models import Study
from classifier_study.services import outcomes
from classifier_study.services.status import status
from classifier_study.views import downloads
from evalsite.core.writing.tables import CONTENT_TYPES
from evalsite.workspace import access, jobs

TOPICS_A_PAGE = 100
DOCUMENTS_A_PAGE = 20


def finished(request: HttpRequest, pk: int | None, token: str | None = None) -> Study:
    """Find a finished study that the request may read."""
    study = access.readable(request, Study, pk, token)
    if study.state != Study.State.FINISHED:
        raise Http404
    return study


def tab(request: HttpRequest, study: Study, name: str, **context: Any) -> HttpResponse:
    """Render one of the study's pages."""
    context = {"study": study, "status": status(study), "tab": name, **context}
    return render(request, f"classifier_study/{name}.html", context)


def detail(request: HttpRequest, pk: int | None = None, token: str | None = None) -> HttpResponse:
    study = access.readable(request, Study, pk, token)
    if study.state != Study.State.FINISHED:
        if not token and study.is_managed_by(request.user) and status(study).editable:
            return redirect("classifier_study:setup", pk)
        return tab(request, study, "progress", public=bool(token), worker_running=jobs.worker_running())
    report = study.report
    return tab(
        request,
        study,
        "report",
        public=bool(token),
        report=report,
        # The note on failed topics comes first, and version 0.1 named them in it.
        notes=report.notes[1:] if report.failed else report.notes,
        figures=_figures(
            report, "classifier_study:public-figure" if token else "classifier_study:figure", token or pk
        ),
        means=_means(report),
        methods=passages.methods(report),
        settings=describe_settings(report.settings, report.labels, names=not token),
        tables={name: text for name, text in TABLES.items() if name != "costs" or outcomes.prices(study)},
        table_formats=list(CONTENT_TYPES),
    )


def _figures(report: Report, route: str, study: int | str | None) -> dict[str, dict[str, Any]]:
    """Give each of the report's figures its number, and its address in each format."""
    return {
        key: {
            "key": key,
            "number": number,
            "urls": {it: reverse(route, args=[study, key, it]) for it in FIGURE_FORMATS},
        }
        for number, key in enumerate(FIGURES, 1)
        if key in figures_of(report)
    }


def _means(report: Report) -> list[tuple[str, int, Scores]]:
    """List each condition's name, number of topics and scores, with the variant's under the paper's."""
    rows = []
    for key, name in CONDITIONS.items():
        if key in report.means:
            rows.append((name, report.condition_topics[key], report.means[key]))
        if report.variant and key in report.variant.means:
            rows.append((f"{name}, {report.variant.name}", report.topics, report.variant.means[key]))
    return rows


@login_not_required
def public(request: HttpRequest, token: str) -> HttpResponse:
    return detail(request, token=token)


def topics(request: HttpRequest, pk: int) -> HttpResponse:
    study = finished(request, pk)
    page = Paginator(study.runs.defer("rankings"), TOPICS_A_PAGE).get_page(request.GET.get("page"))
    return tab(request, study, "topics", page=page)


def topic(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    study = finished(request, pk)
    run = get_object_or_404(study.runs, number=number)
    disputes: Any = outcomes.disputes(study, run)
    page = Paginator(disputes, DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    return tab(request, study, "topic", result=run.result, page=page, tab="topics")


def recheck(request: HttpRequest, pk: int) -> HttpResponse:
    study, topic = finished(request, pk), request.GET.get("topic", "")
    labels: Any = outcomes.recheck_list(study, topic)
    page = Paginator(labels, DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    about = about_the_list(study.report, labels)
    return tab(
        request,
        study,
        "recheck",
        page=page,
        topics=labels.topics,
        topic=topic,
        about=about,
        how=HOW_TO_FILL_IN,
    )


def download(
    request: HttpRequest, pk: int, send: Callable[..., StreamingHttpResponse], **which: str
) -> StreamingHttpResponse:
    """Send one of a finished study's files. The route says which of `downloads` makes it."""
    return send(finished(request, pk), **which)


@login_not_required
def public_figure(request: HttpRequest, token: str, key: str, format: str) -> StreamingHttpResponse:
    return downloads.figure(finished(request, None, token), key, format, public=True)
