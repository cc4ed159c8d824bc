"""Knowing whether a worker is alive."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from evalsite.workspace.jobs.waiting import wake
from evalsite.workspace.models import Heartbeat

WORKER_SILENCE = timedelta(seconds=15)


def sweep(worker: str) -> None:
    """Show that this worker is alive, and call workers again for waiting jobs and lapsed leases."""
    if not Heartbeat.objects.filter(worker=worker).update(seen_at=timezone.now()):
        Heartbeat.objects.exclude(_recent()).delete()
        Heartbeat.objects.create(worker=worker, seen_at=timezone.now())
    wake()


def sign_off(worker: str) -> None:
    Heartbeat.objects.filter(worker=worker).delete()


def worker_running(name_ending: str = "") -> bool:
    """Say whether a worker whose name ends so has shown lately that it is alive."""
    return Heartbeat.objects.filter(_recent(), worker__endswith=name_ending).exists()


def _recent() -> Q:
    """Match signs of life near the present. One far ahead dates from before the clock was set back."""
    now = timezone.now()
    return Q(seen_at__range=(now - WORKER_SILENCE, now + WORKER_SILENCE))
