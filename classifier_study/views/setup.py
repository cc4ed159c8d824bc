"""The pages that make, change, run and remove a study."""

from collections.abc import Callable

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from classifier_study import readers
from classifier_study.forms.drafts import FilesForm, NameForm, UploadForm
from classifier_study.forms.set_up import SetUpForm
from classifier_study.models import Study
from classifier_study.services import drafts, mending, runs
from classifier_study.services.status import status
from classifier_study.views import downloads
from classifier_study.views.results import tab
from evalsite.core.errors import InputError
from evalsite.workspace import access, jobs
from evalsite.workspace.forms import CorrectionForm, errors_on

_COLUMNS = {"documents": readers.DOCUMENT_ROLES, "judgments": readers.JUDGMENT_ROLES}


def new(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid() and request.user.is_authenticated:
        with errors_on(form):
            return redirect("classifier_study:setup", drafts.create(request.user, **form.cleaned_data).pk)
    return render(request, "classifier_study/new.html", {"form": form})


def set_up(request: HttpRequest, pk: int) -> HttpResponse:
    study = access.managed(request, Study, pk)
    if not status(study).editable:
        return redirect(study)
    corrections = {}
    for role, upload in study.dataset.uploads.items():
        data = request.POST if request.POST.get("correct") == str(upload.pk) else None
        corrections[role] = correction = CorrectionForm(
            data, upload, _COLUMNS[role], readers.REPEATABLE_ROLES
        )
        if correction.is_valid():
            with errors_on(correction):
                mending.correct(study, role, correction.options())
                return redirect("classifier_study:setup", pk)
    form = None
    if contents := study.dataset.contents:
        posted = request.method == "POST" and "correct" not in request.POST
        form = SetUpForm(request.POST if posted else None, contents, study.last_plan, study.stored_choices)
        if form.is_valid():
            with errors_on(form):
                drafts.set_up(study, form.settings())
                if "run" in request.POST:
                    runs.start(study)
                    return redirect(study)
        if form.errors:
            drafts.keep_choices(study, form.choices(), form.problem())
    return tab(
        request,
        study,
        "setup",
        contents=contents,
        corrections=corrections,
        files={role: FilesForm(prefix=role) for role in mending.ROLES},
        form=form,
        plan=study.plan if form and not form.errors and not study.stored_choices else None,
        worker_running=jobs.worker_running(),
    )


@require_POST
def files(request: HttpRequest, pk: int, role: str) -> HttpResponse:
    """Replace or add to one of a draft's uploads, or remove its vectors."""
    if role not in mending.ROLES:
        raise Http404
    if role == "vectors" and "remove" in request.POST:
        return _act(request, pk, mending.remove_vectors)
    add = "add" in request.POST
    return _take_files(
        request, pk, role, lambda study, chosen: mending.change_files(study, role, chosen, add=add)
    )


@require_POST
def rechecked(request: HttpRequest, pk: int) -> HttpResponse:
    return _take_files(request, pk, "rechecked", mending.with_rechecks)


def _take_files(
    request: HttpRequest,
    pk: int,
    prefix: str,
    action: Callable[[Study, list[UploadedFile[bytes]]], Study | None],
) -> HttpResponse:
    """Go to the study that the action gives or back to this one, or show why the files were refused."""
    study = access.managed(request, Study, pk)
    form = FilesForm(request.POST, request.FILES, prefix=prefix)
    if form.is_valid():
        with errors_on(form):
            return redirect(action(study, form.cleaned_data["chosen"]) or study)
    return tab(request, study, "files_refused", form=form)


def skipped(request: HttpRequest, pk: int, role: str) -> StreamingHttpResponse:
    return downloads.skipped(access.managed(request, Study, pk), role)


def manage(request: HttpRequest, pk: int) -> HttpResponse:
    study = access.managed(request, Study, pk)
    form = NameForm(request.POST or None, initial={"name": study.name})
    if form.is_valid():
        drafts.rename(study, form.cleaned_data["name"])
        return redirect(study)
    return tab(request, study, "manage", form=form)


def _act(request: HttpRequest, pk: int, action: Callable[[Study], Study | None]) -> HttpResponse:
    """Go to the study that the action gives, or back to this one."""
    study = access.managed(request, Study, pk)
    try:
        return redirect(action(study) or study)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(study)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    return _act(request, pk, runs.cancel)


@require_POST
def again(request: HttpRequest, pk: int) -> HttpResponse:
    return _act(request, pk, drafts.duplicate)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    study = access.managed(request, Study, pk)
    drafts.delete(study)
    messages.success(request, f"Deleted “{study.name}”.")
    return redirect("dashboard")
