"""The evaluator's side. The token in the address is the only credential, so there is no session to forge from."""

from collections.abc import Callable
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from comparisons.models import Comparison, Evaluator, now_ms
from comparisons.services import ballot, context, dealing, evaluators, participants, saving
from comparisons.services.evaluators import TurnedAwayError
from comparisons.views.inlined import evaluator_page, script_texts
from comparisons.views.welcome import StartForm, task, welcome
from evalsite.core.errors import InputError
from evalsite.workspace import access, links
from evalsite.workspace.models import new_token

FIRST_PAGES = 10
COOKIE_SECONDS = 365 * 24 * 3600
COOKIE = "evaluator"

_events = msgspec.json.Decoder(saving.Events)


def by_link(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Open a view to anyone who has the link, and keep its answers out of caches."""
    return login_not_required(csrf_exempt(never_cache(view)))


def _stopped(
    request: HttpRequest,
    comparison: Comparison | None,
    reason: str,
    status: int = 200,
    *,
    outside: bool = True,
) -> HttpResponse:
    """Render the page that says why someone cannot vote. They are `outside` if they have no pages to come back to."""
    language = comparison.language if comparison else "en"
    state = {"stopped": reason, "outside": outside, "texts": script_texts(language), "now": now_ms()}
    return evaluator_page(request, "ballot", language, status, state=state)


def _ballot(
    request: HttpRequest, comparison: Comparison, *, practice: bool, own_address: str = "", **state: Any
) -> HttpResponse:
    state |= {
        "texts": script_texts(comparison.language),
        "now": now_ms(),
        "cap": comparison.click_cap if comparison.opened_at else comparison.rules.click_cap,
        "itemLanguage": comparison.item_language,
        "link": context.link_template(comparison),
        "practice": ballot.practice_page(comparison.language) if practice else None,
        "ownAddress": bool(own_address),
    }
    shown = task(comparison, through_open_link=False)
    return evaluator_page(
        request, "ballot", comparison.language, state=state, own_address=own_address, **shown
    )


def _with_link(token: str) -> Evaluator | None:
    return Evaluator.objects.filter(token=token, revoked=False).select_related("comparison").first()


@by_link
def evaluate(request: HttpRequest, token: str) -> HttpResponse:
    if (evaluator := _with_link(token)) is None:
        return _stopped(request, None, "gone", 404)
    comparison = evaluator.comparison
    if comparison.state != Comparison.State.OPEN:
        return _stopped(request, comparison, comparison.state, outside=not evaluator.started_at)
    if not evaluator.started_at:
        return _start(request, evaluator)
    if request.method == "POST":
        return redirect(evaluator.path)
    resume = ballot.resume_at(evaluator)
    return _ballot(
        request,
        comparison,
        practice=evaluator.practice,
        own_address=links.full_url(evaluator.path, request) if evaluator.through_open_link else "",
        pages=ballot.pages(evaluator, max(0, resume - 1), FIRST_PAGES),
        resume=resume,
        total=evaluator.total,
    )


def _start(request: HttpRequest, evaluator: Evaluator) -> HttpResponse:
    form = StartForm(request, evaluator.comparison)
    if not form.is_valid():
        return welcome(request, form)
    try:
        evaluators.start(evaluator, form.answers(), form.comparison.consent)
    except TurnedAwayError as error:
        return _stopped(request, evaluator.comparison, error.reason)
    return redirect(evaluator.path)


@by_link
def join(request: HttpRequest, token: str) -> HttpResponse:
    participant = participants.from_query(request.GET.dict())
    own_tokens = [value for name, value in request.COOKIES.items() if name.startswith(COOKIE)]
    if evaluator := evaluators.returning(token, participant, own_tokens):
        return redirect(evaluator.path)
    comparison = Comparison.objects.filter(open_token=token).first()
    if comparison is None:
        return _stopped(request, None, "gone", 404)
    form = StartForm(request, comparison)
    visit = request.POST.get("visit") or new_token()
    try:
        if not form.is_valid():
            evaluators.check_room(comparison)
            return welcome(request, form, visit=visit)
        evaluator = evaluators.join(comparison, visit, participant, form.answers(), comparison.consent)
    except TurnedAwayError as error:
        return _stopped(request, comparison, error.reason, 429 if error.reason == "busy" else 200)
    response = redirect(evaluator.path)
    # One for each evaluator, since participants with different ids may share a browser.
    response.set_cookie(
        f"{COOKIE}{evaluator.number}",
        evaluator.token,
        COOKIE_SECONDS,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def _why_stopped(evaluator: Evaluator) -> str:
    """Say why someone whose pages are open cannot go on, or give "". Only a restore takes back a Start."""
    if evaluator.comparison.state != Comparison.State.OPEN:
        return evaluator.comparison.state
    return "" if evaluator.started_at else "restored"


@by_link
@require_http_methods(["GET", "POST"])
def pages(request: HttpRequest, token: str, first: int) -> HttpResponse:
    """Send pages from a position on, with what is stored for them. Only a POST deals those that are missing."""
    if (evaluator := _with_link(token)) is None:
        return JsonResponse({"pages": [], "stopped": "gone"}, status=404)
    if reason := _why_stopped(evaluator):
        return JsonResponse({"pages": [], "stopped": reason})
    first = min(first, evaluator.total)
    if request.method == "POST":
        ballot.deal_from(evaluator, first)
    found = ballot.pages(evaluator, first, 1 if request.GET.get("count") == "1" else dealing.BATCH)
    answer = {"pages": found, "total": evaluator.total}
    if not found:
        answer["resume"] = ballot.resume_at(evaluator)
    return JsonResponse(answer)


@by_link
@require_GET
def lines(request: HttpRequest, token: str) -> HttpResponse:
    evaluator = get_object_or_404(Evaluator, token=token, revoked=False)
    page = request.GET.get("page", "")
    position = int(page) if page.isdecimal() and len(page) < 9 else evaluator.total
    return JsonResponse({"lines": ballot.lines(evaluator, position, request.GET.get("item", ""))})


@login_not_required
@csrf_exempt
@require_POST
def save(request: HttpRequest, token: str) -> HttpResponse:
    try:
        events = _events.decode(request.body)
        saving.save(token, events)
    except (msgspec.DecodeError, UnicodeError, RecursionError, InputError) as error:
        return JsonResponse({"error": str(error)}, status=400)
    except TurnedAwayError as error:
        return JsonResponse(
            {"reason": error.reason, "stored": ballot.already_stored(token, events)}, status=409
        )
    return HttpResponse(status=204)


@by_link
@require_GET
def ending(request: HttpRequest, token: str) -> HttpResponse:
    """Send the completion code and address, but only once every page is stored as finished.

    While voting is stopped, pages that a later round added are not waited for.
    """
    if (evaluator := _with_link(token)) is None:
        return JsonResponse({"stopped": "gone", "resume": 0}, status=404)
    comparison, reason, resume = evaluator.comparison, _why_stopped(evaluator), ballot.resume_at(evaluator)
    answer = {"stopped": reason, "total": evaluator.total}
    if not evaluator.started_at or resume < (evaluator.first_total if reason else evaluator.total):
        return JsonResponse(answer | {"resume": resume})
    return JsonResponse(answer | {"code": comparison.completion_code, "url": comparison.completion_url})


@csrf_exempt
def trial(request: HttpRequest, pk: int) -> HttpResponse:
    """Let the researcher try the evaluator's pages. Nothing is recorded."""
    comparison = access.managed(request, Comparison, pk)
    form, way_out = StartForm(request, comparison), comparison.get_absolute_url()
    if not form.is_valid():
        return welcome(request, form, way_out=way_out)
    try:
        pages = ballot.trial_pages(comparison)
    except InputError:
        return redirect("comparisons:setup", pk)
    return _ballot(
        request,
        comparison,
        pages=pages,
        resume=0,
        total=len(pages),
        trial=way_out,
        practice=comparison.practice,
    )


@require_GET
def trial_lines(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    headword, item = (request.GET.get(name, "") for name in ("headword", "item"))
    return JsonResponse({"lines": context.lines(comparison, headword, item)})
