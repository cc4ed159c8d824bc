"""A study's files, for the pages and the API alike. The caller has checked who is asking."""

from django.http import Http404, StreamingHttpResponse

from classifier_study.method.report.catalogue import FIGURE_FORMATS, FIGURES, TABLES, figures_of
from classifier_study.method.report.passages import WRITERS
from classifier_study.models import Study
from classifier_study.services import outcomes
from evalsite.core.writing.tables import write_zip
from evalsite.workspace import uploads
from evalsite.workspace.downloads import attachment, table_attachment


def skipped(study: Study, role: str) -> StreamingHttpResponse:
    if role not in study.dataset.uploads:
        raise Http404
    return table_attachment(uploads.skipped_rows(study.dataset.uploads[role]), role, "csv")


def figure(study: Study, key: str, format: str, *, public: bool = False) -> StreamingHttpResponse:
    if key not in figures_of(study.report) or format not in FIGURE_FORMATS:
        raise Http404
    response = attachment([outcomes.figure(study, key, format, public=public)], FIGURES[key], format)
    # Firefox holds an SVG image to its own response's policy, and matplotlib styles its shapes inline.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


def table(study: Study, name: str, format: str) -> StreamingHttpResponse:
    if name not in TABLES:
        raise Http404
    return table_attachment(outcomes.outcome(study).table(name), study.name, format)


def passage(study: Study, name: str, extension: str) -> StreamingHttpResponse:
    if (file := f"{name}.{extension}") not in WRITERS:
        raise Http404
    return attachment([WRITERS[file](study.report).encode()], f"{study.name} {name}", extension)


def summary(study: Study) -> StreamingHttpResponse:
    return attachment([outcomes.outcome(study).summary()], f"{study.name} summary", "json")


def archive(study: Study) -> StreamingHttpResponse:
    return attachment(write_zip(outcomes.outcome(study).files()), study.name, "zip")
