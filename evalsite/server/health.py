"""The health check, for a load balancer or a monitor."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from evalsite.workspace import jobs


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Answer 200 while the database does. Voting needs no worker, so a missing one is only reported."""
    return JsonResponse({"status": "ok", "worker": jobs.worker_running()})
